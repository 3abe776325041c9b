//! Teleports: aiming at the ground, and seeing where the player ends up.

use glam::{Quat, Vec3};

use super::global;
use super::select::DWELL_FRAMES;
use super::tester::Tester;
use super::watch::{Watch, effects};
use crate::journal::entry::Verdict;
use crate::motion::controls::Controls;
use crate::motion::movement::level;
use crate::scene::catalog::Body;
use crate::scene::description::vector;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Input, Kind, Reach, Recipe};
use crate::scene::frame::{Role, flags};
use crate::scene::shapes::Hit;

pub const JUMP_METRES: f32 = 0.25;
/// The hand aims from this far back and this high: steeply, so that an arc lands about where a straight ray does.
const BACK_METRES: f32 = 0.9;
const HEIGHT_METRES: f32 = 1.15;

pub enum Landing {
    Stayed,
    Jumped,
    /// The player moved or turned steadily, or only turned.
    Steered(Vec<Effect>),
}

/// Stands in the middle of the play area: apps that move the rig, not the head, to the target assume so.
pub async fn stand_at_origin(tester: &mut Tester) {
    let home = Controls::default();
    if tester.player.controls.head != home.head {
        tester.player.glide_all(&home, 15).await;
    }
}

/// Aims at a point on the ground from `back` metres before it along `heading`, presses and lets go.
pub async fn aim_at_ground(tester: &mut Tester, approach: Approach, spot: Vec3, heading: Vec3, back: f32) -> Landing {
    tester.prepare(approach).await;
    stand_at_origin(tester).await;
    let from = if approach.input == Input::Gaze {
        tester.player.head()
    } else {
        spot - heading * back + Vec3::Y * HEIGHT_METRES
    };
    let since = tester.player.now();
    let watch = Watch::start(tester, approach);
    tester.player.travel(approach.hand, tester.player.pose_for(approach, from, spot - from), false).await;
    tester.player.wait(5).await;
    tester.find_cursors(approach.hand, since, &[]);
    tester.push(approach, true);
    let mut moving_frames = 0;
    for _ in 0..if approach.button.is_some() { 16 } else { DWELL_FRAMES } {
        tester.player.frame().await;
        moving_frames += u32::from(tester.player.viewer_moved == tester.player.now());
    }
    tester.push(approach, false);
    tester.player.await_arrival(watch.frame, 45).await;
    let mut signs = watch.all_signs(tester);
    signs.retain(|sign| sign.effect.change == Change::Viewer);
    tester.note_displacement(&signs);
    let by_stick = matches!(approach.button, Some(Button::StickForward | Button::StickSideways));
    if signs.is_empty() {
        Landing::Stayed
    } else if watch.viewer_shift(tester).length() < JUMP_METRES || by_stick && moving_frames > 8 {
        Landing::Steered(effects(&signs))
    } else {
        Landing::Jumped
    }
}

/// Free places on a surface, a step or two from the player, each with the heading from which to aim at it.
pub fn spots(tester: &Tester, surface: Option<&Body>) -> Vec<(Vec3, Vec3)> {
    let player = &tester.player;
    let (feet, ahead) = (
        player.world_from_tracking.transform_point3(Vec3::ZERO),
        level(player.world_from_tracking.transform_vector3(Vec3::NEG_Z)),
    );
    let rings = [1.5, 2.3, 0.9].into_iter().flat_map(|metres| {
        [0.0, 3.1, 0.8, -0.8, 2.4, -2.4, 1.6, -1.6].map(|yaw| feet + Quat::from_rotation_y(yaw) * ahead * metres)
    });
    let Some(surface) = surface else { return rings.map(|spot| (spot, level(spot - feet))).collect() };
    let bounds = player.scene.bounds(&surface.meshes);
    let across = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .map(|side| bounds.center() + side * bounds.half_extents() * 0.6);
    let places: Vec<_> = match player.scene.declarations(surface.lead()).find_map(|declared| declared.spots.as_ref()) {
        Some(allowed) => allowed.iter().copied().map(vector).collect(),
        None => rings.chain(across).collect(),
    };
    let mut spots: Vec<_> = places
        .into_iter()
        .filter_map(|spot| player.scene.cast_among(&surface.meshes, spot.with_y(bounds.maxs.y + 1.0), Vec3::NEG_Y))
        .filter(|hit| hit.point.with_y(0.0).distance(feet.with_y(0.0)) > 0.6)
        .map(|hit| (hit.point, level(hit.point - feet)))
        .collect();
    let clutter = |&(spot, heading): &(Vec3, Vec3)| {
        let from = spot - heading * BACK_METRES + Vec3::Y * HEIGHT_METRES;
        let in_the_way = player
            .scene
            .cast(from, (spot - from).normalize())
            .iter()
            .take_while(|hit| !surface.meshes.contains(&hit.mesh))
            .count();
        let around =
            [heading, -heading, heading.cross(Vec3::Y), -heading.cross(Vec3::Y)].map(|side| spot + side * 0.45);
        let crowded = |&point: &Vec3| {
            player
                .scene
                .cast(point + Vec3::Y * 3.2, Vec3::NEG_Y)
                .iter()
                .rev()
                .find(|hit| hit.point.y > spot.y + 0.1)
                .is_some_and(|hit| hit.point.y < spot.y + 3.1 && player.scene.bounds(&[hit.mesh]).mins.y < spot.y + 1.5)
        };
        let off_the_edge =
            |&point: &Vec3| player.scene.cast_among(&surface.meshes, point + Vec3::Y * 2.0, Vec3::NEG_Y).is_none();
        in_the_way * 4 + around.iter().chain([&spot]).filter(|point| crowded(point) || off_the_edge(point)).count()
    };
    spots.sort_by_cached_key(clutter);
    spots
}

/// Tries to land on a surface, at up to `tries` places.
pub async fn land_on(tester: &mut Tester, surface: Option<&Body>, approach: Approach, tries: usize) -> Landing {
    for (spot, heading) in spots(tester, surface).into_iter().take(tries) {
        let landing = aim_at_ground(tester, approach, spot, heading, BACK_METRES).await;
        if !matches!(landing, Landing::Stayed) {
            return landing;
        }
    }
    Landing::Stayed
}

fn record_teleport(tester: &mut Tester, surface: Option<&str>, recipe: Recipe, sure: bool) {
    let flow = Flow::new(Kind::Teleport, surface, None);
    if !tester.knowledge.flow(&flow.id).is_some_and(|known| known.works()) {
        let effects = vec![Effect { object: "player".to_owned(), change: Change::Viewer, passing: false }];
        tester.activate(Flow { recipe: Some(recipe), effects, ..flow }, sure);
    }
}

/// The ground that the player has landed on. Under a rug there may be a floor, so what is declared comes first.
fn landed_on(tester: &Tester) -> Option<String> {
    let player = &tester.player;
    let places = [player.head().with_y(player.floor_level()), player.world_from_tracking.transform_point3(Vec3::ZERO)];
    let mut hits: Vec<_> = places
        .iter()
        .flat_map(|&place| player.scene.cast(place + Vec3::Y * 0.5, Vec3::NEG_Y))
        .filter(|hit| tester.player.is_ground(&[hit.mesh]))
        .collect();
    let hinted =
        |hit: &Hit| (player.scene.declares(hit.mesh, Role::Teleport), player.scene.node(hit.mesh).has(flags::AIMED_AT));
    hits.sort_by_key(|hit| std::cmp::Reverse(hinted(hit)));
    hits.iter().find_map(|hit| player.catalog.owner(hit.mesh)).map(str::to_owned)
}

pub async fn try_landing(tester: &mut Tester, surface: Option<&Body>, approach: Approach) -> Verdict {
    let likely = matches!(approach.button, Some(Button::Trigger | Button::StickForward));
    match land_on(tester, surface, approach, if likely { 2 } else { 1 }).await {
        Landing::Stayed => return Verdict::Nothing,
        Landing::Steered(effects) => global::record(tester, approach, effects, true),
        Landing::Jumped => {
            let surface = landed_on(tester).or(surface.map(|surface| surface.id.clone()));
            record_teleport(tester, surface.as_deref(), approach.into(), true);
        }
    }
    Verdict::Worked
}

/// Apps put either the head or the middle of the play area on a pad.
pub fn is_on(tester: &Tester, pad: &Body) -> bool {
    let player = &tester.player;
    let places = [player.head(), player.world_from_tracking.transform_point3(Vec3::ZERO)];
    places.iter().any(|place| (*place - player.centre(pad)).with_y(0.0).length() < 0.35)
}

/// A press on an object moved the player. Either the object is a pad, or the ray went past it to the ground.
pub async fn credit_jump(tester: &mut Tester, body: &Body, recipe: Recipe, bystanders: &[Body]) -> bool {
    tester.displaced = true;
    tester.player.await_arrival(0, 0).await;
    let player = &tester.player;
    let on_it = is_on(tester, body);
    let aimed_at = body.meshes.iter().any(|&mesh| player.scene.is_hinted(mesh));
    // A guided tour moves the player by the clock, whatever is being pressed.
    let sure = on_it || aimed_at;
    let ground = landed_on(tester);
    let past_it = bystanders.iter().any(|other| tester.player.is_ground(&other.meshes));
    let is_pad = ground.is_none() && (aimed_at || !past_it)
        || aimed_at && (on_it || !past_it) && !player.scene.declares(body.lead(), Role::Blocker);
    if is_pad {
        record_teleport(tester, Some(&body.id), recipe, sure);
        return true;
    }
    let pad = [body].into_iter().chain(bystanders).find(|pad| !player.is_ground(&pad.meshes) && is_on(tester, pad));
    let by_ray = Approach { reach: Reach::Ray, ..recipe.approach };
    // Where the app gives no hint, only the ground's own answer tells a pad from a rug.
    if let Some(surface) =
        ground.as_deref().filter(|id| !tester.has_flow(Kind::Teleport, id)).and_then(|id| player.body(id))
        && !matches!(land_on(tester, Some(&surface), by_ray, 3).await, Landing::Jumped)
    {
        let (sure, pad) = (sure || pad.is_some(), pad.unwrap_or(body));
        record_teleport(tester, Some(&pad.id), if pad == body { recipe } else { by_ray.into() }, sure);
        return pad == body;
    }
    record_teleport(tester, ground.as_deref(), by_ray.into(), true);
    false
}

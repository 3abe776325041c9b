//! Letting an item go at something that might take it.

use glam::Vec3;
use parry3d::bounding_volume::BoundingVolume;

use super::hold::CATCH_UP;
use super::items::{Held, Items};
use super::judges::sieve::Question;
use super::judges::socket::{Fit, Pair, Release, VICINITY_METRES, fit};
use super::trials::{Showing, await_effects, patience_for};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::symptom::Contact;
use crate::motion::gesture::{AFTERMATH, Move};
use crate::motion::player::Player;
use crate::motion::recording::{Event, Recording, effects};
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Effect, Flow, Input, Kind, Reach};
use crate::scene::frame::Handle;
use crate::scene::point::{metres, point};

/// Each release is this far to one side, so that only a snap can bring both to one place.
const ASIDE_METRES: f32 = 0.04;
/// An opening pinch lifts what it holds before the app lets go of it.
const FINGERTIP_RISE_METRES: f32 = 0.025;
/// An item is held at most this far clear of a receptacle, and touches it within the second distance.
const MOUTH_METRES: (f32, f32) = (0.05, 0.06);
/// An item that stops this far from its goal has been pulled out of the hand.
const PULLED_METRES: f32 = 0.02;
/// A snap may take the first of these frames to begin, and a fall the last to end. Between is what counts as rest.
const SETTLING_FRAMES: (u32, u32, u32) = (20, 6, 100);
/// The ways into a receptacle: the likely one, the other, and the very middle.
pub const MOUTHS: usize = 3;

/// Where a receptacle is entered.
#[derive(Clone, Copy)]
struct Mouth {
    point: Vec3,
    /// The way the hand should point.
    inward: Vec3,
    aside: Vec3,
}

/// What the app did with the item.
pub struct Seating {
    /// The object that took it, which need not be the one aimed at.
    pub target: String,
    pub showing: Showing,
    /// The item cannot be had back.
    pub kept: bool,
}

/// A receptacle on a wall opens toward the room, and one that lies flat or on a table opens upward.
fn mouth(player: &Player, receptacle: &Body, item: &Body, variant: usize) -> Mouth {
    let scene = &player.scene;
    let (bounds, front) = (scene.bounds(&receptacle.meshes), -player.with_aimer(|aimer| aimer.front(receptacle)));
    let half = |direction: Vec3| bounds.half_extents().dot(direction.abs());
    // What is wholly inside it, such as the soup in a pot, is no lid or wall.
    let is_other = |mesh: Handle| {
        !receptacle.meshes.contains(&mesh) && !item.meshes.contains(&mesh) && !bounds.contains(&scene.bounds(&[mesh]))
    };
    let is_blocked = |direction: Vec3, within: f32| {
        scene
            .cast(bounds.center(), direction)
            .iter()
            .any(|hit| hit.distance < half(direction) + within && is_other(hit.mesh))
    };
    let (is_upright, is_flat) = (half(front) < half(Vec3::Y) / 2.0, half(Vec3::Y) < half(front) / 4.0);
    let (has_lid, is_on_a_wall) =
        (is_blocked(Vec3::Y, 0.12), is_blocked(-front, 0.06) && !is_blocked(Vec3::NEG_Y, 0.02));
    let faces_room = is_upright || has_lid || !is_flat && is_on_a_wall;
    let open = if faces_room == (variant != 1) { front } else { Vec3::Y };
    let clear = half(open) + scene.bounds(&item.meshes).half_extents().dot(open.abs()).min(MOUTH_METRES.0);
    Mouth {
        point: bounds.center() + open * if variant == 2 { 0.0 } else { clear },
        inward: (-front - open.with_x(0.0).with_z(0.0)).normalize(),
        aside: front.cross(Vec3::Y) * ASIDE_METRES,
    }
}

/// Lets an item go at one side of a mouth. Gives what came of it, the recording of that, and whether it stuck.
async fn release_at(
    player: &mut Player,
    held: &Held,
    receptacle: &Body,
    mouth: Mouth,
    side: f32,
    expected: &[Effect],
) -> (Release, Recording, bool) {
    let (approach, body) = (held.stance.approach, &held.body);
    // A toolkit that holds by ray wants that ray on the receptacle too.
    if approach.reach == Reach::Ray {
        held.make(player, &[Move::Glide(player.pose_for(approach, player.tip(approach), mouth.inward), 6), CATCH_UP])
            .await;
    }
    let mut carrying = player.begin(approach, &[body.lead()]);
    player.read_before(&mut carrying, expected);
    let rise = if approach.input == Input::Hands { FINGERTIP_RISE_METRES } else { 0.0 };
    let aimed = mouth.point + mouth.aside * side - Vec3::Y * rise;
    player.stay_with(receptacle);
    held.carry(player, aimed).await;
    held.make(player, &[Move::Settle { quiet: 3, most: 20 }]).await;
    let (from, scene) = (player.centre(body), &player.scene);
    let nearest = scene.nearest_point(&receptacle.meshes, from);
    let gap = nearest.map_or(1e3, |nearest| scene.gap(&body.meshes, nearest).min(1e3));
    let holders: Vec<_> = scene.lineage(body.lead()).collect();
    let (object, met) = (receptacle.id.clone(), gap < MOUTH_METRES.1);
    player.note_contact(Contact {
        approach,
        object,
        met,
        point: nearest.map(point),
        distance: metres(gap),
        obstacle: None,
    });
    // Some receptacles pull the item out of the hand as it comes near.
    let is_pulled = player.body(&body.id).is_none() || from.distance(aimed) > PULLED_METRES;
    let mut recording = if is_pulled {
        carrying.clone()
    } else {
        Recording { before: carrying.before.clone(), ..player.begin(approach, &[body.lead()]) }
    };
    held.let_go(player).await;
    let (let_go_at, is_stuck) = (player.now(), held.withdraw(player).await);
    let (least, quiet, most) = SETTLING_FRAMES;
    let is_at_rest =
        |player: &Player| player.now() > let_go_at + least && player.placing(body.lead()).moved + quiet <= player.now();
    player.wait_until(most, |player| player.centre(body).distance(aimed) > VICINITY_METRES || is_at_rest(player)).await;
    // What swings on a hook, or turns on a plinth, keeps its place all the same. What floats off does not.
    let place = player.centre(body);
    if !is_at_rest(player) && place.distance(aimed) < VICINITY_METRES {
        player.wait(least).await;
    }
    player.update(&mut recording);
    player.update(&mut carrying);
    let release = Release {
        aimed,
        from,
        to: player.centre(body),
        has_vanished: player.has_vanished(body, carrying.began()),
        is_at_rest: player.centre(body).distance(place) < PULLED_METRES,
        effects: effects(lasting(&Question::new(Kind::Socket, Some(&body.id)), &recording, &carrying), expected),
        new_holders: player.scene.lineage(body.lead()).filter(|holder| !holders.contains(holder)).collect(),
    };
    recording.events.retain(|event| !is_preview(event, &carrying, &body.id));
    (release, recording, is_stuck)
}

/// A preview that came on as the item drew near goes off again, whether or not the item is taken.
fn is_preview(event: &Event, carrying: &Recording, item: &str) -> bool {
    let mut own = carrying.events.iter().filter(|other| other.node == event.node).peekable();
    event.node.is_some() && event.effect.object != item && own.peek().is_some() && own.all(|other| other.effect.passing)
}

fn lasting<'a>(question: &Question, recording: &'a Recording, carrying: &Recording) -> Vec<&'a Event> {
    let counts = |event: &&Event| {
        (event.node.is_none() || !event.effect.passing)
            && !is_preview(event, carrying, question.object.unwrap_or_default())
    };
    question.credible(recording).into_iter().filter(counts).collect()
}

/// The item's new parent, else what changed, else what is nearest.
fn receiver(player: &Player, item: &Body, release: &Release, aimed_at: &Body) -> String {
    let (scene, catalog) = (&player.scene, &player.catalog);
    let is_other = |id: &&str| *id != item.id;
    let distance = |mesh: Handle| {
        scene.nearest_point(&[mesh], release.to).map_or(f32::MAX, |near| near.distance(release.to))
            + scene.node(mesh).centre.distance(release.to)
    };
    let nearest = |wanted: &dyn Fn(&str) -> bool| {
        let close = scene.nodes().filter(|(_, node)| node.centre.distance(release.to) < VICINITY_METRES);
        let close = close.filter_map(|(mesh, node)| {
            Some((mesh, node, catalog.owner(mesh).filter(is_other).filter(|id| wanted(id))?))
        });
        let there = close
            .filter(|(_, node, id)| node.is_tangible() || release.effects.iter().any(|effect| effect.object == *id));
        there.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).map(|(.., id)| id)
    };
    let has_changed =
        |id: &str| release.effects.iter().any(|effect| effect.object == id && effect.change != Change::Spawn);
    let is_fixed = |id: &str| id == aimed_at.id || !player.knowledge().has_flow(Kind::Manipulate, id);
    let parent = release.new_holders.iter().find_map(|&holder| catalog.owner(holder)).filter(is_other);
    parent.or_else(|| nearest(&has_changed)).or_else(|| nearest(&is_fixed)).unwrap_or(&aimed_at.id).to_owned()
}

/// Lets a held item go at a receptacle, twice if need be, and waits for the `expected` effects, or with none for
/// whatever may come. Fails with `NotTaken`, or with `Stuck` if the receptacle never had a chance.
pub async fn seat(
    player: &mut Player,
    items: &mut Items,
    held: Held,
    receptacle: &Body,
    variant: usize,
    expected: Option<&[Effect]>,
) -> Result<Seating, Reason> {
    let (item, mouth, known) =
        (held.body.clone(), mouth(player, receptacle, &held.body, variant), expected.unwrap_or_default());
    let (first, mut recording, mut is_stuck) = release_at(player, &held, receptacle, mouth, 1.0, known).await;
    let is_item = player.knowledge().has_flow(Kind::Manipulate, &receptacle.id);
    let size = |body: &Body| player.scene.bounds(&body.meshes).extents().max_element();
    let joins = |&holder: &Handle| {
        let meshes = player.catalog.meshes_under(&player.scene, holder);
        meshes.contains(&receptacle.lead())
            && meshes.iter().all(|mesh| receptacle.meshes.contains(mesh) || item.meshes.contains(mesh))
    };
    let pair = Pair {
        item: &item.id,
        rest: player.catalog.object(&item.id).and_then(|object| object.rest),
        home: items.home_of(player, &item),
        receptacle: &receptacle.id,
        is_small_item: is_item && size(receptacle) < size(&item) * 1.5,
        has_joined: is_item && first.new_holders.iter().any(joins),
        expected: known,
    };
    let target = if pair.has_joined { receptacle.id.clone() } else { receiver(player, &item, &first, receptacle) };
    let (has_vanished, mut releases, mut may_repeat) = (first.has_vanished, vec![first], true);
    let (question, previews) = (Question::new(Kind::Socket, Some(&item.id)), recording.clone());
    let kept = loop {
        match fit(&pair, &releases, may_repeat) {
            Fit::Taken { kept } => break kept,
            Fit::NotTaken => {
                items.spoil_if(is_stuck);
                items.note_left(&item.id, None, false);
                return Err(if is_stuck { Reason::Stuck } else { Reason::NotTaken });
            }
            Fit::Again => match items.take(player, &item.id).await {
                Some(held) => {
                    let (second, _, stuck_again) = release_at(player, &held, receptacle, mouth, -1.0, &[]).await;
                    releases.push(second);
                    is_stuck |= stuck_again;
                }
                None => may_repeat = false,
            },
        }
    };
    items.spoil_if(is_stuck);
    items.note_left(&item.id, Some(&target), kept);
    if has_vanished {
        items.note_gone(&item.id);
    }
    let seen_until = previews.end.frame;
    match expected {
        Some([]) => player.update(&mut recording),
        Some(expected) => await_effects(player, &question, &mut recording, expected, patience_for(expected)).await,
        None => player.play_on(&mut recording, &[AFTERMATH]).await,
    }
    player.survey();
    player.update(&mut recording);
    let is_no_preview =
        |event: &Event| event.onsets[0] > seen_until || previews.events.iter().any(|kept| kept.node == event.node);
    recording.events.retain(|event| (event.node.is_none() || !event.effect.passing) && is_no_preview(event));
    Ok(Seating { target, showing: Showing::of(&question, &recording, known), kept })
}

pub async fn try_fitting(player: &mut Player, items: &mut Items, item: &str, receptacle: &Body) -> Ruling {
    if !items.vacate(player, &receptacle.id, item).await {
        return Ruling::not_judged(Reason::Occupied { object: receptacle.id.clone() });
    }
    let Some(held) = items.take(player, item).await else {
        items.spoil_if(true);
        return Ruling::not_judged(Reason::NotHeld { object: item.to_owned() });
    };
    let recipe = Some(held.stance.approach.into());
    match seat(player, items, held, receptacle, 0, None).await {
        Ok(Seating { target, showing, kept }) => {
            let flow = Flow {
                recipe,
                effects: showing.effects,
                once: kept,
                ..Flow::new(Kind::Socket, Some(item), Some(&target))
            };
            // What happened only once may have been the item's own end, so a fresh scene must show it again.
            player.activate(flow, kept.then(Vec::new));
            Ruling::worked([Reason::Taken { object: target }])
        }
        Err(reason) => Ruling::nothing([reason]),
    }
}

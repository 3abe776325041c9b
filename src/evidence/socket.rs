//! Letting an item go at something that might take it.

use glam::Vec3;
use parry3d::bounding_volume::BoundingVolume;

use super::carry::Held;
use super::stance::metres;
use super::tester::Tester;
use super::watch::{Sign, Watch, effects, overlaps};
use crate::journal::entry::Verdict;
use crate::journal::symptom::Contact;
use crate::motion::player::Player;
use crate::scene::catalog::Body;
use crate::scene::description::{Rest, point};
use crate::scene::flow::{Change, Effect, Flow, Input, Kind, Reach};
use crate::scene::frame::Handle;

/// Each release is this far to one side, so that only a snap can bring both to one place.
const ASIDE_METRES: f32 = 0.04;
const SAME_PLACE_METRES: f32 = 0.012;
const FALL_METRES: f32 = 0.03;
/// An item that rests farther than this from where it was let go has not been taken by anything there.
const VICINITY_METRES: f32 = 0.45;

/// An opening pinch lifts what it holds before the app lets go of it.
const FINGERTIP_RISE_METRES: f32 = 0.025;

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
    pub effects: Vec<Effect>,
    /// The item cannot be had back.
    pub kept: bool,
}

/// Why an item was not seated.
pub enum Refusal {
    NotTaken,
    /// It stayed in the hand.
    Stuck,
}

struct Dropped {
    gone: bool,
    /// It sank or rose after it was let go.
    fell: bool,
    stuck: bool,
    /// It moved in a way that falling does not explain.
    snapped: bool,
    centre: Vec3,
    signs: Vec<Sign>,
    new_holders: Vec<Handle>,
}

/// A receptacle on a wall opens toward the room, and one that lies flat or on a table opens upward. `variant` tries
/// the other way, and then the very middle.
fn mouth(tester: &Tester, receptacle: &Body, item: &Body, variant: usize) -> Mouth {
    let scene = &tester.player.scene;
    let (bounds, front) = (scene.bounds(&receptacle.meshes), -tester.with_aimer(|aimer| aimer.front(receptacle)));
    let half = |direction: Vec3| bounds.half_extents().dot(direction.abs());
    let is_other = |mesh: &Handle| !receptacle.meshes.contains(mesh) && !item.meshes.contains(mesh);
    // What is wholly inside it, such as the soup in a pot, is no lid or wall.
    let is_outside = |mesh: Handle| !bounds.contains(&scene.bounds(&[mesh]));
    let blocked = |direction: Vec3, within: f32| {
        scene
            .cast(bounds.center(), direction)
            .iter()
            .any(|hit| is_other(&hit.mesh) && hit.distance < half(direction) + within && is_outside(hit.mesh))
    };
    let (upright, flat) = (half(front) < half(Vec3::Y) * 0.5, half(Vec3::Y) < half(front) * 0.25);
    let faces_room = upright || blocked(Vec3::Y, 0.12) || !flat && blocked(-front, 0.06) && !blocked(Vec3::NEG_Y, 0.02);
    let open = if faces_room == (variant != 1) { front } else { Vec3::Y };
    let clear = if variant == 2 {
        0.0
    } else {
        half(open) + scene.bounds(&item.meshes).half_extents().dot(open.abs()).min(0.05)
    };
    Mouth {
        point: bounds.center() + open * clear,
        inward: (-front - open.with_x(0.0).with_z(0.0)).normalize(),
        aside: front.cross(Vec3::Y) * ASIDE_METRES,
    }
}

async fn release_at(tester: &mut Tester, held: &Held, receptacle: &Body, mouth: Mouth, side: f32) -> Dropped {
    let (approach, body) = (held.stance.approach, &held.body);
    // A toolkit that holds by ray wants that ray on the receptacle too.
    if approach.reach == Reach::Ray {
        let pose = tester.player.pose_for(approach, tester.player.tip(approach), mouth.inward);
        tester.player.glide(approach.hand, pose, 6).await;
        tester.await_rest(body, 2, 20).await;
    }
    let carrying = Watch::start(tester, approach);
    let rise = if approach.input == Input::Hands { FINGERTIP_RISE_METRES } else { 0.0 };
    let to = mouth.point + mouth.aside * side - Vec3::Y * rise;
    tester.carry(held, to).await;
    tester.settle(3, 20).await;
    let (from, scene) = (tester.player.centre(body), &tester.player.scene);
    let nearest = scene.nearest_point(&receptacle.meshes, from);
    let gap = nearest.map_or(1e3, |nearest| scene.gap(&body.meshes, nearest).min(1e3));
    tester.contacts.push(Contact {
        approach,
        object: receptacle.id.clone(),
        met: gap < 0.06,
        point: nearest.map(point),
        distance: metres(gap),
        obstacle: None,
    });
    let holders: Vec<_> = scene.lineage(body.lead()).collect();
    tester.player.show(tester.contacts.last());
    // Some receptacles pull the item out of the hand as it comes near.
    let pulled = tester.player.body(&body.id).is_none() || from.distance(to) > 0.02;
    let releasing = (!pulled).then(|| Watch::start(tester, approach));
    let watch = releasing.as_ref().unwrap_or(&carrying);
    tester.let_go(held).await;
    let let_go_at = tester.player.now();
    let stuck = tester.withdraw(held).await;
    tester.spoiled |= stuck;
    let fallen = |player: &Player| player.centre(body).distance(to) > VICINITY_METRES;
    let resting = |player: &Player| {
        player.now() > let_go_at + 20
            && !player.scene.node(body.lead()).changed_since(Change::Transform, player.now() - 6)
    };
    tester.player.wait_until(100, |player| fallen(player) || resting(player)).await;
    let centre = tester.player.centre(body);
    let near = centre.distance(to) < VICINITY_METRES;
    let hangs = tester.player.catalog.object(&body.id).is_some_and(|object| object.rest == Some(Rest::Lands))
        && centre.y > from.y - 0.005;
    let snapped = near && ((centre - to).with_y(0.0).length() > 0.015 || hangs);
    let new_holders = tester.player.scene.lineage(body.lead()).filter(|holder| !holders.contains(holder)).collect();
    let mut signs = watch.signs(tester, &body.meshes);
    signs.retain(|sign| sign.effect.change != Change::Viewer && (sign.node.is_none() || !sign.effect.passing));
    // A preview that came on as the item drew near goes off again, whether or not the item is taken.
    let overall = carrying.signs(tester, &body.meshes);
    let is_undone = |sign: &Sign| {
        let mut own = overall.iter().filter(|other| other.node == sign.node).peekable();
        own.peek().is_some() && own.all(|other| other.effect.passing)
    };
    signs.retain(|sign| sign.node.is_none_or(|node| body.meshes.contains(&node)) || !is_undone(sign));
    tester.displaced |= watch.viewer_shift(tester).length() > 0.25;
    let gone = tester.player.has_vanished(body, carrying.frame) && (near || pulled);
    Dropped { gone, fell: (centre.y - from.y).abs() > FALL_METRES, stuck, snapped, centre, signs, new_holders }
}

/// It vanished after a fall on another item, which is too small to swallow it and shows no change: a glass has shattered.
fn has_broken(tester: &Tester, item: &Body, dropped: &Dropped, aimed_at: &Body) -> bool {
    let size = |body: &Body| tester.player.scene.bounds(&body.meshes).extents().max_element();
    dropped.fell
        && tester.has_flow(Kind::Manipulate, &aimed_at.id)
        && size(aimed_at) < size(item) * 1.5
        && dropped.signs.iter().all(|sign| sign.effect.object != aimed_at.id)
}

/// The item's new parent, else what changed, else what is nearest.
fn receiver(tester: &Tester, item: &Body, dropped: &Dropped, aimed_at: &Body) -> String {
    let (scene, catalog) = (&tester.player.scene, &tester.player.catalog);
    if let Some(parent) =
        dropped.new_holders.iter().find_map(|&holder| catalog.owner(holder)).filter(|id| *id != item.id)
    {
        return parent.to_owned();
    }
    let distance = |mesh: Handle| {
        scene.nearest_point(&[mesh], dropped.centre).map_or(f32::MAX, |near| near.distance(dropped.centre))
            + scene.node(mesh).centre.distance(dropped.centre)
    };
    let is_close = |&mesh: &Handle| {
        catalog.owner(mesh).is_some_and(|id| id != item.id)
            && scene.node(mesh).centre.distance(dropped.centre) < VICINITY_METRES
    };
    let nearest =
        |meshes: Vec<Handle>| meshes.into_iter().filter(is_close).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let changed = nearest(
        dropped.signs.iter().filter(|sign| sign.effect.change != Change::Spawn).filter_map(|sign| sign.node).collect(),
    );
    let is_loose = |mesh: Handle| {
        !aimed_at.meshes.contains(&mesh) && catalog.owner(mesh).is_some_and(|id| tester.has_flow(Kind::Manipulate, id))
    };
    let fixed = || nearest(scene.tangible().map(|(mesh, _)| mesh).filter(|&mesh| !is_loose(mesh)).collect());
    changed.or_else(fixed).and_then(|mesh| catalog.owner(mesh)).unwrap_or(&aimed_at.id).to_owned()
}

/// Empties a receptacle. Says whether it is free.
pub async fn vacate(tester: &mut Tester, receptacle: &str, item: &str) -> bool {
    let Some(occupant) = tester.seated.get(receptacle).filter(|occupant| *occupant != item).cloned() else {
        return true;
    };
    let freed = !tester.jammed.contains(receptacle) && tester.tidy(&occupant).await;
    if !freed {
        tester.jammed.insert(receptacle.to_owned());
    }
    freed
}

/// Lets a held item go at a receptacle, twice if need be. `expected` are the effects known to show success.
pub async fn seat(
    tester: &mut Tester,
    held: Held,
    receptacle: &Body,
    variant: usize,
    expected: &[Effect],
) -> Result<Seating, Refusal> {
    let (item, mouth) = (held.body.clone(), mouth(tester, receptacle, &held.body, variant));
    let rest = tester.player.catalog.object(&item.id).and_then(|object| object.rest);
    let first = release_at(tester, &held, receptacle, mouth, 1.0).await;
    let elsewhere: Vec<_> = first
        .signs
        .iter()
        .filter(|sign| sign.effect.object != item.id && sign.effect.change != Change::Transform && sign.node.is_some())
        .cloned()
        .collect();
    let at_home = first.centre.distance(tester.home_of(&item)) < SAME_PLACE_METRES;

    // Reaching for a magazine that has become a part of its pistol would pick up both.
    let has_joined_an_item = tester.has_flow(Kind::Manipulate, &receptacle.id)
        && first.new_holders.iter().any(|&holder| {
            let meshes = tester.player.catalog.meshes_under(&tester.player.scene, holder);
            meshes.contains(&receptacle.lead())
                && meshes.iter().all(|mesh| receptacle.meshes.contains(mesh) || item.meshes.contains(mesh))
        });
    let target = if has_joined_an_item { receptacle.id.clone() } else { receiver(tester, &item, &first, receptacle) };
    let (mut kept, mut stuck) = (first.gone || has_joined_an_item, first.stuck);
    let seated = if first.gone {
        (rest != Some(Rest::Vanishes) || !elsewhere.is_empty()) && !has_broken(tester, &item, &first, receptacle)
    } else if !first.snapped
        || at_home && rest == Some(Rest::Returns) && elsewhere.is_empty()
        || rest == Some(Rest::Snaps) && elsewhere.is_empty()
    {
        overlaps(&elsewhere, expected)
    } else if overlaps(&elsewhere, expected) || has_joined_an_item {
        true
    } else if let Some(held) = tester.take(&item.id).await {
        let second = release_at(tester, &held, receptacle, mouth, -1.0).await;
        stuck |= second.stuck;
        second.gone || second.centre.distance(first.centre) < SAME_PLACE_METRES
    } else {
        // What has merely fallen somewhere awkward cannot be picked up either.
        kept = true;
        rest == Some(Rest::Stays) || !elsewhere.is_empty() || !first.new_holders.is_empty()
    };
    tester.left_out = (!seated).then(|| item.id.clone());
    if !seated {
        return Err(if stuck { Refusal::Stuck } else { Refusal::NotTaken });
    }
    if !first.gone {
        tester.seated.insert(target.clone(), item.id.clone());
        tester.jammed.extend(kept.then(|| target.clone()));
    }
    Ok(Seating { target, effects: effects(&first.signs), kept })
}

pub async fn try_fitting(tester: &mut Tester, item: &str, receptacle: &Body) -> Verdict {
    if !vacate(tester, &receptacle.id, item).await {
        return Verdict::NotJudged;
    }
    let Some(held) = tester.take(item).await else {
        tester.spoiled = true;
        return Verdict::NotJudged;
    };
    let approach = held.stance.approach;
    let watch = Watch::start(tester, approach);
    let Ok(Seating { target, mut effects, kept }) = seat(tester, held, receptacle, 0, &[]).await else {
        return Verdict::Nothing;
    };
    tester.aftermath(true).await;
    let mut late = watch.signs(tester, &[]);
    late.retain(|sign| {
        !sign.effect.passing && sign.effect.object != item && !overlaps(std::slice::from_ref(sign), &effects)
    });
    effects.extend(super::watch::effects(&late));
    tester.activate(
        Flow {
            recipe: Some(approach.into()),
            effects,
            once: kept,
            ..Flow::new(Kind::Socket, Some(item), Some(&target))
        },
        true,
    );
    Verdict::Worked
}

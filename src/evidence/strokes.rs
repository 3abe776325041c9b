//! Using an item on a target: striking with it, throwing it, or firing it.

use glam::{Quat, Vec3};

use super::fire::BRANDISH;
use super::hold::{CATCH_UP, is_in_hand};
use super::items::{Held, Items};
use super::trials::{Act, Trials, adopt, linger};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::symptom::Contact;
use crate::motion::aim::Aim;
use crate::motion::gesture::{BLINK, Move, STEADY, TAP};
use crate::motion::player::Player;
use crate::motion::posture::{FRAMES_PER_SECOND, Pose};
use crate::motion::recording::{CLOSING_FRAMES, Recording};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Kind, Reach, Recipe, Stroke};
use crate::scene::live::Node;
use crate::scene::point::point;

/// An answer to a hit begins within this long.
const PATIENCE_FRAMES: u32 = 45;
/// A swing starts this far before its target, and ends this far inside.
const SWING_METRES: (f32, f32) = (0.5, 0.03);
/// A throw is let go this far before its target, at this speed, after this many frames at that speed.
const THROW_METRES: f32 = 1.3;
const THROW_SPEED: f32 = 6.0;
const WIND_UP_FRAMES: u32 = 7;
const FLIGHT_FRAMES: u32 = 40;
const GRAVITY: f32 = 9.8;
/// A throw that passes this near to where it was aimed cannot be bettered. One that ends the second short never flew.
const MISS_METRES: (f32, f32) = (0.05, 0.7);
const MOST_THROWS: usize = 3;
/// The muzzle is held this far from the target.
const SHOT_METRES: f32 = 0.8;
/// A projectile flies at least this far in two frames.
const FLYING_METRES: f32 = 0.03;

/// An item in the hand, and how it is to get at a target.
#[derive(Clone, Copy)]
pub struct Wielding<'a> {
    pub held: &'a Held,
    pub target: &'a Body,
    pub stroke: Stroke,
    /// That of the grab, or for a shot, that of the second button.
    pub approach: Approach,
    /// Where a shot starts and which way it flies, from the hand.
    pub muzzle: (Vec3, Vec3),
}

/// What the strokes so far say of the next.
#[derive(Clone, Copy, Default)]
pub struct Sights {
    aim: Option<Aim>,
    /// Throws are aimed this far off, to make up for where they have gone.
    correction: Vec3,
    /// By how much the last throw missed, unless it fell short.
    miss: Option<f32>,
}

impl<'a> Wielding<'a> {
    pub async fn new(player: &mut Player, held: &'a Held, target: &'a Body, stroke: Stroke) -> Self {
        held.make(player, &BRANDISH).await;
        let mut wielding =
            Self { held, target, stroke, approach: held.stance.approach, muzzle: (Vec3::ZERO, Vec3::NEG_Z) };
        if stroke == Stroke::Shot {
            let fire = player.knowledge().flow_on(Kind::Fire, &held.body.id).and_then(|known| known.flow.recipe);
            wielding.approach.button = fire.unwrap_or_default().approach.button.or(Some(Button::Trigger));
            wielding.muzzle = wielding.find_muzzle(player).await;
        }
        wielding
    }

    pub fn recipe(&self) -> Recipe {
        Recipe { stroke: Some(self.stroke), ..self.approach.into() }
    }

    /// An item need not point where the hand does, so one shot goes into the air. With no projectile, the ray is taken.
    async fn find_muzzle(&self, player: &mut Player) -> (Vec3, Vec3) {
        let (approach, lead) = (self.approach, self.held.body.lead());
        let skyward = player.pose_for(approach, player.tip(approach), Vec3::new(0.0, 1.0, -0.3));
        self.held.make(player, &[Move::Glide(skyward, 6), CATCH_UP]).await;
        let (since, mut line) = (player.now(), player.ray(approach.hand));
        for each in [Move::Press, BLINK, Move::Release, BLINK] {
            let is_fresh = |node: &Node| {
                let has_come =
                    [Change::Spawn, Change::Visibility].iter().any(|&change| node.changed_since(change, since));
                node.is_shown() && node.state.geometry != 0 && (has_come || node.jumped > since)
            };
            player.make(approach, &[], &[each]).await;
            let fresh: Vec<_> = player
                .scene
                .nodes()
                .filter(|(_, node)| is_fresh(node))
                .map(|(mesh, node)| (mesh, node.centre))
                .collect();
            player.wait(2).await;
            let item = player.scene.node(lead).centre;
            let flights = fresh.into_iter().map(|(mesh, from)| (from, player.scene.node(mesh).centre - from));
            let flights = flights.filter(|(from, way)| {
                way.length() > FLYING_METRES && from.distance(item) < 3.0 * way.length() + SHOT_METRES
            });
            if let Some((from, way)) = flights.max_by(|a, b| a.1.length().total_cmp(&b.1.length())) {
                line = (from + (item - from).project_onto(way), way.normalize());
                break;
            }
        }
        player.make(approach, &[], &[Move::Release, Move::Wait(PATIENCE_FRAMES)]).await;
        let hand = player.pose(approach.hand);
        let back = hand.rotation.inverse();
        (
            back * (player.tracking_point(line.0) - hand.position),
            back * player.tracking_vector(line.1).normalize_or(Vec3::NEG_Z),
        )
    }

    /// Takes the item to where the stroke starts. Gives the approach that its recording goes by.
    pub async fn get_ready(&self, player: &mut Player, sights: &mut Sights) -> Option<Approach> {
        let (held, target) = (self.held, player.body(&self.target.id).filter(|body| player.is_offered(&body.id))?);
        if self.stroke == Stroke::Throw && sights.aim.is_some() && !is_in_hand(player, &held.body, &held.stance).await {
            Items::default().take(player, &held.body.id).await?.make(player, &BRANDISH).await;
        }
        let aim = *sights.aim.insert(player.with_aimer(|aimer| aimer.aim_past(&target, &held.body)));
        player.stay_with(&target);
        match self.stroke {
            Stroke::Swing => {
                let grip = player.tip(held.stance.approach);
                let ends = held.body.meshes.iter().map(|&mesh| player.scene.node(mesh).centre);
                let tip = ends.max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)))?;
                let offset = tip - player.scene.node(held.body.lead()).centre;
                held.make(player, &[Move::Carry { to: aim.surface - aim.direction * SWING_METRES.0, offset }]).await;
            }
            Stroke::Throw => {
                let wind_up = throw_velocity(aim) * WIND_UP_FRAMES as f32 / FRAMES_PER_SECOND as f32;
                held.carry(player, aim.surface + sights.correction - aim.direction * THROW_METRES - wind_up).await;
            }
            Stroke::Shot => {
                let (hand, wanted) =
                    (player.pose(self.approach.hand), player.tracking_vector(aim.direction).normalize());
                let rotation = Quat::from_rotation_arc(hand.rotation * self.muzzle.1, wanted) * hand.rotation;
                let position =
                    player.tracking_point(aim.surface - aim.direction * SHOT_METRES) - rotation * self.muzzle.0;
                held.make(player, &[Move::Travel { to: Pose { position, rotation }, walk: true }, CATCH_UP]).await;
            }
        }
        held.make(player, &[STEADY]).await;
        let (approach, point) = (self.approach, Some(point(aim.surface)));
        player.note_contact(Contact { approach, object: target.id, met: true, point, distance: 0.0, obstacle: None });
        // A swing has no button, and is judged as a touch is.
        Some(if self.stroke == Stroke::Swing {
            Approach { reach: Reach::Near, button: None, ..approach }
        } else {
            approach
        })
    }

    pub async fn make(&self, player: &mut Player, recording: &mut Recording, sights: &mut Sights) {
        let Some(aim) = sights.aim else { return };
        match self.stroke {
            Stroke::Swing => {
                let way = aim.direction * (SWING_METRES.0 + SWING_METRES.1);
                player.play_on(recording, &[Move::Press, Move::Coast(way, CLOSING_FRAMES)]).await;
                linger(player, recording).await;
                player.play_on(recording, &[Move::Release, Move::Shift(-way, CLOSING_FRAMES), STEADY]).await;
            }
            Stroke::Throw => {
                let step = throw_velocity(aim) / FRAMES_PER_SECOND as f32;
                let moves =
                    [Move::Coast(step * WIND_UP_FRAMES as f32, WIND_UP_FRAMES), Move::Release, Move::Coast(step, 1)];
                player.play_on(recording, &moves).await;
                let mut nearest = Vec3::INFINITY;
                for _ in 0..FLIGHT_FRAMES {
                    player.wait(1).await;
                    let off = player.centre(&self.held.body) - aim.surface;
                    let depth = |off: Vec3| off.dot(aim.direction).abs();
                    nearest = if nearest.is_finite() && depth(nearest) <= depth(off) { nearest } else { off };
                }
                let aside = nearest.reject_from_normalized(aim.direction);
                sights.miss = (nearest.dot(aim.direction).abs() < MISS_METRES.1).then(|| aside.length());
                sights.correction -= if sights.may_do_better() { aside } else { Vec3::ZERO };
                player.update(recording);
            }
            Stroke::Shot => player.play_on(recording, &TAP).await,
        }
    }
}

impl Sights {
    fn may_do_better(&self) -> bool {
        self.miss.is_some_and(|miss| miss > MISS_METRES.0)
    }
}

/// At the target, and upward by as much as the flight will lose.
fn throw_velocity(aim: Aim) -> Vec3 {
    aim.direction * THROW_SPEED + Vec3::Y * GRAVITY * THROW_METRES / THROW_SPEED / 2.0
}

/// Makes the first stroke, and again while that has missed. Says whether it could be made.
pub async fn open(
    player: &mut Player,
    trials: &mut Trials<'_>,
    dwell: u32,
    expected: &[Effect],
    patience: u32,
) -> bool {
    for throws in 1.. {
        if !trials.take(player, dwell, expected, patience).await {
            return false;
        }
        if throws == MOST_THROWS
            || !trials.sights.may_do_better()
            || trials.question.may_be_answered(trials.last(), false)
        {
            break;
        }
        trials.recordings.clear();
    }
    true
}

/// Leaves the item where it was found, wherever the strokes have left it.
pub async fn put_back(player: &mut Player, items: &mut Items, held: &Held) {
    let contacts = std::mem::take(&mut player.attempt.contacts);
    if player.body(&held.body.id).is_some() && is_in_hand(player, &held.body, &held.stance).await {
        items.put_down(player, held).await;
    } else {
        player.release_all(held.stance.approach.hand);
        items.tidy(player, &held.body.id).await;
    }
    player.attempt.contacts = contacts;
}

pub async fn try_using(player: &mut Player, items: &mut Items, item: &str, target: &Body, stroke: Stroke) -> Ruling {
    let Some(held) = items.take(player, item).await else {
        return Ruling::not_judged(Reason::NotHeld { object: item.to_owned() });
    };
    let wielding = Wielding::new(player, &held, target, stroke).await;
    let (mut trials, mishaps) = (Trials::new(player, Kind::Use, Act::AtTarget(wielding)), player.mishaps());
    let ruling = if !open(player, &mut trials, 0, &[], PATIENCE_FRAMES).await {
        Ruling::absent(&target.id)
    } else if player.mishaps() > mishaps {
        Ruling::nothing([Reason::BrokeDown])
    } else {
        trials.await_aftermath(player).await;
        match trials.discover(player).await {
            Ok(answer) => adopt(player, Flow::new(Kind::Use, Some(item), Some(&target.id)), wielding.recipe(), answer),
            Err(reasons) => Ruling::nothing(reasons),
        }
    };
    put_back(player, items, &held).await;
    ruling
}

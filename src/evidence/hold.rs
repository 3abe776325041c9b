//! The gestures that show whether an object is in the hand, and how it moves there.

use glam::Vec3;

use super::judges::hold::{self, FOLLOW_METRES, Freedom, REST_FRAMES, TRIAL_METRES, Trial, follower, has_stirred};
use crate::motion::gesture::{BLINK, Gesture, Move};
use crate::motion::player::Player;
use crate::motion::player::stance::Stance;
use crate::motion::posture::level;
use crate::motion::recording::Movement;
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Motion, Reach};
use crate::scene::frame::Handle;
use crate::scene::point::point;

const TRIAL_RADIANS: f32 = 0.9;
/// No two of the numbers are alike, so that no rail is at right angles to it.
const ASKEW: Vec3 = Vec3::new(0.62, 0.53, 0.58);
/// The hand shakes this far, in this many frames: a little, and then enough to leave a dead zone.
const SHAKES: [(f32, u32); 2] = [(0.03, 3), (0.11, 4)];
const TWIST_RADIANS_PER_METRE: f32 = 4.0;
const TUG_METRES: f32 = 0.03;
/// An item has caught up with the hand when it has come this share of the way.
pub const CAUGHT_UP: f32 = 0.6;
/// No push button goes in farther.
const KEY_TRAVEL_METRES: f32 = 0.05;
/// Until what has been set moving, or let go, has stopped.
pub const COME_TO_REST: Move = Move::AwaitRest { quiet: 6, most: 90 };
/// Until an item has caught up with a hand that has stopped.
pub const CATCH_UP: Move = Move::AwaitRest { quiet: REST_FRAMES, most: 30 };

pub enum Shake {
    Still,
    Moved,
    /// This other object went along with the hand.
    Caught(String),
}

fn leads(body: &Body, others: &[Body]) -> Vec<Handle> {
    std::iter::once(body).chain(others).map(Body::lead).collect()
}

/// Shakes the hand to see whether anything is attached to it.
pub async fn shake(player: &mut Player, body: &Body, stance: &Stance, restless: bool) -> Shake {
    let (approach, others) = (stance.approach, player.bystanders(body, stance.approach));
    let tilt = if approach.reach == Reach::Near { Vec3::Y * 0.7 } else { Vec3::ZERO };
    let twist = Motion::Turn(point(stance.aim.direction + tilt));
    for (metres, frames) in SHAKES {
        let [out, back] = [metres, -metres].map(|metres| {
            let twisted = player.moved(approach, stance.engaged, twist, metres * TWIST_RADIANS_PER_METRE);
            Move::Glide(player.shifted(twisted, ASKEW * metres), frames)
        });
        let moves = &[out, BLINK, Move::Mark, back, BLINK, Move::Mark, Move::Glide(stance.engaged, frames)];
        let recording = player.play(Gesture { approach, watched: &leads(body, &others), moves }).await;
        match follower(&recording) {
            _ if !restless && has_stirred(&recording) => return Shake::Moved,
            Some(0) => return Shake::Moved,
            Some(other) => return Shake::Caught(others[other - 1].id.clone()),
            None => {}
        }
    }
    Shake::Still
}

/// Moves the hand a little way and back. Gives which came along: 0 for the body, and from 1 for the others.
pub async fn tug(player: &mut Player, body: &Body, others: &[Body], stance: &Stance) -> Option<usize> {
    let (from, way) = (player.pose(stance.approach.hand), (Vec3::Y - level(stance.aim.direction)) * TUG_METRES);
    let leg = |to, way| [Move::Glide(to, 3), BLINK, Move::AwaitFollower { way, share: CAUGHT_UP }, Move::Mark];
    let moves = &[leg(player.shifted(from, way), way), leg(from, -way)].concat();
    follower(&player.play(Gesture { approach: stance.approach, watched: &leads(body, others), moves }).await)
}

pub async fn is_in_hand(player: &mut Player, body: &Body, stance: &Stance) -> bool {
    tug(player, body, &[], stance).await.is_some()
}

/// Moves a held item along two directions and back. Says whether it followed both times.
pub async fn follows_hand(player: &mut Player, body: &Body, stance: &Stance) -> bool {
    let (from, mut recording) = (player.pose(stance.approach.hand), player.begin(stance.approach, &[body.lead()]));
    let has_followed = |recording: &_| hold::legs_followed(recording, FOLLOW_METRES / TRIAL_METRES) >= 2;
    for axis in stance.axes() {
        if !has_followed(&recording) {
            player.play_on(&mut recording, &[Move::Shift(axis * TRIAL_METRES, 7), CATCH_UP, Move::Mark]).await;
        }
    }
    player.make(stance.approach, &[body.lead()], &[Move::Glide(from, 7), CATCH_UP]).await;
    has_followed(&recording)
}

/// Makes one motion and undoes it. Gives the body's movement, and the node that holds all that moved with it.
async fn try_motion(player: &mut Player, body: &Body, stance: &Stance, motion: Motion) -> (Movement, Handle) {
    let (approach, from) = (stance.approach, player.pose(stance.approach.hand));
    let there = player.moved(
        approach,
        from,
        motion,
        if matches!(motion, Motion::Turn(_)) { TRIAL_RADIANS } else { TRIAL_METRES },
    );
    let moves = &[Move::Glide(there, 10), CATCH_UP, Move::Mark];
    let mut recording = player.play(Gesture { approach, watched: &[body.lead()], moves }).await;
    let moved_too = |&node: &Handle| {
        !player.scene.node(node).avatar && player.scene.node(node).changed_since(Change::Transform, recording.began())
    };
    let root = player.scene.lineage(body.lead()).take_while(moved_too).last().unwrap_or(body.lead());
    player.play_on(&mut recording, &[Move::Glide(from, 8), CATCH_UP]).await;
    (hold::movement(&recording), root)
}

/// Lets go and takes hold afresh. Some controls drop a hand that strays, and others measure from where it began.
pub async fn regrip(player: &mut Player, body: &Body, stance: &mut Stance) {
    player.make(stance.approach, &[body.lead()], &[Move::Release, CATCH_UP]).await;
    *stance = player.come_to(body, stance.approach, &[]).await;
    player.engage(body, stance).await;
    player.make(stance.approach, &[body.lead()], &[Move::Press, COME_TO_REST]).await;
}

/// The way a held body moves: freely, or by a motion.
pub struct Study {
    pub motion: Option<Motion>,
    /// The node that holds all that moved with it.
    pub root: Handle,
}

/// Finds how a held body moves. `restless` is for one that moves by itself too, and `pressed` for a hold that lasts
/// only while the button is down.
pub async fn study(
    player: &mut Player,
    body: &Body,
    stance: &mut Stance,
    restless: bool,
    pressed: bool,
) -> Option<Study> {
    let (watched, axes) = (&[body.lead()], stance.axes());
    if !restless {
        player.make(stance.approach, watched, &[COME_TO_REST]).await;
    }
    let turns = if stance.approach.reach == Reach::Near { axes.to_vec() } else { vec![stance.aim.direction] };
    let shifts = [1.0, -1.0]
        .into_iter()
        .flat_map(|side| (0..3).map(move |axis| (Motion::Shift(point(axes[axis] * side)), axis)));
    let turns = turns.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| (Motion::Turn(point(axis)), 0));
    let (mut trials, mut roots) = (Vec::new(), Vec::new());
    for (motion, axis) in shifts.chain(turns) {
        let (movement, root) = try_motion(player, body, stance, motion).await;
        trials.push(Trial { motion, axis, movement });
        roots.push((motion, root));
        if matches!(hold::freedom(&trials, restless), Freedom::Free) {
            return Some(Study { motion: None, root });
        }
        let is_hopeless = restless && axis == 2 && !trials.iter().any(Trial::is_followed);
        if is_hopeless || player.is_cut_off() || player.body(&body.id).is_none() {
            break;
        }
        if pressed && !restless && !trials[trials.len() - 1].is_followed() {
            regrip(player, body, stance).await;
        }
    }
    let Freedom::Constrained(motion, size) = hold::freedom(&trials, restless) else { return None };
    // An object that rises under the pointer moves just as much with no button down.
    player.make(stance.approach, watched, &[Move::Release, COME_TO_REST]).await;
    if try_motion(player, body, stance, motion).await.0.size() >= size / 2.0 {
        return None;
    }
    // So does a key that is down while it is pressed and pointed at, under the press alone. Its button is left down.
    if pressed && size < KEY_TRAVEL_METRES {
        let press =
            player.play(Gesture { approach: stance.approach, watched, moves: &[Move::Press, COME_TO_REST] }).await;
        if press.marks[0].movement(&press.end, 0).size() > size * CAUGHT_UP {
            return None;
        }
        player.make(stance.approach, watched, &[Move::Release]).await;
    }
    roots.into_iter().find(|&(tried, _)| tried == motion).map(|(_, root)| Study { motion: Some(motion), root })
}

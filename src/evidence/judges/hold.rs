//! With a button down on an object: does it follow the hand, move under a constraint, or neither?
//!
//! Here the baseline is the hand itself: nothing goes to and fro with it by chance.

use glam::Vec3;

use crate::motion::recording::{Mark, Movement, Recording};
use crate::scene::flow::{Change, Motion, Stretch};
use crate::scene::point::vector;

/// How far the hand goes to see whether an object comes along, and how far the object then must.
pub const TRIAL_METRES: f32 = 0.22;
pub const FOLLOW_METRES: f32 = 0.15;
/// An item on a spring, or with a dead zone, comes at least this share of a short way.
const TUG_SHARE: f32 = 0.25;
/// A smaller movement is the jitter of a physics engine.
const STIR_METRES: f32 = 0.004;
/// A control that has gone less far in all has not moved.
pub const DRIVEN_METRES: f32 = 0.012;
/// What turns more than this as it follows is on a hinge, as a joystick is.
const TILT_RADIANS: f32 = 0.25;
/// An object that returns to within this share of its way has come back with the hand.
const RETURN_SHARE: f32 = 0.35;
/// Another motion must do this much better than the first that moves a control, so that ties go to the first.
const BETTER_BY: f32 = 1.05;
/// An item that two hands scale grows by more than this share.
const LEAST_GROWTH: f32 = 0.1;
/// An object has stopped after this many still frames.
pub const REST_FRAMES: u32 = 3;

/// The first of the watched meshes that went along with the hand in every leg.
pub fn follower(recording: &Recording) -> Option<usize> {
    let follows = |watched: usize| {
        recording.legs().all(|(from, to)| from.movement(to, watched).share_of(to.tip - from.tip) > TUG_SHARE)
    };
    (0..recording.watched.len()).find(|&watched| follows(watched))
}

/// In how many legs the first watched mesh kept up with the hand.
pub fn legs_followed(recording: &Recording, share: f32) -> usize {
    recording.legs().filter(|(from, to)| from.movement(to, 0).follows(to.tip - from.tip, share)).count()
}

/// The first watched mesh moved at all in some leg.
pub fn has_stirred(recording: &Recording) -> bool {
    recording.legs().any(|(from, to)| from.movement(to, 0).size() > STIR_METRES)
}

/// The movement in a recording of one motion and its undoing, if that was the hand's doing: it began and ended with
/// the hand's, or came back with it.
pub fn movement(recording: &Recording) -> Movement {
    let [start, there]: [&Mark; 2] = [&recording.marks[0], &recording.marks[1]];
    let (out, back) = (start.movement(there, 0), start.movement(&recording.end, 0));
    let is_quiet = recording.events.iter().all(|event| {
        event.node != Some(recording.watched[0]) || event.effect.change != Change::Transform || event.rate.is_quiet
    });
    let kept_time = is_quiet && start.is_at_rest(1) && there.is_at_rest(REST_FRAMES);
    if kept_time || back.shift.length() < out.shift.length() * RETURN_SHARE { out } else { Movement::default() }
}

pub enum Freedom {
    Free,
    /// With the motion that moves it most, and how far.
    Constrained(Motion, f32),
    Fixed,
}

/// One motion of the hand along or about one of three axes, and what the object did.
pub struct Trial {
    pub motion: Motion,
    pub axis: usize,
    pub movement: Movement,
}

impl Trial {
    pub fn is_followed(&self) -> bool {
        let way: Option<Vec3> = if let Motion::Shift(way) = self.motion { Some(vector(way)) } else { None };
        way.is_some_and(|way| self.movement.follows(way * TRIAL_METRES, FOLLOW_METRES / TRIAL_METRES))
    }
}

/// What the trials so far show. Of an object that is `restless` by itself, only following can be believed.
pub fn freedom(trials: &[Trial], restless: bool) -> Freedom {
    let axes = |rigidly: bool| {
        let counts =
            |trial: &&Trial| trial.is_followed() && (!rigidly || restless || trial.movement.turn < TILT_RADIANS);
        (0..3).filter(|&axis| trials.iter().filter(counts).any(|trial| trial.axis == axis)).count()
    };
    if axes(false) == 3 || axes(true) >= 2 {
        return Freedom::Free;
    }
    trials.iter().filter(|_| !restless).fold(Freedom::Fixed, |best, trial| {
        let to_beat = if let Freedom::Constrained(_, size) = best { size * BETTER_BY } else { DRIVEN_METRES };
        if trial.movement.size() > to_beat { Freedom::Constrained(trial.motion, trial.movement.size()) } else { best }
    })
}

/// What the second hand did to an item, in a recording with a mark where the hands were farthest apart. It must be
/// undone as that hand comes back, which a swing or a drop is not.
pub fn stretch(recording: &Recording) -> Option<Stretch> {
    let [start, there]: [&Mark; 2] = [&recording.marks[0], &recording.marks[1]];
    let growth = |mark: &Mark| (mark.placings[0].radius / start.placings[0].radius).ln().abs();
    let turn = |mark: &Mark| start.movement(mark, 0).turn;
    let is_shown = |out: f32, back: f32, least: f32| out > least && back < out * RETURN_SHARE;
    match (
        is_shown(growth(there), growth(&recording.end), LEAST_GROWTH),
        is_shown(turn(there), turn(&recording.end), TILT_RADIANS),
    ) {
        (true, true) => Some(Stretch::ScaleAndTurn),
        (true, false) => Some(Stretch::Scale),
        (false, turns) => turns.then_some(Stretch::Turn),
    }
}

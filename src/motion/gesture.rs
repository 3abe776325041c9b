//! Gestures as data: where a hand goes, when its button is down, and what it waits for.

use glam::Vec3;

use super::posture::Pose;
use crate::scene::flow::Approach;
use crate::scene::frame::Handle;

/// One hand's moves.
pub struct Gesture<'a> {
    pub approach: Approach,
    /// The meshes whose poses each mark notes. Moves that wait for an item or steer by it go by the first.
    pub watched: &'a [Handle],
    pub moves: &'a [Move],
}

/// Numbers are frames. Every wait is bounded, so a gesture needs no cancelling.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Ease the hand to a pose.
    Glide(Pose, u32),
    /// Ease it along a vector of the world.
    Shift(Vec3, u32),
    /// Move it along a vector of the world at one speed, as a throw needs.
    Coast(Vec3, u32),
    /// Take it to a pose by a way that brushes nothing small, with the head behind it if `walk` is set.
    Travel {
        to: Pose,
        walk: bool,
    },
    /// Take the item in the hand to a place. `offset` leads from the watched mesh to the item's middle.
    Carry {
        to: Vec3,
        offset: Vec3,
    },
    /// The input begins: the button goes down, or with no button, the hand or gaze sets off toward its target.
    Press,
    Release,
    Wait(u32),
    /// Wait until nothing new has gone on for `quiet` frames.
    Settle {
        quiet: u32,
        most: u32,
    },
    /// Wait for something new to begin, and then for it to end.
    AwaitNews(u32),
    /// Wait until the watched mesh has not moved for `quiet` frames.
    AwaitRest {
        quiet: u32,
        most: u32,
    },
    /// An item on a spring trails the hand. Wait while one is on its way, until it has gone a share of the hand's way
    /// since the last mark.
    AwaitFollower {
        way: Vec3,
        share: f32,
    },
    /// Wait for the app to move the player, as a fade may come first, and then for a dash to end.
    AwaitArrival(u32),
    /// Note where the hand and the watched meshes are.
    Mark,
}

/// Long enough for an app to have seen an input, also where it renders through a framework.
pub const BLINK: Move = Move::Wait(2);
/// Until the hover that the hand's coming set off has played out.
pub const STEADY: Move = Move::Settle { quiet: 4, most: 45 };
/// Until an answer that is under way has ended. The pauses within one are shorter than this.
pub const FINISH: Move = Move::Settle { quiet: 12, most: 120 };
/// Long enough to see a light blink or a clock tick, and for a late effect to begin.
pub const LATE_FRAMES: u32 = 130;
/// Until the late effects of a flow have come and ended.
pub const AFTERMATH: Move = Move::Settle { quiet: LATE_FRAMES, most: 350 };
/// Under 300 ms, or pmndrs/xr counts no click.
pub const TAP_FRAMES: u32 = 6;
pub const TAP: [Move; 4] = [Move::Press, Move::Wait(TAP_FRAMES), Move::Release, BLINK];

//! Do two buttons together do anything that neither does alone?

use super::sieve::Question;
use crate::motion::recording::{Event, Recording};
use crate::scene::effect::Change;
use crate::scene::naming::family;

/// Two moves of the player are the same if they end within this many metres, and about as many radians.
const SAME_MOVE: f32 = 0.05;

/// `parts` are the recordings of each button alone.
pub fn is_more_than_its_parts(question: &Question, chord: &Recording, parts: &[Recording]) -> bool {
    let moved =
        |recording: &Recording| recording.marks[0].world_from_tracking.inverse() * recording.end.world_from_tracking;
    let has_too = |part: &Recording, Event { effect, .. }: &Event| match effect.change {
        Change::Viewer => moved(part).abs_diff_eq(moved(chord), SAME_MOVE),
        _ => part.events.iter().any(|own| family(&own.effect.object) == family(&effect.object)),
    };
    let is_new = |event: &&Event| event.effect.is_evidence() && !parts.iter().any(|part| has_too(part, event));
    question.credible(chord).iter().any(is_new)
}

//! Holds what a flow was seen to do against what its scene file promises.

use glam::Vec3;

use crate::evidence::trials::Showing;
use crate::scene::effect::{Change, Effect, Value};
use crate::scene::flow::Flow;
use crate::scene::naming::family;
use crate::scene::point::vector;

/// A thing may end this share of its way off the promised place.
const WAY_SHARE: f32 = 0.2;
/// An app may put the player's head on a spot, and where the head is depends on the side that the press came from.
const STANCE_METRES: f32 = 0.8;
/// A control that takes one step this many times running is no toggle, and a cycle's way round is no single step back.
const FEWEST_STEPS: usize = 3;

#[derive(Debug, PartialEq)]
pub enum Keeping<'a> {
    Kept,
    /// The object did not start out as promised, so nothing can be said.
    Skipped,
    /// The object started elsewhere, and took the step of each promised press backwards.
    Reversed,
    /// With what was seen in its place, if anything.
    Broken(Option<&'a Effect>),
}

fn value(value: &Option<Box<Value>>) -> Value {
    value.as_deref().cloned().unwrap_or_default()
}

/// The effects of a format 1 file are not `exact`: a lookalike may stand in, and what passes may have been noise.
pub fn keeping<'a>(flow: &Flow, promised: &Effect, showing: &'a Showing, is_exact: bool) -> Keeping<'a> {
    let (from, to) = (value(&promised.from), value(&promised.to));
    let way = from.at.zip(to.at).map_or(0.0, |(from, to)| vector(from).distance(vector(to)));
    let leeway =
        way * WAY_SHARE + if promised.change == Change::Viewer && flow.object.is_some() { STANCE_METRES } else { 0.0 };
    let is_alike =
        |seen: &&Effect| seen.is_like(promised) || !is_exact && family(&seen.object) == family(&promised.object);
    let seen: Vec<_> = showing.changes.iter().filter(is_alike).collect();
    let lasts = |seen: &Effect| promised.passing || !seen.passing || promised.change == Change::Spawn || !is_exact;
    if !is_exact && (promised.passing || promised.change == Change::Spawn)
        || seen.iter().any(|seen| lasts(seen) && to.is_met_by(&value(&seen.to), leeway))
    {
        return Keeping::Kept;
    }
    let before: Vec<_> =
        showing.before.iter().filter(|before| before.is_like(promised)).map(|before| value(&before.from)).collect();
    let is_elsewhere =
        promised.from.is_some() && !before.is_empty() && !before.iter().any(|before| from.is_met_by(before, 0.0));
    let was_so_already = promised.from.is_none()
        && promised.to.is_some()
        && !before.is_empty()
        && before.iter().all(|before| to.is_met_by(before, leeway));
    let was_gone_already = to.visible == Some(false) && before.is_empty();
    if is_elsewhere && seen.iter().any(|seen| is_reversed(flow, promised, seen)) {
        Keeping::Reversed
    } else if is_elsewhere || (was_so_already || was_gone_already) && seen.is_empty() {
        Keeping::Skipped
    } else {
        Keeping::Broken(seen.first().copied())
    }
}

/// How far an effect grows, turns and moves its object, in terms that are the same from any start.
fn steps(effect: &Effect) -> [Option<Vec3>; 3] {
    let (from, to) = (value(&effect.from), value(&effect.to));
    [
        from.size.zip(to.size).map(|(from, to)| Vec3::X * (vector(to).length() / vector(from).length()).ln()),
        from.rotation().zip(to.rotation()).map(|(from, to)| (to * from.inverse()).to_scaled_axis()),
        from.at.zip(to.at).map(|(from, to)| vector(to) - vector(from)),
    ]
}

fn is_reversed(flow: &Flow, promised: &Effect, seen: &Effect) -> bool {
    let presses: Vec<_> = flow.states().flatten().filter(|effect| effect.is_like(promised)).collect();
    let is_steady_and_reversed = |(part, step): (usize, Option<Vec3>)| {
        let takes = |effect: &Effect, step: Vec3| {
            steps(effect)[part].is_some_and(|taken| taken.distance(step) < step.length() * WAY_SHARE)
        };
        step.is_some_and(|step| presses.iter().all(|press| takes(press, step)) && takes(seen, -step))
    };
    presses.len() >= FEWEST_STEPS && steps(promised).into_iter().enumerate().any(is_steady_and_reversed)
}

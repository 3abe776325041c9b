//! Holds what a flow was seen to do against what its scene file promises.

use crate::evidence::trials::Showing;
use crate::scene::effect::{Change, Effect, Value};
use crate::scene::flow::Flow;
use crate::scene::naming::family;
use crate::scene::point::vector;

/// A thing may end this share of its way off the promised place.
const WAY_SHARE: f32 = 0.2;
/// An app may put the player's head on a spot, and where the head is depends on the side that the press came from.
const STANCE_METRES: f32 = 0.8;

#[derive(Debug, PartialEq)]
pub enum Keeping<'a> {
    Kept,
    /// The object did not start out as promised, so nothing can be said.
    Skipped,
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
    if is_elsewhere || was_so_already && seen.is_empty() {
        Keeping::Skipped
    } else {
        Keeping::Broken(seen.first().copied())
    }
}

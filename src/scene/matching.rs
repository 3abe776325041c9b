//! Recognises known objects in a freshly loaded, perhaps edited, scene.

use std::collections::HashMap;

use super::description::{SceneObject, vector};
use super::labels::topic;

/// An object counts as being in the same place within this distance.
const SAME_PLACE_METRES: f32 = 0.1;
/// No hover makes a thing larger than this many times its size.
const MOST_SWELLING: f32 = 1.5;

/// What must agree for two objects to be the same, strictest first.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// Name, shape and words.
    Labelled,
    Identical,
    /// Name and shape.
    Moved,
    /// Shape and place.
    Renamed,
    /// The name alone.
    Remodelled,
    /// The place alone, for a description that knows no shape.
    Placed,
    /// The very place and much the same size, as when one of the two was seen under a pointer.
    Reshaped,
}

impl Likeness {
    fn key(self, object: &SceneObject) -> Option<String> {
        let (name, shape) = (object.name.as_deref(), object.shape.as_deref());
        match self {
            Self::Labelled => Some(format!("{name:?} {} {}", shape?, object.label.as_ref()?)),
            Self::Identical => {
                Some(format!("{name:?} {} {:?}", shape?, object.position?.map(|value| (value * 50.0).round() as i64)))
            }
            Self::Moved => Some(format!("{name:?} {}", shape?)),
            Self::Renamed => shape.map(str::to_owned),
            // A hand-written object may have nothing but an id.
            Self::Remodelled => name.or(shape.is_none().then_some(&object.id)).map(str::to_owned),
            Self::Placed => Some(String::new()),
            Self::Reshaped => {
                Some(format!("{name:?} {:?}", object.position?.map(|value| (value * 50.0).round() as i64)))
            }
        }
    }

    fn admits(self, known: &SceneObject, seen: &SceneObject, metres: f32) -> bool {
        match self {
            // A nameless lookalike that has always been there is not the one that should have appeared.
            Self::Labelled | Self::Identical | Self::Moved => {
                known.name.is_some() || !known.spawned || seen.spawned || metres < SAME_PLACE_METRES
            }
            Self::Renamed => metres < SAME_PLACE_METRES,
            Self::Remodelled => known.shape.is_none() || known.spawned == seen.spawned,
            Self::Placed => known.shape.is_none() && known.name.is_none() && metres < SAME_PLACE_METRES,
            Self::Reshaped => {
                let [was, is] = [known, seen].map(|object| object.size.map_or(0.0, |size| vector(size).length()));
                known.spawned == seen.spawned && was.max(is) < was.min(is) * MOST_SWELLING
            }
        }
    }
}

/// What the run so far says of a known object's turning up now.
#[derive(Clone, Copy, PartialEq)]
pub enum Prospect {
    /// It should, so it may have been edited in any way.
    Due,
    /// It may, anywhere, but not with other words on it.
    Open,
    /// It belongs to another place, so only its very image is it.
    Elsewhere,
}

impl Prospect {
    fn admits(self, known: &SceneObject, seen: &SceneObject, metres: f32) -> bool {
        match self {
            Self::Due => true,
            Self::Open => !has_other_words(known, seen),
            Self::Elsewhere => !has_other_words(known, seen) && known.shape == seen.shape && metres < SAME_PLACE_METRES,
        }
    }
}

pub fn has_other_words(one: &SceneObject, other: &SceneObject) -> bool {
    one.label.as_ref().zip(other.label.as_ref()).is_some_and(|(one, other)| topic(one) != topic(other))
}

/// For each object seen, the index of the known object that it is, if any. No known object is used twice.
pub fn recognise(
    known: &[&SceneObject],
    seen: &[SceneObject],
    prospect: impl Fn(&SceneObject) -> Prospect,
) -> Vec<Option<usize>> {
    let mut matches = vec![None; seen.len()];
    let mut taken = vec![false; known.len()];
    for likeness in [
        Likeness::Labelled,
        Likeness::Identical,
        Likeness::Moved,
        Likeness::Renamed,
        Likeness::Remodelled,
        Likeness::Placed,
        Likeness::Reshaped,
    ] {
        let mut buckets = HashMap::<String, Vec<usize>>::new();
        for (index, object) in known.iter().enumerate().filter(|&(index, _)| !taken[index]) {
            if let Some(key) = likeness.key(object).filter(|_| likeness != Likeness::Placed || object.shape.is_none()) {
                buckets.entry(key).or_default().push(index);
            }
        }
        let mut pairs = Vec::new();
        for (index, object) in seen.iter().enumerate().filter(|&(index, _)| matches[index].is_none()) {
            for &candidate in likeness.key(object).and_then(|key| buckets.get(&key)).into_iter().flatten() {
                let metres = known[candidate]
                    .position
                    .zip(object.position)
                    .map_or(f32::MAX, |(a, b)| vector(a).distance(vector(b)));
                if likeness.admits(known[candidate], object, metres)
                    && prospect(known[candidate]).admits(known[candidate], object, metres)
                {
                    pairs.push((metres, index, candidate));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, index, candidate) in pairs {
            if matches[index].is_none() && !taken[candidate] {
                (matches[index], taken[candidate]) = (Some(candidate), true);
            }
        }
    }
    matches
}

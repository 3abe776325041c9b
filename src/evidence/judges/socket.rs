//! Did a receptacle take an item? What the item does wherever it is let go is the baseline here.

use glam::Vec3;

use crate::scene::description::Rest;
use crate::scene::effect::{Change, Effect, overlap};
use crate::scene::frame::Handle;

/// Two releases are farther apart than this, so only a snap brings both to one place.
const SAME_PLACE_METRES: f32 = 0.012;
/// An item that rests this far to one side of where it was let go has not merely fallen.
const SIDEWAYS_METRES: f32 = 0.015;
const FALL_METRES: f32 = 0.03;
/// An item that falls elsewhere and sinks less than this here is held up.
const SAG_METRES: f32 = 0.005;
/// An item that rests farther than this from where it was let go has not been taken by anything there.
pub const VICINITY_METRES: f32 = 0.45;

/// What came of letting an item go at a receptacle.
pub struct Release {
    /// Where it was meant to be let go, where it was, and where it ended.
    pub aimed: Vec3,
    pub from: Vec3,
    pub to: Vec3,
    pub has_vanished: bool,
    pub is_at_rest: bool,
    /// The credible changes, the item's own too.
    pub effects: Vec<Effect>,
    /// The nodes that it has come under.
    pub new_holders: Vec<Handle>,
}

/// What is known of an item and a receptacle beforehand.
pub struct Pair<'a> {
    pub item: &'a str,
    pub rest: Option<Rest>,
    pub home: Vec3,
    pub receptacle: &'a str,
    /// The receptacle is an item too, and too small to swallow this one.
    pub is_small_item: bool,
    /// The item has become a part of that other item. Reaching for a magazine would then pick up its pistol too.
    pub has_joined: bool,
    /// The effects that are known to show success.
    pub expected: &'a [Effect],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// With whether it cannot be had back.
    Taken {
        kept: bool,
    },
    NotTaken,
    /// It is to be let go from the other side.
    Again,
}

impl Release {
    fn is_gone(&self) -> bool {
        self.has_vanished && self.to.distance(self.aimed) < VICINITY_METRES
    }

    /// It came to rest in a way that falling does not explain.
    fn has_snapped(&self, rest: Option<Rest>) -> bool {
        let hangs = rest == Some(Rest::Lands) && self.to.y > self.from.y - SAG_METRES;
        self.is_at_rest
            && self.to.distance(self.aimed) < VICINITY_METRES
            && ((self.to - self.aimed).with_y(0.0).length() > SIDEWAYS_METRES || hangs)
    }
}

/// With `may_repeat` unset, the item could not be picked up again.
pub fn fit(pair: &Pair, releases: &[Release], may_repeat: bool) -> Fit {
    let first = &releases[0];
    let is_elsewhere =
        |effect: &&Effect| effect.object != pair.item && !effect.passing && effect.change != Change::Transform;
    let elsewhere: Vec<_> = first.effects.iter().filter(is_elsewhere).cloned().collect();
    let taken_if = |is_taken: bool, kept: bool| if is_taken { Fit::Taken { kept } } else { Fit::NotTaken };
    if first.is_gone() {
        // A glass that shatters on another item has not gone into it.
        let has_fallen = (first.to.y - first.from.y).abs() > FALL_METRES;
        let has_broken =
            has_fallen && pair.is_small_item && first.effects.iter().all(|effect| effect.object != pair.receptacle);
        let shows_here = |effect: &Effect| {
            effect.object == pair.receptacle || effect.after.is_none() && effect.change != Change::Spawn
        };
        return taken_if((pair.rest != Some(Rest::Vanishes) || elsewhere.iter().any(shows_here)) && !has_broken, true);
    }
    let does_so_anywhere = pair.rest == Some(Rest::Snaps)
        || pair.rest == Some(Rest::Returns) && first.to.distance(pair.home) < SAME_PLACE_METRES;
    let is_as_expected = overlap(&elsewhere, pair.expected);
    if is_as_expected || !first.has_snapped(pair.rest) || does_so_anywhere && elsewhere.is_empty() {
        return taken_if(is_as_expected, pair.has_joined);
    }
    match releases.get(1) {
        _ if pair.has_joined => Fit::Taken { kept: true },
        Some(second) => taken_if(second.is_gone() || second.to.distance(first.to) < SAME_PLACE_METRES, false),
        None if may_repeat => Fit::Again,
        // What has merely fallen somewhere awkward cannot be picked up either.
        None => {
            taken_if(pair.rest == Some(Rest::Stays) || !elsewhere.is_empty() || !first.new_holders.is_empty(), true)
        }
    }
}

//! The stages of the agenda that go to another place, for what is left to do there.

use std::collections::BTreeSet;

use super::agenda::{Agenda, MOST_TRIES, probed};
use super::candidates::{Candidate, FURNITURE_METRES};
use super::routes::Position;
use crate::evidence::items::Items;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::description::SceneObject;
use crate::scene::flow::Kind;

/// A flow may not lead where it once did, so the player sets off for one object only this often.
const MOST_LEGS: u32 = 8;
/// A floor is at least this wide, and no thicker than the second.
const FLOOR_METRES: (f64, f64) = (1.2, 0.5);

/// Why the player would go to an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Errand {
    /// With how many of the likeliest targets had been probed, since each press may close their menu.
    Click(usize),
    Probe,
    /// With how many flows had been done in the scene.
    Retry(usize),
    Scenery,
    Land,
}

fn is_small(object: &SceneObject) -> bool {
    object.size.is_some_and(|size| size.iter().all(|&side| side < FURNITURE_METRES.into()))
}

impl Agenda {
    /// What the last leg of a journey has not brought is not set off for again.
    pub(super) fn arrive(&mut self, player: &Player) {
        self.astray.extend(self.awaited.drain(..).filter(|id| !player.is_offered(id)));
    }

    /// The first leg of the shortest way to any object that is wanted. What is on offer now has had its turn.
    fn journey(&mut self, player: &Player, errand: Errand, is_wanted: impl Fn(&SceneObject) -> bool) -> Vec<Step> {
        let here = Position::of(player);
        if here.elsewhere().next().is_none() {
            return Vec::new();
        }
        self.legs.extend(player.offer().into_keys().map(|id| ((errand, id), MOST_LEGS)));
        let is_open = |id: &&str| {
            !self.explored.contains(*id)
                && !self.astray.contains(*id)
                && player.catalog.whole(id) == *id
                && self.legs.get(&(errand, (*id).to_owned())).is_none_or(|&legs| legs < MOST_LEGS)
                && player.catalog.object(id).is_some_and(&is_wanted)
        };
        let goals: Vec<_> = here.elsewhere().filter(is_open).collect();
        let Some(there) = here.reaching(|position| goals.iter().any(|id| !position.lacks(id))) else {
            return Vec::new();
        };
        for id in goals.into_iter().filter(|id| !there.lacks(id)) {
            *self.legs.entry((errand, id.to_owned())).or_default() += 1;
            self.awaited.extend((there.way.len() == 1).then(|| id.to_owned()));
        }
        Vec::from_iter(there.way.first().map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false }))
    }

    pub(super) fn go_to_hinted(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let probed = probed(player);
        let (done, left): (BTreeSet<_>, _) = self.hinted.iter().cloned().partition(|id| probed.contains(id.as_str()));
        self.journey(player, Errand::Click(done.len()), |object| left.contains(&object.id))
    }

    pub(super) fn go_to_untried(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let (probed, knowledge) = (probed(player), player.knowledge());
        let is_unfired = |id: &str| {
            knowledge.grab_approach(id).is_some()
                && !knowledge.tried.contains_key(&Step::Fire { object: id.to_owned() })
        };
        self.journey(player, Errand::Probe, |object| {
            is_small(object) && !probed.contains(object.id.as_str()) || is_unfired(&object.id)
        })
    }

    /// A lock in one room may open with what was found in another.
    pub(super) fn go_back(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let knowledge = player.knowledge();
        let latest = knowledge.tried.iter().filter(|(step, _)| matches!(step, Step::Probe { .. }));
        let fresh: BTreeSet<_> = latest
            .filter(|(_, tried)| tried.progress >= knowledge.progress() || tried.times >= MOST_TRIES)
            .filter_map(|(step, _)| step.object())
            .collect();
        self.journey(player, Errand::Retry(knowledge.progress()), |object| {
            is_small(object) && !fresh.contains(object.id.as_str()) && knowledge.flows_of(&object.id).next().is_none()
        })
    }

    pub(super) fn go_to_scenery(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let probed = probed(player);
        self.journey(player, Errand::Scenery, |object| !probed.contains(object.id.as_str()))
    }

    pub(super) fn go_to_ground(&mut self, player: &Player) -> Option<Step> {
        let knowledge = player.knowledge();
        let is_tried = |id: &str| {
            knowledge
                .tried
                .keys()
                .any(|step| matches!(step, Step::Land { .. } | Step::Roam { .. }) && step.object() == Some(id))
                && (!knowledge.has_flow(Kind::Teleport, id)
                    || knowledge.tried.contains_key(&Step::Roam { surface: id.to_owned() }))
        };
        let is_floor = |object: &SceneObject| {
            object.size.is_some_and(|[x, y, z]| x.min(z) >= FLOOR_METRES.0 && y < FLOOR_METRES.1)
        };
        self.journey(player, Errand::Land, |object| is_floor(object) && !is_tried(&object.id)).pop()
    }
}

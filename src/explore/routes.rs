//! The way from where the player is to where some objects are on offer, by the flows that show and hide things.

use std::collections::{BTreeSet, VecDeque};

use crate::evidence::items::Items;
use crate::journal::knowledge::KnownFlow;
use crate::motion::player::Player;
use crate::scene::flow::{Flow, Kind, Origin};

/// Switches multiply the states that an app can be in, and a way that is farther than this many is not worth taking.
const MOST_STATES: usize = 400;

/// Where the player would be after some flows.
#[derive(Clone)]
pub struct Position<'a> {
    player: &'a Player,
    /// The objects that flows show or hide, and of those the ones on offer.
    moving: BTreeSet<&'a str>,
    offered: BTreeSet<&'a str>,
    /// The flows that lead here.
    pub way: Vec<&'a Flow>,
}

impl<'a> Position<'a> {
    pub fn of(player: &'a Player) -> Self {
        let knowledge = player.knowledge();
        let flows = knowledge.flows.iter().map(|known| &known.flow);
        // What a flow only uses up is not coming back, and is no reason to go anywhere.
        let hidden = flows.clone().filter(|flow| knowledge.is_passage(flow)).flat_map(|flow| &flow.hides);
        let moving: BTreeSet<_> = flows.flat_map(|flow| &flow.shows).chain(hidden).map(String::as_str).collect();
        let offered = moving.iter().copied().filter(|id| player.is_offered(id)).collect();
        Self { player, moving, offered, way: Vec::new() }
    }

    /// It belongs to another place.
    pub fn lacks(&self, id: &str) -> bool {
        self.moving.contains(id) && !self.offered.contains(id)
    }

    pub fn elsewhere(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.moving.difference(&self.offered).copied()
    }

    fn after(&self, flow: &'a Flow) -> Self {
        let mut next = self.clone();
        next.offered.retain(|id| !flow.hides.iter().any(|hidden| hidden == id));
        next.offered.extend(flow.shows.iter().map(String::as_str));
        next.way.push(flow);
        next
    }

    fn has_done(&self, id: &str) -> bool {
        self.player.knowledge().done_in_scene(id) || self.way.iter().any(|flow| flow.id == id)
    }

    fn may_take(&self, known: &KnownFlow) -> bool {
        let (flow, knowledge) = (&known.flow, self.player.knowledge());
        // A need that only brings its object is met by any other way there.
        let is_met = |id: &String| {
            self.has_done(id)
                || knowledge.flow(id).is_none_or(|need| flow.objects().any(|own| need.flow.shows.contains(own)))
        };
        let is_there =
            |id: &String| if self.moving.contains(id.as_str()) { !self.lacks(id) } else { self.player.is_offered(id) };
        !flow.shows.is_empty()
            && !known.misleads
            && !knowledge.is_barred(&flow.id)
            && matches!(flow.kind, Kind::Select | Kind::Poke | Kind::Global | Kind::Teleport | Kind::Place)
            && (known.is_redoable() || known.origin == Origin::Described && !known.failed && !knowledge.is_exploring())
            && flow.objects().all(is_there)
            && flow.needs.iter().all(is_met)
    }

    /// By the fewest flows.
    pub fn reaching(&self, is_goal: impl Fn(&Self) -> bool) -> Option<Self> {
        let (mut open, mut seen) = (VecDeque::from([self.clone()]), BTreeSet::from([self.offered.clone()]));
        while let Some(position) = open.pop_front() {
            if is_goal(&position) {
                return Some(position);
            }
            let flows = self.player.knowledge().flows.iter().filter(|known| position.may_take(known));
            let next = flows.map(|known| position.after(&known.flow));
            open.extend(next.filter(|next| seen.len() < MOST_STATES && seen.insert(next.offered.clone())));
        }
        None
    }

    pub fn at<S: AsRef<str>>(&self, objects: &[S]) -> Option<Self> {
        self.reaching(|position| !objects.iter().any(|id| position.lacks(id.as_ref())))
    }

    /// Where the player is once a flow's needs are met and its objects are at hand, if this scene can still come to that.
    pub fn ready_for(&self, items: &Items, flow: &Flow) -> Option<Self> {
        let knowledge = self.player.knowledge();
        let mut position = self.clone();
        for need in knowledge.prerequisites(&flow.id).iter().filter_map(|id| knowledge.flow(id)) {
            if !is_met(self.player, items, &need.flow, flow) && position.way.iter().all(|done| done.id != need.flow.id)
            {
                position = position.at(&Vec::from_iter(need.flow.objects()))?.after(&need.flow);
            }
        }
        position.at(&Vec::from_iter(flow.objects()))
    }
}

/// A passage that a flow needs for its own sake, as a tab needs another to be open, counts only while its place is there.
pub fn is_met(player: &Player, items: &Items, need: &Flow, flow: &Flow) -> bool {
    if !player.knowledge().is_passage(need) {
        return items.is_in_effect(player, need);
    }
    let is_for_own_sake = flow.needs.contains(&need.id) && !flow.objects().any(|id| need.shows.contains(id));
    player.knowledge().done_in_scene(&need.id)
        && (!is_for_own_sake || need.shows.is_empty() || need.shows.iter().any(|id| player.is_offered(id)))
}

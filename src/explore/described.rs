//! The order in which a scene file's flows are performed.

use std::collections::BTreeSet;

use super::routes::Position;
use crate::evidence::items::Items;
use crate::journal::job::Round;
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::flow::{Change, Flow, Kind, Origin};

/// The described flows that this run is to perform: all, or one shard's share of the groups.
pub fn share(settings: &Settings, knowledge: &Knowledge) -> BTreeSet<String> {
    let described = |id: &String| knowledge.flow(id).is_some_and(|known| known.origin == Origin::Described);
    let Some(shard) = settings.shard else {
        return knowledge.flows.iter().map(|known| known.flow.id.clone()).filter(described).collect();
    };
    let flows = settings.scene.as_ref().map_or(&[][..], |scene| &scene.flows);
    let mut groups = crate::graph::FlowGraph::new(&[], flows).groups();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut shares = vec![BTreeSet::new(); (shard.total as usize).clamp(1, groups.len().max(1))];
    for group in groups {
        if let Some(smallest) = shares.iter_mut().min_by_key(|share| share.len()) {
            smallest.extend(group);
        }
    }
    shares.into_iter().nth(shard.index.saturating_sub(1) as usize).unwrap_or_default()
}

pub fn step_for(flow: &Flow) -> Step {
    Step::Perform { flow: flow.id.clone(), thorough: true }
}

/// Not yet judged, and all that it depends on is known to work. One that could not be judged gets a second chance.
pub fn is_due(knowledge: &Knowledge, known: &KnownFlow) -> bool {
    let tries = || knowledge.tried.get(&step_for(&known.flow)).map_or(0, |tried| tried.times);
    let mut before = known.flow.needs.iter().chain(&known.flow.conditions).cloned().chain(known.flow.grab_id());
    let is_sound = |id: String| knowledge.flow(&id).is_none_or(|need| need.works() && !need.misleads);
    !known.works() && !known.failed && tries() < 2 && before.all(is_sound)
}

/// The next of the flows that this run is to hold the app to.
pub fn next(player: &Player, items: &Items, share: &BTreeSet<String>, last: bool) -> Option<Step> {
    let knowledge = player.knowledge();
    let is_wanted = |id: &String| share.contains(id) && !knowledge.is_used_up(id);
    nearest(player, items, last, |known| is_wanted(&known.flow.id) && is_due(knowledge, known))
}

/// A rehearsal has yet to try it, and has tried all that it depends on.
pub fn is_due_in(round: Round, knowledge: &Knowledge, known: &KnownFlow) -> bool {
    let is_left = |known: &KnownFlow| known.is_dependable() && !known.rounds.contains(&round);
    let mut before = known.flow.needs.iter().chain(&known.flow.conditions).cloned().chain(known.flow.grab_id());
    is_left(known) && !before.any(|id| knowledge.flow(&id).is_some_and(is_left))
}

/// The nearest due flow that this scene can still come to. Those that use something up or leave the place wait until the
/// rest are done, and those that end the scene are
/// only given when `last` is set. A rehearsal goes by the same order as a later run.
pub fn nearest(player: &Player, items: &Items, last: bool, is_due: impl Fn(&KnownFlow) -> bool) -> Option<Step> {
    let (here, position) = (player.head(), Position::of(player));
    let due = player.knowledge().flows.iter().filter(|known| known.flow.ends_scene() == last && is_due(known));
    let used_up = |flow: &Flow| {
        let is_gone = |id: &String| player.catalog.has_been_seen(id) && player.is_gone(id) && !position.lacks(id);
        flow.objects().any(is_gone) && flow.needs.is_empty()
    };
    let order = |flow: &Flow| {
        let legs = match position.ready_for(items, flow) {
            Some(there) => there.way.iter().filter(|leg| player.knowledge().is_passage(leg)).count(),
            // A fresh scene would be no better.
            None => (player.knowledge().progress() == 0).then_some(usize::MAX)?,
        };
        let destroys = flow.once
            || flow.kind == Kind::Socket
            || flow.effects.iter().any(|effect| effect.change == Change::Removal);
        // A game may be over before long.
        let may_wait = !player.knowledge().recurs(flow);
        let distance = flow
            .object
            .as_ref()
            .and_then(|id| player.catalog.object(id)?.position)
            .map_or(0.0, |at| crate::scene::description::vector(at).distance(here));
        Some((
            flow.leaves_vr(),
            legs,
            may_wait,
            player.knowledge().is_passage(flow),
            destroys,
            (distance * 100.0) as u32,
            flow.id.clone(),
        ))
    };
    let flows = due.map(|known| &known.flow).filter(|flow| !used_up(flow));
    flows.filter_map(|flow| Some((order(flow)?, step_for(flow)))).min().map(|(_, step)| step)
}

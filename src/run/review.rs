//! Learns which flows need others, by performing them in a fresh scene in the reverse of the order they were found in.
//!
//! A flow can only need flows that were found before it, so one that works here needs nothing. One that fails is tried
//! again after each success, and needs the flow after which it first works. Each place has a review of its own, and the
//! passages out of it are left to be tried alone.

use std::collections::BTreeSet;

use super::steps::Cast;
use crate::journal::entry::{Ending, Entry, Verdict};
use crate::journal::knowledge::{Knowledge, KnownFlow, may_unlock};
use crate::journal::step::Step;
use crate::scene::flow::Flow;

/// The doors of the places with flows whose needs are open, and that no review has tried.
pub fn doors(knowledge: &Knowledge) -> BTreeSet<Option<String>> {
    let due = knowledge.flows.iter().filter(|known| is_due(knowledge, known));
    due.map(|known| knowledge.door_to(&known.flow.id)).collect()
}

fn is_due(knowledge: &Knowledge, known: &KnownFlow) -> bool {
    known.activated_at.is_some()
        && !known.settled
        && !known.reviewed
        && !known.fatal
        && !known.flow.ends_scene()
        && !knowledge.is_passage(&known.flow)
}

pub async fn review(cast: &mut Cast, door: Option<&String>) -> Ending {
    let knowledge = cast.player.knowledge();
    let is_wanted = |known: &&KnownFlow| {
        (is_due(knowledge, known) || known.is_redoable() && !knowledge.is_passage(&known.flow))
            && knowledge.door_to(&known.flow.id).as_ref() == door
    };
    let mut waiting: Vec<_> = knowledge.flows.iter().filter(is_wanted).map(|known| known.flow.clone()).collect();
    if let Some(flow) = door.cloned()
        && cast.take(&Step::Perform { flow, thorough: false }).await != Verdict::Worked
    {
        return Ending::Spoiled;
    }
    sweep(cast, &mut waiting, door.map(String::as_str), true).await;
    Ending::Finished
}

/// Tries each waiting flow, latest first. After one that changes the scene, those that failed get another turn.
async fn sweep(cast: &mut Cast, waiting: &mut Vec<Flow>, after: Option<&str>, is_first: bool) {
    let mut failed: Vec<Flow> = Vec::new();
    while let Some(mut flow) = waiting.pop() {
        let is_open = |flow: &Flow| cast.player.knowledge().flow(&flow.id).is_some_and(|known| !known.settled);
        if !is_open(&flow) && !waiting.iter().chain(&failed).any(is_open)
            || cast.player.is_cut_off()
            || cast.items.is_spoiled()
        {
            failed.insert(0, flow);
            continue;
        }
        // An item must be picked up before it can be fired or fitted, and may be used up by that.
        if let Some(grab) = waiting.iter().position(|other| Some(&other.id) == flow.grab_id().as_ref()) {
            let grab = waiting.remove(grab);
            waiting.push(std::mem::replace(&mut flow, grab));
        }
        let open = is_open(&flow);
        let failed_grab = failed.iter().position(|other| Some(&other.id) == flow.grab_id().as_ref());
        if failed_grab.is_some()
            || cast.attempt(&Step::Perform { flow: flow.id.clone(), thorough: false }, None).await != Verdict::Worked
        {
            failed.insert(failed_grab.map_or(0, |grab| grab + 1), flow);
            continue;
        }
        if open {
            let needs = Vec::from_iter(after.map(str::to_owned));
            cast.player.record(Entry::Needs { flow: flow.id.clone(), only: is_first && !needs.is_empty(), needs });
        }
        if may_unlock(&flow) {
            Box::pin(sweep(cast, &mut failed, Some(&flow.id), false)).await;
        }
    }
    *waiting = failed;
}

//! Learns which flows need others, by performing them in a fresh scene in the reverse of the order they were found in.
//!
//! A flow can only need flows that were found before it, so one that works here needs nothing. One that fails is tried
//! again after each success, and needs the flow after which it first works.

use super::steps::Cast;
use crate::journal::entry::{Entry, Verdict};
use crate::journal::knowledge::{Knowledge, KnownFlow, may_unlock};
use crate::journal::step::Step;
use crate::scene::flow::Flow;

/// Flows whose needs are open, and that no review has tried.
pub fn has_work(knowledge: &Knowledge) -> bool {
    knowledge.flows.iter().any(is_due)
}

fn is_due(known: &KnownFlow) -> bool {
    known.activated_at.is_some() && !known.settled && !known.reviewed && !known.fatal && !known.flow.ends_scene()
}

pub async fn review(cast: &mut Cast) {
    let mut waiting: Vec<_> = cast
        .player
        .knowledge()
        .flows
        .iter()
        .filter(|known| is_due(known) || known.is_redoable())
        .map(|known| known.flow.clone())
        .collect();
    sweep(cast, &mut waiting, None).await;
}

/// Tries each waiting flow, latest first. After one that changes the scene, those that failed get another turn.
async fn sweep(cast: &mut Cast, waiting: &mut Vec<Flow>, after: Option<&str>) {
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
            || cast.take(&Step::Perform { flow: flow.id.clone(), thorough: false }).await != Verdict::Worked
        {
            failed.insert(failed_grab.map_or(0, |grab| grab + 1), flow);
            continue;
        }
        if open {
            cast.player
                .record(Entry::Needs { flow: flow.id.clone(), needs: after.map(str::to_owned).into_iter().collect() });
        }
        if may_unlock(&flow) {
            Box::pin(sweep(cast, &mut failed, Some(&flow.id))).await;
        }
    }
    *waiting = failed;
}

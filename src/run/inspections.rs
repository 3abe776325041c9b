//! Plans the episodes of the inspections.

use super::checks::usable;
use crate::inspect::checks_for;
use crate::journal::entry::Verdict;
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::Journal;
use crate::journal::settings::Phase;
use crate::journal::step::Step;
use crate::scene::inspection::Check;

/// A door with no way back leaves the checks behind it to another page load.
const MOST_EPISODES: usize = 4;
/// Each check is made of this many flows. Those that a scene file promises it of come first.
const MOST_FLOWS: usize = 24;

pub fn jobs(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let earlier = journal.episodes_for(&Purpose::Inspections);
    if !journal.settings.runs(Phase::Inspections) || earlier.len() >= MOST_EPISODES {
        return Vec::new();
    }
    let attempts = earlier.iter().flat_map(|episode| episode.attempts());
    let done: Vec<_> =
        attempts.filter(|&(_, verdict)| verdict != Some(Verdict::Absent)).map(|(step, _)| step).collect();
    let is_first_shard = journal.settings.shard.is_none_or(|shard| shard.index == 1);
    let of_app = |check| is_first_shard.then_some(Step::Inspect { check, flow: None });
    // A new session may start the app afresh, so those come last.
    let steps = of_app(Check::View).into_iter().chain(of_flows(journal, knowledge));
    let steps = steps.chain(of_app(Check::LaterView)).chain(of_app(Check::Leak));
    let steps: Vec<_> = steps.filter(|step| !done.contains(&step)).collect();
    let is_new = !steps.is_empty() && earlier.iter().all(|episode| episode.job.steps() != steps);
    Vec::from_iter(is_new.then_some(Job::Script { purpose: Purpose::Inspections, steps }))
}

fn of_flows(journal: &Journal, knowledge: &Knowledge) -> Vec<Step> {
    let (usable, doors) = (usable(journal, knowledge), knowledge.doors());
    let flows = knowledge.flows.iter().filter(|known| usable(known));
    let checks = |known: &KnownFlow| checks_for(knowledge, &known.flow, doors.contains(&known.flow.id));
    let mut pairs: Vec<_> =
        flows.flat_map(|known| checks(known).into_iter().map(move |check| (check, &known.flow))).collect();
    pairs.sort_by_key(|(check, flow)| {
        !knowledge.inspections.iter().any(|kept| kept.flow.as_ref() == Some(&flow.id) && kept.passed.contains(check))
    });
    let mut counts = std::collections::BTreeMap::<Check, usize>::new();
    pairs.retain(|&(check, _)| *counts.entry(check).and_modify(|count| *count += 1).or_insert(1) <= MOST_FLOWS);
    // Going deeper may use up what lay nearer the start, and so does going through a door.
    pairs.sort_by_cached_key(|&(check, flow)| {
        (
            flow.ends_scene(),
            knowledge.prerequisites(&flow.id).len(),
            knowledge.is_passage(flow),
            flow.once,
            &flow.id,
            check,
        )
    });
    pairs.into_iter().map(|(check, flow)| Step::Inspect { check, flow: Some(flow.id.clone()) }).collect()
}

//! How each flow fared.

use std::collections::BTreeSet;

use super::model::Finding;
use crate::journal::entry::Verdict;
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::{Episode, Journal};
use crate::journal::step::Step;
use crate::scene::flow::{Flow, Origin, Status};

/// The ids of the flows that were tried and do not work. A described one counts only if a finding accounts for it: an
/// attempt that a reload cut off, say, has shown nothing.
pub fn broken<'a>(journal: &Journal, knowledge: &'a Knowledge, findings: &[Finding]) -> BTreeSet<&'a str> {
    let is_named = |flow: &Flow| {
        findings.iter().any(|finding| {
            finding.flow.as_ref() == Some(&flow.id)
                || finding.object.is_some() && [&flow.object, &flow.target].contains(&&finding.object)
        })
    };
    // One throw may be behind several flows, and its finding names only the first.
    let came_to_nothing_after_a_throw = |flow: &Flow, episode: &Episode| {
        let is_this = |step: &Step| matches!(step, Step::Perform { flow: id, .. } if *id == flow.id);
        episode.symptoms().any(|symptom| symptom.is_self_evident())
            && episode.attempts().iter().any(|&(step, verdict)| is_this(step) && verdict == Some(Verdict::Nothing))
    };
    let is_accounted_for = |known: &&KnownFlow| {
        known.origin != Origin::Described
            || is_named(&known.flow)
            || journal.episodes.iter().any(|episode| came_to_nothing_after_a_throw(&known.flow, episode))
    };
    let failed = knowledge.flows.iter().filter(|known| known.failed && !known.works() || known.misleads);
    failed.filter(is_accounted_for).map(|known| known.flow.id.as_str()).collect()
}

/// A flow's status, and the flow that blocks it if one does.
pub fn status(knowledge: &Knowledge, known: &KnownFlow, broken: &BTreeSet<&str>) -> (Status, Option<String>) {
    if known.works() {
        return (Status::Activated, None);
    }
    let mut before = knowledge.prerequisites(&known.flow.id);
    before.extend(known.flow.grab_id());
    match before.into_iter().find(|id| broken.contains(id.as_str())) {
        Some(blocker) => (Status::Blocked, Some(blocker)),
        None if broken.contains(known.flow.id.as_str()) => (Status::Unresponsive, None),
        None => (Status::Untried, None),
    }
}

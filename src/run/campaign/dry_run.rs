//! Holds the app to the scene file that a run is about to write, as the next run will, and takes back what it fails.
//!
//! A rehearsal cannot stand in for this: what it leaves out of the file changes the order of the flows, the presses
//! that each gets, and so the state in which the next one finds the app.

use super::Campaign;
use crate::journal::entry::{Ending, Entry, Withdrawal};
use crate::journal::findings::Case;
use crate::journal::knowledge::Knowledge;
use crate::journal::reason::Reason;
use crate::journal::settings::{Phase, Settings};
use crate::journal::symptom::FindingKind;
use crate::report::build::reported_cases;
use crate::scene::description::Description;

/// A campaign of its own, so that its symptoms are no findings of the run.
pub fn start(settings: &Settings, scene: Description) -> Campaign {
    let (only, time) = (Some(vec![Phase::Flows]), settings.time_limit());
    Campaign::new(Settings {
        scene: Some(scene),
        only,
        time,
        budget: None,
        update: false,
        is_dry: true,
        ..settings.clone()
    })
}

/// The entries of the one episode that stands for a finished dry run in the journal.
pub fn conclude(dry_run: &Campaign) -> Vec<Entry> {
    let (journal, knowledge) = (&dry_run.journal, &Knowledge::of(&dry_run.journal));
    let mut entries = Vec::new();
    let cases: Vec<_> = reported_cases(journal, knowledge).into_iter().map(|(case, ..)| case).collect();
    for case in cases.iter().filter(|case| case.is_confirmed() && case.would_be_error()) {
        let Some(flow) = case.best().symptom.flow.clone() else { continue };
        entries.extend(withdrawals(case).into_iter().map(|what| Entry::Withdrawn { flow: flow.clone(), what }));
    }
    let is_cut = |ending: &Ending| matches!(ending, Ending::OutOfTime | Ending::Interrupted | Ending::NeverEntered);
    let cut = journal.episodes.iter().filter_map(|episode| episode.ending()).find(is_cut);
    // What a failure has blocked may be fine, which the next dry run tells.
    if cut.is_none() && entries.is_empty() {
        let unperformed = knowledge.flows.iter().filter(|known| !known.works());
        entries
            .extend(unperformed.map(|known| Entry::Withdrawn { flow: known.flow.id.clone(), what: Withdrawal::Flow }));
    }
    entries.push(Entry::Ended { at: journal.seconds(), ending: cut.unwrap_or(Ending::Finished) });
    entries
}

/// As little as will do: the value of an effect that came, an effect that did not, and else the flow.
fn withdrawals(case: &Case) -> Vec<Withdrawal> {
    let sighting = case.best();
    if sighting.symptom.kind != FindingKind::WrongEffect {
        return vec![Withdrawal::Flow];
    }
    let (mut seen, mut withdrawals) = (Vec::new(), Vec::new());
    for entry in sighting.sequel() {
        match entry {
            Entry::Activated { flow, .. } => seen.extend(flow.states().flatten()),
            Entry::Outcome { reasons, .. } => {
                let lacking = reasons.iter().filter_map(|reason| match reason {
                    Reason::Lacking { effect } => Some(effect),
                    _ => None,
                });
                withdrawals.extend(lacking.map(|effect| {
                    let has_value = effect.to.as_ref().is_some_and(|to| to.visible.is_none());
                    match has_value && seen.iter().any(|seen| seen.is_like(effect)) {
                        true => Withdrawal::Value(effect.clone()),
                        false => Withdrawal::Effect(effect.clone()),
                    }
                }));
                break;
            }
            _ => {}
        }
    }
    withdrawals
}

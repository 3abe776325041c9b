//! What differs between the scene file that a run was given and the one that it writes, for `--update`.

use crate::report::model::{Report, ReportedFlow};
use crate::report::{text, wording};
use crate::scene::description::Description;
use crate::scene::flow::{Flow, Status};

/// One line for each flow that is dropped or added, with the reason.
pub fn changes(old: &Description, new: &Description, report: &Report) -> Vec<String> {
    let line = |verb: &str, flow: &Flow, why: fn(&ReportedFlow, &Report) -> String| {
        let reported = report.flows.iter().find(|reported| reported.id == flow.id);
        let reason = reported.map(|reported| format!(": {}", why(reported, report))).unwrap_or_default();
        format!("{verb:<8} {}{reason}", text::line(&flow.id, 200))
    };
    let dropped = only_in(old, new).map(|flow| line("dropped", flow, why_dropped));
    dropped.chain(only_in(new, old).map(|flow| line("added", flow, why_added))).collect()
}

fn only_in<'a>(one: &'a Description, other: &'a Description) -> impl Iterator<Item = &'a Flow> {
    let ids: std::collections::BTreeSet<_> = other.flows.iter().map(|flow| &flow.id).collect();
    one.flows.iter().filter(move |flow| !ids.contains(&flow.id))
}

fn why_dropped(flow: &ReportedFlow, report: &Report) -> String {
    match (flow.status, report.findings.iter().find(|finding| finding.concerns(flow)), &flow.note) {
        (Status::Unresponsive, Some(finding), _) => wording::title(finding),
        (Status::Activated, ..) => "it worked, but not again in a fresh scene".to_owned(),
        (Status::Blocked, _, Some(note)) => {
            text::line(note.trim_end_matches('.'), 300).replacen("Blocked", "blocked", 1)
        }
        _ => "it did not respond".to_owned(),
    }
}

fn why_added(flow: &ReportedFlow, _: &Report) -> String {
    match flow.effects.first() {
        Some(effect) => format!("it is new, and {}", wording::effect(effect)),
        None => "it is new, and responded".to_owned(),
    }
}

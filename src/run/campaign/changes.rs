//! What differs between the scene file that a run was given and the one that it writes, for `--update`.

use crate::report::model::{Report, ReportedFlow};
use crate::report::{effects, text, wording};
use crate::scene::description::Description;
use crate::scene::flow::{Flow, Status};

/// One line for each flow that is dropped or added, with the reason, and for each promise that has changed.
pub fn changes(old: &Description, new: &Description, report: &Report) -> Vec<String> {
    let line = |verb: &str, flow: &Flow, why: fn(&ReportedFlow, &Report) -> String| {
        let reported = report.flows.iter().find(|reported| reported.id == flow.id);
        let reason = reported.map(|reported| format!(": {}", why(reported, report))).unwrap_or_default();
        format!("{verb:<8} {}{reason}", text::line(&flow.id, 200))
    };
    let dropped = only_in(old, new).map(|flow| line("dropped", flow, why_dropped));
    let added = only_in(new, old).map(|flow| line("added", flow, why_added));
    let pairs = old.flows.iter().filter_map(|was| Some((was, new.flows.iter().find(|flow| flow.id == was.id)?)));
    dropped.chain(added).chain(pairs.flat_map(|(was, now)| changed(was, now))).collect()
}

fn changed(was: &Flow, now: &Flow) -> Vec<String> {
    let promises = |flow: &Flow| -> Vec<_> { flow.states().flatten().map(effects::promised).collect() };
    let (old, new) = (promises(was), promises(now));
    let gone = old.iter().filter(|promise| !new.contains(promise)).map(|promise| format!("need no longer {promise}"));
    let fresh = new.iter().filter(|promise| !old.contains(promise)).map(|promise| format!("must now {promise}"));
    gone.chain(fresh).map(|change| format!("{:<8} {}: it {change}", "changed", text::line(&now.id, 200))).collect()
}

fn only_in<'a>(one: &'a Description, other: &'a Description) -> impl Iterator<Item = &'a Flow> {
    let ids: std::collections::BTreeSet<_> = other.flows.iter().map(|flow| &flow.id).collect();
    one.flows.iter().filter(move |flow| !ids.contains(&flow.id))
}

fn why_dropped(flow: &ReportedFlow, report: &Report) -> String {
    match (flow.status, report.findings.iter().find(|finding| finding.concerns(flow))) {
        (Status::Unresponsive, Some(finding)) => wording::title(finding),
        (Status::Activated, ..) => "it worked, but not again in a fresh scene".to_owned(),
        _ => "it did not respond".to_owned(),
    }
}

fn why_added(flow: &ReportedFlow, _: &Report) -> String {
    match flow.effects.first() {
        Some(effect) => format!("it is new, and {}", effects::seen(effect)),
        None => "it is new, and responded".to_owned(),
    }
}

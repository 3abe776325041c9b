//! Coverage over time, by origin, by kind and by source file.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::{chart, parts};
use crate::graph::{Coverage, Tally};
use crate::report::model::{FileCoverage, Report, ReportedFlow};
use crate::report::text::{self, number};
use crate::report::wording;
use crate::scene::flow::{Origin, Status};

pub fn section(report: &Report) -> Option<Markup> {
    (!report.flows.is_empty() || !report.lines.is_empty()).then(|| {
        html! {
            @if report.flows.iter().any(|flow| flow.origin == Origin::Observed) {
                p.lead {
                    "Interactions found by probing are known only because they responded, so they are counted and not scored. "
                    "Commit " code { "scene.json" } " and pass it as " code.word { "--scene" } " to hold the app to them."
                }
            }
            @if report.flows.iter().any(|flow| flow.activated_at.is_some()) { (over_time(report)) }
            @if !report.flows.is_empty() { .columns { (by_kind(report)) (by_origin(report)) } }
            (by_file(&report.lines))
        }
    })
}

fn over_time(report: &Report) -> Markup {
    fn series<Key: Ord + ToString>(report: &Report, key: impl Fn(&ReportedFlow) -> Key) -> Vec<chart::Series> {
        let mut times = BTreeMap::<Key, Vec<f64>>::new();
        for flow in report.flows.iter().filter(|flow| flow.status == Status::Activated) {
            times.entry(key(flow)).or_default().extend(flow.activated_at);
        }
        times.into_iter().map(|(key, times)| chart::Series { name: key.to_string(), times }).collect()
    }
    let seconds = report.run.simulated_seconds;
    html! {
        .panel {
            .toolbar {
                h3 { "Interactions seen to work, over simulated time" }
                (parts::switch("Group by", &["By kind", "By origin"]))
            }
            div data-pane { (chart::stacked(&series(report, |flow| flow.kind), seconds)) }
            div data-pane hidden { (chart::stacked(&series(report, |flow| flow.origin), seconds)) }
        }
    }
}

fn score(tally: &Tally) -> Markup {
    let shares =
        [("good", tally.activated), ("bad", tally.unresponsive), ("wary", tally.blocked), ("plain", tally.untried)];
    html! { (number(tally.activated as usize)) " of " (number(tally.total() as usize)) (parts::bar(&shares)) }
}

fn by_kind(report: &Report) -> Markup {
    let coverage = |observed: bool| -> Coverage {
        let flows = report.flows.iter().filter(|flow| (flow.origin == Origin::Observed) == observed);
        flows.map(|flow| (flow.kind, flow.origin, flow.status)).collect()
    };
    let (expected, found) = (coverage(false).by_kind, coverage(true).by_kind);
    let kinds: BTreeSet<_> = expected.keys().chain(found.keys()).collect();
    html! {
        .panel {
            table {
                thead {
                    tr {
                        th { "Kind" }
                        @if !expected.is_empty() { th.number { "Responded" } }
                        @if !found.is_empty() { th.number { "Found" } }
                    }
                }
                tbody {
                    @for kind in kinds {
                        tr {
                            td { strong { (kind) } " " span.hint { (wording::kind_meaning(*kind)) } }
                            @if !expected.is_empty() { td.number { @if let Some(tally) = expected.get(kind) { (score(tally)) } @else { "–" } } }
                            @if !found.is_empty() { td.number { @if let Some(tally) = found.get(kind) { (number(tally.total() as usize)) } @else { "–" } } }
                        }
                    }
                }
            }
        }
    }
}

fn by_origin(report: &Report) -> Markup {
    let by_origin = report.coverage().by_origin;
    html! {
        .panel {
            table {
                thead { tr { th { "Origin" } th.number { "Responded" } } }
                tbody {
                    @for origin in [Origin::Described, Origin::Declared, Origin::Observed] {
                        tr {
                            td { strong { (origin) } " " span.hint { (wording::origin_meaning(origin)) } }
                            td.number {
                                @match by_origin.get(&origin) {
                                    None => span.faint { "none" },
                                    Some(tally) if origin == Origin::Observed => { (number(tally.activated as usize)) " found" }
                                    Some(tally) => (score(tally)),
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn by_file(files: &[FileCoverage]) -> Markup {
    html! {
        @if !files.is_empty() {
            details.panel {
                summary { h3 { "Lines of the app that ran" } span.aside { (text::count(files.len(), "file")) } }
                table {
                    thead { tr { th { "File" } th.number { "Lines" } } }
                    tbody {
                        @for file in files {
                            tr {
                                td { code { (text::line(&file.file, 200)) } }
                                td.number {
                                    (number(file.covered as usize)) " of " (number(file.lines as usize))
                                    (parts::bar(&[("accent", file.covered), ("plain", file.lines.saturating_sub(file.covered))]))
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

//! What the run did not reach, and how it was made.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::journal::entry::Untried;
use crate::report::model::Report;
use crate::report::text::{self, count, number};
use crate::scene::flow::Status;

const MOST_EXAMPLES: usize = 12;

pub fn untried(report: &Report) -> Option<Markup> {
    let mut groups = report.probing.untried.clone();
    for (status, reason) in [
        (Status::Blocked, "an interaction that they need did not work"),
        (Status::Untried, "the run did not get to them"),
    ] {
        let ids: Vec<String> =
            report.flows.iter().filter(|flow| flow.status == status).map(|flow| flow.id.clone()).collect();
        if !ids.is_empty() {
            groups.push(Untried { reason: reason.to_owned(), count: ids.len() as u32, examples: ids, likely: true });
        }
    }
    let probing = &report.probing;
    let named: BTreeSet<&String> = probing.untried.iter().flat_map(|group| &group.examples).collect();
    // Groups name only their first few, so the rest can be told only where none is cut short.
    if probing.untried.iter().all(|group| group.count as usize <= group.examples.len()) {
        let rest =
            report.objects.iter().filter(|object| !object.probed && !object.absent && !named.contains(&object.id));
        let ids: Vec<String> = rest.map(|object| object.id.clone()).collect();
        let reason = match report.run.described {
            true => "no interaction that was tried is aimed at them",
            false => "they were taken for scenery, or the run did not get to them",
        };
        groups.extend((!ids.is_empty()).then(|| Untried {
            reason: reason.to_owned(),
            count: ids.len() as u32,
            examples: ids,
            likely: false,
        }));
    }
    (!groups.is_empty() || probing.probed > 0).then(|| {
        html! {
            @if probing.probed > 0 {
                p.lead {
                    "The run tried " (number(probing.probed as usize)) " of " (count(probing.objects as usize, "object"))
                    @if probing.socket_pairs_tried > 0 {
                        ", and " (count(probing.socket_pairs_tried as usize, "pair")) " of an item and a place that might take it"
                    }
                    "."
                }
            }
            @if !groups.is_empty() {
                .panel {
                    table {
                        thead { tr { th { "Left because" } th.number { "Count" } } }
                        tbody { @for group in &groups { (reason(group)) } }
                    }
                }
            }
        }
    })
}

fn reason(group: &Untried) -> Markup {
    html! {
        tr {
            td {
                (text::capitalised(&text::line(&group.reason, 300)))
                p.chips {
                    @for example in group.examples.iter().take(MOST_EXAMPLES) { code { (text::name(example)) } " " }
                    @if group.count as usize > group.examples.len().min(MOST_EXAMPLES) && !group.examples.is_empty() { "…" }
                }
            }
            td.number { (number(group.count as usize)) }
        }
    }
}

pub fn run(report: &Report) -> Markup {
    let run = &report.run;
    let engine = match run.engine.as_str() {
        "none" => "not recognised".to_owned(),
        engine => format!("{engine} {}", run.engine_version.as_deref().unwrap_or_default()),
    };
    // `2026-12-25T09:30:00.000Z` reads better without its seconds.
    let started = match (run.started_at.get(..16), run.started_at.ends_with('Z')) {
        (Some(minute), true) => format!("{} UTC", minute.replace('T', " ")),
        _ => run.started_at.clone(),
    };
    let facts = [
        ("App", run.app.clone()),
        ("Engine", engine),
        ("Browser", run.browser.clone()),
        ("Started", started),
        ("Input", run.input.to_string()),
        ("Strategy", run.strategy.to_string()),
        ("Seed", run.seed.to_string()),
        ("Page loads", run.episodes.to_string()),
    ];
    let changes = [
        ("Not in the scene file", report.objects.iter().filter(|object| object.new).collect::<Vec<_>>()),
        ("In the scene file, but not in the scene", report.objects.iter().filter(|object| object.absent).collect()),
    ];
    html! {
        dl.panel {
            @for (term, value) in facts.map(|(term, value)| (term, text::line(&value, 300))) {
                @if !value.is_empty() { div { dt { (term) } dd { (value) } } }
            }
        }
        @for (title, objects) in changes.iter().filter(|(_, objects)| !objects.is_empty()) {
            details.panel {
                summary { h3 { (title) } span.aside { (count(objects.len(), "object")) } }
                p.inside.chips { @for object in objects { code { (text::name(&object.id)) } " " } }
            }
        }
        @if !report.failed_requests.is_empty() {
            details.panel open[report.failed_requests.len() <= 10] {
                summary { h3 { "Requests that failed" } span.aside { (number(report.failed_requests.len())) } }
                table {
                    thead { tr { th { "URL" } th { "Reason" } } }
                    tbody {
                        @for request in &report.failed_requests {
                            tr { td { code { (text::line(&request.url, 300)) } } td.reason { (text::line(&request.reason, 100)) } }
                        }
                    }
                }
            }
        }
    }
}

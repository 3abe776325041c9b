//! What the run did not reach, and how it was made.

use maud::{Markup, html};

use crate::journal::entry::Untried;
use crate::report::model::Report;
use crate::report::text::{self, count, number};
use crate::scene::flow::Status;

const MOST_EXAMPLES: usize = 12;

pub fn untried(report: &Report) -> Option<Markup> {
    let probing = &report.probing;
    // An older report has only groups, and no object in it has a reason of its own.
    let has_own = |group: &&Untried| report.objects.iter().any(|object| object.untried.as_ref() == Some(&group.reason));
    let mut groups: Vec<_> = probing.untried.iter().filter(|group| !has_own(group)).cloned().collect();
    let objects = report.objects.iter().filter_map(|object| Some((object.untried.as_deref()?, &object.id)));
    let flows = report.flows.iter().filter_map(|flow| match flow.status {
        Status::Blocked => Some(("an interaction that they need did not work", &flow.id)),
        Status::Untried => Some(("the run did not get to them", &flow.id)),
        _ => None,
    });
    for (reason, id) in flows.chain(objects) {
        let place = groups.iter().position(|group| group.reason == reason).unwrap_or(groups.len());
        groups.extend((place == groups.len()).then(|| Untried {
            reason: reason.to_owned(),
            count: 0,
            examples: Vec::new(),
            likely: false,
        }));
        groups[place].count = groups[place].count.saturating_add(1);
        groups[place].examples.push(id.clone());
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
    let (first, rest) = group.examples.split_at(group.examples.len().min(MOST_EXAMPLES));
    html! {
        tr {
            td {
                (text::capitalised(&text::line(&group.reason, 300)))
                p.chips { @for example in first { code { (text::name(example)) } " " } }
                @if !rest.is_empty() {
                    details {
                        summary { (number(rest.len())) " more" }
                        p.chips { @for example in rest { code { (text::name(example)) } " " } }
                    }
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

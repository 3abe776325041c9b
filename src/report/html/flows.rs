//! The flows, as a graph and as a table with the evidence for each.

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};

use super::parts::{self, Links};
use crate::graph::{self, FlowGraph};
use crate::report::model::{Report, ReportedFlow, Severity};
use crate::report::{text, wording};
use crate::scene::description::SceneObject;
use crate::scene::flow::{Flow, Status};

const MOST_EFFECTS: usize = 4;

/// A flow that responds and throws, or does the wrong thing, is not drawn as sound.
fn is_faulty(flow: &ReportedFlow, links: &Links) -> bool {
    flow.status == Status::Activated && links.findings_in(flow).any(|finding| finding.severity == Severity::Error)
}

fn has_failed(flow: &ReportedFlow, links: &Links) -> bool {
    matches!(flow.status, Status::Unresponsive | Status::Blocked) || links.findings_in(flow).next().is_some()
}

pub fn graph(report: &Report, links: &Links) -> Option<Markup> {
    let flow = |flow: &ReportedFlow| Flow {
        id: flow.id.clone(),
        needs: flow.needs.clone(),
        conditions: flow.conditions.clone(),
        ..Flow::new(flow.kind, flow.object.as_deref(), flow.target.as_deref())
    };
    let flows: Vec<Flow> = report.flows.iter().map(flow).collect();
    let labelled = report.objects.iter().filter(|object| object.label.is_some());
    let objects: Vec<_> = labelled
        .map(|object| SceneObject { id: object.id.clone(), label: object.label.clone(), ..SceneObject::default() })
        .collect();
    let drawn = |flow: &ReportedFlow| if is_faulty(flow, links) { Status::Unresponsive } else { flow.status };
    let statuses = report.flows.iter().map(|flow| (flow.id.clone(), drawn(flow))).collect();
    (!flows.is_empty()).then(|| {
        // The drawing escapes its own text.
        let drawing = PreEscaped(graph::svg(&FlowGraph::new(&objects, &flows), &statuses));
        html! {
            p.lead { "What can be done with each object, and what has to come first. Click a line for its evidence." }
            .panel.graph { (parts::zoomable("graph", html! {}, drawing)) }
        }
    })
}

pub fn table(report: &Report, links: &Links) -> Option<Markup> {
    let mut rows: Vec<_> = report.flows.iter().enumerate().collect();
    // What needs attention comes first, and the rest in the order in which it worked.
    rows.sort_by_cached_key(|(_, flow)| {
        let milliseconds = flow.activated_at.map(|at| (at * 1000.0) as u64);
        (links.findings_in(flow).next().is_none(), flow.status == Status::Activated, flow.status, milliseconds)
    });
    (!rows.is_empty()).then(|| {
        html! {
            p.lead { "An interaction counts only when the app’s own state shows it, never because input was sent." }
            .panel {
                (filters(&report.flows))
                table #flows {
                    thead { tr { th { "Status" } th { "Interaction" } th { "Evidence" } th.number { "At" } } }
                    tbody { @for (index, flow) in rows { (row(index, flow, links)) } }
                }
                .toolbar.foot.scripted {
                    p #flow-count .faint role="status" {}
                    button #all-flows type="button" { "Show all" }
                }
            }
        }
    })
}

fn filters(flows: &[ReportedFlow]) -> Markup {
    fn choices<Word: Ord + ToString>(name: &str, words: BTreeSet<Word>, label: impl Fn(Word) -> String) -> Markup {
        html! {
            select name=(name) aria-label=(text::capitalised(name)) {
                option value="" { "Any " (name) }
                @for word in words { option value=(word.to_string()) { (label(word)) } }
            }
        }
    }
    html! {
        form #filters .toolbar.scripted role="search" autocomplete="off" {
            input type="search" name="text" placeholder="Filter by name or evidence" aria-label="Filter by name or evidence";
            label { input type="checkbox" name="failed"; " Only what failed" }
            (choices("status", flows.iter().map(|flow| flow.status).collect(), |status| wording::status(status).to_owned()))
            (choices("kind", flows.iter().map(|flow| flow.kind).collect(), |kind| kind.to_string()))
            (choices("origin", flows.iter().map(|flow| flow.origin).collect(), |origin| origin.to_string()))
        }
    }
}

fn row(index: usize, flow: &ReportedFlow, links: &Links) -> Markup {
    html! {
        tr id=(parts::flow_anchor(index)) data-id=(text::block(&flow.id, usize::MAX)) data-status=(flow.status)
            data-kind=(flow.kind) data-origin=(flow.origin) data-failed=[has_failed(flow, links).then_some("on")] {
            td {
                @if is_faulty(flow, links) { span.badge.bad { "Faulty" } }
                @else { span.badge.(parts::tone(flow.status)) { (wording::status(flow.status)) } }
            }
            td {
                strong { (wording::action(flow)) }
                p.hint { code { (text::line(&flow.id, 140)) } " · " (flow.origin) }
            }
            td { (evidence(flow, links)) }
            td.number.faint { @if let Some(at) = flow.activated_at { (text::duration(at)) } }
        }
    }
}

fn evidence(flow: &ReportedFlow, links: &Links) -> Markup {
    let mut effects: Vec<String> = flow.effects.iter().map(crate::report::effects::seen).collect();
    effects.dedup();
    if let Some(rest @ 2..) = effects.len().checked_sub(MOST_EFFECTS) {
        effects.splice(MOST_EFFECTS.., [format!("{rest} more changes")]);
    }
    html! {
        @for finding in links.findings_in(flow) {
            p { (parts::severity_badge(finding)) " " a href={ "#" (parts::finding_anchor(finding)) } { (wording::title(finding)) } }
        }
        @if !effects.is_empty() { p { (text::capitalised(&effects.join("; "))) } }
        @if let Some(note) = &flow.note { p { (text::capitalised(&text::line(note, 400))) } }
        @if let Some(recipe) = flow.recipe {
            p.hint { (text::capitalised(&wording::approach(recipe.approach))) @if recipe.long { ", held" } }
        }
        @for (label, ids) in [("After", &flow.needs), ("While", &flow.conditions)] {
            @if !ids.is_empty() {
                p.hint { (label) ": " @for (index, id) in ids.iter().enumerate() { @if index > 0 { ", " } (links.to_flow(id)) } }
            }
        }
    }
}

//! What the agents checked, and whether the app survived each disturbance.

use maud::{Markup, html};

use super::{net, parts};
use crate::report::model::{Report, ReportedAgent, ReportedDisturbance};
use crate::report::text;

pub fn section(report: &Report) -> Option<Markup> {
    (!report.agents.is_empty() || !report.disturbances.is_empty()).then(|| {
        html! {
            @if !report.agents.is_empty() {
                p.lead { "Each agent acts, and its Petri net says what must then be true." }
                .panel.rows { @for each in &report.agents { (agent(each)) } }
            }
            @if !report.disturbances.is_empty() { (disturbances(&report.disturbances)) }
        }
    })
}

fn agent(agent: &ReportedAgent) -> Markup {
    let failed: u64 = agent.transitions.iter().map(|transition| u64::from(transition.failed)).sum();
    let judged = agent.transitions.iter().any(|transition| transition.passed > 0);
    let (tone, verdict) = match (failed, judged) {
        (1.., _) => ("bad", "Failed"),
        (0, true) => ("good", "Held"),
        (0, false) => ("plain", "Not judged"),
    };
    html! {
        details.agent open[failed > 0] {
            summary {
                span.badge.(tone) { (verdict) }
                h3 { (text::name(&agent.name)) }
                span.aside { (text::count(agent.attempts as usize, "attempt")) }
            }
            .inside {
                p.faint { (text::line(&agent.about, 600)) }
                .net-and-rules {
                    (net::drawing(agent))
                    table {
                        thead { tr { th { "Transition" } th.number { "Held" } th.number { "Failed" } } }
                        tbody {
                            @for transition in &agent.transitions {
                                tr {
                                    td {
                                        strong { (text::name(&transition.name)) }
                                        @for (label, words) in [("When", &transition.sensor), ("Then", &transition.effector)] {
                                            @if !words.is_empty() { p { span.faint { (label) " " } (text::line(words, 400)) } }
                                        }
                                    }
                                    td.number { (transition.passed) }
                                    td.number { @if transition.failed > 0 { span.badge.bad { (transition.failed) } } @else { "0" } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn disturbances(disturbances: &[ReportedDisturbance]) -> Markup {
    html! {
        h3.part { "Disturbances" }
        p.lead { "Interactions that had worked were done again after each of these." }
        .panel {
            table {
                thead { tr { th { "After" } th.number { "Still worked" } } }
                tbody {
                    @for each in disturbances {
                        tr {
                            td { (text::capitalised(each.disturbance.in_words())) " " code.hint { (each.disturbance) } }
                            td.number {
                                @if each.repeated == 0 { span.faint { "nothing to repeat" } } @else {
                                    (each.worked) " of " (each.repeated)
                                    (parts::bar(&[("good", each.worked), ("bad", each.repeated.saturating_sub(each.worked))]))
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

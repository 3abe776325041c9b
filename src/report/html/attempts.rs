//! What was tried on each object, and why it came out as it did.

use maud::{Markup, html};

use crate::report::model::Report;
use crate::report::{text, wording};

pub fn section(report: &Report) -> Option<Markup> {
    let has_flow =
        |id: &String| report.flows.iter().any(|flow| [&flow.object, &flow.target].contains(&&Some(id.clone())));
    let idle: Vec<_> =
        report.objects.iter().filter(|object| !object.attempts.is_empty() && !has_flow(&object.id)).collect();
    (!idle.is_empty()).then(|| {
        html! {
            p.lead { "These were tried, and no interaction was found. " code { "ghosthand explain NAME" } " tells the same of any object." }
            details.panel {
                summary { h3 { "What was tried, and what was seen" } span.aside { (text::count(idle.len(), "object")) } }
                table {
                    thead { tr { th { "Object" } th { "Attempts" } } }
                    tbody {
                        @for object in idle {
                            tr {
                                td { code { (text::name(&object.id)) } }
                                td {
                                    @for attempt in &object.attempts {
                                        p {
                                            (text::line(&attempt.action, 300)) ": " (wording::outcome(attempt)) ". "
                                            span.hint { @for reason in &attempt.reasons { (text::line(reason, 400)) ". " } }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    })
}

//! How the app came through the checks for faults that show only in a headset, and what its frames cost.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::parts::{self, Links};
use crate::journal::settings::FrameBudget;
use crate::report::model::Report;
use crate::report::text;

/// Meta's ranges of draw calls and triangles for native apps, from a busy one to a light one.
const PUBLISHED: [(&str, &str, &str); 2] =
    [("Quest 2", "80 to 600", "750,000 to 1,000,000"), ("Quest 3", "200 to 1,000", "1,300,000 to 1,800,000")];

pub fn section(report: &Report, links: &Links) -> Option<Markup> {
    let mut tallies = BTreeMap::<_, [u32; 2]>::new();
    for result in &report.checks {
        tallies.entry(result.check).or_default()[usize::from(!result.passed)] += 1;
    }
    (!tallies.is_empty()).then(|| {
        html! {
            p.lead { "Checks for the faults that show only in a headset." }
            .panel {
                table {
                    thead { tr { th { "Check" } th.number { "Passed" } } }
                    tbody {
                        @for (check, [passed, failed]) in tallies {
                            tr {
                                td { (text::capitalised(check.in_words())) " " code.hint { (check) } }
                                td.number { (passed) " of " (passed + failed) (parts::bar(&[("good", passed), ("bad", failed)])) }
                            }
                        }
                    }
                }
            }
            @if report.checks.iter().any(|result| result.cost.is_some()) { (costs(report, links)) }
        }
    })
}

fn costs(report: &Report, links: &Links) -> Markup {
    let figure = |value: u32, limit: Option<u32>| {
        html! {
            td.number {
                @if limit.is_some_and(|limit| value > limit) { span.badge.bad { (text::number(value as usize)) } }
                @else { (text::number(value as usize)) }
                @if let Some(limit) = limit { span.faint { " of " (text::number(limit as usize)) } }
            }
        }
    };
    html! {
        h3.part { "The cost of a frame" }
        p.lead { "For both eyes, in the dearest of five directions. Meta’s ranges are for native apps, and a web page can afford less." }
        .panel {
            table {
                thead { tr { th { "Place" } th.number { "Draw calls" } th.number { "Triangles" } } }
                tbody {
                    @for (door, cost) in report.checks.iter().filter_map(|result| Some((result.flow.as_deref(), result.cost?))) {
                        @let budget = FrameBudget::of(&report.frame_budgets, door);
                        tr {
                            td { @match door { Some(door) => { "After " (links.to_flow(door)) }, None => "Where the app starts" } }
                            (figure(cost.draw_calls, budget.and_then(|budget| budget.draw_calls)))
                            (figure(cost.triangles, budget.and_then(|budget| budget.triangles)))
                        }
                    }
                    @for (headset, calls, triangles) in PUBLISHED {
                        tr.faint { td { "Meta’s budget for " (headset) } td.number { (calls) } td.number { (triangles) } }
                    }
                }
            }
        }
    }
}

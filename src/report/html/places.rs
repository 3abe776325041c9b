//! The map of an app's rooms and pages: each under the place that its door is in.

use maud::{Markup, html};

use super::parts::{self, Links};
use crate::report::model::{AppPlace, Report};
use crate::report::text;
use crate::scene::flow::Status;

/// A file may say that two places lie behind each other.
const DEEPEST: usize = 16;

pub fn section(report: &Report, links: &Links) -> Option<Markup> {
    let first = report.places.first()?;
    Some(html! {
        p.lead { "Each place stands under the one that leads to it." }
        ul.places { (branch(report, links, first, 0)) }
    })
}

fn branch(report: &Report, links: &Links, place: &AppPlace, depth: usize) -> Markup {
    let is_next = |next: &&AppPlace| next.door.is_some() && next.from == place.door && depth < DEEPEST;
    let next: Vec<_> = report.places.iter().filter(is_next).collect();
    let flows: Vec<_> = report.flows.iter().filter(|flow| place.flows.contains(&flow.id)).collect();
    let statuses = [Status::Activated, Status::Unresponsive, Status::Blocked, Status::Untried];
    let shares =
        statuses.map(|status| (parts::tone(status), flows.iter().filter(|flow| flow.status == status).count() as u32));
    let picture = if place.door.is_some() { &place.picture } else { &report.picture };
    html! {
        li {
            .place {
                @if let Some(picture) = parts::picture(picture.as_ref(), "The view on arriving", "") { (picture) }
                div {
                    h3 { @match &place.door { Some(door) => (links.to_flow(door)), None => "Where the app starts" } }
                    (parts::bar(&shares))
                    p.hint {
                        (shares[0].1) " of " (text::count(flows.len(), "interaction")) " worked"
                        @if place.objects > 0 { ", " (place.probed) " of " (text::count(place.objects as usize, "object")) " tried" }
                    }
                }
            }
            @if !next.is_empty() { ul { @for place in next { (branch(report, links, place, depth + 1)) } } }
        }
    }
}

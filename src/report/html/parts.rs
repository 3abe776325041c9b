//! Pieces that several sections use.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::journal::entry::Picture;
use crate::report::model::{Finding, Report, ReportedFlow, Severity};
use crate::report::{text, wording};
use crate::scene::flow::Status;

/// A ghost whose hem is four fingers.
const LOGO: &str = "M3 10a9 9 0 0 1 18 0v10a2 2 0 0 1-4 0v-3h-.7v4a2 2 0 0 1-4 0v-4h-.6v4a2 2 0 0 1-4 0v-4H7v3a2 2 0 0 1-4 0z\
M8.5 7.5a1.5 2 0 1 0 .01 0zM15.5 7.5a1.5 2 0 1 0 .01 0z";

pub fn logo() -> Markup {
    html! { svg viewBox="0 0 24 24" width="22" height="22" aria-hidden="true" { path d=(LOGO) fill-rule="evenodd" {} } }
}

pub fn icon_url() -> String {
    format!(
        "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E\
         %3Cpath fill='%237565f0' fill-rule='evenodd' d='{LOGO}'/%3E%3C/svg%3E"
    )
}

/// Links between flows and findings.
pub struct Links<'report> {
    flows: HashMap<&'report str, (usize, &'report ReportedFlow)>,
    findings: &'report [Finding],
}

impl<'report> Links<'report> {
    pub fn new(report: &'report Report) -> Self {
        let flows = report.flows.iter().enumerate().map(|(index, flow)| (flow.id.as_str(), (index, flow))).collect();
        Self { flows, findings: &report.findings }
    }

    pub fn to_flow(&self, id: &str) -> Markup {
        match self.flows.get(id) {
            Some(&(index, flow)) => html! { a href={ "#" (flow_anchor(index)) } { (wording::action(flow)) } },
            None => html! { code { (text::name(id)) } },
        }
    }

    /// A finding that names only an object, as a throw during probing does, goes with each of the object's flows.
    pub fn findings_in(&self, flow: &ReportedFlow) -> impl Iterator<Item = &'report Finding> {
        self.findings.iter().filter(move |finding| match &finding.flow {
            Some(id) => *id == flow.id,
            None => finding.object.is_some() && finding.object == flow.object,
        })
    }
}

pub fn flow_anchor(index: usize) -> String {
    format!("flow-{}", index + 1)
}

pub fn finding_anchor(finding: &Finding) -> String {
    let id: String = finding.id.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '-').collect();
    format!("finding-{id}")
}

pub fn severity_badge(finding: &Finding) -> Markup {
    match (finding.severity, &finding.ignored) {
        (Severity::Error, _) => html! { span.badge.bad { "Error" } },
        (Severity::Warning, None) => html! { span.badge.wary { "Warning" } },
        (Severity::Warning, Some(_)) => html! { span.badge.plain { "Ignored" } },
    }
}

/// The class that colours a status.
pub fn tone(status: Status) -> &'static str {
    match status {
        Status::Activated => "good",
        Status::Unresponsive => "bad",
        Status::Blocked => "wary",
        Status::Untried => "plain",
    }
}

/// The page made the picture, so anything but an inline bitmap is left out.
pub fn picture(picture: Option<&Picture>, description: &str, caption: &str) -> Option<Markup> {
    let Picture { data, radius } = picture?;
    let payload =
        ["data:image/jpeg;base64,", "data:image/png;base64,"].iter().find_map(|kind| data.strip_prefix(kind))?;
    payload.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)).then(|| {
        html! {
            figure.picture {
                div {
                    img src=(data) alt=(description);
                    // A little wider than the object, and never so small or large that it cannot be seen.
                    @if let Some(radius) = radius {
                        span.ring style=(format!("height:{:.0}%", (radius * 220.0).clamp(14.0, 92.0))) {}
                    }
                }
                figcaption { (caption) }
            }
        }
    })
}

/// A drawing that scrolls, and with scripts zooms. `controls` go beside the zoom buttons.
pub fn zoomable(label: &str, controls: Markup, drawing: Markup) -> Markup {
    html! {
        .zoomable {
            .toolbar {
                (controls)
                .group.scripted {
                    button type="button" data-zoom="0.5" aria-label={ "Zoom out of the " (label) } { "−" }
                    button type="button" data-zoom="2" aria-label={ "Zoom into the " (label) } { "+" }
                }
            }
            .viewport tabindex="0" role="group" aria-label=(text::capitalised(label)) { (drawing) }
        }
    }
}

/// Buttons that each show one of the elements marked `data-pane` in the same panel.
pub fn switch(label: &str, panes: &[&str]) -> Markup {
    html! {
        .group.scripted role="group" aria-label=(label) {
            @for (index, pane) in panes.iter().enumerate() {
                button type="button" data-show=(index) aria-pressed=(index == 0) { (pane) }
            }
        }
    }
}

/// Shares of a whole, by tone. The numbers stand beside it, so it is hidden from screen readers.
pub fn bar(shares: &[(&str, u32)]) -> Markup {
    html! {
        span.meter aria-hidden="true" {
            @for (tone, share) in shares.iter().filter(|(_, share)| *share > 0) {
                span class=(tone) style={ "flex-grow:" (share) } {}
            }
        }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

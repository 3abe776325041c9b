//! `index.html`: one file that needs no network. It reads without scripts; they add filters, zoom and playback.

mod agents;
mod attempts;
mod chart;
mod coverage;
mod findings;
mod flows;
mod inspections;
mod limits;
mod map;
mod net;
mod parts;
mod places;
mod projection;
mod summary;
mod timeline;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::model::Report;
use super::text;

const STYLE: &str = concat!(
    include_str!("assets/page.css"),
    include_str!("assets/summary.css"),
    include_str!("assets/findings.css"),
    include_str!("assets/sections.css"),
    include_str!("assets/drawings.css")
);
const SCRIPT: &str = concat!(include_str!("assets/controls.js"), include_str!("assets/playback.js"));

/// Whatever a report holds, the page can fetch nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

struct Section {
    id: &'static str,
    title: &'static str,
    count: Option<usize>,
    /// A section with nothing to say is left out.
    body: Option<Markup>,
}

fn sections(report: &Report) -> Vec<Section> {
    let links = parts::Links::new(report);
    let section = |id, title, count, body| Section { id, title, count, body };
    let mut sections = vec![
        section("findings", "Findings", Some(report.findings.len()), findings::section(report, &links)),
        section("calls", "Calls", Some(report.calls.len()), findings::calls(report)),
        section("scene", "Scene", None, map::section(report)),
        section("places", "Places", Some(report.places.len()), places::section(report, &links)),
        section("graph", "Graph", None, flows::graph(report, &links)),
        section("coverage", "Coverage", None, coverage::section(report)),
        section("interactions", "Interactions", Some(report.flows.len()), flows::table(report, &links)),
        section("inspections", "Inspections", None, inspections::section(report, &links)),
        section("agents", "Agents", None, agents::section(report)),
        section("idle", "Did nothing", None, attempts::section(report)),
        section("untried", "Left untried", None, limits::untried(report)),
        section("run", "This run", None, Some(limits::run(report))),
    ];
    sections.retain(|section| section.body.is_some());
    sections
}

pub fn render(report: &Report) -> String {
    let sections = sections(report);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (report.headline()) " · " (summary::app_name(report)) " · ghosthand" }
                link rel="icon" href=(parts::icon_url());
                style { (PreEscaped(STYLE)) }
            }
            body {
                (navigation(&sections))
                main {
                    (summary::render(report))
                    @for section in &sections {
                        section id=(section.id) aria-labelledby={ (section.id) "-title" } {
                            h2 id={ (section.id) "-title" } { (section.title) }
                            @if let Some(body) = &section.body { (body) }
                        }
                    }
                }
                script type="module" { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

fn navigation(sections: &[Section]) -> Markup {
    html! {
        header.bar {
            a.brand href="#top" { (parts::logo()) span { "ghosthand" } }
            nav aria-label="Sections" {
                @for section in sections {
                    a href={ "#" (section.id) } {
                        (section.title)
                        @if let Some(count) = section.count { " " span.count { (text::number(count)) } }
                    }
                }
            }
            button #theme .scripted type="button" aria-label="Switch between light and dark" { "◐" }
        }
    }
}

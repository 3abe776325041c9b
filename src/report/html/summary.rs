//! The first screen: is the app all right?

use maud::{Markup, html};

use super::parts;
use crate::report::model::Report;
use crate::report::overview::Outcome;
use crate::report::text::{self, count, number};
use crate::report::wording;
use crate::scene::flow::Origin;

const MOST_FINDINGS: usize = 4;

pub fn app_name(report: &Report) -> String {
    let names = [&report.run.title, &report.run.app].map(|name| text::line(name, 80));
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| "Untitled app".to_owned())
}

pub fn render(report: &Report) -> Markup {
    let (tone, mark) = match report.outcome() {
        Outcome::Failed => ("bad", "M8 8l8 8M16 8l-8 8"),
        Outcome::Warned => ("wary", "M12 6.5v7M12 17.5v.01"),
        Outcome::Incomplete | Outcome::Inconclusive => ("plain", "M9 9.5a3 3 0 1 1 3 3v1M12 17.5v.01"),
        Outcome::Passed => ("good", "M7 12.5l3.5 3.5l6.5-7"),
    };
    let (name, app) = (app_name(report), text::line(&report.run.app, 120));
    html! {
        section.summary aria-labelledby="headline" {
            .verdict.panel.(tone) {
                div {
                    p.app { strong { (name) } @if app != name { " " span { (app) } } }
                    h1 #headline .long[report.outcome() == Outcome::Incomplete] {
                        svg viewBox="0 0 24 24" aria-hidden="true" { circle cx="12" cy="12" r="12" {} path d=(mark) {} }
                        (report.headline())
                    }
                    p.faint { (sentence(report)) }
                    (first_findings(report))
                }
                @if let Some(picture) = parts::picture(report.picture.as_ref(), "The app as seen from the headset", "The first view in VR") {
                    (picture)
                }
            }
            ul.tiles { (tiles(report)) }
            @let caveats = report.caveats();
            @if !caveats.is_empty() {
                ul.caveats.panel aria-label="Notes on this run" { @for caveat in caveats { li { (caveat) } } }
            }
        }
    }
}

fn sentence(report: &Report) -> String {
    let played = format!(
        "{} on an emulated headset: {} of VR, played in {}.",
        count(report.run.attempts as usize, "attempt"),
        text::duration(report.run.simulated_seconds).replace(' ', "\u{a0}"),
        text::duration(report.run.wall_seconds).replace(' ', "\u{a0}"),
    );
    let meaning = match report.outcome() {
        Outcome::Failed => "",
        Outcome::Warned => "A warning looks wrong, but may be meant.",
        Outcome::Incomplete => "It found no error, but says nothing about what it did not try.",
        Outcome::Inconclusive => "That showed too little to say that the app is all right.",
        Outcome::Passed if report.run.described => "Nothing threw, and nothing went against the scene file.",
        Outcome::Passed => "Nothing threw, and nothing was seen to misbehave.",
    };
    format!("{played} {meaning}")
}

fn first_findings(report: &Report) -> Markup {
    html! {
        @if !report.findings.is_empty() {
            ul.headlines {
                @for finding in report.findings.iter().take(MOST_FINDINGS) {
                    li {
                        (parts::severity_badge(finding))
                        a href={ "#" (parts::finding_anchor(finding)) } { (wording::title(finding)) }
                    }
                }
                @if let Some(rest @ 1..) = report.findings.len().checked_sub(MOST_FINDINGS) {
                    li { a href="#findings" { "and " (number(rest)) " more" } }
                }
            }
        }
    }
}

fn tiles(report: &Report) -> Markup {
    let coverage = report.coverage();
    let found = coverage.by_origin.get(&Origin::Observed).map_or(0, |tally| tally.activated as usize);
    let (covered, lines) = report.lines_run();
    let (probed, objects) = (report.probing.probed as usize, report.probing.objects as usize);
    html! {
        @for (origin, tally) in coverage.by_origin.iter().filter(|(origin, _)| **origin != Origin::Observed) {
            @let tone = match tally {
                _ if tally.activated == tally.total() => "good",
                _ if tally.unresponsive > 0 && *origin == Origin::Described => "bad",
                _ => "wary",
            };
            (gauge(tone, tally.activated as usize, tally.total() as usize, &format!("{origin} interactions responded")))
        }
        // Known only because they responded, so these get a count and never a share.
        @if found > 0 || coverage.all.total() == 0 {
            li.panel {
                strong.figure { (number(found)) }
                p { strong { @if found == 1 { "interaction" } @else { "interactions" } } " " span { "found by probing" } }
            }
        }
        @if probed > 0 { (gauge("accent", probed, objects, "objects probed")) }
        @if lines > 0 { (gauge("accent", covered, lines, "lines of the app ran")) }
    }
}

fn gauge(tone: &str, part: usize, whole: usize, label: &str) -> Markup {
    let percent = text::percent(part, whole);
    html! {
        li.panel {
            span.gauge.(tone) style={ "--share:" (percent) "%" } { (percent) "%" }
            p { strong { (number(part)) " of " (number(whole)) } " " span { (label) } }
        }
    }
}

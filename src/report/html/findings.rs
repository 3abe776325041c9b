//! Each finding: what happened, why it matters, and how to see it again.

use maud::{Markup, html};

use super::parts::{self, Links};
use crate::journal::entry::Picture;
use crate::journal::symptom::{Contact, FindingKind, StackFrame};
use crate::report::model::{FailureClass, Finding, Report, Severity, Source};
use crate::report::{text, wording};

/// More than this many open findings would bury the rest of the report.
const MOST_OPEN: usize = 3;

pub fn section(report: &Report, links: &Links) -> Option<Markup> {
    (!report.findings.is_empty()).then(|| {
        html! {
            @for (index, finding) in report.findings.iter().enumerate() {
                @let open = index == 0 || (index < MOST_OPEN && finding.severity == Severity::Error);
                details.finding.panel id=(parts::finding_anchor(finding)) open[open] {
                    summary {
                        (parts::severity_badge(finding))
                        h3 { (wording::title(finding)) }
                        @if let Some(source) = &finding.source { code.aside { (wording::place(source)) } }
                    }
                    (body(finding, links, report.folder()))
                }
            }
        }
    })
}

/// Those of a scripted test. With a failure, they are its steps.
pub fn calls(report: &Report) -> Option<Markup> {
    (!report.calls.is_empty() && report.findings.is_empty())
        .then(|| html! { ol.steps { @for call in &report.calls { li { code { (text::line(call, 400)) } } } } })
}

fn pictures(finding: &Finding) -> Markup {
    let circled = finding.about.as_ref().or(finding.object.as_ref()).map(|object| text::name(object));
    let figure = |picture: Option<&Picture>, when: &str| {
        let caption = match circled.as_ref().filter(|_| picture.is_some_and(|picture| picture.radius.is_some())) {
            Some(object) if finding.kind == FindingKind::Missing => {
                format!("{when}: “{object}” should be in the circle")
            }
            Some(object) => format!("{when}, with “{object}” circled"),
            None => when.to_owned(),
        };
        parts::picture(picture, "The view from the headset", &caption)
    };
    let (before, after) = match &finding.picture_before {
        Some(before) => (Some(before), finding.picture.as_ref()),
        None => (finding.picture.as_ref(), None),
    };
    // A scripted test's one picture is taken once it has failed.
    let first = if finding.replay.is_some() { "Before the last step" } else { "After the last step" };
    let figures = [figure(before, first), figure(after, "After it")];
    html! { @if before.is_some() { div { @for figure in figures.into_iter().flatten() { (figure) } } } }
}

fn body(finding: &Finding, links: &Links, folder: &str) -> Markup {
    let tone = if finding.severity == Severity::Error { "bad" } else { "wary" };
    html! {
        .inside {
            .beside {
                div {
                    p.message.(tone).thrown[finding.class != FailureClass::Assertion] { (text::block(&finding.message, 2000)) }
                    h4 { "Why it matters" }
                    p { (wording::why_it_matters(finding.kind)) }
                    @if let Some(cause) = &finding.likely_cause {
                        h4 { "Possible cause" }
                        p { (text::line(cause, 600)) }
                    }
                    @if let Some(reason) = &finding.ignored {
                        h4 { "Why you ignore it" }
                        p { (text::line(reason, 600)) }
                    }
                    @if !finding.steps.is_empty() {
                        h4 { "Steps" }
                        ol.steps { @for step in &finding.steps { li { (text::line(step, 400)) } } }
                    }
                }
                (pictures(finding))
            }
            @if let Some(source) = &finding.source { (excerpt(source)) }
            (stack(&finding.stack))
            (proof(&finding.proof))
            (replay(finding, folder))
            (facts(finding, links))
        }
    }
}

fn excerpt(source: &Source) -> Markup {
    html! {
        @if let Some(excerpt) = &source.excerpt {
            h4 { "Source" }
            .source {
                p { code { (wording::place(source)) } }
                pre tabindex="0" role="group" aria-label="Source lines" {
                    @for (line, number) in excerpt.lines.iter().zip(u64::from(excerpt.first_line)..) {
                        @if number == u64::from(source.line) {
                            mark data-line=(number) { (text::block(line, 300)) "\n" }
                        } @else {
                            span data-line=(number) { (text::block(line, 300)) "\n" }
                        }
                    }
                }
            }
        }
    }
}

fn stack(frames: &[StackFrame]) -> Markup {
    html! {
        @if !frames.is_empty() {
            details.stack {
                summary { "Stack, " (text::count(frames.len(), "frame")) }
                ol {
                    @for frame in frames {
                        li {
                            (text::name(frame.function.as_deref().unwrap_or("(anonymous)"))) " "
                            span.faint { (text::line(&frame.file, 200)) ":" (frame.line) ":" (frame.column) }
                        }
                    }
                }
            }
        }
    }
}

fn proof(contacts: &[Contact]) -> Markup {
    html! {
        @if !contacts.is_empty() {
            h4 { "What was tried" }
            table.proof {
                thead { tr { th { "Contact" } th { "Input" } th { "Collision oracle" } } }
                tbody {
                    @for contact in contacts {
                        tr {
                            td { @if contact.met { span.badge.accent { "Met" } } @else { span.badge.plain { "Missed" } } }
                            td { (text::capitalised(&wording::approach(contact.approach))) }
                            td { (text::capitalised(&wording::contact(contact))) }
                        }
                    }
                }
            }
        }
    }
}

/// A link must stay inside the report's folder.
fn is_local(path: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|letter: char| letter.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    path.split('/').all(is_name)
}

fn replay(finding: &Finding, folder: &str) -> Markup {
    html! {
        @if let Some(command) = wording::replay_command(finding, folder) {
            h4 { "See it again" }
            .command {
                code { (command) }
                button.scripted type="button" data-copy aria-live="polite" { "Copy" }
            }
            p.hint {
                "It exits 1 while the bug is there and 0 once it is fixed. Add " code.word { "--headed" } " to watch. "
                @if let Some(path) = finding.replay.as_ref().filter(|path| is_local(path)) {
                    a data-replay href=(path) download { "Replay file" }
                }
            }
        }
    }
}

fn facts(finding: &Finding, links: &Links) -> Markup {
    html! {
        ul.facts {
            li { code { (finding.kind) } }
            @if finding.class != FailureClass::Assertion { li { "Thrown " (wording::class_in_words(finding.class)) } }
            li { @if finding.confirmed { "Confirmed in a fresh scene" } @else { "Not confirmed in a fresh scene" } }
            li {
                @if finding.occurrences > 1 { "Seen " (text::number(finding.occurrences as usize)) " times, first at " } @else { "Seen at " }
                (text::duration(finding.at))
            }
            @if let Some(agent) = &finding.agent { li { "Agent: " (text::name(agent)) } }
            @if let Some(flow) = &finding.flow { li { (links.to_flow(flow)) } }
            li { a href={ "#" (parts::finding_anchor(finding)) } { "Link to this finding" } }
        }
    }
}

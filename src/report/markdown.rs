//! A summary for a CI job's page or a pull request.

use super::model::{Finding, Report, Severity};
use super::overview::Outcome;
use super::{text, wording};
use crate::scene::flow::Status;

// GitHub drops a job summary of more than 1 MiB.
const MOST_FINDINGS: usize = 20;
const MOST_STEPS: usize = 12;
const MOST_ROWS: usize = 50;

pub fn render(report: &Report) -> String {
    let mark = match report.outcome() {
        Outcome::Failed => "❌",
        Outcome::Warned => "⚠️",
        Outcome::Incomplete | Outcome::Inconclusive => "❔",
        Outcome::Passed => "✅",
    };
    // What follows the colon may hold a page's words.
    let headline = match report.headline().split_once(": ") {
        Some((verdict, rest)) => format!("{verdict}: {}", escape(rest)),
        None => report.headline(),
    };
    let mut blocks = vec![format!("## {mark} ghosthand: {headline}")];
    if !report.run.app.is_empty() {
        blocks.push(code(&text::line(&report.run.app, 200)));
    }
    blocks.push(lines(report.figures().iter().map(|figure| format!("- **{}:** {}", figure.label, figure.words))));
    blocks.extend(report.caveats().iter().take(MOST_ROWS).map(|caveat| format!("> {}", escape(caveat))));
    blocks.extend(report.findings.iter().take(MOST_FINDINGS).flat_map(|each| finding(each, report.folder())));
    if let Some(rest @ 1..) = report.findings.len().checked_sub(MOST_FINDINGS) {
        blocks.push(format!("The report has {}.", text::count(rest, "more finding")));
    }
    blocks.extend(unfinished_flows(report));
    blocks.join("\n\n") + "\n"
}

fn finding(finding: &Finding, folder: &str) -> Vec<String> {
    let level = if finding.severity == Severity::Error { "Error" } else { "Warning" };
    let mut blocks = vec![
        format!("### {level}: {}", escape(&wording::title(finding))),
        wording::why_it_matters(finding.kind).to_owned(),
        fenced(&text::block(&finding.message, 1000)),
    ];
    blocks.extend(finding.source.as_ref().map(|source| format!("At {}", code(&wording::place(source)))));
    for (label, words) in [("Possible cause", &finding.likely_cause), ("Ignored", &finding.ignored)] {
        blocks.extend(words.as_ref().map(|words| format!("**{label}:** {}", escape(&text::line(words, 500)))));
    }
    if !finding.steps.is_empty() {
        let steps = finding.steps.iter().take(MOST_STEPS).map(|step| escape(&text::line(step, 300)));
        let rest = (finding.steps.len() > MOST_STEPS).then(|| "The report has the remaining steps.".to_owned());
        blocks.push(lines(steps.chain(rest).zip(1..).map(|(step, number)| format!("{number}. {step}"))));
    }
    let command = wording::replay_command(finding, folder);
    blocks.extend(command.map(|command| format!("See it again: {}", code(&command))));
    blocks
}

fn unfinished_flows(report: &Report) -> Vec<String> {
    let flows: Vec<_> = report.flows.iter().filter(|flow| flow.status != Status::Activated).collect();
    if flows.is_empty() {
        return Vec::new();
    }
    let rows = flows.iter().take(MOST_ROWS).map(|flow| {
        let note = text::line(flow.note.as_deref().unwrap_or_default(), 200);
        format!("| {} | {} | {} |", escape(&wording::action(flow)), wording::status(flow.status), escape(&note))
    });
    let mut blocks = vec![
        format!("### {} not seen to work", text::count(flows.len(), "interaction")),
        format!("| Interaction | Status | Note |\n| --- | --- | --- |\n{}", lines(rows)),
    ];
    if flows.len() > MOST_ROWS {
        blocks.push(format!("The report has {} more.", text::number(flows.len() - MOST_ROWS)));
    }
    blocks
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// CommonMark lets any ASCII punctuation be escaped. These can start markup, a link, a mention or an emoji.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_{}[]<>()#+-!|~&@:$=".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A run of backticks that nothing in the text can close.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let fence = fence(text, 1);
    if fence.len() > 1 { format!("{fence} {text} {fence}") } else { format!("`{text}`") }
}

fn fenced(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

//! The summary that ends a run in the terminal.

use super::model::{Finding, Report, Severity};
use super::overview::Outcome;
use super::{text, wording};

const MOST_FINDINGS: usize = 8;
const MOST_CAVEATS: usize = 5;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";

struct Screen {
    colour: bool,
    lines: Vec<String>,
}

impl Screen {
    fn paint(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn row(&mut self, style: &str, label: &str, text: &str) {
        let label = self.paint(style, &format!("{label:<10}"));
        // CI runners obey a line that starts with `::`, and `##[` anywhere.
        let text = text.strip_prefix("::").map_or_else(|| text.to_owned(), |rest| format!(": :{rest}"));
        self.lines.push(format!("  {label} {text}").replace("##[", "## ["));
    }

    fn gap(&mut self) {
        self.lines.push(String::new());
    }

    fn finding(&mut self, finding: &Finding, folder: &str) {
        let (style, label) = match (finding.severity, &finding.ignored) {
            (Severity::Error, _) => (RED, "Error"),
            (Severity::Warning, None) => (YELLOW, "Warning"),
            (Severity::Warning, Some(_)) => (DIM, "Ignored"),
        };
        self.row(style, label, &self.paint(BOLD, &wording::title(finding)));
        let details = [
            Some(text::line(&finding.message, 240)),
            finding.source.as_ref().map(|source| format!("at {}", wording::place(source))),
            finding.likely_cause.as_ref().map(|cause| format!("Possible cause: {}", text::line(cause, 240))),
            finding.ignored.as_ref().map(|reason| format!("Ignored: {}", text::line(reason, 240))),
            wording::replay_command(finding, folder).map(|command| format!("See it again: {command}")),
        ];
        for detail in details.iter().flatten().filter(|detail| !detail.is_empty()) {
            self.row(DIM, "", detail);
        }
        self.gap();
    }
}

/// `folder` is where the report was written, as the user would type it.
pub fn render(report: &Report, folder: &str, colour: bool) -> String {
    let mut screen = Screen { colour, lines: Vec::new() };
    let (style, mark) = match report.outcome() {
        Outcome::Failed => (RED, '✗'),
        Outcome::Warned => (YELLOW, '!'),
        Outcome::Incomplete | Outcome::Inconclusive => (YELLOW, '?'),
        Outcome::Passed => (GREEN, '✓'),
    };
    let headline = screen.paint(style, &format!("{mark} {}", report.headline().replace("##[", "## [")));
    screen.lines.push(format!("{headline}  {}", screen.paint(DIM, &text::line(&report.run.app, 120))));
    screen.gap();

    for finding in report.findings.iter().take(MOST_FINDINGS) {
        screen.finding(finding, folder);
    }
    if let Some(rest @ 1..) = report.findings.len().checked_sub(MOST_FINDINGS) {
        screen.row(DIM, "", &format!("The report has {}.", text::count(rest, "more finding")));
        screen.gap();
    }

    for figure in report.figures() {
        screen.row(DIM, figure.label, &figure.words);
    }
    let caveats = report.caveats();
    for caveat in caveats.iter().take(MOST_CAVEATS) {
        screen.row(YELLOW, "Note", caveat);
    }
    if let Some(rest @ 1..) = caveats.len().checked_sub(MOST_CAVEATS) {
        screen.row(DIM, "", &format!("The report has {}.", text::count(rest, "more note")));
    }
    let page = screen.paint(BOLD, &text::line(&text::join_path(folder, "index.html"), 1000));
    screen.row(DIM, "Report", &page);
    screen.lines.join("\n") + "\n"
}

//! GitHub Actions workflow commands, which put findings on the lines of a pull request.

use super::model::{Finding, Report, RunVerdict, Severity};
use super::{text, wording};

/// GitHub shows this many of each level for a step, and drops the rest without a word.
const MOST_OF_A_LEVEL: usize = 10;

/// `prefix` is the path from the repository's root to the app's.
pub fn render(report: &Report, prefix: &str) -> String {
    let mut lines = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let findings = report.findings.iter().filter(|finding| finding.severity == severity);
        lines.extend(findings.take(MOST_OF_A_LEVEL).map(|finding| annotation(finding, prefix, report.folder())));
    }
    let mut summary: Vec<String> =
        report.figures().iter().map(|figure| format!("{}: {}", figure.label, figure.words)).collect();
    if let rest @ 1.. = report.findings.len() - lines.len() {
        summary.push(format!("The report has {}.", text::count(rest, "more finding")));
    }
    let title = format!("ghosthand: {}", report.headline());
    let level = match report.judge() {
        RunVerdict::Incomplete if report.shortfall().is_some() => "error",
        RunVerdict::Incomplete => "warning",
        _ => "notice",
    };
    lines.push(format!("::{level} title={}::{}", property(&title), message(&summary.join("\n"))));
    lines.join("\n") + "\n"
}

fn annotation(finding: &Finding, prefix: &str, folder: &str) -> String {
    let mut properties = Vec::new();
    // A script of another site is not in the repository.
    if let Some(source) = finding.source.as_ref().filter(|source| !source.file.contains("://")) {
        let file = text::line(&text::join_path(prefix, source.file.trim_start_matches('/')), 1000);
        properties.push(format!("file={},line={}", property(&file), source.line));
        if source.column > 0 {
            properties.push(format!("col={}", source.column));
        }
    }
    properties.push(format!("title={}", property(&wording::title(finding))));
    format!("::{} {}::{}", finding.severity, properties.join(","), message(&wording::explanation(finding, folder)))
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

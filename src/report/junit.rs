//! JUnit XML as GitLab and GitHub's test reporters read it.
//!
//! Each flow is a case, which fails with the errors found in it. Every other finding is a case of its own.
//! A warning is `skipped`, so that it shows without failing anything.

use std::collections::{HashMap, HashSet};

use maud::{Markup, PreEscaped, html};

use super::model::{FailureClass, Finding, Report, ReportedFlow, RunVerdict, Severity};
use super::{text, wording};
use crate::scene::flow::Status;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    /// An oracle did not hold.
    Failure,
    /// Something threw.
    Error,
    Skipped,
}

struct Case {
    name: String,
    file: Option<String>,
    verdict: Verdict,
    kind: String,
    message: String,
    body: String,
}

impl Case {
    fn of_finding(finding: &Finding, folder: &str) -> Self {
        let verdict = match (finding.severity, finding.class) {
            (Severity::Warning, _) => Verdict::Skipped,
            (Severity::Error, FailureClass::Assertion) => Verdict::Failure,
            (Severity::Error, _) => Verdict::Error,
        };
        let title = wording::title(finding);
        Self {
            file: finding.source.as_ref().map(|source| text::line(&source.file, 500)),
            verdict,
            kind: finding.kind.to_string(),
            message: format!("{}: {}", finding.severity, text::line(&finding.message, 300)),
            body: format!("{title}\n\n{}", wording::explanation(finding, folder)),
            name: title,
        }
    }

    fn of_flow(flow: &ReportedFlow, errors: &[&Finding], folder: &str) -> Self {
        let name = text::line(&flow.id, 200);
        if let Some(case) = errors.iter().map(|error| Self::of_finding(error, folder)).reduce(Self::followed_by) {
            return Self { name, ..case };
        }
        let note = flow.note.as_ref().map(|note| format!(": {}", text::line(note, 300))).unwrap_or_default();
        Self {
            name,
            file: None,
            verdict: if flow.status == Status::Activated { Verdict::Passed } else { Verdict::Skipped },
            kind: flow.status.to_string(),
            message: format!("{}{note}", flow.status),
            body: flow.effects.iter().map(super::effects::seen).collect::<Vec<_>>().join("\n"),
        }
    }

    fn followed_by(self, next: Self) -> Self {
        Self { body: format!("{}\n\n{}", self.body, next.body), ..self }
    }
}

pub fn render(report: &Report) -> String {
    let ids: HashSet<&str> = report.flows.iter().map(|flow| flow.id.as_str()).collect();
    let mut errors = HashMap::<&str, Vec<&Finding>>::new();
    let mut findings = Vec::new();
    for finding in &report.findings {
        match finding.flow.as_deref().filter(|flow| finding.severity == Severity::Error && ids.contains(flow)) {
            Some(flow) => errors.entry(flow).or_default().push(finding),
            None => findings.push(Case::of_finding(finding, report.folder())),
        }
    }
    let errors_in = |flow: &ReportedFlow| errors.get(flow.id.as_str()).map_or(&[][..], Vec::as_slice);
    let flows = report.flows.iter().map(|flow| Case::of_flow(flow, errors_in(flow), report.folder())).collect();

    let mut suites = [("run", vec![run_case(report)]), ("interactions", flows), ("findings", findings)];
    suites.iter_mut().for_each(|(_, cases)| make_names_unique(cases));
    let all: Vec<&Case> = suites.iter().flat_map(|(_, cases)| cases).collect();
    let having = |verdict| all.iter().filter(|case| case.verdict == verdict).count();
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="ghosthand" tests=(all.len()) failures=(having(Verdict::Failure))
            errors=(having(Verdict::Error)) skipped=(having(Verdict::Skipped)) time=(seconds(report.run.wall_seconds)) {
            "\n"
            @for (name, cases) in suites.iter().filter(|(_, cases)| !cases.is_empty()) {
                (suite(report, name, cases, if *name == "run" { report.run.wall_seconds } else { 0.0 }))
            }
        }
        "\n"
    };
    document.into_string()
}

/// Carries the run's verdict, time and figures, and keeps the file from being empty, which reporters take for a fault.
fn run_case(report: &Report) -> Case {
    let figures = report.figures().into_iter().map(|figure| format!("{}: {}", figure.label, figure.words));
    Case {
        name: "the app is played in VR".to_owned(),
        file: None,
        verdict: match report.judge() {
            RunVerdict::Incomplete if report.shortfall().is_some() && !report.run.interrupted => Verdict::Error,
            RunVerdict::Incomplete => Verdict::Skipped,
            _ if report.run.interrupted => Verdict::Skipped,
            _ => Verdict::Passed,
        },
        kind: report.judge().to_string(),
        message: report.headline(),
        body: [format!("Verdict: {}", report.judge())]
            .into_iter()
            .chain(figures)
            .chain(report.caveats())
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

/// GitLab counts only the first of several cases with one name.
fn make_names_unique(cases: &mut [Case]) {
    let mut taken = HashSet::new();
    for case in cases {
        let stem = case.name.clone();
        for number in 2.. {
            if taken.insert(case.name.clone()) {
                break;
            }
            case.name = format!("{stem} ({number})");
        }
    }
}

fn seconds(seconds: f64) -> String {
    format!("{seconds:.3}")
}

fn suite(report: &Report, name: &str, cases: &[Case], time: f64) -> Markup {
    // The app is part of the name, so that the files of several pages can be read together.
    let name = format!("{} {name}", text::line(&report.run.app, 120)).trim().to_owned();
    let having = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    html! {
        testsuite name=(name) tests=(cases.len()) failures=(having(Verdict::Failure)) errors=(having(Verdict::Error))
            skipped=(having(Verdict::Skipped)) time=(seconds(time)) {
            "\n"
            @for case in cases {
                testcase classname=(name) name=(case.name) file=[&case.file] time=(seconds(time)) {
                    @match case.verdict {
                        Verdict::Passed => {}
                        Verdict::Failure => failure type=(case.kind) message=(case.message) { (case.body) }
                        Verdict::Error => error type=(case.kind) message=(case.message) { (case.body) }
                        Verdict::Skipped => skipped message=(case.message) {}
                    }
                    @if matches!(case.verdict, Verdict::Passed | Verdict::Skipped) && !case.body.is_empty() {
                        system-out { (case.body) }
                    }
                }
                "\n"
            }
        }
        "\n"
    }
}

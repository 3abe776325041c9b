use std::collections::BTreeSet;

use ghosthand::journal::step::Disturbance;
use ghosthand::journal::symptom::FindingKind::{self, *};
use ghosthand::report::model::{Report, Severity};
use ghosthand::report::read::{ReadError, read};
use ghosthand::report::{annotations, html, junit, markdown, terminal, text, wording};
use ghosthand::scene::flow::{Origin, Status};

use crate::{TYPICAL, typical};

const KINDS: [FindingKind; 15] = [
    Exception,
    Hang,
    Crash,
    ContextLost,
    InvalidTransform,
    Unresponsive,
    Missing,
    NoFollow,
    Stuck,
    FellThrough,
    NoCollision,
    TeleportOutOfBounds,
    TeleportIntoObject,
    StopsWorking,
    Assertion,
];

pub fn every_format(report: &Report) -> [String; 5] {
    [
        terminal::render(report, "out", false),
        html::render(report),
        junit::render(report),
        markdown::render(report),
        annotations::render(report, ""),
    ]
}

#[test]
fn each_kind_has_its_own_title_and_reason() {
    for object in [None, Some("door")] {
        let titles: BTreeSet<_> = KINDS.iter().map(|&kind| wording::kind_title(kind, object)).collect();
        assert_eq!(titles.len(), KINDS.len());
    }
    assert_eq!(KINDS.map(wording::why_it_matters).iter().collect::<BTreeSet<_>>().len(), KINDS.len());
}

#[test]
fn a_title_names_the_object_the_receptacle_and_the_disturbance() {
    let mut report = typical();
    report.findings[2].kind = StopsWorking;
    report.findings[2].disturbance = Some(Disturbance::ReEnter);
    assert_eq!(
        report.findings.iter().map(wording::title).collect::<Vec<_>>(),
        [
            "Using “bell” throws an exception",
            "“lock” does not take “key”",
            "“mug” stops working after the player leaves VR and enters again"
        ]
    );
}

#[test]
fn every_format_gives_a_finding_the_same_title() {
    for output in every_format(&typical()) {
        assert!(output.contains("Using “bell” throws an exception"), "{output}");
    }
}

#[test]
fn the_headline_claims_no_more_than_the_run_saw() {
    let mut report = typical();
    assert_eq!(report.headline(), "2 errors and 1 warning");
    report.findings.retain(|finding| finding.severity == Severity::Warning);
    assert_eq!(report.headline(), "No errors, 1 warning");
    report.findings.clear();
    assert_eq!(report.headline(), "No problems found");
    report.run.interrupted = true;
    assert_eq!(report.headline(), "Incomplete: the run was interrupted");
    assert_eq!(Report::default().headline(), "No errors, but nothing responded");
}

#[test]
fn observed_flows_are_counted_and_never_scored() {
    let mut report = Report { flows: typical().flows, ..Report::default() };
    for flow in &mut report.flows {
        (flow.origin, flow.status) = (Origin::Observed, Status::Activated);
    }
    for output in every_format(&report) {
        // The page sets the figure apart from its words.
        assert!(output.replace("</strong><p><strong>", " ").contains("8 interactions"), "{output}");
        for score in ["8 of 8", "2 of 2", "(100%)", ">100%"] {
            assert!(!output.contains(score), "{score} in {output}");
        }
    }
}

#[test]
fn numbers_read_naturally() {
    assert_eq!([0.42, 9.8, 59.7, 212.4].map(text::duration), ["0.4 s", "10 s", "1 min", "3 min 32 s"]);
    assert_eq!([text::count(1, "error"), text::count(1_002_003, "flow")], ["1 error", "1,002,003 flows"]);
    assert_eq!([text::percent(999, 1000), text::percent(0, 0)], [99, 0]);
}

#[test]
fn a_wrong_newer_or_damaged_file_is_told_apart() {
    assert_eq!(read(&format!("\u{feff}{TYPICAL}")).unwrap(), typical());
    for other in ["", "[1]", r#"{ "format": 1, "objects": [], "flows": [] }"#] {
        assert!(matches!(read(other), Err(ReadError::NotAReport)), "{other}");
    }
    assert!(matches!(read(r#"{ "format": 2, "run": 0, "findings": 0 }"#), Err(ReadError::Newer(2))));
    assert!(matches!(read(&TYPICAL[..400]), Err(ReadError::Damaged(_))));
}

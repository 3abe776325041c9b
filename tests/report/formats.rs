use std::collections::BTreeSet;

use ghosthand::report::model::Report;
use ghosthand::report::{annotations, junit, markdown, terminal};
use roxmltree::Document;

use crate::typical;

fn with_many_errors(errors: usize) -> Report {
    let mut report = typical();
    report.findings[0].flow = None;
    report.findings = vec![report.findings[0].clone(); errors];
    report
}

#[test]
fn the_terminal_summary_reads_as_designed() {
    assert_eq!(terminal::render(&typical(), "my report", false), include_str!("typical.txt"));
}

#[test]
fn the_terminal_summary_is_coloured_only_on_request_and_stays_short() {
    assert!(terminal::render(&typical(), "out", true).starts_with("\x1b[1;31m✗ 2 errors"));
    let summary = terminal::render(&with_many_errors(500), "out", false);
    assert!(summary.lines().count() < 60 && summary.contains("The report has 492 more findings."), "{summary}");
}

#[test]
fn junit_fails_a_flow_once_and_skips_what_was_not_judged() {
    let xml = junit::render(&typical());
    let document = Document::parse(&xml).unwrap();
    let case = |name| document.descendants().find(|node| node.attribute("name") == Some(name)).unwrap();
    let verdict = |name| case(name).first_element_child().unwrap().tag_name().name();
    assert_eq!(verdict("select:bell"), "error");
    assert_eq!(verdict("socket:key>lock"), "failure");
    assert_eq!(verdict("fire:gun"), "skipped");
    assert_eq!(verdict("custom:lever"), "system-out");
    assert_eq!(verdict("“mug” passes through what should stop it"), "skipped");
    assert_eq!(case("select:bell").attribute("file"), Some("src/sound.js"));
    let body = case("socket:key>lock").first_element_child().unwrap().text().unwrap();
    assert!(body.contains("with “mug” in the way") && body.contains("replays/2.json"), "{body}");
}

#[test]
fn junit_totals_match_its_cases_and_names_are_unique() {
    for report in [typical(), Report::default(), with_many_errors(5)] {
        let xml = junit::render(&report);
        let document = Document::parse(&xml).unwrap();
        for suite in document.descendants().filter(|node| node.tag_name().name().starts_with("testsuite")) {
            let tagged = |tag| suite.descendants().filter(move |node| node.has_tag_name(tag));
            for (total, tag) in
                [("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")]
            {
                assert_eq!(suite.attribute(total), Some(tagged(tag).count().to_string().as_str()));
            }
            let names: BTreeSet<_> = tagged("testcase").map(|case| case.attribute("name")).collect();
            assert!(!names.is_empty() && names.len() == tagged("testcase").count());
        }
    }
}

#[test]
fn an_annotation_points_into_the_repository() {
    let mut report = typical();
    let first = |report: &Report| annotations::render(report, "apps/a,b/").lines().next().unwrap().to_owned();
    let expected =
        "::error file=apps/a%2Cb/src/sound.js,line=15,col=26,title=Using “bell” throws an exception::TypeError";
    assert!(first(&report).starts_with(expected), "{}", first(&report));
    report.findings[0].source.as_mut().unwrap().file = "https://example.com/engine.js".to_owned();
    assert!(first(&report).starts_with("::error title="));
}

#[test]
fn annotations_stop_where_github_would_and_end_with_a_notice() {
    let output = annotations::render(&with_many_errors(25), "");
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(lines.len(), 11);
    assert!(
        lines[10].starts_with("::notice title=ghosthand%3A 25 errors found::")
            && lines[10].ends_with("15 more findings.")
    );
}

#[test]
fn markdown_has_the_verdict_the_steps_and_what_did_not_work() {
    let summary = markdown::render(&typical());
    assert!(summary.starts_with("## ❌ ghosthand: 2 errors and 1 warning\n"));
    for part in ["At `src/sound.js:15`", "2. point at “bell” and press the trigger", "| Fire “gun” | Blocked |"]
    {
        assert!(summary.contains(part), "no {part} in {summary}");
    }
    assert!(markdown::render(&with_many_errors(5000)).len() < 100_000);
}

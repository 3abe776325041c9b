use ghosthand::report::model::{Gap, Left, Report, RunVerdict};
use ghosthand::report::read::read;
use ghosthand::report::{annotations, html, junit, markdown, terminal};
use roxmltree::Document;
use serde_json::{Value, json};

use crate::wording::every_format;
use crate::{TYPICAL, typical};

fn incomplete(reason: &str, chosen: bool) -> Report {
    let gaps = vec![Gap { what: Left::DescribedFlows, count: 2, reason: reason.to_owned(), chosen }];
    Report { findings: Vec::new(), gaps, ..typical() }
}

#[test]
fn every_format_says_how_much_an_incomplete_run_left_and_gives_no_tick() {
    for output in every_format(&incomplete("time was up", true)) {
        let output = output.replace("%3A", ":");
        assert!(
            output.contains("Incomplete: 2 of 5 described interactions left untried because time was up"),
            "{output}"
        );
        assert!(!output.contains("No problems"), "{output}");
    }
    assert!(terminal::render(&incomplete("time was up", true), "out", false).starts_with("? Incomplete: 2 of 5"));
    assert!(markdown::render(&incomplete("<b>", true)).starts_with("## ❔ ghosthand: Incomplete: 2 of 5"));
    assert!(!markdown::render(&incomplete("<b>", true)).contains("<b>"));
}

#[test]
fn ci_fails_an_incomplete_run_only_where_the_user_did_not_choose_the_limit() {
    for (chosen, tag, level) in [(true, "skipped", "::warning "), (false, "error", "::error ")] {
        let report = incomplete("it is so", chosen);
        let xml = junit::render(&report);
        let document = Document::parse(&xml).unwrap();
        let case = document.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
        assert_eq!(case.first_element_child().unwrap().tag_name().name(), tag);
        assert!(annotations::render(&report, "").starts_with(level));
    }
}

#[test]
fn a_failed_run_notes_what_it_left() {
    let report = Report { findings: typical().findings, ..incomplete("time was up", false) };
    assert_eq!((report.judge(), report.shortfall()), (RunVerdict::Failed, None));
    assert!(terminal::render(&report, "out", false).contains("Note       2 of 5 described interactions left untried"));
}

#[test]
fn a_report_from_before_verdicts_gets_one() {
    let mut old: Value = serde_json::from_str(TYPICAL).unwrap();
    let verdict = |old: &Value| read(&old.to_string()).unwrap().verdict;
    assert_eq!(verdict(&old), RunVerdict::Failed);
    old["findings"] = json!([]);
    assert_eq!(verdict(&old), RunVerdict::Passed);
    old["run"]["outOfBudget"] = json!(true);
    assert_eq!(verdict(&old), RunVerdict::Incomplete);
}

#[test]
fn every_replay_command_names_the_reports_own_folder() {
    let report = Report { folder: Some("out/xr".to_owned()), ..typical() };
    for output in
        [html::render(&report), junit::render(&report), markdown::render(&report), annotations::render(&report, "")]
    {
        assert!(output.contains("replay out/xr/replays/1.json") && !output.contains("ghosthand-report/"), "{output}");
    }
}

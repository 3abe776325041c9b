use ghosthand::journal::entry::{Ending, Entry, FailedRequest};
use ghosthand::journal::knowledge::Knowledge;
use ghosthand::journal::settings::{Ignore, Phase, Settings};
use ghosthand::journal::step::Step;
use ghosthand::journal::symptom::{FindingKind, StackFrame, Symptom};
use ghosthand::report::model::{Report, Severity};
use ghosthand::run::campaign::Campaign;
use ghosthand::run::protocol::{Closing, Results};
use ghosthand::scene::flow::Status;
use ghosthand::scene::read::read_scene;

use crate::simulation::{Fault, episode};

pub fn flows_only() -> Settings {
    Settings { only: Some(vec![Phase::Flows]), ..Settings::default() }
}

pub fn complete(campaign: &mut Campaign, fault: Fault) -> Results {
    while let Some(batch) = Some(campaign.assign()).filter(|batch| !batch.is_empty()) {
        // Backwards, as parallel workers might finish them.
        for assignment in batch.iter().rev() {
            episode(&assignment.brief, fault)
                .into_iter()
                .for_each(|entry| campaign.record(assignment.episode as usize, entry).unwrap());
        }
    }
    campaign.finish(Closing::default())
}

pub fn run(settings: Settings, fault: Fault) -> Results {
    complete(&mut Campaign::new(settings), fault)
}

fn statuses(report: &Report) -> Vec<(&str, Status)> {
    let mut statuses: Vec<_> = report.flows.iter().map(|flow| (flow.id.as_str(), flow.status)).collect();
    statuses.sort();
    statuses
}

#[test]
fn a_locked_flow_needs_its_switch_and_nothing_else() {
    let report = run(flows_only(), Fault::None).report;
    assert_eq!(statuses(&report), ["manipulate:gem", "select:lamp", "select:switch"].map(|id| (id, Status::Activated)));
    assert_eq!(
        report
            .flows
            .iter()
            .flat_map(|flow| flow.needs.iter().map(|need| (flow.id.as_str(), need.as_str())))
            .collect::<Vec<_>>(),
        [("manipulate:gem", "select:switch")]
    );
    assert_eq!(report.findings, []);
}

#[test]
fn one_fault_is_one_finding_and_blocks_what_needs_it() {
    let scene = read_scene("scene.json", run(flows_only(), Fault::None).scene.as_bytes()).ok();
    let settings = Settings { scene, ..flows_only() };
    let Results { report, replays, .. } = run(settings.clone(), Fault::DeadSwitch);
    assert_eq!(
        statuses(&report),
        [
            ("manipulate:gem", Status::Blocked),
            ("select:lamp", Status::Activated),
            ("select:switch", Status::Unresponsive)
        ]
    );
    assert_eq!(
        report.findings.iter().map(|finding| (finding.kind, finding.severity)).collect::<Vec<_>>(),
        [(FindingKind::Unresponsive, Severity::Error)]
    );
    for (fault, reproduced) in [(Fault::DeadSwitch, true), (Fault::None, false)] {
        let mut replay = Campaign::replay(serde_json::from_str(&replays[0]).unwrap());
        complete(&mut replay, fault);
        let result = replay.replay_result().unwrap();
        assert_eq!((result.reproduced, result.conclusive), (reproduced, true));
    }

    let ignore = vec![Ignore { object: Some("switch".into()), reason: "being rewired".into(), ..Ignore::default() }];
    let finding = run(Settings { ignore, ..settings }, Fault::DeadSwitch).report.findings.remove(0);
    assert_eq!((finding.severity, finding.ignored.as_deref()), (Severity::Warning, Some("being rewired")));
}

#[test]
fn a_replay_is_shrunk_to_the_steps_that_matter() {
    let finding = run(flows_only(), Fault::CursedGem).report.findings.remove(0);
    assert!(finding.confirmed);
    let mentions = |object| finding.steps.iter().filter(|step| step.contains(object)).count();
    assert_eq!((finding.steps.len(), ["switch", "lamp", "gem"].map(mentions)), (4, [1, 1, 1]), "{:?}", finding.steps);
}

#[test]
fn a_hang_that_does_not_come_back_costs_one_attempt_and_is_no_error() {
    let mut campaign = Campaign::new(flows_only());
    let entries = episode(&campaign.assign()[0].brief, Fault::None);
    let fifth_attempt =
        entries.iter().enumerate().filter(|(_, entry)| matches!(entry, Entry::Attempt { .. })).nth(4).unwrap().0;
    for entry in entries.into_iter().take(fifth_attempt + 1).chain([Entry::Ended { at: 0.0, ending: Ending::Hung }]) {
        campaign.record(0, entry).unwrap();
    }
    assert!(campaign.record(0, Entry::Notice { text: "too late".into() }).is_err());
    let report = complete(&mut campaign, Fault::None).report;
    assert_eq!(statuses(&report).len(), 3);
    assert_eq!(
        report.findings.iter().map(|finding| (finding.kind, finding.severity)).collect::<Vec<_>>(),
        [(FindingKind::Hang, Severity::Warning)]
    );
}

#[test]
fn a_throw_that_a_failed_request_explains_is_only_a_warning() {
    const NO_MESH: &str = "TypeError: Cannot read properties of undefined (reading 'position')";
    let severity = |message: &str, file: &str, url: &str| {
        let mut campaign = Campaign::new(flows_only());
        campaign.assign();
        let frames = vec![StackFrame { file: file.into(), line: 1, ..StackFrame::default() }];
        let symptom = Symptom { frames, ..Symptom::new(FindingKind::Exception, None, message) };
        let request = FailedRequest { url: url.into(), reason: "404".into() };
        for entry in [Entry::Symptom { at: 0.0, symptom }, Entry::FailedRequest { request }] {
            campaign.record(0, entry).unwrap();
        }
        campaign.finish(Closing::default()).report.findings[0].severity
    };
    let (library, model) = ("node_modules/aframe/hand-controls.js", "https://example.test/hand.glb");
    assert_eq!(severity(NO_MESH, library, model), Severity::Warning);
    assert_eq!(severity(&format!("Error: no file at {model}"), "src/main.js", model), Severity::Warning);
    assert_eq!(severity(NO_MESH, "src/main.js", model), Severity::Error);
    assert_eq!(severity(NO_MESH, "node_modules/three/src/core/Object3D.js", model), Severity::Error);
    assert_eq!(severity(NO_MESH, library, "https://example.test/favicon.ico"), Severity::Error);
}

#[test]
fn only_a_scene_lost_to_a_pair_counts_against_guessing_pairs() {
    let spoilings = |step: Step, ending: Ending| {
        let mut knowledge = Knowledge::default();
        knowledge.apply(&Entry::Attempt { at: 0.0, step });
        knowledge.apply(&Entry::Ended { at: 1.0, ending });
        knowledge.spoilings
    };
    let pair = || Step::Fit { object: "coin".into(), target: "well".into() };
    assert_eq!(spoilings(pair(), Ending::Spoiled), 1);
    assert_eq!(spoilings(pair(), Ending::Finished), 0);
    assert_eq!(spoilings(Step::Perform { flow: "select:lamp".into(), thorough: false }, Ending::Spoiled), 0);
}

#[test]
fn only_a_first_run_that_names_no_limit_and_is_not_watched_has_a_default_time() {
    let deadline = |settings| Campaign::new(settings).assign()[0].deadline;
    assert_eq!(deadline(Settings::default()), Some(360.0));
    assert_eq!(deadline(Settings { time: Some(2000.0), ..Settings::default() }), Some(1000.0));
    let scene = read_scene("scene.json", run(flows_only(), Fault::None).scene.as_bytes()).ok();
    assert_eq!(deadline(Settings { scene, ..Settings::default() }), None);
    assert_eq!(deadline(Settings { budget: Some(9000.0), ..Settings::default() }), None);
    assert_eq!(deadline(Settings { headed: true, ..Settings::default() }), None);
}

//! Things used on things, both hands, and sticks.

use ghosthand::journal::symptom::FindingKind;
use ghosthand::scene::flow::Button;

use super::app::App;
use super::browser::explore;
use super::yard::Yard;

const USES: [&str; 3] = ["use:beater>cymbal", "use:ball>wall", "use:gun>disc"];
const OTHERS: [&str; 10] = [
    "fire:gun",
    "global:squeeze+stick-forward",
    "global:stick-back",
    "global:stick-forward",
    "global:stick-left",
    "global:stick-sideways",
    "manipulate:ball",
    "manipulate:beater",
    "manipulate:gun",
    "manipulate:trunk",
];

fn app(yard: Yard) -> App {
    App { yard: Some(yard), ..App::default() }
}

#[test]
fn each_tool_finds_its_target_however_askew_its_barrel_or_short_its_flight() {
    let mut truth = [&USES[..], &OTHERS].concat();
    truth.sort();
    for start in 0..6 {
        let app =
            app(Yard { start: 2 * start, skew: start as f32 * 0.3, drag: start as f32 * 0.05, ..Yard::default() });
        let first = explore(&app);
        for run in [&first, &first.check(&app)] {
            assert_eq!(run.flows().into_keys().collect::<Vec<_>>(), truth, "{start}");
            assert!(run.report.findings.is_empty(), "{start}: {}", run.report.findings[0].message);
        }
    }
}

#[test]
fn a_deaf_target_and_a_dead_direction_of_a_stick_are_unresponsive() {
    let healthy = explore(&app(Yard::default()));
    let deaf = (0..).zip(USES).map(|(target, flow)| (Yard { deaf: Some(target), ..Yard::default() }, flow));
    for (yard, flow) in deaf.chain([(Yard { stuck: Some(Button::StickLeft), ..Yard::default() }, "global:stick-left")])
    {
        let run = healthy.check(&app(yard));
        let errors: Vec<_> = run.errors().iter().map(|finding| (finding.kind, finding.flow.as_deref())).collect();
        assert_eq!(errors, [(FindingKind::Unresponsive, Some(flow))]);
    }
}

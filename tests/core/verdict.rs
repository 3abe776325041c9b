//! A run passes only what it has tried.

use ghosthand::journal::entry::{Ending, Entry, Untried};
use ghosthand::journal::record::Journal;
use ghosthand::journal::settings::{Ignore, Phase, Settings, Shard, Strategy};
use ghosthand::report::model::{Left, RunVerdict};
use ghosthand::run::campaign::{Campaign, read_journal};
use ghosthand::run::protocol::{Closing, Results};
use ghosthand::scene::flow::Status;
use ghosthand::scene::read::read_scene;

use crate::campaign::{complete, flows_only, run};
use crate::simulation::{Fault, episode};

pub fn described() -> Settings {
    Settings { scene: read_scene("scene.json", run(flows_only(), Fault::None).scene.as_bytes()).ok(), ..flows_only() }
}

/// A run in which `alter` has its way with the entries of each episode.
fn run_altered(settings: Settings, fault: Fault, alter: impl Fn(u32, Vec<Entry>) -> Vec<Entry>) -> Results {
    let mut campaign = Campaign::new(settings);
    while let Some(batch) = Some(campaign.assign()).filter(|batch| !batch.is_empty()) {
        for assignment in batch {
            for entry in alter(assignment.episode, episode(&assignment.brief, fault)) {
                campaign.record(assignment.episode as usize, entry).unwrap();
            }
        }
    }
    campaign.finish(Closing::default())
}

/// The entries up to the start of the first attempt, or without it, and then an ending.
fn cut(entries: Vec<Entry>, in_attempt: bool, ending: Ending) -> Vec<Entry> {
    let first = entries.iter().position(|entry| matches!(entry, Entry::Attempt { .. })).unwrap_or(0);
    entries.into_iter().take(first + usize::from(in_attempt)).chain([Entry::Ended { at: 3.0, ending }]).collect()
}

#[track_caller]
fn assert_incomplete(results: &Results, words: &str, exits_2: bool) {
    let headline = results.report.headline();
    assert_eq!(results.report.verdict, RunVerdict::Incomplete, "{headline}");
    assert!(headline.starts_with("Incomplete: ") && headline.contains(words), "{headline}");
    assert_eq!(results.shortfall.is_some(), exits_2, "{headline}");
}

#[test]
fn a_whole_run_passes_or_fails() {
    for settings in [Settings::default(), described()] {
        let report = run(settings, Fault::None).report;
        assert_eq!((report.verdict, report.gaps), (RunVerdict::Passed, Vec::new()));
    }
    let broken = run(described(), Fault::DeadSwitch);
    assert_eq!((broken.report.verdict, broken.shortfall), (RunVerdict::Failed, None));
}

#[test]
fn the_users_own_limits_make_a_run_incomplete_but_not_unable() {
    let (fresh, described) = (flows_only(), described());
    let ignore = vec![Ignore { object: Some("switch".into()), reason: "rewiring".into(), ..Ignore::default() }];
    let cases = [
        (Settings { budget: Some(8.0), ..fresh.clone() }, "of 4 objects left untried because the budget ran out"),
        (Settings { budget: Some(0.5), ..fresh }, "the whole app left untried because the page was never loaded"),
        (
            Settings { budget: Some(3.0), ..described.clone() },
            "of 3 described interactions left untried because the budget",
        ),
        (
            Settings { budget: Some(0.5), ..described.clone() },
            "3 of 3 described interactions left untried because the page",
        ),
        (Settings { only: Some(vec![Phase::Agents]), ..described.clone() }, "--only"),
        (Settings { strategy: Strategy::Random, budget: Some(2.0), ..described.clone() }, "random"),
        (Settings { shard: Some(Shard { index: 2, total: 2 }), ..described.clone() }, "other shards"),
    ];
    for (settings, words) in cases {
        assert_incomplete(&run(settings, Fault::None), words, false);
    }
    assert_incomplete(&run(Settings { ignore, ..described }, Fault::DeadSwitch), "failure is ignored", false);
}

#[test]
fn a_quick_check_leaves_an_unfinished_exploration_to_an_update() {
    let first = run(Settings { budget: Some(8.0), ..flows_only() }, Fault::None);
    let settings = Settings { scene: serde_json::from_str(&first.scene).ok(), ..flows_only() };
    let checked = run(settings.clone(), Fault::None);
    assert_incomplete(&checked, "--update does", false);
    assert!(checked.report.flows.len() < 3 && checked.scene.contains("untried"));
    let updated = run(Settings { update: true, ..settings }, Fault::None);
    assert_eq!((updated.report.verdict, updated.report.flows.len()), (RunVerdict::Passed, 3));
}

#[test]
fn a_budget_that_ends_before_the_agents_is_told() {
    let explored = run(described(), Fault::None).report.run.simulated_seconds;
    let results = run(Settings { budget: Some(explored + 0.5), only: None, ..described() }, Fault::None);
    assert_incomplete(&results, "some later checks left untried because the budget ran out", false);
}

#[test]
fn a_page_that_keeps_leaving_cannot_pass_its_scene_file_or_lose_its_flows() {
    for (in_attempt, ending, words) in [
        (false, Ending::Navigated, "reloaded"),
        (true, Ending::Navigated, "reloaded"),
        (true, Ending::Stalled, "stopped drawing"),
    ] {
        let results = run_altered(described(), Fault::None, |_, entries| cut(entries, in_attempt, ending));
        assert_incomplete(&results, "3 of 3 described interactions", true);
        assert_incomplete(&results, words, true);
        assert!(results.report.flows.iter().all(|flow| flow.status == Status::Untried));
        assert_eq!(results.changes, [""; 0]);
    }
    let undescribed = run_altered(flows_only(), Fault::None, |_, entries| cut(entries, false, Ending::Navigated));
    assert_incomplete(&undescribed, "objects left untried because the page reloaded", false);
}

#[test]
fn a_lost_page_load_is_no_pass_and_refutes_nothing() {
    let only_first = |episode, entries| {
        if episode == 0 { entries } else { vec![Entry::Ended { at: 0.0, ending: Ending::NeverEntered }] }
    };
    let results = run_altered(Settings { only: None, ..described() }, Fault::None, only_first);
    assert_incomplete(&results, "did not get into VR", false);
    let unconfirmed = run_altered(described(), Fault::DeadSwitch, only_first);
    assert_eq!((unconfirmed.report.findings.len(), unconfirmed.shortfall.is_some()), (1, true));
}

#[test]
fn only_likely_targets_count() {
    let leaving = |likely| {
        let untried = Untried { reason: "there are too many".into(), count: 2, examples: Vec::new(), likely };
        let add = |_, entries| [vec![Entry::Untried { untried: untried.clone() }], entries].concat();
        run_altered(flows_only(), Fault::None, add)
    };
    assert_eq!(leaving(false).report.verdict, RunVerdict::Passed);
    assert_incomplete(&leaving(true), "2 of 4 objects left untried because there are too many", false);
}

fn shard(settings: &Settings, index: u32, total: u32) -> (String, Journal) {
    let mut campaign = Campaign::new(Settings { shard: Some(Shard { index, total }), ..settings.clone() });
    complete(&mut campaign, Fault::None);
    (format!("part-{index}"), campaign.journal().clone())
}

#[test]
fn a_merge_needs_every_shard_once() {
    let settings = described();
    let [one, two, third] = [(1, 2), (2, 2), (3, 3)].map(|(index, total)| shard(&settings, index, total));
    let refusal = |parts: &[&(String, Journal)]| {
        Campaign::merge(parts.iter().map(|&part| part.clone()).collect()).err().unwrap().to_string()
    };
    assert!(refusal(&[&one]).starts_with("shard 2/2 is missing"));
    assert!(refusal(&[&one, &one]).starts_with("shard 2/2 is missing"));
    assert!(refusal(&[&third]).starts_with("shards 1/3, 2/3 are missing"));
    assert!(refusal(&[&one, &two, &two]).contains("both shard 2/2"));
    assert!(refusal(&[&one, &two, &third]).starts_with("part-1 and part-3 come from runs with different numbers"));

    let text = serde_json::to_string(&one.1).unwrap();
    assert!(
        read_journal("part-1", &text[..text.len() / 2]).unwrap_err().to_string().starts_with("part-1 ends too soon")
    );

    let merged = |parts| Campaign::merge(parts).unwrap().finish(Closing::default()).report;
    assert_eq!(merged(vec![two.clone(), one]).verdict, RunVerdict::Passed);
    let cut_short = merged(vec![shard(&Settings { budget: Some(0.5), ..settings }, 1, 2), two]);
    assert_eq!(cut_short.gaps.iter().map(|gap| (gap.what, gap.count)).collect::<Vec<_>>(), [(Left::DescribedFlows, 2)]);
}

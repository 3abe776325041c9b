//! What must hold of every generated house.

use std::collections::{BTreeMap, BTreeSet};

use ghosthand::journal::job::Job;
use ghosthand::journal::knowledge::Knowledge;
use ghosthand::journal::settings::Settings;
use ghosthand::journal::symptom::FindingKind;
use ghosthand::scene::flow::Status;

use super::app::App;
use super::browser::{Run, explore, run_with};
use super::house::House;

fn app(house: &House, seed: u64) -> App {
    App { house: Some(house.clone()), hints: !seed.is_multiple_of(3), ..App::default() }
}

/// The words on each control that worked, with those on all that it needs.
fn found(run: &Run) -> BTreeMap<String, BTreeSet<String>> {
    let knowledge = Knowledge::of(&run.journal);
    let words =
        |id: &String| run.report.flows.iter().find(|flow| flow.id == *id).unwrap().label.clone().unwrap_or(id.clone());
    let flows = run.report.flows.iter().filter(|flow| flow.status == Status::Activated);
    flows.map(|flow| (words(&flow.id), knowledge.prerequisites(&flow.id).iter().map(words).collect())).collect()
}

#[test]
fn every_room_is_played_with_exact_needs_and_passes_against_its_own_file() {
    let complaint = |seed| {
        let house = House::generate(seed);
        let first = explore(&app(&house, seed));
        let again = first.check(&app(&house, seed));
        let is_right = |run: &Run| {
            found(run) == house.truth() && run.flows().len() == house.truth().len() && run.report.findings.is_empty()
        };
        let (name, wrong) = [("first", &first), ("again", &again)].into_iter().find(|(_, run)| !is_right(run))?;
        let findings: Vec<_> = wrong.report.findings.iter().map(|finding| &finding.message).collect();
        Some(format!("seed {seed}, {name}: {:?}, not {:?} {findings:?}", found(wrong), house.truth()))
    };
    let complaints: Vec<_> = (0..40).filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn a_dead_control_in_any_room_is_the_only_error() {
    for seed in 0..16 {
        let mut house = House::generate(seed);
        let first = explore(&app(&house, seed));
        house.dead = house.truth().keys().cycle().nth(seed as usize).cloned();
        let run = first.check(&app(&house, seed));
        let errors: Vec<_> = run.errors().iter().map(|finding| (finding.kind, finding.label.clone())).collect();
        assert_eq!(errors, [(FindingKind::Unresponsive, house.dead)], "seed {seed}");
    }
}

#[test]
fn a_door_to_the_wrong_room_blocks_what_lies_behind_it() {
    for (seed, door) in (0..).filter_map(|seed| Some((seed, House::generate(seed).last_door()?))).take(8) {
        let mut house = House::generate(seed);
        let first = explore(&app(&house, seed));
        house.is_miswired = true;
        let run = first.check(&app(&house, seed));
        let labels: Vec<_> = run.errors().iter().map(|finding| finding.label.clone().unwrap_or_default()).collect();
        assert_eq!(labels, [door], "seed {seed}");
    }
}

#[test]
fn a_regression_run_loads_the_page_again_only_after_a_dead_end() {
    for seed in 0..16 {
        let house = House::generate(seed);
        let run = explore(&app(&house, seed)).check(&app(&house, seed));
        let count = |start: &str| house.truth().keys().filter(|words| words.starts_with(start)).count();
        let loads = run.journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. })).count();
        assert!(loads <= 1 + count("to ") - count("out of "), "seed {seed}: {loads} loads");
    }
}

#[test]
fn a_whole_run_maps_each_room_and_raises_no_alarm() {
    for seed in 0..6 {
        let house = House::generate(seed);
        let report = run_with(&app(&house, seed), Settings::default()).report;
        assert_eq!(
            report.places.len(),
            house.truth().keys().filter(|words| words.ends_with("light")).count(),
            "seed {seed}"
        );
        assert!(report.findings.is_empty(), "seed {seed}: {:?}", report.findings[0].message);
        let drawn = ghosthand::report::html::render(&report).matches(">hall light</text>").count();
        assert_eq!(drawn, 3, "seed {seed}: both views of the scene and the graph call a control by its words");
    }
}

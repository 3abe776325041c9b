//! What must hold of every generated app.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ghosthand::journal::symptom::FindingKind;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::app::{Action, App, Fault, Role, Way};
use super::browser::{Run, explore};
use super::generate::{distraction, generate};

/// Fails with every seed of which `complaint` has something to say.
fn for_seeds(seeds: Range<u64>, complaint: impl Fn(u64, App) -> Option<String>) {
    let complaints = seeds.filter_map(|seed| Some(format!("seed {seed}: {}", complaint(seed, generate(seed))?)));
    let complaints: Vec<_> = complaints.collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// Each flow with all that must come before it. An item's needs are those of whatever is done with it too.
fn chains(flows: &BTreeMap<String, Vec<String>>) -> BTreeMap<&String, BTreeSet<String>> {
    let chain = |flow: &String| {
        let (mut all, mut open) = (BTreeSet::new(), vec![flow.clone()]);
        while let Some(next) = open.pop() {
            let item =
                next.strip_prefix("fire:").or(next.strip_prefix("socket:")).and_then(|rest| rest.split('>').next());
            let before =
                flows.get(&next).into_iter().flatten().cloned().chain(item.map(|item| format!("manipulate:{item}")));
            open.extend(before.filter(|need| all.insert(need.clone())));
        }
        all
    };
    flows.keys().map(|flow| (flow, chain(flow))).collect()
}

fn untruth(app: &App, run: &Run) -> Option<String> {
    let truth: BTreeMap<_, _> = app.flows().into_iter().map(|(flow, need)| (flow, Vec::from_iter(need))).collect();
    (chains(&run.flows()) != chains(&truth)).then(|| format!("found {:?}, not {truth:?}", run.flows())).or(alarm(run))
}

fn alarm(run: &Run) -> Option<String> {
    run.errors().first().map(|finding| format!("false alarm: {}", finding.message))
}

#[test]
fn the_flows_found_are_the_true_ones_in_the_first_250_apps() {
    for_seeds(0..250, |_, app| untruth(&app, &explore(&app)));
}

#[test]
fn the_flows_found_are_the_true_ones_in_the_next_250_apps() {
    for_seeds(250..500, |_, app| untruth(&app, &explore(&app)));
}

#[test]
fn a_distraction_other_names_another_order_and_a_turn_change_no_flow() {
    for_seeds(0..60, |seed, mut app| {
        match seed % 4 {
            0 => app.distractions.push(distraction(&mut Pcg32::seed_from_u64(seed))),
            1 => app
                .things
                .iter_mut()
                .zip(["zinc", "yew", "oak", "ash"])
                .for_each(|(thing, name)| thing.name = name.into()),
            2 => app.reversed = true,
            _ => app.turn = seed as f32,
        }
        untruth(&app, &explore(&app))
    });
}

#[test]
fn a_healthy_app_passes_against_its_own_file_also_with_a_new_distraction() {
    for_seeds(0..100, |seed, mut app| {
        let first = explore(&app);
        app.distractions.extend((seed % 2 == 1).then(|| distraction(&mut Pcg32::seed_from_u64(seed))));
        untruth(&app, &first.check(&app))
    });
}

/// Breaks the first thing that `fits`, and holds that the only errors are of this kind and at that thing.
fn breaking(seeds: Range<u64>, fault: Fault, kind: FindingKind, fits: fn(Role) -> bool) {
    let broken = std::cell::Cell::new(0);
    for_seeds(seeds, |_, mut app| {
        let place = app.things.iter().position(|thing| fits(thing.role))?;
        let (healthy, flow) = (explore(&app), app.flow_of(place));
        app.things[place].fault = Some(fault);
        broken.set(broken.get() + 1);
        let run = healthy.check(&app);
        let errors: Vec<_> = run.errors().iter().map(|finding| (finding.kind, finding.flow.clone())).collect();
        let is_right = |(found, at): &(FindingKind, Option<String>)| *found == kind && (*at == flow || at.is_none());
        (errors.is_empty() || !errors.iter().all(is_right)).then(|| format!("{flow:?} gave {errors:?}"))
    });
    assert!(broken.get() >= 10);
}

#[test]
fn a_dead_control_is_unresponsive() {
    breaking(0..40, Fault::Dead, FindingKind::Unresponsive, |role| role != Role::Prop);
}

#[test]
fn a_handler_that_throws_is_an_exception() {
    breaking(40..60, Fault::Throws, FindingKind::Exception, |role| role != Role::Prop);
}

#[test]
fn a_button_that_only_flashes_has_the_wrong_effect() {
    breaking(60..160, Fault::OnlyFlashes, FindingKind::WrongEffect, |role| {
        // Under a touch, a flash alone is a hover.
        matches!(role, Role::Button { flashes: true, way, .. } if way != Way::Touch)
    });
}

#[test]
fn any_change_to_the_value_of_an_effect_is_caught() {
    // The others have no value that could be promised: it is random, a timer changes it too, or it has no other.
    let has_value = |role: Role| {
        matches!(
            role.action(),
            Some(Action::Cycle(_) | Action::Light | Action::Count | Action::Slide | Action::Sparks(_))
        )
    };
    breaking(0..100, Fault::WrongValue, FindingKind::WrongEffect, has_value);
}

/// Prints the counts for `npm run bench`.
#[test]
#[ignore = "it takes several minutes"]
fn census() {
    let apps = std::env::var("APPS").map_or(10_000, |apps| apps.parse().unwrap());
    let (mut flows, mut found, mut invented, mut alarms) = (0, 0, 0, 0);
    for app in (0..apps).map(generate) {
        let (truth, run) = (app.flows(), explore(&app));
        let true_ones = run.flows().keys().filter(|flow| truth.contains_key(*flow)).count();
        (flows, found) = (flows + truth.len(), found + true_ones);
        (invented, alarms) = (invented + run.flows().len() - true_ones, alarms + run.errors().len());
    }
    assert!(found > 0);
    println!(
        "census {}",
        serde_json::json!({ "apps": apps, "flows": flows, "found": found, "invented": invented, "alarms": alarms })
    );
}

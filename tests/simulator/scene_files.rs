//! What a scene file promises, and what an update does to it.

use ghosthand::journal::entry::Entry;
use ghosthand::journal::settings::Settings;
use ghosthand::journal::symptom::FindingKind;
use ghosthand::report::model::Severity;
use ghosthand::scene::description::Description;
use ghosthand::scene::effect::{Change, Effect, Value};

use super::app::{Action, App, Distraction, Fault, Role, Thing, Way};
use super::browser::{Run, Script, explore, flows_only, run_with};
use super::menus::control;
use super::stage::Stage;

fn console(fault: Option<Fault>) -> App {
    let button = |name, place, action| Thing::new(name, place, Role::button(Way::RayTrigger, action));
    let things = vec![
        Thing { fault, ..button("add", 0, Action::Count) },
        button("dice", 3, Action::RandomColour),
        Thing::new("fader", 6, Role::Lever { upright: true, action: Action::Cycle(2) }),
    ];
    App { things, distractions: vec![Distraction::Slideshow(90)], ..App::default() }
}

fn against(scene: Description, app: &App, update: bool) -> Run {
    run_with(app, Settings { scene: Some(scene), update, ..flows_only() })
}

#[test]
fn a_wrong_value_is_told_with_the_right_one() {
    let run = explore(&console(None)).check(&console(Some(Fault::WrongValue)));
    assert_eq!(run.errors()[0].message, "Pressing “add” should set “add-display” to “1”, but it reads “2”.");
    let flow = run.report.flows.iter().find(|flow| flow.id == "select:add").unwrap();
    assert_eq!(flow.effects[0].to.as_ref().unwrap().text.as_deref(), Some("2"));
    // The presses stop there, so that the picture shows it.
    assert!(run.journal.entries().all(
        |entry| !matches!(entry, Entry::Activated { flow, .. } if flow.id == "select:add" && !flow.then.is_empty())
    ));
}

#[test]
fn a_random_value_is_not_promised_and_a_lever_is_promised_both_ways() {
    let scene = explore(&console(None)).description();
    let flow = |id: &str| scene.flows.iter().find(|flow| flow.id == id).unwrap();
    assert!(
        flow("select:dice").effects.iter().all(|effect| effect.to.is_none()) && !flow("select:dice").effects.is_empty()
    );
    let colours = flow("custom:fader").states().flatten().filter_map(|effect| effect.to.as_ref()?.colour.clone());
    assert_eq!(colours.collect::<Vec<_>>(), ["#ff0000", "#808080"]);
}

#[test]
fn an_update_changes_what_the_app_did_and_nothing_else() {
    let (first, changed) = (explore(&console(None)), console(Some(Fault::WrongValue)));
    assert_eq!(against(first.description(), &console(None), true).scene, first.scene);
    let updated = against(first.description(), &changed, true);
    assert!(updated.errors().is_empty() && updated.check(&changed).errors().is_empty());
    let lines = |run: &Run| run.scene.lines().map(str::to_owned).collect::<Vec<_>>();
    let differing: Vec<_> = lines(&updated).into_iter().filter(|line| !lines(&first).contains(line)).collect();
    assert!(!differing.is_empty() && differing.iter().all(|line| line.contains("add-display")), "{differing:?}");
}

#[test]
fn what_is_marked_unchecked_is_not_checked_and_stays_marked() {
    let (scene, changed) = (explore(&console(None)).description(), console(Some(Fault::WrongValue)));
    let (mut by_effect, mut by_object) = (scene.clone(), scene);
    for flow in by_effect.flows.iter_mut().filter(|flow| flow.id == "select:add") {
        flow.effects.iter_mut().chain(flow.then.iter_mut().flatten()).for_each(|effect| effect.unchecked = true);
    }
    by_object.objects.iter_mut().for_each(|object| object.unchecked = object.id == "add-display");
    for scene in [by_effect, by_object] {
        assert!(against(scene.clone(), &changed, false).errors().is_empty());
        assert_eq!(against(scene.clone(), &changed, true).description(), scene);
    }
}

#[test]
fn against_format_1_a_lost_effect_is_a_warning_and_an_update_brings_format_2() {
    let mut old = Description { format: 1, ..explore(&console(None)).description() };
    for flow in &mut old.flows {
        flow.then.clear();
        flow.effects.iter_mut().for_each(|effect| (effect.from, effect.to, effect.after) = (None, None, None));
    }
    let add = old.flows.iter_mut().find(|flow| flow.id == "select:add").unwrap();
    add.effects.push(Effect::new("floor", Change::Material));
    let run = against(old.clone(), &console(None), false);
    let findings: Vec<_> = run.report.findings.iter().map(|finding| (finding.kind, finding.severity)).collect();
    assert_eq!((findings, run.description().format), (vec![(FindingKind::WrongEffect, Severity::Warning)], 1));
    assert_eq!(against(old.clone(), &console(Some(Fault::Dead)), false).errors()[0].kind, FindingKind::Unresponsive);
    let updated = against(old, &console(None), true);
    assert_eq!(updated.check(&console(Some(Fault::WrongValue))).errors()[0].kind, FindingKind::WrongEffect);
}

#[test]
fn what_a_cut_run_only_listed_is_explored_by_an_update_or_a_whole_run() {
    let app = console(None);
    let cut = run_with(&app, Settings { budget: Some(25.0), ..flows_only() });
    assert!(cut.flows().len() < 3);
    let all = explore(&app).flows();
    assert_eq!(against(cut.description(), &app, true).flows(), all);
    assert_eq!(run_with(&app, Settings { scene: Some(cut.description()), ..Settings::default() }).flows(), all);
}

/// A die, and a board that tells whether it has been thrown often. Its random faces are not worth promising, so a
/// later run throws it less often than the rehearsal did.
fn tally<const IS_DEAD: bool>(stage: &mut Stage) -> Script {
    let [die, board] = [("die", 0), ("tally", 2)].map(|(name, place)| stage.add(control(name, place)));
    stage.edit(die).at *= 0.7;
    let mut throws = 0;
    Box::new(move |stage| match stage.pressed() {
        Some(target) if target == die => (stage.edit(die).colour, throws) = (stage.random(1 << 24), throws + 1),
        Some(_) if !IS_DEAD => stage.edit(board).text = Some(if throws > 2 { "many" } else { "few" }.to_owned()),
        _ => {}
    })
}

#[test]
fn a_value_that_only_the_rehearsal_gives_is_withdrawn_and_its_change_still_promised() {
    let app = |script| App { script: Some(script), hints: true, ..App::default() };
    let first = explore(&app(tally::<false>));
    assert!(
        first.journal.entries().any(|entry| matches!(entry, Entry::Withdrawn { flow, .. } if flow == "select:tally"))
    );
    assert!(first.report.findings.is_empty());
    let again = first.check(&app(tally::<false>));
    assert_eq!((again.flows().len(), again.errors().len()), (2, 0));
    assert_eq!(first.check(&app(tally::<true>)).errors()[0].object.as_deref(), Some("tally"));
}

#[test]
fn a_promise_to_remove_something_is_only_broken_if_that_was_there() {
    let scene = explore(&console(None)).description();
    let errors = |object| {
        let (mut scene, gone) = (scene.clone(), Value { visible: Some(false), ..Value::default() });
        scene.flows[0].effects.push(Effect { to: gone.into_some(), ..Effect::new(object, Change::Removal) });
        against(scene, &console(None), false).errors().len()
    };
    assert_eq!([errors("preview"), errors("floor")], [0, 1]);
}

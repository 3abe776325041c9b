//! Kinds of app that are easy to get wrong.

use ghosthand::journal::entry::Entry;
use ghosthand::report::explain::explain;

use super::app::{Action, App, Build, Distraction, Role, Thing, Way};
use super::browser::explore;

fn app(roles: &[(&str, Role)], distractions: &[Distraction]) -> App {
    let things = roles.iter().zip(0..).map(|(&(name, role), place)| Thing::new(name, 3 * place, role)).collect();
    App { things, distractions: distractions.to_vec(), ..App::default() }
}

fn found(app: &App) -> Vec<String> {
    explore(app).flows().into_keys().collect()
}

fn lamp() -> (&'static str, Role) {
    ("lamp", Role::button(Way::RayTrigger, Action::Cycle(2)))
}

#[test]
fn a_press_that_only_fires_selects_none_of_the_boxes_that_it_hits() {
    assert_eq!(found(&app(&[], &[Distraction::Missiles(40)])), ["global:trigger"]);
}

#[test]
fn a_mesh_in_every_frame_is_no_answer_to_any_button() {
    assert_eq!(found(&app(&[lamp()], &[Distraction::Debris(1)])), ["select:lamp"]);
}

#[test]
fn a_preview_that_stays_as_the_ray_left_it_is_not_taken_for_the_answer_of_other_things() {
    let run = explore(&app(&[("a", Role::Prop), ("b", Role::Prop), lamp()], &[Distraction::Preview]));
    let mut activations = run.journal.entries().filter_map(|entry| match entry {
        Entry::Activated { flow, .. } => Some(flow.id.as_str()),
        _ => None,
    });
    assert_eq!(activations.find(|id| !["select:lamp", "select:preview"].contains(id)), None);
    assert_eq!(run.flows().into_keys().collect::<Vec<_>>(), ["select:lamp"]);
}

#[test]
fn what_a_timer_does_is_not_among_the_effects_of_a_flow() {
    for period in [20, 61, 150] {
        let flows = explore(&app(&[lamp()], &[Distraction::Slideshow(period)])).description().flows;
        assert!(flows[0].states().flatten().all(|effect| effect.object == "lamp-display"), "{:?}", flows[0]);
    }
}

#[test]
fn a_button_that_does_what_a_timer_does_is_found() {
    assert_eq!(found(&app(&[("next", Role::button(Way::RayTrigger, Action::NextSlide(120)))], &[])), ["select:next"]);
}

#[test]
fn a_button_for_touch_and_trigger_is_tried_again_once_its_need_is_met() {
    let mut app = app(&[("launch", Role::button(Way::NearTrigger, Action::Light)), ("a", Role::Prop), lamp()], &[]);
    app.things[0].needs = Some(2);
    assert_eq!(explore(&app).flows()["select:launch"], ["select:lamp"]);
}

#[test]
fn an_item_is_one_flow_when_its_group_changes_parent_and_when_it_starts_in_a_crate() {
    let app = app(&[("drill", Role::item(Build::Grouped)), ("fuse", Role::item(Build::Boxed))], &[]);
    assert_eq!(found(&app), ["manipulate:drill", "manipulate:fuse"]);
}

#[test]
fn a_door_that_shuts_again_by_itself_is_opened_by_its_button() {
    for frames in [60, 200, 400, 600] {
        let button = Role::Button {
            way: Way::RayTrigger,
            action: Action::Open(frames),
            delay: 0,
            cooldown: frames,
            flashes: false,
        };
        let app = app(&[("opener", button)], &[]);
        let run = explore(&app);
        assert_eq!(run.flows().into_keys().collect::<Vec<_>>(), ["select:opener"], "{frames}");
        assert!(run.check(&app).errors().is_empty());
    }
}

#[test]
fn a_late_answer_is_told_from_all_that_comes_by_itself() {
    let late = Role::Button { way: Way::RayTrigger, action: Action::Cycle(2), delay: 30, cooldown: 0, flashes: false };
    let others = [Distraction::Slideshow(240), Distraction::Debris(420), Distraction::Wanderer, Distraction::Billboard];
    let flows = explore(&app(&[("switch", late), ("vase", Role::Prop)], &others)).description().flows;
    assert_eq!(flows.len(), 1);
    assert!(flows[0].states().flatten().all(|effect| effect.object == "switch-display"), "{:?}", flows[0]);
}

#[test]
fn every_verdict_has_its_reasons_and_explain_gives_them() {
    let run = explore(&app(&[lamp(), ("vase", Role::Prop)], &[Distraction::Slideshow(50)]));
    assert!(run.journal.entries().all(|entry| !matches!(entry, Entry::Outcome { reasons, .. } if reasons.is_empty())));
    let told = explain(&run.report, "Vase").unwrap();
    assert!(told.contains("Point at vase and pull the right trigger: did nothing\n    “screen” changed"), "{told}");
    assert!(told.contains("as happens with no input too"), "{told}");
    assert!(explain(&run.report, "vaze").unwrap_err().contains("Did you mean \"vase\"?"));
}

//! Menus that are easy to get wrong.

use std::collections::BTreeSet;

use ghosthand::journal::job::Job;
use ghosthand::journal::settings::Settings;
use ghosthand::scene::flow::Button;
use ghosthand::scene::frame::PageEvent;
use glam::Vec3;

use super::app::{App, facing, spot};
use super::browser::{Script, explore, flows_only, run_with};
use super::stage::{Node, Stage};

pub fn control(name: &str, place: usize) -> Node {
    Node { pickable: true, ..Node::new(name, spot(place, 1.8, 1.2), facing(place), Vec3::new(0.4, 0.3, 0.05)) }
}

/// Two tabs with a switch on each page. The open tab does nothing.
fn tabs(stage: &mut Stage) -> Script {
    let tabs = [("task", 1), ("settings", 0)].map(|(name, place)| stage.add(control(name, place)));
    let switches = [("log", 2), ("light", 3)].map(|(name, place)| stage.add(control(name, place)));
    let open = move |stage: &mut Stage, page: usize| {
        for side in 0..2 {
            stage.edit(tabs[side]).colour = if side == page { 0xffffff } else { 0x808080 };
            stage.edit(switches[side]).hidden = side != page;
        }
    };
    open(stage, 0);
    Box::new(move |stage| {
        let Some(target) = stage.pressed() else { return };
        match tabs.iter().position(|&tab| tab == target) {
            Some(page) => open(stage, page),
            None => stage.edit(target).colour ^= 0xff,
        }
    })
}

/// A door that loads for over a second, with a sign on it that takes the ray as well, and a way back.
fn slow_door(stage: &mut Stage) -> Script {
    let door = stage.add(control("door", 0));
    let words = Node::new("sign", spot(0, 1.77, 1.3), facing(0), Vec3::new(0.2, 0.06, 0.001));
    let sign = stage.add(Node { parent: door, text: Some("Hall".to_owned()), pickable: true, ..words });
    let back = stage.add(Node { hidden: true, ..control("back", 3) });
    let mut due = None;
    Box::new(move |stage| {
        let target = stage.pressed();
        if target == Some(door) || target == Some(sign) {
            due.get_or_insert(stage.frame + 100);
        }
        let has_loaded = due.take_if(|due| *due <= stage.frame).is_some();
        if has_loaded || target == Some(back) {
            [door, sign].into_iter().for_each(|node| stage.edit(node).hidden = has_loaded);
            stage.edit(back).hidden = !has_loaded;
        }
    })
}

/// Two buttons that make one statue larger and smaller.
fn sizer<const IS_SWAPPED: bool>(stage: &mut Stage) -> Script {
    let [bigger, smaller] = [("bigger", 0), ("smaller", 1)].map(|(name, place)| stage.add(control(name, place)));
    let statue = stage.add(Node::cube("statue", spot(6, 4.0, 1.5), 0.4));
    Box::new(move |stage| {
        let Some(target) = stage.pressed().filter(|target| [bigger, smaller].contains(target)) else { return };
        stage.edit(statue).size *= if (target == bigger) != IS_SWAPPED { 1.1 } else { 1.0 / 1.1 };
    })
}

#[test]
fn two_swapped_buttons_are_both_blamed_though_the_first_spoils_the_start_of_the_second() {
    let app = |script| App { script: Some(script), hints: true, ..App::default() };
    let first = explore(&app(sizer::<false>));
    assert!(first.check(&app(sizer::<false>)).errors().is_empty());
    let run = first.check(&app(sizer::<true>));
    let blamed = BTreeSet::from_iter(run.errors().into_iter().filter_map(|finding| finding.object.as_deref()));
    assert_eq!(blamed, BTreeSet::from(["bigger", "smaller"]));
}

#[test]
fn the_tab_that_is_open_at_first_needs_only_the_other_tab() {
    let flows = explore(&App { script: Some(tabs), hints: true, ..App::default() }).flows();
    assert_eq!(flows["select:task"], ["select:settings"]);
}

#[test]
fn the_sign_on_a_slow_door_is_no_flow_of_its_own() {
    let flows = explore(&App { script: Some(slow_door), hints: true, ..App::default() }).flows();
    assert_eq!(Vec::from_iter(flows.into_keys()), ["select:back", "select:door"]);
}

/// A row of a settings page says how it is worked, and the stick that it names turns the player otherwise.
fn setting(stage: &mut Stage) -> Script {
    let row = stage.add(Node { text: Some("Volume (right stick)".to_owned()), ..control("volume", 0) });
    Box::new(move |stage| {
        let hand = stage.controllers[1];
        match hand.went_down(Button::StickSideways) {
            true if hand.target == Some(row) => stage.edit(row).colour += 1,
            true => stage.rig.x += 0.1,
            false => {}
        }
    })
}

#[test]
fn a_control_that_names_the_stick_is_worked_with_it() {
    assert!(
        explore(&App { script: Some(setting), hints: true, ..App::default() }).flows().contains_key("select:volume")
    );
}

/// Three prizes that a button brings out. Taking one clears them all away for good.
fn prizes(stage: &mut Stage) -> Script {
    let opener = stage.add(control("open", 6));
    let prizes = [("a", 0), ("b", 1), ("c", 2)].map(|(name, at)| stage.add(Node { hidden: true, ..control(name, at) }));
    Box::new(move |stage| match stage.pressed() {
        Some(target) if target == opener => prizes.into_iter().for_each(|prize| stage.edit(prize).hidden = false),
        Some(_) => prizes.into_iter().for_each(|prize| stage.edit(prize).removed = true),
        None => {}
    })
}

#[test]
fn described_flows_that_use_each_other_up_get_a_scene_each() {
    let prize = |name| serde_json::json!({ "kind": "select", "object": name, "needs": ["select:open"] });
    let opener = serde_json::json!({ "kind": "select", "object": "open" });
    let text = serde_json::json!({ "flows": [opener, prize("a"), prize("b"), prize("c")] }).to_string();
    let scene = ghosthand::scene::read::read_scene("scene.json", text.as_bytes()).ok();
    let run =
        run_with(&App { script: Some(prizes), hints: true, ..App::default() }, Settings { scene, ..flows_only() });
    assert_eq!(Vec::from_iter(run.flows().into_keys()), ["select:a", "select:b", "select:c", "select:open"]);
    assert!(run.errors().is_empty() && run.report.shortfall().is_none());
}

/// A lesson of twelve pages, each with a picture. Only the ninth has a switch.
fn lesson(stage: &mut Stage) -> Script {
    let (next, number) = (stage.add(control("next", 0)), stage.add(Node { pickable: false, ..control("number", 11) }));
    let pictures =
        (0..12).map(|page| Node { hidden: page > 0, pickable: false, ..control(&format!("picture{page}"), 1) });
    let pictures: Vec<_> = pictures.map(|picture| stage.add(picture)).collect();
    let (switch, mut page) = (stage.add(Node { removed: true, ..control("switch", 2) }), 0);
    Box::new(move |stage| match stage.pressed() {
        Some(target) if target == next && page < 11 => {
            stage.edit(pictures[page]).hidden = true;
            page += 1;
            stage.edit(number).text = Some(page.to_string());
            (stage.edit(pictures[page]).hidden, stage.edit(switch).removed) = (false, page != 8);
        }
        Some(target) if target == switch => stage.edit(switch).colour ^= 0xff,
        _ => {}
    })
}

#[test]
fn a_control_on_a_late_page_is_reached_and_raises_no_alarm_later() {
    let app = App { script: Some(lesson), hints: true, ..App::default() };
    let first = explore(&app);
    assert_eq!(Vec::from_iter(first.flows().into_keys()), ["select:next", "select:switch"]);
    assert!(first.errors().is_empty() && first.check(&app).errors().is_empty());
}

/// A button that ends the session after a farewell.
fn farewell(stage: &mut Stage) -> Script {
    let (exit, mut due) = (stage.add(control("exit", 0)), None);
    Box::new(move |stage| {
        if stage.pressed() == Some(exit) {
            due.get_or_insert(stage.frame + 100);
        }
        stage.events.extend((due == Some(stage.frame)).then_some(PageEvent::SessionEnded));
    })
}

#[test]
fn a_slow_exit_is_found_once_and_kept() {
    let run = explore(&App { script: Some(farewell), hints: true, ..App::default() });
    let explorations = run.journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. }));
    assert_eq!(explorations.filter(|episode| episode.activated("select:exit")).count(), 1);
    assert!(run.description().flows[0].leaves_vr());
}

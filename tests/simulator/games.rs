//! Targets that come and go by themselves, and what takes two hands.

use ghosthand::journal::settings::Settings;
use ghosthand::journal::step::Disturbance;
use ghosthand::journal::symptom::FindingKind;
use ghosthand::scene::flow::{Button, Stretch};
use ghosthand::scene::frame::Handle;
use ghosthand::scene::naming::family;
use glam::Vec3;

use super::app::{App, facing, spot};
use super::browser::{Run, Script, explore, run_with};
use super::stage::{Node, Stage};

fn app(script: fn(&mut Stage) -> Script) -> App {
    App { script: Some(script), hints: true, ..App::default() }
}

fn kinds(run: &Run) -> Vec<FindingKind> {
    run.errors().iter().map(|finding| finding.kind).collect()
}

fn control(name: &str, place: usize) -> Node {
    Node { pickable: true, ..Node::new(name, spot(place, 1.5, 1.2), facing(place), Vec3::splat(0.2)) }
}

/// A duck flies up from a random place every two seconds, and is gone again after `LIFE` frames.
fn gallery<const LIFE: u32, const CAN_BE_HIT: bool>(stage: &mut Stage) -> Script {
    let board = stage.add(Node { text: Some("0".to_owned()), ..Node::cube("board", spot(6, 3.0, 2.0), 0.5) });
    let (mut ducks, mut score) = (Vec::<(Handle, u32)>::new(), 0);
    Box::new(move |stage| {
        if stage.frame.is_multiple_of(120) {
            let at = spot(stage.random(4) as usize, 3.0, 1.0);
            ducks.push((stage.add(Node { pickable: true, ..Node::cube("duck", at, 0.2) }), stage.frame + LIFE));
        }
        let hit = stage.pressed().filter(|_| CAN_BE_HIT);
        if hit.is_some() {
            score += 1 + stage.random(5);
            stage.edit(board).text = Some(score.to_string());
        }
        ducks.retain(|&(duck, until)| {
            let is_over = hit == Some(duck) || stage.frame >= until;
            (stage.edit(duck).at, stage.edit(duck).removed) =
                (stage.node(duck).at + Vec3::new(0.015, 0.005, 0.0), is_over);
            !is_over
        });
    })
}

#[test]
fn targets_that_fly_past_are_one_flow_which_is_guarded() {
    let first = explore(&app(gallery::<170, true>));
    assert_eq!(Vec::from_iter(first.flows().keys().map(|id| family(id))), ["select:duck"]);
    let again = first.check(&app(gallery::<170, true>));
    assert_eq!((again.flows().len(), kinds(&again)), (1, vec![]));
    assert_eq!(kinds(&first.check(&app(gallery::<170, false>))), [FindingKind::Unresponsive]);
}

#[test]
fn what_only_expires_is_no_target_however_long_it_lives() {
    let lives =
        [gallery::<50, false>, gallery::<65, false>, gallery::<80, false>, gallery::<95, false>, gallery::<170, false>];
    for script in lives {
        assert_eq!(explore(&app(script)).flows().len(), 0);
    }
}

/// The launch button works only while the other hand holds the safety down.
fn safety<const IS_WIRED: bool>(stage: &mut Stage) -> Script {
    let [safety, launch] = [("safety", 0), ("launch", 1)].map(|(name, place)| stage.add(control(name, place)));
    let lamp = stage.add(Node::cube("lamp", spot(6, 3.0, 2.0), 0.3));
    Box::new(move |stage| {
        let is_held = stage.controllers.iter().any(|hand| hand.target == Some(safety) && hand.is_down(Button::Trigger));
        if stage.node(lamp).glows != is_held {
            stage.edit(lamp).glows = is_held;
        }
        if is_held && IS_WIRED && stage.pressed() == Some(launch) {
            stage.edit(launch).colour ^= 0xff;
        }
    })
}

#[test]
fn a_button_that_works_only_while_another_is_held_is_found_with_that_condition() {
    let first = explore(&app(safety::<true>));
    let launch = first.description().flows.into_iter().find(|flow| flow.id == "select:launch").unwrap();
    assert_eq!((launch.conditions, launch.needs), (vec!["select:safety".to_owned()], vec![]));
    assert_eq!(kinds(&first.check(&app(safety::<true>))), []);
    assert_eq!(kinds(&first.check(&app(safety::<false>))), [FindingKind::Unresponsive]);
}

/// One hand carries a globe, and two scale it by the distance between them.
fn globe<const SCALES: bool>(stage: &mut Stage) -> Script {
    let globe = stage.add(Node::cube("globe", spot(0, 1.5, 1.2), 0.3));
    let (mut offsets, mut span) = ([None::<Vec3>; 2], None);
    Box::new(move |stage| {
        let (hands, node) = (stage.controllers, stage.node(globe).clone());
        for (offset, hand) in offsets.iter_mut().zip(hands) {
            let taken = (hand.went_down(Button::Squeeze) && hand.touches(&node)).then(|| node.at - hand.at);
            *offset = taken.or(*offset).filter(|_| hand.is_down(Button::Squeeze));
        }
        let apart = hands[0].at.distance(hands[1].at);
        span = offsets.iter().all(Option::is_some).then(|| span.unwrap_or(node.size / apart));
        if let Some(span) = span {
            stage.edit(globe).size = if SCALES { span * apart } else { node.size };
        } else if let Some(to) = offsets.iter().zip(hands).find_map(|(offset, hand)| Some(hand.at + (*offset)?)) {
            stage.edit(globe).at = to;
        }
    })
}

#[test]
fn scaling_with_two_hands_is_a_flow_only_where_the_app_has_it() {
    let first = explore(&app(globe::<true>));
    let stretches = Vec::from_iter(first.description().flows.iter().map(|flow| flow.stretch()));
    assert_eq!(stretches, [None, Some(Stretch::Scale)]);
    assert_eq!(kinds(&first.check(&app(globe::<true>))), []);
    assert_eq!(kinds(&first.check(&app(globe::<false>))), [FindingKind::Unresponsive]);
    assert_eq!(Vec::from_iter(explore(&app(globe::<false>)).flows().into_keys()), ["manipulate:globe"]);
}

/// A fuse that can be lit once. The faulty app's listener belongs to its first session.
fn fuse<const FORGETS: bool>(stage: &mut Stage) -> Script {
    let (fuse, mut has_left) = (stage.add(control("fuse", 0)), false);
    Box::new(move |stage| {
        has_left |= stage.events.iter().any(|event| matches!(event, ghosthand::scene::frame::PageEvent::SessionEnded));
        if stage.pressed() == Some(fuse) && !(FORGETS && has_left) {
            stage.edit(fuse).colour = 0xff0000;
        }
    })
}

#[test]
fn a_flow_that_works_once_gets_an_agent_and_is_tried_after_each_disturbance() {
    let healthy = run_with(&app(fuse::<false>), Settings::default());
    assert!(healthy.description().flows[0].once && healthy.report.findings.is_empty());
    assert!(healthy.report.agents.iter().any(|agent| agent.name == "select"));
    let broken = run_with(&app(fuse::<true>), Settings::default());
    let found = Vec::from_iter(broken.errors().iter().map(|finding| (finding.kind, finding.disturbance)));
    assert_eq!(found, [(FindingKind::StopsWorking, Some(Disturbance::ReEnter))]);
}

/// A press on the floor puts down a piece, but only while the first of three tools is the chosen one.
fn palette(stage: &mut Stage) -> Script {
    let tools = [("piece", 0), ("view", 1), ("help", 2)].map(|(name, place)| stage.add(control(name, place)));
    let floor = Node::new("board", Vec3::Y * 0.01, facing(0), Vec3::new(6.0, 0.02, 6.0));
    let (board, mut chosen) = (stage.add(Node { pickable: true, ..floor }), None);
    Box::new(move |stage| match stage.pressed() {
        Some(target) if target != board => {
            chosen = Some(target);
            tools
                .into_iter()
                .for_each(|tool| stage.edit(tool).colour = if tool == target { 0xffffff } else { 0x808080 });
        }
        Some(_) if chosen == Some(tools[0]) => _ = stage.add(Node::cube("tile", spot(6, 2.0, 0.1), 0.2)),
        _ => {}
    })
}

#[test]
fn the_ground_is_pressed_after_each_choice_of_a_tool() {
    assert_eq!(explore(&app(palette)).flows()["select:board"], ["select:piece"]);
}

/// A board prints where the right hand is and whether its trigger is down, beside a switch and an ornament.
fn log_board(stage: &mut Stage) -> Script {
    let board = stage.add(Node { text: Some(String::new()), ..Node::cube("board", spot(6, 3.0, 2.0), 0.5) });
    let [switch, _] = [("switch", 0), ("ornament", 1)].map(|(name, place)| stage.add(control(name, place)));
    Box::new(move |stage| {
        let hand = stage.controllers[1];
        stage.edit(board).text = Some(format!("{:.2} {}", hand.at, hand.is_down(Button::Trigger)));
        if stage.pressed() == Some(switch) {
            stage.edit(switch).colour ^= 0xff;
        }
    })
}

#[test]
fn a_board_that_prints_where_the_hands_are_is_no_answer() {
    assert_eq!(Vec::from_iter(explore(&app(log_board)).flows().into_keys()), ["select:switch"]);
}

/// A button lights the lid of a box, which then turns out to be carried with its base.
fn lit_box(stage: &mut Stage) -> Script {
    let (button, home) = (stage.add(control("button", 0)), spot(3, 1.5, 1.2));
    let group = stage.add(Node::cube("box", home, 0.0));
    let base = stage.add(Node { parent: group, ..Node::cube("base", home, 0.2) });
    let lid = stage.add(Node { parent: group, ..Node::cube("lid", home + Vec3::Y * 0.15, 0.1) });
    let mut offset = None;
    Box::new(move |stage| {
        let hand = stage.controllers[1];
        let taken =
            (hand.went_down(Button::Squeeze) && hand.touches(stage.node(base))).then(|| stage.node(base).at - hand.at);
        offset = taken.or(offset).filter(|_| hand.is_down(Button::Squeeze));
        if let Some(shift) = offset.map(|offset| hand.at + offset - stage.node(base).at) {
            [group, base, lid].into_iter().for_each(|node| stage.edit(node).at += shift);
        }
        if stage.pressed() == Some(button) {
            stage.edit(lid).colour ^= 0xff;
        }
    })
}

#[test]
fn an_effect_on_a_part_is_still_promised_once_the_whole_is_known() {
    let flows = explore(&app(lit_box)).description().flows;
    let press = flows.iter().find(|flow| flow.id == "select:button").unwrap();
    assert_eq!(Vec::from_iter(press.effects.iter().map(|effect| effect.object.as_str())), ["box"]);
}

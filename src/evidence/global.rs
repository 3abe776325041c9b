//! What a button does in empty space. That is one flow, and is then no evidence for any object.

use glam::Vec3;

use super::tester::Tester;
use super::watch::{Sign, Watch, effects, has_undone, is_answer, overlaps};
use crate::journal::entry::Verdict;
use crate::motion::controls::{Controls, Pose};
use crate::motion::movement::facing;
use crate::scene::flow::{Approach, Effect, Flow, Input, Kind};
use crate::scene::naming::family;

pub fn global_id(approach: Approach) -> String {
    format!("{}:{}", Kind::Global, approach.button.map(|button| button.to_string()).unwrap_or_default())
}

/// Takes the hand to where it touches nothing and points at nothing.
async fn go_to_empty_space(tester: &mut Tester, approach: Approach) {
    tester.prepare(approach).await;
    let player = &tester.player;
    let spots = [[0.2, 1.3, -0.2], [-0.2, 1.3, 0.3], [0.5, 1.7, 0.3], [0.0, 2.0, 0.0]]
        .map(|spot| player.world_from_tracking.transform_point3(spot.into()));
    let clearance = |spot: &Vec3| {
        player
            .scene
            .tangible()
            .filter(|(_, node)| node.radius < 1.0)
            .map(|(_, node)| node.centre.distance(*spot) - node.radius)
            .fold(0.35, f32::min)
    };
    let spot = spots.into_iter().rev().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or_default();
    let skyward = [[0.0, 1.0, -0.4], [0.5, 1.0, 0.2], [-0.5, 1.0, 0.2], [0.0, 0.4, 1.0], [1.0, 0.4, 0.0]]
        .map(|direction| Vec3::from(direction).normalize());
    let direction =
        skyward.into_iter().min_by_key(|&direction| player.scene.cast(spot, direction).len()).unwrap_or(Vec3::Y);
    // An app that places things by hit tests does so only while the head or the hand points at the room's floor.
    let places = tester.knowledge.page.as_ref().is_some_and(|page| page.features.iter().any(|name| name == "hit-test"));
    let direction = if places { Vec3::new(0.0, -0.7, -0.7) } else { direction };
    if places {
        let head = Pose { rotation: facing(direction), ..Controls::default().head };
        tester.player.glide_all(&Controls { head, ..tester.player.controls }, 6).await;
    }
    tester.player.travel(approach.hand, tester.player.pose_for(approach, spot, direction), false).await;
    tester.settle(4, 45).await;
}

/// One press with a short stroke, which painting needs.
pub async fn press_in_space(tester: &mut Tester, approach: Approach) -> (Watch, Vec<Sign>) {
    go_to_empty_space(tester, approach).await;
    let (watch, from) = (Watch::start(tester, approach), tester.player.pose(approach.hand));
    tester.push(approach, true);
    tester.player.wait(4).await;
    if approach.input != Input::Gaze {
        tester.player.shift(approach.hand, Vec3::new(0.06, 0.04, 0.0), 5).await;
        tester.player.glide(approach.hand, from, 5).await;
    }
    tester.push(approach, false);
    tester.await_answer(20).await;
    let signs = by_family(watch.all_signs(tester));
    tester.note_displacement(&signs);
    (watch, signs)
}

/// Which of many lookalikes a button acts on is chance.
fn by_family(mut signs: Vec<Sign>) -> Vec<Sign> {
    signs.iter_mut().for_each(|sign| sign.effect.object = family(&sign.effect.object).to_owned());
    signs
}

pub async fn try_in_space(tester: &mut Tester, approach: Approach) -> Verdict {
    let mishaps = tester.player.mishaps;
    let (watch, first) = press_in_space(tester, approach).await;
    if !is_answer(&first) || tester.player.mishaps > mishaps {
        return Verdict::Nothing;
    }
    tester.aftermath(false).await;
    // What the press brought into being, such as a canvas for strokes, has an id only now.
    let mut known = effects(&[first.clone(), by_family(watch.all_signs(tester))].concat());
    let second = if tester.player.is_cut_off() { Vec::new() } else { press_in_space(tester, approach).await.1 };
    let again = overlaps(&second, &known);

    // The second press closed what the first opened, and what is in there has yet to be tried.
    if again && has_undone(&watch.all_signs(tester), &known) {
        press_in_space(tester, approach).await;
    }
    tester.aftermath(false).await;
    if !tester.rules_out_timers(approach, &first, again.then_some(&second), &mut known).await {
        return Verdict::Nothing;
    }
    record(tester, approach, known, again);
    Verdict::Worked
}

/// Both hands share a button's flow.
pub fn record(tester: &mut Tester, approach: Approach, effects: Vec<Effect>, repeats: bool) {
    let id = global_id(approach);
    let fresh =
        Flow { id: id.clone(), recipe: Some(approach.into()), once: !repeats, ..Flow::new(Kind::Global, None, None) };
    let mut flow = tester.knowledge.flow(&id).map_or(fresh, |known| known.flow.clone());
    let new: Vec<_> = effects.into_iter().filter(|effect| !flow.effects.contains(effect)).collect();
    flow.effects.extend(new);
    tester.activate(flow, repeats);
}

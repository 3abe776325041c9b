//! What a second button does to an item in the hand.

use glam::Vec3;

use super::carry::Held;
use super::hold::tugs;
use super::tester::Tester;
use super::watch::{Sign, Watch, effects, is_answer, overlaps};
use crate::journal::entry::Verdict;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Input, Kind};

const BUTTONS: [Button; 3] = [Button::Trigger, Button::Squeeze, Button::Primary];

const SHAM_FRAMES: u32 = 20;

/// The buttons that are free while an item is held by this approach.
pub fn second_buttons(grab: Approach) -> impl Iterator<Item = Approach> {
    let free =
        BUTTONS.into_iter().filter(move |&button| grab.input == Input::Controllers && Some(button) != grab.button);
    free.map(move |button| Approach { button: Some(button), ..grab })
}

/// Lifts an item clear of what it lay on.
pub async fn brandish(tester: &mut Tester, held: &Held) {
    tester.player.shift(held.stance.approach.hand, Vec3::Y * 0.15, 6).await;
    tester.settle(6, 60).await;
}

/// Presses a second button once. Gives nothing if that only made the hand let go.
pub async fn shoot(tester: &mut Tester, held: &Held, approach: Approach, patience: u32) -> Option<Vec<Sign>> {
    let watch = Watch::start(tester, approach);
    tester.tap(approach, 12).await;
    if is_answer(&watch.signs(tester, &held.body.meshes)) {
        tester.settle(12, 90).await;
    } else {
        tester.await_answer(patience).await;
    }
    let mut signs = watch.signs(tester, &held.body.meshes);
    tester.note_displacement(&signs);
    // A part that moves alone is a trigger or a slide; the whole item moving is the grip shifting.
    let shifted = held
        .body
        .meshes
        .iter()
        .all(|&mesh| signs.iter().any(|sign| sign.node == Some(mesh) && sign.effect.change == Change::Transform));
    let own_pose = |sign: &Sign| {
        sign.effect.object == held.body.id
            && (sign.effect.change == Change::Parent || shifted && sign.effect.change == Change::Transform)
    };
    signs.retain(|sign| !own_pose(sign) && sign.effect.change != Change::Viewer);
    let used_up = tester.player.body(&held.body.id).is_none();
    (used_up || tugs(tester, &held.body, &held.stance).await).then_some(signs)
}

pub async fn try_firing(tester: &mut Tester, item: &str) -> Verdict {
    let Some(grab) = tester.grab_approach(item) else { return Verdict::NotJudged };
    let (mut in_hand, mut unprovoked) = (None, Vec::new());
    let mut verdict = Verdict::Nothing;
    for approach in second_buttons(grab) {
        if in_hand.is_none() {
            in_hand = tester.take(item).await;
            let Some(held) = &in_hand else { return Verdict::NotJudged };
            brandish(tester, held).await;
            // The control: what blinks under the ray or in the hand does so with no second button too.
            let holding = Watch::start(tester, approach);
            tester.player.wait(SHAM_FRAMES).await;
            unprovoked = effects(&holding.all_signs(tester));
        }
        let Some(held) = &in_hand else { break };
        let mishaps = tester.player.mishaps;
        let Some(mut first) =
            shoot(tester, held, approach, if approach.button == Some(Button::Trigger) { 60 } else { 20 }).await
        else {
            tester.player.release_all(grab.hand);
            in_hand = None;
            continue;
        };
        first.retain(|sign| !overlaps(std::slice::from_ref(sign), &unprovoked));
        let mut known = effects(&first);
        let others = tester.bystanders(&held.body, approach);
        let mut clicks =
            others.iter().chain([&held.body]).filter_map(|body| tester.knowledge.flow_on(Kind::Select, &body.id));
        if !is_answer(&first)
            || clicks.any(|click| overlaps(&first, &click.flow.effects))
            || tester.player.mishaps > mishaps
        {
            continue;
        }
        tester.aftermath(false).await;
        let second = match tester.player.body(item) {
            Some(_) => shoot(tester, held, approach, 90).await.unwrap_or_default(),
            None => Vec::new(),
        };
        let again = overlaps(&second, &known);
        // Lifting an item makes its neighbours roll and topple.
        let has_toppled =
            |effect: &Effect| effect.change == Change::Transform && tester.has_flow(Kind::Manipulate, &effect.object);
        if !again && known.iter().all(has_toppled) {
            continue;
        }
        if !tester.rules_out_timers(approach, &first, again.then_some(&second), &mut known).await {
            continue;
        }
        let flow = Flow {
            recipe: Some(approach.into()),
            effects: known,
            once: !again,
            ..Flow::new(Kind::Fire, Some(item), None)
        };
        tester.activate(flow, again);
        verdict = Verdict::Worked;
        break;
    }
    match in_hand {
        Some(held) => tester.put_down(&held).await,
        None => _ = tester.tidy(item).await,
    }
    verdict
}

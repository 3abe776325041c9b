//! Things that happen to a player and that an app must survive. Flows that worked are repeated after each.

use std::collections::BTreeSet;

use crate::evidence::global::press_in_space;
use crate::evidence::landing::{Landing, aim_at_ground, spots, stand_at_origin};
use crate::evidence::perform::{Outcome, perform};
use crate::evidence::select::TAP_FRAMES;
use crate::evidence::tester::Tester;
use crate::journal::entry::{Entry, Verdict};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::step::{Disturbance, Step};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::controls::{Command, Sources, Visibility};
use crate::scene::flow::{Approach, Button, Flow, Hand, Input, Kind, Reach};

/// Every flow is repeated seven times, so a sample must do.
const MOST_REPEATED: usize = 10;
/// An app gets this long to show its button again and answer it.
const RETURN_FRAMES: u32 = 900;
const OTHER_SOURCES: [Sources; 4] =
    [Sources::ControllersWithoutHaptics, Sources::Hands, Sources::HandsWithoutGamepad, Sources::TransientPointer];

/// The flows to repeat: those that can be, and one of each way of using the hands before a second of any.
pub fn sample<'a>(knowledge: &'a Knowledge, usable: &dyn Fn(&KnownFlow) -> bool) -> Vec<&'a Flow> {
    let repeatable = knowledge
        .flows
        .iter()
        .filter(|known| usable(known) && !known.flow.once && known.flow.recipe.is_some() && !known.flow.ends_scene());
    // Which hand wears a menu after the controllers have swapped places is the app's own choice.
    let is_worn =
        |flow: &Flow| flow.object.as_ref().and_then(|id| knowledge.objects.get(id)).is_some_and(|object| object.worn);
    let mut flows: Vec<_> = repeatable.map(|known| &known.flow).filter(|flow| !is_worn(flow)).collect();
    // An item that another flow uses up may be gone when a disturbance wants it in the hand.
    let is_used_up =
        |flow: &Flow| flow.object.iter().flat_map(|id| knowledge.flows_of(id)).any(|known| known.flow.once);
    flows.sort_by_key(|flow| (is_used_up(flow), !flow.needs.is_empty()));
    let mut ways = BTreeSet::new();
    let (mut sample, rest): (Vec<_>, Vec<_>) =
        flows.into_iter().partition(|flow| ways.insert((flow.kind, flow.recipe.map(|recipe| recipe.approach))));
    sample.extend(rest);
    sample.truncate(MOST_REPEATED);
    // The key that opened the way to one of them stays in its lock.
    let needed = sample.iter().flat_map(|flow| knowledge.prerequisites(&flow.id));
    let sockets =
        needed.filter_map(|id| knowledge.flow(&id)).filter(|need| need.flow.kind == Kind::Socket && need.flow.once);
    let spent: BTreeSet<_> = sockets.map(|need| &need.flow.object).collect();
    sample.retain(|flow| !spent.contains(&flow.object));
    sample
}

/// The flows undisturbed, as the control, and then again after each disturbance.
pub fn script(repeated: &[&Flow], disturbances: &[Disturbance], teleport: Option<&Flow>) -> Vec<Step> {
    let round = || repeated.iter().map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false });
    let first = |kind| repeated.iter().copied().find(|flow| flow.kind == kind);
    let mut steps: Vec<_> = round().collect();
    for &disturbance in disturbances {
        let flow = match disturbance {
            Disturbance::TwoHands | Disturbance::Reconnect => first(Kind::Manipulate),
            Disturbance::InputKind => first(Kind::Select).or(first(Kind::Manipulate)),
            Disturbance::Displaced => teleport,
            Disturbance::Blur | Disturbance::ReEnter => None,
        };
        if flow.is_some() || !matches!(disturbance, Disturbance::TwoHands | Disturbance::Displaced) {
            steps.push(Step::Disturb { disturbance, flow: flow.map(|flow| flow.id.clone()) });
            steps.extend(round());
        }
    }
    steps
}

/// The control for some steps. A disturbance's presses stay in it, since they may use up a book's pages or a gun's shots.
pub fn undisturbed(knowledge: &Knowledge, steps: &[Step]) -> Vec<Step> {
    let is_of = |id: &str, kind| knowledge.flow(id).is_some_and(|known| known.flow.kind == kind);
    let in_space = steps.last().filter(|last| matches!(last, Step::Perform { flow, .. } if is_of(flow, Kind::Global)));
    let stand_ins = |step: &Step| match step {
        Step::Disturb { disturbance: Disturbance::InputKind, flow: Some(flow) } if is_of(flow, Kind::Select) => {
            vec![Step::Perform { flow: flow.clone(), thorough: false }; OTHER_SOURCES.len()]
        }
        Step::Disturb { disturbance: Disturbance::InputKind, .. } => {
            in_space.map_or_else(Vec::new, |press| vec![press.clone(); OTHER_SOURCES.len()])
        }
        Step::Disturb { disturbance: Disturbance::Reconnect, .. } => Vec::from_iter(in_space.cloned()),
        Step::Disturb { .. } => Vec::new(),
        _ => vec![step.clone()],
    };
    steps.iter().flat_map(stand_ins).collect()
}

pub async fn disturb(tester: &mut Tester, disturbance: Disturbance, flow: Option<&Flow>) -> Verdict {
    // What a later flow has used up is not there to be repeated, and that is not the disturbance's doing.
    let is_there = |id: &String| {
        tester.knowledge.flow(id).is_some_and(|known| {
            [&known.flow.object, &known.flow.target]
                .into_iter()
                .flatten()
                .all(|object| tester.player.body(object).is_some())
        })
    };
    tester.outputs.retain(|id, _| is_there(id));
    tester.player.disturbance = Some(disturbance);
    let (since, item) = (tester.player.now(), flow.and_then(|flow| flow.object.as_deref()));
    tester.disturbed_at = since;
    let done = match disturbance {
        Disturbance::TwoHands => two_hands(tester, item.unwrap_or_default()).await,
        Disturbance::Blur => blur(tester).await,
        Disturbance::Reconnect => reconnect(tester, item).await,
        Disturbance::InputKind => other_inputs(tester, flow).await,
        Disturbance::ReEnter => re_enter(tester).await,
        Disturbance::Displaced => displace(tester, flow).await,
    };
    tester.player.wait(20).await;
    if !tester.player.is_cut_off() {
        // New input sources get new models.
        tester.find_avatar(since).await;
    }
    if done { Verdict::Worked } else { Verdict::NotJudged }
}

fn trigger(tester: &Tester) -> Approach {
    Approach { input: tester.player.input, button: Some(Button::Trigger), ..Approach::default() }
}

async fn command(tester: &mut Tester, command: Command, frames: u32) {
    tester.player.command(command);
    tester.player.wait(frames).await;
}

/// The second hand takes hold too, and they let go in each order.
async fn two_hands(tester: &mut Tester, item: &str) -> bool {
    for first_lets_go_first in [true, false] {
        let Some(held) = tester.take(item).await.filter(|held| held.stance.approach.input != Input::Gaze) else {
            return !first_lets_go_first;
        };
        let first = held.stance.approach;
        let second = Approach { hand: first.hand.other(), ..first };
        tester.busy_hand = Some(first.hand);
        let stance = tester.come_to(&held.body, second, &[held.stance.aim.direction]).await;
        tester.engage(&held.body, &stance).await;
        tester.push(second, true);
        tester.player.wait(12).await;
        for approach in if first_lets_go_first { [first, second] } else { [second, first] } {
            tester.push(approach, false);
            tester.player.wait(8).await;
        }
        tester.busy_hand = None;
        // With a grab that toggles, whichever hand still has the item lets go with another press.
        for stance in [stance, held.stance].iter().filter(|_| held.toggled) {
            if crate::evidence::hold::tugs(tester, &held.body, stance).await {
                tester.tap(stance.approach, TAP_FRAMES).await;
            }
        }
        tester.player.park(second.hand).await;
        tester.await_rest(&held.body, 4, 90).await;
    }
    true
}

async fn blur(tester: &mut Tester) -> bool {
    let approach = trigger(tester);
    tester.player.park(approach.hand).await;
    command(tester, Command::Visibility { state: Visibility::VisibleBlurred }, 10).await;
    // The press that works the system's menu must not reach the app.
    tester.tap(approach, TAP_FRAMES).await;
    command(tester, Command::Visibility { state: Visibility::Hidden }, 10).await;
    command(tester, Command::Visibility { state: Visibility::Visible }, 10).await;
    command(tester, Command::Tracking { lost: true }, 10).await;
    command(tester, Command::Tracking { lost: false }, 10).await;
    true
}

/// Both controllers go and come back in the other order; then one goes in the middle of a press.
async fn reconnect(tester: &mut Tester, item: Option<&str>) -> bool {
    if tester.player.input == Input::Gaze {
        return false;
    }
    for (hand, connected) in [(Hand::Left, false), (Hand::Right, false), (Hand::Right, true), (Hand::Left, true)] {
        command(tester, Command::Connect { hand, connected }, 15).await;
    }
    let held = match item {
        Some(item) => tester.take(item).await.filter(|held| !held.toggled),
        None => None,
    };
    let approach = held.as_ref().map_or(trigger(tester), |held| held.stance.approach);
    if held.is_none() {
        tester.player.park(approach.hand).await;
        tester.push(approach, true);
        tester.player.wait(5).await;
    }
    command(tester, Command::Connect { hand: approach.hand, connected: false }, 10).await;
    tester.player.release_all(approach.hand);
    command(tester, Command::Connect { hand: approach.hand, connected: true }, 20).await;
    // A player whose item is still stuck to the hand presses once more to be rid of it.
    if let Some(held) = held
        && crate::evidence::hold::tugs(tester, &held.body, &held.stance).await
    {
        tester.tap(approach, TAP_FRAMES).await;
    }
    true
}

/// Not supporting these is no fault, so nothing is expected of them but that the app does not throw.
async fn other_inputs(tester: &mut Tester, flow: Option<&Flow>) -> bool {
    let own = crate::motion::player::sources(tester.player.input, tester.player.asked);
    for sources in OTHER_SOURCES.into_iter().filter(|&sources| sources != own) {
        let since = tester.player.now();
        command(tester, Command::Use { sources }, 20).await;
        if tester.player.is_cut_off() {
            break;
        }
        tester.find_avatar(since).await;
        let way = flow
            .and_then(|flow| flow.recipe)
            .map(|recipe| recipe.approach)
            .filter(|_| sources == Sources::ControllersWithoutHaptics);
        let approach = way.unwrap_or(Approach { reach: Reach::Ray, ..trigger(tester) });
        match flow.and_then(|flow| tester.player.body(flow.object.as_ref()?)) {
            Some(body) => {
                let stance = tester.come_to(&body, approach, &[]).await;
                tester.engage(&body, &stance).await;
                tester.tap(approach, TAP_FRAMES).await;
                if crate::evidence::hold::tugs(tester, &body, &stance).await {
                    tester.tap(approach, TAP_FRAMES).await;
                }
                tester.disengage(&stance).await;
            }
            None => _ = press_in_space(tester, approach).await,
        }
    }
    command(tester, Command::Use { sources: own }, 10).await;
    true
}

async fn re_enter(tester: &mut Tester) -> bool {
    stand_at_origin(tester).await;
    let mishaps = tester.player.mishaps;
    command(tester, Command::EndSession, 30).await;
    command(tester, Command::EnterSession, 1).await;
    if tester.player.wait_until(RETURN_FRAMES, |player| player.in_session && !player.missed_last_frame()).await {
        return true;
    }
    match (tester.player.mishaps > mishaps, tester.player.in_session) {
        (true, _) => {}
        (false, true) => {
            let symptom = Symptom::new(
                FindingKind::StopsWorking,
                None,
                "The app draws nothing after the player leaves VR and enters again.",
            );
            tester.player.report(Symptom { contradicts: true, ..symptom });
        }
        (false, false) => tester.record(Entry::Notice {
            text: "After leaving VR, no way back in was found, so re-entering was not tested.".to_owned(),
        }),
    }
    false
}

/// Teleports away, and turns by the stick if the app has that.
async fn displace(tester: &mut Tester, flow: Option<&Flow>) -> bool {
    let Some((flow, recipe)) = flow.and_then(|flow| Some((flow, flow.recipe?))) else { return false };
    let moved = matches!(perform(tester, flow, recipe, &mut Vec::new()).await, Outcome::Worked { .. });
    let turns = tester
        .knowledge
        .flows
        .iter()
        .filter_map(|known| known.flow.recipe)
        .find(|recipe| recipe.approach.button == Some(Button::StickSideways));
    let turned = match turns.zip(spots(tester, None).first().copied()) {
        Some((turn, (spot, heading))) => {
            !matches!(aim_at_ground(tester, turn.approach, spot, heading, 0.9).await, Landing::Stayed)
        }
        None => false,
    };
    moved || turned
}

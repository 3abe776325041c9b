//! Things that happen to a player and that an app must survive. Flows that worked are repeated after each.

use std::collections::BTreeSet;

use crate::evidence::global::PATIENCE_FRAMES;
use crate::evidence::hold::{COME_TO_REST, is_in_hand};
use crate::evidence::items::Items;
use crate::evidence::landing::land_on;
use crate::evidence::perform::{Manner, Outcome, perform};
use crate::evidence::trials::{Act, Trials};
use crate::journal::entry::Entry;
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::step::{Disturbance, Step};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::gesture::{Move, TAP};
use crate::motion::player::Player;
use crate::motion::posture::{Command, Sources, Visibility};
use crate::scene::flow::{Approach, Button, Flow, Hand, Input, Kind, Reach};

/// Every flow is repeated seven times, so a sample must do.
const MOST_REPEATED: usize = 10;
/// So many flows that work only once are put to the test, since that takes scenes of their own.
pub const MOST_ONCE: usize = 3;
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

/// The flows undisturbed, and then again after each disturbance.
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

/// What works only once cannot be done before and after, so each disturbance gets a fresh scene, and comes first.
pub fn scripts_for_once(knowledge: &Knowledge, usable: &dyn Fn(&KnownFlow) -> bool) -> Vec<Vec<Step>> {
    let is_due = |known: &&KnownFlow| {
        let object = known.flow.object.as_ref().and_then(|id| knowledge.objects.get(id));
        usable(known) && known.flow.once && object.is_some_and(|object| !object.worn) && !known.flow.leaves_vr()
    };
    // A door leaves the others behind.
    let mut flows: Vec<_> = knowledge.flows.iter().filter(is_due).map(|known| &known.flow).take(MOST_ONCE).collect();
    let doors = flows.iter().position(|flow| knowledge.is_passage(flow) || flow.ends_scene());
    flows.truncate(doors.map_or(MOST_ONCE, |door| door + 1));
    let performs = flows.iter().map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false });
    let disturbances = [Disturbance::Blur, Disturbance::Reconnect, Disturbance::InputKind, Disturbance::ReEnter];
    let script =
        |disturbance| [Step::Disturb { disturbance, flow: None }].into_iter().chain(performs.clone()).collect();
    disturbances.into_iter().filter(|_| !flows.is_empty()).map(script).collect()
}

/// Some steps without their disturbance. Its presses stay in, since they may use up a book's pages or a gun's shots.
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

pub async fn disturb(player: &mut Player, items: &mut Items, disturbance: Disturbance, flow: Option<&Flow>) -> Ruling {
    let (since, item) = (player.now(), flow.and_then(|flow| flow.object.as_deref()));
    player.disturbance = Some((disturbance, since));
    let done = match disturbance {
        Disturbance::TwoHands => two_hands(player, items, item.unwrap_or_default()).await,
        Disturbance::Blur => blur(player).await,
        Disturbance::Reconnect => reconnect(player, items, item).await,
        Disturbance::InputKind => other_inputs(player, flow).await,
        Disturbance::ReEnter => re_enter(player).await,
        Disturbance::Displaced => displace(player, items, flow).await,
    };
    player.wait(20).await;
    if !player.is_cut_off() {
        // New input sources get new models.
        player.find_avatar(since).await;
    }
    if done { Ruling::worked([]) } else { Ruling::not_judged(Reason::Impossible) }
}

fn trigger(player: &Player) -> Approach {
    Approach { input: player.input(), button: Some(Button::Trigger), ..Approach::default() }
}

async fn command(player: &mut Player, command: Command, frames: u32) {
    player.command(command);
    player.wait(frames).await;
}

/// The second hand takes hold too, and they let go in each order.
async fn two_hands(player: &mut Player, items: &mut Items, item: &str) -> bool {
    for first_lets_go_first in [true, false] {
        let Some(held) = items.take(player, item).await.filter(|held| held.stance.approach.input != Input::Gaze) else {
            return !first_lets_go_first;
        };
        let first = held.stance.approach;
        let second = Approach { hand: first.hand.other(), ..first };
        player.busy_hand = Some(first.hand);
        let stance = player.come_to(&held.body, second, &[held.stance.aim.direction]).await;
        player.engage(&held.body, &stance).await;
        player.make(second, &[], &[Move::Press, Move::Wait(12)]).await;
        for approach in if first_lets_go_first { [first, second] } else { [second, first] } {
            player.make(approach, &[], &[Move::Release, Move::Wait(8)]).await;
        }
        player.busy_hand = None;
        // With a grab that toggles, whichever hand still has the item lets go with another press.
        for stance in [stance, held.stance].iter().filter(|_| held.toggled) {
            if is_in_hand(player, &held.body, stance).await {
                player.make(stance.approach, &[], &TAP).await;
            }
        }
        player.park(second.hand).await;
        held.make(player, &[COME_TO_REST]).await;
    }
    true
}

async fn blur(player: &mut Player) -> bool {
    let approach = trigger(player);
    player.park(approach.hand).await;
    command(player, Command::Visibility { state: Visibility::VisibleBlurred }, 10).await;
    // The press that works the system's menu must not reach the app.
    player.make(approach, &[], &TAP).await;
    command(player, Command::Visibility { state: Visibility::Hidden }, 10).await;
    command(player, Command::Visibility { state: Visibility::Visible }, 10).await;
    command(player, Command::Tracking { lost: true }, 10).await;
    command(player, Command::Tracking { lost: false }, 10).await;
    true
}

/// Both controllers go and come back in the other order; then one goes in the middle of a press.
async fn reconnect(player: &mut Player, items: &mut Items, item: Option<&str>) -> bool {
    if player.input() == Input::Gaze {
        return false;
    }
    for (hand, connected) in [(Hand::Left, false), (Hand::Right, false), (Hand::Right, true), (Hand::Left, true)] {
        command(player, Command::Connect { hand, connected }, 15).await;
    }
    let held = match item {
        Some(item) => items.take(player, item).await.filter(|held| !held.toggled),
        None => None,
    };
    let approach = held.as_ref().map_or(trigger(player), |held| held.stance.approach);
    if held.is_none() {
        player.park(approach.hand).await;
        player.make(approach, &[], &TAP[..2]).await;
    }
    command(player, Command::Connect { hand: approach.hand, connected: false }, 10).await;
    player.release_all(approach.hand);
    command(player, Command::Connect { hand: approach.hand, connected: true }, 20).await;
    // A player whose item is still stuck to the hand presses once more to be rid of it.
    if let Some(held) = held
        && is_in_hand(player, &held.body, &held.stance).await
    {
        player.make(approach, &[], &TAP).await;
    }
    true
}

/// Not supporting these is no fault, so nothing is expected of them but that the app does not throw.
async fn other_inputs(player: &mut Player, flow: Option<&Flow>) -> bool {
    let own = player.own_sources();
    for sources in OTHER_SOURCES.into_iter().filter(|&sources| sources != own) {
        let since = player.now();
        command(player, Command::Use { sources }, 20).await;
        if player.is_cut_off() {
            break;
        }
        player.find_avatar(since).await;
        let way = flow
            .and_then(|flow| flow.recipe)
            .map(|recipe| recipe.approach)
            .filter(|_| sources == Sources::ControllersWithoutHaptics);
        let approach = way.unwrap_or(Approach { reach: Reach::Ray, ..trigger(player) });
        match flow.and_then(|flow| player.body(flow.object.as_ref()?)) {
            Some(body) => {
                let stance = player.come_to(&body, approach, &[]).await;
                player.engage(&body, &stance).await;
                player.make(approach, &[], &TAP).await;
                if is_in_hand(player, &body, &stance).await {
                    player.make(approach, &[], &TAP).await;
                }
                player.disengage(&stance).await;
            }
            None => {
                _ = Trials::new(player, Kind::Global, Act::InSpace(approach))
                    .take(player, 0, &[], PATIENCE_FRAMES)
                    .await
            }
        }
    }
    command(player, Command::Use { sources: own }, 10).await;
    true
}

pub async fn leave_and_return(player: &mut Player) -> bool {
    leave(player).await;
    come_back(player).await
}

pub async fn leave(player: &mut Player) {
    player.disturbance = Some((Disturbance::ReEnter, player.now()));
    player.stand_at_origin().await;
    command(player, Command::EndSession, 30).await;
}

/// Says whether the app draws in a new session.
pub async fn come_back(player: &mut Player) -> bool {
    command(player, Command::EnterSession, 1).await;
    player.wait_until(RETURN_FRAMES, |player| player.is_in_session() && !player.missed_last_frame()).await
}

async fn re_enter(player: &mut Player) -> bool {
    let mishaps = player.mishaps();
    if leave_and_return(player).await {
        return true;
    }
    match (player.mishaps() > mishaps, player.is_in_session()) {
        (true, _) => {}
        (false, true) => {
            let symptom = Symptom::new(
                FindingKind::StopsWorking,
                None,
                "The app draws nothing after the player leaves VR and enters again.",
            );
            player.report(Symptom { contradicts: true, ..symptom });
        }
        (false, false) => player.record(Entry::Notice {
            text: "After leaving VR, no way back in was found, so re-entering was not tested.".to_owned(),
        }),
    }
    false
}

/// Teleports away, and turns by the stick if the app has that.
async fn displace(player: &mut Player, items: &mut Items, flow: Option<&Flow>) -> bool {
    let Some((flow, recipe)) = flow.and_then(|flow| Some((flow, flow.recipe?))) else { return false };
    let moved = matches!(
        perform(player, items, flow, recipe, &mut Vec::new(), Manner::default()).await,
        Outcome::Worked { .. }
    );
    turn_by_stick(player).await || moved
}

/// Says whether the app has that.
pub async fn turn_by_stick(player: &mut Player) -> bool {
    let turns = player
        .knowledge()
        .flows
        .iter()
        .filter_map(|known| known.flow.recipe)
        .find(|recipe| recipe.approach.button == Some(Button::StickSideways));
    match turns {
        Some(turn) => land_on(player, None, turn.approach, 1).await.is_some(),
        None => false,
    }
}

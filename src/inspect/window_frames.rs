//! A standalone Quest stops `window.requestAnimationFrame` during a session, and with it whatever hangs on that.

use super::{Outcome, symptom};
use crate::evidence::items::Items;
use crate::journal::knowledge::KnownFlow;
use crate::journal::symptom::FindingKind;
use crate::motion::gesture::Move;
use crate::motion::player::Player;
use crate::motion::posture::Command;
use crate::motion::recording::{Event, Recording};
use crate::oracles::response::Checker;
use crate::report::effects::promised;
use crate::scene::flow::{Change, Effect, Flow};
use crate::scene::frame::Handle;

/// A loop that is let run catches up within this long.
const CATCH_UP: Move = Move::Wait(8);
/// A loop that was running makes its next request in this many frames, and is held from then on.
const LAST_TURN_FRAMES: u32 = 2;
const CAUSE: &str = "A tween or physics library ticks itself. Update it from the session's own loop, such as `renderer.setAnimationLoop`.";

pub(super) async fn hold(player: &mut Player, items: &mut Items, checker: &mut Checker, known: &KnownFlow) -> Outcome {
    player.command(Command::HoldWindowFrames { except: 0 });
    player.wait(LAST_TURN_FRAMES).await;
    let outcome = perform_and_let_run(player, items, checker, known).await;
    player.command(Command::RunWindowFrames);
    // What moves by itself on those frames sets off again, which the next step must not take for an answer.
    player.dwell(LAST_TURN_FRAMES).await;
    outcome
}

/// The app's loops are let run one by one, so the one after which the flow's effects come is the one that they hang on.
async fn perform_and_let_run(
    player: &mut Player,
    items: &mut Items,
    checker: &mut Checker,
    known: &KnownFlow,
) -> Outcome {
    let (flow, approach) = (&known.flow, known.flow.recipe.unwrap_or_default().approach);
    let mut held = player.begin(approach, &[]);
    let has_worked = checker.check(player, items, known, false).await.has_worked();
    let Some(census) = player.census(false).await else { return Outcome::NotJudged };
    player.update(&mut held);
    let frozen = made_and_still(player, flow, &held);
    let is_overdue = |event: &&Event, since: u32| {
        // A bullet whose time has run out meanwhile is taken away in the loop's very next turn.
        let thaws = event.effect.change == Change::Transform
            || event.effect.change == Change::Removal && event.onsets[0] <= since + LAST_TURN_FRAMES;
        let is_own = |effect: &Effect| effect.is_like(&event.effect) && !effect.unprompted && !effect.passing;
        thaws && event.node.is_some_and(|node| frozen.contains(&node))
            || flow.effects.iter().any(is_own) && !held.events.iter().any(|seen| seen.effect.is_like(&event.effect))
    };
    for (stack, except) in census.waiting.into_iter().zip(1..) {
        let mut released = player.begin(approach, &[]);
        player.command(Command::HoldWindowFrames { except });
        player.play_on(&mut released, &[CATCH_UP]).await;
        let lacking = match released.events.iter().find(|event| is_overdue(event, released.began())) {
            Some(event) => promised(&Effect { from: None, to: None, after: None, ..event.effect.clone() }),
            None if !has_worked && works_only_now(player, items, checker, known).await => "respond".to_owned(),
            None => continue,
        };
        let message = format!(
            "{} works only while window.requestAnimationFrame runs, which a standalone Quest stops during a session. Without it, it does not {lacking}.",
            flow.id
        );
        let mut symptom = symptom(FindingKind::Unresponsive, message, CAUSE);
        symptom.stack = Some(stack);
        return Outcome::Failed(symptom);
    }
    if has_worked { Outcome::Passed } else { Outcome::NotJudged }
}

/// What the flow has made, such as a bullet, and that has not moved since.
fn made_and_still(player: &Player, flow: &Flow, held: &Recording) -> Vec<Handle> {
    let is_made = |event: &&Event| {
        event.effect.change == Change::Spawn && flow.effects.iter().any(|effect| effect.is_like(&event.effect))
    };
    let made = held.events.iter().filter(is_made).filter_map(|event| Some((event.node?, event.onsets[0])));
    // An engine may put it in its place only in the frame after.
    let still = made.filter(|&(node, born)| !player.scene.node(node).changed_since(Change::Transform, born + 1));
    still.map(|(node, _)| node).collect()
}

/// Some apps read their buttons on the window's frames, and then nothing is overdue.
async fn works_only_now(player: &mut Player, items: &mut Items, checker: &mut Checker, known: &KnownFlow) -> bool {
    if !checker.check(player, items, known, false).await.has_worked() {
        return false;
    }
    player.command(Command::HoldWindowFrames { except: 0 });
    known.flow.once || !checker.check(player, items, known, false).await.has_worked()
}

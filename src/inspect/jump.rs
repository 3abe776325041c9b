//! Watches an item as it is taken and let go. Snapping to the hand is no jump.

use super::{Outcome, symptom};
use crate::evidence::items::Items;
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::scene::flow::{Flow, Kind};

/// A long tool that snaps to its grip moves its middle about this far from the hand, besides its own size.
const LEAP_METRES: f32 = 0.25;
const CAUSES: [&str; 2] = [
    "The item keeps its local position under a new parent, or an offset from the last grab. Re-parent it with `attach()`, and work the offset out afresh for each grab.",
    "The item keeps its position relative to the hand once it is back in the scene. Re-parent it with `attach()`, which keeps its place in the world.",
];

/// What one grab leaves behind may upset the next, so the item is taken after another: `last`, or else one in between.
pub(super) async fn handle(player: &mut Player, items: &mut Items, flow: &Flow, last: &mut Option<String>) -> Outcome {
    let item = flow.object.clone().unwrap_or_default();
    let is_second = last.replace(item.clone()).is_some_and(|last| last != item);
    let outcome = take_and_put_down(player, items, &item).await;
    let others = player
        .knowledge()
        .flows
        .iter()
        .filter(|known| known.flow.kind == Kind::Manipulate && known.flow.needs.is_empty());
    let other =
        others.filter_map(|known| known.flow.object.clone()).find(|other| *other != item && player.is_offered(other));
    match other.filter(|_| !is_second && matches!(outcome, Outcome::Passed)) {
        Some(other) if items.tidy(player, &other).await => take_and_put_down(player, items, &item).await,
        _ => outcome,
    }
}

async fn take_and_put_down(player: &mut Player, items: &mut Items, item: &str) -> Outcome {
    let Some(lay) = player.body(item).map(|body| player.centre(&body)) else { return Outcome::NotJudged };
    let Some(held) = items.take(player, item).await else { return Outcome::NotJudged };
    let (hand, size) =
        (player.tip(held.stance.approach), player.scene.bounds(&held.body.meshes).half_extents().length());
    let (before, after) = (lay.distance(hand), player.centre(&held.body).distance(hand));
    let home = items.home_of(player, &held.body);
    held.carry(player, home).await;
    let since = player.now();
    items.put_down(player, &held).await;
    let away = player.centre(&held.body).distance(home);
    let has_leapt = player.scene.node(held.body.lead()).jumped > since && !player.has_vanished(&held.body, since);
    let (message, cause) = if after > before + size + LEAP_METRES {
        (format!("As {item} is taken, it leaps from {before:.2} m to {after:.2} m away from the hand."), CAUSES[0])
    } else if has_leapt && away > size + LEAP_METRES {
        (format!("As {item} is let go where it had lain, it leaps to a place {away:.2} m away."), CAUSES[1])
    } else {
        return Outcome::Passed;
    };
    Outcome::Failed(symptom(FindingKind::Jumps, message, cause))
}

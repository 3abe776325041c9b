//! Keeping one flow up with one hand while the other does another.

use super::recipes::recipes;
use crate::evidence::items::Items;
use crate::evidence::perform::sustain;
use crate::motion::player::Player;
use crate::scene::flow::{Approach, Hand, Recipe};

/// Says whether the flow is now being kept up.
pub async fn keep_up(player: &mut Player, items: &mut Items, id: &str, hand: Hand) -> bool {
    let Some(flow) = player.knowledge().flow(id).map(|known| known.flow.clone()) else { return true };
    let recipe = recipes(player, &flow, false).first().copied().unwrap_or_default();
    let contacts = std::mem::take(&mut player.attempt.contacts);
    let is_kept =
        sustain(player, items, &flow, Recipe { approach: Approach { hand, ..recipe.approach }, ..recipe }).await;
    (player.attempt.contacts, player.attempt.condition, player.busy_hand) = (contacts, Some(flow.id), Some(hand));
    if !is_kept {
        let_up(player).await;
    }
    is_kept
}

pub async fn let_up(player: &mut Player) {
    player.attempt.condition = None;
    if let Some(hand) = player.busy_hand.take() {
        player.release_all(hand);
        player.aftermath(false).await;
        player.park(hand).await;
    }
}

//! Scaling and turning an item with two hands.

use glam::Vec3;

use super::hold::{CATCH_UP, is_in_hand};
use super::items::Items;
use super::judges::hold;
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::gesture::{BLINK, Gesture, Move, STEADY};
use crate::motion::player::Player;
use crate::motion::posture::level;
use crate::scene::flow::{Approach, Change, Effect, Flow, Kind, Recipe, Stretch};
use crate::scene::naming::own_size;

/// The second hand takes hold this share of the item's width from the first, and no farther off than the second.
const APART: (f32, f32) = (0.3, 0.15);
/// It then goes sideways and upward by these multiples of that distance, so that the line between the hands both grows
/// and turns.
const PULL: (f32, f32) = (0.6, 1.0);

/// Takes an item in both hands, moves them apart and back, and puts it down. Fails if it could not be picked up.
pub async fn stretch(player: &mut Player, items: &mut Items, item: &str) -> Result<Option<Stretch>, Reason> {
    let held = items.take(player, item).await.ok_or(Reason::NotHeld { object: item.to_owned() })?;
    let (first, watched) = (held.stance.approach, &[held.body.lead()]);
    let second = Approach { hand: first.hand.other(), both: false, ..first };
    let size = own_size(&player.scene, held.body.lead());
    let width = size.element_sum() - size.max_element() - size.min_element();
    let apart = if first.both { APART.1 } else { (width * APART.0).min(APART.1) };
    let side = level(player.ray(first.hand).1).cross(Vec3::Y) * if second.hand < first.hand { -apart } else { apart };
    if first.both {
        player.lead_with(None);
    } else {
        let to = player.shifted(player.pose(first.hand), side);
        player
            .make(second, watched, &[Move::Travel { to, walk: false }, STEADY, Move::Press, Move::Wait(8), CATCH_UP])
            .await;
    }
    let (back, pull) = (Move::Glide(player.pose(second.hand), 10), side * PULL.0 + Vec3::Y * apart * PULL.1);
    let moves = &[Move::Shift(pull, 10), CATCH_UP, Move::Mark, back, CATCH_UP];
    let recording = player.play(Gesture { approach: second, watched, moves }).await;
    if first.both {
        player.lead_with(Some(first.hand));
    } else {
        player.make(second, watched, &[Move::Release, BLINK]).await;
        player.park(second.hand).await;
    }
    // The second hand may have taken it from the first, and so dropped it.
    if is_in_hand(player, &held.body, &held.stance).await {
        items.put_down(player, &held).await;
    } else {
        player.release_all(first.hand);
        items.tidy(player, item).await;
    }
    Ok(hold::stretch(&recording))
}

pub async fn try_stretching(player: &mut Player, items: &mut Items, item: &str) -> Ruling {
    match stretch(player, items, item).await {
        Err(reason) => Ruling::not_judged(reason),
        Ok(None) => Ruling::nothing([]),
        Ok(stretch) => {
            let recipe = Some(Recipe { stretch, ..player.knowledge().grab_approach(item).unwrap_or_default().into() });
            let effects = vec![Effect::new(item, Change::Transform)];
            player.activate(Flow { recipe, effects, ..Flow::new(Kind::Custom, Some(item), None) }, None);
            Ruling::worked([Reason::Constrained])
        }
    }
}

//! What a second button does to an item in the hand.

use glam::Vec3;

use super::items::{Held, Items};
use super::trials::{Act, Trials, adopt};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::gesture::Move;
use crate::motion::player::Player;
use crate::motion::recording::effects;
use crate::scene::effect::overlap;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Input, Kind};

/// Each with the frames that its answer is waited for.
const BUTTONS: [(Button, u32); 3] = [(Button::Trigger, 60), (Button::Squeeze, 20), (Button::Primary, 20)];
/// Lifts an item clear of what it lay on. Keeping still then shows the baseline what blinks in the hand anyway.
pub const BRANDISH: [Move; 2] = [Move::Shift(Vec3::new(0.0, 0.15, 0.0), 6), Move::Settle { quiet: 6, most: 60 }];
const HOLDING_FRAMES: u32 = 20;

/// The buttons that are free while an item is held by this approach.
pub fn second_buttons(grab: Approach) -> impl Iterator<Item = Approach> {
    let free =
        BUTTONS.into_iter().filter(move |&(button, _)| grab.input == Input::Controllers && Some(button) != grab.button);
    free.map(move |(button, _)| Approach { button: Some(button), ..grab })
}

/// `by_stick` pushes the stick in place of the buttons, which may move the player.
pub async fn try_firing(player: &mut Player, items: &mut Items, item: &str, by_stick: bool) -> Ruling {
    let not_held = || Ruling::not_judged(Reason::NotHeld { object: item.to_owned() });
    let Some(grab) = player.knowledge().grab_approach(item) else { return not_held() };
    let (mut in_hand, mut ruling) = (None, Ruling::nothing([]));
    let sticks = [Button::StickForward, Button::StickSideways].map(|button| Approach { button: Some(button), ..grab });
    for approach in if by_stick { sticks.to_vec() } else { second_buttons(grab).collect() } {
        let (held, dwell) = match in_hand.take() {
            Some(held) => (held, 0),
            None => {
                let Some(held) = items.take(player, item).await else { return not_held() };
                held.make(player, &BRANDISH).await;
                (held, HOLDING_FRAMES)
            }
        };
        match try_button(player, in_hand.insert(held), approach, dwell).await {
            Some(tried) if tried.has_worked() => {
                ruling = tried;
                break;
            }
            Some(tried) => {
                ruling.reasons.extend(tried.reasons.into_iter().filter(|reason| *reason != Reason::NoChange))
            }
            None => {
                player.release_all(grab.hand);
                in_hand = None;
            }
        }
    }
    match in_hand {
        Some(held) => _ = items.put_down(player, &held).await,
        None => _ = items.tidy(player, item).await,
    }
    ruling
}

/// Gives nothing if the button only made the hand let go.
async fn try_button(player: &mut Player, held: &Held, approach: Approach, dwell: u32) -> Option<Ruling> {
    let patience = BUTTONS
        .iter()
        .find(|(button, _)| Some(*button) == approach.button)
        .map_or(HOLDING_FRAMES, |&(_, frames)| frames);
    let (mut trials, mishaps) = (Trials::new(player, Kind::Fire, Act::InHand(held, approach)), player.mishaps());
    trials.take(player, dwell, &[], patience).await.then_some(())?;
    if player.mishaps() > mishaps {
        return Some(Ruling::nothing([Reason::BrokeDown]));
    }
    // The hand's ray still selects whatever it lies on.
    let (seen, others) = (effects(trials.question.sift(trials.last()).0, &[]), player.bystanders(&held.body, approach));
    let is_clicked = |id: &&String| {
        player
            .knowledge()
            .flow_on(Kind::Select, id)
            .is_some_and(|known| known.is_believed() && overlap(&seen, &known.flow.effects))
    };
    if let Some(object) = others.iter().chain([&held.body]).map(|body| &body.id).find(is_clicked) {
        return Some(Ruling::nothing([Reason::Other { object: object.clone() }]));
    }
    Some(match trials.discover(player).await {
        Ok(answer) => {
            // Lifting an item makes its neighbours roll and topple.
            let has_toppled = |effect: &Effect| {
                effect.change == Change::Transform && player.knowledge().has_flow(Kind::Manipulate, &effect.object)
            };
            if answer.claim.is_some() && answer.states[0].iter().all(has_toppled) {
                return Some(Ruling::nothing(
                    answer.states[0].iter().map(|effect| Reason::NotRepeated { effect: effect.clone() }),
                ));
            }
            adopt(player, Flow::new(Kind::Fire, Some(&held.body.id), None), approach.into(), answer)
        }
        Err(reasons) => Ruling::nothing(reasons),
    })
}

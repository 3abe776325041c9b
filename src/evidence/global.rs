//! What a button does in empty space. That is one flow, and is then no evidence for any object.

use super::judges::answer::Answer;
use super::judges::chord::is_more_than_its_parts;
use super::trials::{Act, Trials};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::player::Player;
use crate::scene::effect::overlap;
use crate::scene::flow::{Approach, Change, Effect, Flow, Kind};

/// A press at nothing is made ten times in every app, so its answer is not waited for long.
pub const PATIENCE_FRAMES: u32 = 20;

pub async fn try_in_space(player: &mut Player, approach: Approach) -> Ruling {
    let mishaps = player.mishaps();
    let parts = approach.with.into_iter().flat_map(|with| [Some(with), approach.button]);
    let mut apart = Vec::new();
    for button in parts {
        let mut part = Trials::new(player, Kind::Global, Act::InSpace(Approach { button, with: None, ..approach }));
        part.take(player, 0, &[], PATIENCE_FRAMES).await;
        apart.append(&mut part.recordings);
    }
    let mut trials = Trials::new(player, Kind::Global, Act::InSpace(approach));
    if !trials.take(player, 0, &[], PATIENCE_FRAMES).await || player.mishaps() > mishaps {
        return Ruling::nothing([Reason::BrokeDown]);
    }
    if approach.with.is_some() && !is_more_than_its_parts(&trials.question, trials.last(), &apart) {
        return Ruling::nothing([]);
    }
    trials.await_aftermath(player).await;
    match trials.discover(player).await {
        Ok(answer) => record(player, approach, answer),
        Err(reasons) => Ruling::nothing(reasons),
    }
}

/// Both hands share a button's flow, unless they do different things with it.
pub fn record(player: &mut Player, approach: Approach, answer: Answer) -> Ruling {
    let buttons: Vec<_> = approach.with.into_iter().chain(approach.button).map(|button| button.to_string()).collect();
    let shared = format!("{}:{}", Kind::Global, buttons.join("+"));
    let turns = |effects: &[Effect]| effects.iter().any(|effect| effect.change == Change::Viewer);
    let id = match player.knowledge().flow(&shared) {
        Some(known) if known.flow.recipe.is_some_and(|recipe| recipe.approach.hand != approach.hand) => {
            let effects = &known.flow.effects;
            if known.works() && overlap(effects, &answer.states[0]) && !turns(effects) {
                return Ruling::worked([Reason::Known]);
            }
            format!("{shared}:{}", approach.hand)
        }
        _ => shared,
    };
    super::trials::adopt(player, Flow { id, ..Flow::new(Kind::Global, None, None) }, approach.into(), answer)
}

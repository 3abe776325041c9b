//! Panels: one mesh on which the app draws its controls, so that where it is pressed matters.

use super::judges::sieve::Question;
use super::trials::{Act, PATIENCE_FRAMES, Trials};
use crate::motion::gesture::{BLINK, FINISH, Gesture, Move, TAP_FRAMES};
use crate::motion::player::Player;
use crate::scene::catalog::Body;
use crate::scene::flow::{Button, Change, Kind, Reach, Recipe, Spot};
use crate::scene::frame::flags;

/// Neighbouring Fibonacci numbers make the lattice that leaves the smallest empty rectangles: about 3% of the face.
const SPOTS: u32 = 89;
const STRIDE: u32 = 55;
/// A ray at the very edge may miss.
const MARGIN: f64 = 0.03;
const QUICK_TAP: [Move; 4] = [Move::Press, Move::Wait(TAP_FRAMES / 2), Move::Release, BLINK];

/// Places spread evenly over a face, from the top down.
pub fn spots() -> impl Iterator<Item = Spot> {
    let share = |rank: u32| ((MARGIN + (1.0 - 2.0 * MARGIN) * f64::from(rank) / f64::from(SPOTS - 1)) * 100.0).round();
    (0..SPOTS).rev().map(move |row| [share(row * STRIDE % SPOTS) / 100.0, share(row) / 100.0])
}

/// Whether such a press might work elsewhere on the object than in its middle.
pub fn is_panel(player: &Player, body: &Body, recipe: Recipe) -> bool {
    (recipe.approach.reach, recipe.approach.button) == (Reach::Ray, Some(Button::Trigger))
        && player.scene.node(body.lead()).has(flags::CANVAS)
        && player.scene.is_hinted(body.lead())
}

/// Taps across a panel. Gives the first press that has an effect beyond the panel, or else the first that redraws it:
/// it is drawn again for a hover or a pressed look too, so that shows less than any other change.
pub async fn sweep<'a>(player: &mut Player, body: &'a Body, recipe: Recipe) -> Option<Trials<'a>> {
    let (approach, mishaps) = (recipe.approach, player.mishaps());
    let (question, mut stance) =
        (Question::new(Kind::Select, Some(&body.id)), player.come_to(body, approach, &[]).await);
    let mut redrawn_at = None;
    for spot in spots() {
        if player.is_cut_off() || player.mishaps() > mishaps || player.body(&body.id).is_none() {
            return None;
        }
        stance.aim.surface = player.place_of(body, spot);
        stance = player.stance(body, approach, stance.aim);
        player.make(approach, &[], &[Move::Glide(stance.engaged, 2), Move::Settle { quiet: 2, most: 20 }]).await;
        let mut tap = player.play(Gesture { approach, watched: &[body.lead()], moves: &QUICK_TAP }).await;
        if !question.credible(&tap).iter().any(|event| event.effect.is_evidence()) {
            continue;
        }
        player.play_on(&mut tap, &[FINISH]).await;
        let act = Act::OnObject(body, Recipe { spot: Some(spot), ..recipe });
        let is_beyond = |event: &&_| !question.is_about(event) || event.effect.change != Change::Content;
        if question.credible(&tap).iter().any(|event| !event.effect.passing && is_beyond(event)) {
            let (recordings, used) = (vec![tap], vec![stance.aim.direction]);
            return Some(Trials { recordings, used, stance: Some(stance), ..Trials::new(player, Kind::Select, act) });
        }
        redrawn_at = redrawn_at.or(Some(act));
    }
    let mut trials = Trials::new(player, Kind::Select, redrawn_at?);
    trials.take(player, 0, &[], PATIENCE_FRAMES).await.then_some(trials)
}

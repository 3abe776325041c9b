//! Presses, touches and dwells, and what came of them.

use glam::Vec3;

use super::linger::{await_calm, linger};
use super::panel::is_redrawing;
use super::stance::Stance;
use super::tester::Tester;
use super::watch::{Sign, Watch, effects, has_lasting, is_answer, overlaps, same_effect};
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Effect, Input, Reach, Recipe};

/// Under 300 ms, or pmndrs/xr counts no click.
pub const TAP_FRAMES: u32 = 6;
pub const HOLD_FRAMES: u32 = 45;
/// Gaze cursors fuse after 1.5 s unless the app says otherwise.
pub const DWELL_FRAMES: u32 = 170;

/// One clean press or touch, and what came of it.
pub struct Press {
    pub stance: Stance,
    pub watch: Watch,
    pub signs: Vec<Sign>,
    /// Objects that the input may have reached instead.
    pub bystanders: Vec<Body>,
}

/// `patience` is how many frames to wait for an answer; `dwell`, how long to hover first as a control.
pub async fn press(
    tester: &mut Tester,
    body: &Body,
    recipe: Recipe,
    used: &[Vec3],
    dwell: u32,
    patience: u32,
) -> Press {
    let approach = recipe.approach;
    let stance = tester.come_to(body, recipe, used).await;
    let lingers = recipe.long && approach.button.is_none() && approach.reach == Reach::Near;
    if lingers {
        await_calm(tester, body).await;
    }

    // A touch is watched from the poised pose back to the same, so that a hover cancels out.
    let early = approach.button.is_none().then(|| Watch::start(tester, approach));
    tester.engage(body, &stance).await;
    let hovering = Watch::start(tester, approach);
    tester.player.wait(dwell).await;
    let unprovoked = effects(&hovering.all_signs(tester));
    let watch = early.unwrap_or_else(|| Watch::start(tester, approach));
    let bystanders = tester.bystanders(body, approach);
    let mut fleeting = Vec::new();
    if approach.button.is_some() {
        tester.tap(approach, if recipe.long { HOLD_FRAMES } else { TAP_FRAMES }).await;
    } else if lingers {
        fleeting = linger(tester, body, &stance, &watch).await;
    } else {
        tester.player.wait(if approach.input == Input::Gaze { DWELL_FRAMES } else { 8 }).await;
        tester.disengage(&stance).await;
    }
    if is_answer(&watch.signs(tester, &body.meshes)) {
        tester.settle(12, 120).await;
    }
    // A button's own flash is often over long before its real effect begins.
    if !has_lasting(&watch.signs(tester, &body.meshes)) {
        tester.await_answer(patience).await;
    }
    let mut signs = Some(counted(tester, &watch, body, recipe)).filter(|signs| !signs.is_empty()).unwrap_or(fleeting);
    signs.retain(|sign| !unprovoked.iter().any(|effect| same_effect(effect, &sign.effect)));
    Press { stance, watch, signs, bystanders }
}

/// The signs that count for this kind of input. With no button, what reverts is a hover, and being pushed is physics.
fn counted(tester: &Tester, watch: &Watch, body: &Body, recipe: Recipe) -> Vec<Sign> {
    let signs = watch.signs(tester, &body.meshes);
    let pushed = |sign: &Sign| {
        sign.effect.change == Change::Transform && sign.effect.object == body.id && recipe.approach.reach == Reach::Near
    };
    let stays = |sign: &Sign| {
        sign.effect.change == Change::Sound && recipe.approach.reach == Reach::Near
            || !sign.effect.passing && !pushed(sign)
    };
    if recipe.approach.button.is_some() || signs.iter().any(stays) { signs } else { Vec::new() }
}

/// Whether a press did what the flow is known to do. An edited app may do something else, but if the flow once left
/// a lasting change, a mere flash is not enough.
pub fn satisfies(tester: &Tester, body: &Body, press: &Press, known: &[Effect]) -> bool {
    let lasting: Vec<_> = known.iter().filter(|effect| !effect.passing).cloned().collect();
    if overlaps(
        &press.signs,
        &lasting.iter().filter(|effect| effect.change == Change::Spawn).cloned().collect::<Vec<_>>(),
    ) {
        return true;
    }
    let moved_only = press.signs.iter().all(|sign| matches!(sign.effect.change, Change::Viewer | Change::Haptic));
    if moved_only && !overlaps(&press.signs, known) {
        return overlaps(&press.watch.stopped(tester), &lasting);
    }
    let is_only_a_look =
        |sign: &Sign| is_redrawing(sign, &body.id) && lasting.iter().any(|effect| effect.object != body.id);
    if lasting.is_empty() {
        is_answer(&press.signs)
    } else {
        press.signs.iter().any(|sign| !sign.effect.passing && !is_only_a_look(sign))
            || overlaps(&press.watch.stopped(tester), &lasting)
    }
}

//! Telling a touch whose effect passes, as a bell's swing or a drum's flash, from a hover, which passes too.

use super::stance::Stance;
use super::tester::Tester;
use super::watch::{Sign, Watch, effects, has_lasting, is_answer, overlaps};
use crate::scene::catalog::Body;
use crate::scene::frame::Role;

/// A swing may take this long to die down.
const LONGEST_FRAMES: u32 = 240;
/// And a flash this long to go off.
const LONGEST_STILL_FRAMES: u32 = 60;
const QUIET_FRAMES: u32 = 15;

/// Whether a brief touch changed something, and all is as it was again. What was pushed away is not pushed farther.
pub async fn is_worth_lingering(tester: &mut Tester, body: &Body, touch: &Watch) -> bool {
    let has_other_use = [Role::Select, Role::Manipulate, Role::Custom]
        .iter()
        .any(|&role| tester.player.scene.declares(body.lead(), role));
    if has_other_use || !is_answer(&touch.signs(tester, &body.meshes)) {
        return false;
    }
    await_calm(tester, body).await && !has_lasting(&touch.signs(tester, &body.meshes))
}

/// Lets the swing from an earlier touch die down, which would otherwise be taken for noise. Says whether it did.
pub async fn await_calm(tester: &mut Tester, body: &Body) -> bool {
    let is_calm = tester.await_rest(body, QUIET_FRAMES, LONGEST_FRAMES).await;
    if is_calm {
        tester.noise.acquit(&body.meshes);
    }
    is_calm
}

/// Keeps the hand in an object, and then draws it back. Gives what came and went while it stayed. A hover ends only
/// when the hand leaves, and one that the hand passed through on its way in shows again on its way out.
pub async fn linger(tester: &mut Tester, body: &Body, stance: &Stance, touch: &Watch) -> Vec<Sign> {
    // What begins later may have come by itself.
    let prompt = effects(&touch.signs(tester, &body.meshes));
    let mut still = 0;
    for _ in 0..LONGEST_FRAMES {
        tester.player.frame().await;
        still = if tester.is_astir() { 0 } else { still + 1 };
        if still == LONGEST_STILL_FRAMES || still == QUIET_FRAMES && !has_lasting(&touch.signs(tester, &body.meshes)) {
            break;
        }
    }
    let mut signs = touch.signs(tester, &body.meshes);
    let leaving = Watch::start(tester, stance.approach);
    tester.disengage(stance).await;
    tester.player.wait(QUIET_FRAMES).await;
    let on_leaving = effects(&leaving.all_signs(tester));
    signs.retain(|sign| {
        let sign = std::slice::from_ref(sign);
        still >= QUIET_FRAMES && !has_lasting(sign) && overlaps(sign, &prompt) && !overlaps(sign, &on_leaving)
    });
    signs
}

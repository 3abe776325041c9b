//! What reaches the headset, and what a frame costs.

use glam::Quat;

use super::{Outcome, symptom};
use crate::agents::disturbances::leave_and_return;
use crate::journal::settings::FrameBudget;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::player::Player;
use crate::motion::posture::{Pose, Posture};
use crate::report::text::number;
use crate::scene::frame::Census;
use crate::scene::inspection::Cost;

/// Yaw and pitch in degrees: all round, and then at the floor.
const WAYS: [(f32, f32); 5] = [(0.0, 0.0), (90.0, 0.0), (180.0, 0.0), (270.0, 0.0), (0.0, -60.0)];
const TURN_FRAMES: u32 = 4;
/// A view is blank if less of it than this differs from its commonest colour. A line of text or a few stars are more.
const LEAST_DETAIL: f32 = 0.0005;
/// The waits before each look round, for a fade and then for a loading screen to end.
const WAITS: [u32; 3] = [0, 180, 720];
/// A cost is far above another when it is more than twice that, and more by at least these.
const MARGIN: Cost = Cost { draw_calls: 50, triangles: 100_000 };

async fn census_toward(player: &mut Player, (yaw, pitch): (f32, f32), pixels: bool) -> Option<Census> {
    let rotation = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians());
    let posture = Posture { head: Pose { rotation, ..Posture::default().head }, ..Posture::default() };
    player.glide_all(&posture, TURN_FRAMES).await;
    player.census(pixels).await
}

pub(super) async fn look_round(player: &mut Player) -> Outcome {
    let mut last = Census::default();
    for wait in WAITS {
        player.dwell(wait).await;
        for way in WAYS {
            last = census_toward(player, way, true).await.unwrap_or_default();
            match last.detail {
                None => return Outcome::NotJudged,
                Some(detail) if detail >= LEAST_DETAIL => return Outcome::Passed,
                Some(_) => {}
            }
        }
    }
    let cause = match last {
        Census { canvas_calls: 1.., .. } => {
            "The app draws to the page's canvas, as post-processing does unless it is made for XR. Draw to the session's framebuffer, or render without the composer while presenting."
        }
        Census { cost: Cost { draw_calls: 0, .. }, .. } => {
            "The session's frames make no draw call. Render from the session's own loop, such as `renderer.setAnimationLoop`."
        }
        _ => {
            "Draw calls are made, and none shows. Check the lights, the camera's place and clipping planes, and any fade that never ends."
        }
    };
    let message = "The headset shows one flat colour in every direction, and still does 15 s later.";
    let symptom = symptom(FindingKind::BlankView, message.to_owned(), cause);
    // In AR the room shows through, and there may be nothing else until something is placed.
    let is_ar = player.knowledge().page.as_ref().is_some_and(|page| page.mode == "immersive-ar");
    if is_ar { Outcome::Doubtful(symptom) } else { Outcome::Failed(symptom) }
}

pub(super) async fn look_again(player: &mut Player) -> Outcome {
    if leave_and_return(player).await { look_round(player).await } else { Outcome::NotJudged }
}

/// Engines leave out what is not in view, so this is the most of any direction.
pub(super) async fn measure_cost(player: &mut Player) -> Option<Cost> {
    let mut most = Cost::default();
    for way in WAYS {
        most = most.max(census_toward(player, way, false).await?.cost);
    }
    player.stand_at_origin().await;
    Some(most)
}

/// Holds a cost against the user's budget, and against the scene file's figures.
pub fn excess(cost: Cost, promised: Option<Cost>, budget: Option<&FrameBudget>) -> Option<Box<Symptom>> {
    let over = |noun: &str, of: fn(Cost) -> u32, limit: Option<u32>| {
        let is_far_above = |&promised: &u32| of(cost) > promised.saturating_add(promised.max(of(MARGIN)));
        let limit = limit.filter(|&limit| of(cost) > limit).map(|limit| ("the budget is", limit));
        let (words, figure) = limit.or(promised.map(of).filter(is_far_above).map(|was| ("the scene file has", was)))?;
        Some(format!("A frame takes {} {noun}, where {words} {}.", number(of(cost) as usize), number(figure as usize)))
    };
    let calls =
        over("draw calls", |cost| cost.draw_calls, budget.and_then(|budget| budget.draw_calls)).map(|message| {
            (message, "Many small meshes are drawn one by one. Merge or instance them, and let them share materials.")
        });
    let triangles =
        over("triangles", |cost| cost.triangles, budget.and_then(|budget| budget.triangles)).map(|message| {
            (message, "A model is much finer than a headset needs. Simplify it, or give it levels of detail.")
        });
    calls.or(triangles).map(|(message, cause)| symptom(FindingKind::OverBudget, message, cause))
}

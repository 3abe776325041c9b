//! Driving a lever, a dial or a slider through its range.

use super::hold::{axes, regrip};
use super::stance::Stance;
use super::tester::Tester;
use crate::scene::catalog::Body;
use crate::scene::description::{point, vector};
use crate::scene::flow::Motion;
use crate::scene::live::farthest_shift;

const MOST_STRIDES: u32 = 14;
/// A control that has gone less far in all has not moved.
const DRIVEN_METRES: f32 = 0.012;

/// Drives a control through its range, and leaves the button down. If it moved, gives the motion that leaves it at the
/// end farther from where it began, since a door opens something only while it is open.
pub async fn drive(tester: &mut Tester, body: &Body, stance: &mut Stance, motion: Motion) -> Option<Motion> {
    // Which way turns a wheel depends on where it happens to be held.
    let across = axes(stance)
        .into_iter()
        .filter(|axis| matches!(motion, Motion::Shift(own) if vector(own).dot(*axis).abs() < 0.5));
    for motion in [motion].into_iter().chain(across.map(|axis| Motion::Shift(point(axis)))).collect::<Vec<_>>() {
        if tester.player.body(&body.id).is_none() || tester.player.is_cut_off() {
            break;
        }
        let mut moved = to_end(tester, body, stance, motion.reversed()).await;
        let first_end = remoteness(tester, body);
        moved += to_end(tester, body, stance, motion).await;
        if moved < DRIVEN_METRES {
            continue;
        }
        if first_end < remoteness(tester, body) * 2.0 + DRIVEN_METRES {
            return Some(motion);
        }
        to_end(tester, body, stance, motion.reversed()).await;
        return Some(motion.reversed());
    }
    None
}

/// Takes hold afresh and goes on until the control stops. Gives how far it moved.
async fn to_end(tester: &mut Tester, body: &Body, stance: &mut Stance, motion: Motion) -> f32 {
    let stride = if matches!(motion, Motion::Turn(_)) { 0.35 } else { 0.06 };
    regrip(tester, body, stance).await;
    let (hand, mut total, mut idle) = (stance.approach.hand, 0.0, 0);
    for _ in 0..MOST_STRIDES {
        let before = tester.snapshot(body);
        let pose = tester.player.moved(stance.approach, tester.player.pose(hand), motion, stride);
        tester.player.glide(hand, pose, 4).await;
        tester.player.wait(2).await;
        let moved = tester.movement(before).size();
        (total, idle) = (total + moved, if moved < 0.002 { idle + 1 } else { 0 });
        if idle == 2 {
            break;
        }
    }
    total
}

/// How far a body is from the pose in which it was first seen.
fn remoteness(tester: &Tester, body: &Body) -> f32 {
    let (scene, node) = (&tester.player.scene, tester.player.scene.node(body.lead()));
    let first = tester.first_poses.get(body.lead() as usize).unwrap_or(&node.pose);
    farthest_shift(first, &node.pose, &scene.shapes.bounds(node.state.geometry))
}

//! Driving a lever, a dial or a slider through its range.

use super::hold::regrip;
use super::judges::hold::DRIVEN_METRES;
use super::judges::sieve::Question;
use super::trials::{Showing, await_effects};
use crate::motion::gesture::{AFTERMATH, BLINK, Move};
use crate::motion::player::Player;
use crate::motion::player::stance::Stance;
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Effect, Kind, Motion};
use crate::scene::point::{point, vector};

const MOST_STRIDES: usize = 14;
const STRIDE_METRES: f32 = 0.06;
const STRIDE_RADIANS: f32 = 0.35;
/// A control that moves less than this in each of two strides is at its end.
const END_METRES: f32 = 0.002;

/// Takes hold afresh and goes on until the control stops, with the button left down. Says whether it moved.
async fn to_end(player: &mut Player, body: &Body, stance: &mut Stance, motion: Motion) -> bool {
    if player.body(&body.id).is_none() || player.is_cut_off() {
        return false;
    }
    regrip(player, body, stance).await;
    let stride = if matches!(motion, Motion::Turn(_)) { STRIDE_RADIANS } else { STRIDE_METRES };
    let (mut recording, mut sizes) = (player.begin(stance.approach, &[body.lead()]), Vec::new());
    while sizes.len() < MOST_STRIDES && !matches!(sizes[..], [.., a, b] if f32::max(a, b) < END_METRES) {
        let pose = player.moved(stance.approach, player.pose(stance.approach.hand), motion, stride);
        player.play_on(&mut recording, &[Move::Glide(pose, 4), BLINK, Move::Mark]).await;
        sizes.extend(recording.legs().last().map(|(from, to)| from.movement(to, 0).size()));
    }
    sizes.iter().sum::<f32>() >= DRIVEN_METRES
}

/// Drives a control to both ends, and leaves the button down. If it moved, gives the motion that leaves it at the end
/// farther from where it began, since a door opens something only while it is open.
pub async fn find_range(player: &mut Player, body: &Body, stance: &mut Stance, motion: Motion) -> Option<Motion> {
    // Which way turns a wheel depends on where it happens to be held.
    let across = stance
        .axes()
        .into_iter()
        .filter(|axis| matches!(motion, Motion::Shift(own) if vector(own).dot(*axis).abs() < 0.5));
    for motion in [motion].into_iter().chain(across.map(|axis| Motion::Shift(point(axis)))).collect::<Vec<_>>() {
        let went_back = to_end(player, body, stance, motion.reversed()).await;
        let first_end = player.scene.remoteness(body.lead());
        if !(to_end(player, body, stance, motion).await || went_back) {
            continue;
        }
        if first_end < player.scene.remoteness(body.lead()) * 2.0 + DRIVEN_METRES {
            return Some(motion);
        }
        to_end(player, body, stance, motion.reversed()).await;
        return Some(motion.reversed());
    }
    None
}

/// Drives a control to one end, lets go, and waits for what is `expected`, or with nothing for whatever may come.
/// Gives what lasted at the end of the drive or after it, if the control moved.
pub async fn drive(
    player: &mut Player,
    body: &Body,
    stance: &mut Stance,
    motion: Motion,
    expected: Option<&[Effect]>,
) -> Option<Showing> {
    let (question, mut recording) =
        (Question::new(Kind::Custom, Some(&body.id)), player.begin(stance.approach, &[body.lead()]));
    player.read_before(&mut recording, expected.unwrap_or_default());
    let has_moved = to_end(player, body, stance, motion).await;
    // A lever on a spring is at its end only while it is held.
    player.play_on(&mut recording, &[]).await;
    let is_own =
        |event: &crate::motion::recording::Event| question.is_about(event) && event.effect.change == Change::Transform;
    let held: Vec<_> = recording.events.iter().filter(|event| !event.effect.passing).cloned().collect();
    player.play_on(&mut recording, &[Move::Release, BLINK]).await;
    player.disengage(stance).await;
    if !has_moved {
        return None;
    }
    let later: Vec<_> = expected
        .iter()
        .copied()
        .flatten()
        .filter(|effect| !held.iter().any(|event| event.effect.is_like(effect)))
        .cloned()
        .collect();
    match expected {
        None => player.play_on(&mut recording, &[AFTERMATH]).await,
        Some(_) if later.is_empty() => player.play_on(&mut recording, &[]).await,
        Some(_) => await_effects(player, &question, &mut recording, &later, super::trials::PATIENCE_FRAMES).await,
    }
    recording.events.retain(|event| !event.effect.passing && !is_own(event));
    let is_new =
        |event: &&_| is_own(event) || !recording.events.iter().any(|later| later.effect.is_like(&event.effect));
    let mut held: Vec<_> = held.iter().filter(is_new).cloned().collect();
    // What comes with the drive has no moment to keep time with.
    held.iter_mut().for_each(|event| event.effect.after = None);
    recording.events.splice(0..0, held);
    Some(Showing::of(&question, &recording, expected.unwrap_or_default()))
}

//! XRintTest's baseline: a random move, turn or press every tenth of a second.

use glam::{Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::evidence::judges::hold::FOLLOW_METRES;
use crate::evidence::judges::sieve::Question;
use crate::motion::gesture::Move;
use crate::motion::player::Player;
use crate::motion::posture::{FRAMES_PER_SECOND, Posture};
use crate::motion::recording::{Recording, all_effects};
use crate::scene::effect::overlap;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Hand, Kind};

const TICK_FRAMES: u32 = FRAMES_PER_SECOND / 10;
/// A metre a second, and the wrist's share of that.
const STRIDE_METRES: f32 = 0.1;
const TURN_RADIANS: f32 = 0.35;
/// The chance in each tick of going back to the start.
const RETURN_CHANCE: f64 = 0.005;
const START_SPREAD_METRES: f32 = 1.5;
/// Ticks after a release in which an effect still counts as its answer.
const ANSWER_TICKS: u32 = 5;
/// A hand this near an object may be on it, and a control that has gone the second distance has been worked.
const REACH_METRES: f32 = 0.2;
const WORKED_METRES: f32 = 0.05;

/// A press that is under way or just over.
struct Pressing {
    /// It watches the object of each flow in `reached`.
    recording: Recording,
    /// Ticks until the release; then, below zero, since it.
    ticks_left: i32,
    /// The described flows whose object the hand or ray was on.
    reached: Vec<Flow>,
}

pub async fn wander(player: &mut Player, seconds: u32, seed: u32) {
    let mut random = Pcg32::seed_from_u64(seed.into());
    let hand = Hand::Right;
    let mut start = Posture::default();
    let offset = Vec3::new(random.random_range(-1.0..1.0), 0.0, random.random_range(-1.0..1.0)) * START_SPREAD_METRES;
    start.head.position += offset;
    start.hands[hand as usize].pose.position += offset;
    start.hands[hand as usize].pose.rotation = Quat::from_rotation_y(random.random_range(-3.1..3.1));
    player.glide_all(&start, 30).await;
    let mut pressing: Option<Pressing> = None;
    let end = player.now() + seconds * FRAMES_PER_SECOND;
    while player.now() < end && !player.is_cut_off() {
        let (mut next, mut touching) = (player.posture(), player.begin(Approach::default(), &[]));
        let axis = Vec3::AXES[random.random_range(0..3)] * if random.random() { 1.0 } else { -1.0 };
        let pose = &mut next.hands[hand as usize].pose;
        match random.random_range(0..3) {
            _ if random.random_bool(RETURN_CHANCE) => next = start,
            0 => {
                pose.position = (pose.position + axis * STRIDE_METRES)
                    .with_y((pose.position.y + axis.y * STRIDE_METRES).clamp(0.1, 2.2));
                next.head.position += axis.with_y(0.0) * STRIDE_METRES;
            }
            1 => pose.rotation = Quat::from_axis_angle(axis, TURN_RADIANS) * pose.rotation,
            _ if pressing.as_ref().is_none_or(|pressing| pressing.ticks_left < 0) => {
                let button = Some(if random.random() { Button::Trigger } else { Button::Squeeze });
                pressing = Some(
                    begin(
                        player,
                        Approach { input: player.input(), hand, button, ..Approach::default() },
                        random.random_range(1..=5),
                    )
                    .await,
                );
            }
            _ => {}
        }
        player.glide_all(&next, TICK_FRAMES).await;
        player.survey();
        if let Some(press) = &mut pressing {
            press.ticks_left -= 1;
            player.play_on(&mut press.recording, if press.ticks_left > 0 { &[] } else { &[Move::Release] }).await;
            recognise(player, press);
        }
        pressing.take_if(|press| press.ticks_left < -(ANSWER_TICKS as i32));
        player.update(&mut touching);
        recognise_pokes(player, &touching, hand);
    }
    player.release_all(hand);
}

fn open_flows(player: &Player) -> impl Iterator<Item = &Flow> {
    player.knowledge().flows.iter().filter(|known| !known.works()).map(|known| &known.flow)
}

fn is_reached(player: &Player, flow: &Flow, hand: Hand, by_ray: bool) -> bool {
    let (scene, (origin, direction)) = (&player.scene, player.ray(hand));
    let body = flow.object.as_ref().and_then(|id| player.body(id));
    body.is_some_and(|body| {
        by_ray && scene.cast_among(&body.meshes, origin, direction).is_some()
            || scene.gap(&body.meshes, origin) < REACH_METRES
    })
}

async fn begin(player: &mut Player, approach: Approach, ticks: i32) -> Pressing {
    let is_aimless = |flow: &Flow| matches!(flow.kind, Kind::Global | Kind::Teleport);
    let reached: Vec<_> = open_flows(player)
        .filter(|flow| is_aimless(flow) || is_reached(player, flow, approach.hand, true))
        .cloned()
        .collect();
    let lead = |flow: &Flow| flow.object.as_ref().and_then(|id| player.body(id)).map_or(0, |body| body.lead());
    let mut recording = player.begin(approach, &reached.iter().map(lead).collect::<Vec<_>>());
    player.play_on(&mut recording, &[Move::Press]).await;
    Pressing { recording, ticks_left: ticks, reached }
}

fn seen(recording: &Recording) -> Vec<Effect> {
    all_effects(Question::new(Kind::Global, None).credible(recording))
}

/// Credits each described flow whose own evidence has appeared. Random input is given the benefit of the doubt: one
/// direction is enough for a carry.
fn recognise(player: &mut Player, Pressing { recording, ticks_left, reached }: &Pressing) {
    let (seen, is_held) = (seen(recording), *ticks_left >= 0);
    for (watched, flow) in reached.iter().enumerate() {
        let movement = recording.marks[0].movement(&recording.end, watched);
        let those = |keep: &dyn Fn(&Effect) -> bool| -> Vec<_> {
            flow.effects.iter().filter(|effect| keep(effect)).cloned().collect()
        };
        let has_happened = match flow.kind {
            Kind::Manipulate => is_held && movement.shift.length() >= FOLLOW_METRES,
            Kind::Custom => is_held && movement.size() > WORKED_METRES,
            Kind::Socket | Kind::Fire => overlap(
                &seen,
                &those(&|effect| Some(&effect.object) != flow.object.as_ref() || effect.change == Change::Removal),
            ),
            Kind::Poke | Kind::Use | Kind::Place => false,
            Kind::Select | Kind::Teleport | Kind::Global => {
                let lasting = those(&|effect| !effect.passing);
                flow.recipe.is_none_or(|recipe| recipe.approach.button == recording.approach.button)
                    && overlap(&seen, if lasting.is_empty() { &flow.effects } else { &lasting })
            }
        };
        if has_happened && open_flows(player).any(|open| open.id == flow.id) {
            credit(player, flow, &seen);
        }
    }
}

fn credit(player: &mut Player, flow: &Flow, seen: &[Effect]) {
    let effects = seen.iter().filter(|seen| flow.effects.iter().any(|known| known.is_like(seen))).cloned().collect();
    player.activate(Flow { effects, then: Vec::new(), ..flow.clone() }, None);
}

fn recognise_pokes(player: &mut Player, recording: &Recording, hand: Hand) {
    let seen = seen(recording);
    let poked = open_flows(player).filter(|flow| {
        flow.kind == Kind::Poke && overlap(&seen, &flow.effects) && is_reached(player, flow, hand, false)
    });
    for flow in poked.cloned().collect::<Vec<_>>() {
        credit(player, &flow, &seen);
    }
}

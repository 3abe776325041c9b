//! XRintTest's baseline: a random move, turn or press every tenth of a second.

use glam::{Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::evidence::hold::{FOLLOW_METRES, Snapshot};
use crate::evidence::tester::Tester;
use crate::evidence::watch::{Watch, overlaps};
use crate::motion::controls::{Controls, FRAMES_PER_SECOND};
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

/// A press that is under way or just over.
struct Pressing {
    approach: Approach,
    watch: Watch,
    /// Ticks until the release; then, below zero, since it.
    ticks_left: i32,
    /// The described flows whose object the hand or ray was on, each with that object's pose.
    reached: Vec<(Flow, Option<Snapshot>)>,
}

pub async fn wander(tester: &mut Tester, seconds: u32, seed: u32) {
    let mut random = Pcg32::seed_from_u64(seed.into());
    let hand = Hand::Right;
    let mut start = Controls::default();
    let offset = Vec3::new(random.random_range(-1.0..1.0), 0.0, random.random_range(-1.0..1.0)) * START_SPREAD_METRES;
    start.head.position += offset;
    start.hands[hand as usize].pose.position += offset;
    start.hands[hand as usize].pose.rotation = Quat::from_rotation_y(random.random_range(-3.1..3.1));
    tester.player.glide_all(&start, 30).await;
    let mut pressing: Option<Pressing> = None;
    let mut touching = Watch::start(tester, Approach::default());
    let end = tester.player.now() + seconds * FRAMES_PER_SECOND;
    while tester.player.now() < end && !tester.player.is_cut_off() {
        let mut next = tester.player.controls;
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
                pressing = Some(begin(
                    tester,
                    Approach { input: tester.player.input, hand, button, ..Approach::default() },
                    random.random_range(1..=5),
                ));
            }
            _ => {}
        }
        tester.player.glide_all(&next, TICK_FRAMES).await;
        tester.survey();
        if let Some(press) = &mut pressing {
            press.ticks_left -= 1;
            tester.push(press.approach, press.ticks_left > 0);
            recognise(tester, press);
        }
        pressing.take_if(|press| press.ticks_left < -(ANSWER_TICKS as i32));
        recognise_pokes(tester, &touching, hand);
        touching = Watch::start(tester, Approach::default());
    }
    tester.player.release_all(hand);
}

fn open_flows(tester: &Tester) -> impl Iterator<Item = &Flow> {
    tester.knowledge.flows.iter().filter(|known| !known.works()).map(|known| &known.flow)
}

fn is_reached(tester: &Tester, flow: &Flow, hand: Hand, by_ray: bool) -> bool {
    let (scene, (origin, direction)) = (&tester.player.scene, tester.player.ray(hand));
    let body = flow.object.as_ref().and_then(|id| tester.player.body(id));
    body.is_some_and(|body| {
        by_ray && scene.cast_among(&body.meshes, origin, direction).is_some() || scene.gap(&body.meshes, origin) < 0.2
    })
}

fn begin(tester: &mut Tester, approach: Approach, ticks: i32) -> Pressing {
    let aimless = |flow: &Flow| matches!(flow.kind, Kind::Global | Kind::Teleport);
    let reached = open_flows(tester).filter(|flow| aimless(flow) || is_reached(tester, flow, approach.hand, true));
    let reached = reached
        .map(|flow| {
            (
                flow.clone(),
                flow.object.as_ref().and_then(|id| tester.player.body(id)).map(|body| tester.snapshot(&body)),
            )
        })
        .collect();
    let watch = Watch::start(tester, approach);
    tester.push(approach, true);
    Pressing { approach, watch, ticks_left: ticks, reached }
}

/// Credits each described flow whose own evidence has appeared. The baseline is given the benefit of the doubt: one
/// direction is enough for a carry.
fn recognise(tester: &mut Tester, press: &mut Pressing) {
    let signs = press.watch.all_signs(tester);
    let held = press.ticks_left >= 0;
    let happened = |(flow, before): &mut (Flow, Option<Snapshot>)| {
        let movement = before.map(|before| tester.movement(before)).unwrap_or_default();
        let on_others: Vec<Effect> = flow
            .effects
            .iter()
            .filter(|effect| Some(&effect.object) != flow.object.as_ref() || effect.change == Change::Removal)
            .cloned()
            .collect();
        match flow.kind {
            Kind::Manipulate => held && movement.shift.length() >= FOLLOW_METRES,
            Kind::Custom => held && movement.size() > 0.05,
            Kind::Socket | Kind::Fire => overlaps(&signs, &on_others),
            Kind::Poke => false,
            Kind::Select | Kind::Teleport | Kind::Global => {
                let lasting: Vec<_> = flow.effects.iter().filter(|effect| !effect.passing).cloned().collect();
                flow.recipe.is_none_or(|recipe| recipe.approach.button == press.approach.button)
                    && overlaps(&signs, if lasting.is_empty() { &flow.effects } else { &lasting })
            }
        }
    };
    for (flow, _) in press.reached.extract_if(.., happened).collect::<Vec<_>>() {
        tester.activate(flow, true);
    }
}

fn recognise_pokes(tester: &mut Tester, watch: &Watch, hand: Hand) {
    let poked = open_flows(tester).filter(|flow| {
        flow.kind == Kind::Poke
            && is_reached(tester, flow, hand, false)
            && overlaps(&watch.all_signs(tester), &flow.effects)
    });
    for flow in poked.cloned().collect::<Vec<_>>() {
        tester.activate(flow, true);
    }
}

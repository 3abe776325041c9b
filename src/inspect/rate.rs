//! Plays a flow at two frame rates, and compares how far it has moved things at equal times.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;

use super::{Outcome, symptom};
use crate::evidence::items::Items;
use crate::evidence::trials::{Act, Trials};
use crate::journal::symptom::FindingKind;
use crate::motion::gesture::{FINISH, Move};
use crate::motion::player::Player;
use crate::motion::posture::{Command, FRAMES_PER_SECOND};
use crate::motion::recording::frames_until;
use crate::scene::flow::{Change, Effect, Flow, Kind};
use crate::scene::frame::Handle;
use crate::scene::live::farthest_shift;
use crate::scene::naming::{family, plain_label};

const SLOW: u32 = 72;
const FAST: u32 = 120;
/// Each rate gets both presses of a switch, and then again.
const RATES: [u32; 8] = [SLOW, FAST, FAST, SLOW, FAST, SLOW, SLOW, FAST];
/// Later on, bounces make much of any small difference.
const WATCHED_FRAMES: u32 = 90;
/// An app with a fixed step is ahead or behind by up to one of those, and an input may just miss a frame.
const SLACK_FRAMES: usize = 2;
/// Two motions are alike if they are never further apart than this share of the whole way.
const TOLERANCE: f32 = 0.12;
const LEAST_METRES: f32 = 0.02;
const CAUSE: &str = "Something moves by a fixed amount in each frame. Multiply that by the frame's time, or step it from a fixed-step accumulator.";

/// How far a thing has travelled in each frame since the input began.
pub type Course = Vec<f32>;

/// The whole way, which is where a course stays once it has ended.
fn at(course: &Course, frame: usize) -> f32 {
    course.get(frame).or(course.last()).copied().unwrap_or_default()
}

/// The frame in which two courses are furthest apart, if that is more than timing explains.
pub fn parting(one: &Course, other: &Course) -> Option<usize> {
    let lead = |ahead: &Course, behind: &Course, frame: usize| at(ahead, frame) - at(behind, frame + SLACK_FRAMES);
    let gap = |frame: usize| lead(one, other, frame).max(lead(other, one, frame));
    let tolerance = at(one, usize::MAX).max(at(other, usize::MAX)) * TOLERANCE;
    let frames = (0..one.len().max(other.len())).filter(|&frame| gap(frame) > tolerance);
    frames.rev().max_by(|&a, &b| gap(a).total_cmp(&gap(b)))
}

#[derive(Debug, PartialEq)]
pub enum Likeness {
    Alike,
    /// With the seconds into the motion, and the metres by then at each rate.
    Apart(f32, [f32; 2]),
    /// Presses at one rate differ too, or there have been too few.
    Open,
}

/// Takes the courses of one thing at the slow rate and at the fast one.
pub fn likeness(slow: &[Course], fast: &[Course]) -> Likeness {
    let [slow, fast] =
        [slow, fast].map(|all| Vec::from_iter(all.iter().filter(|course| at(course, usize::MAX) > LEAST_METRES)));
    if slow.is_empty() && fast.is_empty()
        || slow.iter().any(|one| fast.iter().any(|other| parting(one, other).is_none()))
    {
        return Likeness::Alike;
    }
    let repeated = |courses: &[&Course]| {
        let has_twin =
            |&index: &usize| courses[index + 1..].iter().any(|other| parting(courses[index], other).is_none());
        (0..courses.len()).find(has_twin).map(|index| courses[index].clone())
    };
    let Some((slow, fast)) = repeated(&slow).zip(repeated(&fast)) else { return Likeness::Open };
    let frame = parting(&slow, &fast).unwrap_or_default();
    Likeness::Apart(frame as f32 / FRAMES_PER_SECOND as f32, [at(&slow, frame), at(&fast, frame)])
}

fn motions(flow: &Flow) -> impl Iterator<Item = &Effect> {
    let is_held = |effect: &Effect| flow.kind == Kind::Fire && flow.object.as_ref() == Some(&effect.object);
    flow.effects.iter().filter(move |effect| {
        matches!(effect.change, Change::Transform | Change::Spawn | Change::Viewer)
            && !effect.unprompted
            && !is_held(effect)
    })
}

pub(super) fn applies_to(flow: &Flow) -> bool {
    matches!(flow.kind, Kind::Select | Kind::Poke | Kind::Global | Kind::Fire)
        && !flow.once
        && motions(flow).next().is_some()
}

/// By which of the motions it is and by mesh, the metres that it went in each frame in which it moved.
type Log = BTreeMap<(usize, Handle), Vec<(u32, f32)>>;

fn keep_log(player: &mut Player, motions: Vec<Effect>) -> Rc<RefCell<Log>> {
    let log = Rc::<RefCell<Log>>::default();
    let mut travelled: Vec<_> = player.scene.nodes().map(|(_, node)| node.travelled).collect();
    let (written, mut area) = (log.clone(), player.world_from_tracking());
    player.onlooker = Some(Box::new(move |player| {
        let note = |is_it: &dyn Fn(&Effect) -> bool, mesh, metres| {
            if let Some(motion) = motions.iter().position(is_it) {
                written.borrow_mut().entry((motion, mesh)).or_default().push((player.now(), metres));
            }
        };
        let was = std::mem::replace(&mut area, player.world_from_tracking());
        note(
            &|effect| effect.change == Change::Viewer,
            0,
            farthest_shift(&was, &area, &Aabb::new(-Vec3::ONE, Vec3::ONE)),
        );
        for (mesh, node) in
            player.scene.nodes().filter(|(_, node)| node.changed_since(Change::Transform, player.now() - 1))
        {
            travelled.resize(travelled.len().max(mesh as usize + 1), 0.0);
            let metres = node.travelled - std::mem::replace(&mut travelled[mesh as usize], node.travelled);
            let is_it = |effect: &Effect| match effect.change {
                // One from a pool is first fetched from wherever it lay.
                Change::Spawn => node.jumped != player.now() && family(&plain_label(node)) == family(&effect.object),
                change => change == Change::Transform && player.catalog.label(&player.scene, mesh) == effect.object,
            };
            note(&is_it, mesh, metres);
        }
    }));
    log
}

/// That of the mesh which went furthest.
fn course(log: &Log, motion: usize, from: u32) -> Course {
    let of_mesh = |steps: &Vec<(u32, f32)>| -> Course {
        let by = |end: u32| steps.iter().filter(|(frame, _)| (from + 1..=end).contains(frame)).map(|step| step.1).sum();
        (from..from + WATCHED_FRAMES).map(by).collect()
    };
    let courses = log.range((motion, 0)..(motion + 1, 0)).map(|(_, steps)| of_mesh(steps));
    courses.max_by(|a, b| at(a, usize::MAX).total_cmp(&at(b, usize::MAX))).unwrap_or_default()
}

pub(super) async fn compare(player: &mut Player, items: &mut Items, flow: &Flow) -> Outcome {
    let (recipe, body) = (flow.recipe.unwrap_or_default(), flow.object.as_ref().and_then(|id| player.body(id)));
    let held = match body.as_ref().filter(|_| flow.kind == Kind::Fire) {
        Some(item) => items.take(player, &item.id).await,
        None => None,
    };
    let act = match (&held, &body) {
        (Some(held), _) => {
            Act::InHand(held, crate::scene::flow::Approach { button: recipe.approach.button, ..held.stance.approach })
        }
        (None, Some(_)) if flow.kind == Kind::Fire => return Outcome::NotJudged,
        (None, Some(body)) => Act::OnObject(body, recipe),
        (None, None) => Act::InSpace(recipe.approach),
    };
    let mut trials = Trials::new(player, flow.kind, act);
    let outcome = press_at_each_rate(player, flow, &mut trials).await;
    player.command(Command::Rate { hertz: FRAMES_PER_SECOND });
    trials.draw_back(player).await;
    if let Some(held) = &held {
        items.put_down(player, held).await;
    }
    outcome
}

async fn press_at_each_rate(player: &mut Player, flow: &Flow, trials: &mut Trials<'_>) -> Outcome {
    let motions: Vec<_> = motions(flow).cloned().collect();
    let mut courses = vec![[Vec::new(), Vec::new()]; motions.len()];
    for (press, hertz) in RATES.into_iter().enumerate() {
        player.command(Command::Rate { hertz });
        // Each press draws the same random numbers.
        trials.seed = Some(1u32.wrapping_sub(press as u32));
        let log = keep_log(player, motions.clone());
        let is_made = trials.take(player, 0, &[], 0).await;
        let rest = [Move::Wait(frames_until(&motions)), Move::Settle { quiet: 4, most: WATCHED_FRAMES }, FINISH];
        player.make(flow.recipe.unwrap_or_default().approach, &[], &rest).await;
        player.onlooker = None;
        if !is_made {
            break;
        }
        for (index, (motion, courses)) in motions.iter().zip(&mut courses).enumerate() {
            let from = trials.last().began() + frames_until([motion]).saturating_sub(WATCHED_FRAMES / 4);
            courses[usize::from(hertz == FAST)].push(course(&log.borrow(), index, from));
        }
        let each: Vec<_> = courses.iter().map(|[slow, fast]| likeness(slow, fast)).collect();
        if press > 0 && each.iter().all(|likeness| *likeness == Likeness::Alike) {
            return Outcome::Passed;
        }
        for (motion, likeness) in motions.iter().zip(each).filter(|_| press + 1 == RATES.len()) {
            if let Likeness::Apart(seconds, [slow, fast]) = likeness {
                let message = format!(
                    "{seconds:.1} s into {}, {} has travelled {slow:.2} m at {SLOW} frames a second, and {fast:.2} m at {FAST}.",
                    flow.id, motion.object
                );
                return Outcome::Failed(symptom(FindingKind::RateDependent, message, CAUSE));
            }
        }
    }
    Outcome::NotJudged
}

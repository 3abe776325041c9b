//! Takes one step: announces it, makes the attempt and records how it ended.

use glam::Vec3;

use crate::agents::disturbances::disturb;
use crate::agents::roster::Roster;
use crate::evidence::tester::Tester;
use crate::evidence::{fire, global, landing, probe, socket};
use crate::explore::random::wander;
use crate::journal::entry::{Entry, Picture, Verdict};
use crate::journal::step::Step;
use crate::motion::controls::{Command, Pose};
use crate::motion::movement::{facing, level};
use crate::oracles::response::check;
use crate::scene::description::vector;
use crate::scene::flow::{Flow, Hand, Kind};

/// Takes a step, after any of its needs that this scene has not seen done.
pub async fn take(tester: &mut Tester, roster: &Roster, step: &Step) -> Verdict {
    let flow = match step {
        Step::Perform { flow, .. } | Step::Disturb { flow: Some(flow), .. } => Some(flow.clone()),
        Step::Agent { agent, object } => {
            roster.agent(agent).and_then(|agent| agent.flows(&tester.knowledge, object.as_deref()).into_iter().next())
        }
        Step::Fire { object } | Step::Fit { object, .. } => Some(Flow::id_for(Kind::Manipulate, Some(object), None)),
        _ => None,
    };
    for need in flow.map(|flow| tester.knowledge.prerequisites(&flow)).unwrap_or_default() {
        let met = tester.knowledge.flow(&need).is_none_or(|known| tester.is_in_effect(&known.flow));
        if !met
            && attempt(tester, roster, &Step::Perform { flow: need, thorough: false }, true).await != Verdict::Worked
        {
            return attempt(tester, roster, step, false).await;
        }
    }
    attempt(tester, roster, step, true).await
}

/// The object that a step is aimed at.
pub fn subject(tester: &Tester, step: &Step) -> Option<String> {
    match step {
        Step::Perform { flow, .. } => tester.knowledge.flow(flow)?.flow.object.clone(),
        _ => step.object().map(str::to_owned),
    }
}

async fn attempt(tester: &mut Tester, roster: &Roster, step: &Step, ready: bool) -> Verdict {
    tester.record(Entry::Attempt { at: tester.player.seconds(), step: step.clone() });
    tester.player.subject = subject(tester, step);
    tester.contacts.clear();
    let verdict =
        if ready && !tester.player.is_cut_off() { act(tester, roster, step).await } else { Verdict::NotJudged };
    for hand in Hand::BOTH {
        tester.player.release_all(hand);
    }
    // If this step has killed the render loop, that must be known before the next is blamed for it.
    tester.player.wait_until(120, |player| !player.missed_last_frame() || player.is_cut_off()).await;
    tester.survey();
    let path = tester.player.take_path();
    tester.record(Entry::Outcome { at: tester.player.seconds(), verdict, path });
    verdict
}

async fn act(tester: &mut Tester, roster: &Roster, step: &Step) -> Verdict {
    if let Some(item) = tester.left_out.take_if(|item| !matches!(step, Step::Fit { object, .. } if object == item)) {
        tester.tidy(&item).await;
        tester.contacts.clear();
    }
    let aimed_at = match step {
        Step::Agent { .. } => None,
        Step::Fit { target, .. } => Some(target.as_str()),
        _ => step.object(),
    };
    let body = aimed_at.and_then(|id| tester.player.body(id));
    if aimed_at.is_some() && body.is_none() {
        return Verdict::Absent;
    }
    match (step, &body) {
        (Step::Press { approach }, _) => global::try_in_space(tester, *approach).await,
        (Step::Probe { approach, .. }, Some(body)) => probe::probe(tester, body, *approach).await,
        (Step::Fire { object }, _) => fire::try_firing(tester, object).await,
        (Step::Fit { object, .. }, Some(receptacle)) => socket::try_fitting(tester, object, receptacle).await,
        (Step::Land { approach, .. }, surface) => landing::try_landing(tester, surface.as_ref(), *approach).await,
        (Step::Perform { flow, thorough }, _) => match tester.knowledge.flow(flow).cloned() {
            Some(known) => check(tester, &known, *thorough).await,
            None => Verdict::NotJudged,
        },
        (Step::Disturb { disturbance, flow }, _) => {
            let flow = flow.as_ref().and_then(|id| tester.knowledge.flow(id)).map(|known| known.flow.clone());
            disturb(tester, *disturbance, flow.as_ref()).await
        }
        (Step::Agent { agent, object }, _) => match roster.agent(agent) {
            Some(agent) => crate::agents::run(tester, agent, roster.own.contains(&agent.name), object.as_deref()).await,
            None => Verdict::NotJudged,
        },
        (Step::Wander { seconds, seed }, _) => {
            wander(tester, *seconds, *seed).await;
            Verdict::NotJudged
        }
        _ => Verdict::NotJudged,
    }
}

/// Looks at an object, or with none straight ahead, and keeps the view if `draw` is set. The head moves either way, so
/// that a replay without pictures keeps the same time.
pub async fn photograph(tester: &mut Tester, object: Option<&str>, draw: bool) {
    let player = &tester.player;
    let live = object
        .and_then(|id| player.body(id))
        .map(|body| (player.scene.bounds(&body.meshes), tester.aim(&body, &[]).direction));
    let described = || {
        object
            .and_then(|id| player.catalog.object(id))
            .and_then(|object| Some((object.bounds()?, vector(object.position?) - tester.viewpoint)))
    };
    let (home, mut there, mut radius) = (player.controls, player.controls, None);
    if let Some((bounds, direction)) =
        live.or_else(described).filter(|(bounds, _)| bounds.extents().max_element() < 4.0)
    {
        let reach = bounds.half_extents().length();
        let eye = bounds.center() - level(direction) * (reach * 2.5).max(0.8) + Vec3::Y * 0.3;
        there.head = Pose {
            position: player.tracking_point(eye),
            rotation: facing(player.tracking_vector(bounds.center() - eye)),
        };
        // With a field of view of 90 degrees, half the picture's height is as long as the distance.
        radius = Some(crate::evidence::stance::metres((reach * 1.2 / eye.distance(bounds.center()) / 2.0).max(0.04)));
    }
    tester.player.glide_all(&there, 8).await;
    if draw {
        tester.player.command(Command::Picture);
    }
    tester.player.wait(4).await;
    if let Some(data) = tester.player.picture.take() {
        tester.record(Entry::Picture { picture: Picture { data, radius } });
    }
    tester.player.glide_all(&home, 8).await;
}

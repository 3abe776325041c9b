//! Carries out an agent's action while its net looks on, and turns failed effectors into symptoms.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;

use super::definition::{Action, Agent, Transition};
use super::monitor::Monitor;
use super::sensing::Senses;
use crate::evidence::hold::follows_hand;
use crate::evidence::items::{FALL, Items};
use crate::evidence::landing::{MOST_SPOTS, land_at, land_on};
use crate::evidence::perform::{Manner, Outcome, perform};
use crate::journal::entry::Entry;
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::player::{Cue, Player};
use crate::motion::posture::{FRAMES_PER_SECOND, level};
use crate::oracles::recipes::recipes;
use crate::oracles::response::Checker;
use crate::scene::catalog::Body;
use crate::scene::description::{Release, Rest, vector};
use crate::scene::flow::{Flow, Kind};
use crate::scene::read::choices;

/// `own` is set for a user's agent, whose every expectation is a description of the app.
pub async fn run(
    player: &mut Player,
    items: &mut Items,
    checker: &mut Checker,
    agent: &Agent,
    own: bool,
    subject: Option<&str>,
) -> Ruling {
    let ids = agent.flows(player.knowledge(), subject);
    let conditions =
        agent.transitions.iter().flat_map(|transition| transition.effector.iter().chain([&transition.sensor]));
    let named: Vec<_> = conditions.flat_map(|condition| condition.objects()).chain(subject).collect();
    if let Some(mistake) = unknown_name(player, &ids, &named) {
        return not_judged(player, agent, own, &mistake);
    }
    let flows: Vec<_> =
        ids.iter().filter_map(|id| player.knowledge().flow(id)).map(|known| known.flow.clone()).collect();
    let body = subject.and_then(|id| player.body(id));
    if let (Some(subject), None) = (subject, &body) {
        return Ruling::absent(subject);
    }
    player.dwell((agent.parameters.delay.unwrap_or(0.0) * FRAMES_PER_SECOND as f32) as u32).await;
    let expected = Expected::of(player, subject);
    let senses = Senses {
        subject: subject.map(str::to_owned),
        parameters: agent.parameters,
        bodies: named.iter().map(|&id| (id.to_owned(), None)).collect(),
        home: body.as_ref().map(|body| items.home_of(player, body)),
        limits: expected.bounded.then(|| surfaces(player)),
        finished: false,
    };
    let monitor = Rc::new(RefCell::new(Monitor::new(agent, senses, player)));
    let onlooker = monitor.clone();
    player.onlooker = Some(Box::new(move |player| onlooker.borrow_mut().observe(player)));
    let mishaps = player.mishaps();
    let acted = act(player, items, checker, agent, &flows, body.as_ref()).await;
    monitor.borrow_mut().senses.finished = true;
    player.wait(3).await;
    player.wait_until(200 * FRAMES_PER_SECOND, |_| !monitor.borrow().is_waiting()).await;
    player.onlooker = None;
    if !acted || player.mishaps() > mishaps {
        return not_judged(player, agent, own, "its action could not be carried out.");
    }
    let counts = monitor.borrow().counts();
    let failed: Vec<_> = agent
        .transitions
        .iter()
        .zip(&counts)
        .filter(|(_, count)| count.failed > 0)
        .map(|(transition, _)| transition)
        .collect();
    let checked = agent
        .transitions
        .iter()
        .zip(&counts)
        .any(|(transition, count)| transition.effector.is_some() && count.passed + count.failed > 0);
    player.record(Entry::Net { agent: agent.name.clone(), transitions: counts });
    // Later failures in one attempt follow from the first.
    if let Some(transition) = failed.first() {
        let symptom = symptom(agent, transition, subject);
        let contradicts = own || expected.is_contradicted_by(symptom.kind, &agent.action);
        player.report(Symptom {
            contradicts,
            flow: ids.first().cloned().filter(|_| subject.is_some() && flows[0].object.as_deref() == subject),
            ..symptom
        });
        return Ruling::nothing([Reason::Done]);
    }
    if let (Action::Drop { .. }, Some(item)) = (&agent.action, subject)
        && expected.rest != Some(Rest::Lands)
    {
        items.tidy(player, item).await;
    }
    if checked { Ruling::worked([]) } else { not_judged(player, agent, own, "none of its sensors fired.") }
}

fn not_judged(player: &mut Player, agent: &Agent, own: bool, reason: &str) -> Ruling {
    if own {
        player.record(Entry::Notice { text: format!("The agent \"{}\" checked nothing: {reason}", agent.name) });
    }
    Ruling::not_judged(Reason::Impossible)
}

fn unknown_name(player: &Player, flows: &[String], objects: &[&str]) -> Option<String> {
    let knowledge = player.knowledge();
    let flow = flows.iter().find(|id| knowledge.flow(id).is_none()).map(|id| {
        format!("there is no flow {id:?}. {}", choices(id, knowledge.flows.iter().map(|known| known.flow.id.as_str())))
    });
    let object = objects
        .iter()
        .find(|id| !knowledge.objects.contains_key(**id))
        .map(|id| format!("there is no object {id:?}. {}", choices(id, knowledge.objects.keys().map(String::as_str))));
    flow.or(object).or(flows.is_empty().then(|| "no flow fits its action.".to_owned()))
}

fn symptom(agent: &Agent, transition: &Transition, subject: Option<&str>) -> Symptom {
    let object = subject.or(transition.effector.as_ref().and_then(|effector| effector.objects().first().copied()));
    let effector = transition.effector.as_ref().map(ToString::to_string).unwrap_or_default();
    let within = if transition.within > 0.0 { format!(" within {} s", transition.within) } else { String::new() };
    let message = match &transition.message {
        Some(message) => message.replace("{object}", object.unwrap_or("the object")),
        None => format!("Expected that when {}, {effector}{within}. That did not happen.", transition.sensor),
    };
    Symptom {
        agent: Some(agent.name.clone()),
        ..Symptom::new(transition.finding.unwrap_or(FindingKind::Assertion), object, message)
    }
}

/// What the scene file, or this run so far, says of the subject.
struct Expected {
    release: Option<Release>,
    rest: Option<Rest>,
    bounded: bool,
    solid: bool,
}

impl Expected {
    fn of(player: &Player, subject: Option<&str>) -> Self {
        let (object, landings) =
            (subject.and_then(|id| player.knowledge().objects.get(id)), &player.knowledge().landings);
        let solid = landings.solids.iter().any(|solid| Some(solid.as_str()) == subject);
        Self {
            release: object.and_then(|object| object.release),
            rest: object.and_then(|object| object.rest),
            bounded: landings.bounded,
            solid,
        }
    }

    fn is_contradicted_by(&self, kind: FindingKind, action: &Action) -> bool {
        match kind {
            FindingKind::Stuck => self.release.is_some_and(|release| release != Release::Never),
            FindingKind::FellThrough => self.rest.is_some_and(|rest| rest != Rest::Falls),
            FindingKind::NoCollision => matches!(self.rest, Some(Rest::Lands | Rest::Returns)),
            FindingKind::TeleportOutOfBounds => self.bounded,
            FindingKind::TeleportIntoObject => self.solid,
            // Nothing says that an item can go just anywhere.
            _ => !matches!(action, Action::Move { .. }),
        }
    }
}

fn surfaces(player: &Player) -> Vec<Body> {
    let teleports = player.knowledge().flows.iter().filter(|known| known.flow.kind == Kind::Teleport);
    teleports.filter_map(|known| player.body(known.flow.object.as_ref()?)).collect()
}

/// Says whether the action was carried out.
async fn act(
    player: &mut Player,
    items: &mut Items,
    checker: &mut Checker,
    agent: &Agent,
    flows: &[Flow],
    body: Option<&Body>,
) -> bool {
    let (Some(flow), distance) = (flows.first(), agent.parameters.distance()) else { return false };
    let recipe = recipes(player, flow, false).first().copied().unwrap_or_default();
    match (&agent.action, body) {
        (Action::Perform { .. }, _) => perform_all(player, items, checker, flows).await,
        (_, None) => false,
        (Action::Select { .. }, Some(_)) => {
            // Some toolkits spend a hand's first press on giving it the pointer.
            let (mut used, manner) = (Vec::new(), Manner::default());
            if matches!(perform(player, items, flow, recipe, &mut used, manner).await, Outcome::Failed(..)) {
                perform(player, items, flow, recipe, &mut used, manner).await;
            }
            true
        }
        (Action::Grab { .. } | Action::Move { .. } | Action::Drop { .. }, Some(body)) => {
            let Some(held) = items.take_with(player, &body.id, recipe.approach).await else { return false };
            if let Action::Drop { .. } = agent.action {
                held.carry(player, items.drop_point(player, &held, distance)).await;
                held.let_go(player).await;
                let stuck = held.withdraw(player).await;
                held.make(player, &[FALL]).await;
                items.spoil_if(stuck || items.is_lost(player, body));
                return !stuck;
            }
            if let Action::Move { to, .. } = agent.action {
                // An item that slides on a board or a wall can only go some of these ways.
                let nearby = held.stance.axes().map(|axis| items.home_of(player, body) + axis * 0.3);
                let mut place = Vec3::ZERO;
                for candidate in to.map_or(nearby.to_vec(), |to| vec![vector(to)]) {
                    place = candidate;
                    held.carry(player, place).await;
                    if player.centre(body).distance(place) <= distance {
                        break;
                    }
                }
                player.cue(&body.id, Cue::Delivered(place));
                player.wait(3).await;
                if to.is_some() {
                    held.let_go(player).await;
                    return true;
                }
            } else {
                follows_hand(player, body, &held.stance).await;
            }
            items.put_down(player, &held).await;
            true
        }
        (Action::Teleport, Some(surface)) => {
            let mut landed = true;
            for _ in 0..agent.parameters.attempts().min(10) {
                landed &= land_on(player, Some(surface), recipe.approach, MOST_SPOTS).await.is_some();
            }
            landed
        }
        (Action::TeleportBeyond, Some(_)) => {
            let surfaces = surfaces(player);
            let area =
                player.scene.bounds(&surfaces.iter().flat_map(|surface| surface.meshes.clone()).collect::<Vec<_>>());
            let mut refused = player.stands_on(None);
            // A player who starts off the surfaces would be blamed for standing there.
            if !player.stands_on(Some(&surfaces)) {
                land_on(player, body, recipe.approach, MOST_SPOTS).await;
                refused = player.stands_on(Some(&surfaces));
            }
            if !refused {
                return false;
            }
            for outward in [Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Z].into_iter().take(agent.parameters.attempts()) {
                let spot = (area.center() + outward * (area.half_extents() + distance))
                    .with_y(area.maxs.y.min(player.floor_level() + 0.3));
                land_at(player, recipe.approach, spot, outward, distance + 0.4).await;
                refused = player.stands_on(Some(&surfaces));
                if !refused {
                    break;
                }
            }
            player.record(Entry::Landing { solid: None, refused });
            true
        }
        (Action::TeleportInto { .. }, Some(solid)) => {
            let bounds = player.scene.bounds(&solid.meshes);
            let is_inside =
                |player: &Player, at: Vec3| player.scene.encloses(&solid.meshes, at.with_y(player.floor_level() + 0.5));
            if !is_inside(player, bounds.center()) || is_inside(player, player.head()) {
                return false;
            }
            let toward = level(bounds.center() - player.viewpoint());
            let heading = if toward.x.abs() / bounds.extents().x > toward.z.abs() / bounds.extents().z {
                Vec3::X * toward.x.signum()
            } else {
                Vec3::Z * toward.z.signum()
            };
            let spot = bounds.center().with_y(player.floor_level());
            land_at(player, recipe.approach, spot, heading, bounds.half_extents().dot(heading.abs()) + 0.6).await;
            player.record(Entry::Landing { solid: Some(solid.id.clone()), refused: !is_inside(player, player.head()) });
            true
        }
    }
}

async fn perform_all(player: &mut Player, items: &mut Items, checker: &mut Checker, flows: &[Flow]) -> bool {
    for flow in flows {
        for id in player.knowledge().prerequisites(&flow.id).into_iter().chain([flow.id.clone()]) {
            let Some(known) = player
                .knowledge()
                .flow(&id)
                .cloned()
                .filter(|known| id == flow.id || !items.is_in_effect(player, &known.flow))
            else {
                continue;
            };
            // Whether the flow itself did the right thing is for the net to say.
            if !checker.check(player, items, &known, false).await.has_worked() && id != flow.id {
                return false;
            }
        }
    }
    true
}

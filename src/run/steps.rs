//! Takes one step: announces it, makes the attempt and records how it ended.

use glam::Vec3;

use crate::agents::disturbances::disturb;
use crate::agents::roster::Roster;
use crate::evidence::items::Items;
use crate::evidence::{fire, global, landing, place, probe, socket, stretch, strokes};
use crate::explore::random::wander;
use crate::explore::routes::{Position, is_met};
use crate::inspect::Inspector;
use crate::journal::entry::{Entry, Picture, Verdict};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::motion::posture::{Pose, facing, level};
use crate::oracles::conditions::{keep_up, let_up};
use crate::oracles::response::Checker;
use crate::scene::flow::{Flow, Hand, Kind};
use crate::scene::point::{metres, vector};

/// A render loop that has missed a frame gets this long to come back, or to be known for dead.
const REVIVAL_FRAMES: u32 = 120;
/// A flow may not lead where it once did, so the way is worked out afresh after each, this many times.
const MOST_LEGS: usize = 8;
/// Anything larger is pictured from where the player stands.
const LARGEST_SUBJECT_METRES: f32 = 4.0;

/// The parts that an episode's steps are taken with. Each keeps its own state.
pub struct Cast {
    pub player: Player,
    pub items: Items,
    pub checker: Checker,
    pub roster: Roster,
    pub inspector: Inspector,
    /// A step has put something on offer since this was last cleared.
    pub has_revealed: bool,
}

impl Cast {
    /// A patient one waits long for late effects, even where none are expected.
    pub fn new(player: Player, settings: &Settings, is_patient: bool) -> Self {
        Self {
            player,
            items: Items::default(),
            checker: Checker::new(is_patient, settings.update),
            roster: Roster::of(settings),
            inspector: Inspector::new(settings),
            has_revealed: false,
        }
    }

    /// Takes a step, after any of its needs that this scene has not seen done.
    pub async fn take(&mut self, step: &Step) -> Verdict {
        let unmet = self.meet_needs(step).await;
        self.attempt(step, unmet).await
    }

    /// Gives the first need that did not work.
    pub async fn meet_needs(&mut self, step: &Step) -> Option<String> {
        let flow = self.flow_of(step)?;
        for need in self.player.knowledge().prerequisites(&flow.id) {
            let Some(need) = self.player.knowledge().flow(&need).map(|known| known.flow.clone()) else { continue };
            if is_met(&self.player, &self.items, &need, &flow) {
                continue;
            }
            // A passage that lies behind the player has been gone through, whether or not that was noted.
            if !self.go_to(&need).await
                && self.player.knowledge().is_passage(&need)
                && !Position::of(&self.player).lacks(flow.object.as_deref().unwrap_or_default())
            {
                continue;
            }
            // A second press shows nothing where the first has left things as it wants them.
            if self.attempt(&Step::Perform { flow: need.id.clone(), thorough: false }, None).await != Verdict::Worked
                && !(need.kind.is_press() && self.player.knowledge().done_in_scene(&need.id))
            {
                return Some(need.id);
            }
        }
        self.go_to(&flow).await;
        None
    }

    /// The flow that a step is made of, or begins with.
    pub fn flow_of(&self, step: &Step) -> Option<Flow> {
        let knowledge = self.player.knowledge();
        let id = match step {
            Step::Perform { flow, .. }
            | Step::Disturb { flow: Some(flow), .. }
            | Step::Inspect { flow: Some(flow), .. } => flow.clone(),
            Step::Agent { agent, object } => {
                self.roster.agent(agent)?.flows(knowledge, object.as_deref()).into_iter().next()?
            }
            Step::Fire { object }
            | Step::Steer { object }
            | Step::Stretch { object }
            | Step::Fit { object, .. }
            | Step::Use { object, .. } => Flow::id_for(Kind::Manipulate, Some(object), None),
            // What is known of its object is where to find it.
            _ => {
                return step
                    .object()
                    .map(|object| Flow { id: String::new(), ..Flow::new(Kind::Select, Some(object), None) });
            }
        };
        knowledge.flow(&id).map(|known| known.flow.clone())
    }

    /// Goes to the place where a flow's objects are. Says whether the player is there.
    pub async fn go_to(&mut self, flow: &Flow) -> bool {
        let mut taken = Vec::new();
        while taken.len() < MOST_LEGS {
            let Some(there) = Position::of(&self.player).at(&Vec::from_iter(flow.objects())) else { break };
            let Some(leg) = there.way.first().map(|leg| leg.id.clone()) else { return true };
            let step = Step::Perform { flow: leg, thorough: false };
            if taken.contains(&step) || self.attempt(&step, None).await != Verdict::Worked {
                break;
            }
            taken.push(step);
        }
        false
    }

    pub async fn attempt(&mut self, step: &Step, unmet: Option<String>) -> Verdict {
        self.player.record(Entry::Attempt { at: self.player.seconds(), step: step.clone() });
        self.player.attempt.subject = subject(&self.player, step);
        let offer = self.player.offer();
        let Ruling { verdict, mut reasons } = match unmet {
            Some(flow) => Ruling::not_judged(Reason::Unmet { flow }),
            None if self.player.is_cut_off() => Ruling::not_judged(Reason::BrokeDown),
            None => self.act(step).await,
        };
        let player = &mut self.player;
        for hand in Hand::BOTH {
            player.release_all(hand);
        }
        // If this step has killed the render loop, that must be known before the next is blamed for it.
        player.wait_until(REVIVAL_FRAMES, |player| !player.missed_last_frame() || player.is_cut_off()).await;
        player.survey();
        let is_answer =
            |reason: &Reason| matches!(reason, Reason::Known | Reason::PartOf { .. } | Reason::Other { .. });
        let attempt = player.close_attempt(verdict == Verdict::Worked || reasons.iter().any(is_answer));
        if let Some(missed) = attempt
            .contacts
            .first()
            .filter(|_| verdict == Verdict::Nothing && !attempt.contacts.iter().any(|contact| contact.met))
        {
            reasons.insert(0, Reason::Missed { object: missed.object.clone() });
        }
        self.has_revealed |= player.note_revealed(&offer);
        player.record(Entry::Outcome { at: player.seconds(), verdict, reasons, path: attempt.path });
        verdict
    }

    async fn act(&mut self, step: &Step) -> Ruling {
        let Self { player, items, checker, roster, inspector, .. } = self;
        items.tidy_up(player, if let Step::Fit { object, .. } = step { Some(object) } else { None }).await;
        if let Step::Probe { object, approach } = step
            && player.catalog.is_recurring(object)
        {
            return probe::probe_recurring(player, object, *approach).await;
        }
        let aimed_at = match step {
            Step::Agent { .. } => None,
            Step::Fit { target, .. } | Step::Use { target, .. } => Some(target.as_str()),
            _ => step.object(),
        };
        let body = aimed_at.and_then(|id| player.body(id));
        if let (Some(id), None) = (aimed_at, &body) {
            return Ruling::absent(id);
        }
        let known = |id: &String| player.knowledge().flow(id).cloned();
        match (step, &body) {
            (Step::Press { approach }, _) => global::try_in_space(player, *approach).await,
            (Step::Probe { approach, .. }, Some(body)) => probe::probe(player, items, body, *approach).await,
            (Step::Fire { object }, _) => fire::try_firing(player, items, object, false).await,
            (Step::Steer { object }, _) => fire::try_firing(player, items, object, true).await,
            (Step::Stretch { object }, _) => stretch::try_stretching(player, items, object).await,
            (Step::Meanwhile { flow, approach, .. }, Some(body)) => {
                if !keep_up(player, items, flow, approach.hand.other()).await {
                    return Ruling::not_judged(Reason::Unmet { flow: flow.clone() });
                }
                let ruling = probe::probe(player, items, body, *approach).await;
                let_up(player).await;
                ruling
            }
            (Step::Use { object, stroke, .. }, Some(target)) => {
                strokes::try_using(player, items, object, target, *stroke).await
            }
            (Step::Place { surface }, _) => place::try_placing(player, *surface).await,
            (Step::Roam { .. }, Some(surface)) => landing::roam(player, surface).await,
            (Step::Fit { object, .. }, Some(receptacle)) => {
                socket::try_fitting(player, items, object, receptacle).await
            }
            (Step::Land { approach, .. }, surface) => landing::try_landing(player, surface.as_ref(), *approach).await,
            (Step::Perform { flow, thorough }, _) => match known(flow) {
                Some(known) => checker.check(player, items, &known, *thorough).await,
                None => Ruling::not_judged(Reason::Impossible),
            },
            (Step::Disturb { disturbance, flow }, _) => {
                let flow = flow.as_ref().and_then(known).map(|known| known.flow);
                checker.forget_the_used_up(player);
                disturb(player, items, *disturbance, flow.as_ref()).await
            }
            (Step::Inspect { check, flow }, _) => {
                inspector.inspect(player, items, checker, *check, flow.as_deref()).await
            }
            (Step::Agent { agent, object }, _) => match roster.agent(agent) {
                Some(agent) => {
                    crate::agents::run(
                        player,
                        items,
                        checker,
                        agent,
                        roster.own.contains(&agent.name),
                        object.as_deref(),
                    )
                    .await
                }
                None => Ruling::not_judged(Reason::Impossible),
            },
            (Step::Wander { seconds, seed }, _) => {
                wander(player, *seconds, *seed).await;
                Ruling::not_judged(Reason::Done)
            }
            _ => Ruling::not_judged(Reason::Impossible),
        }
    }
}

/// The object that a step is aimed at.
pub fn subject(player: &Player, step: &Step) -> Option<String> {
    match step {
        Step::Perform { flow, .. } | Step::Inspect { flow: Some(flow), .. } => {
            player.knowledge().flow(flow)?.flow.object.clone()
        }
        _ => step.object().map(str::to_owned),
    }
}

/// Keeps a picture in the journal.
pub async fn photograph(player: &mut Player, object: Option<&str>, draw: bool) {
    if let Some(picture) = picture(player, object, draw).await {
        player.record(Entry::Picture { picture });
    }
}

/// Looks at an object, or with none straight ahead, and gives the view if `draw` is set.
pub async fn picture(player: &mut Player, object: Option<&str>, draw: bool) -> Option<Picture> {
    let live = object.and_then(|id| player.body(id));
    let live = live.map(|body| {
        (player.scene.bounds(&body.meshes), player.with_aimer(|aimer| aimer.aim(&body, None, &[])).direction)
    });
    let described = object.and_then(|id| player.catalog.object(id));
    let described =
        || described.and_then(|object| Some((object.bounds()?, vector(object.position?) - player.viewpoint())));
    let (mut there, mut radius) = (player.posture(), None);
    if let Some((bounds, direction)) =
        live.or_else(described).filter(|(bounds, _)| bounds.extents().max_element() < LARGEST_SUBJECT_METRES)
    {
        let reach = bounds.half_extents().length();
        let eye = bounds.center() - level(direction) * (reach * 2.5).max(0.8) + Vec3::Y * 0.3;
        there.head = Pose {
            position: player.tracking_point(eye),
            rotation: facing(player.tracking_vector(bounds.center() - eye)),
        };
        // With a field of view of 90 degrees, half the picture's height is as long as the distance.
        radius = Some(metres((reach * 1.2 / eye.distance(bounds.center()) / 2.0).max(0.04)));
    }
    player.glance(&there, draw).await.map(|data| Picture { data, radius })
}

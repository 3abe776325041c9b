//! Which agents run, in which order, and on what.

use glam::Vec3;

use super::definition::{Action, Agent, AgentFile};
use crate::journal::entry::Entry;
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::Journal;
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::report::model::{ReportedAgent, ReportedPlace, ReportedTransition};
use crate::scene::description::SceneObject;
use crate::scene::flow::{Flow, Kind};

/// Lower or narrower things can be stepped on or brushed past.
const SOLID_HEIGHT_METRES: f32 = 0.7;
const SOLID_WIDTH_METRES: f32 = 0.28;

pub struct Roster {
    pub agents: Vec<Agent>,
    /// Each agent gets a fresh scene.
    pub fresh: bool,
    /// The user has chosen their order.
    pub ordered: bool,
    /// The names of the user's own agents.
    pub own: Vec<String>,
}

impl Roster {
    pub fn of(settings: &Settings) -> Self {
        let file: AgentFile =
            settings.agents.clone().and_then(|agents| serde_json::from_value(agents).ok()).unwrap_or_default();
        let own: Vec<_> = file.agents.iter().map(|agent| agent.name.clone()).collect();
        let mut agents = file.agents;
        agents.extend(AgentFile::built_in().agents.into_iter().filter(|agent| !own.contains(&agent.name)));
        if let Some(order) = &file.order {
            agents = order.iter().filter_map(|name| agents.iter().find(|agent| agent.name == *name).cloned()).collect();
        }
        for agent in &mut agents {
            agent.parameters = file.parameters.get(&agent.name).copied().unwrap_or_default().or(agent.parameters);
            for (index, transition) in
                agent.transitions.iter_mut().enumerate().filter(|(_, transition)| transition.name.is_empty())
            {
                transition.name = format!("check {}", index + 1);
            }
        }
        Self { agents, fresh: file.fresh, ordered: file.order.is_some(), own }
    }

    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    /// The agents and their nets, with how often each transition fired.
    pub fn report(&self, journal: &Journal) -> Vec<ReportedAgent> {
        let reported = |agent: &Agent| {
            let entries = journal
                .episodes_for(&crate::journal::job::Purpose::Agents)
                .into_iter()
                .flat_map(|episode| &episode.entries);
            let runs: Vec<_> = entries
                .filter_map(|entry| {
                    if let Entry::Net { agent: name, transitions } = entry {
                        (*name == agent.name).then_some(transitions)
                    } else {
                        None
                    }
                })
                .collect();
            let transitions = agent.transitions.iter().enumerate().map(|(index, transition)| {
                let counts = || runs.iter().filter_map(|run| run.get(index));
                let within =
                    if transition.within > 0.0 { format!(" within {} s", transition.within) } else { String::new() };
                ReportedTransition {
                    name: transition.name.clone(),
                    from: transition.from.clone(),
                    to: transition.to.clone(),
                    sensor: transition.sensor.to_string(),
                    effector: transition
                        .effector
                        .as_ref()
                        .map(|effector| format!("{effector}{within}"))
                        .unwrap_or_default(),
                    passed: counts().map(|count| count.passed).fold(0, u32::saturating_add),
                    failed: counts().map(|count| count.failed).fold(0, u32::saturating_add),
                }
            });
            ReportedAgent {
                name: agent.name.clone(),
                about: agent.about.clone(),
                attempts: runs.len() as u32,
                places: agent
                    .places
                    .iter()
                    .map(|(name, &tokens)| ReportedPlace { name: name.clone(), tokens })
                    .collect(),
                transitions: transitions.collect(),
            }
        };
        self.agents.iter().map(reported).filter(|agent| agent.attempts > 0).collect()
    }
}

impl Agent {
    /// One step for each object that the agent is to act on. `usable` picks the flows that it may rely on.
    pub fn steps(&self, knowledge: &Knowledge, usable: &dyn Fn(&KnownFlow) -> bool) -> Vec<Step> {
        let flows = |kind| {
            knowledge
                .flows
                .iter()
                .filter(move |known| known.flow.kind == kind && usable(known))
                .map(|known| &known.flow)
        };
        let objects = |kind| {
            flows(kind)
                .filter(|flow| flow.conditions.is_empty())
                .filter_map(|flow| flow.object.clone())
                .map(Some)
                .collect::<Vec<_>>()
        };
        let surfaces: Vec<_> = flows(Kind::Teleport)
            .filter_map(|flow| knowledge.objects.get(flow.object.as_ref()?))
            .filter(|surface| is_wide(surface))
            .collect();
        let subjects = match &self.action {
            Action::Perform { .. } => vec![None],
            Action::Select { object: Some(object) }
            | Action::Grab { object: Some(object) }
            | Action::Move { object: Some(object), .. }
            | Action::Drop { object: Some(object) }
            | Action::TeleportInto { object: Some(object) } => {
                vec![Some(object.clone())]
            }
            Action::Select { .. } => objects(Kind::Select),
            Action::Grab { .. } | Action::Move { .. } | Action::Drop { .. } => objects(Kind::Manipulate),
            Action::Teleport => surfaces.iter().map(|surface| Some(surface.id.clone())).collect(),
            Action::TeleportBeyond => surfaces.iter().take(1).map(|surface| Some(surface.id.clone())).collect(),
            Action::TeleportInto { .. } => solids(knowledge, &surfaces),
        };
        subjects
            .into_iter()
            .take(self.parameters.attempts())
            .map(|object| Step::Agent { agent: self.name.clone(), object })
            .collect()
    }

    /// The flows that its action is made of.
    pub fn flows(&self, knowledge: &Knowledge, subject: Option<&str>) -> Vec<String> {
        match &self.action {
            Action::Perform { flows } => flows.clone(),
            Action::Select { .. } => vec![Flow::id_for(Kind::Select, subject, None)],
            Action::Grab { .. } | Action::Move { .. } | Action::Drop { .. } => {
                vec![Flow::id_for(Kind::Manipulate, subject, None)]
            }
            Action::Teleport | Action::TeleportBeyond => vec![Flow::id_for(Kind::Teleport, subject, None)],
            Action::TeleportInto { .. } => {
                let is_surface = |flow: &&Flow| {
                    flow.kind == Kind::Teleport
                        && flow.object.as_ref().and_then(|id| knowledge.objects.get(id)).is_some_and(is_wide)
                };
                knowledge
                    .flows
                    .iter()
                    .map(|known| &known.flow)
                    .find(is_surface)
                    .map(|flow| flow.id.clone())
                    .into_iter()
                    .collect()
            }
        }
    }
}

fn is_wide(surface: &SceneObject) -> bool {
    surface.size.is_some_and(|[x, _, z]| x.min(z) >= 1.2)
}

/// Fixed things that stand on the surfaces: first those known to refuse a landing, then the bulkiest.
fn solids(knowledge: &Knowledge, surfaces: &[&SceneObject]) -> Vec<Option<String>> {
    let stands = |object: &&SceneObject| {
        let Some(bounds) =
            object.bounds().filter(|_| !object.spawned && knowledge.flow_on(Kind::Manipulate, &object.id).is_none())
        else {
            return false;
        };
        let (size, centre) = (bounds.extents(), bounds.center());
        let on = |surface: &&SceneObject| {
            surface.bounds().is_some_and(|ground| {
                let is_room = size.x * size.z > ground.extents().x * ground.extents().z / 3.0;
                centre.with_y(0.0) == centre.clamp(ground.mins, ground.maxs).with_y(0.0)
                    && bounds.mins.y < ground.maxs.y + 0.3
                    && bounds.maxs.y > ground.maxs.y + SOLID_HEIGHT_METRES
                    && !is_room
            })
        };
        size.x.min(size.z) >= SOLID_WIDTH_METRES && surfaces.iter().any(on)
    };
    let mut solids: Vec<_> = knowledge.objects.values().filter(stands).collect();
    let bulk = |object: &SceneObject| object.bounds().map_or(Vec3::ZERO, |bounds| bounds.extents()).element_product();
    solids.sort_by(|a, b| {
        knowledge
            .landings
            .solids
            .contains(&b.id)
            .cmp(&knowledge.landings.solids.contains(&a.id))
            .then(bulk(b).total_cmp(&bulk(a)))
    });
    solids.into_iter().map(|solid| Some(solid.id.clone())).collect()
}

//! What the core knows: a fold over the journal. The driver makes it for each episode, and the page goes on with it.

mod fold;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::entry::PageFacts;
use super::job::{Job, Purpose};
use super::record::Journal;
use super::step::Step;
use crate::graph::FlowGraph;
use crate::scene::description::{Description, FORMAT, SceneObject, TeleportArea};
use crate::scene::flow::{Flow, Input, Kind, Origin};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownFlow {
    pub flow: Flow,
    pub origin: Origin,
    pub declared_by: Option<String>,
    /// Simulated seconds into the run.
    pub activated_at: Option<f64>,
    /// Not a coincidence, and credited to the right object.
    pub sure: bool,
    /// It has worked in a fresh scene with nothing before it but its needs.
    pub settled: bool,
    /// Whether any episode that was given to it alone brought it about.
    pub alone: Option<bool>,
    /// A review has tried it.
    pub reviewed: bool,
    /// A thorough attempt at it came to nothing, or to no end.
    pub failed: bool,
    /// Doing it ended the scene, so nothing can follow it.
    pub fatal: bool,
}

impl KnownFlow {
    fn new(flow: Flow, origin: Origin) -> Self {
        let described = origin == Origin::Described;
        Self {
            flow,
            origin,
            declared_by: None,
            activated_at: None,
            sure: described,
            settled: described,
            alone: None,
            reviewed: false,
            failed: false,
            fatal: false,
        }
    }

    pub fn works(&self) -> bool {
        self.activated_at.is_some() && self.sure
    }

    /// It can be done again to open up what lies behind it.
    pub fn is_redoable(&self) -> bool {
        self.activated_at.is_some() && may_unlock(&self.flow) && !self.flow.ends_scene() && !self.fatal
    }

    /// It works, and nothing suggests that it would fail in the next run of the same app.
    pub fn is_dependable(&self) -> bool {
        self.works() && self.alone.unwrap_or(self.settled)
    }
}

/// Whether doing a flow may make others possible.
pub fn may_unlock(flow: &Flow) -> bool {
    match flow.kind {
        Kind::Manipulate | Kind::Teleport => false,
        Kind::Custom | Kind::Socket => true,
        _ => !flow.leaves_vr() && (flow.effects.is_empty() || flow.effects.iter().any(|effect| !effect.passing)),
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tried {
    pub times: u32,
    /// How many unlocking flows had been done in the scene, at most, when it was tried.
    pub progress: usize,
    /// The scene did not survive it.
    pub fatal: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub page: Option<PageFacts>,
    pub objects: BTreeMap<String, SceneObject>,
    /// In the order they were described or found.
    pub flows: Vec<KnownFlow>,
    /// From a flow's id to its place in `flows`.
    index: BTreeMap<String, usize>,
    #[serde(with = "as_pairs")]
    pub tried: BTreeMap<Step, Tried>,
    excused: BTreeSet<Step>,
    /// What the scene file said of teleporting, brought up to date by this run's landings.
    pub landings: TeleportArea,
    /// Episodes that ended because a probe moved the player.
    pub displacements: u32,
    /// How many scenes were given up after an item was tried in a receptacle.
    pub spoilings: u32,
    #[serde(skip)]
    episode: Running,
}

#[derive(Clone, Debug, Default)]
struct Running {
    job: Option<Job>,
    start: f64,
    step: Option<Step>,
    finished: bool,
    /// Flows activated in this scene, in order.
    done: Vec<String>,
    unlocking: BTreeSet<String>,
}

impl Knowledge {
    pub fn of(journal: &Journal) -> Self {
        let mut knowledge = Self::default();
        if let Some(scene) = &journal.settings.scene {
            knowledge.objects = scene.objects.iter().map(|object| (object.id.clone(), object.clone())).collect();
            scene.flows.iter().for_each(|flow| knowledge.add(KnownFlow::new(flow.clone(), Origin::Described)));
            knowledge.landings = scene.teleport.clone().unwrap_or_default();
        }
        for (start, episode) in journal.timeline() {
            knowledge.begin(&episode.job, start);
            episode.entries.iter().for_each(|entry| knowledge.apply(entry));
        }
        knowledge
    }

    pub fn begin(&mut self, job: &Job, start: f64) {
        self.episode = Running { job: Some(job.clone()), start, ..Running::default() };
    }

    pub fn flow(&self, id: &str) -> Option<&KnownFlow> {
        self.flows.get(*self.index.get(id)?)
    }

    fn flow_mut(&mut self, id: &str) -> Option<&mut KnownFlow> {
        self.flows.get_mut(*self.index.get(id)?)
    }

    fn add(&mut self, known: KnownFlow) {
        self.index.insert(known.flow.id.clone(), self.flows.len());
        self.flows.push(known);
    }

    /// The flow of one kind on an object, other than a socket.
    pub fn flow_on(&self, kind: Kind, object: &str) -> Option<&KnownFlow> {
        self.flow(&Flow::id_for(kind, Some(object), None))
    }

    /// All that must be done before a flow, each after its own needs.
    pub fn prerequisites(&self, id: &str) -> Vec<String> {
        let flow = self.flow(id).map(|known| &known.flow);
        let grab = flow.and_then(Flow::grab_id).and_then(|id| self.flow(&id)).map(|known| &known.flow);
        // Most flows need nothing, and building the graph for each of a thousand would be slow.
        let has_needs = flow.into_iter().chain(grab).any(|flow| !flow.needs.is_empty() || !flow.conditions.is_empty());
        if has_needs { self.graph().prerequisites(id) } else { Vec::new() }
    }

    pub fn flows_of<'a>(&'a self, object: &'a str) -> impl Iterator<Item = &'a KnownFlow> {
        self.flows.iter().filter(move |known| known.flow.object.as_deref() == Some(object))
    }

    pub fn graph(&self) -> FlowGraph {
        let flows: Vec<_> = self.flows.iter().map(|known| known.flow.clone()).collect();
        FlowGraph::new(&[], &flows)
    }

    /// How many different unlocking flows have been done in the current scene.
    pub fn progress(&self) -> usize {
        self.episode.unlocking.len()
    }

    /// The inputs that the app may want instead of controllers, as long as nothing in its scene has answered. A button
    /// that works in empty space is no such answer.
    pub fn other_inputs(&self) -> Vec<Input> {
        let has_answered =
            self.flows.iter().any(|known| known.activated_at.is_some() && known.flow.kind != Kind::Global);
        let Some(page) = self.page.as_ref().filter(|page| !has_answered && page.engine != "none") else {
            return Vec::new();
        };
        let has_hands = page.features.iter().any(|feature| feature == "hand-tracking");
        page.gaze_cursor.then_some(Input::Gaze).into_iter().chain(has_hands.then_some(Input::Hands)).collect()
    }

    /// The episode repeats the steps of a finding without their disturbance.
    pub fn is_in_control_episode(&self) -> bool {
        matches!(self.episode.job.as_ref().and_then(Job::purpose), Some(Purpose::Control(_)))
    }

    pub fn done_in_scene(&self, id: &str) -> bool {
        self.episode.done.iter().any(|done| done == id)
    }

    /// The scene as these flows describe it.
    pub fn describe(&self, seed: u32, keep: impl Fn(&KnownFlow) -> bool) -> Description {
        let flows: Vec<_> = self.flows.iter().filter(|known| keep(known)).map(|known| known.flow.clone()).collect();
        let surfaces: Vec<_> =
            flows.iter().filter(|flow| flow.kind == Kind::Teleport).filter_map(|flow| flow.object.clone()).collect();
        Description {
            format: FORMAT,
            engine: self.page.as_ref().map(|page| page.engine.clone()),
            seed: Some(seed),
            objects: self.objects.values().cloned().collect(),
            teleport: (!surfaces.is_empty()).then(|| TeleportArea { surfaces, ..self.landings.clone() }),
            flows,
        }
    }
}

/// JSON has no maps with structured keys.
mod as_pairs {
    use super::*;

    pub fn serialize<S: serde::Serializer>(map: &BTreeMap<Step, Tried>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Step, Tried>, D::Error> {
        Vec::<(Step, Tried)>::deserialize(deserializer).map(BTreeMap::from_iter)
    }
}

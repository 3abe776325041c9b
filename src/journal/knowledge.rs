//! What the core knows: a fold over the journal. The driver makes it for each episode, and the page goes on with it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::entry::{Ending, Entry, PageFacts, Verdict};
use super::job::{Job, Purpose};
use super::record::Journal;
use super::step::Step;
use crate::graph::FlowGraph;
use crate::scene::description::{Description, FORMAT, SceneObject, TeleportArea};
use crate::scene::flow::{Flow, Kind, Origin};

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

    pub fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Entered { page } => _ = self.page.get_or_insert_with(|| page.clone()),
            Entry::Seen { objects } => {
                self.objects.extend(objects.iter().map(|object| (object.id.clone(), object.clone())))
            }
            Entry::Declared { flow, by } if self.flow(&flow.id).is_none() => {
                self.add(KnownFlow { declared_by: Some(by.clone()), ..KnownFlow::new(flow.clone(), Origin::Declared) });
            }
            Entry::Attempt { step, .. } => self.attempt(step),
            Entry::Outcome { verdict, .. } => self.conclude(*verdict),
            Entry::Activated { at, flow, sure } => self.activate(*at, flow, *sure),
            Entry::Needs { flow, needs } => {
                if let Some(known) = self.flow_mut(flow) {
                    known.flow.needs.clone_from(needs);
                    known.settled = needs.is_empty();
                }
            }
            Entry::Landing { solid: None, refused } => self.landings.bounded = *refused,
            Entry::Landing { solid: Some(solid), refused } => {
                self.landings.solids.retain(|known| known != solid);
                self.landings.solids.extend(refused.then(|| solid.clone()));
                self.landings.solids.sort();
            }
            Entry::Ended { ending, .. } => self.end(*ending),
            _ => {}
        }
    }

    fn attempt(&mut self, step: &Step) {
        (self.episode.step, self.episode.finished) = (Some(step.clone()), false);
        match (&self.episode.job, step) {
            (Some(Job::Explore { .. }), _) => {
                let progress = self.progress();
                let tried = self.tried.entry(step.clone()).or_default();
                (tried.times, tried.progress) = (tried.times + 1, tried.progress.max(progress));
            }
            (Some(Job::Review), Step::Perform { flow, .. }) => {
                self.flow_mut(flow).into_iter().for_each(|known| known.reviewed = true)
            }
            _ => {}
        }
    }

    fn conclude(&mut self, verdict: Verdict) {
        self.episode.finished = true;
        // An attempt that could not be made is owed another, once.
        if let Some(step @ (Step::Fit { .. } | Step::Fire { .. })) = &self.episode.step
            && verdict == Verdict::NotJudged
            && self.excused.insert(step.clone())
        {
            self.tried.remove(step);
        }
        if let (Some(Step::Perform { flow, thorough: true }), Verdict::Nothing | Verdict::Absent) =
            (self.episode.step.clone(), verdict)
        {
            self.flow_mut(&flow).into_iter().for_each(|known| known.failed = true);
        }
    }

    fn activate(&mut self, at: f64, flow: &Flow, sure: bool) {
        let at = ((self.episode.start + at) * 1000.0).round() / 1000.0;
        let alone = self.episode.unlocking.iter().all(|done| *done == flow.id)
            || flow.moves_player() && self.is_there_from_the_start(flow);
        let isolated = self
            .episode
            .job
            .as_ref()
            .and_then(Job::purpose)
            .is_some_and(|purpose| matches!(purpose, Purpose::Needs(_)));
        let needs = (isolated
            && self.episode.job.as_ref().and_then(Job::purpose) == Some(&Purpose::Needs(flow.id.clone())))
        .then(|| self.direct_needs(flow));
        if self.flow(&flow.id).is_none() {
            self.add(KnownFlow::new(flow.clone(), Origin::Observed));
        }
        let Some(known) = self.flow_mut(&flow.id) else { return };
        if known.origin != Origin::Described {
            known.settled |= sure && (alone || isolated);
        }
        let needs = needs.unwrap_or_else(|| std::mem::take(&mut known.flow.needs));
        known.flow = Flow { needs, ..flow.clone() };
        known.sure |= sure;
        known.activated_at.get_or_insert(at);
        if !self.done_in_scene(&flow.id) {
            self.episode.done.push(flow.id.clone());
        }
        self.episode.unlocking.extend(may_unlock(flow).then(|| flow.id.clone()));
    }

    /// What moves the player is tried last, whatever was done before; only a pad that appears later is taken to have needs.
    fn is_there_from_the_start(&self, flow: &Flow) -> bool {
        flow.object.as_ref().and_then(|id| self.objects.get(id)).is_none_or(|object| !object.spawned)
    }

    /// The flows done before this one in the scene, without those that another of them needs anyway.
    fn direct_needs(&self, flow: &Flow) -> Vec<String> {
        let before: Vec<_> =
            self.episode.done.iter().filter(|id| **id != flow.id && Some(*id) != flow.grab_id().as_ref()).collect();
        let graph = self.graph();
        let implied: BTreeSet<_> = before.iter().flat_map(|id| graph.prerequisites(id)).collect();
        before.into_iter().filter(|id| !implied.contains(*id)).cloned().collect()
    }

    fn end(&mut self, ending: Ending) {
        if let Some(Purpose::Needs(id)) = self.episode.job.as_ref().and_then(Job::purpose).cloned() {
            let worked = self.done_in_scene(&id);
            self.flow_mut(&id).into_iter().for_each(|known| known.alone = Some(worked || known.alone == Some(true)));
        }
        self.displacements += u32::from(ending == Ending::Displaced);
        let fatal = matches!(ending, Ending::Stalled | Ending::Hung | Ending::Navigated);
        let Some(step) = self.episode.step.clone().filter(|_| fatal || ending == Ending::Crashed) else { return };
        if let Some(tried) = self.tried.get_mut(&step) {
            tried.fatal = true;
        }
        if !matches!(self.episode.job, Some(Job::Explore { .. } | Job::Review)) || !fatal {
            return;
        }
        let (finished, last_done) = (self.episode.finished, self.episode.done.last().cloned());
        let culprit = match &step {
            Step::Perform { flow, .. } => self.flow_mut(flow),
            _ => last_done
                .and_then(|id| self.flow_mut(&id))
                .filter(|known| known.flow.object.as_deref() == step.object()),
        };
        if let Some(known) = culprit {
            (known.fatal, known.failed) = (true, known.failed || !finished);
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

//! What the core knows: a fold over the journal. The driver makes it for each episode, and the page goes on with it.

mod fold;
mod places;
mod promise;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::promise::Sightings;
use super::entry::{Delay, PageFacts};
use super::job::{Job, Purpose, Round};
use super::record::Journal;
use super::step::Step;
use crate::graph::FlowGraph;
use crate::scene::description::{Description, EXACT_FORMAT, FORMAT, SceneObject, TeleportArea};
use crate::scene::flow::{Approach, Button, Change, Flow, Input, Kind, Origin};
use crate::scene::inspection::{CheckResult, Inspection, updated};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownFlow {
    pub flow: Flow,
    pub origin: Origin,
    pub declared_by: Option<String>,
    /// Simulated seconds into the run.
    pub activated_at: Option<f64>,
    /// The same for when it was last found anew, which makes all that was learned of it before stale.
    pub found_at: f64,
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
    /// It responds, but does not lead to the place that it should.
    pub misleads: bool,
    /// Doing it ended the scene, so nothing can follow it.
    pub fatal: bool,
    /// While it is not `sure`: how long its effects took.
    pub delays: Vec<Delay>,
    /// What this run has seen it do.
    pub sightings: Sightings,
    /// Its scene file's effects are to be replaced by this run's.
    pub outdated: bool,
    /// The rehearsals that have tried it.
    pub rounds: BTreeSet<Round>,
}

impl KnownFlow {
    fn new(flow: Flow, origin: Origin) -> Self {
        let described = origin == Origin::Described;
        Self {
            flow,
            origin,
            declared_by: None,
            activated_at: None,
            found_at: 0.0,
            sure: described,
            settled: described,
            alone: None,
            reviewed: false,
            failed: false,
            misleads: false,
            fatal: false,
            delays: Vec::new(),
            sightings: Sightings::default(),
            outdated: false,
            rounds: BTreeSet::new(),
        }
    }

    pub fn works(&self) -> bool {
        self.activated_at.is_some() && self.sure
    }

    /// It has happened, and if only once, then too promptly for a timer to be the likelier cause.
    pub fn is_believed(&self) -> bool {
        self.activated_at.is_some() && (self.sure || self.is_prompt()) && !self.is_refuted()
    }

    /// A fade comes before a jump or the end of a session, and a timer seldom brings those.
    pub fn is_prompt(&self) -> bool {
        self.delays.is_empty()
            || self.flow.kind == Kind::Teleport
            || self.flow.leaves_vr()
            || self.flow.effects.iter().any(|effect| effect.after.is_none())
    }

    /// It came once, and no fresh scene has brought it about.
    pub fn is_refuted(&self) -> bool {
        !self.sure && self.alone == Some(false)
    }

    /// It is a press that has left nothing behind so far, and may do more once something else has been done.
    pub fn only_flashes(&self) -> bool {
        let Flow { kind, effects, .. } = &self.flow;
        self.origin != Origin::Described && kind.is_press() && effects.iter().all(|effect| effect.passing)
    }

    /// What it does is for this run to find out.
    pub fn is_open_to_learning(&self) -> bool {
        self.origin != Origin::Described || self.outdated
    }

    /// It can be done again to open up what lies behind it.
    pub fn is_redoable(&self) -> bool {
        self.activated_at.is_some()
            && !self.is_refuted()
            && may_unlock(&self.flow)
            && !self.flow.ends_scene()
            && !self.fatal
    }

    /// It works, and nothing suggests that it would fail in the next run of the same app.
    pub fn is_dependable(&self) -> bool {
        self.works() && self.alone.unwrap_or(self.settled) && !self.sightings.is_withdrawn()
    }
}

/// Whether doing a flow may make others possible.
pub fn may_unlock(flow: &Flow) -> bool {
    match flow.kind {
        Kind::Manipulate | Kind::Teleport => !flow.shows.is_empty(),
        Kind::Custom | Kind::Socket => flow.stretch().is_none(),
        _ => !flow.leaves_vr() && (flow.effects.is_empty() || flow.effects.iter().any(|effect| !effect.passing)),
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tried {
    pub times: u32,
    /// How many unlocking flows had been done in the scene, at most, when it was tried.
    pub progress: usize,
    /// How often another object answered in its place.
    pub deflected: u32,
    /// The scene did not survive it.
    pub fatal: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub page: Option<PageFacts>,
    /// That of the scene file, if there is one.
    format: Option<u32>,
    /// The journal is of format 1, whose effects may hold noise and whose flows keep the order they were first met in.
    #[serde(skip)]
    is_loose: bool,
    pub objects: BTreeMap<String, SceneObject>,
    /// In the order they were described or found.
    pub flows: Vec<KnownFlow>,
    /// From a flow's id to its place in `flows`.
    index: BTreeMap<String, usize>,
    #[serde(with = "as_pairs")]
    pub tried: BTreeMap<Step, Tried>,
    excused: BTreeSet<Step>,
    /// From an object to the flow that first showed it.
    revealers: BTreeMap<String, String>,
    /// What the scene file said of teleporting, brought up to date by this run's landings.
    pub landings: TeleportArea,
    /// The scene file's.
    pub inspections: Vec<Inspection>,
    /// This run's.
    pub checks: Vec<CheckResult>,
    pub harmless_throws: BTreeSet<u32>,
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
    /// Flows that have failed here, with the progress at the time.
    failed: BTreeMap<String, usize>,
    /// Flows whose objects others have used up here.
    used_up: BTreeSet<String>,
    /// The flow that the latest attempt activated.
    activated: Option<String>,
}

impl Knowledge {
    pub fn of(journal: &Journal) -> Self {
        let mut knowledge = Self { is_loose: journal.format == 1, ..Self::default() };
        if let Some(scene) = &journal.settings.scene {
            knowledge.objects = scene.objects.iter().map(|object| (object.id.clone(), object.clone())).collect();
            scene.flows.iter().for_each(|flow| knowledge.add(KnownFlow::new(flow.clone(), Origin::Described)));
            knowledge.landings = scene.teleport.clone().unwrap_or_default();
            knowledge.inspections.clone_from(&scene.inspections);
            knowledge.harmless_throws.clone_from(&scene.harmless_throws);
            knowledge.format = Some(scene.format);
            for known in &mut knowledge.flows {
                let is_bare = known.flow.effects.is_empty() && (journal.settings.update || scene.seed.is_none());
                known.outdated = is_bare || journal.settings.update && scene.format < EXACT_FORMAT;
            }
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

    pub fn has_flow(&self, kind: Kind, object: &str) -> bool {
        self.flow_on(kind, object).is_some_and(KnownFlow::is_believed)
    }

    /// The button alone does something in empty space.
    pub fn has_global(&self, button: Option<Button>) -> bool {
        let globals = self.flows.iter().filter(|known| known.flow.kind == Kind::Global && known.is_believed());
        let mut ways = globals.filter_map(|known| known.flow.recipe).map(|recipe| recipe.approach);
        ways.any(|way| way.button == button && way.with.is_none())
    }

    /// How an item is known to be picked up.
    pub fn grab_approach(&self, item: &str) -> Option<Approach> {
        self.flow_on(Kind::Manipulate, item)?.flow.recipe.map(|recipe| recipe.approach)
    }

    /// Its object is any of the copies that the app keeps making.
    pub fn recurs(&self, flow: &Flow) -> bool {
        flow.objects().any(|id| self.objects.get(id).is_some_and(|object| object.recurring))
    }

    pub fn is_needed(&self, id: &str) -> bool {
        self.flows.iter().any(|known| known.flow.needs.iter().any(|need| need == id))
    }

    /// What it lays out for other flows must come out as it did when those were found, so it keeps the usual random numbers.
    pub fn lays_out(&self, flow: &Flow) -> bool {
        self.is_needed(&flow.id) || flow.effects.iter().any(|effect| effect.change == Change::Spawn && !effect.passing)
    }

    /// Its effects were seen by this run or promised by a file, and are not the loose notes of an old one.
    pub fn is_exact(&self, known: &KnownFlow) -> bool {
        known.origin != Origin::Described
            || known.sightings.is_learned()
            || self.format.is_none_or(|format| format >= EXACT_FORMAT)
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
        let has_answered = self.flows.iter().any(|known| known.is_believed() && known.flow.kind != Kind::Global);
        let Some(page) = self.page.as_ref().filter(|page| !has_answered && page.engine != "none") else {
            return Vec::new();
        };
        let has_hands = page.features.iter().any(|feature| feature == "hand-tracking");
        page.gaze_cursor.then_some(Input::Gaze).into_iter().chain(has_hands.then_some(Input::Hands)).collect()
    }

    /// The episode repeats the steps of a finding without their disturbance.
    pub fn is_in_undisturbed_episode(&self) -> bool {
        matches!(self.episode.job.as_ref().and_then(Job::purpose), Some(Purpose::Undisturbed(_)))
    }

    pub fn round(&self) -> Option<Round> {
        if let Some(Job::Rehearse { round }) = self.episode.job { Some(round) } else { None }
    }

    pub fn is_exploring(&self) -> bool {
        matches!(self.episode.job, Some(Job::Explore { .. }))
    }

    /// The flow that the attempt under way has activated.
    pub fn just_activated(&self) -> Option<&Flow> {
        self.flow(self.episode.activated.as_ref()?).map(|known| &known.flow)
    }

    /// It has failed in this scene, and nothing has been done since that might help.
    pub fn is_barred(&self, id: &str) -> bool {
        self.episode.failed.get(id) == Some(&self.progress())
    }

    pub fn is_used_up(&self, id: &str) -> bool {
        self.episode.used_up.contains(id)
    }

    pub fn done_in_scene(&self, id: &str) -> bool {
        self.episode.done.iter().any(|done| done == id)
    }

    /// The scene as these flows describe it.
    pub fn describe(&self, seed: u32, keep: impl Fn(&KnownFlow) -> bool) -> Description {
        let kept = || self.flows.iter().filter(|known| keep(known));
        // One flow with an old file's loose effects keeps the whole file in the old format.
        let is_exact = !self.is_loose && kept().all(|known| self.is_exact(known) || known.flow.effects.is_empty());
        let mut flows: Vec<_> =
            kept().map(|known| if is_exact { known.promised() } else { promise::loosened(known.promised()) }).collect();
        flows.iter_mut().filter(|flow| self.recurs(flow)).for_each(promise::keep_hit);
        flows
            .iter_mut()
            .filter(|flow| self.flow(&flow.id).is_some_and(KnownFlow::is_open_to_learning))
            .for_each(|flow| promise::drop_nameless_removals(flow, |id| self.objects.contains_key(id)));
        places::keep_used(&mut flows);
        let surfaces: Vec<_> =
            flows.iter().filter(|flow| flow.kind == Kind::Teleport).filter_map(|flow| flow.object.clone()).collect();
        let mut inspections = updated(self.inspections.clone(), &self.checks);
        inspections.retain(|kept| kept.flow.as_ref().is_none_or(|id| flows.iter().any(|flow| flow.id == *id)));
        Description {
            inspections,
            harmless_throws: self.harmless_throws.clone(),
            format: if is_exact { FORMAT } else { EXACT_FORMAT - 1 },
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

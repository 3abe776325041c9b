//! The greedy explorer: goes to the nearest thing that is untried, and comes back to the rest when the scene has changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::candidates::{Candidate, Rank, Shortlist, shortlist};
use super::described;
use super::journeys::Errand;
use crate::evidence::items::Items;
use crate::journal::knowledge::Knowledge;
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::flow::Reach::Ray;
use crate::scene::flow::{Approach, Change, Flow, Input, Kind};
use crate::scene::naming::family;

/// How often one step is taken at most, however often the scene changes.
pub(super) const MOST_TRIES: u32 = 5;
/// A cover may have been opened since it first answered for what is under it. An icon stays on its button.
const MOST_DEFLECTIONS: u32 = 2;
/// After this many lookalikes have answered, the rest can wait.
const ENOUGH_ANSWERS: usize = 8;

/// With no limit from the user, a stage is given up after this many tries in a row have found nothing.
const MOST_FRUITLESS: u32 = 350;
/// So is all but moving the player, after this many simulated seconds.
const LONGEST_FRUITLESS_SECONDS: f64 = 900.0;
/// What has been there for less than this may be about to go again.
const FLEETING_FRAMES: u32 = 240;

type Stage = fn(&mut Agenda, &Player, &Items, &[Candidate]) -> Vec<Step>;

/// The likeliest targets of every place come before the walls of the first.
const STAGES: [Stage; 22] = [
    Agenda::placings,
    Agenda::presses,
    Agenda::recurring,
    Agenda::first_clicks,
    |agenda, player, items, candidates| agenda.first_probes(player, items, candidates, Rank::Hinted),
    Agenda::go_to_hinted,
    Agenda::play_on,
    Agenda::turn_pages,
    |agenda, player, items, candidates| agenda.first_probes(player, items, candidates, Rank::Furniture),
    Agenda::first_firings,
    Agenda::go_to_untried,
    |agenda, player, items, candidates| agenda.first_probes(player, items, candidates, Rank::Structure),
    Agenda::first_pairs,
    Agenda::catch_up,
    Agenda::retries,
    Agenda::uses,
    Agenda::other_hand,
    Agenda::combinations,
    Agenda::while_holding,
    Agenda::go_back,
    Agenda::go_to_scenery,
    Agenda::two_handed,
];

/// The player is moved after this many simulated seconds, since time may run out; under a limit of the user's, before
/// this stage at the latest.
const DETOUR: (f64, usize) = (240.0, 11);

/// Whether a scene file leaves flows for another episode to perform.
pub fn has_due_flows(settings: &Settings, knowledge: &Knowledge) -> bool {
    described::share(settings, knowledge)
        .iter()
        .filter_map(|id| knowledge.flow(id))
        .any(|known| described::is_due(knowledge, known))
}

pub struct Agenda {
    pub(super) input: Input,
    pub(super) is_input_free: bool,
    pub(super) share: BTreeSet<String>,
    /// The objects that an earlier run has been through, by its scene file.
    pub(super) explored: BTreeSet<String>,
    /// No earlier run has got as far as the end, so what needs no object is tried too.
    pub(super) is_first_run: bool,
    /// False for a shard that leaves new objects to the first, and for a run that postpones exploring.
    pub(super) discovers: bool,
    pub(super) queue: VecDeque<Step>,
    /// Presses on the ground, which may put down what a press has just chosen.
    pub(super) boards: Vec<Step>,
    /// Flows whose surroundings have been looked at again, and flows that this scene has tried to redo.
    pub(super) followed_up: BTreeSet<String>,
    pub(super) redone: BTreeSet<String>,
    pub(super) switched_on: BTreeMap<String, u32>,
    pub(super) pair_retries: usize,
    /// The likeliest targets that this scene has had on offer.
    pub(super) hinted: BTreeSet<String>,
    /// How often the player has set off for an object.
    pub(super) legs: BTreeMap<(Errand, String), u32>,
    /// The objects that the last step should have brought, and those that such a step has not.
    pub(super) awaited: Vec<String>,
    pub(super) astray: BTreeSet<String>,
    /// The stage that filled the queue, how many steps each has taken since the last find, and the flows known then.
    stage: usize,
    fruitless: [u32; STAGES.len()],
    found: usize,
    found_at: f64,
    is_limited: bool,
    /// The steps that move the player are having an early turn, or have had it.
    pub(super) is_on_detour: Option<bool>,
}

impl Agenda {
    pub fn new(settings: &Settings, knowledge: &Knowledge, input: Input) -> Self {
        let described = settings.scene.iter().filter(|scene| scene.seed.is_some()).flat_map(|scene| &scene.objects);
        let has_untried = described.clone().any(|object| object.untried);
        Self {
            input,
            is_input_free: settings.leaves_input_free(),
            share: described::share(settings, knowledge),
            is_first_run: has_untried || described.clone().next().is_none(),
            explored: described.filter(|object| !object.untried).map(|object| object.id.clone()).collect(),
            discovers: settings.shard.is_none_or(|shard| shard.index == 1) && !settings.postpones_exploring(),
            queue: VecDeque::new(),
            boards: Vec::new(),
            followed_up: knowledge.flows.iter().map(|known| known.flow.id.clone()).collect(),
            redone: BTreeSet::new(),
            switched_on: BTreeMap::new(),
            pair_retries: 0,
            hinted: BTreeSet::new(),
            legs: BTreeMap::new(),
            awaited: Vec::new(),
            astray: BTreeSet::new(),
            stage: 0,
            fruitless: Default::default(),
            found: believed(knowledge),
            found_at: 0.0,
            is_limited: settings.budget.or(settings.time).is_some(),
            is_on_detour: None,
        }
    }

    /// The next step that leaves the player where they are.
    pub fn next(&mut self, player: &mut Player, items: &Items) -> Option<Step> {
        self.arrive(player);
        if let Some(step) = described::next(player, items, &self.share, false) {
            return Some(step);
        }
        if !self.discovers {
            return None;
        }
        if let Some(step) = self.switch_back_on(player) {
            return Some(step);
        }
        self.follow_up(player, items);
        if std::mem::replace(&mut self.found, believed(player.knowledge())) < self.found {
            (self.fruitless, self.found_at) = (Default::default(), player.seconds());
        } else if !self.is_limited && player.seconds() > self.found_at + LONGEST_FRUITLESS_SECONDS {
            self.fruitless.fill(MOST_FRUITLESS);
            self.queue.clear();
        }
        while let Some(step) = self.boards.pop() {
            if is_fresh(player, &step) {
                return Some(step);
            }
        }
        loop {
            while let Some(step) = self.queue.pop_front() {
                if self.is_open(player, items, &step) {
                    self.fruitless[self.stage] += u32::from(!self.is_limited);
                    return Some(step);
                }
            }
            let candidates = self.shortlist(player).chosen;
            self.hinted
                .extend(candidates.iter().filter(|each| each.rank == Rank::Hinted).map(|each| each.body.id.clone()));
            let steps = |(index, stage): (usize, &Stage)| {
                let steps = (self.fruitless[index] < MOST_FRUITLESS).then(|| stage(self, player, items, &candidates));
                Some((index, steps.filter(|steps| !steps.is_empty())?.into()))
            };
            let Some(next) = STAGES.iter().enumerate().find_map(steps) else {
                return self.unanswered_declaration(player);
            };
            if self.is_on_detour.is_none() && (player.seconds() > DETOUR.0 || self.is_limited && next.0 >= DETOUR.1) {
                self.is_on_detour = Some(true);
                return None;
            }
            (self.stage, self.queue) = next;
        }
    }

    /// Says whether the other steps were only waiting for those that move the player.
    pub fn end_detour(&mut self) -> bool {
        self.is_on_detour.as_mut().is_some_and(std::mem::take)
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.fruitless.iter().any(|&steps| steps >= MOST_FRUITLESS)
    }

    pub(super) fn shortlist(&self, player: &Player) -> Shortlist {
        let probed = probed(player);
        shortlist(player, |id| !self.explored.contains(id), |id| probed.contains(id))
    }

    /// A queued step may have been overtaken by what has been learned since.
    pub(super) fn is_open(&self, player: &Player, items: &Items, step: &Step) -> bool {
        let body = |id: &String| player.body(id).filter(|body| body.id == *id && player.is_offered(id));
        let fresh = is_fresh(player, step);
        match step {
            Step::Probe { object, .. } if player.catalog.is_recurring(object) => {
                fresh && player.knowledge().flows_of(object).next().is_none()
            }
            Step::Meanwhile { object, .. } => {
                fresh && body(object).is_some() && player.knowledge().flows_of(object).next().is_none()
            }
            Step::Stretch { object } => fresh && self.is_unlocked(player, object) && body(object).is_some(),
            Step::Probe { object, approach } if approach.both || approach.with.is_some() => {
                fresh && body(object).is_some()
            }
            Step::Probe { object, approach } => {
                fresh
                    && body(object)
                        .and_then(|body| Candidate::of(player, body).ok())
                        .is_some_and(|candidate| candidate.approaches(player, self.input).contains(approach))
            }
            Step::Fire { object } => {
                fresh
                    && self.is_unlocked(player, object)
                    && body(object).is_some()
                    && !player.knowledge().has_flow(Kind::Fire, object)
            }
            Step::Use { object, target, .. } => {
                fresh
                    && self.is_unlocked(player, object)
                    && !items.is_locked_in(object)
                    && body(object).and(body(target)).is_some()
            }
            Step::Fit { object, target } => {
                fresh
                    && !items.is_jammed_receptacle(target)
                    && !items.is_locked_in(object)
                    && self.is_unlocked(player, object)
                    && body(object).is_some()
                    && body(target).is_some()
                    && player.knowledge().flow(&Flow::id_for(Kind::Socket, Some(object), Some(target))).is_none()
            }
            Step::Place { .. } => fresh && !player.knowledge().flows.iter().any(|known| known.flow.kind == Kind::Place),
            Step::Perform { .. } => true,
            _ => fresh,
        }
    }

    /// An item that an earlier scene freed may be locked in again, until the flows found before it have been redone.
    pub(super) fn is_unlocked(&self, player: &Player, item: &str) -> bool {
        let knowledge = player.knowledge();
        let Some(grab) = knowledge.flow_on(Kind::Manipulate, item) else { return false };
        let mut earlier = knowledge
            .flows
            .iter()
            .take_while(|known| known.flow.id != grab.flow.id)
            .filter(|known| known.is_redoable() && !knowledge.is_passage(&known.flow));
        grab.settled
            || knowledge.done_in_scene(&grab.flow.id)
            || earlier.all(|known| knowledge.done_in_scene(&known.flow.id) || self.redone.contains(&known.flow.id))
    }

    pub(super) fn open(
        &self,
        player: &Player,
        items: &Items,
        steps: impl IntoIterator<Item = Step>,
        untried: bool,
    ) -> Vec<Step> {
        steps
            .into_iter()
            .filter(|step| player.knowledge().tried.contains_key(step) != untried && self.is_open(player, items, step))
            .collect()
    }

    pub(super) fn probes(
        &self,
        player: &Player,
        candidate: &Candidate,
        wanted: impl Fn(&Approach) -> bool,
    ) -> Vec<Step> {
        let mut approaches = candidate.approaches(player, self.input);
        // The way that picks up a lookalike is likely to pick this up too.
        let alike = |flow: &&Flow| {
            flow.kind == Kind::Manipulate && flow.object.as_deref().map(family) == Some(family(&candidate.body.id))
        };
        let proven = player
            .knowledge()
            .flows
            .iter()
            .map(|known| &known.flow)
            .find(alike)
            .and_then(|flow| flow.recipe)
            .map(|recipe| recipe.approach);
        approaches.sort_by_key(|&approach| Some(approach) != proven);
        approaches
            .into_iter()
            .filter(wanted)
            .map(|approach| Step::Probe { object: candidate.body.id.clone(), approach })
            .collect()
    }

    /// The steps of the best candidate that has any: likeliest first, and among those the nearest.
    pub(super) fn nearest(
        &self,
        player: &Player,
        candidates: &[Candidate],
        steps: impl Fn(&Candidate) -> Vec<Step>,
    ) -> Vec<Step> {
        let here = player.head();
        let mut order: Vec<_> = candidates.iter().collect();
        let mut answers = BTreeMap::<_, usize>::new();
        let flows = player.knowledge().flows.iter().filter(|known| known.is_believed());
        flows
            .filter_map(|known| known.flow.object.as_deref())
            .for_each(|id| *answers.entry(family(id)).or_default() += 1);
        order.sort_by_cached_key(|candidate| {
            let node = player.scene.node(candidate.body.lead());
            let came = node.changed[Change::Spawn as usize].max(node.changed[Change::Visibility as usize]);
            let is_old = player.now() > came + FLEETING_FRAMES || came < FLEETING_FRAMES;
            (
                candidate.rank,
                candidate.is_parting(player),
                match answers.get(family(&candidate.body.id)) {
                    Some(..ENOUGH_ANSWERS) => 0,
                    None => 1,
                    Some(_) => 2,
                },
                is_old,
                (player.centre(&candidate.body).distance(here) * 10.0) as u32,
            )
        });
        order.into_iter().map(steps).find(|steps| !steps.is_empty()).unwrap_or_default()
    }
}

fn believed(knowledge: &Knowledge) -> usize {
    knowledge.flows.iter().filter(|known| known.is_believed()).count()
}

/// It has not been tried, or not since the scene last changed.
fn is_fresh(player: &Player, step: &Step) -> bool {
    !is_deadly(player, step)
        && player.knowledge().tried.get(step).is_none_or(|tried| {
            !tried.fatal
                && tried.times < MOST_TRIES
                && tried.deflected < MOST_DEFLECTIONS
                && tried.progress < player.knowledge().progress()
        })
}

/// A button that ends the scene when pressed at nothing would do so at everything.
pub(super) fn is_deadly(player: &Player, step: &Step) -> bool {
    let (Step::Probe { approach, .. } | Step::Land { approach, .. }) = step else { return false };
    player
        .knowledge()
        .tried
        .get(&Step::Press { approach: Approach { reach: Ray, ..*approach } })
        .is_some_and(|tried| tried.fatal)
}

pub(super) fn probed(player: &Player) -> BTreeSet<&str> {
    let probes =
        player.knowledge().tried.keys().filter(|step| matches!(step, Step::Probe { .. })).filter_map(Step::object);
    probes.flat_map(|id| [id, player.catalog.whole(id)]).collect()
}

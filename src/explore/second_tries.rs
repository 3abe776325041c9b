//! The stages of the agenda that come back to things once the scene has changed.

use std::collections::BTreeSet;

use parry3d::bounding_volume::BoundingVolume;

use super::candidates::{Candidate, Rank};
use super::pairs;
use crate::evidence::tester::Tester;
use crate::journal::knowledge::may_unlock;
use crate::journal::step::Step;
use crate::scene::flow::Button::{Squeeze, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Flow, Hand, Kind};

use super::agenda::{Agenda, MOST_TRIES};

/// What lies this near to something that a flow changed may have been freed by it.
const AFFECTED_METRES: f32 = 0.15;
const MOST_AFFECTED: usize = 6;
const MOST_PAIR_RETRIES: usize = 20;
/// Of two radio buttons one is always off, so switching back on must end.
const MOST_SWITCHINGS: u32 = 3;

impl Agenda {
    /// A probe nearby may have pressed a switch again, and shut what it had opened.
    pub(super) fn switch_back_on(&mut self, tester: &Tester) -> Option<Step> {
        let flows =
            tester.knowledge.flows.iter().filter(|known| known.works() && known.is_redoable()).map(|known| &known.flow);
        let is_off = |flow: &&Flow| tester.knowledge.done_in_scene(&flow.id) && tester.is_switched_off(flow);
        let flow = flows
            .filter(is_off)
            .find(|flow| self.switched_on.get(&flow.id).is_none_or(|&times| times < MOST_SWITCHINGS))?;
        *self.switched_on.entry(flow.id.clone()).or_default() += 1;
        Some(Step::Perform { flow: flow.id.clone(), thorough: false })
    }

    /// Puts first in the queue whatever lies near the changes that a new flow made.
    pub(super) fn follow_up(&mut self, tester: &Tester) {
        let player = &tester.player;
        let new = tester
            .knowledge
            .flows
            .iter()
            .filter(|known| known.activated_at.is_some() && self.followed_up.insert(known.flow.id.clone()));
        let changed: Vec<_> = new
            .filter(|known| may_unlock(&known.flow))
            .flat_map(|known| &known.flow.effects)
            .filter(|effect| !effect.passing)
            .collect();
        let places: Vec<_> = changed
            .iter()
            .filter_map(|effect| player.catalog.object(&effect.object)?.bounds())
            .map(|bounds| bounds.loosened(AFFECTED_METRES))
            .collect();
        if places.is_empty() {
            return;
        }
        let mut affected = self.shortlist(tester).chosen;
        affected.retain(|candidate| {
            candidate.rank <= Rank::Handy
                && places.iter().any(|place| place.intersects(&player.scene.bounds(&candidate.body.meshes)))
        });
        affected.sort_by(|a, b| a.extent.total_cmp(&b.extent));
        let mut steps = Vec::new();
        for candidate in affected.iter().take(MOST_AFFECTED) {
            let inert = tester.knowledge.flows_of(&candidate.body.id).next().is_none();
            steps.extend(self.probes(tester, candidate, |approach| inert && approach.hand == Hand::Right));
            steps.push(Step::Fire { object: candidate.body.id.clone() });
            steps.extend(
                pairs::items(tester)
                    .into_iter()
                    .take(8)
                    .filter(|_| inert)
                    .map(|object| Step::Fit { object, target: candidate.body.id.clone() }),
            );
        }
        self.queue = self.open(tester, steps, false).into_iter().chain(std::mem::take(&mut self.queue)).collect();
    }

    /// Redoes a flow that an earlier scene found, or that has been undone, to open up what lies behind it.
    pub(super) fn catch_up(&mut self, tester: &Tester, candidates: &[Candidate]) -> Vec<Step> {
        let flows = tester.knowledge.flows.iter().filter(|known| known.is_redoable());
        let possible = flows.clone().count();
        let behind = |step: &Step| {
            tester.knowledge.tried.get(step).is_some_and(|tried| tried.progress < possible && tried.times < MOST_TRIES)
        };
        let needed = self.has_unfinished_business(tester)
            || candidates.iter().any(|candidate| self.probes(tester, candidate, |_| true).iter().any(behind));
        let is_free = |flow: &Flow| flow.target.as_ref().is_none_or(|target| !tester.seated.contains_key(target));
        let next = flows
            .map(|known| &known.flow)
            .find(|flow| needed && !tester.is_in_effect(flow) && is_free(flow) && !self.redone.contains(&flow.id));
        self.redone.extend(next.map(|flow| flow.id.clone()));
        Vec::from_iter(next.map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false }))
    }

    /// What did nothing before other flows were done may do something now.
    pub(super) fn retries(&mut self, tester: &Tester, candidates: &[Candidate]) -> Vec<Step> {
        let proven: BTreeSet<_> = tester
            .knowledge
            .flows
            .iter()
            .filter(|known| known.flow.object.is_some())
            .filter_map(|known| known.flow.recipe)
            .map(|recipe| recipe.approach)
            .collect();
        let usual = |approach: &Approach| {
            matches!((approach.reach, approach.button), (Ray, Some(Trigger) | None) | (Near, Some(Squeeze) | None))
        };
        let probes = self.nearest(tester, candidates, |candidate| {
            let inert = tester.knowledge.flows_of(&candidate.body.id).all(|known| known.activated_at.is_none())
                && candidate.rank < Rank::Label;
            self.open(
                tester,
                self.probes(tester, candidate, |approach| {
                    inert && (proven.contains(approach) || approach.hand == Hand::Right && usual(approach))
                }),
                false,
            )
        });
        let steps = if probes.is_empty() {
            self.open(tester, self.firings(tester).into_iter().take(12), false)
        } else {
            probes
        };
        if !steps.is_empty() {
            return steps;
        }
        let unplaced = |item: &String| {
            !self.explored.contains(item)
                && tester.knowledge.flows_of(item).all(|known| known.flow.kind != Kind::Socket)
        };
        let items: Vec<_> = pairs::items(tester).into_iter().filter(unplaced).collect();
        let mut receptacles = pairs::receptacles(tester, candidates);
        receptacles.retain(|&(_, hinted)| hinted || pairs::may_guess(tester));
        let fits = receptacles.into_iter().flat_map(|(target, _)| {
            items.iter().map(move |item| Step::Fit { object: item.clone(), target: target.clone() })
        });
        let mut steps = self.open(tester, fits, false);
        steps.truncate(MOST_PAIR_RETRIES - self.pair_retries);
        // An item that stays in use need not be taken home between two receptacles.
        steps.sort();
        self.pair_retries += steps.len();
        steps
    }
}

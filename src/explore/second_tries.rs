//! The stages of the agenda that come back to things once the scene has changed.

use std::collections::BTreeSet;

use parry3d::bounding_volume::BoundingVolume;

use super::agenda::{Agenda, MOST_TRIES};
use super::candidates::{Candidate, Rank, grounds};
use super::pairs;
use super::routes::Position;
use crate::evidence::items::{Items, is_switched_off};
use crate::journal::knowledge::{KnownFlow, may_unlock};
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::flow::Button::{Squeeze, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Flow, Kind};

/// What lies this near to something that a flow changed may have been freed by it.
const AFFECTED_METRES: f32 = 0.15;
/// Buttons and knobs are smaller than this.
const CONTROL_METRES: f32 = 0.3;
const MOST_AFFECTED: usize = 6;
const MOST_PAIR_RETRIES: usize = 20;
/// Of two radio buttons one is always off, so switching back on must end.
const MOST_SWITCHINGS: u32 = 3;

/// It has done nothing so far, or nothing but flash.
fn is_inert(player: &Player, candidate: &Candidate) -> bool {
    player.knowledge().flows_of(&candidate.body.id).all(|known| !known.is_believed() || known.only_flashes())
}

impl Agenda {
    /// A probe nearby may have pressed a switch again, and shut what it had opened.
    pub(super) fn switch_back_on(&mut self, player: &Player) -> Option<Step> {
        let flows = player
            .knowledge()
            .flows
            .iter()
            .filter(|known| known.works() && known.is_redoable() && !player.knowledge().is_passage(&known.flow))
            .map(|known| &known.flow);
        let is_off = |flow: &&Flow| {
            player.knowledge().done_in_scene(&flow.id)
                && is_switched_off(player, flow)
                && flow.objects().all(|id| player.is_offered(id))
        };
        let flow = flows
            .filter(is_off)
            .find(|flow| self.switched_on.get(&flow.id).is_none_or(|&times| times < MOST_SWITCHINGS))?;
        *self.switched_on.entry(flow.id.clone()).or_default() += 1;
        Some(Step::Perform { flow: flow.id.clone(), thorough: false })
    }

    /// Puts first in the queue whatever lies near the changes that a new flow made.
    pub(super) fn follow_up(&mut self, player: &Player, items: &Items) {
        let new = player
            .knowledge()
            .flows
            .iter()
            .filter(|known| known.activated_at.is_some() && self.followed_up.insert(known.flow.id.clone()));
        let (doors, others): (Vec<_>, Vec<_>) = new.partition(|known| player.knowledge().is_door(&known.flow));
        let is_choice = |known: &&KnownFlow| known.flow.kind.is_press() && may_unlock(&known.flow);
        if doors.iter().chain(&others).any(is_choice) {
            self.boards = self.board_probes(player, &grounds(player));
        }
        // In another place, or once "Start" is gone, a button may have another job, and the tab that was open leads back.
        let starts = |known: &&KnownFlow| known.flow.object.as_ref().is_some_and(|id| known.flow.hides.contains(id));
        if !doors.is_empty() || others.iter().any(starts) {
            let stayed = self
                .shortlist(player)
                .chosen
                .into_iter()
                .filter(|each| each.rank == Rank::Hinted && is_inert(player, each));
            let is_click = |approach: &Approach| approach.reach == Ray && approach.button == Some(Trigger);
            let tabs = stayed.flat_map(|each| {
                self.probes(player, &each, |approach| approach.hand == each.hand && is_click(approach))
            });
            let mut steps = self.open(player, items, tabs, false);
            steps.truncate(MOST_AFFECTED);
            steps.splice(0..0, self.open(player, items, self.idle_presses(player), false));
            self.queue = steps.into();
        }
        let changed: Vec<_> =
            (others.into_iter().chain(doors.into_iter().filter(|known| !player.knowledge().is_passage(&known.flow))))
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
        let mut affected = self.shortlist(player).chosen;
        affected.retain(|candidate| {
            candidate.rank <= Rank::Handy
                && places.iter().any(|place| place.intersects(&player.scene.bounds(&candidate.body.meshes)))
        });
        affected.sort_by(|a, b| a.extent.total_cmp(&b.extent));
        let mut steps = Vec::new();
        for candidate in affected.iter().take(MOST_AFFECTED) {
            let inert = is_inert(player, candidate);
            steps.extend(self.probes(player, candidate, |approach| inert && approach.hand == candidate.hand));
            steps.push(Step::Fire { object: candidate.body.id.clone() });
            steps.extend(
                pairs::items(player)
                    .into_iter()
                    .take(8)
                    .filter(|_| inert)
                    .map(|object| Step::Fit { object, target: candidate.body.id.clone() }),
            );
        }
        self.queue =
            self.open(player, items, steps, false).into_iter().chain(std::mem::take(&mut self.queue)).collect();
    }

    /// Redoes a flow that an earlier scene found, or that has been undone, to open up what lies behind it.
    pub(super) fn catch_up(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let flows = player.knowledge().flows.iter().filter(|known| known.is_redoable());
        let possible = flows.clone().count();
        let behind = |step: &Step| {
            player
                .knowledge()
                .tried
                .get(step)
                .is_some_and(|tried| tried.progress < possible && tried.times < MOST_TRIES)
        };
        let needed = self.has_unfinished_business(player, items)
            || candidates.iter().any(|candidate| self.probes(player, candidate, |_| true).iter().any(behind));
        let is_free = |flow: &Flow| flow.target.as_ref().is_none_or(|target| items.occupant(target).is_none());
        let next = flows.map(|known| &known.flow).find(|flow| {
            needed
                && !items.is_in_effect(player, flow)
                && is_free(flow)
                && !self.redone.contains(&flow.id)
                && !player.knowledge().is_passage(flow)
                && Position::of(player).ready_for(items, flow).is_some()
        });
        self.redone.extend(next.map(|flow| flow.id.clone()));
        Vec::from_iter(next.map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false }))
    }

    /// What did nothing before other flows were done may do something now.
    pub(super) fn retries(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let proven: BTreeSet<_> = player
            .knowledge()
            .flows
            .iter()
            .filter(|known| known.flow.object.is_some())
            .filter_map(|known| known.flow.recipe)
            .map(|recipe| recipe.approach)
            .collect();
        let probes = self.nearest(player, candidates, |candidate| {
            // A control may want any approach, however the app's others are worked.
            let is_usual = |approach: &Approach| match (approach.reach, approach.button) {
                (Near, Some(Trigger)) | (Ray, Some(Squeeze)) => {
                    candidate.rank == Rank::Hinted || candidate.extent < CONTROL_METRES
                }
                _ => true,
            };
            let is_wanted = |approach: &Approach| {
                proven.contains(approach) || approach.hand == candidate.hand && is_usual(approach)
            };
            let is_open = is_inert(player, candidate) && candidate.rank < Rank::Label;
            self.open(player, items, self.probes(player, candidate, |approach| is_open && is_wanted(approach)), false)
        });
        let steps = if probes.is_empty() {
            self.open(player, items, self.firings(player).into_iter().take(12), false)
        } else {
            probes
        };
        if !steps.is_empty() {
            return steps;
        }
        let unplaced = |item: &String| {
            !self.explored.contains(item)
                && player.knowledge().flows_of(item).all(|known| known.flow.kind != Kind::Socket)
        };
        let grabbable: Vec<_> = pairs::items(player).into_iter().filter(unplaced).collect();
        let mut receptacles = pairs::receptacles(player, candidates);
        receptacles.retain(|&(_, hinted)| hinted || pairs::may_guess(player));
        let fits = receptacles.into_iter().flat_map(|(target, _)| {
            grabbable.iter().map(move |item| Step::Fit { object: item.clone(), target: target.clone() })
        });
        let mut steps = self.open(player, items, fits, false);
        steps.truncate(MOST_PAIR_RETRIES - self.pair_retries);
        // An item that stays in use need not be taken home between two receptacles.
        steps.sort();
        self.pair_retries += steps.len();
        steps
    }
}

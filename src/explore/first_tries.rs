//! The stages of the agenda that try things for the first time.

use super::agenda::Agenda;
use super::candidates::{Candidate, Rank, shortlist};
use super::pairs;
use crate::evidence::fire::second_buttons;
use crate::evidence::items::Items;
use crate::journal::step::Step;
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::scene::flow::Button::{Primary, Secondary, Squeeze, StickPress, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Hand, Input, Kind};

/// What takes both hands is at least this long.
const BULKY_METRES: f32 = 0.3;
/// So many objects are tried with both hands, and as many with two buttons.
pub const MOST_COMBINATIONS: usize = 8;

impl Agenda {
    /// Posture first: what each button does in empty space. The right hand goes last, since some toolkits give the
    /// pointer to the hand that pressed last.
    pub(super) fn presses(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        self.open(player, items, self.idle_presses(player), true)
    }

    /// The buttons that are not known to do anything in empty space.
    pub(super) fn idle_presses(&self, player: &Player) -> Vec<Step> {
        let ways = [Trigger, Squeeze, Primary, Secondary, StickPress].map(|button| (Ray, Some(button)));
        let is_idle = |&approach: &Approach| {
            self.is_first_run
                && !(player.knowledge().tried.contains_key(&Step::Press { approach })
                    && player.knowledge().has_global(approach.button))
        };
        approaches(self.input, &ways)
            .into_iter()
            .rev()
            .filter(is_idle)
            .map(|approach| Step::Press { approach })
            .collect()
    }

    /// What the app aims at is mostly clicked, so each gets that before any gets every approach. A scene in which
    /// nothing is aimed at, and nothing but doors has answered, may be a title screen or a lobby.
    pub(super) fn first_clicks(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let is_clueless = candidates.iter().all(|candidate| candidate.rank != Rank::Hinted)
            && player
                .knowledge()
                .flows
                .iter()
                .all(|known| known.flow.object.is_none() || player.knowledge().is_door(&known.flow));
        let least = if is_clueless { Rank::Label } else { Rank::Hinted };
        self.nearest(player, candidates, |candidate| {
            let is_wanted = candidate.rank <= least && self.input == Input::Controllers;
            let probes = is_wanted.then(|| self.probes(player, candidate, |approach| approach.hand == candidate.hand));
            self.open(player, items, probes.into_iter().flatten().take(1), true)
        })
    }

    /// Of the candidates that are at least this likely.
    pub(super) fn first_probes(
        &self,
        player: &Player,
        items: &Items,
        candidates: &[Candidate],
        least: Rank,
    ) -> Vec<Step> {
        self.nearest(player, candidates, |candidate| match candidate.rank <= least {
            true => self.open(
                player,
                items,
                self.probes(player, candidate, |approach| approach.hand == candidate.hand),
                true,
            ),
            false => Vec::new(),
        })
    }

    pub(super) fn firings(&self, player: &Player) -> Vec<Step> {
        let can_fire = |item: &String| {
            !self.explored.contains(item)
                && player.knowledge().grab_approach(item).is_some_and(|grab| second_buttons(grab).next().is_some())
        };
        let grabs =
            player.knowledge().flows.iter().filter(|known| known.flow.kind == Kind::Manipulate && known.works());
        grabs
            .filter_map(|known| known.flow.object.clone())
            .filter(can_fire)
            .map(|object| Step::Fire { object })
            .collect()
    }

    pub(super) fn first_firings(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        self.open(player, items, self.firings(player), true)
    }

    pub(super) fn first_pairs(&mut self, player: &Player, items: &Items, new: &[Candidate]) -> Vec<Step> {
        let grabbable = pairs::items(player);
        let has_new_item = grabbable.iter().any(|item| !self.explored.contains(item));
        let everything =
            (has_new_item && !self.explored.is_empty()).then(|| shortlist(player, |_| true, |_| false).chosen);
        let (all, new) =
            (pairs::receptacles(player, everything.as_deref().unwrap_or(new)), pairs::receptacles(player, new));
        let steps = |item: &String| {
            pairs::pairs_of(player, item, grabbable.len(), if self.explored.contains(item) { &new } else { &all }).0
        };
        grabbable
            .iter()
            .map(|item| self.open(player, items, steps(item), true))
            .find(|steps| !steps.is_empty())
            .unwrap_or_default()
    }

    /// What has done nothing may want both hands, or the grip held down as the trigger is pulled.
    pub(super) fn combinations(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let (knowledge, input) = (player.knowledge(), self.input);
        let grip = if input == Input::Hands { Trigger } else { Squeeze };
        let both = Approach { input, reach: Near, button: Some(grip), both: true, ..Approach::default() };
        let chord = Approach { input, button: Some(Trigger), with: Some(Squeeze), ..Approach::default() };
        let has_room = |way: Approach| {
            knowledge
                .tried
                .keys()
                .filter(|step| matches!(step, Step::Probe { approach, .. } if *approach == way))
                .count()
                < MOST_COMBINATIONS
        };
        let (may_lift, may_chord) =
            (input != Input::Gaze && has_room(both), input == Input::Controllers && has_room(chord));
        self.nearest(player, candidates, |Candidate { body, rank, extent, .. }| {
            let lead = player.scene.node(body.lead());
            let is_idle = knowledge.flows_of(&body.id).next().is_none() && !lead.worn && !lead.is_drawn_control();
            let is_made = player.catalog.object(&body.id).is_some_and(|object| object.spawned);
            let ways = [
                (both, may_lift && *rank <= Rank::Handy && *extent > BULKY_METRES),
                (chord, may_chord && *rank == Rank::Hinted && is_made),
            ];
            let ways = ways.into_iter().filter(|&(_, is_wanted)| is_wanted && is_idle);
            self.open(player, items, ways.map(|(approach, _)| Step::Probe { object: body.id.clone(), approach }), true)
        })
    }

    /// Some apps hear only the left hand, or give each hand a job of its own.
    pub(super) fn other_hand(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let works = |hand| {
            player.knowledge().flows.iter().any(|known| {
                known.flow.object.is_some() && known.flow.recipe.is_some_and(|recipe| recipe.approach.hand == hand)
            })
        };
        let thorough = works(Hand::Left) || !works(Hand::Right);
        self.nearest(player, candidates, |candidate| {
            let usual = |approach: &Approach| {
                candidate.rank <= Rank::Handy
                    && matches!((approach.reach, approach.button), (Ray, Some(Trigger)) | (Near, Some(Squeeze)))
            };
            self.open(
                player,
                items,
                self.probes(player, candidate, |approach| approach.hand == Hand::Left && (thorough || usual(approach))),
                true,
            )
        })
    }
}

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
use crate::scene::flow::{Approach, Hand, Kind};

impl Agenda {
    /// Posture first: what each button does in empty space. The right hand goes last, since some toolkits give the
    /// pointer to the hand that pressed last.
    pub(super) fn presses(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        let ways = [Trigger, Squeeze, Primary, Secondary, StickPress].map(|button| (Ray, Some(button)));
        let presses = approaches(self.input, &ways).into_iter().rev().map(|approach| Step::Press { approach });
        self.open(player, items, presses.filter(|_| self.is_first_run), true)
    }

    pub(super) fn first_probes(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        self.nearest(player, candidates, |candidate| {
            self.open(player, items, self.probes(player, candidate, |approach| approach.hand == Hand::Right), true)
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

//! The stages of the agenda that try things for the first time.

use super::candidates::{Candidate, Rank, shortlist};
use super::pairs;
use crate::evidence::fire::second_buttons;
use crate::evidence::tester::Tester;
use crate::journal::step::Step;
use crate::oracles::recipes::approaches;
use crate::scene::flow::Button::{Primary, Secondary, Squeeze, StickPress, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Hand, Kind};

use super::agenda::Agenda;

impl Agenda {
    /// Controls first: what each button does in empty space. The right hand goes last, since some toolkits give the
    /// pointer to the hand that pressed last.
    pub(super) fn presses(&mut self, tester: &Tester, _: &[Candidate]) -> Vec<Step> {
        let ways = [Trigger, Squeeze, Primary, Secondary, StickPress].map(|button| (Ray, Some(button)));
        let presses = approaches(self.input, &ways).into_iter().rev().map(|approach| Step::Press { approach });
        self.open(tester, presses.filter(|_| self.explored.is_empty()), true)
    }

    pub(super) fn first_probes(&mut self, tester: &Tester, candidates: &[Candidate]) -> Vec<Step> {
        self.nearest(tester, candidates, |candidate| {
            self.open(tester, self.probes(tester, candidate, |approach| approach.hand == Hand::Right), true)
        })
    }

    pub(super) fn firings(&self, tester: &Tester) -> Vec<Step> {
        let can_fire = |item: &String| {
            !self.explored.contains(item)
                && tester.grab_approach(item).is_some_and(|grab| second_buttons(grab).next().is_some())
        };
        let grabs = tester.knowledge.flows.iter().filter(|known| known.flow.kind == Kind::Manipulate && known.works());
        grabs
            .filter_map(|known| known.flow.object.clone())
            .filter(can_fire)
            .map(|object| Step::Fire { object })
            .collect()
    }

    pub(super) fn first_firings(&mut self, tester: &Tester, _: &[Candidate]) -> Vec<Step> {
        self.open(tester, self.firings(tester), true)
    }

    pub(super) fn first_pairs(&mut self, tester: &Tester, new: &[Candidate]) -> Vec<Step> {
        let items = pairs::items(tester);
        let has_new_item = items.iter().any(|item| !self.explored.contains(item));
        let everything =
            (has_new_item && !self.explored.is_empty()).then(|| shortlist(tester, |_| true, |_| false).chosen);
        let (all, new) =
            (pairs::receptacles(tester, everything.as_deref().unwrap_or(new)), pairs::receptacles(tester, new));
        let steps = |item: &String| {
            pairs::pairs_of(tester, item, items.len(), if self.explored.contains(item) { &new } else { &all }).0
        };
        items
            .iter()
            .map(|item| self.open(tester, steps(item), true))
            .find(|steps| !steps.is_empty())
            .unwrap_or_default()
    }

    /// Some apps hear only the left hand, or give each hand a job of its own.
    pub(super) fn other_hand(&mut self, tester: &Tester, candidates: &[Candidate]) -> Vec<Step> {
        let works = |hand| {
            tester.knowledge.flows.iter().any(|known| {
                known.flow.object.is_some() && known.flow.recipe.is_some_and(|recipe| recipe.approach.hand == hand)
            })
        };
        let thorough = works(Hand::Left) || !works(Hand::Right);
        self.nearest(tester, candidates, |candidate| {
            let usual = |approach: &Approach| {
                candidate.rank <= Rank::Handy
                    && matches!((approach.reach, approach.button), (Ray, Some(Trigger)) | (Near, Some(Squeeze)))
            };
            self.open(
                tester,
                self.probes(tester, candidate, |approach| approach.hand == Hand::Left && (thorough || usual(approach))),
                true,
            )
        })
    }
}

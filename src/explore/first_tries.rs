//! The stages of the agenda that try things for the first time.

use super::agenda::{Agenda, probed};
use super::candidates::{Candidate, Rank, shortlist};
use super::pairs;
use crate::evidence::fire::second_buttons;
use crate::evidence::items::Items;
use crate::evidence::judges::answer::MOST_STATES;
use crate::journal::step::Step;
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::scene::flow::Button::{Primary, Secondary, Squeeze, StickPress, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Hand, Input, Kind, Origin};

/// So many recurring objects are tried without a hint.
const MOST_RECURRING: usize = 8;
/// One that answers has its flow performed this many times more.
const MOST_HITS: u32 = 4;
/// A control that turns pages is pressed this many times more, at most.
const MOST_PAGES: u32 = 12;

impl Agenda {
    /// An AR app mostly has nothing to show until something has been placed. That may take a choice from a menu first.
    pub(super) fn placings(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        let steps = (0..player.surfaces().len()).filter(|_| self.is_first_run).map(|surface| Step::Place { surface });
        steps.filter(|step| self.is_open(player, items, step)).collect()
    }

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
        let fists = approaches(self.input, &[(Near, Some(Squeeze))]).into_iter().filter(|_| self.input == Input::Hands);
        (approaches(self.input, &ways).into_iter().chain(fists))
            .rev()
            .filter(is_idle)
            .map(|approach| Step::Press { approach })
            .collect()
    }

    /// A game's targets come first, since the game may soon be over. Those that the app aims at go before the sparks.
    pub(super) fn recurring(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        let probed = probed(player);
        let has_room = probed.iter().filter(|id| player.catalog.is_recurring(id)).count() < MOST_RECURRING;
        let mut present: Vec<_> =
            player.catalog.recurring(&player.scene).filter(|(id, _)| !self.explored.contains(*id)).collect();
        present.retain(|&(id, mesh)| has_room || player.scene.is_hinted(mesh) || probed.contains(id.as_str()));
        present.sort_by_key(|&(_, mesh)| !player.scene.is_hinted(mesh));
        let mut ways = approaches(self.input, &[(Ray, None), (Ray, Some(Trigger)), (Near, None)]);
        let flows = || player.knowledge().flows.iter().map(|known| &known.flow).filter(|flow| flow.object.is_some());
        ways.sort_by_key(|&way| !flows().any(|flow| flow.recipe.is_some_and(|recipe| recipe.approach == way)));
        let steps = |id: &String| {
            let ways = ways.iter().filter(|way| way.hand == Hand::Right || way.reach == Ray);
            self.open(player, items, ways.map(|&approach| Step::Probe { object: id.clone(), approach }), true)
        };
        present.into_iter().map(|(id, _)| steps(id)).find(|steps| !steps.is_empty()).unwrap_or_default()
    }

    /// A game has more to show to one who goes on hitting its targets: a bonus, a boss, the next level.
    pub(super) fn play_on(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let flows = player.catalog.recurring(&player.scene).flat_map(|(id, _)| player.knowledge().flows_of(id));
        let hits = flows.filter(|known| known.origin != Origin::Described && known.works());
        let hits = hits.map(|known| Step::Perform { flow: known.flow.id.clone(), thorough: false });
        hits.filter(|hit| player.knowledge().tried.get(hit).is_none_or(|tried| tried.times < MOST_HITS)).collect()
    }

    /// "Next" may bring a control on any of its pages, so it is pressed on a page at a time, each after those have been tried.
    pub(super) fn turn_pages(&mut self, player: &Player, _: &Items, _: &[Candidate]) -> Vec<Step> {
        let knowledge = player.knowledge();
        let pagers = knowledge.flows.iter().filter(|known| known.origin != Origin::Described && known.works());
        let pagers = pagers.map(|known| &known.flow).filter(|flow| {
            flow.states().count() >= MOST_STATES
                && knowledge.is_passage(flow)
                && !knowledge.is_barred(&flow.id)
                && flow.object.as_ref().is_some_and(|id| player.is_offered(id))
        });
        let mut turns = pagers.map(|flow| Step::Perform { flow: flow.id.clone(), thorough: false });
        Vec::from_iter(turns.find(|turn| knowledge.tried.get(turn).is_none_or(|tried| tried.times < MOST_PAGES)))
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

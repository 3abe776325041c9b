//! The stages of the agenda that take two hands, or two buttons at once.

use super::agenda::Agenda;
use super::candidates::{Candidate, Rank};
use super::pairs;
use crate::evidence::items::Items;
use crate::journal::knowledge::KnownFlow;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::flow::Button::{Squeeze, Trigger};
use crate::scene::flow::Reach::Near;
use crate::scene::flow::{Approach, Input, Kind};
use crate::scene::naming::family;

/// What takes both hands is at least this long.
const BULKY_METRES: f32 = 0.3;
/// So many objects are tried with both hands, as many with two buttons, and as many while one control is held.
pub const MOST_COMBINATIONS: usize = 8;
/// So many controls are held down while others are tried.
const MOST_CONDITIONS: usize = 3;
/// So many items may come to nothing when two hands pull them.
const MOST_STRETCHED: usize = 2;

impl Agenda {
    /// What has done nothing may want both hands, or the grip held down as the trigger is pulled.
    pub(super) fn combinations(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let (knowledge, input) = (player.knowledge(), self.input);
        let [grip, pinch] = [Squeeze, Trigger].map(|button| Approach {
            input,
            reach: Near,
            button: Some(button),
            both: true,
            ..Approach::default()
        });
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
            (input != Input::Gaze && has_room(grip), input == Input::Controllers && has_room(chord));
        self.nearest(player, candidates, |Candidate { body, rank, extent, .. }| {
            let lead = player.scene.node(body.lead());
            let is_idle = knowledge.flows_of(&body.id).next().is_none() && !lead.worn && !lead.is_drawn_control();
            let is_made = player.catalog.object(&body.id).is_some_and(|object| object.spawned);
            let is_bulky = may_lift && *rank <= Rank::Furniture && *extent > BULKY_METRES;
            let ways = [
                (grip, is_bulky),
                (pinch, is_bulky && input == Input::Hands),
                (chord, may_chord && *rank == Rank::Hinted && is_made),
            ];
            let ways = ways.into_iter().filter(|&(_, is_wanted)| is_wanted && is_idle);
            self.open(player, items, ways.map(|(approach, _)| Step::Probe { object: body.id.clone(), approach }), true)
        })
    }

    /// A control that does nothing lasting may have to be held down by one hand while the other works.
    pub(super) fn while_holding(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let knowledge = player.knowledge();
        let may_be_held = |known: &&KnownFlow| {
            known.works()
                && known.only_flashes()
                && known.flow.conditions.is_empty()
                && known.flow.recipe.is_some_and(|recipe| recipe.approach.button.is_some())
                && known
                    .flow
                    .object
                    .as_ref()
                    .is_some_and(|id| player.is_offered(id) && !player.catalog.is_recurring(id))
        };
        let next = |known: &KnownFlow| {
            let (flow, way) = (&known.flow.id, known.flow.recipe?.approach);
            let tries =
                knowledge.tried.keys().filter(|step| matches!(step, Step::Meanwhile { flow: own, .. } if own == flow));
            (tries.count() < MOST_COMBINATIONS).then_some(())?;
            // Controls of one app are mostly worked alike.
            let steps = self.nearest(player, candidates, |Candidate { body, rank, hand, .. }| {
                let approach = Approach { hand: *hand, ..way };
                let step = Step::Meanwhile { flow: flow.clone(), object: body.id.clone(), approach };
                self.open(player, items, (*rank <= Rank::Handy).then_some(step), true)
            });
            Some(steps).filter(|steps| !steps.is_empty())
        };
        let held = knowledge.flows.iter().filter(may_be_held).filter(|_| self.input != Input::Gaze);
        held.take(MOST_CONDITIONS).find_map(next).unwrap_or_default()
    }

    /// An app that lets two hands scale one item mostly lets them scale all.
    pub(super) fn two_handed(&mut self, player: &Player, items: &Items, _: &[Candidate]) -> Vec<Step> {
        let knowledge = player.knowledge();
        let tried = knowledge.tried.keys().filter(|step| matches!(step, Step::Stretch { .. })).filter_map(Step::object);
        let misses: Vec<_> = tried.filter(|id| !knowledge.has_flow(Kind::Custom, id)).map(family).collect();
        let is_open = |item: &String| {
            self.input != Input::Gaze
                && misses.len() < MOST_STRETCHED
                && !misses.contains(&family(item))
                && !self.explored.contains(item)
                && !items.is_locked_in(item)
        };
        let steps = pairs::items(player).into_iter().filter(is_open).map(|object| Step::Stretch { object });
        self.open(player, items, steps, true).into_iter().take(1).collect()
    }
}

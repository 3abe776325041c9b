//! The steps that may move the player, and so come last: landings, and whatever is done with a stick.

use super::agenda::{Agenda, is_deadly};
use super::candidates::{Rank, grounds};
use super::combinations::MOST_COMBINATIONS;
use super::{described, pairs};
use crate::evidence::items::Items;
use crate::journal::step::Step;
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::oracles::recipes::LANDING_WAYS;
use crate::scene::catalog::Body;
use crate::scene::flow::Button::{Squeeze, StickBack, StickForward, StickLeft, StickSideways, Trigger};
use crate::scene::flow::Reach::Ray;
use crate::scene::flow::{Approach, Button, Flow, Hand, Input, Kind};
use crate::scene::frame::Role;

/// So many items are held while the stick is pushed.
const MOST_STEERED: usize = 2;
/// A stick that has done nothing is tried in so many places.
const MOST_PLACES: u32 = 3;

fn teleports(player: &Player) -> impl Iterator<Item = &Flow> {
    player.knowledge().flows.iter().map(|known| &known.flow).filter(|flow| flow.kind == Kind::Teleport)
}

fn way_to_teleport(player: &Player) -> Option<Approach> {
    teleports(player).find_map(|flow| flow.recipe).map(|recipe| recipe.approach)
}

impl Agenda {
    pub fn next_moving(&mut self, player: &Player, items: &Items) -> Option<Step> {
        if let Some(step) = described::next(player, items, &self.share, true) {
            return Some(step);
        }
        self.discovers.then_some(())?;
        let grounds = grounds(player);
        let is_new = |step: &Step| !player.knowledge().tried.contains_key(step) && !is_deadly(player, step);
        let step = (self.landings(player, &grounds).into_iter().find(is_new))
            .or_else(|| self.sticks(player))
            .or_else(|| self.on_ground(player, &grounds).into_iter().find(is_new))
            .or_else(|| self.stick_with_things(player, items).into_iter().find(is_new));
        step.or_else(|| self.go_to_ground(player))
    }

    fn landings(&self, player: &Player, grounds: &[Body]) -> Vec<Step> {
        let mut surfaces: Vec<_> = grounds
            .iter()
            .filter(|ground| !self.explored.contains(&ground.id))
            .map(|ground| Some(ground.id.clone()))
            .collect();
        if grounds.is_empty() && self.is_first_run {
            surfaces.push(None);
        }
        // Once one way of teleporting is known, other surfaces are tried in that way alone.
        let known_way = way_to_teleport(player);
        let ways = known_way.map_or_else(|| approaches(self.input, &LANDING_WAYS), |way| vec![way]);
        let open = surfaces.into_iter().filter(|surface| teleports(player).all(|flow| flow.object != *surface));
        let landings = open.enumerate().flat_map(|(rank, surface)| {
            let likely = move |way: &&Approach| {
                rank < 2 || known_way.is_some() || way.hand == Hand::Right && way.button == Some(Trigger)
            };
            ways.iter().filter(likely).map(move |&approach| Step::Land { surface: surface.clone(), approach })
        });
        landings.collect()
    }

    /// The other directions and the chords are only tried on a stick that does something.
    fn sticks(&self, player: &Player) -> Option<Step> {
        let knowledge = player.knowledge();
        let ways = |buttons: &[Button]| {
            approaches(self.input, &Vec::from_iter(buttons.iter().map(|&button| (Ray, Some(button)))))
        };
        let is_used = [StickForward, StickSideways].iter().any(|&button| knowledge.has_global(Some(button)));
        let mut all = ways(&[StickSideways, StickForward]);
        all.extend(ways(if is_used { &[StickLeft, StickBack] } else { &[] }));
        let chords = ways(if is_used { &[StickForward, StickSideways, Trigger] } else { &[Trigger] });
        all.extend(
            chords
                .into_iter()
                .filter(|_| self.input == Input::Controllers)
                .map(|way| Approach { with: Some(Squeeze), ..way }),
        );
        let has_places =
            self.is_on_detour != Some(true) && knowledge.flows.iter().any(|known| knowledge.is_door(&known.flow));
        let is_open = |&approach: &Approach| {
            let is_idle =
                || !knowledge.flows.iter().any(|known| known.flow.recipe.is_some_and(|own| own.approach == approach));
            let step = Step::Press { approach };
            is_idle()
                && way_to_teleport(player) != Some(Approach { with: None, ..approach })
                && knowledge.tried.get(&step).is_none_or(|tried| {
                    has_places
                        && approach.with.is_none()
                        && !tried.fatal
                        && tried.times < MOST_PLACES
                        && tried.progress < knowledge.progress()
                })
        };
        all.into_iter().filter(|_| self.is_first_run).find(is_open).map(|approach| Step::Press { approach })
    }

    /// Ground that takes the player may have more to show far off.
    fn on_ground(&self, player: &Player, grounds: &[Body]) -> Vec<Step> {
        let is_open = |id: &&String| !self.explored.contains(*id) && player.knowledge().has_flow(Kind::Teleport, id);
        let roams =
            grounds.iter().map(|ground| &ground.id).filter(is_open).map(|id| Step::Roam { surface: id.clone() });
        roams.chain(self.board_probes(player, grounds)).collect()
    }

    /// Ground that is aimed at, in an app with no known teleport, may be a board to put things on.
    pub(super) fn board_probes(&self, player: &Player, grounds: &[Body]) -> Vec<Step> {
        let approach = Approach { input: self.input, button: Some(Trigger), ..Approach::default() };
        let is_board = |Body { id, meshes }: &&Body| {
            way_to_teleport(player).is_none()
                && player.scene.is_hinted(meshes[0])
                && !player.scene.declares(meshes[0], Role::Teleport)
                && !self.explored.contains(id)
                && player.knowledge().flows_of(id).all(|known| known.flow.once || !known.is_believed())
        };
        grounds.iter().filter(is_board).map(|ground| Step::Probe { object: ground.id.clone(), approach }).collect()
    }

    /// A stick may act on what is held or, if it moves nobody, on what is pointed at.
    fn stick_with_things(&self, player: &Player, items: &Items) -> Vec<Step> {
        if self.input != Input::Controllers {
            return Vec::new();
        }
        let knowledge = player.knowledge();
        let is_free = |item: &String| {
            !self.explored.contains(item)
                && player.is_offered(item)
                && !items.is_locked_in(item)
                && !knowledge.has_flow(Kind::Fire, item)
        };
        let held =
            pairs::items(player).into_iter().take(MOST_STEERED).filter(is_free).map(|object| Step::Steer { object });
        let approach = Approach { button: Some(StickSideways), ..Approach::default() };
        let tries =
            knowledge.tried.keys().filter(|step| matches!(step, Step::Probe { approach: own, .. } if *own == approach));
        let may_point = self.is_on_detour != Some(true)
            && tries.count() < MOST_COMBINATIONS
            && !knowledge.has_global(Some(StickSideways));
        let pointed = may_point.then(|| self.shortlist(player).chosen).into_iter().flatten();
        let pointed = pointed.filter(|each| {
            each.rank == Rank::Hinted && each.hand == Hand::Right && knowledge.flows_of(&each.body.id).next().is_none()
        });
        held.chain(pointed.map(|each| Step::Probe { object: each.body.id, approach })).collect()
    }
}

//! The end of an exploration: what was declared and never answered, what moves the player, and what is left over.

use super::agenda::{Agenda, is_deadly, probed};
use super::candidates::{Shortlist, grounds};
use super::{described, pairs};
use crate::evidence::items::Items;
use crate::journal::entry::{Entry, Untried};
use crate::journal::omission::Omission;
use crate::journal::step::Step;
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::oracles::recipes::LANDING_WAYS;
use crate::scene::flow::Button::{StickSideways, Trigger};
use crate::scene::flow::Reach::Ray;
use crate::scene::flow::{Approach, Flow, Hand, Input, Kind};
use crate::scene::frame::Role;

impl Agenda {
    /// A flow that the toolkit declares and probing did not bring about. Performing it gives the proof.
    pub(super) fn unanswered_declaration(&self, player: &mut Player) -> Option<Step> {
        // Gaze comes next, and what does not answer controllers may be meant for it.
        if self.is_input_free
            && self.input == Input::Controllers
            && player.knowledge().other_inputs().contains(&Input::Gaze)
        {
            return None;
        }
        let probed = probed(player);
        let declared = player
            .scene
            .nodes()
            .flat_map(|(node, info)| info.declares.iter().map(move |declaration| (node, declaration)));
        let (flow, by) = declared.into_iter().find_map(|(node, declaration)| {
            let kind = match declaration.role {
                Role::Select => Kind::Select,
                Role::Poke => Kind::Poke,
                Role::Manipulate => Kind::Manipulate,
                Role::Custom => Kind::Custom,
                _ => return None,
            };
            let owners: Vec<_> = player
                .catalog
                .meshes_under(&player.scene, node)
                .into_iter()
                .filter_map(|mesh| player.catalog.owner(mesh))
                .collect();
            let is_used = |id: &&str| {
                player.knowledge().flows.iter().any(|known| {
                    [&known.flow.object, &known.flow.target].iter().any(|used| used.as_deref() == Some(*id))
                })
            };
            let object = owners.iter().find(|id| probed.contains(**id)).filter(|_| !owners.iter().any(is_used))?;
            let fatal =
                player.knowledge().tried.iter().any(|(step, tried)| tried.fatal && step.object() == Some(object));
            (!fatal).then(|| (Flow::new(kind, Some(object), None), declaration.by.clone()))
        })?;
        let step = described::step_for(&flow);
        player.record(Entry::Declared { flow, by });
        Some(step)
    }

    /// The next of the steps that may move the player, and so come last.
    pub fn next_moving(&self, player: &Player) -> Option<Step> {
        let grounds = grounds(player);
        let mut surfaces: Vec<_> = grounds
            .iter()
            .map(|ground| Some(ground.id.clone()))
            .filter(|id| id.as_ref().is_none_or(|id| !self.explored.contains(id)))
            .collect();
        if grounds.is_empty() && self.is_first_run {
            surfaces.push(None);
        }
        let teleports =
            || player.knowledge().flows.iter().map(|known| &known.flow).filter(|flow| flow.kind == Kind::Teleport);
        // Once one way of teleporting is known, other surfaces are tried in that way alone.
        let known_way = teleports().find_map(|flow| flow.recipe).map(|recipe| recipe.approach);
        let ways = known_way.map_or_else(|| approaches(self.input, &LANDING_WAYS), |way| vec![way]);
        let open = surfaces.into_iter().filter(|surface| teleports().all(|flow| flow.object != *surface));
        let landings = open.enumerate().flat_map(|(rank, surface)| {
            let likely = move |way: &&Approach| {
                rank < 2 || known_way.is_some() || way.hand == Hand::Right && way.button == Some(Trigger)
            };
            ways.iter().filter(likely).map(move |&approach| Step::Land { surface: surface.clone(), approach })
        });
        let sticks = approaches(
            self.input,
            &[(Ray, Some(StickSideways)), (Ray, Some(crate::scene::flow::Button::StickForward))],
        );
        let sticks = sticks
            .into_iter()
            .filter(|way| self.is_first_run && known_way.is_none_or(|known| known.button != way.button))
            .map(|approach| Step::Press { approach });
        let new = landings
            .chain(sticks)
            .find(|step| self.discovers && !player.knowledge().tried.contains_key(step) && !is_deadly(player, step));
        described::next(player, &self.share, true).or(new)
    }

    /// Something that this scene no longer has, or never got to, might be tried in a fresh one.
    pub fn wants_fresh_scene(&self, player: &Player, items: &Items) -> bool {
        let knowledge = player.knowledge();
        let due =
            self.share.iter().filter_map(|id| knowledge.flow(id)).any(|known| described::is_due(knowledge, known));
        due || self.discovers && self.has_unfinished_business(player, items)
    }

    pub(super) fn has_unfinished_business(&self, player: &Player, items: &Items) -> bool {
        let probed = probed(player);
        let is_gone = |id: &str| player.body(id).is_none() && !self.explored.contains(id);
        let mut receptacles = pairs::receptacles(player, &self.shortlist(player).chosen);
        // Debris is not worth a page load.
        receptacles.retain(|(id, hinted)| *hinted || player.catalog.object(id).is_some_and(|object| !object.spawned));
        let grabbable = pairs::items(player);
        let out_of_reach = |item: &&String| is_gone(item) || !self.is_unlocked(player, item) || items.has_jam();
        player.catalog.objects().any(|object| {
            is_gone(&object.id)
                && !probed.contains(object.id.as_str())
                && object.size.is_some_and(|size| size.iter().all(|&side| side < 2.6))
        }) || grabbable.iter().filter(out_of_reach).any(|item| {
            !self.explored.contains(item) && !pairs::pairs_of(player, item, grabbable.len(), &receptacles).0.is_empty()
        })
    }

    /// Says what has been left out, and why.
    pub fn account(&self, player: &mut Player, out_of_budget: bool) {
        let Shortlist { chosen, mut left } = self.shortlist(player);
        let (grabbable, receptacles) = (pairs::items(player), pairs::receptacles(player, &chosen));
        let new_items = grabbable.iter().filter(|item| !self.explored.contains(*item));
        let pairs = new_items.flat_map(|item| pairs::pairs_of(player, item, grabbable.len(), &receptacles).1);
        left.insert(Omission::Unhinted, pairs.collect());
        left.insert(Omission::Budget, chosen.into_iter().map(|each| each.body.id).filter(|_| out_of_budget).collect());
        let probed = probed(player);
        let is_left = |id: &String| !probed.contains(id.as_str()) && player.knowledge().flows_of(id).next().is_none();
        left.values_mut().for_each(|ids| ids.retain(is_left));
        for (omission, examples) in left.into_iter().filter(|(_, ids)| self.discovers && !ids.is_empty()) {
            let (reason, likely) = (omission.in_words(), omission == Omission::Surplus);
            player
                .record(Entry::Untried { untried: Untried { reason, likely, count: examples.len() as u32, examples } });
        }
    }
}

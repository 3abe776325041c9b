//! The end of an exploration: what was declared and never answered, and what is left over.

use super::agenda::{Agenda, probed};
use super::candidates::{FURNITURE_METRES, Shortlist};
use super::{described, pairs};
use crate::evidence::items::Items;
use crate::journal::entry::{Entry, Untried};
use crate::journal::omission::Omission;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::flow::{Flow, Input, Kind};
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

    /// Something that this scene no longer has, or never got to, might be tried in a fresh one.
    pub fn wants_fresh_scene(&self, player: &Player, items: &Items) -> bool {
        let knowledge = player.knowledge();
        let due =
            self.share.iter().filter_map(|id| knowledge.flow(id)).any(|known| described::is_due(knowledge, known));
        due || self.discovers && !self.has_given_up() && self.has_unfinished_business(player, items)
    }

    pub(super) fn has_unfinished_business(&self, player: &Player, items: &Items) -> bool {
        let probed = probed(player);
        let is_gone = |id: &str| !player.is_offered(id) && !self.explored.contains(id);
        let mut receptacles = pairs::receptacles(player, &self.shortlist(player).chosen);
        // Debris is not worth a page load.
        receptacles.retain(|(id, hinted)| *hinted || player.catalog.object(id).is_some_and(|object| !object.spawned));
        let grabbable = pairs::items(player);
        let out_of_reach = |item: &&String| is_gone(item) || !self.is_unlocked(player, item) || items.has_jam();
        player.catalog.objects().any(|object| {
            is_gone(&object.id)
                && !probed.contains(object.id.as_str())
                && object.size.is_some_and(|size| size.iter().all(|&side| side < FURNITURE_METRES.into()))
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
        if out_of_budget || self.has_given_up() {
            let omission = if out_of_budget { Omission::Budget } else { Omission::Fruitless };
            left.insert(omission, chosen.into_iter().map(|each| each.body.id).collect());
        }
        let probed = probed(player);
        let is_left = |id: &String| !probed.contains(id.as_str()) && player.knowledge().flows_of(id).next().is_none();
        left.values_mut().for_each(|ids| ids.retain(is_left));
        for (omission, examples) in left.into_iter().filter(|(_, ids)| self.discovers && !ids.is_empty()) {
            let (reason, likely) = (omission.in_words(), matches!(omission, Omission::Surplus | Omission::Fruitless));
            player
                .record(Entry::Untried { untried: Untried { reason, likely, count: examples.len() as u32, examples } });
        }
    }
}

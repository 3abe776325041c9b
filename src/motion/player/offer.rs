//! Which objects are on offer to the player, and how a flow has changed that.

use std::collections::BTreeMap;

use super::Player;
use crate::journal::entry::Entry;
use crate::motion::posture::Posture;
use crate::scene::flow::{Change, Flow, Kind};
use crate::scene::frame::Handle;

/// By id, whether each can be seen. One that cannot is a stand-in that the app aims at.
pub type Offer = BTreeMap<String, bool>;

impl Player {
    fn is_mesh_offered(&self, mesh: Handle, id: &str) -> bool {
        let node = self.scene.node(mesh);
        // Many apps go on casting rays at what they have hidden.
        let is_stand_in = || {
            !node.changed_since(Change::Visibility, 0)
                && !self.knowledge.flows.iter().any(|known| known.flow.shows.iter().any(|shown| shown == id))
        };
        node.is_tangible() && (node.is_shown() || is_stand_in())
    }

    pub fn is_offered(&self, id: &str) -> bool {
        self.body(id).is_some_and(|body| body.meshes.iter().any(|&mesh| self.is_mesh_offered(mesh, &body.id)))
    }

    pub fn offer(&self) -> Offer {
        let mut offer = Offer::new();
        for (mesh, id) in self.catalog.owners().filter(|&(mesh, id)| self.is_mesh_offered(mesh, id)) {
            *offer.entry(id.to_owned()).or_default() |= self.scene.node(mesh).is_shown();
        }
        offer
    }

    /// What has come on offer since, and what has gone, leaving out what comes and goes by itself.
    pub fn changes_to(&self, before: &Offer) -> [Vec<String>; 2] {
        let (now, baseline) = (self.offer(), &self.history.baseline);
        let is_settled = |id: &&String| {
            let is_quiet = |mesh, change| baseline.rate(&baseline.channel(&self.scene, mesh, change)).is_quiet;
            let changes = [Change::Spawn, Change::Removal, Change::Visibility];
            self.catalog.mesh_of(id).is_none_or(|mesh| changes.into_iter().all(|change| is_quiet(mesh, change)))
        };
        let shown = now.iter().filter(|&(id, is_shown)| before.get(id) < Some(is_shown)).map(|(id, _)| id);
        let hidden = before.keys().filter(|&id| !now.contains_key(id) && self.catalog.whole(id) == id);
        [shown.filter(is_settled).cloned().collect(), hidden.filter(is_settled).cloned().collect()]
    }

    /// Notes what the flow of this attempt has done to the offer. Says whether anything has come on offer by it.
    pub fn note_revealed(&mut self, before: &Offer) -> bool {
        let Some(flow) = self.knowledge.just_activated().cloned() else { return false };
        let [mut shows, mut hides] = self.changes_to(before);
        let lasts = |changes: &[Change]| {
            flow.states().flatten().any(|effect| !effect.passing && changes.contains(&effect.change))
        };
        let is_aimed = |flow: &Flow| {
            let pad = flow.object.as_ref().and_then(|id| self.body(id)).filter(|body| !self.is_ground(&body.meshes));
            pad.is_some() || flow.recipe.is_some_and(|recipe| recipe.landing.is_some())
        };
        if flow.kind == Kind::Teleport {
            shows.retain(|id| is_aimed(&flow) && self.catalog.object(id).is_some_and(|object| object.spawned));
        } else if !lasts(&[Change::Spawn, Change::Visibility]) {
            shows.clear();
        }
        if !lasts(&[Change::Removal, Change::Visibility]) {
            hides.clear();
        }
        let has_shown = !shows.is_empty();
        self.catalog.note_passage(&shows, &hides);
        if has_shown {
            self.footing.viewpoint =
                self.footing.world_from_tracking.transform_point3(Posture::default().head.position);
            self.footing.is_displaced = false;
        }
        if self.knowledge.is_exploring() && (has_shown || !hides.is_empty()) {
            self.record(Entry::Revealed { flow: flow.id, shows, hides });
            self.catalog.note_placed(self.knowledge.placed_objects());
        }
        has_shown
    }
}

//! What a test can read off the scene.

use super::Script;
use super::names::{find, unknown};
use super::protocol::{Refusal, Sighting};
use crate::motion::player::Player;
use crate::scene::frame::Handle;
use crate::scene::labels::Labels;
use crate::scene::point::point;

/// `nodes` are the largest first.
fn sighting(player: &Player, labels: &Labels, id: &str, nodes: &[Handle]) -> Sighting {
    let (scene, bounds) = (&player.scene, player.scene.bounds(nodes));
    let shown = || nodes.iter().copied().filter(|&node| scene.node(node).is_shown());
    Sighting {
        id: id.to_owned(),
        position: point(bounds.center()),
        size: point(bounds.extents()),
        visible: shown().next().is_some(),
        interactive: nodes.iter().any(|&node| scene.is_hinted(node)),
        text: nodes.iter().find_map(|&node| labels.of(node)).map(|label| label.text),
        color: shown().find_map(|node| scene.look(node).colour),
    }
}

impl Script {
    pub(super) fn objects(&self) -> Vec<Sighting> {
        let player = &self.cast.player;
        let labels = Labels::new(&player.scene);
        player.catalog.bodies(&player.scene).map(|body| sighting(player, &labels, &body.id, &body.meshes)).collect()
    }

    pub(super) fn read(&self, name: &str) -> Result<Sighting, Refusal> {
        let player = &self.cast.player;
        let mut nodes = find(player, name).ok_or_else(|| unknown(player, name))?.nodes;
        nodes.sort_by(|&a, &b| player.scene.node(b).radius.total_cmp(&player.scene.node(a).radius));
        let id = nodes.iter().find_map(|&node| player.catalog.owner(node)).unwrap_or(name);
        Ok(sighting(player, &Labels::new(&player.scene), id, &nodes))
    }
}

//! From the name that a test gives to the nodes that it means.

use std::collections::BTreeSet;

use super::Script;
use super::protocol::Refusal;
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::motion::posture::FRAMES_PER_SECOND;
use crate::report::text;
use crate::scene::catalog::Body;
use crate::scene::frame::{Handle, flags};
use crate::scene::naming::{family, slug};

/// An object that a timer or a slow load brings is given this long to turn up.
const LATE_ARRIVAL_SECONDS: u32 = 5;
const MOST_SUGGESTIONS: usize = 5;

/// An object, or a group of the app's, as it is now. It may be hidden or gone.
#[derive(Default)]
pub struct Named {
    /// The node that bears the name.
    pub root: Option<Handle>,
    /// All of it that can be drawn.
    pub nodes: Vec<Handle>,
}

/// Looks for an id, then the name of a node, then a label. A described object that has yet to appear has no nodes.
pub fn find(player: &Player, name: &str) -> Option<Named> {
    by_name(player, name).or_else(|| by_name(player, &labelled(player, name)?))
}

/// The object that bears these words: one that is there now, and a control before the text on it.
fn labelled(player: &Player, words: &str) -> Option<String> {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let bearers = player.catalog.objects().filter(|object| object.label.as_deref().map(plain) == Some(plain(words)));
    let rank = |id: &str| {
        let lead = player.body(id).map(|body| body.lead());
        let is_hinted = lead.is_some_and(|lead| player.scene.is_hinted(lead));
        (!player.is_offered(id), !is_hinted, lead.and_then(|lead| player.catalog.bearer(lead)).is_some())
    };
    bearers.map(|object| object.id.clone()).min_by_key(|id| rank(id))
}

fn by_name(player: &Player, name: &str) -> Option<Named> {
    let (scene, catalog, id) = (&player.scene, &player.catalog, name);
    let is_own = |mesh: Handle| catalog.owner(mesh) == Some(id) || catalog.id_of(mesh) == Some(id);
    let wanted = slug(family(name));
    let bears_name = |&node: &Handle| !scene.node(node).name.is_empty() && slug(&scene.node(node).name) == wanted;
    let is_present = |&node: &Handle| scene.node(node).has(flags::PRESENT);
    let all = || scene.nodes().map(|(handle, _)| handle);
    let root = match all().filter(|&mesh| is_own(mesh)).max_by_key(is_present) {
        Some(mesh) => scene.lineage(mesh).find(bears_name),
        None if family(name) == name => all().filter(bears_name).min_by_key(|node| !is_present(node)),
        None => None,
    };
    let is_part = |node: Handle| is_own(node) || root.is_some_and(|root| scene.is_under(node, root));
    let nodes: Vec<_> = all().filter(|&node| scene.node(node).is_drawn() && is_part(node)).collect();
    (root.is_some() || !nodes.is_empty() || catalog.object(id).is_some()).then_some(Named { root, nodes })
}

/// What a hand can meet of it, with the catalog's choice of lead where it has one.
fn body(player: &Player, name: &str) -> Option<Body> {
    let mut meshes = find(player, name)?.nodes;
    meshes.retain(|&mesh| player.scene.node(mesh).is_tangible() && player.catalog.owner(mesh).is_some());
    meshes.sort_by(|&a, &b| player.scene.node(b).radius.total_cmp(&player.scene.node(a).radius));
    let lead = player.body(name).map(|body| body.lead());
    meshes.sort_by_key(|&mesh| Some(mesh) != lead);
    Some(Body { id: player.catalog.owner(*meshes.first()?)?.to_owned(), meshes })
}

/// Says that nothing has this name, and which names are nearest.
pub fn unknown(player: &Player, name: &str) -> Refusal {
    let named = player.scene.nodes().filter(|(_, node)| !node.avatar).map(|(_, node)| slug(&node.name));
    let known = player.catalog.objects().flat_map(|object| std::iter::once(&object.id).chain(&object.label).cloned());
    let names: BTreeSet<_> = known.chain(named).collect();
    let wanted = name.to_lowercase();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        strsim::jaro_winkler(&wanted, &known) + if known.contains(&wanted) { 0.5 } else { 0.0 }
    };
    let mut ranked: Vec<_> =
        names.iter().filter(|known| !known.is_empty()).map(|known| (likeness(known), known)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest: Vec<_> = ranked.iter().take(MOST_SUGGESTIONS).map(|(_, known)| quoted(known)).collect();
    let advice = if nearest.is_empty() {
        "No object of this scene can be seen: its engine needs an adapter.".to_owned()
    } else {
        format!("The nearest names are {}. xr.objects() lists every object.", nearest.join(", "))
    };
    Refusal::finding(FindingKind::Missing, format!("Nothing in the scene is called {}. {advice}", quoted(name)))
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", text::name(name))
}

impl Script {
    /// Waits for an object that a gesture can be aimed at.
    pub(super) async fn reach(&mut self, name: &str) -> Result<Body, Refusal> {
        for _ in 0..LATE_ARRIVAL_SECONDS * 2 {
            if let Some(body) = body(&self.cast.player, name) {
                return Ok(body);
            }
            self.cast.player.wait(FRAMES_PER_SECOND / 2).await;
            self.cast.player.survey();
        }
        Err(match find(&self.cast.player, name) {
            Some(_) => Refusal::finding(
                FindingKind::Missing,
                format!("{} is hidden, is not in the scene now, or has no shape to aim at.", quoted(name)),
            ),
            None => unknown(&self.cast.player, name),
        })
    }
}

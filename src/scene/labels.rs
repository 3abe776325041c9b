//! The words that a player reads on a mesh: its own, or those of a sign that lies on it.

use std::collections::HashMap;

use parry3d::bounding_volume::BoundingVolume;

use super::frame::Handle;
use super::live::Scene;
use super::naming::own_size;

/// Anything larger than a door stands near many words, and bears none of them.
const LARGEST_BEARER_METRES: f32 = 1.3;
/// A sign stands this far off what it is fixed to, and a picture of words is no thicker than the second.
const SIGN_METRES: (f32, f32) = (0.06, 0.004);
/// Among more neighbours than this, only true texts are looked at.
const MOST_NEIGHBOURS: usize = 64;
/// What has more signs on it is a board, and they are no name for it.
const MOST_SIGNS: usize = 2;

pub struct Label {
    pub text: String,
    /// The nodes that show it, unless the mesh itself does.
    pub signs: Vec<Handle>,
}

pub struct Labels<'a> {
    scene: &'a Scene,
    /// For each node, the nearest under it that are drawn, through any groups between. Texts come first.
    drawn: HashMap<Handle, Vec<Handle>>,
}

impl<'a> Labels<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut drawn = HashMap::<Handle, Vec<Handle>>::new();
        for (handle, node) in scene.nodes().filter(|(_, node)| node.is_shown() && node.state.content != 0) {
            let parent = node.state.parent;
            let is_wrapped = parent != 0 && scene.node(parent).state.geometry == 0;
            for holder in std::iter::once(parent).chain(is_wrapped.then(|| scene.node(parent).state.parent)) {
                drawn.entry(holder).or_default().push(handle);
            }
        }
        for nodes in drawn.values_mut().filter(|nodes| nodes.len() > MOST_NEIGHBOURS) {
            nodes.retain(|&node| scene.node(node).kind == "text");
        }
        Self { scene, drawn }
    }

    pub fn of(&self, mesh: Handle) -> Option<Label> {
        let (scene, node) = (self.scene, self.scene.node(mesh));
        if let Some(text) = (node.state.content != 0).then(|| scene.look(mesh).text).flatten() {
            return Some(Label { text, signs: Vec::new() });
        }
        let bounds = scene.bounds(&[mesh]).loosened(SIGN_METRES.0);
        let lies_on_it = |&sign: &Handle| {
            let other = scene.node(sign);
            let is_picture = || other.radius <= node.radius && own_size(scene, sign).min_element() < SIGN_METRES.1;
            sign != mesh
                && match other.kind == "text" {
                    true => {
                        [other.centre, other.pose.translation.into()].iter().any(|&at| bounds.contains_local_point(at))
                    }
                    false => bounds.contains_local_point(other.centre) && !other.is_drawn_control() && is_picture(),
                }
        };
        let signs_under = |holder| -> Vec<_> {
            let near = self.drawn.get(&holder).into_iter().flatten().copied().filter(lies_on_it);
            near.filter_map(|sign| Some((sign, scene.look(sign).text?))).take(MOST_SIGNS + 1).collect()
        };
        let holders = [mesh, node.state.parent].into_iter().filter(|_| node.radius < LARGEST_BEARER_METRES);
        let found =
            holders.map(signs_under).find(|signs| !signs.is_empty()).filter(|signs| signs.len() <= MOST_SIGNS)?;
        let (signs, texts): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        Some(Label { text: texts.join(" "), signs })
    }
}

/// What a label is about, without its value: the same for "Score: 0" and "Score: 10".
pub fn topic(label: &str) -> String {
    let words = label.split(':').next().unwrap_or_default().split(|letter: char| !letter.is_alphabetic());
    let words = words.map(str::to_lowercase).filter(|word| !["", "on", "off"].contains(&word.as_str()));
    words.collect::<Vec<_>>().join(" ")
}

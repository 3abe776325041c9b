//! Names, fingerprints and ids for meshes.

use std::collections::HashMap;

use glam::Vec3;

use super::frame::Handle;
pub use super::ids::{family, hash, slug};
use super::live::{Node, Scene};

const LONGEST_NAME: usize = 200;

/// Engines often name a group and leave its mesh nameless. This finds the name that a person would use.
pub struct Namer<'a> {
    scene: &'a Scene,
    /// For each node, its children that are meshes, and its children that are or hold meshes.
    counts: HashMap<Handle, (u32, u32)>,
}

impl<'a> Namer<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut counts = HashMap::<Handle, (u32, u32)>::new();
        let mut counted = std::collections::HashSet::new();
        for (mesh, node) in scene.tangible() {
            counts.entry(node.state.parent).or_default().0 += 1;
            for holder in scene.lineage(mesh).take_while(|&holder| counted.insert(holder)) {
                counts.entry(scene.node(holder).state.parent).or_default().1 += 1;
            }
        }
        Self { scene, counts }
    }

    /// The node's own name, or that of the nearest group which holds nothing else and is not the hand.
    pub fn name(&self, handle: Handle) -> Option<String> {
        let is_mesh = self.scene.node(handle).state.geometry != 0;
        let stands_for_it = |&(depth, holder): &(usize, Handle)| {
            let (meshes, holders) = self.counts.get(&holder).copied().unwrap_or_default();
            depth == 0
                || self.scene.node(holder).state.geometry == 0
                    && !self.scene.node(holder).avatar
                    && (holders == 1 || depth == 1 && is_mesh && meshes == 1)
        };
        let mut names = self
            .scene
            .lineage(handle)
            .enumerate()
            .take_while(stands_for_it)
            .map(|(_, holder)| &self.scene.node(holder).name);
        names.find(|name| !name.is_empty()).map(|name| name.chars().take(LONGEST_NAME).collect())
    }
}

/// A mesh's size along its own axes, which moving and turning leave alone.
pub fn own_size(scene: &Scene, mesh: Handle) -> Vec3 {
    let node = scene.node(mesh);
    let axes = node.pose.matrix3;
    scene.shapes.bounds(node.state.geometry).extents()
        * Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
}

/// The kind of a mesh and its size.
pub fn fingerprint(scene: &Scene, mesh: Handle) -> String {
    // The nudge keeps round sizes such as 0.025 from rounding either way.
    let size = own_size(scene, mesh) + 0.0002;
    format!("{} {:.2}x{:.2}x{:.2}", slug(&scene.node(mesh).kind), size.x, size.y, size.z)
}

/// The id that an object gets unless another has it. A nameless one is called after its shape, which edits elsewhere
/// in the app do not change.
pub fn stem(name: Option<&str>, shape: &str) -> String {
    match name.map(slug).filter(|slug| !slug.is_empty()) {
        Some(slug) => slug,
        None => format!("{}-{:04x}", shape.split(' ').next().unwrap_or("mesh"), hash(shape) & 0xffff),
    }
}

/// What to call a node that has no id, and all that are made like it.
pub fn plain_label(node: &Node) -> String {
    slug(if node.name.is_empty() { &node.kind } else { &node.name })
}

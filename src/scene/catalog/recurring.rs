//! What an app makes again and again by itself. All the copies are one object, which is bound to one of them at a time.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Catalog;
use crate::scene::description::{SceneObject, point};
use crate::scene::frame::Handle;
use crate::scene::live::Scene;
use crate::scene::naming::{fingerprint, plain_label, slug, stem};

/// What has come this many times is no late arrival.
const FEWEST_BIRTHS: usize = 3;
/// A copy that is younger may still be popping up, or be a spark that is about to go out.
const YOUNGEST_FRAMES: u32 = 20;
/// What has not been seen for this long has stopped coming.
const LATELY_FRAMES: u32 = 1800;
/// Nobody is asked to hit what is smaller.
const SMALLEST_RADIUS: f32 = 0.05;

#[derive(Default)]
pub(super) struct Recurrences {
    /// By the name and the shape that copies share, the frames in which some came.
    births: BTreeMap<(String, String), BTreeSet<u32>>,
    /// The meshes of the copies that are in the scene, which get no ids of their own.
    pub meshes: HashSet<Handle>,
    /// For each object, the youngest copy that could be aimed at, and the frame of the survey that saw it.
    youngest: BTreeMap<String, (Handle, u32)>,
}

/// A copy grows and shrinks as it comes and goes, and its size may be left to chance, so this is coarse.
fn shape(scene: &Scene, lead: Handle, meshes: usize) -> String {
    let sides = scene.shapes.bounds(scene.node(lead).state.geometry).extents().max(glam::Vec3::splat(0.01));
    let [x, y, z] = sides.to_array().map(|side| side.log2().round().exp2());
    format!("{} {x:.2}x{y:.2}x{z:.2} of {}", slug(&scene.node(lead).kind), meshes.next_power_of_two())
}

impl Catalog {
    /// Finds the copies that are in the scene, and returns the objects that are new. `comes_by_itself` says which meshes
    /// may be such, and `is_used` which objects have a flow, and so keep their lookalikes for themselves.
    pub fn survey_recurring(
        &mut self,
        scene: &Scene,
        comes_by_itself: impl Fn(Handle) -> bool,
        is_used: impl Fn(&str) -> bool,
    ) -> Vec<SceneObject> {
        let mut copies = BTreeMap::<Handle, Vec<Handle>>::new();
        let is_free = |mesh: Handle| self.owner(mesh).is_none_or(|id| self.is_recurring(id));
        for (mesh, node) in
            scene.tangible().filter(|&(mesh, node)| !node.worn && comes_by_itself(mesh) && is_free(mesh))
        {
            let root = scene.lineage(mesh).take_while(|&holder| scene.node(holder).born == node.born).last();
            copies.entry(root.unwrap_or(mesh)).or_default().push(mesh);
        }
        let used = self.objects.values().filter(|object| !copies.is_empty() && object.spawned && !object.recurring);
        let used: HashSet<_> =
            used.filter(|object| is_used(&object.id)).filter_map(|object| object.shape.clone()).collect();
        let mut news = Vec::new();
        self.recurrences.meshes.clear();
        for (root, meshes) in copies {
            // A ring round a mesh may be larger than it, and is not what the app aims at.
            let size = |&mesh: &Handle| if mesh == root { f32::INFINITY } else { scene.node(mesh).radius };
            let lead = meshes.iter().copied().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(root);
            if !used.is_empty() && meshes.iter().any(|&mesh| used.contains(&fingerprint(scene, mesh))) {
                continue;
            }
            let (node, name, shape) =
                (scene.node(lead), plain_label(scene.node(root)), shape(scene, lead, meshes.len()));
            let name = if scene.node(root).name.is_empty() { String::new() } else { name };
            let is_it = |object: &&SceneObject| {
                object.recurring
                    && object.shape.as_ref() == Some(&shape)
                    && object.name.as_deref().unwrap_or_default() == name
            };
            let known = self.objects.values().find(is_it).map(|object| object.id.clone());
            let births = self.recurrences.births.entry((name.clone(), shape.clone())).or_default();
            births.extend((births.len() < FEWEST_BIRTHS).then_some(node.born));
            if known.is_none() && births.len() < FEWEST_BIRTHS {
                continue;
            }
            self.recurrences.meshes.extend(&meshes);
            if !node.is_shown() || node.radius < SMALLEST_RADIUS || scene.frame < node.born + YOUNGEST_FRAMES {
                continue;
            }
            let id = known.unwrap_or_else(|| {
                let (name, bounds) = (Some(name).filter(|name| !name.is_empty()), scene.bounds(&meshes));
                let object = SceneObject {
                    id: self.unused_id(&stem(name.as_deref(), &shape), &mut 1),
                    name,
                    position: Some(point(bounds.center())),
                    size: Some(point(bounds.extents())),
                    shape: Some(shape),
                    spawned: true,
                    recurring: true,
                    ..SceneObject::default()
                };
                self.update(object.clone());
                news.push(object.clone());
                object.id
            });
            // Handles are given out in order.
            self.recurrences.youngest.insert(id, (lead, scene.frame));
        }
        news
    }

    pub fn is_recurring(&self, id: &str) -> bool {
        self.objects.get(id).is_some_and(|object| object.recurring)
    }

    /// The recurring objects that are still coming, each with its latest copy.
    pub fn recurring<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (&'a String, Handle)> {
        let lately = self.recurrences.youngest.iter().filter(|(_, (_, seen))| scene.frame < seen + LATELY_FRAMES);
        lately.map(|(id, &(mesh, _))| (id, mesh))
    }

    /// Lets a recurring object be its youngest copy. Gives that, if the last survey saw one.
    pub fn single_out(&mut self, id: &str) -> Option<Handle> {
        let youngest = self.recurrences.youngest.get(id).filter(|(_, seen)| Some(*seen) == self.surveyed);
        let &(mesh, _) = youngest?;
        if let Some(former) = self.meshes.insert(id.to_owned(), mesh) {
            self.ids.remove(&former);
        }
        self.ids.insert(mesh, id.to_owned());
        Some(mesh)
    }
}

//! Which meshes of the live scene are which object.

mod recurring;
mod survey;
mod wholes;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::description::SceneObject;
use super::frame::Handle;
use super::live::Scene;
use super::naming::plain_label;

/// An object that is in the scene now.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub id: String,
    /// Its handle first, or else the largest; never empty.
    pub meshes: Vec<Handle>,
}

impl Body {
    /// The mesh whose pose stands for the object's.
    pub fn lead(&self) -> Handle {
        self.meshes[0]
    }
}

#[derive(Default)]
pub struct Catalog {
    objects: BTreeMap<String, SceneObject>,
    meshes: HashMap<String, Handle>,
    ids: HashMap<Handle, String>,
    /// From a part's id to its whole's.
    wholes: HashMap<String, String>,
    /// Copies of a spawned object, which stand in once the original is gone.
    copies: HashMap<Handle, String>,
    /// The objects of which every lookalike is a copy, wherever it is.
    copied: BTreeSet<String>,
    /// The objects that are known to move as these nodes do.
    movers: HashMap<Handle, String>,
    /// From a sign to the mesh that it labels.
    bearers: HashMap<Handle, Handle>,
    /// The objects that come and go with a place, and those of them that belong where the player is.
    placed: BTreeSet<String>,
    local: BTreeSet<String>,
    /// Those that the attempt under way should bring.
    due: BTreeSet<String>,
    /// Those that the attempt under way seems to have left behind.
    left: BTreeSet<String>,
    recurrences: recurring::Recurrences,
    /// The frame of the last survey.
    surveyed: Option<u32>,
}

impl Catalog {
    pub fn new(objects: BTreeMap<String, SceneObject>) -> Self {
        let wholes = objects
            .values()
            .flat_map(|whole| whole.parts.iter().map(|part| (part.clone(), whole.id.clone())))
            .collect();
        Self { objects, wholes, ..Self::default() }
    }

    pub fn object(&self, id: &str) -> Option<&SceneObject> {
        self.objects.get(id)
    }

    pub fn update(&mut self, object: SceneObject) {
        self.wholes.extend(object.parts.iter().map(|part| (part.clone(), object.id.clone())));
        self.objects.insert(object.id.clone(), object);
    }

    /// Lets one mesh go on as the object that another was.
    pub fn hand_over(&mut self, from: Handle, to: Handle) {
        if let Some(id) = self.ids.get(&from).cloned() {
            self.ids.insert(to, id.clone());
            self.meshes.insert(id, to);
        }
    }

    pub fn note_placed(&mut self, objects: BTreeSet<String>) {
        self.placed = objects;
    }

    pub fn note_copied(&mut self, objects: impl IntoIterator<Item = String>) {
        self.copied.extend(objects);
    }

    pub fn close_attempt(&mut self) {
        self.left.clear();
        self.due.clear();
    }

    /// These objects are about to turn up.
    pub fn expect(&mut self, objects: &[String]) {
        let parts = objects.iter().filter_map(|id| self.objects.get(id)).flat_map(|object| &object.parts);
        self.due = objects.iter().chain(parts).cloned().collect();
    }

    pub fn note_passage(&mut self, shown: &[String], hidden: &[String]) {
        self.local.retain(|id| !hidden.contains(id));
        self.local.extend(shown.iter().cloned());
    }

    /// The mesh that a sign labels.
    pub fn bearer(&self, sign: Handle) -> Option<Handle> {
        self.bearers.get(&sign).copied()
    }

    /// Each mesh that has an id, with the object that it is or is a part of.
    pub fn owners(&self) -> impl Iterator<Item = (Handle, &str)> {
        self.meshes.iter().map(|(id, &mesh)| (mesh, self.whole(id)))
    }

    pub fn note_mover(&mut self, root: Handle, id: &str) {
        self.movers.insert(root, id.to_owned());
    }

    /// The object that was found to move with this node when it was held.
    pub fn moved_by(&self, root: Handle) -> Option<&str> {
        self.movers.get(&root).map(String::as_str)
    }

    /// The object that an id is, or is a part of.
    pub fn whole<'a>(&'a self, id: &'a str) -> &'a str {
        self.wholes.get(id).map_or(id, String::as_str)
    }

    pub fn owner(&self, mesh: Handle) -> Option<&str> {
        self.ids.get(&mesh).map(|id| self.whole(id))
    }

    /// The object has been in this scene, whether or not it still is.
    pub fn has_been_seen(&self, id: &str) -> bool {
        self.objects.get(id).is_some_and(|object| {
            std::iter::once(&object.id).chain(&object.parts).any(|id| self.meshes.contains_key(id))
        })
    }

    /// The mesh that has this id, whether or not it is shown.
    pub fn mesh_of(&self, id: &str) -> Option<Handle> {
        self.meshes.get(id).copied()
    }

    /// A mesh's own id, even where it is a part of something.
    pub fn id_of(&self, mesh: Handle) -> Option<&str> {
        self.ids.get(&mesh).map(String::as_str)
    }

    /// What to call any node in evidence.
    pub fn label(&self, scene: &Scene, handle: Handle) -> String {
        self.owner(handle).map_or_else(|| plain_label(scene.node(handle)), str::to_owned)
    }

    /// Every object but the parts of others, whether or not it is in the scene now.
    pub fn objects(&self) -> impl Iterator<Item = &SceneObject> {
        self.objects.values().filter(|object| !self.wholes.contains_key(&object.id))
    }

    pub fn body(&self, scene: &Scene, id: &str) -> Option<Body> {
        let object = self.objects.get(self.whole(id))?;
        let bound = std::iter::once(&object.id).chain(&object.parts).filter_map(|id| self.meshes.get(id).copied());
        let mut meshes: Vec<_> = bound.filter(|&mesh| scene.node(mesh).is_tangible()).collect();
        meshes.sort_by(|&a, &b| scene.node(b).radius.total_cmp(&scene.node(a).radius));
        let handle = object.handle.as_ref().and_then(|id| self.meshes.get(id));
        meshes.sort_by_key(|mesh| Some(mesh) != handle);
        (!meshes.is_empty()).then(|| Body { id: object.id.clone(), meshes })
    }

    /// Leaves out what recurs, since any copy may be gone in a moment.
    pub fn bodies<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Body> + 'a {
        self.objects().filter(|object| !object.recurring).filter_map(|object| self.body(scene, &object.id))
    }

    fn unused_id(&self, stem: &str, next: &mut u32) -> String {
        loop {
            let id = if *next == 1 { stem.to_owned() } else { format!("{stem}#{next}") };
            *next += 1;
            if !self.objects.contains_key(&id) {
                return id;
            }
        }
    }
}

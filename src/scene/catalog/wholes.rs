//! Objects that are made of several meshes.

use std::collections::{BTreeMap, HashSet};

use super::Catalog;
use crate::scene::description::{SceneObject, point, vector};
use crate::scene::frame::{Handle, flags};
use crate::scene::live::Scene;
use crate::scene::naming::{Namer, stem};

impl Catalog {
    /// Makes one object of some meshes that move or respond as one. `root` is the node that holds them.
    pub fn unite(&mut self, scene: &Scene, root: Handle, meshes: &[Handle]) -> Option<SceneObject> {
        let owners: HashSet<_> = meshes.iter().filter_map(|&mesh| self.owner(mesh)).collect();
        let name = Namer::new(scene).name(root);
        // One mesh is already an object, unless it is only the handle of something with another name.
        if owners.len() < 2
            && (name.is_none()
                || owners.iter().all(|&id| {
                    self.objects
                        .get(id)
                        .is_none_or(|only| only.name == name || self.meshes_under(scene, root).len() < 2)
                }))
        {
            return None;
        }
        let mut members: Vec<_> = owners.into_iter().filter_map(|id| self.objects.get(id)).collect();
        members.sort_by(|a, b| extent(b).total_cmp(&extent(a)).then(a.id.cmp(&b.id)));

        let namesake = self
            .owner(root)
            .and_then(|id| self.objects.get(id))
            .or(members.iter().copied().find(|member| member.name == name));
        let whole = match (namesake, name) {
            (Some(member), _) => member.clone(),
            (None, None) => members[0].clone(),
            (None, Some(name)) => {
                let id = self.unused_id(&stem(Some(&name), "group"), &mut 1);
                SceneObject { id, name: Some(name), spawned: members[0].spawned, ..SceneObject::default() }
            }
        };
        let whole = self.gathered(scene, whole, meshes);
        self.update(whole.clone());
        Some(whole)
    }

    pub fn meshes_under(&self, scene: &Scene, root: Handle) -> Vec<Handle> {
        scene
            .tangible()
            .map(|(mesh, _)| mesh)
            .filter(|&mesh| self.ids.contains_key(&mesh) && scene.is_under(mesh, root))
            .collect()
    }

    /// A whole with these meshes as its parts, and bounds around all of them as they were first seen.
    pub(super) fn gathered(&self, scene: &Scene, mut whole: SceneObject, meshes: &[Handle]) -> SceneObject {
        whole.parts.extend(meshes.iter().filter_map(|mesh| self.ids.get(mesh)).filter(|id| **id != whole.id).cloned());
        whole.parts.sort();
        whole.parts.dedup();
        let own = whole.shape.is_some().then_some(&whole.id);
        let boxes = own
            .into_iter()
            .chain(&whole.parts)
            .filter_map(|id| self.objects.get(id))
            .filter_map(|part| part.position.zip(part.size));
        let corners = boxes
            .map(|(position, size)| (vector(position) - vector(size) / 2.0, vector(position) + vector(size) / 2.0));
        let live = scene.bounds(meshes);
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((live.mins, live.maxs));
        // A whole that is itself a mesh is recognised by its own place, so it keeps that.
        if whole.shape.is_none() {
            (whole.position, whole.size) = (Some(point((low + high) / 2.0)), Some(point(high - low)));
        }
        whole
    }

    /// Objects that a file names but does not give a shape, and that are groups of several meshes in this scene.
    pub(super) fn described_groups(&self, scene: &Scene) -> BTreeMap<String, Handle> {
        let mut groups = BTreeMap::new();
        for object in self
            .objects
            .values()
            .filter(|object| object.shape.is_none() && object.parts.is_empty() && !self.meshes.contains_key(&object.id))
        {
            let name = object.name.as_ref().unwrap_or(&object.id);
            let metres = |handle: Handle| {
                object.position.map_or(0.0, |position| scene.node(handle).centre.distance(vector(position)))
            };
            let named = scene.nodes().filter(|(handle, node)| {
                &node.name == name && node.has(flags::PRESENT) && !groups.values().any(|taken| taken == handle)
            });
            let root = named.map(|(handle, _)| handle).min_by(|&a, &b| metres(a).total_cmp(&metres(b)));
            let is_group = |&root: &Handle| {
                scene.node(root).state.geometry == 0
                    && scene.tangible().filter(|&(mesh, _)| scene.is_under(mesh, root)).count() > 1
            };
            groups.extend(root.filter(is_group).map(|root| (object.id.clone(), root)));
        }
        groups
    }
}

fn extent(object: &SceneObject) -> f32 {
    object.size.map_or(0.0, |size| vector(size).length())
}

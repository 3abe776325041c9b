//! Which meshes of the live scene are which object.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec3;

use super::description::{SceneObject, point, vector};
use super::flow::Change;
use super::frame::{Handle, flags};
use super::live::Scene;
use super::matching::recognise;
use super::naming::{Namer, fingerprint, plain_label, stem};

/// What an app makes again and again is one object, however many copies lie about.
const MOST_SPAWNED_LOOKALIKES: usize = 6;
const SAME_SOURCE_METRES: f32 = 0.5;
/// A smaller difference is not worth a changed line in `scene.json`.
const MOVED_METRES: f32 = 0.03;
/// A new thing that is still moving may be a bullet. After this many frames it is taken to be staying.
const LONGEST_FLIGHT_FRAMES: u32 = 240;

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
    surveyed: bool,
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

    pub fn bodies<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Body> + 'a {
        self.objects().filter_map(|object| self.body(scene, &object.id))
    }

    /// Gives an id to every mesh that has none. Returns the objects that are new or have changed.
    pub fn survey(&mut self, scene: &Scene) -> Vec<SceneObject> {
        let spawned = std::mem::replace(&mut self.surveyed, true);
        let is_gone = |id: &String| self.meshes.get(id).is_none_or(|&mesh| !scene.node(mesh).has(flags::PRESENT));
        let arrivals: Vec<_> = scene
            .tangible()
            .filter(|(mesh, _)| !self.ids.contains_key(mesh) && self.copies.get(mesh).is_none_or(is_gone))
            .filter(|(_, node)| {
                let flying = node.changed_since(Change::Transform, scene.frame.saturating_sub(5));
                !(spawned && flying && scene.frame - node.born < LONGEST_FLIGHT_FRAMES)
            })
            .map(|(mesh, _)| mesh)
            .collect();
        if arrivals.is_empty() {
            return Vec::new();
        }
        let namer = Namer::new(scene);
        let mut seen: Vec<_> = arrivals.iter().map(|&mesh| (mesh, sighting(scene, &namer, mesh, spawned))).collect();
        // In order of place, so that ids do not depend on the order in which the app makes things.
        seen.sort_by_key(|(_, object)| {
            object.position.map(|position| position.map(|value| (value * 100.0).round() as i64))
        });
        let (arrivals, seen): (Vec<_>, Vec<_>) = seen.into_iter().unzip();
        let groups = self.described_groups(scene);
        let is_mesh = |object: &&SceneObject| {
            (object.shape.is_some() || object.parts.is_empty()) && !groups.contains_key(&object.id)
        };
        let wanted: Vec<_> = self.objects.values().filter(|object| is_gone(&object.id)).filter(is_mesh).collect();
        let matches: Vec<_> =
            recognise(&wanted, &seen).into_iter().map(|index| index.map(|index| wanted[index].id.clone())).collect();
        let originals: Vec<_> = self.objects.values().filter(|object| object.spawned).cloned().collect();
        let mut news = Vec::new();
        let mut namesakes = HashMap::new();
        for ((mesh, mut object), known) in arrivals.into_iter().zip(seen).zip(matches) {
            if let Some(known) = known.and_then(|id| self.objects.get(&id)) {
                object.id.clone_from(&known.id);
                news.extend(refreshed(known, &object).filter(|_| !self.meshes.contains_key(&object.id)));
            } else if let Some(original) = original_of(&object, &originals) {
                self.copies.insert(mesh, original.id.clone());
                continue;
            } else {
                let stem = stem(object.name.as_deref(), object.shape.as_deref().unwrap_or_default());
                object.id = self.unused_id(&stem, namesakes.entry(stem.clone()).or_insert(1));
                self.objects.insert(object.id.clone(), object.clone());
                news.push(object.clone());
            }
            self.ids.insert(mesh, object.id.clone());
            self.meshes.insert(object.id, mesh);
        }
        for (id, root) in groups {
            let meshes = self.meshes_under(scene, root);
            news.extend(self.objects.get(&id).map(|group| self.gathered(scene, group.clone(), &meshes)));
        }
        news.iter().for_each(|object| self.update(object.clone()));
        news
    }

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
    fn gathered(&self, scene: &Scene, mut whole: SceneObject, meshes: &[Handle]) -> SceneObject {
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
    fn described_groups(&self, scene: &Scene) -> BTreeMap<String, Handle> {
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

fn extent(object: &SceneObject) -> f32 {
    object.size.map_or(0.0, |size| vector(size).length())
}

fn sighting(scene: &Scene, namer: &Namer, mesh: Handle, spawned: bool) -> SceneObject {
    let bounds = scene.bounds(&[mesh]);
    SceneObject {
        name: namer.name(mesh),
        position: Some(point(bounds.center())),
        size: Some(point(bounds.extents())),
        shape: Some(fingerprint(scene, mesh)),
        spawned,
        ..SceneObject::default()
    }
}

fn place(object: &SceneObject) -> Vec3 {
    object.position.map_or(Vec3::INFINITY, vector)
}

/// The known object with what has been edited about it brought up to date, if anything has.
fn refreshed(known: &SceneObject, seen: &SceneObject) -> Option<SceneObject> {
    let stayed = known.spawned || place(known).distance(place(seen)) < MOVED_METRES;
    let SceneObject { name, position, size, shape, .. } = seen.clone();
    (!stayed || known.name != name || known.shape != shape).then(|| SceneObject {
        name,
        position,
        size,
        shape,
        ..known.clone()
    })
}

fn original_of<'a>(object: &SceneObject, originals: &'a [SceneObject]) -> Option<&'a SceneObject> {
    let kind =
        |object: &SceneObject| object.shape.as_deref().and_then(|shape| shape.split(' ').next()).map(str::to_owned);
    let lookalikes: Vec<_> =
        originals.iter().filter(|original| original.name == object.name && kind(original) == kind(object)).collect();
    let from_same_place = |original: &&SceneObject| {
        original.shape == object.shape && place(original).distance(place(object)) < SAME_SOURCE_METRES
    };
    let crowded = lookalikes.iter().filter(|original| original.shape == object.shape).count()
        >= MOST_SPAWNED_LOOKALIKES
        || lookalikes.len() >= 8 * MOST_SPAWNED_LOOKALIKES;
    lookalikes.iter().copied().find(from_same_place).or(lookalikes.first().copied().filter(|_| crowded))
}

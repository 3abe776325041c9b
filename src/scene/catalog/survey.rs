//! Giving ids to meshes as they turn up, and knowing them again.

use std::collections::HashMap;

use glam::Vec3;

use super::Catalog;
use crate::scene::description::{SceneObject, point, vector};
use crate::scene::flow::Change;
use crate::scene::frame::{Handle, flags};
use crate::scene::labels::Labels;
use crate::scene::live::Scene;
use crate::scene::matching::{Prospect, has_other_words, recognise};
use crate::scene::naming::{Namer, fingerprint, stem};

/// What an app makes again and again is one object, however many copies lie about.
const MOST_SPAWNED_LOOKALIKES: usize = 6;
const SAME_SOURCE_METRES: f32 = 0.5;
/// A smaller difference is not worth a changed line in `scene.json`.
const MOVED_METRES: f32 = 0.03;
/// A new thing that is still moving may be a bullet. After this many frames it is taken to be staying.
const LONGEST_FLIGHT_FRAMES: u32 = 240;

/// When this many objects go at once, the player has left their place.
const FEWEST_LEFT_BEHIND: usize = 3;
/// Reading words is slow, so in a larger crowd only what is new has them read.
const MOST_READ: usize = 500;

impl Catalog {
    /// Gives an id to every mesh that has none. Returns the objects that are new or have changed.
    pub fn survey(&mut self, scene: &Scene) -> Vec<SceneObject> {
        let last = self.surveyed.replace(scene.frame);
        let spawned = last.is_some();
        self.note_left(scene, last.unwrap_or(scene.frame));
        let is_gone = |id: &String| self.meshes.get(id).is_none_or(|&mesh| !scene.node(mesh).has(flags::PRESENT));
        let arrivals: Vec<_> = scene
            .tangible()
            .filter(|(mesh, _)| !self.ids.contains_key(mesh) && self.copies.get(mesh).is_none_or(is_gone))
            .filter(|(mesh, _)| !self.recurrences.meshes.contains(mesh))
            .filter(|(_, node)| {
                let flying = node.changed_since(Change::Transform, scene.frame.saturating_sub(5));
                !(spawned && flying && scene.frame - node.born < LONGEST_FLIGHT_FRAMES)
            })
            .map(|(mesh, _)| mesh)
            .collect();
        if arrivals.is_empty() {
            return Vec::new();
        }
        let (namer, labels, mut bearers) = (Namer::new(scene), Labels::new(scene), Vec::new());
        let mut read = |mesh: Handle| {
            let label = labels.of(mesh)?;
            bearers.extend(label.signs.into_iter().map(|sign| (sign, mesh)));
            Some(label.text)
        };
        let is_read = arrivals.len() <= MOST_READ;
        let sighted = |&mesh: &Handle| {
            (
                mesh,
                SceneObject { label: is_read.then(|| read(mesh)).flatten(), ..sighting(scene, &namer, mesh, spawned) },
            )
        };
        let mut seen: Vec<_> = arrivals.iter().map(sighted).collect();
        // In order of place, so that ids do not depend on the order in which the app makes things.
        seen.sort_by_key(|(_, object)| {
            object.position.map(|position| position.map(|value| (value * 100.0).round() as i64))
        });
        let (arrivals, seen): (Vec<_>, Vec<_>) = seen.into_iter().unzip();
        let groups = self.described_groups(scene);
        let is_mesh = |object: &&SceneObject| {
            (object.shape.is_some() || object.parts.is_empty()) && !groups.contains_key(&object.id) && !object.recurring
        };
        let wanted: Vec<_> = self.objects.values().filter(|object| is_gone(&object.id)).filter(is_mesh).collect();
        let prospect = |object: &SceneObject| match object {
            _ if self.due.contains(&object.id) || !spawned && !object.spawned => Prospect::Due,
            _ if object.worn => Prospect::Open,
            _ if self.left.contains(&object.id) => Prospect::Elsewhere,
            _ if self.placed.contains(self.whole(&object.id)) && !self.local.contains(self.whole(&object.id)) => {
                Prospect::Elsewhere
            }
            _ => Prospect::Open,
        };
        let matches = recognise(&wanted, &seen, prospect);
        let matches: Vec<_> = matches.into_iter().map(|index| index.map(|index| wanted[index].id.clone())).collect();
        let is_original =
            |object: &&SceneObject| object.spawned && !object.recurring && prospect(object) != Prospect::Elsewhere;
        let mut originals = HashMap::<_, Vec<_>>::new();
        for object in self.objects.values().filter(is_original) {
            originals.entry(sort_of(object)).or_default().push(object.clone());
        }
        let mut news = Vec::new();
        let mut namesakes = HashMap::new();
        for ((mesh, mut object), known) in arrivals.into_iter().zip(seen).zip(matches) {
            if let Some(known) = known.and_then(|id| self.objects.get(&id)) {
                object.id.clone_from(&known.id);
                news.extend(refreshed(known, &object).filter(|_| !self.meshes.contains_key(&object.id)));
            } else if let Some(original) = originals
                .get(&sort_of(&object))
                .and_then(|lookalikes| original_of(&object, lookalikes, |id| self.copied.contains(self.whole(id))))
            {
                self.copies.insert(mesh, original.id.clone());
                continue;
            } else {
                object.label = if is_read { object.label } else { read(mesh) };
                let stem = stem(object.name.as_deref(), object.shape.as_deref().unwrap_or_default());
                object.id = self.unused_id(&stem, namesakes.entry(stem.clone()).or_insert(1));
                self.objects.insert(object.id.clone(), object.clone());
                news.push(object.clone());
            }
            self.ids.insert(mesh, object.id.clone());
            self.meshes.insert(object.id, mesh);
        }
        self.bearers.extend(bearers);
        for (id, root) in groups {
            let meshes = self.meshes_under(scene, root);
            news.extend(self.objects.get(&id).map(|group| self.gathered(scene, group.clone(), &meshes)));
        }
        news.iter().for_each(|object| self.update(object.clone()));
        news
    }

    /// Notes the objects that have gone all at once since a frame, as those of a room do.
    fn note_left(&mut self, scene: &Scene, since: u32) {
        let mut by_frame = HashMap::<u32, Vec<&String>>::new();
        for (id, node) in self.meshes.iter().map(|(id, &mesh)| (id, scene.node(mesh))) {
            if !node.has(flags::PRESENT) && node.changed_since(Change::Removal, since) {
                by_frame.entry(node.changed[Change::Removal as usize]).or_default().push(id);
            }
        }
        for id in by_frame.into_values().filter(|ids| ids.len() >= FEWEST_LEFT_BEHIND).flatten() {
            self.due.remove(id);
            self.left.insert(id.clone());
        }
    }
}

fn sighting(scene: &Scene, namer: &Namer, mesh: Handle, spawned: bool) -> SceneObject {
    let bounds = scene.bounds(&[mesh]);
    SceneObject {
        name: namer.name(mesh),
        position: Some(point(bounds.center())),
        size: Some(point(bounds.extents())),
        shape: Some(fingerprint(scene, mesh)),
        spawned,
        worn: scene.node(mesh).worn,
        ..SceneObject::default()
    }
}

fn place(object: &SceneObject) -> Vec3 {
    object.position.map_or(Vec3::INFINITY, vector)
}

/// The known object with what has been edited about it brought up to date, if anything has.
fn refreshed(known: &SceneObject, seen: &SceneObject) -> Option<SceneObject> {
    let stayed = known.spawned || known.worn || place(known).distance(place(seen)) < MOVED_METRES;
    let SceneObject { name, position, size, shape, .. } = seen.clone();
    let is_relabelled = seen.label.is_some() && (known.label.is_none() || has_other_words(known, seen));
    (!stayed || known.name != name || known.shape != shape || is_relabelled).then(|| SceneObject {
        name,
        label: if is_relabelled { &seen.label } else { &known.label }.clone(),
        position,
        size,
        shape,
        ..known.clone()
    })
}

/// Its name and the kind of its shape, which lookalikes share.
fn sort_of(object: &SceneObject) -> (Option<String>, Option<String>) {
    (object.name.clone(), object.shape.as_deref().and_then(|shape| shape.split(' ').next()).map(str::to_owned))
}

fn original_of<'a>(
    object: &SceneObject,
    lookalikes: &'a [SceneObject],
    is_copied: impl Fn(&str) -> bool,
) -> Option<&'a SceneObject> {
    let is_same = |original: &SceneObject| original.shape == object.shape && !has_other_words(original, object);
    let from_same_place = |original: &&SceneObject| {
        is_same(original) && (place(original).distance(place(object)) < SAME_SOURCE_METRES || is_copied(&original.id))
    };
    // Past this many, no more become objects, and which of them a copy stands in for no longer matters.
    let compared = || lookalikes.iter().take(8 * MOST_SPAWNED_LOOKALIKES);
    let crowded = lookalikes.len() >= 8 * MOST_SPAWNED_LOOKALIKES
        || compared().filter(|original| is_same(original)).count() >= MOST_SPAWNED_LOOKALIKES;
    compared().find(from_same_place).or(lookalikes.first().filter(|_| crowded))
}

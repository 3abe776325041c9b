//! An app of several rooms, of which one exists at a time. Its doors and switches are nameless, and alike but for their words.

use std::collections::{BTreeMap, BTreeSet};

use ghosthand::scene::frame::Handle;
use glam::Vec3;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::app::{PLACES, facing, spot};
use super::browser::Script;
use super::stage::{Node, Stage};

const NAMES: [&str; 5] = ["hall", "attic", "cellar", "garden", "study"];

#[derive(Clone, Debug)]
pub struct Room {
    /// The room that its door is in.
    parent: usize,
    has_way_back: bool,
    /// Frames of loading before it is built.
    delay: u32,
    /// Where its switch, its way back and the doors to other rooms stand.
    places: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct House {
    rooms: Vec<Room>,
    /// The door to the first room opens only once the switch of the second has been pressed.
    lock: Option<(usize, usize)>,
    /// A room that is left is hidden, and not removed.
    hides: bool,
    /// The control with these words does nothing.
    pub dead: Option<String>,
    /// The doors to the last two rooms are wired to the last but one.
    pub is_miswired: bool,
}

#[derive(Clone, Copy)]
enum Job {
    Switch,
    Go(usize),
}

impl House {
    pub fn generate(seed: u64) -> Self {
        let random = &mut Pcg32::seed_from_u64(seed);
        let room = |index: usize, random: &mut Pcg32| {
            let mut places: Vec<_> = (0..PLACES).collect();
            places.shuffle(random);
            let (has_way_back, delay) = (index > 0 && random.random_bool(0.7), 50 * u32::from(random.random_bool(0.3)));
            Room { parent: random.random_range(0..index.max(1)), has_way_back, delay, places }
        };
        let rooms: Vec<_> = (0..random.random_range(2..=NAMES.len())).map(|index| room(index, random)).collect();
        let locked = rooms.len() - 1;
        let key = (1..locked).find(|&key| rooms[key].parent == rooms[locked].parent && rooms[key].has_way_back);
        Self {
            rooms,
            lock: key.map(|key| (locked, key)),
            hides: random.random_bool(0.3),
            dead: None,
            is_miswired: false,
        }
    }

    fn controls(&self, room: usize) -> Vec<(String, Job)> {
        let back = self.rooms[room]
            .has_way_back
            .then(|| (format!("out of {}", NAMES[room]), Job::Go(self.rooms[room].parent)));
        let next = (1..self.rooms.len()).filter(|&next| self.rooms[next].parent == room);
        let doors = next.map(|next| (format!("to {}", NAMES[next]), Job::Go(next)));
        [(format!("{} light", NAMES[room]), Job::Switch)].into_iter().chain(back).chain(doors).collect()
    }

    /// The door to the last room, if that room has more or fewer things than the one before it.
    pub fn last_door(&self) -> Option<String> {
        let last = self.rooms.len() - 1;
        let is_apart =
            self.rooms[last].parent != last - 1 && self.controls(last).len() != self.controls(last - 1).len();
        is_apart.then(|| format!("to {}", NAMES[last]))
    }

    /// All that must be pressed before the player is in a room.
    fn way_to(&self, room: usize) -> BTreeSet<String> {
        if room == 0 {
            return BTreeSet::new();
        }
        let mut way = self.way_to_door(room);
        way.insert(format!("to {}", NAMES[room]));
        way
    }

    fn way_to_door(&self, room: usize) -> BTreeSet<String> {
        let mut way = self.way_to(self.rooms[room].parent);
        if let Some((_, key)) = self.lock.filter(|&(locked, _)| locked == room) {
            way.extend(["to _", "_ light", "out of _"].map(|words| words.replace('_', NAMES[key])));
        }
        way
    }

    /// The words on each control, with those on all that must be pressed before it.
    pub fn truth(&self) -> BTreeMap<String, BTreeSet<String>> {
        let of_room = |room: usize| {
            self.controls(room).into_iter().map(move |(words, job)| match job {
                Job::Go(next) if next > room => (words, self.way_to_door(next)),
                _ => (words, self.way_to(room)),
            })
        };
        (0..self.rooms.len()).flat_map(of_room).collect()
    }

    /// The lamp comes first, then a rug, and then the controls.
    fn build(&self, stage: &mut Stage, room: usize, is_lit: bool) -> Vec<Handle> {
        let (places, group) = (&self.rooms[room].places, stage.add(Node::cube("", Vec3::ZERO, 0.0)));
        let part = |place: usize, metres, height, size| Node {
            parent: group,
            ..Node::new("", spot(place, metres, height), facing(place), size)
        };
        let lamp = Node { colour: colour(is_lit), ..part(places[0], 3.0 + room as f32, 2.2, Vec3::splat(0.3)) };
        let mut nodes = vec![stage.add(lamp), stage.add(part(places[11], 3.0 + room as f32, 0.3, Vec3::splat(0.5)))];
        for ((words, _), &place) in self.controls(room).into_iter().zip(places) {
            nodes.push(stage.add(Node {
                text: Some(words),
                pickable: true,
                ..part(place, 1.8, 1.2, Vec3::new(0.4, 0.2, 0.05))
            }));
        }
        nodes
    }

    pub fn start(self, stage: &mut Stage) -> Script {
        let (mut room, mut lit, mut pressed, mut loading) = (0, BTreeSet::new(), BTreeSet::new(), None);
        let mut built = BTreeMap::from([(0, self.build(stage, 0, false))]);
        Box::new(move |stage| {
            let target = stage.pressed();
            let mut controls = self.controls(room).into_iter().zip(&built[&room][2..]);
            let control =
                controls.find(|((words, _), node)| target == Some(**node) && self.dead.as_ref() != Some(words));
            match control.filter(|_| loading.is_none()).map(|((_, job), _)| job) {
                Some(Job::Switch) => {
                    let is_lit = !lit.remove(&room) && lit.insert(room);
                    stage.edit(built[&room][0]).colour = colour(is_lit);
                    pressed.insert(room);
                }
                Some(Job::Go(next))
                    if self.lock.is_none_or(|(locked, key)| locked != next || pressed.contains(&key)) =>
                {
                    let wired = next.min(self.rooms.len() - 1 - usize::from(self.is_miswired));
                    loading = Some((wired, stage.frame + self.rooms[next].delay));
                }
                _ => {}
            }
            let Some((next, _)) = loading.take_if(|(_, due)| *due <= stage.frame) else { return };
            for &node in &built[&room] {
                (stage.edit(node).hidden, stage.edit(node).removed) = (self.hides, !self.hides);
            }
            match built.get(&next).filter(|_| self.hides) {
                Some(nodes) => nodes.iter().for_each(|&node| stage.edit(node).hidden = false),
                None => _ = built.insert(next, self.build(stage, next, lit.contains(&next))),
            }
            room = next;
        })
    }
}

fn colour(is_lit: bool) -> u32 {
    if is_lit { 0xffff00 } else { 0x808080 }
}

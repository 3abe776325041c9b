//! The experiment's controls: what changes with no input, and what merely follows the player.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use super::tester::Tester;
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Hand};
use crate::scene::frame::Handle;
use crate::scene::live::{NODE_CHANGES, Node, Scene};
use crate::scene::naming::plain_label;

/// Long enough to see a light blink or a clock tick.
const IDLE_FRAMES: u32 = 130;
/// What has been still for this long is no longer taken to change by itself.
const FORGET_FRAMES: u32 = 400;
/// When this many lookalikes move by themselves, so may the rest.
const SWARM: u32 = 4;
/// A sign 15 m away turns by this much as the head sways.
const BILLBOARD_RADIANS: f32 = 0.004;

/// The parent and geometry of lookalikes that move by themselves.
pub type Swarm = (Handle, u32);

#[derive(Default)]
pub struct Noise {
    changes: BTreeSet<(Handle, Change)>,
    swarms: BTreeSet<Swarm>,
    /// Those of them that light up under a ray, and so also as they drift through one.
    glowing_swarms: BTreeSet<Swarm>,
    /// What turns to face the player, as a name tag does.
    billboards: BTreeSet<Handle>,
    /// Spawns and sounds that come by themselves, by label.
    labels: BTreeSet<String>,
    /// How often something has been caught changing in a pause, or lying on the pointer's ray.
    restless_strikes: BTreeMap<(Handle, Change), u32>,
    cursor_strikes: BTreeMap<Handle, u32>,
    /// The frame in which the first measurement began.
    pub since: u32,
}

impl Noise {
    pub fn covers(&self, scene: &Scene, handle: Handle, change: Change) -> bool {
        let node = scene.node(handle);
        self.changes.contains(&(handle, change))
            || change == Change::Transform && self.swarm_of(node).is_some()
            || node.born > self.since && !self.labels.is_empty() && self.labels.contains(&plain_label(node))
    }

    pub fn faces_the_player(&self, handle: Handle) -> bool {
        self.billboards.contains(&handle)
    }

    pub fn swarm_of(&self, node: &Node) -> Option<Swarm> {
        self.swarms.get(&(node.state.parent, node.state.geometry)).copied()
    }

    pub fn glows_in_passing(&self, node: &Node) -> bool {
        self.swarm_of(node).is_some_and(|swarm| self.glowing_swarms.contains(&swarm))
    }

    /// No button has been down since this frame.
    pub fn learn_glowing(&mut self, scene: &Scene, since: u32) {
        let glowed = scene.nodes().filter(|(_, node)| node.changed_since(Change::Material, since));
        let swarms: Vec<_> = glowed.filter_map(|(_, node)| self.swarm_of(node)).collect();
        self.glowing_swarms.extend(swarms);
    }

    /// These meshes have come to rest, so it was the hand that kept them moving.
    pub fn acquit(&mut self, meshes: &[Handle]) {
        for key in meshes.iter().map(|&mesh| (mesh, Change::Transform)) {
            self.changes.remove(&key);
            self.restless_strikes.remove(&key);
        }
    }

    pub fn covers_sound(&self, name: &str) -> bool {
        self.labels.contains(name)
    }

    pub fn forget_the_still(&mut self, scene: &Scene) {
        self.changes.retain(|&(handle, change)| {
            scene.node(handle).changed_since(change, scene.frame.saturating_sub(FORGET_FRAMES))
        });
    }
}

fn changes_since(scene: &Scene, frame: u32) -> impl Iterator<Item = (Handle, Change)> {
    scene.nodes().flat_map(move |(handle, node)| {
        NODE_CHANGES
            .into_iter()
            .filter(move |&change| node.changed_since(change, frame))
            .map(move |change| (handle, change))
    })
}

impl Tester {
    /// Lets the scene come to rest, then measures the controls.
    pub async fn calibrate(&mut self) {
        self.player.wait(10).await;
        self.settle(15, 110).await;
        self.noise.since = self.player.now();
        self.player.wait(IDLE_FRAMES).await;
        self.learn_noise(self.noise.since);
        self.noise.learn_glowing(&self.player.scene, self.noise.since);
        self.viewpoint = self.player.head();
        self.first_states = self.player.scene.nodes().map(|(_, node)| node.state).collect();
        self.find_avatar(0).await;
        self.survey();
        self.player.excuse_exceptions_so_far();
    }

    /// Everything that has changed since a frame did so by itself.
    fn learn_noise(&mut self, frame: u32) {
        let scene = &self.player.scene;
        let mut movers = BTreeMap::<_, u32>::new();
        for (handle, change) in changes_since(scene, frame) {
            let node = scene.node(handle);
            self.noise.changes.insert((handle, change));
            if change == Change::Transform && node.state.geometry != 0 {
                *movers.entry((node.state.parent, node.state.geometry)).or_default() += 1;
            }
            // One late arrival is a model that has loaded; only what also goes again is a stream.
            if change == Change::Removal
                && node.is_drawn()
                && node.born > self.noise.since.saturating_sub(IDLE_FRAMES).max(2)
            {
                self.noise.labels.insert(plain_label(node));
            }
        }
        // The scene's root holds everything, so sharing it makes nothing alike.
        self.noise.swarms.extend(
            movers
                .into_iter()
                .filter(|&((parent, _), count)| count >= if parent == 0 { 4 * SWARM } else { SWARM })
                .map(|(swarm, _)| swarm),
        );
        let sounds = self.player.happenings.iter().filter(|(at, change, _)| *at > frame && *change == Change::Sound);
        self.noise.labels.extend(sounds.map(|(.., name)| name.clone()));
    }

    /// Moves the head and hands there and back. What goes along shows the player, and is no part of the world.
    /// What turns along is a billboard.
    pub async fn find_avatar(&mut self, born_after: u32) {
        let placings = |tester: &Self| -> (Vec<_>, Vec<_>) {
            tester.player.scene.nodes().map(|(_, node)| (node.centre, node.pose.matrix3.z_axis)).unzip()
        };
        let (home, (before, axes_before)) = (self.player.controls, placings(self));
        let mut away = home;
        for pose in [&mut away.head].into_iter().chain(away.hands.iter_mut().map(|hand| &mut hand.pose)) {
            pose.position += Vec3::new(0.06, 0.12, 0.08);
            pose.rotation = Quat::from_rotation_y(0.15) * pose.rotation;
        }
        self.player.glide_all(&away, 6).await;
        self.player.wait(6).await;
        let (there, axes_there) = placings(self);
        self.player.glide_all(&home, 6).await;
        self.player.wait(6).await;
        let scene = &self.player.scene;
        let followers: Vec<_> = (0..)
            .zip(before.iter().zip(there))
            .filter(|&(handle, (before, there))| {
                let (node, out) = (scene.node(handle), before.distance(there));
                let by_itself =
                    self.noise.covers(scene, handle, Change::Transform) && before.distance(node.centre) > 0.002;
                handle != 0
                    && node.born > born_after
                    && out > 0.03
                    && before.distance(node.centre) < out * 0.4
                    && !by_itself
            })
            .map(|(handle, _)| handle)
            .collect();
        let turned_and_back = (0..).zip(axes_before.iter().zip(axes_there)).filter(|&(handle, (before, there))| {
            let (out, back) =
                (before.angle_between(there), before.angle_between(scene.node(handle).pose.matrix3.z_axis));
            out > BILLBOARD_RADIANS && back < out * 0.4
        });
        self.noise.billboards.extend(turned_and_back.map(|(handle, _)| handle));
        self.player.scene.mark_avatar(&followers);
    }

    /// After the pointer has moved with no button down: what came to lie on its ray is a cursor.
    pub fn find_cursors(&mut self, hand: Hand, since: u32, target: &[Handle]) {
        let (scene, (origin, direction)) = (&self.player.scene, self.player.ray(hand));
        let mut cursors = Vec::new();
        for (handle, node) in scene.nodes().filter(|(handle, node)| {
            node.is_shown() && node.state.geometry != 0 && !node.avatar && !target.contains(handle)
        }) {
            let offset = node.centre - origin;
            let on_ray = offset.dot(direction) > -0.15 && offset.reject_from_normalized(direction).length() < 0.07;
            let owner = self.player.catalog.owner(handle);
            let came =
                node.changed_since(Change::Transform, since) && !self.noise.covers(scene, handle, Change::Transform);
            if on_ray && came && owner.is_none_or(|id| self.knowledge.flows_of(id).next().is_none()) {
                let strikes = self.noise.cursor_strikes.entry(handle).or_default();
                *strikes += 1;
                let leapt = node.jump.is_some_and(|(at, _)| at > since);
                cursors.extend((owner.is_none() || leapt || *strikes >= 4).then_some(handle));
            }
        }
        self.player.scene.mark_avatar(&cursors);
    }

    /// Something happened in the last frame that does not happen by itself.
    pub fn is_astir(&self) -> bool {
        let (player, now) = (&self.player, self.player.now());
        let is_news = |&(handle, change): &(Handle, Change)| {
            !self.noise.covers(&player.scene, handle, change) && !self.recurring.covers_change(handle, change)
        };
        player.scene.fresh.iter().any(is_news)
            || player.happenings.last().is_some_and(|(at, _, name)| *at == now && !self.noise.covers_sound(name))
    }

    /// Waits until nothing new has happened for `quiet` frames, or `most` have passed. Says whether it came to rest.
    pub async fn settle(&mut self, quiet: u32, most: u32) -> bool {
        let mut still = 0;
        for _ in 0..most {
            self.player.frame().await;
            still = if self.is_astir() { 0 } else { still + 1 };
            if still >= quiet {
                return true;
            }
        }
        for &key in &self.player.scene.fresh {
            let strikes = self.noise.restless_strikes.entry(key).or_default();
            *strikes += 1;
            self.noise.changes.extend((*strikes >= 3).then_some(key));
        }
        false
    }

    /// Waits up to `patience` frames for the app to begin an answer, then for the answer to end.
    pub async fn await_answer(&mut self, patience: u32) {
        for _ in 0..patience {
            self.player.frame().await;
            if self.is_astir() {
                self.settle(12, 120).await;
                return;
            }
        }
    }

    /// Waits out a flow's late effects. What is still going on after that now goes on by itself.
    pub async fn aftermath(&mut self, long: bool) {
        let quiet = if long || self.patient { IDLE_FRAMES } else { 12 };
        if !self.settle(quiet, quiet * 2 + 90).await {
            self.learn_noise(self.player.now() - quiet);
        }
        self.survey();
    }

    /// Waits until a body has not moved for `quiet` frames, for at most `most`. Says whether it stopped.
    pub async fn await_rest(&mut self, body: &Body, quiet: u32, most: u32) -> bool {
        let (lead, start) = (body.lead(), self.player.now());
        self.player
            .wait_until(most, |player| {
                player.now() >= start + quiet
                    && !player.scene.node(lead).changed_since(Change::Transform, player.now() - quiet)
            })
            .await
    }
}

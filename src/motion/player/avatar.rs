//! Telling what shows the player, such as hands, lasers and cursors, from the world.

use std::cell::LazyCell;

use glam::{Quat, Vec3};

use super::Player;
use super::listen::ON_RAY_METRES;
use crate::motion::posture::Posture;
use crate::scene::flow::{Change, Hand, Input, Origin};
use crate::scene::frame::{Handle, flags};
use crate::scene::live::{Node, PAUSE_FRAMES};
use crate::scene::naming::{Namer, fingerprint};

/// How the head and hands are moved and turned to see what goes along.
const SWAY: (Vec3, f32) = (Vec3::new(0.06, 0.12, 0.08), 0.15);
const SWAY_FRAMES: u32 = 6;
/// What goes along goes at least this far, and then comes back to within this share of that.
const ALONG: (f32, f32) = (0.03, 0.4);
/// What moves by itself is only believed to have come back if it is this exactly where it was.
const EXACTLY_METRES: f32 = 0.002;
/// A hand's model reaches this far behind its ray's origin.
const BEHIND_METRES: f32 = 0.15;
/// An object that has slid onto the ray this often is no object that happened to.
const CURSOR_SIGHTINGS: u32 = 4;
/// A wrist menu is within this distance of its hand.
const WRIST_METRES: f32 = 0.45;
/// What is nearer to the eyes than the first is a curtain for fades, and what has a larger radius than the second a sky.
const DISPLAY_METRES: (f32, f32) = (0.25, 3.0);
/// No display that goes along with the head in AR is further off.
const ARM_METRES: f32 = 1.5;

impl Player {
    /// Moves the head and hands there and back. What goes along shows the player, and is no part of the world.
    pub async fn find_avatar(&mut self, born_after: u32) {
        let centres = |player: &Self| -> Vec<_> { player.scene.nodes().map(|(_, node)| node.centre).collect() };
        let (home, before) = (self.posture, centres(self));
        let restless: Vec<_> = self.scene.nodes().map(|(handle, _)| self.moves_by_itself(handle)).collect();
        let mut away = home;
        for pose in away.poses_mut() {
            (pose.position, pose.rotation) = (pose.position + SWAY.0, Quat::from_rotation_y(SWAY.1) * pose.rotation);
        }
        let anchored = self.footing.world_from_tracking;
        self.glide_all(&away, SWAY_FRAMES).await;
        self.wait(SWAY_FRAMES).await;
        let (there, ridden_there) = (centres(self), anchored * self.footing.world_from_tracking.inverse());
        self.glide_all(&home, SWAY_FRAMES).await;
        self.wait(SWAY_FRAMES).await;
        // On a ride, the player's own things are carried off meanwhile.
        let ridden_back = anchored * self.footing.world_from_tracking.inverse();
        let went_along = |&handle: &Handle| {
            let (node, index) = (self.scene.node(handle), handle as usize);
            let out = before[index].distance(ridden_there.transform_point3(there[index]));
            let back = before[index].distance(ridden_back.transform_point3(node.centre));
            node.born > born_after
                && out > ALONG.0
                && back < if restless[index] { EXACTLY_METRES } else { out * ALONG.1 }
        };
        let followers: Vec<_> = (1..before.len() as Handle).filter(went_along).collect();
        let on_head: Vec<_> =
            followers.iter().copied().filter(|&node| self.is_display_on_head(node, &followers)).collect();
        self.scene.mark_worn(&on_head, None);
        self.scene.mark_avatar(&followers);
    }

    /// Finds the boards that print where the hands are, among those that have been redrawn since a frame. They change
    /// with every input, and so tell of none.
    pub(super) async fn find_readouts(&mut self, since: u32) {
        let is_promised = |mesh: Handle| {
            let flows = self.knowledge.flows.iter().filter(|known| known.origin == Origin::Described);
            let mut effects = flows.flat_map(|known| known.flow.states().flatten());
            effects.any(|effect| effect.change == Change::Content && self.catalog.id_of(mesh) == Some(&effect.object))
        };
        let redrawn = self.scene.tangible().filter(|(_, node)| node.changed_since(Change::Content, since));
        let mut boards: Vec<_> = redrawn.map(|(mesh, _)| mesh).filter(|&mesh| !is_promised(mesh)).collect();
        let (home, mut away) = (self.posture, self.posture);
        away.hands.iter_mut().for_each(|hand| hand.pose.position += SWAY.0);
        let is_still = |player: &Self, mesh| {
            player.scene.node(mesh).changed[Change::Content as usize] + PAUSE_FRAMES < player.now()
        };
        boards.retain(|&mesh| is_still(self, mesh));
        for posture in [away, home].into_iter().filter(|_| !boards.is_empty()).collect::<Vec<_>>() {
            let start = self.now();
            self.glide_all(&posture, SWAY_FRAMES).await;
            self.wait(2 * SWAY_FRAMES).await;
            boards.retain(|&mesh| self.scene.node(mesh).changed_since(Change::Content, start) && is_still(self, mesh));
        }
        let baseline = &self.history.baseline;
        boards.retain(|&mesh| baseline.rate(&baseline.channel(&self.scene, mesh, Change::Content)).is_quiet);
        self.scene.mark_readouts(&boards);
    }

    /// Of what goes along with the player: whether it is a menu or a display before the eyes, or may come to hold one.
    fn is_display_on_head(&self, handle: Handle, followers: &[Handle]) -> bool {
        let (node, head) = (self.scene.node(handle), self.head());
        let is_at_hand = |holder: Handle| {
            let is_near = |hand| self.is_at_wrist(self.scene.node(holder).pose.translation.into(), hand);
            self.scene.node(holder).has(flags::AVATAR)
                || followers.binary_search(&holder).is_ok() && Hand::BOTH.into_iter().any(is_near)
        };
        let lies_on =
            |(origin, direction): (Vec3, Vec3)| (node.centre - origin).reject_from(direction).length() < ON_RAY_METRES;
        let gaze = self.world_from_tracking().transform_vector3(self.posture.head.rotation * Vec3::NEG_Z);
        // In AR a reticle lies where the gaze meets a real surface.
        let is_on_room = !self.surfaces().is_empty() && node.centre.distance(head) > ARM_METRES;
        let is_in_the_way = node.centre.distance(head) < DISPLAY_METRES.0
            || node.radius > DISPLAY_METRES.1
            || (node.radius < ON_RAY_METRES || is_on_room) && lies_on((head, gaze))
            || Hand::BOTH.into_iter().any(|hand| lies_on(self.ray(hand)));
        self.input != Input::Gaze
            && !self.scene.lineage(handle).any(is_at_hand)
            && (node.state.geometry == 0 || !is_in_the_way)
    }

    fn is_at_wrist(&self, point: Vec3, hand: Hand) -> bool {
        let at = self.tracking_point(point);
        let others = [self.posture.hand(hand.other()), self.posture.head].map(|pose| at.distance(pose.position));
        at.distance(self.posture.hand(hand).position) < WRIST_METRES.min(others[0]).min(others[1])
    }

    /// After the pointer has moved with no button down: what came to lie on its ray is a cursor.
    pub fn find_cursors(&mut self, hand: Hand, since: u32, target: &[Handle]) {
        let (origin, direction) = self.ray(hand);
        let has_come = |&(handle, node): &(Handle, &Node)| {
            let offset = node.centre - origin;
            node.changed_since(Change::Transform, since)
                && node.is_shown()
                && node.state.geometry != 0
                && !node.avatar
                && !target.contains(&handle)
                && offset.dot(direction) > -BEHIND_METRES
                && offset.reject_from_normalized(direction).length() < ON_RAY_METRES
                && !self.moves_by_itself(handle)
                && self.catalog.owner(handle).is_none_or(|id| self.knowledge.flows_of(id).next().is_none())
        };
        let mut cursors: Vec<_> = self.scene.nodes().filter(has_come).map(|(handle, _)| handle).collect();
        cursors.retain(|&handle| {
            let sightings = self.sightings_on_ray.entry(handle).or_default();
            *sightings += 1;
            self.catalog.owner(handle).is_none()
                || self.scene.node(handle).jumped > since
                || *sightings >= CURSOR_SIGHTINGS
        });
        self.scene.mark_avatar(&cursors);
    }

    /// Makes objects of what a resting hand carries and the app listens to: a menu on the wrist, which the other hand
    /// can press. What the other has too is a part of the hands' own model.
    pub(super) fn find_worn(&mut self, hand: Hand) {
        if self.input == Input::Gaze || !self.posture.hand(hand).is_at(Posture::default().hand(hand)) {
            return;
        }
        let (at_wrist, elsewhere): (Vec<_>, Vec<_>) = self
            .scene
            .nodes()
            .filter(|(_, node)| node.avatar && node.is_shown() && node.state.geometry != 0 && !node.has(flags::AVATAR))
            .partition(|(_, node)| self.is_at_wrist(node.centre, hand));
        let has_twin = |mesh: Handle| {
            elsewhere.iter().any(|&(other, _)| fingerprint(&self.scene, other) == fingerprint(&self.scene, mesh))
        };
        // In a fresh scene the app may not show that it listens until something is pressed.
        let known: Vec<_> = self.knowledge.objects.values().filter(|object| object.worn).collect();
        let namer = LazyCell::new(|| Namer::new(&self.scene));
        let is_known = |mesh: Handle| {
            let (name, shape) = (namer.name(mesh), Some(fingerprint(&self.scene, mesh)));
            known.iter().any(|object| object.shape == shape || name.is_some() && object.name == name)
        };
        let worn: Vec<_> = at_wrist
            .into_iter()
            .map(|(mesh, _)| mesh)
            .filter(|&mesh| (self.scene.is_hinted(mesh) || !known.is_empty() && is_known(mesh)) && !has_twin(mesh))
            .collect();
        self.scene.mark_worn(&worn, Some(hand));
    }
}

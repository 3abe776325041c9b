//! Menus on the left wrist. They follow the hand as its model does, and yet the right hand can press them.

use std::cell::LazyCell;

use super::tester::Tester;
use crate::motion::controls::Controls;
use crate::scene::flow::{Hand, Input};
use crate::scene::frame::{Handle, flags};
use crate::scene::live::Node;
use crate::scene::naming::{Namer, fingerprint};

const REACH_METRES: f32 = 0.45;

impl Tester {
    /// Makes objects of what the resting left hand carries and the app listens to. What the right hand has too is a
    /// part of the hands' own model.
    pub(super) fn find_worn(&mut self) {
        let player = &self.player;
        let [left, right] = player.controls.hands.map(|hand| hand.pose.position);
        if player.input == Input::Gaze
            || left.distance(Controls::default().hands[Hand::Left as usize].pose.position) > 0.01
        {
            return;
        }
        let is_at_left = |node: &Node| {
            let at = player.tracking_point(node.centre);
            at.distance(left) < REACH_METRES.min(at.distance(right)).min(at.distance(player.controls.head.position))
        };
        let (at_left, elsewhere): (Vec<_>, Vec<_>) = player
            .scene
            .nodes()
            .filter(|(_, node)| node.avatar && node.is_shown() && node.state.geometry != 0 && !node.has(flags::AVATAR))
            .partition(|(_, node)| is_at_left(node));
        let has_twin = |mesh: Handle| {
            elsewhere.iter().any(|&(other, _)| fingerprint(&player.scene, other) == fingerprint(&player.scene, mesh))
        };
        // In a fresh scene the app may not show that it listens until something is pressed.
        let known: Vec<_> = self.knowledge.objects.values().filter(|object| object.worn).collect();
        let namer = LazyCell::new(|| Namer::new(&player.scene));
        let is_known = |mesh: Handle| {
            let (name, shape) = (namer.name(mesh), Some(fingerprint(&player.scene, mesh)));
            known.iter().any(|object| object.shape == shape || name.is_some() && object.name == name)
        };
        let worn: Vec<_> = at_left
            .into_iter()
            .map(|(mesh, _)| mesh)
            .filter(|&mesh| (player.scene.is_hinted(mesh) || !known.is_empty() && is_known(mesh)) && !has_twin(mesh))
            .collect();
        self.player.scene.mark_worn(&worn);
    }
}

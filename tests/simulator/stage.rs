//! What an engine and its adapter do for a simulated app: keep its boxes, cast its rays and report its changes.

use ghosthand::motion::posture::Posture;
use ghosthand::scene::flow::{Button, Hand};
use ghosthand::scene::frame::{Frame, GeometryInfo, Handle, Look, NodeInfo, NodeState, PageEvent, flags};
use ghosthand::scene::naming::hash;
use glam::{Affine3A, Quat, Vec3};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::Cuboid;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// A hand this near a box touches it.
const TOUCH_METRES: f32 = 0.03;

/// A box, or with no size a group. Its place is in the app's own space, whatever its parent.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub parent: Handle,
    pub at: Vec3,
    pub rotation: Quat,
    pub size: Vec3,
    pub colour: u32,
    pub glows: bool,
    pub text: Option<String>,
    pub hidden: bool,
    pub removed: bool,
    pub pickable: bool,
}

impl Node {
    pub fn new(name: &str, at: Vec3, rotation: Quat, size: Vec3) -> Self {
        Self { name: name.to_owned(), at, rotation, size, colour: 0x808080, ..Self::default() }
    }

    pub fn cube(name: &str, at: Vec3, side: f32) -> Self {
        Self::new(name, at, Quat::IDENTITY, Vec3::splat(side))
    }

    pub fn is_within(&self, point: Vec3, metres: f32) -> bool {
        let local = self.rotation.inverse() * (point - self.at);
        !self.removed && Cuboid::new(self.size / 2.0).distance_to_local_point(local, true) <= metres
    }

    fn cast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let ray = Ray::new(self.rotation.inverse() * (origin - self.at), self.rotation.inverse() * direction);
        // As in the engines, a ray that starts inside a mesh does not see it.
        Cuboid::new(self.size / 2.0).cast_local_ray(&ray, 20.0, true).filter(|&metres| metres > 0.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Controller {
    pub at: Vec3,
    pub rotation: Quat,
    /// The nearest pickable box on its ray.
    pub target: Option<Handle>,
    buttons: [bool; 9],
    before: [bool; 9],
}

impl Controller {
    pub fn direction(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn is_down(&self, button: Button) -> bool {
        self.buttons[button as usize]
    }

    pub fn went_down(&self, button: Button) -> bool {
        self.is_down(button) && !self.before[button as usize]
    }

    pub fn touches(&self, node: &Node) -> bool {
        node.is_within(self.at, TOUCH_METRES)
    }
}

pub struct Stage {
    pub frame: u32,
    pub head: Vec3,
    pub controllers: [Controller; 2],
    /// Where the app has put the play area.
    pub rig: Vec3,
    pub events: Vec<PageEvent>,
    nodes: Vec<Node>,
    pickable: Vec<Handle>,
    changed: Vec<Handle>,
    introduced: usize,
    turn: Quat,
    hints: bool,
    random: Pcg32,
    /// Where the usual random numbers left off, while others are drawn.
    left_off: Option<Pcg32>,
}

impl Stage {
    pub fn new(turn: f32, hints: bool, seed: u32) -> Self {
        Self {
            frame: 0,
            head: Vec3::ZERO,
            controllers: Default::default(),
            rig: Vec3::ZERO,
            events: Vec::new(),
            nodes: vec![Node::default()],
            pickable: Vec::new(),
            changed: Vec::new(),
            introduced: 1,
            turn: Quat::from_rotation_y(turn),
            hints,
            random: Pcg32::seed_from_u64(seed.into()),
            left_off: None,
        }
    }

    pub fn add(&mut self, node: Node) -> Handle {
        let handle = self.nodes.len() as Handle;
        self.pickable.extend(node.pickable.then_some(handle));
        self.nodes.push(node);
        self.changed.push(handle);
        handle
    }

    pub fn node(&self, handle: Handle) -> &Node {
        &self.nodes[handle as usize]
    }

    /// What a ray was on as its trigger went down in this frame.
    pub fn pressed(&self) -> Option<Handle> {
        self.controllers.iter().find(|hand| hand.went_down(Button::Trigger)).and_then(|hand| hand.target)
    }

    pub fn edit(&mut self, handle: Handle) -> &mut Node {
        self.changed.push(handle);
        &mut self.nodes[handle as usize]
    }

    pub fn random(&mut self, below: u32) -> u32 {
        self.random.random_range(0..below)
    }

    pub fn reseed(&mut self, seed: Option<u32>) {
        let usual = self.left_off.take().unwrap_or(self.random.clone());
        self.left_off = seed.map(|_| usual.clone());
        self.random = seed.map_or(usual, |seed| Pcg32::seed_from_u64(seed.into()));
    }

    pub fn look(&self, handle: Handle) -> Look {
        let node = self.node(handle);
        let glow = node.glows.then(|| "#444444".to_owned());
        Look { text: node.text.clone(), colour: Some(format!("#{:06x}", node.colour)), glow, ..Look::default() }
    }

    pub fn begin_frame(&mut self, posture: &Posture, connected: [bool; 2]) {
        self.frame += 1;
        let (back, rig) = (self.turn.inverse(), self.rig);
        self.head = back * posture.head.position + rig;
        for hand in Hand::BOTH.map(|hand| hand as usize) {
            let (pose, before) = (posture.hands[hand].pose, self.controllers[hand].buttons);
            let (at, rotation) = (back * pose.position + rig, back * pose.rotation);
            let shown = self
                .pickable
                .iter()
                .filter(|&&handle| connected[hand] && !self.node(handle).removed && !self.node(handle).hidden);
            let hits = shown.filter_map(|&handle| Some((self.node(handle).cast(at, rotation * Vec3::NEG_Z)?, handle)));
            let target = hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, handle)| handle);
            let buttons = posture.hands[hand].buttons.map(|down| down && connected[hand]);
            self.controllers[hand] = Controller { at, rotation, target, buttons, before };
        }
    }

    pub fn end_frame(&mut self) -> Frame {
        let world_from_tracking = Affine3A::from_translation(self.turn * self.rig);
        let mut frame =
            Frame { app_ran: true, world_from_tracking, events: std::mem::take(&mut self.events), ..Frame::default() };
        if self.frame == 1 {
            frame.introductions.geometries.push(GeometryInfo { id: 1, min: [-0.5; 3], max: [0.5; 3], vertices: 8 });
        }
        for (handle, node) in (0..).zip(&self.nodes).skip(self.introduced) {
            let kind = if node.size == Vec3::ZERO { "group" } else { "box" }.to_owned();
            frame.introductions.nodes.push(NodeInfo { handle, name: node.name.clone(), kind, declares: Vec::new() });
        }
        self.introduced = self.nodes.len();
        self.changed.sort();
        self.changed.dedup();
        for handle in self.changed.drain(..) {
            let node = &self.nodes[handle as usize];
            let bit = |flag: u32, is_set: bool| if is_set { flag } else { 0 };
            let state = NodeState {
                parent: node.parent,
                flags: bit(flags::PRESENT, !node.removed)
                    | bit(flags::VISIBLE, !node.hidden)
                    | bit(flags::AIMED_AT, self.hints && node.pickable),
                geometry: u32::from(node.size != Vec3::ZERO),
                material: node.colour | bit(1 << 24, node.glows),
                content: node.text.as_deref().map_or(0, hash),
            };
            let scale = if node.size == Vec3::ZERO { Vec3::ONE } else { node.size };
            frame.states.push((handle, state));
            frame.poses.push((
                handle,
                Affine3A::from_scale_rotation_translation(scale, self.turn * node.rotation, self.turn * node.at),
            ));
        }
        frame
    }
}

//! The app's scene graph as the adapter reports it, with the frame in which each thing about it last changed.

use glam::{Affine3A, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::effect::Change;
use super::flow::Hand;
use super::frame::{Declaration, Frame, Handle, Look, NodeState, Role, flags};
use super::shapes::{Shapes, TriangleSource};

/// Nodes past this many are not followed, which also bounds what a hostile page can make us allocate.
pub const MOST_NODES: usize = 500_000;
/// Smaller movements are the jitter of a physics engine.
const STIR_METRES: f32 = 0.001;
/// A step longer than this in one frame is no flight: the object was put somewhere else.
const JUMP_METRES: f32 = 0.5;
/// A change that pauses for no more frames than this is one unbroken change.
pub const PAUSE_FRAMES: u32 = 3;
/// Deeper chains of parents are taken for cycles.
const DEEPEST: usize = 256;
const LONGEST_TEXT: usize = 200;

/// The kinds of change that belong to a node.
pub const NODE_CHANGES: [Change; 7] = [
    Change::Transform,
    Change::Parent,
    Change::Material,
    Change::Content,
    Change::Visibility,
    Change::Spawn,
    Change::Removal,
];

/// A node as it was at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Snapshot {
    pub state: NodeState,
    pub pose: Affine3A,
    pub travelled: f32,
}

impl Snapshot {
    pub fn is_shown(&self) -> bool {
        self.state.flags & (flags::PRESENT | flags::VISIBLE) == flags::PRESENT | flags::VISIBLE
    }
}

/// The beginning of a change that can be seen. A node that is put somewhere far off begins a spawn, as a pooled
/// bullet does.
#[derive(Clone, Copy, Debug)]
pub struct Onset {
    pub node: Handle,
    pub change: Change,
    pub before: Snapshot,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub kind: String,
    pub declares: Vec<Declaration>,
    pub state: NodeState,
    pub pose: Affine3A,
    /// The centre and radius of a sphere around its geometry, in the world.
    pub centre: Vec3,
    pub radius: f32,
    /// The frame in which it was first present.
    pub born: u32,
    /// The frame of the last change of each kind in [`NODE_CHANGES`], or 0.
    pub changed: [u32; NODE_CHANGES.len()],
    /// The frame in which its latest unbroken movement began.
    pub set_off: u32,
    /// As it was when the player first took stock of it.
    pub first: Option<Snapshot>,
    /// How far its farthest-moving point has gone in all.
    pub travelled: f32,
    /// The last frame in which it was put somewhere far off, or 0.
    pub jumped: u32,
    /// It shows the player, not the world.
    pub avatar: bool,
    /// The player carries it about, so its moving means nothing.
    pub worn: bool,
    /// The hand that does so, unless it is the head.
    pub wrist: Option<Hand>,
    /// It prints where the hands are, so what it shows means nothing.
    readout: bool,
    stirred_at: Affine3A,
}

impl Node {
    pub fn has(&self, flag: u32) -> bool {
        self.state.flags & flag != 0
    }

    pub fn is_shown(&self) -> bool {
        self.has(flags::PRESENT) && self.has(flags::VISIBLE)
    }

    /// A change to it can be seen: a group only holds others, unless it stands for a text.
    pub fn is_drawn(&self) -> bool {
        self.state.geometry != 0 || self.state.content != 0 || self.kind == "light" || self.kind == "scene"
    }

    /// A hand or a ray can meet it. Apps often aim at an invisible stand-in.
    pub fn is_tangible(&self) -> bool {
        self.state.geometry != 0
            && self.has(flags::PRESENT)
            && !self.has(flags::INTANGIBLE)
            && !self.avatar
            && (self.has(flags::VISIBLE) || self.has(flags::AIMED_AT))
            && self.radius > 0.002
            && self.pose.is_finite()
    }

    /// It is a region of the canvas that its parent shows.
    pub fn is_drawn_control(&self) -> bool {
        self.kind == "control" || self.kind == "row"
    }

    pub fn is_on_head(&self) -> bool {
        self.worn && self.wrist.is_none()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.state, pose: self.stirred_at, travelled: self.travelled }
    }

    pub fn changed_since(&self, change: Change, frame: u32) -> bool {
        self.changed.get(change as usize).is_some_and(|&at| at > frame)
    }
}

pub struct Scene {
    nodes: Vec<Node>,
    pub shapes: Shapes,
    looks: Option<Box<dyn Fn(Handle) -> Look>>,
    /// Frames applied so far.
    pub frame: u32,
    /// What could be seen to begin in the last frame.
    pub onsets: Vec<Onset>,
    nothing: Node,
}

impl Scene {
    pub fn new(triangles: TriangleSource) -> Self {
        Self {
            nodes: Vec::new(),
            shapes: Shapes::new(triangles),
            looks: None,
            frame: 0,
            onsets: Vec::new(),
            nothing: Node::default(),
        }
    }

    pub fn with_looks(self, source: Box<dyn Fn(Handle) -> Look>) -> Self {
        Self { looks: Some(source), ..self }
    }

    /// How a node looks now. It asks the adapter, so it is too slow for every node in every frame.
    pub fn look(&self, handle: Handle) -> Look {
        let look = self.looks.as_ref().map(|source| source(handle)).unwrap_or_default();
        let tidy = |text: String| {
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let short: String = words.chars().take(LONGEST_TEXT).collect();
            Some(short.trim_end().to_owned()).filter(|short| !short.is_empty())
        };
        Look { text: look.text.and_then(tidy), texture: look.texture.and_then(tidy), ..look }
    }

    /// An unknown handle gives a node that is not in the scene.
    pub fn node(&self, handle: Handle) -> &Node {
        self.nodes.get(handle as usize).unwrap_or(&self.nothing)
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Handle, &Node)> {
        (0..).zip(&self.nodes)
    }

    pub fn tangible(&self) -> impl Iterator<Item = (Handle, &Node)> {
        self.nodes().filter(|(_, node)| node.is_tangible())
    }

    /// The node itself, then its ancestors, without the scene's root.
    pub fn lineage(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        std::iter::successors(Some(handle), |&handle| Some(self.node(handle).state.parent))
            .take_while(|&handle| handle != 0)
            .take(DEEPEST)
    }

    pub fn is_under(&self, handle: Handle, root: Handle) -> bool {
        self.lineage(handle).any(|ancestor| ancestor == root)
    }

    /// The declarations that apply to a node, nearest first.
    pub fn declarations(&self, handle: Handle) -> impl Iterator<Item = &Declaration> {
        self.lineage(handle).flat_map(|ancestor| &self.node(ancestor).declares)
    }

    pub fn declares(&self, handle: Handle, role: Role) -> bool {
        self.declarations(handle).any(|declaration| declaration.role == role)
    }

    /// The app casts rays against it, or its toolkit says that it is good for something.
    pub fn is_hinted(&self, mesh: Handle) -> bool {
        self.node(mesh).has(flags::AIMED_AT) || self.declarations(mesh).next().is_some()
    }

    /// The box around some meshes, along the world's axes.
    pub fn bounds(&self, meshes: &[Handle]) -> Aabb {
        let boxes = meshes.iter().map(|&mesh| self.node(mesh)).filter(|node| node.pose.is_finite()).map(|node| {
            let local = self.shapes.bounds(node.state.geometry);
            Aabb::from_half_extents(node.centre, node.pose.matrix3.abs() * local.half_extents())
        });
        boxes.reduce(|all, one| all.merged(&one)).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO))
    }

    /// How far a mesh is from the pose in which it was first seen.
    pub fn remoteness(&self, mesh: Handle) -> f32 {
        let node = self.node(mesh);
        farthest_shift(
            &node.first.map_or(node.pose, |first| first.pose),
            &node.pose,
            &self.shapes.bounds(node.state.geometry),
        )
    }

    /// Marks some nodes, and all under them, as showing the player.
    pub fn mark_avatar(&mut self, roots: &[Handle]) {
        if roots.is_empty() {
            return;
        }
        let roots: std::collections::HashSet<_> = roots.iter().collect();
        let under: Vec<_> =
            self.nodes().map(|(handle, _)| self.lineage(handle).any(|ancestor| roots.contains(&ancestor))).collect();
        self.nodes.iter_mut().zip(under).for_each(|(node, under)| node.avatar |= under && !node.worn);
    }

    pub fn mark_worn(&mut self, meshes: &[Handle], wrist: Option<Hand>) {
        for &mesh in meshes {
            if let Some(node) = self.nodes.get_mut(mesh as usize) {
                (node.avatar, node.worn, node.wrist) = (false, true, wrist);
            }
        }
    }

    pub fn mark_readouts(&mut self, meshes: &[Handle]) {
        meshes.iter().for_each(|&mesh| self.nodes[mesh as usize].readout = true);
    }

    /// Notes how each node that is new since the last call is now.
    pub fn remember_new(&mut self) {
        for node in self.nodes.iter_mut().rev().take_while(|node| node.first.is_none()) {
            node.first = Some(node.snapshot());
        }
    }

    pub fn apply(&mut self, frame: &mut Frame) {
        self.frame += 1;
        self.onsets.clear();
        for geometry in frame.introductions.geometries.drain(..) {
            self.shapes.introduce(&geometry);
        }
        for info in frame.introductions.nodes.drain(..) {
            if let Some(node) = self.slot(info.handle) {
                (node.name, node.kind, node.declares) = (info.name, info.kind, info.declares);
            }
        }
        for &(handle, state) in &frame.states {
            self.apply_state(handle, state);
        }
        for &(handle, pose) in &frame.poses {
            self.apply_pose(handle, pose);
        }
    }

    fn slot(&mut self, handle: Handle) -> Option<&mut Node> {
        let index = handle as usize;
        if (self.nodes.len()..MOST_NODES).contains(&index) {
            self.nodes.resize_with(index + 1, Node::default);
        }
        self.nodes.get_mut(index)
    }

    fn apply_state(&mut self, handle: Handle, state: NodeState) {
        let (now, parent_is_avatar, local) =
            (self.frame, self.node(state.parent).avatar, self.shapes.bounds(state.geometry));
        let (parent_is_worn, wrist) = (self.node(state.parent).worn, self.node(state.parent).wrist);
        // A panel's controls are first told of when the app casts a ray at it, though they were drawn before.
        let is_old_news = self.node(handle).is_drawn_control()
            && [Change::Spawn, Change::Visibility, Change::Content]
                .iter()
                .all(|&change| self.node(state.parent).changed[change as usize] != now);
        let Some(node) = self.slot(handle) else { return };
        let before = node.snapshot();
        let (was, was_present, was_shown) = (node.state, node.has(flags::PRESENT), node.is_shown());
        // A row for a node that has left says nothing else about it.
        node.state = if state.flags & flags::PRESENT == 0 {
            NodeState { flags: was.flags & !flags::PRESENT, ..was }
        } else {
            state
        };
        let stayed = was_present && node.has(flags::PRESENT);
        if node.born == 0 {
            node.born = now;
            (node.avatar, node.worn, node.wrist) =
                (parent_is_avatar, parent_is_worn && !node.has(flags::AVATAR), wrist);
        } else if stayed && was.parent != state.parent && !parent_is_avatar {
            // Something made in the hand has been put down.
            (node.avatar, node.worn) = (false, node.worn && (parent_is_worn || node.wrist.is_some()));
        }
        node.avatar |= node.has(flags::AVATAR);
        if was.geometry != node.state.geometry {
            place(node, &local);
        }
        let steady = was_shown && node.is_shown();
        let changes = [
            (Change::Spawn, !was_present && node.is_shown() && !is_old_news),
            (Change::Removal, was_shown && !node.has(flags::PRESENT)),
            (Change::Visibility, stayed && was_shown != node.is_shown()),
            (Change::Parent, steady && was.parent != state.parent),
            (Change::Material, steady && was.material != state.material),
            (
                Change::Content,
                steady && !node.readout && (was.content, was.geometry) != (state.content, state.geometry),
            ),
        ];
        for (change, _) in changes.into_iter().filter(|&(_, happened)| happened) {
            self.note(handle, change, before);
        }
    }

    fn apply_pose(&mut self, handle: Handle, pose: Affine3A) {
        let (now, local) = (self.frame, self.shapes.bounds(self.node(handle).state.geometry));
        let Some(node) = self.slot(handle) else { return };
        let (from, before) = (node.centre, node.snapshot());
        node.pose = pose;
        place(node, &local);
        if node.born == now || node.changed[Change::Spawn as usize] == now {
            node.stirred_at = pose;
            return;
        }
        let stir = farthest_shift(&node.stirred_at, &pose, &local);
        if stir < STIR_METRES || node.worn {
            return;
        }
        node.stirred_at = pose;
        if stir.is_finite() {
            node.travelled += stir;
        }
        if from.distance(node.centre) > JUMP_METRES {
            node.jumped = now;
            if node.is_shown() && node.state.geometry != 0 && !node.avatar {
                self.onsets.push(Onset { node: handle, change: Change::Spawn, before });
            }
        }
        self.note(handle, Change::Transform, before);
    }

    fn note(&mut self, handle: Handle, change: Change, before: Snapshot) {
        let node = &mut self.nodes[handle as usize];
        let last = std::mem::replace(&mut node.changed[change as usize], self.frame);
        if last != 0 && self.frame - last <= PAUSE_FRAMES {
            return;
        }
        if change == Change::Transform {
            node.set_off = self.frame;
        }
        let unseen = change == Change::Transform && !(node.is_shown() && node.state.geometry != 0);
        if node.is_drawn() && !node.avatar && !unseen {
            self.onsets.push(Onset { node: handle, change, before });
        }
    }
}

fn place(node: &mut Node, local: &Aabb) {
    node.centre = node.pose.transform_point3(local.center());
    let (half, axes) = (local.half_extents(), node.pose.matrix3);
    node.radius =
        Vec3::new(axes.x_axis.length() * half.x, axes.y_axis.length() * half.y, axes.z_axis.length() * half.z).length();
}

/// A bound on how far any point of a box is moved by going from one pose to another.
pub fn farthest_shift(from: &Affine3A, to: &Affine3A, local: &Aabb) -> f32 {
    let centre = local.center();
    let turn = (to.matrix3 - from.matrix3).abs() * local.half_extents();
    from.transform_point3(centre).distance(to.transform_point3(centre)) + turn.length()
}

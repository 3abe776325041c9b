//! The player, together with what it knows and what it has done to this scene.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};

use super::controls::Noise;
use super::timers::Recurring;
use super::watch::Sign;
use crate::journal::entry::Entry;
use crate::journal::knowledge::Knowledge;
use crate::journal::symptom::Contact;
use crate::motion::aim::{Aim, Aimer};
use crate::motion::controls::Command;
use crate::motion::player::{Player, sources};
use crate::scene::catalog::Body;
use crate::scene::description::SceneObject;
use crate::scene::flow::{Approach, Change, Effect, Flow, Hand, Kind};
use crate::scene::frame::{Handle, NodeState, Role, flags};

pub struct Tester {
    pub player: Player,
    pub knowledge: Knowledge,
    pub noise: Noise,
    pub recurring: Recurring,
    /// The last frame in which a timer may have been started: by a flow, or else by the page's load.
    pub timers_started: u32,
    /// The frame in which the latest disturbance began.
    pub disturbed_at: u32,
    /// Where the head was when the scene began.
    pub viewpoint: Vec3,
    /// Each node as it was when the scene began.
    pub first_states: Vec<NodeState>,
    /// And the pose in which each was first surveyed.
    pub first_poses: Vec<Affine3A>,
    /// The node that moves when each known object is held.
    pub roots: BTreeMap<Handle, String>,
    /// Where each item was when it was first picked up.
    pub homes: BTreeMap<String, Vec3>,
    /// Items that had left the world by the time the player first looked.
    pub fallen: BTreeSet<String>,
    /// From a receptacle to the item that sits in it.
    pub seated: BTreeMap<String, String>,
    /// Receptacles whose item will not come out again.
    pub jammed: BTreeSet<String>,
    /// An item that was left lying at a receptacle which did not take it.
    pub left_out: Option<String>,
    /// What the current attempt's input met.
    pub contacts: Vec<Contact>,
    /// How many things each flow made, and sounds it played, before any disturbance.
    pub outputs: BTreeMap<String, usize>,
    /// A hand that is keeping something up, and must stay where it is.
    pub busy_hand: Option<Hand>,
    /// An item is lost or stuck, so later attempts would not be fair.
    pub spoiled: bool,
    /// The app has moved the player.
    pub displaced: bool,
    /// Wait long for late effects even where none are expected.
    pub patient: bool,
}

impl Tester {
    pub fn new(player: Player, knowledge: Knowledge) -> Self {
        Self {
            player,
            knowledge,
            noise: Noise::default(),
            recurring: Recurring::default(),
            timers_started: 0,
            disturbed_at: 0,
            viewpoint: Vec3::ZERO,
            first_states: Vec::new(),
            first_poses: Vec::new(),
            roots: BTreeMap::new(),
            homes: BTreeMap::new(),
            fallen: BTreeSet::new(),
            seated: BTreeMap::new(),
            jammed: BTreeSet::new(),
            left_out: None,
            contacts: Vec::new(),
            outputs: BTreeMap::new(),
            busy_hand: None,
            spoiled: false,
            displaced: false,
            patient: false,
        }
    }

    pub fn record(&mut self, entry: Entry) {
        self.knowledge.apply(&entry);
        self.player.record(entry);
    }

    /// Notes a flow that the app has just shown, and what declared it if anything did.
    pub fn activate(&mut self, flow: Flow, sure: bool) {
        if self.knowledge.flow(&flow.id).is_none()
            && let Some(by) = self.declarer(&flow)
        {
            self.record(Entry::Declared { flow: flow.clone(), by });
        }
        if flow.kind != Kind::Manipulate {
            self.timers_started = self.player.now();
        }
        self.record(Entry::Activated { at: self.player.seconds(), flow, sure });
    }

    fn declarer(&self, flow: &Flow) -> Option<String> {
        let roles: &[Role] = match flow.kind {
            Kind::Select | Kind::Poke => &[Role::Select, Role::Poke],
            Kind::Manipulate | Kind::Custom => &[Role::Manipulate, Role::Custom],
            Kind::Socket => &[Role::Receptacle],
            Kind::Teleport => &[Role::Teleport],
            Kind::Fire | Kind::Global => &[],
        };
        let body = self.player.body(flow.target.as_ref().or(flow.object.as_ref())?)?;
        let mut declarations = body.meshes.iter().flat_map(|&mesh| self.player.scene.declarations(mesh));
        declarations.find(|declaration| roles.contains(&declaration.role)).map(|declaration| declaration.by.clone())
    }

    /// Gives ids to whatever has appeared.
    pub fn survey(&mut self) {
        self.find_worn();
        self.first_poses.extend(self.player.scene.nodes().skip(self.first_poses.len()).map(|(_, node)| node.pose));
        let objects = self.player.catalog.survey(&self.player.scene);
        if !objects.is_empty() {
            self.record(Entry::Seen { objects });
        }
    }

    pub fn revise(&mut self, id: &str, change: impl FnOnce(&mut SceneObject)) {
        let Some(mut object) = self.player.catalog.object(id).cloned() else { return };
        change(&mut object);
        if self.knowledge.objects.get(id) != Some(&object) {
            self.player.catalog.update(object.clone());
            self.record(Entry::Seen { objects: vec![object] });
        }
    }

    /// Makes a body a part of another object.
    pub fn absorb(&mut self, whole: &str, part: &Body) {
        let parts: Vec<_> =
            part.meshes.iter().filter_map(|&mesh| self.player.catalog.id_of(mesh).map(str::to_owned)).collect();
        self.revise(whole, |whole| whole.parts.extend(parts));
    }

    /// Notes that the app has moved or turned the player, if the signs say so.
    pub fn note_displacement(&mut self, signs: &[Sign]) {
        self.displaced |= signs.iter().any(|sign| sign.effect.change == Change::Viewer);
    }

    pub fn has_flow(&self, kind: Kind, object: &str) -> bool {
        self.knowledge.flow_on(kind, object).is_some_and(|known| known.activated_at.is_some())
    }

    /// All that a press changed looks as it did at the start again, as when a switch is pressed twice.
    pub fn is_switched_off(&self, flow: &Flow) -> bool {
        let is_look = |effect: &&Effect| {
            !effect.passing && matches!(effect.change, Change::Material | Change::Content | Change::Visibility)
        };
        let look = |state: &NodeState| (state.flags & flags::VISIBLE, state.material, state.content);
        let meshes =
            flow.effects.iter().filter(is_look).filter_map(|effect| self.player.catalog.mesh_of(&effect.object));
        let mut unchanged = meshes
            .filter_map(|mesh| {
                Some(look(self.first_states.get(mesh as usize)?) == look(&self.player.scene.node(mesh).state))
            })
            .peekable();
        matches!(flow.kind, Kind::Select | Kind::Poke | Kind::Global)
            && !flow.once
            && unchanged.peek().is_some()
            && unchanged.all(|unchanged| unchanged)
    }

    /// The flow has been done in this scene, and not undone by another press or by taking its item out again.
    pub fn is_in_effect(&self, flow: &Flow) -> bool {
        let holds = |item: &String| {
            flow.target.as_ref().and_then(|target| self.seated.get(target)) == Some(item)
                || self.player.body(item).is_none()
        };
        self.knowledge.done_in_scene(&flow.id)
            && !self.is_switched_off(flow)
            && (flow.kind != Kind::Socket || flow.object.as_ref().is_some_and(holds))
    }

    /// How bad it would be for a press meant for something else to reach a mesh.
    fn harm(&self, mesh: Handle) -> f32 {
        let Some(id) = self.player.catalog.owner(mesh) else { return 0.3 };
        let responds = [Kind::Select, Kind::Teleport, Kind::Manipulate, Kind::Custom]
            .iter()
            .any(|&kind| self.knowledge.flow_on(kind, id).is_some());
        match self.player.scene.node(mesh).radius {
            _ if responds => 3.0,
            ..0.8 => 1.0,
            _ if self.player.is_ground(&[mesh]) => 2.5,
            _ => 0.02,
        }
    }

    pub fn with_aimer<T>(&self, work: impl FnOnce(&Aimer) -> T) -> T {
        work(&Aimer {
            scene: &self.player.scene,
            viewpoint: self.viewpoint,
            floor_level: self.player.floor_level(),
            harm: &|mesh| self.harm(mesh),
        })
    }

    pub fn aim(&self, body: &Body, used: &[Vec3]) -> Aim {
        self.with_aimer(|aimer| aimer.aim(body, None, used))
    }

    /// Takes up an approach's input, with the other hand out of the way.
    pub async fn prepare(&mut self, approach: Approach) {
        if self.player.input != approach.input {
            let since = self.player.now();
            self.player.input = approach.input;
            self.player.command(Command::Use { sources: sources(approach.input, self.player.asked) });
            self.player.wait(30).await;
            self.find_avatar(since).await;
        }
        self.player.controls.hands[approach.hand as usize].pointing = approach.button.is_none();
        if self.busy_hand != Some(approach.hand.other()) {
            self.player.park(approach.hand.other()).await;
        }
    }

    /// Holds an approach's button down or lets it up.
    pub fn push(&mut self, approach: Approach, down: bool) {
        if let Some(button) = approach.button {
            self.player.set_button(approach.hand, button, down);
        }
    }

    pub async fn tap(&mut self, approach: Approach, frames: u32) {
        self.push(approach, true);
        self.player.wait(frames).await;
        self.push(approach, false);
        self.player.wait(2).await;
    }
}

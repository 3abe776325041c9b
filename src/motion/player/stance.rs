//! Coming up to an object, and noting whether the input really met it.

use glam::Vec3;

use super::{Cue, Player};
use crate::journal::symptom::Contact;
use crate::motion::aim::{Aim, Aimer};
use crate::motion::gesture::{BLINK, Move, STEADY, TAP};
use crate::motion::posture::{Command, Pose, Posture, level};
use crate::motion::recording::{CLOSING_FRAMES, Placing};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Hand, Input, Kind, Reach, Recipe, Spot};
use crate::scene::frame::Handle;
use crate::scene::naming::own_size;
use crate::scene::point::{metres, point, vector};

/// A near approach waits this far out, beyond the reach of any touch.
const POISED_METRES: f32 = 0.24;
/// The radius of the hand's collider.
const HAND_RADIUS: f32 = 0.04;
/// A gaze cursor floats up to a metre before the eyes.
const GAZE_METRES: f32 = 1.3;
/// How deep a hand goes in to take hold, and a finger to touch.
const DEEPEST_METRES: (f32, f32) = (0.3, 0.07);
/// A target that has gone this far while the hand came up is followed. One that went farther was put elsewhere.
const DRIFT_METRES: std::ops::Range<f32> = 0.01..3.0;
/// Engines load a model for each new input source.
const NEW_SOURCES_FRAMES: u32 = 30;
/// A menu that trails the head has caught up by then.
const FOLLOWING_FRAMES: u32 = 50;
/// Anything with a larger radius is furniture, and no control.
const CONTROL_RADIUS: f32 = 0.8;
/// Apps count a hand that is this near as touching.
const BRUSH_METRES: f32 = 0.12;
const MOST_BYSTANDERS: usize = 12;

/// A hand that is ready to act on an object.
#[derive(Clone, Copy)]
pub struct Stance {
    pub approach: Approach,
    pub aim: Aim,
    /// Where it waits without touching.
    pub poised: Pose,
    /// Where it acts.
    pub engaged: Pose,
    /// The frame in which those were worked out.
    pub since: u32,
}

impl Stance {
    /// Up, toward the player and sideways, along the world's axes since rails mostly are.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = -level(self.aim.direction);
        let back = if back.x.abs() > back.z.abs() { Vec3::X * back.x.signum() } else { Vec3::Z * back.z.signum() };
        [Vec3::Y, back, Vec3::Y.cross(back)]
    }

    pub fn drawing_back(&self) -> Move {
        Move::Glide(self.poised, 6)
    }
}

impl Player {
    /// How bad it would be for a press meant for something else to reach a mesh.
    fn harm(&self, mesh: Handle) -> f32 {
        let Some(id) = self.catalog.owner(mesh) else { return 0.3 };
        let responds = [Kind::Select, Kind::Teleport, Kind::Manipulate, Kind::Custom]
            .iter()
            .any(|&kind| self.knowledge.flow_on(kind, id).is_some());
        match self.scene.node(mesh).radius {
            _ if responds => 3.0,
            ..CONTROL_RADIUS => 1.0,
            _ if self.is_ground(&[mesh]) => 2.5,
            _ => 0.02,
        }
    }

    pub fn with_aimer<T>(&self, work: impl FnOnce(&Aimer) -> T) -> T {
        let harm = |mesh| self.harm(mesh);
        work(&Aimer {
            scene: &self.scene,
            viewpoint: self.viewpoint(),
            ahead: self.world_from_tracking().transform_vector3(Vec3::NEG_Z),
            floor_level: self.floor_level(),
            harm: &harm,
            carried: &[],
        })
    }

    /// Takes up an approach's input, with the other hand out of the way.
    pub async fn prepare(&mut self, approach: Approach) {
        self.history.stop_awaiting();
        if self.input != approach.input {
            let since = self.now();
            self.input = approach.input;
            self.command(Command::Use { sources: self.own_sources() });
            self.wait(NEW_SOURCES_FRAMES).await;
            self.find_avatar(since).await;
        }
        self.posture.hands[approach.hand as usize].pointing = approach.button.is_none();
        let other = approach.hand.other();
        self.attempt.leading_hand = None;
        if approach.both {
            self.travel(other, self.posture.hands[approach.hand as usize].beside(other).pose, false).await;
            self.attempt.leading_hand = Some(approach.hand);
        } else if self.busy_hand != Some(other) {
            self.park(other).await;
        }
    }

    /// Has the other hand do as this one does, or with none, lets each go its own way.
    pub fn lead_with(&mut self, hand: Option<Hand>) {
        self.attempt.leading_hand = hand;
    }

    /// Stands in the middle of the play area: apps that move the rig, not the head, to a target assume so.
    pub async fn stand_at_origin(&mut self) {
        self.posture = self.footing.let_go_of_anchor(self.posture);
        if self.posture.head != self.standing.head {
            self.glide_all(&self.standing.clone(), 15).await;
        }
    }

    /// Keeps the hands by an object while a ride carries the player on, or while it is a game's moving target.
    pub fn stay_with(&mut self, body: &Body) {
        let pursues = self.catalog.is_recurring(&body.id);
        if pursues || self.is_on_a_ride() {
            self.footing.anchor_to(body.lead(), self.scene.node(body.lead()).centre, pursues);
        }
    }

    /// Goes to the poised pose of the best approach unlike those `used`, and lets any hover effect play out.
    pub async fn come_to(&mut self, body: &Body, way: impl Into<Recipe>, used: &[Vec3]) -> Stance {
        let Recipe { approach, spot, .. } = way.into();
        self.prepare(approach).await;
        let walk = !self.scene.node(body.lead()).is_on_head();
        if !walk && self.posture.head != Posture::default().head {
            self.stand_at_origin().await;
            self.wait(FOLLOWING_FRAMES).await;
        }
        let aim = self.with_aimer(|aimer| aimer.aim(body, spot.map(|spot| self.place_of(body, spot)), used));
        let (from, since) = (self.scene.node(body.lead()).centre, self.now());
        self.stay_with(body);
        let (mut stance, space) = (self.stance(body, approach, aim), self.world_from_tracking());
        // A game's target waits for no walk and no hover.
        if self.catalog.is_recurring(&body.id) {
            self.make(approach, &[], &[Move::Glide(stance.poised, CLOSING_FRAMES), BLINK]).await;
            return stance;
        }
        self.make(approach, &[], &[Move::Travel { to: stance.poised, walk }, BLINK]).await;
        self.find_cursors(approach.hand, since, &body.meshes);
        self.make(approach, &[], &[STEADY]).await;
        let drift = self.scene.node(body.lead()).centre - from;
        if DRIFT_METRES.contains(&drift.length()) || !space.abs_diff_eq(self.world_from_tracking(), DRIFT_METRES.start)
        {
            stance.aim.surface += drift;
            stance = self.stance(body, approach, stance.aim);
            self.make(approach, &[], &[Move::Glide(stance.poised, 3), BLINK]).await;
        }
        stance
    }

    pub fn stance(&self, body: &Body, approach: Approach, aim: Aim) -> Stance {
        let pose = |tip, direction| self.pose_for(approach, tip, direction);
        let (poised, engaged) = match (approach.input, approach.reach) {
            (Input::Gaze, _) => {
                let eye = aim.surface - aim.direction * GAZE_METRES;
                let looking = pose(eye, aim.direction);
                let aside = self.with_aimer(|aimer| aimer.harmless_direction(eye, aim.direction.cross(Vec3::Y), &[]));
                (if approach.button.is_some() { looking } else { pose(eye, aside) }, looking)
            }
            (_, Reach::Ray) => (pose(aim.origin(), aim.direction), pose(aim.origin(), aim.direction)),
            (_, Reach::Near) => {
                let inside = aim.inside(if approach.button.is_some() { DEEPEST_METRES.0 } else { DEEPEST_METRES.1 });
                let direction = self.with_aimer(|aimer| aimer.harmless_direction(inside, aim.direction, &body.meshes));
                (pose(aim.surface - aim.direction * POISED_METRES, direction), pose(inside, direction))
            }
        };
        Stance { approach, aim, poised, engaged, since: self.now() }
    }

    /// Where a spot is in the world. The face is that of the mesh's two longest sides.
    pub fn place_of(&self, body: &Body, spot: Spot) -> Vec3 {
        let node = self.scene.node(body.lead());
        let mut shares = spot.map(|share| share as f32).to_vec();
        shares.insert(own_size(&self.scene, body.lead()).min_position(), 0.5);
        let bounds = self.scene.shapes.bounds(node.state.geometry);
        node.pose.transform_point3(bounds.mins + bounds.extents() * Vec3::from_slice(&shares))
    }

    /// Closes in, and notes for the collision oracle whether the shapes meet.
    pub async fn engage(&mut self, body: &Body, stance: &Stance) {
        if self.pose(stance.approach.hand) != stance.engaged && stance.poised != stance.engaged {
            self.make(stance.approach, &[], &[Move::Glide(stance.engaged, CLOSING_FRAMES), STEADY]).await;
        }
        let (contact, lead) = (self.contact(body, stance.approach), body.lead());
        let met = contact.point.filter(|_| contact.met && stance.approach.reach == Reach::Ray);
        self.attempt.grip = None;
        let Placing { centre, rotation, .. } = self.placing(lead);
        self.attempt.grip = met.map(|at| (lead, rotation.inverse() * (vector(at) - centre)));
        self.note_contact(contact);
        self.cue(&body.id, Cue::Pressed);
    }

    pub async fn disengage(&mut self, stance: &Stance) {
        if self.pose(stance.approach.hand) != stance.poised {
            self.make(stance.approach, &[], &[stance.drawing_back()]).await;
        }
    }

    /// A menu that follows the head cannot be walked up to.
    pub async fn point_and_click(&mut self, mesh: Handle, approach: Approach) {
        self.prepare(approach).await;
        let (head, centre) = (self.head(), self.scene.node(mesh).centre);
        let from = head.lerp(centre, 0.3);
        let to = self.pose_for(approach, from, centre - from);
        self.make(approach, &[], &[&[Move::Travel { to, walk: false }, STEADY], &TAP[..]].concat()).await;
    }

    /// From now until the next input, whatever begins comes by itself.
    pub async fn dwell(&mut self, frames: u32) {
        self.history.stop_awaiting();
        self.wait_until(frames, Self::is_cut_off).await;
    }

    fn contact(&self, body: &Body, approach: Approach) -> Contact {
        let mut contact =
            Contact { approach, object: body.id.clone(), met: false, point: None, distance: 0.0, obstacle: None };
        if approach.reach == Reach::Near {
            let tip = self.tip(approach);
            let gap = self.scene.gap(&body.meshes, tip).min(1e3);
            (contact.met, contact.distance) = (gap <= HAND_RADIUS, metres((gap - HAND_RADIUS).max(0.0)));
            contact.point = self.scene.nearest_point(&body.meshes, tip).map(point);
            return contact;
        }
        let (origin, direction) = self.ray(approach.hand);
        let hits = self.scene.cast(origin, direction);
        if let Some(hit) = hits.iter().find(|hit| body.meshes.contains(&hit.mesh)) {
            (contact.met, contact.point, contact.distance) = (true, Some(point(hit.point)), metres(hit.distance));
            let first = hits.first().filter(|first| metres(first.distance) < contact.distance);
            contact.obstacle = first.map(|first| self.catalog.label(&self.scene, first.mesh));
        }
        contact
    }

    /// The other objects that a press from here might reach instead, nearest first.
    pub fn bystanders(&self, body: &Body, approach: Approach) -> Vec<Body> {
        self.bystanders_of(body, approach, self.tip(approach), self.ray(approach.hand))
    }

    /// The same for a touch or a gaze that is over.
    pub fn bystanders_at(&self, body: &Body, stance: &Stance) -> Vec<Body> {
        self.bystanders_of(body, stance.approach, stance.aim.surface, (stance.aim.origin(), stance.aim.direction))
    }

    fn bystanders_of(
        &self,
        body: &Body,
        approach: Approach,
        tip: Vec3,
        (origin, direction): (Vec3, Vec3),
    ) -> Vec<Body> {
        let mut near: Vec<_> = (self.scene.tangible())
            .filter(|(_, node)| !node.worn && node.radius < CONTROL_RADIUS)
            .map(|(mesh, node)| (node.centre.distance(tip) - node.radius, mesh))
            .filter(|&(gap, _)| gap < BRUSH_METRES)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let casts = approach.button.is_some() || approach.reach == Reach::Ray;
        let on_ray = self.scene.cast(origin, direction).into_iter().map(|hit| hit.mesh).filter(|_| casts);
        let mut others: Vec<Body> = Vec::new();
        // A panel is what its control is pressed through, and no rival of it.
        let lead = self.scene.node(body.lead());
        let is_rival = |&mesh: &Handle| !lead.is_drawn_control() || mesh != lead.state.parent;
        for mesh in near.into_iter().map(|(_, mesh)| mesh).chain(on_ray).filter(is_rival).take(MOST_BYSTANDERS) {
            let other =
                self.catalog.owner(mesh).filter(|id| *id != body.id && others.iter().all(|other| other.id != *id));
            others.extend(other.and_then(|id| self.body(id)));
        }
        others
    }
}

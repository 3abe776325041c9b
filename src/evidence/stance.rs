//! Coming up to an object, and recording whether the input really met it.

use glam::Vec3;

use super::tester::Tester;
use crate::journal::symptom::Contact;
use crate::motion::aim::Aim;
use crate::motion::controls::Pose;
use crate::scene::catalog::Body;
use crate::scene::description::point;
use crate::scene::flow::{Approach, Input, Reach, Recipe};

/// A near approach waits this far out, beyond the reach of any touch.
const POISED_METRES: f32 = 0.24;
/// The radius of the hand's collider.
const HAND_RADIUS: f32 = 0.04;
/// A gaze cursor floats up to a metre before the eyes.
const GAZE_METRES: f32 = 1.3;

/// A hand that is ready to act on an object.
#[derive(Clone, Copy)]
pub struct Stance {
    pub approach: Approach,
    pub aim: Aim,
    /// Where it waits without touching.
    pub poised: Pose,
    /// Where it acts.
    pub engaged: Pose,
}

impl Tester {
    /// Goes to the poised pose of the best approach unlike those `used`, and lets any hover effect play out.
    pub async fn come_to(&mut self, body: &Body, way: impl Into<Recipe>, used: &[Vec3]) -> Stance {
        let Recipe { approach, spot, .. } = way.into();
        self.prepare(approach).await;
        let aim = self.with_aimer(|aimer| aimer.aim(body, spot.map(|spot| self.place_of(body, spot)), used));
        let (from, since) = (self.player.scene.node(body.lead()).centre, self.player.now());
        let mut stance = self.stance(body, approach, aim);
        self.player.travel(approach.hand, stance.poised, true).await;
        self.player.wait(2).await;
        self.find_cursors(approach.hand, since, &body.meshes);
        self.settle(4, 45).await;
        self.noise.learn_glowing(&self.player.scene, since);
        let drift = self.player.scene.node(body.lead()).centre - from;
        if (0.01..3.0).contains(&drift.length()) {
            stance.aim.surface += drift;
            stance = self.stance(body, approach, stance.aim);
            self.player.glide(approach.hand, stance.poised, 3).await;
            self.player.wait(2).await;
        }
        stance
    }

    pub(super) fn stance(&self, body: &Body, approach: Approach, aim: Aim) -> Stance {
        let pose = |tip, direction| self.player.pose_for(approach, tip, direction);
        let (poised, engaged) = match (approach.input, approach.reach) {
            (Input::Gaze, _) => {
                let eye = aim.surface - aim.direction * GAZE_METRES;
                let looking = pose(eye, aim.direction);
                let aside = self.with_aimer(|aimer| aimer.harmless_direction(eye, aim.direction.cross(Vec3::Y), &[]));
                (if approach.button.is_some() { looking } else { pose(eye, aside) }, looking)
            }
            (_, Reach::Ray) => (pose(aim.origin(), aim.direction), pose(aim.origin(), aim.direction)),
            (_, Reach::Near) => {
                let inside = aim.inside(if approach.button.is_some() { 0.3 } else { 0.07 });
                let direction = self.with_aimer(|aimer| aimer.harmless_direction(inside, aim.direction, &body.meshes));
                (pose(aim.surface - aim.direction * POISED_METRES, direction), pose(inside, direction))
            }
        };
        Stance { approach, aim, poised, engaged }
    }

    /// Closes in, and notes for the collision oracle whether the shapes meet.
    pub async fn engage(&mut self, body: &Body, stance: &Stance) {
        if stance.poised != stance.engaged {
            self.player.glide(stance.approach.hand, stance.engaged, 8).await;
            self.settle(4, 30).await;
        }
        self.contacts.push(self.contact(body, stance.approach));
        self.player.show(self.contacts.last());
        self.player.cue(&body.id, crate::motion::player::Cue::Pressed);
    }

    pub async fn disengage(&mut self, stance: &Stance) {
        if self.player.pose(stance.approach.hand) != stance.poised {
            self.player.glide(stance.approach.hand, stance.poised, 6).await;
        }
    }

    fn contact(&self, body: &Body, approach: Approach) -> Contact {
        let scene = &self.player.scene;
        let mut contact =
            Contact { approach, object: body.id.clone(), met: false, point: None, distance: 0.0, obstacle: None };
        if approach.reach == Reach::Near {
            let tip = self.player.tip(approach);
            let gap = scene.gap(&body.meshes, tip).min(1e3);
            (contact.met, contact.distance) = (gap <= HAND_RADIUS, metres((gap - HAND_RADIUS).max(0.0)));
            contact.point = scene.nearest_point(&body.meshes, tip).map(point);
            return contact;
        }
        let (origin, direction) = self.player.ray(approach.hand);
        let hits = scene.cast(origin, direction);
        if let Some(hit) = hits.iter().find(|hit| body.meshes.contains(&hit.mesh)) {
            (contact.met, contact.point, contact.distance) = (true, Some(point(hit.point)), metres(hit.distance));
            contact.obstacle = hits
                .first()
                .filter(|first| first.distance < hit.distance - 0.001)
                .map(|first| self.player.catalog.label(scene, first.mesh));
        }
        contact
    }

    /// The other objects that a press from here might reach instead, nearest first.
    pub fn bystanders(&self, body: &Body, approach: Approach) -> Vec<Body> {
        let (scene, tip, (origin, direction)) =
            (&self.player.scene, self.player.tip(approach), self.player.ray(approach.hand));
        let mut near: Vec<_> = scene
            .tangible()
            .filter(|(_, node)| !node.worn)
            .map(|(mesh, node)| (node.centre.distance(tip) - node.radius, mesh, node.radius))
            .filter(|&(gap, _, radius)| gap < 0.12 && radius < 0.8)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let on_ray = scene
            .cast(origin, direction)
            .into_iter()
            .map(|hit| hit.mesh)
            .filter(|_| approach.button.is_some() || approach.reach == Reach::Ray);
        let mut others: Vec<Body> = Vec::new();
        for mesh in near.into_iter().map(|(_, mesh, _)| mesh).chain(on_ray).take(12) {
            let other = self
                .player
                .catalog
                .owner(mesh)
                .filter(|id| *id != body.id && others.iter().all(|other| other.id != *id));
            others.extend(other.and_then(|id| self.player.body(id)));
        }
        others
    }
}

pub fn metres(distance: f32) -> f64 {
    point(Vec3::splat(distance))[0]
}

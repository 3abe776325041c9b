//! Smooth movement of the head and hands. Targets are given in the world; poses are kept in tracking space.

use glam::{Quat, Vec3};

use super::Player;
use crate::motion::posture::{FRAMES_PER_SECOND, Pose, Posture, facing, level};
use crate::scene::flow::{Approach, Button, Hand, Input, Motion, Reach};

/// A brisk arm, in metres a second.
const SPEED: f32 = 4.0;
/// Things up to this radius may be switches, so a travelling hand keeps clear of them.
const SMALL_RADIUS: f32 = 0.35;
const CLEARANCE: f32 = 0.12;

/// Where a hand acts, in its target-ray space. A controller's lies between the ray's origin and the grip, since apps
/// measure from either; the others are the emulator's joints.
const CONTROLLER_PALM: Vec3 = Vec3::new(0.0, -0.008, 0.025);
const PINCH_POINT: Vec3 = Vec3::new(0.0, -0.025, -0.012);
const LEFT_FIST: Vec3 = Vec3::new(-0.032, 0.02, 0.05);
const LEFT_FINGERTIP: Vec3 = Vec3::new(0.031, 0.063, -0.041);

fn between(from: Pose, to: Pose, share: f32) -> Pose {
    // Rounding must not make what keeps still seem to move.
    if from == to || share >= 1.0 {
        return to;
    }
    Pose {
        position: from.position.lerp(to.position, share),
        rotation: from.rotation.slerp(to.rotation, share).normalize(),
    }
}

impl Player {
    pub fn tracking_point(&self, point: Vec3) -> Vec3 {
        self.world_from_tracking().inverse().transform_point3(point)
    }

    pub fn tracking_vector(&self, vector: Vec3) -> Vec3 {
        self.world_from_tracking().inverse().transform_vector3(vector)
    }

    /// The pose of whatever points: a hand, or with gaze the head.
    pub fn pose(&self, hand: Hand) -> Pose {
        if self.input == Input::Gaze { self.posture.head } else { self.posture.hands[hand as usize].pose }
    }

    fn tip_offset(&self, approach: Approach) -> Vec3 {
        let of_hand = |left: Vec3| if approach.hand == Hand::Left { left } else { left.with_x(-left.x) };
        match (self.input, approach.reach, approach.button) {
            (Input::Gaze, ..) | (Input::Controllers, Reach::Near, None) => Vec3::ZERO,
            (_, Reach::Ray, _) => self.pointers[approach.hand as usize].origin,
            (Input::Controllers, Reach::Near, Some(_)) => CONTROLLER_PALM,
            (Input::Hands, Reach::Near, Some(Button::Squeeze)) => of_hand(LEFT_FIST),
            (Input::Hands, Reach::Near, Some(_)) => PINCH_POINT,
            (Input::Hands, Reach::Near, None) => of_hand(LEFT_FINGERTIP),
        }
    }

    fn pointer_direction(&self, hand: Hand) -> Vec3 {
        if self.input == Input::Gaze { Vec3::NEG_Z } else { self.pointers[hand as usize].direction }
    }

    /// Where an approach acts from, in the world: the ray's origin, the palm or the fingertip.
    pub fn tip(&self, approach: Approach) -> Vec3 {
        let pose = self.pose(approach.hand);
        self.world_from_tracking().transform_point3(pose.position + pose.rotation * self.tip_offset(approach))
    }

    /// The origin and direction of the app's own ray, in the world.
    pub fn ray(&self, hand: Hand) -> (Vec3, Vec3) {
        let direction =
            self.world_from_tracking().transform_vector3(self.pose(hand).rotation * self.pointer_direction(hand));
        (self.tip(Approach { hand, ..Approach::default() }), direction.normalize_or(Vec3::NEG_Z))
    }

    /// The pose that puts an approach's tip at a point, with the app's ray along a direction.
    pub fn pose_for(&self, approach: Approach, tip: Vec3, direction: Vec3) -> Pose {
        let straighten = Quat::from_rotation_arc(self.pointer_direction(approach.hand), Vec3::NEG_Z);
        let rotation = facing(self.tracking_vector(direction)) * straighten;
        Pose { position: self.tracking_point(tip) - rotation * self.tip_offset(approach), rotation }
    }

    /// A pose after `amount` metres or radians of a motion. A turn is about the approach's tip.
    pub fn moved(&self, approach: Approach, pose: Pose, motion: Motion, amount: f32) -> Pose {
        let axis = |axis| self.tracking_vector(crate::scene::description::vector(axis).normalize_or_zero());
        match motion {
            Motion::Shift(direction) => Pose { position: pose.position + axis(direction) * amount, ..pose },
            Motion::Turn(about) => {
                let rotation = Quat::from_axis_angle(axis(about).normalize_or(Vec3::Y), amount) * pose.rotation;
                let offset = self.tip_offset(approach);
                Pose { position: pose.position + pose.rotation * offset - rotation * offset, rotation }
            }
        }
    }

    pub fn shifted(&self, pose: Pose, shift: Vec3) -> Pose {
        Pose { position: pose.position + self.tracking_vector(shift), ..pose }
    }

    /// Eases the head and both hands to where a posture has them. Buttons stay as they are.
    pub async fn glide_all(&mut self, to: &Posture, frames: u32) {
        let from = self.posture;
        let sound = |pose: Pose| pose.position.is_finite() && pose.rotation.is_finite();
        if !sound(to.head) || !to.hands.iter().all(|hand| sound(hand.pose)) {
            return;
        }
        for frame in 1..=frames {
            let time = frame as f32 / frames as f32;
            let share = time * time * (3.0 - 2.0 * time);
            self.posture.head = between(from.head, to.head, share);
            for side in 0..2 {
                self.posture.hands[side].pose = between(from.hands[side].pose, to.hands[side].pose, share);
            }
            self.frame().await;
        }
    }

    fn with_pose(&self, hand: Hand, pose: Pose) -> Posture {
        let mut posture = self.posture;
        *(if self.input == Input::Gaze { &mut posture.head } else { &mut posture.hands[hand as usize].pose }) = pose;
        posture
    }

    pub(super) async fn glide(&mut self, hand: Hand, to: Pose, frames: u32) {
        self.glide_all(&self.with_pose(hand, to), frames).await;
    }

    /// Takes a hand to a pose by a way that brushes nothing small. With `walk`, the head comes along behind it.
    pub(super) async fn travel(&mut self, hand: Hand, to: Pose, walk: bool) {
        let from = self.pose(hand);
        let head = if walk && self.input != Input::Gaze { self.head_behind(hand, to) } else { self.posture.head };
        let detour =
            self.detour(from.position, to.position).map(|position| Pose { position, ..between(from, to, 0.5) });
        for (pose, head) in
            detour.map(|pose| (pose, between(self.posture.head, head, 0.5))).into_iter().chain([(to, head)])
        {
            let metres = self.pose(hand).position.distance(pose.position);
            // Rounded coarsely, so that a target which drifts a little does not change the run's timing.
            let frames = ((metres / SPEED * FRAMES_PER_SECOND as f32 / 5.0).ceil() as u32).clamp(1, 8) * 5;
            let mut posture = self.with_pose(hand, pose);
            if self.input != Input::Gaze {
                posture.head = head;
            }
            self.glide_all(&posture, frames).await;
        }
    }

    fn head_behind(&self, hand: Hand, pose: Pose) -> Pose {
        let heading = level(pose.rotation * self.pointer_direction(hand));
        let position = (pose.position - heading * 0.35).with_y((pose.position.y + 0.3).clamp(1.0, 1.8));
        // It looks past the target, lest a gaze cursor do what the hand is being tested for.
        Pose { position, rotation: Quat::from_rotation_y(0.45) * facing(heading) }
    }

    fn detour(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let [from, to] = [from, to].map(|point| self.world_from_tracking().transform_point3(point));
        let brushes = |start: Vec3, end: Vec3| {
            let (way, length) = ((end - start).normalize_or_zero(), start.distance(end));
            let in_the_way = |centre: Vec3, reach: f32| {
                let nearest = start + way * (centre - start).dot(way).clamp(0.0, length);
                nearest.distance(centre) < reach && centre.distance(from) > reach && centre.distance(to) > reach
            };
            self.scene
                .tangible()
                .filter(|(_, node)| node.radius < SMALL_RADIUS && in_the_way(node.centre, node.radius + CLEARANCE))
                .count()
        };
        let direct = brushes(from, to);
        if direct == 0 {
            return None;
        }
        let (middle, side) = (from.midpoint(to), level(to - from).cross(Vec3::Y));
        let ways = [Vec3::Y * 0.5, side * 0.6, -side * 0.6, Vec3::Y * 1.2].map(|offset| middle + offset);
        let best =
            ways.into_iter().map(|via| (brushes(from, via) + brushes(via, to), via)).min_by_key(|&(count, _)| count);
        best.filter(|&(count, _)| count < direct).map(|(_, via)| self.tracking_point(via))
    }

    /// Takes the head to within a step of a point.
    pub async fn walk_up_to(&mut self, point: Vec3) {
        let (head, there) = (self.posture.head, self.tracking_point(point));
        let heading = level(there - head.position);
        let head = Pose { position: (there - heading).with_y(head.position.y), rotation: facing(heading) };
        self.glide_all(&Posture { head, ..self.posture }, FRAMES_PER_SECOND / 2).await;
    }

    /// Raises a hand out of the way, where it started.
    pub async fn park(&mut self, hand: Hand) {
        let parked = self.standing.hand(hand);
        if self.input != Input::Gaze && !self.pose(hand).is_at(parked) {
            self.travel(hand, parked, false).await;
        }
    }
}

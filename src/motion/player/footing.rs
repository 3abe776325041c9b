//! Where the app has put the play area, and keeping a hand on its target while that moves, or a ride carries the
//! player along.

use glam::{Affine3A, Vec3};

use crate::motion::posture::{Pose, Posture};
use crate::scene::frame::Handle;

/// A smaller difference between two reports of the play area's place is rounding.
const STILL_METRES: f32 = 0.0005;

pub struct Footing {
    pub world_from_tracking: Affine3A,
    /// The last frame in which the app moved or turned the player.
    pub moved: u32,
    /// The frame in which that movement began.
    pub set_off: u32,
    /// Where the head was when the scene began, or when the player last took stock after moving.
    pub viewpoint: Vec3,
    /// A flow has moved the player.
    pub is_displaced: bool,
    /// While there is an anchor, the posture keeps its place in the world, and this makes up for the ride.
    tracking_from_posture: Affine3A,
    /// The target that the ride leaves behind, and where it is.
    anchor: Option<(Handle, Vec3)>,
    /// The posture goes wherever that target does.
    pursues: bool,
}

impl Default for Footing {
    fn default() -> Self {
        Self {
            world_from_tracking: Affine3A::IDENTITY,
            moved: 0,
            set_off: 0,
            viewpoint: Vec3::ZERO,
            is_displaced: false,
            tracking_from_posture: Affine3A::IDENTITY,
            anchor: None,
            pursues: false,
        }
    }
}

impl Footing {
    pub fn world_from_posture(&self) -> Affine3A {
        self.world_from_tracking * self.tracking_from_posture
    }

    pub fn in_tracking(&self, mut posture: Posture) -> Posture {
        if self.tracking_from_posture != Affine3A::IDENTITY {
            let turn = self.tracking_from_posture.to_scale_rotation_translation().1.normalize();
            for Pose { position, rotation } in posture.poses_mut() {
                (*position, *rotation) = (self.tracking_from_posture.transform_point3(*position), turn * *rotation);
            }
        }
        posture
    }

    pub fn anchor_to(&mut self, mesh: Handle, centre: Vec3, pursues: bool) {
        (self.anchor, self.pursues) = (Some((mesh, centre)), pursues);
    }

    /// Keeps up with a target that is pursued.
    pub fn pursue(&mut self, centre: impl Fn(Handle) -> Vec3) {
        let Some((mesh, was)) = self.anchor.filter(|_| self.pursues) else { return };
        let (now, tracking_from_world) = (centre(mesh), self.world_from_tracking.inverse());
        if now.is_finite() {
            self.tracking_from_posture.translation += tracking_from_world.transform_vector3a((now - was).into());
            self.anchor = Some((mesh, now));
        }
    }

    /// Gives the posture that is the same without the anchor.
    pub fn let_go_of_anchor(&mut self, posture: Posture) -> Posture {
        let posture = self.in_tracking(posture);
        (self.anchor, self.tracking_from_posture) = (None, Affine3A::IDENTITY);
        posture
    }

    /// Takes the app's latest word on the play area, and says whether it has moved. `centre` finds a mesh, or gives
    /// nothing while the hand may be moving it.
    pub fn follow(&mut self, reported: Affine3A, frame: u32, centre: impl Fn(Handle) -> Option<Vec3>) -> bool {
        let has_moved =
            reported.matrix3.determinant() != 0.0 && !reported.abs_diff_eq(self.world_from_tracking, STILL_METRES);
        if let Some((mesh, was)) = self.anchor.filter(|_| !self.pursues) {
            let (now, carried) = (centre(mesh), (reported * self.world_from_tracking.inverse()).transform_point3(was));
            let rides_along = has_moved && now.is_some_and(|now| now.distance(carried) < was.distance(carried) * 0.1);
            self.anchor = (!rides_along).then_some((mesh, now.unwrap_or(was)));
        }
        if has_moved {
            if self.anchor.is_some() {
                self.tracking_from_posture = reported.inverse() * self.world_from_posture();
            }
            (self.world_from_tracking, self.moved) = (reported, frame);
        }
        has_moved
    }
}

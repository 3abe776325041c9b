//! What things stand on.

use glam::Vec3;

use super::Player;
use crate::scene::catalog::Body;
use crate::scene::description::Rest;
use crate::scene::frame::{Handle, Role, flags};
use crate::scene::shapes::Hit;

/// A player whose head is this far over an edge still has a foot on the ground.
const FOOTHOLD_METRES: f32 = 0.3;

/// A player within this distance of a pad's middle stands on it.
const PAD_METRES: f32 = 0.35;
/// Rays that look for the ground under the player start this high.
const KNEE_METRES: f32 = 0.5;

impl Player {
    /// The ground that the player has landed on. Under a rug there may be a floor, so what is declared comes first.
    pub fn landed_on(&self) -> Option<String> {
        let mut hits: Vec<_> = [self.head().with_y(self.floor_level()), self.origin()]
            .iter()
            .flat_map(|&place| self.scene.cast(place + Vec3::Y * KNEE_METRES, Vec3::NEG_Y))
            .filter(|hit| self.is_ground(&[hit.mesh]))
            .collect();
        let hinted =
            |hit: &Hit| (self.scene.declares(hit.mesh, Role::Teleport), self.scene.node(hit.mesh).has(flags::AIMED_AT));
        hits.sort_by_key(|hit| std::cmp::Reverse(hinted(hit)));
        hits.iter().find_map(|hit| self.catalog.owner(hit.mesh)).map(str::to_owned)
    }

    /// Apps put either the head or the middle of the play area on a pad.
    pub fn is_on(&self, pad: &Body) -> bool {
        [self.head(), self.origin()].iter().any(|place| (*place - self.centre(pad)).with_y(0.0).length() < PAD_METRES)
    }

    /// Something wide and flat that the player could stand on.
    pub fn is_ground(&self, meshes: &[Handle]) -> bool {
        let bounds = self.scene.bounds(meshes);
        let (size, feet) = (bounds.extents(), self.floor_level());
        let narrowest = size.x.min(size.z);
        let is_terrain = narrowest > 6.0 && size.y < narrowest / 3.0 && bounds.mins.y < feet + 0.45;
        narrowest >= 1.2 && bounds.maxs.y > feet - 2.0 && (bounds.maxs.y < feet + 0.45 || is_terrain)
    }

    /// Whether one of some surfaces, or with none given anything at all, is under the player's feet.
    pub fn stands_on(&self, surfaces: Option<&[Body]>) -> bool {
        let counts = |hit: &Hit| {
            hit.distance < 2.5
                && surfaces.is_none_or(|surfaces| surfaces.iter().any(|surface| surface.meshes.contains(&hit.mesh)))
        };
        let knees = self.head().with_y(self.floor_level() + 0.5);
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .iter()
            .any(|&side| self.scene.cast(knees + side * FOOTHOLD_METRES, Vec3::NEG_Y).iter().any(counts))
    }

    /// The first thing straight below a point, other than the item itself.
    pub fn support(&self, item: &Body, from: Vec3) -> Option<Hit> {
        self.scene
            .cast(from, Vec3::NEG_Y)
            .into_iter()
            .find(|hit| !item.meshes.contains(&hit.mesh) && self.scene.node(hit.mesh).is_shown())
    }

    /// How an item that was let go at `from` has come to rest. `home` is where it had been picked up.
    pub fn rest_of(&self, item: &Body, from: Vec3, home: Vec3) -> Rest {
        if self.has_vanished(item, 0) {
            return Rest::Vanishes;
        }
        let bounds = self.scene.bounds(&item.meshes);
        let at = bounds.center();
        // An item that has rolled off a table and under it has not gone through it.
        let fell_straight = (at - from).with_y(0.0).length() < 0.1 + bounds.half_extents().length();
        let has_sunk =
            |above: Vec3| self.support(item, above).is_some_and(|support| support.point.y > bounds.maxs.y + 0.02);
        if at.distance(from) < 0.015 {
            Rest::Stays
        } else if bounds.maxs.y < self.floor_level().min(home.y) - 0.25 && self.support(item, at).is_none() {
            Rest::Falls
        } else if at.distance(home) < 0.008 {
            Rest::Returns
        } else if fell_straight && has_sunk(from) && has_sunk(at.with_y(from.y)) {
            Rest::Sinks
        } else if from.y - at.y > 0.05 {
            Rest::Lands
        } else {
            Rest::Snaps
        }
    }
}

//! Aiming at nothing, and at free places on the ground.

use glam::{Quat, Vec3};

use super::Player;
use crate::motion::gesture::{Move, STEADY};
use crate::motion::posture::{Pose, Posture, facing, level};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Input, Kind};
use crate::scene::point::{Point, vector};

/// Places in the play area where a hand may be clear of everything, and ways in which its ray may be.
const EMPTY_SPOTS: [[f32; 3]; 4] = [[0.2, 1.3, -0.2], [-0.2, 1.3, 0.3], [0.5, 1.7, 0.3], [0.0, 2.0, 0.0]];
const SKYWARD: [[f32; 3]; 5] = [[0.0, 1.0, -0.4], [0.5, 1.0, 0.2], [-0.5, 1.0, 0.2], [0.0, 0.4, 1.0], [1.0, 0.4, 0.0]];
const FLOORWARD: Vec3 = Vec3::new(0.0, -0.7, -0.7);
/// Where a hand that points the way of the head is, from the head.
const HELD_OUT: Vec3 = Vec3::new(0.1, -0.15, -0.4);
/// A hand this far from anything small touches nothing.
const CLEAR_METRES: f32 = 0.35;
/// The hand aims from this far back and this high: steeply, so that an arc lands about where a straight ray does.
pub const BACK_METRES: f32 = 0.9;
const HEIGHT_METRES: f32 = 1.15;
/// Places to land on are looked for at these distances from the player, and in these directions.
const RINGS_METRES: [f32; 3] = [1.5, 2.3, 0.9];
const RING_YAWS: [f32; 8] = [0.0, 3.1, 0.8, -0.8, 2.4, -2.4, 1.6, -1.6];
/// A place nearer than this is where the player stands already.
const UNDERFOOT_METRES: f32 = 0.6;
/// Apps want this much room round a landing, up to this height.
const ELBOW_METRES: f32 = 0.45;
const HEADROOM_METRES: f32 = 1.5;
/// Few apps wait for the player to be nearer than this before they show something.
const FAR_METRES: f32 = 5.0;
/// A surface is divided into at most this many cells each way.
const MOST_CELLS: f32 = 3.0;
/// Rays that look for what stands on the ground come down from here.
const CEILING_METRES: f32 = 3.2;

impl Player {
    /// Takes the hand to where it touches nothing and points at nothing.
    pub async fn go_to_empty_space(&mut self, approach: Approach) {
        self.prepare(approach).await;
        // Where a stick takes the player depends on where they look.
        if approach.button.is_some_and(|button| button.is_stick()) {
            self.stand_at_origin().await;
        }
        let spots = EMPTY_SPOTS.map(|spot| self.world_from_tracking().transform_point3(spot.into()));
        let clearance = |spot: &Vec3| {
            let small = self.scene.tangible().filter(|(_, node)| node.radius < 1.0);
            small.map(|(_, node)| node.centre.distance(*spot) - node.radius).fold(CLEAR_METRES, f32::min)
        };
        let spot = spots.into_iter().rev().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or_default();
        let skyward = SKYWARD.map(|direction| Vec3::from(direction).normalize());
        let mut direction =
            skyward.into_iter().min_by_key(|&direction| self.scene.cast(spot, direction).len()).unwrap_or(Vec3::Y);
        // An app may answer only while the head or the hand points at the real room. Once it is known to put things
        // there, both keep off it.
        if !self.surfaces().is_empty() {
            let places = self.knowledge.flows.iter().any(|known| known.flow.kind == Kind::Place && known.is_believed());
            direction = if places { skyward[0] } else { FLOORWARD };
            let head = Pose { rotation: facing(direction), ..Posture::default().head };
            self.glide_all(&Posture { head, ..self.posture }, 6).await;
        }
        let to = self.pose_for(approach, spot, direction);
        if to != self.pose(approach.hand) {
            self.make(approach, &[], &[Move::Travel { to, walk: false }, STEADY]).await;
        }
    }

    /// A place on each kind of the real room's surfaces, in tracking space.
    pub fn surfaces(&self) -> &[Point] {
        self.knowledge.page.as_ref().map_or(&[], |page| &page.surfaces)
    }

    /// Looks at a point of the real room and points at it, since an app may find surfaces by either.
    pub async fn aim_at_surface(&mut self, approach: Approach, spot: Vec3) {
        self.prepare(approach).await;
        let (eye, since) = (Posture::default().head.position, self.now());
        let head = Pose { position: eye, rotation: facing(spot - eye) };
        self.glide_all(&Posture { head, ..self.posture }, 10).await;
        let [from, spot] =
            [eye + head.rotation * HELD_OUT, spot].map(|point| self.world_from_tracking().transform_point3(point));
        let to = self.pose_for(approach, if approach.input == Input::Gaze { self.head() } else { from }, spot - from);
        self.make(approach, &[], &[Move::Travel { to, walk: false }, STEADY]).await;
        self.find_cursors(approach.hand, since, &[]);
    }

    /// Aims at a point on the ground from before it along `heading`: by `back` metres, or else by the usual.
    pub async fn aim_at_ground(&mut self, approach: Approach, spot: Vec3, heading: Vec3, back: Option<f32>) {
        self.prepare(approach).await;
        self.stand_at_origin().await;
        let by_hand = spot - heading * back.unwrap_or(BACK_METRES) + Vec3::Y * HEIGHT_METRES;
        let (from, since) = (if approach.input == Input::Gaze { self.head() } else { by_hand }, self.now());
        let to = self.pose_for(approach, from, spot - from);
        self.make(approach, &[], &[Move::Travel { to, walk: false }, Move::Wait(5)]).await;
        self.find_cursors(approach.hand, since, &[]);
    }

    /// Places spread over the parts of a surface that are far from the player, nearest first.
    pub fn far_spots(&self, surface: &Body) -> Vec<Vec3> {
        let (bounds, feet) = (self.scene.bounds(&surface.meshes), self.origin());
        let cells = (bounds.extents() / FAR_METRES).ceil().clamp(Vec3::ONE, Vec3::splat(MOST_CELLS));
        let shares = |count: f32| (0..count as u32).map(move |cell| (cell as f32 + 0.5) / count);
        let above = shares(cells.x).flat_map(|x| shares(cells.z).map(move |z| Vec3::new(x, 1.0, z)));
        let ground_under = |share: Vec3| {
            self.scene.cast_among(&surface.meshes, bounds.mins + bounds.extents() * share + Vec3::Y, Vec3::NEG_Y)
        };
        let mut spots: Vec<_> = above
            .filter_map(ground_under)
            .map(|hit| hit.point)
            .filter(|spot| spot.distance(feet) > FAR_METRES)
            .collect();
        spots.sort_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)));
        spots
    }

    /// Free places on a surface, a step or two from the player, each with the heading from which to aim at it.
    pub fn landing_spots(&self, surface: Option<&Body>) -> Vec<(Vec3, Vec3)> {
        let (feet, ahead) = (self.origin(), level(self.footing.world_from_tracking.transform_vector3(Vec3::NEG_Z)));
        let rings = RINGS_METRES
            .into_iter()
            .flat_map(|metres| RING_YAWS.map(|yaw| feet + Quat::from_rotation_y(yaw) * ahead * metres));
        let Some(surface) = surface else { return rings.map(|spot| (spot, level(spot - feet))).collect() };
        let bounds = self.scene.bounds(&surface.meshes);
        let across = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| bounds.center() + side * bounds.half_extents() * 0.6);
        let places: Vec<_> = match self.scene.declarations(surface.lead()).find_map(|declared| declared.spots.as_ref())
        {
            Some(allowed) => allowed.iter().copied().map(vector).collect(),
            None => rings.chain(across).collect(),
        };
        let ground_at =
            |place: Vec3| self.scene.cast_among(&surface.meshes, place.with_y(bounds.maxs.y + 1.0), Vec3::NEG_Y);
        let mut spots: Vec<_> = (places.into_iter().filter_map(ground_at))
            .filter(|hit| hit.point.with_y(0.0).distance(feet.with_y(0.0)) > UNDERFOOT_METRES)
            .map(|hit| (hit.point, level(hit.point - feet)))
            .collect();
        let clutter = |&(spot, heading): &(Vec3, Vec3)| {
            let from = spot - heading * BACK_METRES + Vec3::Y * HEIGHT_METRES;
            let hits = self.scene.cast(from, (spot - from).normalize());
            let in_the_way = hits.iter().take_while(|hit| !surface.meshes.contains(&hit.mesh)).count();
            let around = [heading, -heading, heading.cross(Vec3::Y), -heading.cross(Vec3::Y), Vec3::ZERO]
                .map(|side| spot + side * ELBOW_METRES);
            let is_crowded = |&&point: &&Vec3| {
                let hits = self.scene.cast(point + Vec3::Y * CEILING_METRES, Vec3::NEG_Y);
                let lowest =
                    hits.iter().rev().find(|hit| (0.1..CEILING_METRES - 0.1).contains(&(hit.point.y - spot.y)));
                lowest.is_some_and(|hit| self.scene.bounds(&[hit.mesh]).mins.y < spot.y + HEADROOM_METRES)
                    || ground_at(point).is_none()
            };
            in_the_way * 4 + around.iter().filter(is_crowded).count()
        };
        spots.sort_by_cached_key(clutter);
        spots
    }
}

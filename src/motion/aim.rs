//! Chooses where to come at an object from, so that the input reaches it and nothing else.

use glam::{Quat, Vec3};

use super::posture::level;
use crate::scene::catalog::Body;
use crate::scene::frame::{Handle, Role};
use crate::scene::live::Scene;
use crate::scene::shapes::Hit;

/// Toolkits ignore rays shorter than about 0.2 m, and count a nearer hand as touching.
pub const STANDOFF: f32 = 0.4;
const YAWS: [f32; 8] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.57, -1.57, 3.1];
const PITCHES: [f32; 4] = [0.0, -0.6, 0.35, -1.35];
/// Two approaches nearer than this in angle are the same approach.
const DISTINCT_RADIANS: f32 = 0.4;
const BLOCKED_COST: f32 = 10.0;
/// More than any harm behind the object: a press that may miss proves nothing.
const GRAZING_COST: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// Where the ray strikes the object.
    pub surface: Vec3,
    pub direction: Vec3,
    /// How far beyond the surface the object's middle lies.
    pub depth: f32,
    cost: f32,
}

impl Aim {
    pub fn origin(&self) -> Vec3 {
        self.surface - self.direction * STANDOFF
    }

    /// Where to put the hand. Some apps measure to an object's centre and some to its surface, so for anything that a
    /// hand could hold it goes to the middle.
    pub fn inside(&self, deepest: f32) -> Vec3 {
        self.surface + self.direction * if self.depth <= 0.3 { self.depth.clamp(0.0, deepest) } else { 0.025 }
    }
}

pub struct Aimer<'a> {
    pub scene: &'a Scene,
    /// Where the player started: apps face their posture that way.
    pub viewpoint: Vec3,
    pub ahead: Vec3,
    pub floor_level: f32,
    /// How bad it would be for a press to reach this mesh by mistake, from 0 to about 5.
    pub harm: &'a dyn Fn(Handle) -> f32,
    pub carried: &'a [Handle],
}

impl Aimer<'_> {
    /// The best approach whose direction is unlike those already used. It goes through `spot`, if there is one.
    pub fn aim(&self, body: &Body, spot: Option<Vec3>, used: &[Vec3]) -> Aim {
        let bounds = self.scene.bounds(&body.meshes);
        let front = self.front(body);
        let directions = YAWS.iter().enumerate().flat_map(|(yaw_rank, &yaw)| {
            let heading = Quat::from_rotation_y(yaw) * front;
            PITCHES.iter().enumerate().map(move |(pitch_rank, &pitch)| {
                (pitched(heading, pitch), yaw_rank as f32 * 0.08 + pitch_rank as f32 * 0.06)
            })
        });
        let mut directions: Vec<_> = directions
            .filter(|(direction, _)| used.iter().all(|old| old.angle_between(*direction) > DISTINCT_RADIANS))
            .collect();
        directions.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut best = Aim { surface: bounds.center(), direction: front, depth: 0.0, cost: f32::MAX };
        let centre = spot.unwrap_or(self.scene.node(body.lead()).centre);
        let spread = self.scene.surface_points(body.lead(), if spot.is_some() { 0 } else { 6 });
        let spread = spread.into_iter().map(|point| (point, 0.9));
        for (through, point_cost) in [(centre, 0.0)].into_iter().chain(spread) {
            for &(direction, direction_cost) in &directions {
                let floor = point_cost + direction_cost;
                if let Some(aim) =
                    (floor < best.cost).then(|| self.judge(body, through, direction, floor, best.cost)).flatten()
                {
                    best = aim;
                }
            }
        }
        best
    }

    /// The same for an item in the hand, which is in nobody's way.
    pub fn aim_past(&self, body: &Body, item: &Body) -> Aim {
        Aimer { carried: &item.meshes, ..*self }.aim(body, None, &[])
    }

    /// A direction near `preferred` in which a ray from this point does the least harm.
    pub fn harmless_direction(&self, from: Vec3, preferred: Vec3, except: &[Handle]) -> Vec3 {
        let heading = level(preferred);
        let options = [0.0, 0.6, 1.1]
            .into_iter()
            .flat_map(|pitch| [0.0, 0.7, -0.7].map(|yaw| pitched(Quat::from_rotation_y(yaw) * heading, pitch)));
        let harm = |direction: Vec3| {
            self.harm_of(self.scene.cast(from, direction).iter().filter(|hit| !except.contains(&hit.mesh)))
        };
        let costs = options.enumerate().map(|(rank, direction)| (harm(direction) + rank as f32 * 0.03, direction));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(heading, |(_, direction)| direction)
    }

    /// Apps often cast against their interactive objects alone, so whatever lies behind is at risk too.
    fn harm_of<'h>(&self, hits: impl Iterator<Item = &'h Hit>) -> f32 {
        hits.map(|hit| (self.harm)(hit.mesh)).sum::<f32>().min(BLOCKED_COST / 2.0)
    }

    /// The level direction into the object's face: its thin side if it is an upright panel, else the side in view.
    pub fn front(&self, body: &Body) -> Vec3 {
        let node = self.scene.node(body.lead());
        // The resting hands are beside the head, and what they wear is made to be read with them held out.
        let view = level(if node.worn && node.wrist.is_some() { self.ahead } else { node.centre - self.viewpoint });
        let half = self.scene.shapes.bounds(node.state.geometry).half_extents();
        let mut axes = [0, 1, 2]
            .map(|axis| Vec3::from(node.pose.matrix3.col(axis)))
            .map(|axis| (axis.length(), axis.normalize_or_zero()));
        axes.iter_mut().zip(half.to_array()).for_each(|(axis, half)| axis.0 *= half);
        axes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(thinnest, normal), (middling, _), _] = axes;
        if thinnest < middling * 0.7 && normal.y.abs() < 0.85 {
            level(normal * normal.dot(view).signum())
        } else {
            view
        }
    }

    fn judge(&self, body: &Body, through: Vec3, direction: Vec3, base_cost: f32, to_beat: f32) -> Option<Aim> {
        let extents = self.scene.bounds(&body.meshes).extents();
        let outside = extents.length() + 0.1;
        let hit = self.scene.cast_among(&body.meshes, through - direction * outside, direction)?;
        let mut aim = Aim {
            surface: hit.point,
            direction,
            depth: outside - hit.distance,
            cost: base_cost + (1.0 - hit.squareness) * 1.2,
        };
        // The thin way in is the way to a button's middle.
        aim.cost += aim.depth.clamp(0.0, 0.12) * 3.0;
        // A puck is dragged where the ray meets its table, and a level ray never does.
        let is_puck = extents.y < extents.x.min(extents.z) * 0.6 && self.scene.declares(body.lead(), Role::Custom);
        if is_puck && direction.y > -0.3 {
            aim.cost += GRAZING_COST;
        }
        // A ray along an edge or a thin rim misses if the app's ray is a hair off ours.
        let side = level(direction).cross(Vec3::Y) * 0.004;
        let misses = |offset: Vec3| self.scene.cast_among(&body.meshes, aim.origin() + offset, direction).is_none();
        aim.cost += [side, -side, side.cross(direction), -side.cross(direction)]
            .into_iter()
            .filter(|&offset| misses(offset))
            .count() as f32
            * GRAZING_COST;
        if aim.origin().y < self.floor_level.min(through.y) {
            aim.cost += BLOCKED_COST;
        }
        if aim.cost >= to_beat {
            return None;
        }
        let hits = self.scene.cast(aim.origin(), direction);
        let (before, behind): (Vec<_>, Vec<_>) = hits
            .iter()
            .filter(|hit| !body.meshes.contains(&hit.mesh) && !self.carried.contains(&hit.mesh))
            .partition(|hit| hit.distance < STANDOFF + 0.0005);
        aim.cost += BLOCKED_COST * before.len().min(2) as f32 + self.harm_of(behind.into_iter());
        let brushed = |&(mesh, node): &(Handle, &crate::scene::live::Node)| {
            node.radius < 0.35
                && node.centre.distance(aim.origin()) < node.radius + 0.12
                && !body.meshes.contains(&mesh)
                && !self.carried.contains(&mesh)
        };
        aim.cost += self.scene.tangible().filter(brushed).count().min(2) as f32 * 1.5;
        (aim.cost < to_beat).then_some(aim)
    }
}

fn pitched(heading: Vec3, pitch: f32) -> Vec3 {
    heading * pitch.cos() + Vec3::Y * pitch.sin()
}

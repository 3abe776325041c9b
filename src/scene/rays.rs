//! Rays and distances against the scene's real triangles.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::query::{PointQuery, Ray, RayCast};

use super::frame::Handle;
use super::live::Scene;
use super::shapes::Hit;

impl Scene {
    /// Where a ray of unit direction first meets one mesh, from either side.
    pub fn cast_at(&self, mesh: Handle, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let node = self.node(mesh);
        let to_centre = node.centre - origin;
        let along = to_centre.dot(direction);
        if along < -node.radius || (to_centre - direction * along).length() > node.radius + 0.001 {
            return None;
        }
        let local_from_world = node.pose.inverse();
        // The direction is left unnormalised, so that times of impact stay in the world's metres.
        let ray = Ray::new(local_from_world.transform_point3(origin), local_from_world.transform_vector3(direction));
        if !ray.origin.is_finite() || !ray.dir.is_finite() {
            return None;
        }
        let bounds = self.shapes.bounds(node.state.geometry);
        let padded = Aabb::from_half_extents(bounds.center(), bounds.half_extents() + 1e-4);
        let rough = padded.cast_local_ray_and_get_normal(&ray, 1e4, false)?;
        let hit = match self.shapes.mesh(node.state.geometry) {
            Some(triangles) => triangles.cast_local_ray_and_get_normal(&ray, 1e4, false)?,
            None => rough,
        };
        let normal = (local_from_world.matrix3.transpose() * hit.normal).normalize_or_zero();
        let distance = hit.time_of_impact;
        Some(Hit { mesh, distance, point: origin + direction * distance, squareness: normal.dot(direction).abs() })
    }

    pub fn cast_among(&self, meshes: &[Handle], origin: Vec3, direction: Vec3) -> Option<Hit> {
        meshes
            .iter()
            .filter_map(|&mesh| self.cast_at(mesh, origin, direction))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Every tangible mesh that a ray meets, nearest first.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Vec<Hit> {
        let mut hits: Vec<_> = self.tangible().filter_map(|(mesh, _)| self.cast_at(mesh, origin, direction)).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// The point of some meshes' surface that is nearest to another.
    pub fn nearest_point(&self, meshes: &[Handle], point: Vec3) -> Option<Vec3> {
        let project = |&mesh: &Handle| {
            let node = self.node(mesh);
            let local = Some(node.pose.inverse().transform_point3(point))
                .filter(|local| local.abs().max_element() < 1e9 && local.is_finite())?;
            let projection = match self.shapes.mesh(node.state.geometry) {
                Some(triangles) => triangles.project_local_point(local, false),
                None => self.shapes.bounds(node.state.geometry).project_local_point(local, false),
            };
            Some(node.pose.transform_point3(projection.point))
        };
        meshes.iter().filter_map(project).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// A point is inside when the surface surrounds it on all four sides; that also suits meshes with no lid or base.
    pub fn encloses(&self, meshes: &[Handle], point: Vec3) -> bool {
        // Along an axis, a ray from the middle of a cylinder can slip between two of its faces.
        let askew = Vec3::new(1.0, 0.0, 0.037).normalize();
        [askew, -askew, askew.cross(Vec3::Y), -askew.cross(Vec3::Y)]
            .iter()
            .all(|&direction| self.cast_among(meshes, point, direction).is_some())
    }

    /// How far a point is from some meshes: 0 inside them.
    pub fn gap(&self, meshes: &[Handle], point: Vec3) -> f32 {
        if self.encloses(meshes, point) {
            0.0
        } else {
            self.nearest_point(meshes, point).map_or(f32::INFINITY, |near| near.distance(point))
        }
    }

    /// Points spread over a mesh's surface, for shapes whose centre is empty or hidden.
    pub fn surface_points(&self, mesh: Handle, count: usize) -> Vec<Vec3> {
        let node = self.node(mesh);
        let Some(triangles) = self.shapes.mesh(node.state.geometry) else { return Vec::new() };
        let total = triangles.indices().len();
        let count = count.min(total);
        (0..count)
            .map(|index| node.pose.transform_point3(triangles.triangle((index * total / count) as u32).center()))
            .collect()
    }
}

//! Rays and distances against the scene's real triangles.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::TriMesh;

use super::frame::{GeometryInfo, Handle};
use super::live::Scene;

/// Building a tree over more than this would stall the page, so the bounding box stands in.
const MOST_VERTICES: u32 = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub positions: Vec<f32>,
    /// Without them, each three positions make a triangle.
    pub indices: Option<Vec<u32>>,
}

/// Fetches a geometry's triangles from the adapter. Most geometry is never asked for.
pub type TriangleSource = Box<dyn Fn(u32) -> Option<Triangles>>;

struct Geometry {
    bounds: Aabb,
    vertices: u32,
    mesh: OnceCell<Option<TriMesh>>,
}

pub struct Shapes {
    geometries: HashMap<u32, Geometry>,
    source: TriangleSource,
}

impl Shapes {
    pub fn new(source: TriangleSource) -> Self {
        Self { geometries: HashMap::new(), source }
    }

    pub fn introduce(&mut self, info: &GeometryInfo) {
        let (min, max) = (Vec3::from(info.min), Vec3::from(info.max));
        let sound = min.is_finite() && max.is_finite() && min.cmple(max).all();
        let bounds = if sound { Aabb::new(min, max) } else { Aabb::new(Vec3::ZERO, Vec3::ZERO) };
        self.geometries.insert(info.id, Geometry { bounds, vertices: info.vertices, mesh: OnceCell::new() });
    }

    /// A node without geometry gets a small box, so that turning it counts as moving it.
    pub fn bounds(&self, geometry: u32) -> Aabb {
        self.geometries
            .get(&geometry)
            .map_or(Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.05)), |geometry| geometry.bounds)
    }

    fn mesh(&self, id: u32) -> Option<&TriMesh> {
        let geometry = self.geometries.get(&id).filter(|geometry| geometry.vertices <= MOST_VERTICES)?;
        geometry.mesh.get_or_init(|| (self.source)(id).and_then(build)).as_ref()
    }
}

fn build(triangles: Triangles) -> Option<TriMesh> {
    let vertices: Vec<_> = triangles.positions.chunks_exact(3).map(Vec3::from_slice).collect();
    let indices = triangles.indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
    let has_area = |face: &[u32; 3]| match face
        .map(|index| vertices.get(index as usize).filter(|vertex| vertex.abs().max_element() < 1e9))
    {
        [Some(&a), Some(&b), Some(&c)] => (b - a).cross(c - a).length_squared() > 0.0,
        _ => false,
    };
    let faces = indices.chunks_exact(3).map(|face| [face[0], face[1], face[2]]).filter(has_area).collect();
    TriMesh::new(vertices, faces).ok()
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub mesh: Handle,
    pub distance: f32,
    pub point: Vec3,
    /// How squarely the ray strikes: 1 head-on, 0 grazing.
    pub squareness: f32,
}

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

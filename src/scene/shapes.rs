//! The bounds and triangles of each geometry.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::shape::TriMesh;

use super::frame::{GeometryInfo, Handle};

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

    pub(super) fn mesh(&self, id: u32) -> Option<&TriMesh> {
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

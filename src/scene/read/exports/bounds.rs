//! Boxes and transforms, from the forms in which exports hold them.

use std::fmt;

use glam::{BVec3, Mat4, Vec3};
use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

/// A mesh with no more vertices than this is taken for a box: its twelve triangles have no more corners.
pub const BOX_VERTICES: u64 = 36;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
    /// The shape is known to take up most of the box.
    pub filled: bool,
}

impl Bounds {
    pub fn between(min: Vec3, max: Vec3) -> Self {
        Self { min, max, filled: false }
    }

    pub fn at(point: Vec3) -> Self {
        Self::between(point, point)
    }

    pub fn centred(size: Vec3) -> Self {
        Self { min: -size.abs() / 2.0, max: size.abs() / 2.0, filled: true }
    }

    pub fn union(self, other: Self) -> Self {
        Self::between(self.min.min(other.min), self.max.max(other.max))
    }

    fn volume(self) -> f32 {
        (self.max - self.min).element_product()
    }

    /// The box around this one's moved corners; none if the numbers overflow.
    pub fn transformed(self, transform: Mat4) -> Option<Self> {
        let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min);
        let corners = (0..8).map(|bits| transform.transform_point3(corner(bits)));
        let moved = corners.clone().all(Vec3::is_finite).then(|| corners.map(Self::at).reduce(Self::union))??;
        // A wall that stands at an angle fills little of the box around it.
        let upright = moved.volume() <= 1.5 * self.volume() * transform.determinant().abs();
        Some(Self { filled: self.filled && upright, ..moved })
    }
}

/// The bounds of a flat list of vertex coordinates, taken as the list goes by: it can hold millions.
#[derive(Clone, Copy, Default)]
pub struct Vertices(pub Option<Bounds>);

impl<'text> Deserialize<'text> for Vertices {
    fn deserialize<D: Deserializer<'text>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(Self(None))
    }
}

impl<'text> Visitor<'text> for Vertices {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of coordinates")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    /// A typed array that went through `JSON.stringify` is an object keyed by index.
    fn visit_map<A: serde::de::MapAccess<'text>>(self, mut object: A) -> Result<Self, A::Error> {
        Self::gather(|| Ok(object.next_entry::<serde::de::IgnoredAny, _>()?.map(|(_, number)| number)))
    }

    fn visit_seq<A: SeqAccess<'text>>(self, mut list: A) -> Result<Self, A::Error> {
        Self::gather(|| list.next_element())
    }
}

impl Vertices {
    /// A coordinate is null where the exporter had NaN.
    fn gather<E>(mut next: impl FnMut() -> Result<Option<Option<f32>>, E>) -> Result<Self, E> {
        let (mut bounds, mut vertex, mut count) = (None::<Bounds>, Vec3::ZERO, 0);
        while let Some(coordinate) = next()? {
            vertex[count % 3] = coordinate.unwrap_or(f32::NAN);
            count += 1;
            if count % 3 == 0 && vertex.is_finite() {
                bounds = Some(bounds.map_or(Bounds::at(vertex), |so_far| so_far.union(Bounds::at(vertex))));
            }
        }
        Ok(Self(bounds.map(|bounds| Bounds { filled: count as u64 <= 3 * BOX_VERTICES, ..bounds })))
    }
}

pub fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

/// The first `N` numbers of a list, or of an object keyed by index.
pub fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let mut numbers = [0.0; N];
    for (index, slot) in numbers.iter_mut().enumerate() {
        *slot = number(value.get(index).or_else(|| value.get(index.to_string()))?)?;
    }
    Some(numbers)
}

pub fn vector(value: &Value) -> Option<Vec3> {
    numbers(value).map(Vec3::from_array)
}

pub fn matrix(value: &Value) -> Option<Mat4> {
    numbers(value).map(|columns| Mat4::from_cols_array(&columns))
}

//! The bounds of three.js's parametric geometries, which A-Frame shares under other parameter names.

use glam::Vec3;

use super::bounds::Bounds;

/// `shape` is in lower case, as `box` or `torusknot`. `parameter` looks up three.js's name for a parameter.
pub fn bounds(shape: &str, parameter: impl Fn(&str) -> Option<f32>) -> Option<Bounds> {
    let or_one = |name| parameter(name).unwrap_or(1.0);
    let (width, height, diameter) = (or_one("width"), or_one("height"), 2.0 * or_one("radius"));
    let tube = 2.0 * parameter("tube").unwrap_or(0.4);
    let size = match shape {
        "box" | "cube" | "roundedbox" => Vec3::new(width, height, or_one("depth")),
        "plane" => Vec3::new(width, height, 0.0),
        "circle" => Vec3::new(diameter, diameter, 0.0),
        "ring" => Vec3::new(2.0, 2.0, 0.0) * or_one("outerRadius"),
        "sphere" | "icosahedron" | "octahedron" | "dodecahedron" | "tetrahedron" => Vec3::splat(diameter),
        "cylinder" | "cone" => {
            let ends = [parameter("radiusTop"), parameter("radiusBottom")].into_iter().flatten().reduce(f32::max);
            let across = ends.map_or(diameter, |radius| 2.0 * radius);
            Vec3::new(across, height, across)
        }
        // Older releases call the straight part's height its length.
        "capsule" => Vec3::new(diameter, diameter + parameter("length").unwrap_or(height), diameter),
        "torus" => Vec3::new(diameter + tube, diameter + tube, tube),
        "torusknot" => Vec3::new(1.5, 1.5, 0.5) * diameter + tube,
        _ => return None,
    };
    Some(Bounds { filled: !shape.starts_with("torus"), ..Bounds::centred(size) })
}

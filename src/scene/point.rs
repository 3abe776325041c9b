//! Places as files hold them.

use glam::Vec3;

/// Metres, in the engine's world coordinates.
pub type Point = [f64; 3];

/// Rounds to millimetres, so that files stay readable and their diffs small.
pub fn point(vector: Vec3) -> Point {
    vector.to_array().map(metres)
}

pub fn metres(distance: f32) -> f64 {
    // Adding zero turns -0 into 0.
    if distance.is_finite() { (f64::from(distance) * 1000.0).round() / 1000.0 + 0.0 } else { 0.0 }
}

pub fn vector(point: Point) -> Vec3 {
    Vec3::from_array(point.map(|value| value as f32))
}

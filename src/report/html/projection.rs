//! A parallel projection from the world onto the scene's drawing.

use glam::{DVec2, DVec3};

use super::parts::round_step;

pub const CANVAS: DVec2 = DVec2::new(1080.0, 520.0);
const MARGIN: f64 = 56.0;
/// Pixels a metre. Any nearer, and a lone object would fill the drawing.
const LARGEST_SCALE: f64 = 420.0;
/// Half of the least size in pixels at which a box is drawn, so that a button in a hall can be seen.
const LEAST_HALF_SIZE: f64 = 2.5;

pub struct Projection {
    /// Pixels that a metre along each axis of the world moves a point to the right, and down.
    right: DVec3,
    down: DVec3,
    towards_viewer: DVec3,
    origin: DVec2,
    scale: f64,
    focus: DVec3,
}

impl Projection {
    /// Looks down by `pitch` degrees from behind the player, `yaw` degrees to their right, so that all `points` show.
    pub fn framing(points: &[DVec3], yaw: f64, pitch: f64, left_handed: bool) -> Self {
        let ((yaw_sine, yaw_cosine), (pitch_sine, pitch_cosine)) =
            (yaw.to_radians().sin_cos(), pitch.to_radians().sin_cos());
        let mirror = DVec3::new(1.0, 1.0, if left_handed { -1.0 } else { 1.0 });
        let right = DVec3::new(yaw_cosine, 0.0, -yaw_sine) * mirror;
        let back = DVec3::new(yaw_sine, 0.0, yaw_cosine) * mirror;
        let down = back * pitch_sine - DVec3::Y * pitch_cosine;

        let flat = || points.iter().map(|point| DVec2::new(point.dot(right), point.dot(down)));
        let (least, most) =
            (flat().reduce(DVec2::min).unwrap_or_default(), flat().reduce(DVec2::max).unwrap_or_default());
        let scale = ((CANVAS - 2.0 * MARGIN) / (most - least)).min_element().clamp(1e-3, LARGEST_SCALE);
        Self {
            right: right * scale,
            down: down * scale,
            towards_viewer: back * pitch_cosine + DVec3::Y * pitch_sine,
            origin: CANVAS / 2.0 - least.midpoint(most) * scale,
            scale,
            focus: points.iter().sum::<DVec3>() / points.len().max(1) as f64,
        }
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        self.origin + DVec2::new(point.dot(self.right), point.dot(self.down))
    }

    pub fn nearness(&self, point: DVec3) -> f64 {
        point.dot(self.towards_viewer)
    }

    /// Metres across the drawing.
    pub fn width(&self) -> f64 {
        CANVAS.x / self.scale
    }

    /// Two rows of four numbers that take `x, y, z, 1` to pixels, for the script that draws the paths.
    pub fn matrix(&self) -> String {
        let rows = [self.right.extend(self.origin.x), self.down.extend(self.origin.y)];
        rows.iter().flat_map(|row| row.to_array()).map(|value| format!("{value:.3}")).collect::<Vec<_>>().join(" ")
    }

    /// Half of the width and height that a box covers in the drawing.
    pub fn reach(&self, size: DVec3) -> DVec2 {
        let half = self.half(size);
        DVec2::new(half.dot(self.right.abs()), half.dot(self.down.abs()))
    }

    fn half(&self, size: DVec3) -> DVec3 {
        (size / 2.0).max(DVec3::splat(LEAST_HALF_SIZE / self.scale))
    }

    /// Path data for the faces of a box that can be seen: its top, and then its sides.
    pub fn faces(&self, centre: DVec3, size: DVec3) -> Vec<String> {
        let half = self.half(size) * self.towards_viewer.signum();
        let [x, y, z] = DVec3::AXES.map(|axis| axis * half);
        [(y, x, z), (z, x, y), (x, y, z)]
            .into_iter()
            .filter(|(normal, ..)| normal.normalize_or_zero().dot(self.towards_viewer) > 0.01)
            .map(|(normal, one, other)| {
                let corners = [one + other, one - other, -one - other, other - one];
                self.line(&corners.map(|corner| centre + normal + corner)) + "z"
            })
            .collect()
    }

    /// Path data for a grid on the floor, and the metres between its lines.
    pub fn grid(&self, floor: f64) -> (String, f64) {
        const LINES_EACH_WAY: i32 = 24;
        let step = round_step(self.width() / 20.0);
        let middle = ((self.focus / step).round() * step).with_y(floor);
        let length = step * f64::from(LINES_EACH_WAY);
        let lines = (-LINES_EACH_WAY..=LINES_EACH_WAY).flat_map(|index| {
            [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)].map(|(across, along)| {
                let through = middle + across * step * f64::from(index);
                self.line(&[through - along * length, through + along * length])
            })
        });
        (lines.collect(), step)
    }

    fn line(&self, points: &[DVec3]) -> String {
        let pixels =
            points.iter().map(|&point| self.project(point)).map(|pixel| format!("{:.1} {:.1}", pixel.x, pixel.y));
        format!("M{}", pixels.collect::<Vec<_>>().join(" "))
    }
}

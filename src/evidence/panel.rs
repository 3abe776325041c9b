//! Panels: one mesh on which the app draws its controls, so that where it is pressed matters.

use glam::Vec3;

use super::select::{Press, TAP_FRAMES, press};
use super::tester::Tester;
use super::watch::{Sign, Watch, is_answer};
use crate::scene::catalog::Body;
use crate::scene::flow::{Button, Change, Reach, Recipe, Spot};
use crate::scene::frame::flags;

/// Neighbouring Fibonacci numbers make the lattice that leaves the smallest empty rectangles: about 3% of the face.
const SPOTS: u32 = 89;
const STRIDE: u32 = 55;
/// A ray at the very edge may miss.
const MARGIN: f64 = 0.03;

/// Places spread evenly over a face, from the top down.
pub fn spots() -> impl Iterator<Item = Spot> {
    let share = |rank: u32| ((MARGIN + (1.0 - 2.0 * MARGIN) * f64::from(rank) / f64::from(SPOTS - 1)) * 100.0).round();
    (0..SPOTS).rev().map(move |row| [share(row * STRIDE % SPOTS) / 100.0, share(row) / 100.0])
}

impl Tester {
    /// Whether such a press might work elsewhere on the object than in its middle.
    pub fn is_panel(&self, body: &Body, recipe: Recipe) -> bool {
        (recipe.approach.reach, recipe.approach.button) == (Reach::Ray, Some(Button::Trigger))
            && self.player.scene.node(body.lead()).has(flags::CANVAS)
            && self.player.scene.is_hinted(body.lead())
    }

    /// Where a spot is in the world. The face is that of the mesh's two longest sides.
    pub fn place_of(&self, body: &Body, spot: Spot) -> Vec3 {
        let scene = &self.player.scene;
        let (node, thinnest) =
            (scene.node(body.lead()), crate::scene::naming::own_size(scene, body.lead()).min_position());
        let mut shares = spot.map(|share| share as f32).to_vec();
        shares.insert(thinnest, 0.5);
        let bounds = scene.shapes.bounds(node.state.geometry);
        node.pose.transform_point3(bounds.mins + bounds.extents() * Vec3::from_slice(&shares))
    }
}

/// A panel is drawn again for a hover or a pressed look too, so that shows less than any other change.
pub fn is_redrawing(sign: &Sign, object: &str) -> bool {
    sign.effect.object == object && sign.effect.change == Change::Content
}

/// Taps across a panel. Gives the first press that has an effect beyond the panel, or else the first that redraws it.
pub async fn sweep(tester: &mut Tester, body: &Body, recipe: Recipe) -> Option<(Recipe, Press)> {
    let (approach, mishaps) = (recipe.approach, tester.player.mishaps);
    let mut stance = tester.come_to(body, approach, &[]).await;
    let mut redrawn_at = None;
    for spot in spots() {
        if tester.player.is_cut_off() || tester.player.mishaps > mishaps || tester.player.body(&body.id).is_none() {
            return None;
        }
        stance.aim.surface = tester.place_of(body, spot);
        stance = tester.stance(body, approach, stance.aim);
        tester.player.glide(approach.hand, stance.engaged, 2).await;
        tester.settle(2, 20).await;
        let watch = Watch::start(tester, approach);
        tester.tap(approach, TAP_FRAMES / 2).await;
        if !is_answer(&watch.signs(tester, &body.meshes)) {
            continue;
        }
        tester.settle(12, 120).await;
        let (recipe, signs) = (Recipe { spot: Some(spot), ..recipe }, watch.signs(tester, &body.meshes));
        if signs.iter().any(|sign| !sign.effect.passing && !is_redrawing(sign, &body.id)) {
            return Some((recipe, Press { stance, watch, signs, bystanders: tester.bystanders(body, approach) }));
        }
        redrawn_at = redrawn_at.or(Some(recipe));
    }
    let recipe = redrawn_at?;
    Some((recipe, press(tester, body, recipe, &[], 0, 150).await))
}

//! The contents of `scene.json`. Readers of engine exports produce the same thing.

use std::collections::BTreeSet;

use parry3d::bounding_volume::Aabb;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flow::Flow;
use super::inspection::Inspection;
pub use super::point::{Point, point, vector};

/// The newest `format` of `scene.json` that this release reads, and the one it writes.
pub const FORMAT: u32 = 2;
/// From this format on, a flow's effects are promises. Before it they were only what had been seen, noise and all.
pub const EXACT_FORMAT: u32 = 2;

/// A scene's objects and the interactions that are expected to work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// What the page's `Math.random` was seeded with, so that a random layout comes out the same again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    #[serde(default)]
    pub objects: Vec<SceneObject>,
    /// In an order in which they worked.
    #[serde(default)]
    pub flows: Vec<Flow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teleport: Option<TeleportArea>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inspections: Vec<Inspection>,
    /// Hashes of the messages of exceptions that flows have worked in spite of. These are still findings, but do not
    /// account for a flow that fails.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub harmless_throws: BTreeSet<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SceneObject {
    /// Unique in the file. Namesakes are `gear`, `gear#2` and so on.
    pub id: String,
    /// What the scene calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The words that the player read on it when it was first seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The centre of its bounds when first seen at rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
    /// The extent of those bounds along the world's axes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Point>,
    /// It may fill little of those bounds, so what lies within them need not be inside it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hollow: bool,
    /// A fingerprint of its geometry, by which it is recognised after a renaming.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
    /// Ids of the objects that move or respond as one with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The part by which it is held, if not the largest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handle: Option<String>,
    /// It is not there when the scene starts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spawned: bool,
    /// The app makes its like again and again with no input, as a game does its targets. It stands for any of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recurring: bool,
    /// A hand or the head carries it about, as a wrist does its menu.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub worn: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<Rest>,
    /// For a receptacle: ids of the objects that it says it takes, or `*` for anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepts: Option<Vec<String>>,
    /// No run has finished trying it, so the next one will.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub untried: bool,
    /// What flows do to it is not to be checked. An update keeps this mark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
}

impl SceneObject {
    /// A whole paragraph is no name for a thing.
    pub fn short_label(&self) -> Option<&str> {
        const LONGEST: usize = 40;
        self.label.as_deref().filter(|label| label.chars().count() <= LONGEST)
    }

    /// Its bounds when first seen at rest, where they are known.
    pub fn bounds(&self) -> Option<Aabb> {
        Some(Aabb::from_half_extents(vector(self.position?), vector(self.size?).abs() / 2.0))
    }
}

/// How a held object lets go of the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Release {
    /// When the button is let go.
    Hold,
    /// On the next press.
    Toggle,
    Never,
}

/// What an object does when it is let go a little above the place it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rest {
    /// It hangs where it was let go.
    Stays,
    /// It falls, and lands on what is under it.
    Lands,
    /// It falls through what is under it, and lands lower down.
    Sinks,
    /// It falls out of the world.
    Falls,
    /// It goes back to where it came from.
    Returns,
    /// It moves to a nearby place of the app's choosing, as on a grid.
    Snaps,
    Vanishes,
}

/// Where the player may land.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TeleportArea {
    #[serde(default)]
    pub surfaces: Vec<String>,
    /// A landing beyond the surfaces is refused.
    #[serde(default)]
    pub bounded: bool,
    /// Objects on the surfaces that refuse a landing inside them.
    #[serde(default)]
    pub solids: Vec<String>,
}

//! What the page tells the core once a frame.

use glam::{Affine3A, Mat4, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inspection::Cost;
use super::point::Point;

/// An adapter's number for a node: dense, counted from 0 in order of first sight, never reused. 0 is the scene itself.
pub type Handle = u32;

/// Bits of a node's `flags`.
pub mod flags {
    /// It is in the scene.
    pub const PRESENT: u32 = 1;
    /// It would be drawn: it, its ancestors and its material are all visible.
    pub const VISIBLE: u32 = 2;
    /// The app has cast a ray against it, or lists it among the things it casts against.
    pub const AIMED_AT: u32 = 4;
    /// The engine or toolkit made it to show the player: a controller, a joint, a laser, a cursor, a teleport marker.
    pub const AVATAR: u32 = 8;
    /// Nothing can touch it: lines, points, a sky seen from inside.
    pub const INTANGIBLE: u32 = 16;
    /// Its texture is a canvas, on which the app may have drawn controls.
    pub const CANVAS: u32 = 32;
}

/// The facts about nodes and geometry that seldom change. Sent before the first state that refers to them, and again
/// when they differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Introductions {
    pub nodes: Vec<NodeInfo>,
    pub geometries: Vec<GeometryInfo>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeInfo {
    pub handle: Handle,
    /// The app's own name for it, or empty. Names that an engine makes up do not count.
    pub name: String,
    /// A plain word for it: `box`, `sphere`, `mesh`, `text`, `line`, `light`, `group`, `scene`.
    pub kind: String,
    /// These apply to the node and everything under it.
    #[serde(default)]
    pub declares: Vec<Declaration>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GeometryInfo {
    /// Counted from 1; a node with no geometry has 0. Geometry whose bounds change gets a new number.
    pub id: u32,
    pub min: [f32; 3],
    pub max: [f32; 3],
    pub vertices: u32,
}

/// The readable values of a node, which an adapter gives when asked. Each is the same in every run that shows the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Look {
    /// The words that the player reads on it, in reading order.
    pub text: Option<String>,
    /// `#rrggbb` in sRGB. For the scene, its background.
    pub colour: Option<String>,
    /// The light that it gives off, times its intensity, as `#rrggbb`. Absent when black.
    pub glow: Option<String>,
    /// To two decimals. Absent when it is opaque.
    pub opacity: Option<f64>,
    /// The name of its picture's file, or of its texture.
    pub texture: Option<String>,
}

/// What a toolkit says can be done with a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    pub role: Role,
    /// The component, behaviour or handler that says so.
    pub by: String,
    /// For a receptacle: the nodes it takes. Absent when it takes anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepts: Option<Vec<Handle>>,
    /// For a surface to land on: the only places that allow it, in the world. Absent when any place does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spots: Option<Vec<Point>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Select,
    Poke,
    Manipulate,
    /// It is dragged under a constraint.
    Custom,
    Receptacle,
    /// A surface to land on.
    Teleport,
    /// It stops a teleport's ray.
    Blocker,
    /// It listens to pointers, and does not say what for.
    Listener,
}

/// Things that happen in a page besides changes to its scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum PageEvent {
    /// An uncaught exception or an unhandled rejection of the app's.
    Exception {
        message: String,
        stack: String,
    },
    /// A sound began. The name tells one sound from another.
    Sound {
        name: String,
    },
    Haptic,
    SessionStarted,
    SessionEnded,
    /// The session's WebGL context has been lost for a second.
    ContextLost,
    /// The answer to a request for a picture: a `data:image/jpeg;base64,` URL.
    Picture {
        data: String,
    },
    /// The answer to a request for a census.
    Census {
        census: Census,
    },
    /// Something the user should know that is not the app's fault.
    Notice {
        text: String,
    },
}

/// What a page drew in one frame, with nothing spared, and what it holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Census {
    pub cost: Cost,
    /// The draw calls among those that went to the page's canvas, which a headset does not show.
    pub canvas_calls: u32,
    /// The share of the headset's view that differs from its commonest colour. Absent unless it was drawn for real.
    pub detail: Option<f32>,
    /// On the window, the document, its elements, the session and the engine's objects.
    pub listeners: u32,
    /// Made and not deleted.
    pub textures: u32,
    pub buffers: u32,
    /// The stack of each place that has asked for a frame of the window's while those are held.
    pub waiting: Vec<String>,
}

/// One row of the `states` array: `handle, parent, flags, geometry, material, content`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeState {
    pub parent: Handle,
    pub flags: u32,
    pub geometry: u32,
    /// A hash of colours, opacity and the like; for a light, its colour and intensity; for the scene, its background.
    pub material: u32,
    /// A hash of textures, text and the geometry's revision.
    pub content: u32,
}

/// The ray that the app casts from a hand, in that hand's target-ray space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Default for Pointer {
    fn default() -> Self {
        Self { origin: Vec3::ZERO, direction: Vec3::NEG_Z }
    }
}

/// What changed in one frame.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Holds the rig, any offset reference space, and a mirror where the engine is left-handed.
    pub world_from_tracking: Affine3A,
    /// Left, then right.
    pub pointers: [Pointer; 2],
    /// The app's own frame callback ran.
    pub app_ran: bool,
    pub introductions: Introductions,
    pub states: Vec<(Handle, NodeState)>,
    pub poses: Vec<(Handle, Affine3A)>,
    pub events: Vec<PageEvent>,
}

impl Frame {
    /// Reads the page's flat arrays, leaving out any row that is cut short.
    ///
    /// - `view`: `world_from_tracking` (16, column-major), the left and right pointer (origin and direction, 6 each),
    ///   then 1 if the app's frame callback ran.
    /// - `states`: rows of 6, see [`NodeState`], for each node whose row differs from the last one sent.
    /// - `poses`: rows of 13, a handle and its world matrix as four columns of three, for each node that moved.
    pub fn from_arrays(view: &[f32], states: &[u32], poses: &[f32]) -> Self {
        let mut frame = Self::default();
        if view.len() >= 29 {
            frame.world_from_tracking = Affine3A::from_mat4(Mat4::from_cols_slice(view));
            frame.pointers = [16, 22].map(|at| {
                let origin = Vec3::from_slice(&view[at..]);
                match Vec3::from_slice(&view[at + 3..]).try_normalize() {
                    Some(direction) if origin.is_finite() => Pointer { origin, direction },
                    _ => Pointer::default(),
                }
            });
            frame.app_ran = view[28] != 0.0;
        }
        frame.states = states
            .chunks_exact(6)
            .map(|row| {
                (
                    row[0],
                    NodeState { parent: row[1], flags: row[2], geometry: row[3], material: row[4], content: row[5] },
                )
            })
            .collect();
        frame.poses =
            poses.chunks_exact(13).map(|row| (row[0] as Handle, Affine3A::from_cols_slice(&row[1..]))).collect();
        frame
    }
}

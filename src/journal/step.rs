//! A step is one attempt: the unit that is announced, replayed and shrunk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::flow::{Approach, Stroke};
use crate::scene::inspection::Check;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Step {
    /// Press a button in empty space.
    Press { approach: Approach },
    /// See whether an object answers one approach.
    Probe { object: String, approach: Approach },
    /// Hold an object and press the other buttons.
    Fire { object: String },
    /// Carry an item to something that might take it.
    Fit { object: String, target: String },
    /// Hold an object and push the stick.
    Steer { object: String },
    /// Hold an item with both hands, and move them apart.
    Stretch { object: String },
    /// See whether an object answers one approach while the other hand keeps a flow up.
    Meanwhile { flow: String, object: String, approach: Approach },
    /// Strike something with an item, or throw or fire that at it.
    Use { object: String, target: String, stroke: Stroke },
    /// Look and point at one of the real room's surfaces, and select.
    Place { surface: usize },
    /// Teleport to the far parts of a surface, and see what appears.
    Roam { surface: String },
    /// Aim at the ground and see whether the player goes there.
    Land { surface: Option<String>, approach: Approach },
    /// Perform a known flow. When `thorough`, other approaches follow the recipe, and a failure is a symptom.
    Perform { flow: String, thorough: bool },
    /// Disturb the app. `flow` is a grab for the disturbances that need something held, or the teleport that displaces.
    Disturb { disturbance: Disturbance, flow: Option<String> },
    /// Put a flow, or with none the app itself, to one check.
    Inspect { check: Check, flow: Option<String> },
    /// Let one agent act once.
    Agent { agent: String, object: Option<String> },
    /// The random baseline, for this many seconds.
    Wander { seconds: u32, seed: u32 },
}

impl Step {
    /// It goes by pixels, which only an episode with pictures has.
    pub fn needs_pictures(&self) -> bool {
        matches!(self, Self::Inspect { check: Check::View | Check::LaterView, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Disturbance {
    TwoHands,
    Blur,
    Reconnect,
    InputKind,
    ReEnter,
    Displaced,
}

impl Disturbance {
    /// The gentlest come first, since one scene serves them all until something fails.
    pub const ALL: [Self; 6] =
        [Self::TwoHands, Self::Blur, Self::Reconnect, Self::InputKind, Self::ReEnter, Self::Displaced];

    /// What is most often wrong with an app that does not survive it.
    pub fn usual_cause(self) -> &'static str {
        match self {
            Self::TwoHands => "The second hand's grab or release leaves the object marked as held.",
            Self::Blur => "What is paused on `visibilitychange`, or on a missing pose, is never resumed.",
            Self::Reconnect => {
                "Input sources are set up only once, or told apart by the order they connect in and not by `handedness`."
            }
            Self::InputKind => "What is set up for an input source is not renewed on `inputsourceschange`.",
            Self::ReEnter => "Listeners, input sources or reference spaces of the first session are still in use.",
            Self::Displaced => "A pose in the rig's space is compared with one in the world's.",
        }
    }

    /// Completes "after …".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::TwoHands => "both hands take hold of one object",
            Self::Blur => "the system menu opens and tracking is lost for a moment",
            Self::Reconnect => "the controllers disconnect and come back",
            Self::InputKind => "another kind of input is used for a while",
            Self::ReEnter => "the player leaves VR and enters again",
            Self::Displaced => "the player moves and turns away from the start",
        }
    }
}

crate::display_as_word!(Disturbance);

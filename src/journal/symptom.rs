//! Something that went wrong in one attempt. It becomes a finding once merged with its like and confirmed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::step::Disturbance;
use crate::scene::description::Point;
use crate::scene::flow::Approach;
use crate::scene::inspection::Check;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Exception,
    Hang,
    /// The tab or the browser died.
    Crash,
    /// The WebGL context that draws to the headset was lost, and not restored.
    ContextLost,
    InvalidTransform,
    Unresponsive,
    /// The flow responds, but a promised effect is absent or has another value.
    WrongEffect,
    Missing,
    NoFollow,
    Stuck,
    FellThrough,
    NoCollision,
    TeleportOutOfBounds,
    TeleportIntoObject,
    StopsWorking,
    /// The session runs, but nothing or almost nothing is drawn to the headset.
    BlankView,
    Leak,
    OverBudget,
    /// An item leaps as it is taken or let go.
    Jumps,
    TeleportMisses,
    RateDependent,
    /// An effector of a user's own agent did not hold.
    Assertion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Symptom {
    pub kind: FindingKind,
    pub message: String,
    #[serde(default)]
    pub object: Option<String>,
    #[serde(default)]
    pub flow: Option<String>,
    #[serde(default)]
    pub disturbance: Option<Disturbance>,
    /// For a wrong effect: the object that should have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The agent whose oracle saw it.
    #[serde(default)]
    pub agent: Option<String>,
    /// The inspection's check that it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// It goes against a scene file, an agent file or an earlier result of this run, so it cannot be meant.
    #[serde(default)]
    pub contradicts: bool,
    #[serde(default)]
    pub likely_cause: Option<String>,
    /// The collision oracle's record of each approach.
    #[serde(default)]
    pub proof: Vec<Contact>,
    /// The stack as the browser printed it. The driver turns it into `frames`, and it is not kept.
    #[serde(default)]
    pub stack: Option<String>,
    /// Innermost first.
    #[serde(default)]
    pub frames: Vec<StackFrame>,
}

impl Symptom {
    pub fn new(kind: FindingKind, object: Option<&str>, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            object: object.map(str::to_owned),
            flow: None,
            disturbance: None,
            about: None,
            agent: None,
            check: None,
            contradicts: false,
            likely_cause: None,
            proof: Vec::new(),
            stack: None,
            frames: Vec::new(),
        }
    }
}

/// One approach to an object, and whether the shapes really met while its button was down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contact {
    pub approach: Approach,
    /// What was to be met: the flow's object, or a socket's receptacle.
    pub object: String,
    pub met: bool,
    /// Where the ray struck, or the point of the object nearest the hand or the carried item.
    pub point: Option<Point>,
    /// Metres along the ray, or between the shapes.
    pub distance: f64,
    /// Another object that the ray met first.
    pub obstacle: Option<String>,
}

/// A place in the app's source, after source maps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct StackFrame {
    /// A path from the app's root, or for a script of another site its URL without query.
    pub file: String,
    /// From 1.
    pub line: u32,
    pub column: u32,
    pub function: Option<String>,
    /// It was served by another site, or its source map's `ignoreList` names it.
    pub foreign: bool,
    pub excerpt: Option<Excerpt>,
}

/// A few lines of source around a frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub first_line: u32,
    pub lines: Vec<String>,
}

crate::display_as_word!(FindingKind);

impl FindingKind {
    /// Its object is where the player landed, and is not itself at fault.
    pub fn is_about_landing(self) -> bool {
        matches!(self, Self::TeleportOutOfBounds | Self::TeleportIntoObject)
    }
}

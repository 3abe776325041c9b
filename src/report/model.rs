//! The contents of `report.json`. Every other output is drawn from this alone.
//!
//! Times are simulated seconds into the run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::journal::entry::{FailedRequest, PathPoint, Picture, Untried, Verdict};
use crate::journal::settings::{FrameBudget, Strategy};
use crate::journal::step::Disturbance;
use crate::journal::symptom::{Contact, Excerpt, FindingKind, StackFrame};
use crate::scene::description::Point;
use crate::scene::flow::{Effect, Input, Kind, Origin, Recipe, Status};
use crate::scene::inspection::{Check, CheckResult};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Report {
    pub format: u32,
    pub verdict: RunVerdict,
    pub run: Run,
    /// What was left untried, and makes a run without errors incomplete.
    pub gaps: Vec<Gap>,
    pub objects: Vec<ReportedObject>,
    pub flows: Vec<ReportedFlow>,
    /// The first is where the scene starts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<AppPlace>,
    /// Errors first.
    pub findings: Vec<Finding>,
    pub probing: Probing,
    pub agents: Vec<ReportedAgent>,
    pub disturbances: Vec<ReportedDisturbance>,
    /// Those that the inspections could judge.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frame_budgets: Vec<FrameBudget>,
    /// One for each episode.
    pub paths: Vec<Vec<PathPoint>>,
    /// In the trace of a scripted test: its calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
    pub notices: Vec<String>,
    pub failed_requests: Vec<FailedRequest>,
    /// The first view in VR.
    pub picture: Option<Picture>,
    /// Lines of the app's own sources that ran. Only Chrome can tell.
    pub lines: Vec<FileCoverage>,
    /// Where the report is, as the user would type it, for the commands that it shows. It is no part of the file.
    #[serde(skip)]
    pub folder: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RunVerdict {
    Passed,
    /// There is at least one error.
    Failed,
    /// There is none, but flows or likely targets were left untried.
    #[default]
    Incomplete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    pub what: Left,
    /// 0 for what cannot be counted.
    pub count: u32,
    /// Completes "left untried because …".
    pub reason: String,
    /// The user's own limit or rule is the reason.
    pub chosen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Left {
    DescribedFlows,
    DeclaredFlows,
    /// No load got into VR.
    App,
    Objects,
    /// Every object was tried, but not in every way.
    Probes,
    /// Agents, disturbances, confirmations or the learning of needs.
    Checks,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Run {
    pub app: String,
    pub title: String,
    /// `none` when the scene's objects could not be seen.
    pub engine: String,
    pub engine_version: Option<String>,
    pub browser: String,
    pub seed: u32,
    pub strategy: Strategy,
    pub input: Input,
    /// It was held against a scene file.
    pub described: bool,
    pub simulated_seconds: f64,
    pub wall_seconds: f64,
    pub episodes: u32,
    pub attempts: u32,
    pub interrupted: bool,
    pub out_of_budget: bool,
    /// ISO 8601.
    pub started_at: String,
    /// SHA-256 of the `scene.json` beside the report, by which the next run knows that it may replace that file. It is
    /// empty when the file is the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene_hash: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ReportedObject {
    pub id: String,
    pub name: Option<String>,
    pub position: Option<Point>,
    pub size: Option<Point>,
    pub spawned: bool,
    /// At least one attempt was aimed at it.
    pub probed: bool,
    /// The scene file has it, and the scene did not.
    pub absent: bool,
    /// The scene has it, and the scene file did not.
    pub new: bool,
    /// The words that the player reads on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Ids of the meshes that move or respond as one with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// For one that was not probed, this completes "left untried because …".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untried: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<ReportedAttempt>,
}

/// A room, a level or a page of a menu.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AppPlace {
    /// The flow that leads to it.
    pub door: Option<String>,
    /// The door of the place in which that flow is done.
    pub from: Option<String>,
    pub flows: Vec<String>,
    pub objects: u32,
    pub probed: u32,
    pub picture: Option<Picture>,
}

/// One thing that was tried on an object, and one way in which it came out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportedAttempt {
    pub action: String,
    pub verdict: Verdict,
    pub times: u32,
    /// Those of the first time, in words.
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportedFlow {
    pub id: String,
    pub object: Option<String>,
    /// The words on its object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub target: Option<String>,
    pub needs: Vec<String>,
    #[serde(default, rename = "while")]
    pub conditions: Vec<String>,
    pub kind: Kind,
    pub origin: Origin,
    pub status: Status,
    pub activated_at: Option<f64>,
    #[serde(default)]
    pub recipe: Option<Recipe>,
    /// The evidence.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// What declared it, what blocked it, or why it was not tried.
    #[serde(default)]
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// Whose code failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureClass {
    App,
    Dependency,
    /// Nothing threw: an oracle did not hold.
    Assertion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Lower-case letters, digits and hyphens; the same between runs.
    pub id: String,
    pub kind: FindingKind,
    pub severity: Severity,
    pub class: FailureClass,
    pub object: Option<String>,
    /// The words on that object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub flow: Option<String>,
    pub message: String,
    /// The first frame outside dependencies.
    pub source: Option<Source>,
    pub disturbance: Option<Disturbance>,
    /// Relative to the report's folder.
    pub replay: Option<String>,
    /// The replay in words.
    #[serde(default)]
    pub steps: Vec<String>,
    /// It showed again in a fresh scene.
    #[serde(default)]
    pub confirmed: bool,
    #[serde(default)]
    pub occurrences: u32,
    #[serde(default)]
    pub at: f64,
    #[serde(default)]
    pub agent: Option<String>,
    /// The inspection's check that it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    #[serde(default)]
    pub likely_cause: Option<String>,
    #[serde(default)]
    pub proof: Vec<Contact>,
    #[serde(default)]
    pub stack: Vec<StackFrame>,
    /// From after the last step if there is a `picture_before` too. Otherwise the app drew none then, and it is from before.
    #[serde(default)]
    pub picture: Option<Picture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture_before: Option<Picture>,
    /// The object that the pictures show, where that is not `object`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The user's reason for ignoring it, which makes it a warning.
    #[serde(default)]
    pub ignored: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub file: String,
    pub line: u32,
    #[serde(default)]
    pub column: u32,
    #[serde(default)]
    pub excerpt: Option<Excerpt>,
}

/// Observed flows are activated by definition; this says how far the search for them went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Probing {
    pub objects: u32,
    pub probed: u32,
    pub socket_pairs_tried: u32,
    pub untried: Vec<Untried>,
}

/// An agent and its Petri net.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ReportedAgent {
    pub name: String,
    pub about: String,
    pub attempts: u32,
    pub places: Vec<ReportedPlace>,
    pub transitions: Vec<ReportedTransition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportedPlace {
    pub name: String,
    /// At the start.
    pub tokens: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReportedTransition {
    pub name: String,
    pub from: Vec<String>,
    pub to: Vec<String>,
    /// In words.
    pub sensor: String,
    pub effector: String,
    pub passed: u32,
    pub failed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportedDisturbance {
    pub disturbance: Disturbance,
    /// Flows that were repeated after it, and how many of those still worked.
    pub repeated: u32,
    pub worked: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileCoverage {
    pub file: String,
    pub lines: u32,
    pub covered: u32,
}

crate::display_as_word!(Severity, FailureClass, RunVerdict);

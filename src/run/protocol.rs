//! The messages between the driver and the page. TypeScript's types for them are generated from these.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::journal::entry::Entry;
use crate::journal::symptom::FindingKind;
use crate::motion::posture::{Command, Sources};
use crate::report::model::{FileCoverage, Report};
use crate::scene::frame::{Introductions, PageEvent};

/// Everything a page needs for one episode.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    /// From 0.
    pub episode: u32,
    /// What the episode is for, in a few words.
    pub purpose: String,
    /// For the page's `Math.random`.
    pub seed: u32,
    /// The input sources that the session starts with.
    pub sources: Sources,
    pub session: Option<crate::journal::settings::Session>,
    pub enter: Option<String>,
    /// Wall seconds that the page may take to get into VR while it downloads.
    pub load_timeout: f64,
    /// Wall seconds into the run at which the driver ends the episode.
    pub deadline: Option<f64>,
    /// The core may ask for pictures. Otherwise nothing is ever drawn.
    pub pictures: bool,
    /// For the core in the page; the driver does not look inside.
    pub brief: String,
}

/// From the page to the driver.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum PageMessage {
    /// The episode is over after an `ended` entry.
    Entries { entries: Vec<Entry> },
    /// A sign of life for the watchdog, at least twice a second of wall time.
    Alive { frames: u32 },
    /// The episode cannot start, or the tester itself has failed.
    Unable { cause: Inability, details: Vec<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Inability {
    /// Nothing on the page asked for an immersive session. `details` are the buttons tried and any exceptions.
    NoVr,
    /// The `--enter` selector matched nothing, or is no selector.
    NoSuchButton,
    /// The app asked for a session that was refused, or never drew a frame in it.
    SessionFailed,
    /// The page was still downloading when its time was up. `details` are what it waited for.
    StillLoading,
    NoWebgl,
    /// The core could not be compiled, as under a Content-Security-Policy.
    NoWasm,
    /// A bug in ghosthand.
    Internal,
}

/// What the terminal and the overlay show while a run goes on.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub simulated_seconds: f64,
    pub flows: u32,
    pub activated: u32,
    pub objects: u32,
    pub probed: u32,
    /// Suspected or confirmed.
    pub findings: u32,
    /// A guess at the share of the run that is over, from 0 to 1.
    #[serde(default)]
    pub done: f64,
    /// The current attempt, in words.
    pub doing: String,
    /// The object that the attempt is aimed at.
    #[serde(default)]
    pub target: Option<String>,
    /// What a hand or its ray is on now, in words. Only an episode knows.
    #[serde(default)]
    pub contact: Option<String>,
    /// What is new since the last call.
    pub news: Vec<News>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum News {
    Flow { id: String },
    Symptom { kind: FindingKind, message: String },
}

/// What only the driver knows about a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Closing {
    pub browser: String,
    pub started_at: String,
    pub wall_seconds: f64,
    pub interrupted: bool,
    pub lines: Vec<FileCoverage>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    pub report: Report,
    /// The text of `scene.json`.
    pub scene: String,
    /// The texts of `replays/1.json`, `replays/2.json` and so on.
    pub replays: Vec<String>,
    /// How `scene` differs from the scene file that the run was given, in lines for the terminal.
    pub changes: Vec<String>,
    /// What keeps a run without errors from exiting 0.
    pub shortfall: Option<String>,
}

/// How a replay came out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplayResult {
    /// The finding showed again.
    pub reproduced: bool,
    /// The replay ran to its end, so that not seeing the finding means something.
    pub conclusive: bool,
    /// For the terminal: the steps and the outcome.
    pub lines: Vec<String>,
}

/// Exists so that one schema reaches every type that TypeScript uses.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub struct Protocol {
    pub settings: crate::journal::settings::Settings,
    pub assignment: Assignment,
    pub message: PageMessage,
    pub introductions: Introductions,
    pub look: crate::scene::frame::Look,
    pub event: PageEvent,
    pub command: Command,
    pub progress: Progress,
    pub closing: Closing,
    pub results: Results,
    pub replay_result: ReplayResult,
    pub request: super::scripted::protocol::Request,
    pub answer: super::scripted::protocol::Answer,
    pub trace: super::scripted::trace::Trace,
}

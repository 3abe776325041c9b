//! What the user asked for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::description::Description;
use crate::scene::flow::Input;

const DEFAULT_LOAD_SECONDS: f64 = 180.0;
/// A slow app could take hours over the default budget, and leave the user without a scene file for all that time.
const FIRST_RUN_SECONDS: f64 = 720.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The URL or path under test as reports may show it: no credentials and no query values.
    pub app: String,
    /// Without one, the scene file's seed is used, or else 1.
    pub seed: Option<u32>,
    /// Simulated seconds.
    pub budget: Option<f64>,
    /// Wall seconds for the whole run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// Someone is watching, and may slow the run down or pause it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub headed: bool,
    pub strategy: Strategy,
    /// Without one, controllers are used, and then whatever else the app asks for if they find nothing.
    pub input: Option<Input>,
    /// Without one, VR is entered if the app has it, and else AR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Session>,
    /// Without a list, every phase runs.
    pub only: Option<Vec<Phase>>,
    /// A CSS selector for the app's button that enters VR.
    pub enter: Option<String>,
    /// Wall seconds that a load may take to get into VR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_timeout: Option<f64>,
    /// `--route` arguments, kept so that a replay can use them again.
    pub routes: Vec<String>,
    pub scene: Option<Description>,
    /// The scene file is to be rewritten, so effects that have changed are learned again, and are no findings.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub update: bool,
    /// The run only tries out another run's scene file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_dry: bool,
    /// The checked contents of an `--agents` file.
    pub agents: Option<serde_json::Value>,
    pub shard: Option<Shard>,
    pub ignore: Vec<Ignore>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frame_budgets: Vec<FrameBudget>,
}

impl Settings {
    /// Neither the user nor a scene file has chosen the input.
    pub fn leaves_input_free(&self) -> bool {
        self.input.is_none() && self.scene.is_none()
    }

    /// The run that wrote the scene file was cut short, and this one, being a quick check, does not go on from there.
    pub fn postpones_exploring(&self) -> bool {
        let mut objects = self.scene.iter().flat_map(|scene| &scene.objects);
        self.is_dry || self.only.is_some() && !self.update && objects.any(|object| object.untried)
    }

    pub fn seed(&self) -> u32 {
        self.seed.or(self.scene.as_ref().and_then(|scene| scene.seed)).unwrap_or(1)
    }

    /// For the page's `Math.random`. A scene file only describes the layout that its own seed gave.
    pub fn page_seed(&self) -> u32 {
        self.scene.as_ref().and_then(|scene| scene.seed).unwrap_or(self.seed())
    }

    /// Wall seconds for the whole run. What a scene file describes is never cut short unasked.
    pub fn time_limit(&self) -> Option<f64> {
        let is_first = self.scene.is_none() && self.strategy == Strategy::Graph;
        self.time.or((is_first && self.budget.is_none() && !self.headed).then_some(FIRST_RUN_SECONDS))
    }

    pub fn load_timeout(&self) -> f64 {
        self.load_timeout.unwrap_or(DEFAULT_LOAD_SECONDS)
    }

    pub fn runs(&self, phase: Phase) -> bool {
        self.strategy == Strategy::Graph && self.only.as_ref().is_none_or(|only| only.contains(&phase))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    #[default]
    Graph,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Flows,
    Inspections,
    Agents,
    Disturbances,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Session {
    Vr,
    Ar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub total: u32,
}

/// The most that a frame may ask of the graphics card. Of those that apply to a place, the last counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FrameBudget {
    /// The flow that leads to the place, or `start`. Without one, it applies to every place.
    pub place: Option<String>,
    pub draw_calls: Option<u32>,
    pub triangles: Option<u32>,
}

impl FrameBudget {
    pub fn of<'a>(budgets: &'a [Self], door: Option<&str>) -> Option<&'a Self> {
        budgets.iter().rfind(|budget| budget.place.as_deref().is_none_or(|place| place == door.unwrap_or("start")))
    }
}

/// A known finding that is not to fail the run. It matches when every field that it gives does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ignore {
    pub kind: Option<super::symptom::FindingKind>,
    pub object: Option<String>,
    /// Text that the finding's message contains.
    pub message: Option<String>,
    pub disturbance: Option<super::step::Disturbance>,
    pub reason: String,
}

crate::display_as_word!(Strategy, Phase);

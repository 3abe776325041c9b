//! The lines of the journal. `at` is simulated seconds since the episode entered VR.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reason::Reason;
use super::step::Step;
use super::symptom::Symptom;
use crate::scene::description::{Point, SceneObject};
use crate::scene::flow::{Effect, Flow};
use crate::scene::inspection::CheckResult;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Entry {
    Entered {
        page: PageFacts,
    },
    /// Objects seen for the first time, or now known better.
    Seen {
        objects: Vec<SceneObject>,
    },
    /// The app's toolkit says that this flow exists.
    Declared {
        flow: Flow,
        by: String,
    },
    /// Sent before the attempt starts, so that a hang can be laid at its door.
    Attempt {
        at: f64,
        step: Step,
    },
    Outcome {
        at: f64,
        verdict: Verdict,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        reasons: Vec<Reason>,
        path: Vec<PathPoint>,
    },
    /// The app's own state showed this flow, with these effects. `sure` is false while a fresh scene has yet to bear
    /// it out, by bringing one of its effects after one of these `delays` again.
    Activated {
        at: f64,
        flow: Flow,
        sure: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        delays: Vec<Delay>,
    },
    /// The flow no longer does what its scene file says, which is about to be rewritten.
    Outdated {
        flow: String,
    },
    /// A dry run failed on this, so the scene file is not to promise it.
    Withdrawn {
        flow: String,
        what: Withdrawal,
    },
    /// A flow did all that it should, though the app threw this meanwhile.
    Harmless {
        throw: u32,
    },
    /// The flow, which has just been done, put some objects on offer and took others away.
    Revealed {
        flow: String,
        shows: Vec<String>,
        hides: Vec<String>,
    },
    /// In a fresh scene the flow worked after these others, and not before. With `only`, it needs no more than those.
    Needs {
        flow: String,
        needs: Vec<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        only: bool,
    },
    Symptom {
        at: f64,
        symptom: Symptom,
    },
    /// A landing was tried inside this solid or, with none, beyond the teleport surfaces.
    Landing {
        solid: Option<String>,
        refused: bool,
    },
    Inspected {
        result: CheckResult,
    },
    /// How often each transition of an agent's net fired in one attempt.
    Net {
        agent: String,
        transitions: Vec<TransitionCount>,
    },
    Picture {
        picture: Picture,
    },
    /// Candidates that exploration left alone.
    Untried {
        untried: Untried,
    },
    /// Something the user should know that is no finding.
    Notice {
        text: String,
    },
    FailedRequest {
        request: FailedRequest,
    },
    Ended {
        at: f64,
        ending: Ending,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Withdrawal {
    /// The change is still promised.
    Value(Effect),
    Effect(Effect),
    Flow,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PageFacts {
    /// `three`, `aframe`, `babylon`, `r3f`, `playcanvas`, `wonderland`, `webgl` for draw calls, a user's adapter's name, or `none`.
    pub engine: String,
    pub version: Option<String>,
    pub title: String,
    /// `immersive-vr` or `immersive-ar`.
    pub mode: String,
    /// The session's enabled features.
    pub features: Vec<String>,
    /// The toolkit has a cursor that follows the head.
    pub gaze_cursor: bool,
    /// In a session that is told of the real room: a place on each kind of its surfaces, in tracking space.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub surfaces: Vec<Point>,
}

/// How long after the input began, or ended, a change began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Delay {
    pub frames: u32,
    pub released: bool,
    /// Which effect took this long: its mark.
    #[serde(default)]
    pub effect: u32,
    /// The frame of the scene in which the input was made.
    pub at: u32,
}

/// Passed, failed and not judged are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Worked,
    /// The input reached its target, and the app did not answer.
    Nothing,
    /// The object was not in the scene.
    Absent,
    /// The attempt could not be made, so it says nothing about the app.
    NotJudged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// The job is done.
    Finished,
    /// The rest of the job needs a fresh scene.
    Spoiled,
    /// A probe moved the player, which would taint later ones.
    Displaced,
    /// The app stopped drawing or left VR.
    Stalled,
    OutOfBudget,
    // The driver records the following, since the page no longer can.
    /// No frame ended for too long. The core adds the `hang` symptom.
    Hung,
    /// The tab or the browser died. The core adds the `crash` symptom.
    Crashed,
    Navigated,
    /// This load never got into VR, though an earlier one did.
    NeverEntered,
    Interrupted,
    /// Its share of `--time` is over.
    OutOfTime,
}

/// Where the player was, in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PathPoint {
    pub at: f64,
    pub head: Point,
    pub left: Point,
    pub right: Point,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TransitionCount {
    pub name: String,
    pub passed: u32,
    pub failed: u32,
}

/// The view from the headset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Picture {
    /// A `data:image/jpeg;base64,` URL.
    pub data: String,
    /// The object in question is at the picture's centre, within this share of the picture's height from it.
    pub radius: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Untried {
    /// Completes "left untried because …".
    pub reason: String,
    pub count: u32,
    /// Object ids, or `item>receptacle` pairs.
    pub examples: Vec<String>,
    /// They are likely targets, so the run is incomplete without them. An episode's ending tells that of a budget.
    #[serde(default)]
    pub likely: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailedRequest {
    /// Without credentials or query.
    pub url: String,
    /// Such as `404` or `refused by --offline`.
    pub reason: String,
}

//! What a scene file keeps of the inspections: the checks for faults that show only in a headset.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// Something is drawn to the headset.
    View,
    /// It still is in a second session.
    LaterView,
    /// The flow works while the window's animation frames are held.
    WindowFrames,
    /// It moves things alike at 72 and at 120 frames a second.
    Rate,
    /// Nothing piles up as it is repeated, or with no flow, from session to session.
    Leak,
    /// Its item does not leap as it is taken or let go.
    Jump,
    /// The player lands on the aim.
    Landing,
    /// Where the player stands and looks does not change the landing.
    OffCentre,
}

impl Check {
    /// Completes "… passed the check that".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::View => "something is drawn to the headset",
            Self::LaterView => "something is drawn in a second session too",
            Self::WindowFrames => "it works while the window’s frames are held",
            Self::Rate => "it moves alike at 72 and 120 frames a second",
            Self::Leak => "nothing piles up over repeats",
            Self::Jump => "the item does not leap when taken or let go",
            Self::Landing => "the player lands on the aim",
            Self::OffCentre => "an off-centre, turned player lands there too",
        }
    }
}

/// What one frame asks of the graphics card, for both eyes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub draw_calls: u32,
    pub triangles: u32,
}

impl Cost {
    pub fn max(self, other: Self) -> Self {
        Self { draw_calls: self.draw_calls.max(other.draw_calls), triangles: self.triangles.max(other.triangles) }
    }

    /// A smaller difference is not worth a changed line in `scene.json`.
    pub fn is_near(self, other: Self) -> bool {
        let is_near = |one: u32, other: u32| one.abs_diff(other) <= one.max(other) / 5;
        is_near(self.draw_calls, other.draw_calls) && is_near(self.triangles, other.triangles)
    }
}

/// How one flow, or with none the app as it starts, came through the checks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inspection {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    /// A later run that fails one of these has an error.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub passed: BTreeSet<Check>,
    /// That of the dearest view in the place where the app starts, or that the flow leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
}

/// One check, as a run made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckResult {
    pub check: Check,
    pub flow: Option<String>,
    pub passed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
}

/// A file's inspections, brought up to date by a run's results.
pub fn updated(mut inspections: Vec<Inspection>, results: &[CheckResult]) -> Vec<Inspection> {
    for CheckResult { check, flow, passed, cost } in results {
        let place = inspections.iter().position(|known| known.flow == *flow).unwrap_or_else(|| {
            inspections.push(Inspection { flow: flow.clone(), ..Inspection::default() });
            inspections.len() - 1
        });
        let known = &mut inspections[place];
        known.passed.retain(|other| other != check);
        known.passed.extend(passed.then_some(*check));
        known.cost = known.cost.filter(|old| cost.is_none_or(|new| new.is_near(*old))).or(*cost);
    }
    inspections.retain(|inspection| !inspection.passed.is_empty() || inspection.cost.is_some());
    inspections.sort_by(|one, other| one.flow.cmp(&other.flow));
    inspections
}

crate::display_as_word!(Check);

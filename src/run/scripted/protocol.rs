//! What a scripted test can ask for, and what it is told.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::wording;
use crate::scene::description::Point;
use crate::scene::flow::{Approach, Button, Effect, Hand, Reach};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "call", rename_all = "kebab-case")]
pub enum Request {
    Select { object: String, way: Way },
    Poke { object: String, way: Way },
    Operate { object: String, way: Way },
    Teleport { object: Option<String>, way: Way },
    Press { way: Way },
    Grab { object: String, way: Way },
    MoveTo { place: Place },
    PlaceIn { object: String },
    Fire { way: Way },
    Release,
    Wait { seconds: f32 },
    Objects,
    Expect { object: String, claim: Claim, negated: bool, within: Option<f32> },
}

impl Request {
    /// Expectations look back to the start of the last of these.
    pub fn is_gesture(&self) -> bool {
        !matches!(self, Self::Wait { .. } | Self::Objects | Self::Expect { .. })
    }
}

/// What the test insists on in a gesture. The rest is found by trying.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Way {
    pub hand: Option<Hand>,
    pub reach: Option<Reach>,
    pub button: Option<Button>,
}

impl Way {
    pub fn applied_to(self, approach: Approach) -> Approach {
        Approach {
            hand: self.hand.unwrap_or(approach.hand),
            reach: self.reach.unwrap_or(approach.reach),
            button: self.button.or(approach.button),
            ..approach
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a place is an object's name or [x, y, z]")]
pub enum Place {
    Object(String),
    Point(Point),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "to", rename_all = "kebab-case")]
pub enum Claim {
    Move,
    Change,
    BeVisible,
    BeGone,
    BeNear { place: Place, metres: Option<f32> },
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Answer {
    /// What the app did in answer to a gesture.
    pub effects: Vec<Effect>,
    pub objects: Vec<Sighting>,
    pub refusal: Option<Refusal>,
}

/// An object as it is now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sighting {
    pub id: String,
    pub position: Point,
    pub size: Point,
}

/// Why a call failed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Refusal {
    /// The kind of finding that a run would report. A mistake in the test has none.
    pub kind: Option<FindingKind>,
    pub message: String,
    /// An exception's stack, as the browser printed it.
    pub stack: Option<String>,
}

impl Refusal {
    pub fn misuse(message: impl Into<String>) -> Self {
        Self { kind: None, message: message.into(), stack: None }
    }

    pub fn finding(kind: FindingKind, message: impl Into<String>) -> Self {
        Self { kind: Some(kind), ..Self::misuse(message) }
    }
}

impl From<Symptom> for Refusal {
    fn from(symptom: Symptom) -> Self {
        let proof = symptom
            .proof
            .iter()
            .map(|contact| format!("  {}: {}", wording::approach(contact.approach), wording::contact(contact)));
        let lines: Vec<_> = std::iter::once(symptom.message).chain(proof).chain(symptom.likely_cause).collect();
        Self::finding(symptom.kind, lines.join("\n"))
    }
}

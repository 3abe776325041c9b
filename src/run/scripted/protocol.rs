//! What a scripted test can ask for, and what it is told.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::journal::entry::{Entry, Picture};
use crate::journal::step::Step;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::wording;
use crate::scene::description::Point;
use crate::scene::flow::{Approach, Button, Effect, Hand, Reach, Stroke};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "call", rename_all = "kebab-case")]
pub enum Request {
    Select {
        object: String,
        way: Way,
    },
    Poke {
        object: String,
        way: Way,
    },
    Operate {
        object: String,
        way: Way,
    },
    Teleport {
        object: Option<String>,
        way: Way,
    },
    Press {
        way: Way,
    },
    Grab {
        object: String,
        way: Way,
    },
    MoveTo {
        place: Place,
    },
    PlaceIn {
        object: String,
    },
    Fire {
        way: Way,
    },
    Use {
        object: String,
        stroke: Stroke,
    },
    Stretch {
        object: String,
    },
    Release,
    /// Keep a button or a stick down.
    Hold {
        way: Way,
        seconds: f32,
    },
    WalkTo {
        place: Place,
    },
    LeaveVr,
    EnterVr,
    /// Take a step of a replay.
    Take {
        step: Step,
    },
    Wait {
        seconds: f32,
    },
    Objects,
    Read {
        object: String,
    },
    /// Of an object, or with none, of what lies ahead.
    Picture {
        object: Option<String>,
    },
    Expect {
        object: String,
        claim: Claim,
        negated: bool,
        within: Option<f32>,
    },
}

impl Request {
    /// Expectations look back to the start of the last of these.
    pub fn is_gesture(&self) -> bool {
        !matches!(
            self,
            Self::Wait { .. } | Self::Objects | Self::Read { .. } | Self::Picture { .. } | Self::Expect { .. }
        )
    }
}

/// What the test insists on in a gesture. The rest is found by trying.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Way {
    pub hand: Option<Hand>,
    pub reach: Option<Reach>,
    pub button: Option<Button>,
    pub with: Option<Button>,
    pub both: Option<bool>,
}

impl Way {
    pub fn applied_to(self, approach: Approach) -> Approach {
        Approach {
            hand: self.hand.unwrap_or(approach.hand),
            reach: self.reach.unwrap_or(approach.reach),
            button: self.button.or(approach.button),
            with: self.with.or(approach.with),
            both: self.both.unwrap_or(approach.both),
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
    HaveText { text: String },
    ContainText { text: String },
    HaveColor { colour: String },
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Answer {
    /// What the app did in answer to a gesture.
    pub effects: Vec<Effect>,
    pub objects: Vec<Sighting>,
    pub picture: Option<Picture>,
    /// What the call has added to the journal, from which a trace is made.
    pub entries: Vec<Entry>,
    pub refusal: Option<Refusal>,
}

/// An object as it is now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sighting {
    pub id: String,
    pub position: Point,
    pub size: Point,
    pub visible: bool,
    /// The app casts rays at it, or its toolkit says that something can be done with it.
    pub interactive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
}

/// Why a call failed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Refusal {
    /// The kind of finding that a run would report. A mistake in the test has none.
    pub kind: Option<FindingKind>,
    pub message: String,
    /// An exception's stack, as the browser printed it.
    pub stack: Option<String>,
    /// All that is known of it, where an oracle has seen it.
    pub symptom: Option<Box<Symptom>>,
}

impl Refusal {
    pub fn misuse(message: impl Into<String>) -> Self {
        Self { kind: None, message: message.into(), stack: None, symptom: None }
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
        let lines: Vec<_> =
            std::iter::once(symptom.message.clone()).chain(proof).chain(symptom.likely_cause.clone()).collect();
        let refusal = Self::finding(symptom.kind, lines.join("\n"));
        Self { stack: symptom.stack.clone(), symptom: Some(Box::new(symptom)), ..refusal }
    }
}

//! What a flow does: which object changes, how, and from what to what.

use glam::{EulerRot, Quat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ids::{family, hash};
use super::point::{Point, vector};

/// Two places within this distance are the same, as are two turns within this angle. Physics never repeats exactly.
const SAME_METRES: f32 = 0.02;
const SAME_RADIANS: f32 = 0.1;
/// Two sizes that differ by less than this share are the same.
const SAME_SHARE: f32 = 0.05;

/// One thing that the app did in answer to input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    /// An object's id, or a label for what has none, such as a light or a bullet.
    pub object: String,
    pub change: Change,
    /// It was over again once the hand had left.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passing: bool,
    /// It also happens with no input, so it counts only when it keeps in step with several presses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unprompted: bool,
    /// Seconds from the input to its beginning. Absent when it begins at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<f64>,
    /// It is checked only when the object starts out like this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Box<Value>>,
    /// How the object ends up. Where that is left out, only the change is promised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Box<Value>>,
    /// It is not to be checked. An update keeps this mark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
}

impl Effect {
    pub fn new(object: impl Into<String>, change: Change) -> Self {
        Self {
            object: object.into(),
            change,
            passing: false,
            unprompted: false,
            after: None,
            from: None,
            to: None,
            unchecked: false,
        }
    }

    /// The same kind of change to the same thing. What is made is another object each time, so its lookalikes count.
    pub fn is_like(&self, other: &Self) -> bool {
        self.change == other.change
            && (self.object == other.object
                || self.change == Change::Spawn && family(&self.object) == family(&other.object))
    }

    /// Something alike was seen, and with another look or text than this one gives.
    pub fn is_belied_by(&self, seen: &[Self]) -> bool {
        let mut values = seen.iter().filter(|seen| seen.is_like(self)).filter_map(|seen| seen.to.as_deref()).peekable();
        let is_met = |value: &Value| self.to.as_ref().is_none_or(|to| to.is_met_by(value, f32::INFINITY));
        values.peek().is_some() && !values.any(is_met)
    }

    /// The same number for all effects that are alike.
    pub fn mark(&self) -> u32 {
        hash(if self.change == Change::Spawn { family(&self.object) } else { &self.object }) ^ self.change as u32
    }

    /// Engines pulse the controller on hover and on any press, so a pulse alone shows nothing.
    pub fn is_evidence(&self) -> bool {
        self.change != Change::Haptic
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Transform,
    Parent,
    Material,
    /// A texture, a text or the geometry itself.
    Content,
    Visibility,
    Spawn,
    Removal,
    Sound,
    Haptic,
    /// The player's place or heading in the world.
    Viewer,
    LeftVr,
}

/// What can be read off an object. An effect gives only the parts that its kind of change concerns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Value {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The name of its picture's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture: Option<String>,
    /// As `#rrggbb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
    /// The light that it gives off, as `#rrggbb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opacity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// How many are made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// Its centre; for the player, the middle of the play area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// Degrees about x, y and z, applied as yaw, then pitch, then roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Point>,
    /// Its extent along its own axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Point>,
}

impl Value {
    pub fn rotation(&self) -> Option<Quat> {
        let degrees = vector(self.turn?).map(f32::to_radians);
        Some(Quat::from_euler(EulerRot::YXZ, degrees.y, degrees.x, degrees.z))
    }

    /// Its parts that another has too: those that are the `same` there, or else those that differ. Places within
    /// `leeway` metres more than the usual are the same.
    fn parts(&self, other: &Self, same: bool, leeway: f32) -> Self {
        fn pick<T: Clone>(own: &Option<T>, other: &Option<T>, keep: impl Fn(&T, &T) -> bool) -> Option<T> {
            own.clone().filter(|own| other.as_ref().is_some_and(|other| keep(own, other)))
        }
        let is_same_turn =
            self.rotation().zip(other.rotation()).is_some_and(|(a, b)| a.angle_between(b) < SAME_RADIANS);
        let is_same_size = |&a: &Point, &b: &Point| vector(a).distance(vector(b)) <= vector(a).length() * SAME_SHARE;
        Self {
            text: pick(&self.text, &other.text, |a, b| (a == b) == same),
            texture: pick(&self.texture, &other.texture, |a, b| (a == b) == same),
            colour: pick(&self.colour, &other.colour, |a, b| a.eq_ignore_ascii_case(b) == same),
            glow: pick(&self.glow, &other.glow, |a, b| a.eq_ignore_ascii_case(b) == same),
            opacity: pick(&self.opacity, &other.opacity, |a, b| (a == b) == same),
            visible: pick(&self.visible, &other.visible, |a, b| (a == b) == same),
            parent: pick(&self.parent, &other.parent, |a, b| (a == b) == same),
            count: pick(&self.count, &other.count, |a, b| (a == b) == same),
            at: pick(&self.at, &other.at, |&a, &b| (vector(a).distance(vector(b)) < SAME_METRES + leeway) == same),
            turn: pick(&self.turn, &other.turn, |_, _| is_same_turn == same),
            size: pick(&self.size, &other.size, |a, b| is_same_size(a, b) == same),
        }
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.parts(other, true, 0.0)
    }

    pub fn differing_from(&self, other: &Self) -> Self {
        self.parts(other, false, 0.0)
    }

    /// Another has every part of this one, with the same value.
    pub fn is_met_by(&self, other: &Self, leeway: f32) -> bool {
        self.parts(other, true, leeway) == *self
    }

    pub fn into_some(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// Some effect that is evidence is among the others too.
pub fn overlap(some: &[Effect], others: &[Effect]) -> bool {
    some.iter().any(|effect| effect.is_evidence() && others.iter().any(|other| other.is_like(effect)))
}

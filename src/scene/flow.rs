//! A flow: one interaction with one object, and how to perform it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::effect::{Change, Effect};
use super::point::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Select,
    Poke,
    Manipulate,
    Fire,
    Socket,
    Use,
    Custom,
    Teleport,
    Global,
    Place,
}

impl Kind {
    /// It is done at no object, so its effects may come with a press on any.
    pub fn is_aimless(self) -> bool {
        matches!(self, Self::Global | Self::Place)
    }

    /// By a ray or by a touch.
    pub fn is_press(self) -> bool {
        matches!(self, Self::Select | Self::Poke)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Described,
    Declared,
    Observed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Activated,
    Unresponsive,
    Blocked,
    Untried,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Flow {
    /// `kind:object`, or `socket:item>receptacle`. A file may leave it out.
    #[serde(default)]
    pub id: String,
    pub kind: Kind,
    /// Absent for a global or a place flow, and for a teleport in a scene whose objects cannot be seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// A socket's receptacle, or what an item is used on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Flows that must have been done before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// A flow that the other hand must keep up while this one is done.
    #[serde(default, rename = "while", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
    /// What it does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// What each further press does, for a control that toggles or cycles; or the way back, for one that is driven.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Vec<Effect>>,
    /// Objects that it puts on offer, as a door does those of the next room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shows: Vec<String>,
    /// Objects that it takes away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hides: Vec<String>,
    /// It works once in a scene.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
}

impl Flow {
    pub fn new(kind: Kind, object: Option<&str>, target: Option<&str>) -> Self {
        Self {
            id: Self::id_for(kind, object, target),
            kind,
            object: object.map(str::to_owned),
            target: target.map(str::to_owned),
            needs: Vec::new(),
            conditions: Vec::new(),
            recipe: None,
            effects: Vec::new(),
            then: Vec::new(),
            shows: Vec::new(),
            hides: Vec::new(),
            once: false,
        }
    }

    pub fn id_for(kind: Kind, object: Option<&str>, target: Option<&str>) -> String {
        match (object, target) {
            (Some(object), Some(target)) => format!("{kind}:{object}>{target}"),
            (Some(object), None) => format!("{kind}:{object}"),
            (None, _) => kind.to_string(),
        }
    }

    /// Firing, fitting, using or stretching an object starts with picking it up: this is the id of that flow.
    pub fn grab_id(&self) -> Option<String> {
        (matches!(self.kind, Kind::Fire | Kind::Socket | Kind::Use) || self.stretch().is_some())
            .then(|| Self::id_for(Kind::Manipulate, self.object.as_deref(), None))
    }

    pub fn stretch(&self) -> Option<Stretch> {
        self.recipe.filter(|_| self.kind == Kind::Custom)?.stretch
    }

    /// The effects of each press in turn.
    pub fn states(&self) -> impl Iterator<Item = &Vec<Effect>> + Clone {
        std::iter::once(&self.effects).chain(&self.then)
    }

    pub fn moves_player(&self) -> bool {
        self.kind == Kind::Teleport || self.effects.iter().any(|effect| effect.change == Change::Viewer)
    }

    /// Its object and its target.
    pub fn objects(&self) -> impl Iterator<Item = &String> + Clone {
        self.object.iter().chain(&self.target)
    }

    /// Nothing else can be tried fairly after it, unless it is there that the app wants the player.
    pub fn ends_scene(&self) -> bool {
        self.moves_player() && self.shows.is_empty() || self.leaves_vr()
    }

    pub fn leaves_vr(&self) -> bool {
        self.effects.iter().any(|effect| effect.change == Change::LeftVr)
    }
}

/// A way of performing a flow that is known to work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    #[serde(flatten)]
    pub approach: Approach,
    /// The button is held for a while, not tapped. With no button, the hand stays in the object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub long: bool,
    /// For a custom control: the way the hand moves to drive it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion: Option<Motion>,
    /// For a panel: where it is pressed, if not in the middle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spot: Option<Spot>,
    /// For a use: how the item gets at its target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stroke: Option<Stroke>,
    /// For a custom flow on an item: what two hands do to it as they move apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretch: Option<Stretch>,
    /// For a teleport: the point to land on, where that matters. For a place flow: the point of the room, in tracking space.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub landing: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stroke {
    /// The item strikes the target, and stays in touch with it for a while.
    Swing,
    Throw,
    Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stretch {
    Scale,
    /// It turns with the line between the hands.
    Turn,
    ScaleAndTurn,
}

/// A place on a flat mesh, as shares of its width and height from 0 to 1.
pub type Spot = [f64; 2];

impl From<Approach> for Recipe {
    fn from(approach: Approach) -> Self {
        Self { approach, ..Self::default() }
    }
}

/// Which hand comes how near, and what it presses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Approach {
    pub input: Input,
    pub hand: Hand,
    pub reach: Reach,
    /// Absent for a touch or a dwell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<Button>,
    /// Another button of the same hand that is held down first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<Button>,
    /// The other hand does the same beside it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub both: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    #[default]
    Controllers,
    Hands,
    Gaze,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hand {
    Left,
    #[default]
    Right,
}

impl Hand {
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// From a distance, along the pointer.
    #[default]
    Ray,
    /// With the hand on the object.
    Near,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    /// A hand's pinch counts as the trigger, and its fist as a squeeze.
    Trigger,
    Squeeze,
    /// A or X.
    Primary,
    /// B or Y.
    Secondary,
    StickPress,
    StickForward,
    /// To the right.
    StickSideways,
    StickBack,
    StickLeft,
}

impl Button {
    /// It is a direction of the stick.
    pub fn is_stick(self) -> bool {
        matches!(self, Self::StickForward | Self::StickSideways | Self::StickBack | Self::StickLeft)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    /// Along this direction of the world.
    Shift(Point),
    /// About this axis of the world.
    Turn(Point),
}

impl Motion {
    pub fn reversed(self) -> Self {
        let opposite = |axis: Point| axis.map(|value| 0.0 - value);
        match self {
            Self::Shift(direction) => Self::Shift(opposite(direction)),
            Self::Turn(axis) => Self::Turn(opposite(axis)),
        }
    }
}

/// Prints an enum as the word that files use for it.
pub fn write_word(value: &impl Serialize, formatter: &mut fmt::Formatter) -> fmt::Result {
    formatter.pad(serde_json::to_value(value).ok().as_ref().and_then(|word| word.as_str()).unwrap_or_default())
}

#[macro_export]
macro_rules! display_as_word {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                $crate::scene::flow::write_word(self, formatter)
            }
        }
    )+};
}

display_as_word!(Kind, Origin, Status, Input, Hand, Reach, Button, Change, Stroke);

//! A small app as data, with the flows that it truly has.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::browser::Script;
use super::house::House;
use super::stage::Stage;
use super::yard::Yard;

#[derive(Clone, Debug, Default)]
pub struct App {
    pub things: Vec<Thing>,
    pub distractions: Vec<Distraction>,
    /// Radians by which the whole scene is turned about the player.
    pub turn: f32,
    /// The adapter can tell what the app casts its rays against.
    pub hints: bool,
    /// What a ray lies on lights up.
    pub hovers: bool,
    /// The things are made last first.
    pub reversed: bool,
    pub house: Option<House>,
    pub yard: Option<Yard>,
    /// Builds and runs whatever else the app has.
    pub script: Option<fn(&mut Stage) -> Script>,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub name: String,
    /// Which of the places round the player it stands in.
    pub place: usize,
    pub role: Role,
    /// The thing that must have been used before this one works.
    pub needs: Option<usize>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Prop,
    /// Its action comes `delay` frames after a press, and it ignores presses for `cooldown` frames after one.
    Button {
        way: Way,
        action: Action,
        delay: u32,
        cooldown: u32,
        flashes: bool,
    },
    Item {
        way: Way,
        rest: Rest,
        build: Build,
        fires: bool,
    },
    /// It slides up or sideways, and acts at its far end.
    Lever {
        upright: bool,
        action: Action,
    },
    Socket {
        takes: usize,
        action: Action,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    RayTrigger,
    NearTrigger,
    NearSqueeze,
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rest {
    Stays,
    Falls,
    /// It rises for a few seconds after it is let go.
    Floats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Plain,
    /// A group of three meshes that goes under the hand. One of them has the group's name.
    Grouped,
    /// It starts inside a crate.
    Boxed,
}

/// What a control does to the display that belongs to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Goes through this many colours.
    Cycle(u32),
    /// Lights it for good.
    Light,
    Count,
    /// Slides it up over half a second, or back down.
    Slide,
    /// Puts it a metre aside, and back after this many frames.
    Open(u32),
    ShowOrHide,
    /// Throws out this many sparks, which expire.
    Sparks(u32),
    RandomColour,
    /// Shows the next slide, as a timer also does after this many frames.
    NextSlide(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Dead,
    Throws,
    /// Its action has another value.
    WrongValue,
    /// It still flashes, and does nothing else.
    OnlyFlashes,
}

/// What happens with no player's doing. Numbers are frames between one change and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distraction {
    Slideshow(u32),
    /// A figure walks and pauses at random.
    Wanderer,
    /// A sign turns to face the head.
    Billboard,
    /// Litter that is there from the start vanishes piece by piece.
    Litter(u32),
    /// Pieces appear, fall and expire.
    Debris(u32),
    /// A balloon floats off after this long.
    Balloon(u32),
    /// The player is carried to and fro, with stops.
    Ride(u32),
    /// The trigger fires a missile, which knocks out whichever of this many boxes it hits.
    Missiles(u32),
    /// A far-off preview takes a new colour whenever a ray is turned, and keeps it.
    Preview,
}

pub const PLACES: usize = 12;

/// A point some metres out from the player toward a place, at a height.
pub fn spot(place: usize, metres: f32, height: f32) -> Vec3 {
    facing(place) * Vec3::new(0.0, height, -metres)
}

pub fn facing(place: usize) -> Quat {
    Quat::from_rotation_y(place as f32 * std::f32::consts::TAU / PLACES as f32)
}

impl Thing {
    pub fn new(name: &str, place: usize, role: Role) -> Self {
        Self { name: name.to_owned(), place, role, needs: None, fault: None }
    }
}

impl Role {
    pub fn button(way: Way, action: Action) -> Self {
        Self::Button { way, action, delay: 0, cooldown: 0, flashes: false }
    }

    pub fn item(build: Build) -> Self {
        Self::Item { way: Way::NearSqueeze, rest: Rest::Stays, build, fires: false }
    }

    pub fn action(self) -> Option<Action> {
        match self {
            Self::Button { action, .. } | Self::Lever { action, .. } | Self::Socket { action, .. } => Some(action),
            _ => None,
        }
    }
}

impl App {
    /// The id of the flow by which a thing is used.
    pub fn flow_of(&self, thing: usize) -> Option<String> {
        let name = &self.things[thing].name;
        Some(match self.things[thing].role {
            Role::Prop => return None,
            Role::Button { way: Way::Touch, .. } => format!("poke:{name}"),
            Role::Button { .. } => format!("select:{name}"),
            Role::Item { .. } => format!("manipulate:{name}"),
            Role::Lever { .. } => format!("custom:{name}"),
            Role::Socket { takes, .. } => format!("socket:{}>{name}", self.things[takes].name),
        })
    }

    /// Each true flow, with the one that it needs.
    pub fn flows(&self) -> BTreeMap<String, Option<String>> {
        let mut flows = BTreeMap::new();
        for (index, thing) in self.things.iter().enumerate() {
            flows.extend(self.flow_of(index).map(|flow| (flow, thing.needs.and_then(|need| self.flow_of(need)))));
            if let Role::Item { fires: true, .. } = thing.role {
                flows.insert(format!("fire:{}", thing.name), None);
            }
        }
        if self.distractions.iter().any(|distraction| matches!(distraction, Distraction::Missiles(_))) {
            flows.insert("global:trigger".to_owned(), None);
        }
        flows
    }
}

//! The agent file. The built-in agents are defined in one too.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::Condition;
use crate::journal::symptom::FindingKind;
use crate::scene::description::Point;
use crate::scene::read::{Document, ReadError, Step as PathStep, choices};

pub const FORMAT: u32 = 1;
/// The one place of a net that names none.
const ONLY_PLACE: &str = "ready";
const LONGEST_WAIT_SECONDS: f32 = 120.0;

/// Agents to run besides the built-in ones, and how to run them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AgentFile {
    pub format: u32,
    /// The names of the agents to run, in order. By default: the file's own, then the built-in ones.
    pub order: Option<Vec<String>>,
    /// Give each agent a fresh scene.
    pub fresh: bool,
    /// By agent's name: parameters that replace its own.
    pub parameters: BTreeMap<String, Parameters>,
    /// One that has a built-in agent's name replaces it.
    pub agents: Vec<Agent>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub name: String,
    #[serde(default)]
    pub about: String,
    pub action: Action,
    #[serde(default)]
    pub parameters: Parameters,
    /// Each place and its tokens at the start. By default there is one, `ready`, with one token.
    #[serde(default = "one_place")]
    pub places: BTreeMap<String, u32>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Parameters {
    /// How many objects, or places, the agent tries at most.
    pub attempts: Option<u32>,
    /// Metres: how far it carries or drops things, and the threshold of conditions that give none.
    pub distance: Option<f32>,
    /// Metres: how near the hand must be for `pressed` to count.
    pub hand_radius: Option<f32>,
    /// Seconds to wait before acting.
    pub delay: Option<f32>,
}

impl Parameters {
    pub fn or(self, other: Self) -> Self {
        Self {
            attempts: self.attempts.or(other.attempts),
            distance: self.distance.or(other.distance),
            hand_radius: self.hand_radius.or(other.hand_radius),
            delay: self.delay.or(other.delay),
        }
    }

    pub fn attempts(self) -> usize {
        self.attempts.unwrap_or(50) as usize
    }

    pub fn distance(self) -> f32 {
        self.distance.unwrap_or(0.15)
    }

    pub fn hand_radius(self) -> f32 {
        self.hand_radius.unwrap_or(0.1)
    }
}

/// What an agent does while its net looks on. Without `object`, it acts on each object that has a fitting flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    /// Perform these flows in order, each after its needs.
    Perform {
        flows: Vec<String>,
    },
    Select {
        object: Option<String>,
    },
    /// Pick the object up, move it about, let go and draw the hand back.
    Grab {
        object: Option<String>,
    },
    /// Carry the object to a position: by default, one nearby.
    Move {
        object: Option<String>,
        to: Option<Point>,
    },
    /// Drop the object onto what it lay on.
    Drop {
        object: Option<String>,
    },
    /// Teleport to a free place on each surface.
    Teleport,
    /// Aim a teleport past the edges of the surfaces.
    TeleportBeyond,
    /// Aim a teleport into each solid that stands on them.
    TeleportInto {
        object: Option<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transition {
    #[serde(default)]
    pub name: String,
    #[serde(default = "only_place")]
    pub from: Vec<String>,
    #[serde(default = "only_place")]
    pub to: Vec<String>,
    /// The transition fires when this comes to hold.
    pub sensor: Condition,
    /// This must then hold, at once or `within` some time.
    #[serde(default)]
    pub effector: Option<Condition>,
    /// Seconds.
    #[serde(default)]
    pub within: f32,
    /// The kind of finding if it does not. By default, `assertion`.
    #[serde(default)]
    pub finding: Option<FindingKind>,
    /// What the finding says. `{object}` stands for the object acted on.
    #[serde(default)]
    pub message: Option<String>,
}

fn one_place() -> BTreeMap<String, u32> {
    BTreeMap::from([(ONLY_PLACE.to_owned(), 1)])
}

fn only_place() -> Vec<String> {
    vec![ONLY_PLACE.to_owned()]
}

impl AgentFile {
    pub fn built_in() -> Self {
        serde_json::from_str(include_str!("built-in.json")).unwrap_or_default()
    }

    pub fn read(file_name: &str, bytes: &[u8]) -> Result<Self, ReadError> {
        let document = Document::new(file_name, bytes)?;
        document.check_format(FORMAT)?;
        let file: Self = document.read()?;
        match file.mistakes().into_iter().next() {
            Some((path, message)) => Err(document.error_at(&path, message)),
            None => Ok(file),
        }
    }

    fn mistakes(&self) -> Vec<(Vec<PathStep>, String)> {
        let key = |key: &str| PathStep::Key(key.to_owned());
        let built_in = Self::built_in();
        let names: Vec<_> = self.agents.iter().chain(&built_in.agents).map(|agent| agent.name.as_str()).collect();
        let ordered = self
            .order
            .iter()
            .flatten()
            .enumerate()
            .map(|(index, name)| (vec![key("order"), PathStep::Index(index)], name));
        let tuned = self.parameters.keys().map(|name| (vec![key("parameters"), key(name)], name));
        let unknown = ordered.chain(tuned).filter(|(_, name)| !names.contains(&name.as_str()));
        let mut mistakes: Vec<_> = unknown
            .map(|(path, name)| {
                (path, format!("there is no agent called {name:?}. {}", choices(name, names.iter().copied())))
            })
            .collect();
        for (name, parameters) in &self.parameters {
            mistakes.extend(parameters.mistake().map(|message| (vec![key("parameters"), key(name)], message)));
        }
        for (index, agent) in self.agents.iter().enumerate() {
            let at = |rest: Vec<PathStep>| [vec![key("agents"), PathStep::Index(index)], rest].concat();
            if agent.name.trim().is_empty() || self.agents[..index].iter().any(|earlier| earlier.name == agent.name) {
                mistakes.push((at(vec![key("name")]), "each agent needs a name of its own.".to_owned()));
            }
            if agent.places.values().all(|&tokens| tokens == 0) {
                mistakes.push((
                    at(vec![key("places")]),
                    "no place has a token, so nothing could ever fire. Give the first place 1.".to_owned(),
                ));
            }
            if agent.transitions.iter().all(|transition| transition.effector.is_none()) {
                mistakes.push((
                    at(vec![key("transitions")]),
                    "this agent checks nothing. Give a transition an \"effector\".".to_owned(),
                ));
            }
            mistakes.extend(agent.parameters.mistake().map(|message| (at(vec![key("parameters")]), message)));
            for (index, transition) in agent.transitions.iter().enumerate() {
                let at = |field: &str| at(vec![key("transitions"), PathStep::Index(index), key(field)]);
                for (field, places) in [("from", &transition.from), ("to", &transition.to)] {
                    let unknown = places.iter().filter(|place| !agent.places.contains_key(*place));
                    mistakes.extend(unknown.map(|place| {
                        (
                            at(field),
                            format!(
                                "there is no place called {place:?}. {}",
                                choices(place, agent.places.keys().map(String::as_str))
                            ),
                        )
                    }));
                }
                if !(0.0..=LONGEST_WAIT_SECONDS).contains(&transition.within) {
                    mistakes.push((at("within"), format!("this is in seconds, from 0 to {LONGEST_WAIT_SECONDS}.")));
                }
            }
        }
        mistakes
    }
}

impl Parameters {
    fn mistake(self) -> Option<String> {
        let values = [
            ("distance", self.distance, "metres"),
            ("handRadius", self.hand_radius, "metres"),
            ("delay", self.delay, "seconds"),
        ];
        let (name, _, unit) = values
            .into_iter()
            .find(|(_, value, _)| value.is_some_and(|value| !(0.0..=LONGEST_WAIT_SECONDS).contains(&value)))?;
        Some(format!("{name:?} is in {unit}, from 0 to {LONGEST_WAIT_SECONDS}."))
    }
}

//! What an episode is for.

use serde::{Deserialize, Serialize};

use super::step::Step;
use crate::scene::flow::Input;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "kebab-case")]
pub enum Job {
    /// Perform the described flows, then try whatever is untried.
    Explore { input: Input },
    /// Perform the observed flows of one place in reverse order, to learn which need others.
    Review {
        /// The flow that leads to the place, unless it is where the scene starts.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        door: Option<String>,
    },
    /// Perform the flows as a later run will, to see what can be promised of them.
    Rehearse { round: Round },
    /// Run against the scene file that is about to be written. That takes page loads of its own, and only what it
    /// withdraws is kept.
    DryRun,
    /// Take these steps, each after the flows that it needs.
    Script { purpose: Purpose, steps: Vec<Step> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// See whether this flow works with nothing but these steps before it.
    Needs(String),
    Agents,
    /// Go through these doors, and take a picture of what lies behind each.
    Tour,
    Disturbances,
    Inspections,
    /// See whether the symptom with this key shows again.
    Confirm(String),
    /// The same steps without the disturbance, which must work for the disturbance to be blamed.
    #[serde(rename = "control")]
    Undisturbed(String),
    Random,
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Round {
    /// Find out afresh what flows do whose promises are out of date.
    Learn,
    /// With the waits and the random numbers of a later run.
    Same,
    /// With other waits and random numbers, where the first sighting and `Same` disagree.
    Varied,
}

impl Job {
    pub fn purpose(&self) -> Option<&Purpose> {
        match self {
            Self::Script { purpose, .. } => Some(purpose),
            _ => None,
        }
    }

    pub fn steps(&self) -> &[Step] {
        match self {
            Self::Script { steps, .. } => steps,
            _ => &[],
        }
    }

    /// Confirmations are free.
    pub fn spends_budget(&self) -> bool {
        matches!(self, Self::Explore { .. })
            || matches!(
                self.purpose(),
                Some(Purpose::Agents | Purpose::Disturbances | Purpose::Inspections | Purpose::Random)
            )
    }

    pub fn in_words(&self) -> &'static str {
        match self.purpose() {
            None if matches!(self, Self::Review { .. }) => "learning prerequisites",
            None if matches!(self, Self::Rehearse { .. } | Self::DryRun) => "confirming effects",
            None => "exploring",
            Some(Purpose::Needs(_)) => "confirming prerequisites",
            Some(Purpose::Tour) => "picturing places",
            Some(Purpose::Agents) => "running agents",
            Some(Purpose::Disturbances) => "disturbing the app",
            Some(Purpose::Inspections) => "inspecting",
            Some(Purpose::Confirm(_) | Purpose::Undisturbed(_)) => "confirming a finding",
            Some(Purpose::Random) => "acting at random",
            Some(Purpose::Replay) => "replaying",
        }
    }
}

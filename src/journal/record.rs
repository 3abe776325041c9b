//! The journal itself: episodes and their entries.

use serde::{Deserialize, Serialize};

use super::entry::{Ending, Entry, Verdict};
use super::job::{Job, Purpose};
use super::settings::Settings;
use super::step::Step;
use super::symptom::Symptom;

/// Format 1 has no reasons and no rehearsals, and its effects have no values.
pub const FORMAT: u32 = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    pub format: u32,
    pub settings: Settings,
    pub episodes: Vec<Episode>,
}

/// One page load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Episode {
    pub job: Job,
    pub entries: Vec<Entry>,
}

impl Journal {
    pub fn new(settings: Settings) -> Self {
        Self { format: FORMAT, settings, episodes: Vec::new() }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.episodes.iter().flat_map(|episode| &episode.entries)
    }

    /// Each episode, with the simulated seconds of those before it.
    pub fn timeline(&self) -> impl Iterator<Item = (f64, &Episode)> {
        self.episodes
            .iter()
            .scan(0.0, |start, episode| Some((std::mem::replace(start, *start + episode.seconds()), episode)))
    }

    pub fn seconds(&self) -> f64 {
        self.episodes.iter().map(Episode::seconds).sum()
    }

    pub fn episodes_for<'a>(&'a self, purpose: &Purpose) -> Vec<&'a Episode> {
        self.episodes.iter().filter(|episode| episode.job.purpose() == Some(purpose)).collect()
    }
}

impl Episode {
    pub fn ending(&self) -> Option<Ending> {
        match self.entries.last() {
            Some(Entry::Ended { ending, .. }) => Some(*ending),
            _ => None,
        }
    }

    pub fn seconds(&self) -> f64 {
        let time = |entry: &Entry| match entry {
            Entry::Attempt { at, .. }
            | Entry::Outcome { at, .. }
            | Entry::Activated { at, .. }
            | Entry::Symptom { at, .. }
            | Entry::Ended { at, .. } => Some(*at),
            _ => None,
        };
        self.entries.iter().rev().find_map(time).unwrap_or(0.0)
    }

    /// Each attempt, with its verdict if it got as far as one.
    pub fn attempts(&self) -> Vec<(&Step, Option<Verdict>)> {
        attempts_in(&self.entries)
    }

    pub fn symptoms(&self) -> impl Iterator<Item = &Symptom> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Symptom { symptom, .. } => Some(symptom),
            _ => None,
        })
    }

    pub fn activated(&self, id: &str) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Activated { flow, .. } if flow.id == id))
    }
}

pub fn attempts_in(entries: &[Entry]) -> Vec<(&Step, Option<Verdict>)> {
    let mut attempts = Vec::new();
    for entry in entries {
        match (entry, attempts.last_mut()) {
            (Entry::Attempt { step, .. }, _) => attempts.push((step, None)),
            (Entry::Outcome { verdict, .. }, Some((_, slot))) => *slot = Some(*verdict),
            _ => {}
        }
    }
    attempts
}

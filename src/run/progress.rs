//! A running tally for the terminal and the overlay, cheap enough to ask for after every entry.

use std::collections::BTreeSet;

use super::protocol::{News, Progress};
use crate::journal::entry::Entry;
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::Journal;
use crate::journal::settings::Phase;
use crate::journal::step::Step;
use crate::scene::flow::Flow;

#[derive(Default)]
pub struct Tally {
    flows: Vec<Flow>,
    activated: BTreeSet<String>,
    objects: BTreeSet<String>,
    probed: BTreeSet<String>,
    symptoms: BTreeSet<String>,
    doing: Option<Step>,
    news: Vec<News>,
}

impl Tally {
    pub fn new(knowledge: &Knowledge) -> Self {
        Self {
            flows: knowledge.flows.iter().map(|known| known.flow.clone()).collect(),
            activated: knowledge
                .flows
                .iter()
                .filter(|known| known.works())
                .map(|known| known.flow.id.clone())
                .collect(),
            objects: knowledge.objects.keys().cloned().collect(),
            probed: knowledge.tried.keys().filter_map(Step::object).map(str::to_owned).collect(),
            ..Self::default()
        }
    }

    pub fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Seen { objects } => self.objects.extend(objects.iter().map(|object| object.id.clone())),
            Entry::Attempt { step, .. } => {
                self.probed.extend(step.object().map(str::to_owned));
                self.doing = Some(step.clone());
            }
            Entry::Activated { flow, sure: true, .. } if self.activated.insert(flow.id.clone()) => {
                self.probed.extend(flow.object.clone());
                self.news.push(News::Flow { id: flow.id.clone() });
                if !self.flows.iter().any(|known| known.id == flow.id) {
                    self.flows.push(flow.clone());
                }
            }
            Entry::Symptom { symptom, .. } if self.symptoms.insert(symptom.key()) => {
                self.news.push(News::Symptom { kind: symptom.kind, message: symptom.message.clone() });
            }
            _ => {}
        }
    }

    pub fn take(&mut self, simulated_seconds: f64) -> Progress {
        let flow = |id: &str| self.flows.iter().find(|flow| flow.id == id);
        Progress {
            simulated_seconds,
            flows: self.flows.len() as u32,
            activated: self.activated.len() as u32,
            objects: self.objects.len() as u32,
            probed: self.probed.len() as u32,
            findings: self.symptoms.len() as u32,
            doing: self.doing.as_ref().map(|step| step.in_words(flow)).unwrap_or_default(),
            target: self.doing.as_ref().and_then(|step| match step {
                Step::Perform { flow: id, .. } | Step::Inspect { flow: Some(id), .. } => flow(id)?.object.clone(),
                _ => step.object().map(str::to_owned),
            }),
            contact: None,
            done: 0.0,
            news: std::mem::take(&mut self.news),
        }
    }
}

/// The share of a run that is over, by what each stage typically takes of a first run or of one against a scene file.
pub fn share_done(journal: &Journal, progress: &Progress) -> f64 {
    let settings = &journal.settings;
    let is_first = settings.scene.as_ref().is_none_or(|scene| scene.seed.is_none());
    let stages = [
        (Phase::Flows, if is_first { 10.0 } else { 2.0 }),
        (Phase::Flows, if is_first { 5.0 } else { 0.0 }),
        (Phase::Inspections, 2.0),
        (Phase::Agents, 1.0),
        (Phase::Disturbances, 4.0),
    ];
    let weights = stages.map(|(phase, weight)| if settings.runs(phase) { weight } else { 0.0 });
    let share = |part: usize, whole: usize| (part as f64 / whole.max(1) as f64).min(1.0);
    let begun = journal.episodes.iter().filter(|episode| !episode.entries.is_empty());
    let reached = begun.map(|episode| {
        let of_steps = share(episode.attempts().len(), episode.job.steps().len());
        let (stage, within) = match (&episode.job, episode.job.purpose()) {
            // Second tries follow the first on each object, and take about as long.
            (Job::Explore { .. }, _) if is_first => {
                (0, share(progress.probed as usize, progress.objects as usize) * 0.6)
            }
            (Job::Explore { .. }, _) => (0, share(progress.activated as usize, progress.flows as usize)),
            (Job::Review { .. }, _) | (_, Some(Purpose::Needs(_))) => (1, 0.2),
            (Job::Rehearse { .. } | Job::DryRun, _) => (1, 0.7),
            (_, Some(Purpose::Inspections)) => (2, of_steps),
            (_, Some(Purpose::Agents)) => (3, of_steps),
            (_, Some(Purpose::Disturbances)) => (4, of_steps * 0.7),
            _ => (0, 0.0),
        };
        weights[..stage].iter().sum::<f64>() + weights[stage] * within
    });
    reached.fold(0.0, f64::max) / weights.iter().sum::<f64>().max(1.0)
}

//! A running tally for the terminal and the overlay, cheap enough to ask for after every entry.

use std::collections::BTreeSet;

use super::protocol::{News, Progress};
use crate::journal::entry::Entry;
use crate::journal::knowledge::Knowledge;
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
                Step::Perform { flow: id, .. } => flow(id)?.object.clone(),
                _ => step.object().map(str::to_owned),
            }),
            contact: None,
            news: std::mem::take(&mut self.news),
        }
    }
}

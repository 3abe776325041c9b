//! The replay file: all that is needed to see one finding again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::protocol::ReplayResult;
use crate::journal::entry::{Ending, Verdict};
use crate::journal::findings::{Case, gist};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::{Episode, Journal};
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::build::told;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    pub format: u32,
    /// The steps in words.
    pub told: Vec<String>,
    pub finding: Symptom,
    pub steps: Vec<Step>,
    /// Its `scene` is what was known of the app, which the steps refer to.
    pub settings: Settings,
}

impl Replay {
    pub fn of(journal: &Journal, knowledge: &Knowledge, case: &Case) -> Self {
        let sighting = case.best();
        let original = &journal.settings;
        let mut scene = knowledge.describe(original.page_seed(), |_| true);
        // What the scene file expected still stands, whatever this run saw.
        scene.teleport = original.scene.as_ref().and_then(|scene| scene.teleport.clone()).or(scene.teleport);
        scene.inspections.clone_from(&knowledge.inspections);
        let mut finding = Symptom { proof: Vec::new(), ..sighting.symptom.clone() };
        finding.frames.iter_mut().for_each(|frame| frame.excerpt = None);
        Self {
            format: FORMAT,
            told: told(knowledge, &sighting.steps()),
            finding,
            steps: sighting.steps().into_iter().cloned().collect(),
            settings: Settings {
                seed: Some(original.seed()),
                scene: Some(scene),
                budget: None,
                only: None,
                shard: None,
                ignore: Vec::new(),
                update: false,
                ..original.clone()
            },
        }
    }

    /// An edit may move a throw to another line or rename what its message mentions, but seldom both.
    fn is_shown_by(&self, symptom: &Symptom) -> bool {
        let place = |symptom: &Symptom| symptom.source().map(|frame| (frame.file.clone(), frame.line));
        let same_throw = gist(&symptom.message) == gist(&self.finding.message)
            || place(symptom).is_some() && place(symptom) == place(&self.finding);
        symptom.key() == self.finding.key()
            || symptom.kind == FindingKind::Exception && symptom.kind == self.finding.kind && same_throw
    }

    pub fn result(&self, episode: Option<&Episode>) -> ReplayResult {
        let symptoms: Vec<_> = episode.into_iter().flat_map(Episode::symptoms).collect();
        let shown = symptoms.iter().find(|symptom| self.is_shown_by(symptom));
        let last =
            episode.and_then(|episode| episode.attempts().last().map(|&(step, verdict)| (step.clone(), verdict)));
        let reached_the_end = match (self.steps.last(), last) {
            (None, _) => episode.and_then(Episode::ending) == Some(Ending::Finished),
            (Some(wanted), Some((step, verdict))) => {
                *wanted == step && matches!(verdict, Some(Verdict::Worked | Verdict::Nothing))
            }
            (Some(_), None) => false,
        };
        let mut lines: Vec<_> =
            self.told.iter().enumerate().map(|(index, step)| format!("{}. {step}", index + 1)).collect();
        lines.push(match shown {
            Some(symptom) => format!("The finding is still there ({}): {}", symptom.kind, symptom.message),
            None if reached_the_end => format!("The finding did not show again ({}): {}", self.finding.kind, self.finding.message),
            None => "The finding did not show, but the last step could not be taken: the app may have changed too much for this replay.".to_owned(),
        });
        let others = symptoms.iter().filter(|symptom| !self.is_shown_by(symptom));
        lines.extend(others.map(|symptom| format!("Also seen ({}): {}", symptom.kind, symptom.message)));
        ReplayResult { reproduced: shown.is_some(), conclusive: shown.is_some() || reached_the_end, lines }
    }
}

//! Makes a report of a scripted test: where the player went, what answered, and the call that failed.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::journal::entry::{Entry, Picture};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::{Episode, Journal};
use crate::journal::settings::Settings;
use crate::journal::symptom::Symptom;
use crate::report::build::build;
use crate::report::model::{Report, Severity};
use crate::run::campaign::bounded;

#[derive(Deserialize, JsonSchema)]
pub struct Trace {
    pub app: String,
    /// As the test wrote them.
    pub calls: Vec<String>,
    pub entries: Vec<Entry>,
    /// That of the last call.
    pub failure: Option<Symptom>,
    /// The view after it.
    pub picture: Option<Picture>,
}

pub fn report(Trace { app, calls, entries, failure, picture }: Trace) -> Report {
    let mut episode = Episode { job: Job::Script { purpose: Purpose::Replay, steps: Vec::new() }, entries };
    episode.entries.extend(failure.map(|symptom| Entry::Symptom { at: episode.seconds(), symptom }));
    episode.entries = episode.entries.into_iter().filter_map(bounded).collect();
    let journal = Journal { episodes: vec![episode], ..Journal::new(Settings { app, ..Settings::default() }) };
    let mut report = build(&journal, &Knowledge::of(&journal));
    let picture = picture.and_then(|picture| match bounded(Entry::Picture { picture })? {
        Entry::Picture { picture } => Some(picture),
        _ => None,
    });
    for finding in &mut report.findings {
        (finding.severity, finding.replay) = (Severity::Error, None);
        (finding.steps, finding.picture) = (calls.clone(), picture.clone());
    }
    (report.picture, report.calls) = (picture, calls);
    report.verdict = report.judge();
    report
}

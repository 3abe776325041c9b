//! Merges the symptoms of a run into cases, and says how far each has been confirmed.

use super::entry::{Ending, Entry, Picture};
use super::job::Purpose;
use super::record::{Episode, Journal, attempts_in};
use super::step::Step;
use super::symptom::{FindingKind, StackFrame, Symptom};

/// Folders and files that hold other people's code.
const DEPENDENCY_FOLDERS: [&str; 7] =
    ["node_modules", "vendor", "vendors", "third_party", "bower_components", "jsm", ".vite"];
const LIBRARIES: [&str; 9] =
    ["three", "aframe", "babylon", "playcanvas", "super-hands", "cannon", "ammo", "rapier", "react-dom"];

impl StackFrame {
    pub fn is_dependency(&self) -> bool {
        let (folders, file) = self.file.rsplit_once('/').unwrap_or(("", &self.file));
        let is_build_of = |library: &&str| {
            let rest = file.strip_prefix(library).unwrap_or("x");
            rest.starts_with('.') || ["-master", "-v", "-es", "-stable"].iter().any(|suffix| rest.starts_with(suffix))
        };
        self.foreign
            || folders.split('/').any(|folder| DEPENDENCY_FOLDERS.contains(&folder))
            || LIBRARIES.iter().any(is_build_of)
    }
}

/// A message without its numbers, which differ from one throw to the next.
pub fn gist(message: &str) -> String {
    message.chars().filter(|letter| !letter.is_ascii_digit()).collect()
}

impl Symptom {
    /// The innermost frame of the app's own code.
    pub fn source(&self) -> Option<&StackFrame> {
        self.frames.iter().find(|frame| !frame.is_dependency())
    }

    /// Symptoms with one key have one cause.
    pub fn key(&self) -> String {
        let (kind, object) = (self.kind, self.object.as_deref().unwrap_or_default());
        // Only a minified line is long enough to hold two different faults.
        let column = |frame: &StackFrame| if frame.column > 200 { frame.column } else { 0 };
        let place = |frame: Option<&StackFrame>| {
            frame.map(|frame| format!("{}:{}:{}", frame.file, frame.line, column(frame))).unwrap_or_default()
        };
        match kind {
            _ if self.check.is_some() => format!("{kind} in inspecting {}", self.flow.as_deref().unwrap_or_default()),
            FindingKind::Exception if self.frames.is_empty() => format!("{kind} {}", gist(&self.message)),
            FindingKind::Exception => format!("{kind} {} {}", place(self.frames.first()), place(self.source())),
            FindingKind::StopsWorking => {
                format!("{kind} {}", self.disturbance.map(|disturbance| disturbance.to_string()).unwrap_or_default())
            }
            FindingKind::Unresponsive | FindingKind::WrongEffect => {
                format!("{kind} {}", self.flow.as_deref().unwrap_or(object))
            }
            FindingKind::Assertion => format!("{kind} {} {object}", self.agent.as_deref().unwrap_or_default()),
            FindingKind::TeleportOutOfBounds => kind.to_string(),
            _ => format!("{kind} {object}"),
        }
    }

    /// Behaviour that no app means.
    pub fn is_self_evident(&self) -> bool {
        matches!(
            self.kind,
            FindingKind::Exception
                | FindingKind::Hang
                | FindingKind::Crash
                | FindingKind::ContextLost
                | FindingKind::InvalidTransform
        )
    }
}

/// One showing of a symptom.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub symptom: &'a Symptom,
    pub episode: &'a Episode,
    /// Simulated seconds into the run.
    pub at: f64,
    entry: usize,
}

impl<'a> Sighting<'a> {
    /// The attempts that led up to it, its own last.
    pub fn steps(&self) -> Vec<&'a Step> {
        attempts_in(&self.episode.entries[..self.entry]).into_iter().map(|(step, _)| step).collect()
    }

    /// The entries before it.
    pub fn history(&self) -> &'a [Entry] {
        &self.episode.entries[..self.entry]
    }

    /// The entries after it.
    pub fn sequel(&self) -> &'a [Entry] {
        &self.episode.entries[self.entry + 1..]
    }

    /// From before its last step, and then from after it.
    pub fn pictures(&self) -> Vec<&'a Picture> {
        let picture = |entry: &'a Entry| if let Entry::Picture { picture } = entry { Some(picture) } else { None };
        self.episode.entries.iter().filter_map(picture).collect()
    }
}

/// All the showings of one symptom.
pub struct Case<'a> {
    pub key: String,
    /// The first showing outside a confirmation; one with no disturbance, if there is any.
    pub first: Sighting<'a>,
    pub occurrences: u32,
    /// The showing in the shortest confirmation that had one.
    pub shortest: Option<Sighting<'a>>,
    pub confirmations: Vec<&'a Episode>,
    pub undisturbed: Vec<&'a Episode>,
}

impl<'a> Case<'a> {
    pub fn best(&self) -> Sighting<'a> {
        self.shortest.unwrap_or(self.first)
    }

    pub fn would_be_error(&self) -> bool {
        self.first.symptom.is_self_evident() || self.first.symptom.contradicts
    }

    pub fn is_confirmed(&self) -> bool {
        let passed = |episode: &&Episode| {
            let attempts = episode.attempts();
            !attempts.is_empty() && attempts.iter().all(|(_, verdict)| *verdict == Some(super::entry::Verdict::Worked))
        };
        self.shortest.is_some()
            && (self.first.symptom.kind != FindingKind::StopsWorking || self.undisturbed.iter().any(passed))
    }

    /// A fresh scene was tried, and did not bear it out.
    pub fn is_refuted(&self) -> bool {
        let ended = |episodes: &[&Episode]| {
            let is_a_try = |ending| !matches!(ending, Ending::Interrupted | Ending::NeverEntered);
            episodes.iter().any(|episode| episode.ending().is_some_and(is_a_try))
        };
        !self.is_confirmed()
            && if self.shortest.is_some() { ended(&self.undisturbed) } else { ended(&self.confirmations) }
    }
}

/// In order of first showing.
pub fn cases(journal: &Journal) -> Vec<Case<'_>> {
    let mut cases: Vec<Case> = Vec::new();
    for (start, episode) in journal.timeline() {
        for (entry, at, symptom) in episode.entries.iter().enumerate().filter_map(|(index, entry)| match entry {
            Entry::Symptom { at, symptom } => Some((index, at, symptom)),
            _ => None,
        }) {
            let (key, sighting) = (symptom.key(), Sighting { symptom, episode, at: start + at, entry });
            let confirming = episode.job.purpose() == Some(&Purpose::Confirm(key.clone()));
            match cases.iter_mut().find(|case| case.key == key) {
                Some(case) if confirming => {
                    if case.shortest.is_none_or(|shortest| sighting.steps().len() < shortest.steps().len()) {
                        case.shortest = Some(sighting);
                    }
                }
                Some(case) => {
                    case.occurrences += 1;
                    if case.first.symptom.disturbance.is_some() && symptom.disturbance.is_none() {
                        case.first = sighting;
                    }
                }
                None => {
                    let [confirmations, undisturbed] =
                        [Purpose::Confirm(key.clone()), Purpose::Undisturbed(key.clone())]
                            .map(|purpose| journal.episodes_for(&purpose));
                    cases.push(Case {
                        key,
                        first: sighting,
                        occurrences: 1,
                        shortest: None,
                        confirmations,
                        undisturbed,
                    });
                }
            }
        }
    }
    cases
}

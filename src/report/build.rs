//! Makes the report from the journal.

use std::collections::{BTreeMap, BTreeSet};

use super::model::*;
use super::remarks::add_remarks;
use super::status::{broken, status};
use crate::journal::entry::{Ending, Entry, Verdict};
use crate::journal::findings::{Case, cases};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::Journal;
use crate::journal::settings::Ignore;
use crate::journal::step::{Disturbance, Step};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::scene::flow::Origin;
use crate::scene::naming::hash;

/// Keeps the report small enough to open and to attach.
const MOST_PATH_POINTS: usize = 4000;

/// What only the driver knows, and the agents' nets, are left for the caller to fill in.
pub fn build(journal: &Journal, knowledge: &Knowledge) -> Report {
    let settings = &journal.settings;
    let page = knowledge.page.clone().unwrap_or_default();
    let findings = findings(journal, knowledge);
    let broken = broken(journal, knowledge, &findings);
    let objects = objects(journal, knowledge, &findings);
    let input = journal.episodes.iter().rev().find_map(|episode| match episode.job {
        Job::Explore { input } => Some(input),
        _ => None,
    });
    let mut report = Report {
        format: FORMAT,
        run: Run {
            app: settings.app.clone(),
            title: page.title,
            engine: page.engine,
            engine_version: page.version,
            seed: settings.seed(),
            strategy: settings.strategy,
            input: input.or(settings.input).unwrap_or_default(),
            described: settings.scene.is_some(),
            simulated_seconds: round(journal.seconds()),
            episodes: journal.episodes.iter().filter(|episode| !episode.entries.is_empty()).count() as u32,
            attempts: journal.entries().filter(|entry| matches!(entry, Entry::Outcome { .. })).count() as u32,
            out_of_budget: journal.episodes.iter().any(|episode| episode.ending() == Some(Ending::OutOfBudget)),
            ..Run::default()
        },
        probing: Probing {
            objects: objects.len() as u32,
            probed: objects.iter().filter(|object| object.probed).count() as u32,
            socket_pairs_tried: knowledge.tried.keys().filter(|step| matches!(step, Step::Fit { .. })).count() as u32,
            untried: Vec::new(),
        },
        objects,
        flows: knowledge
            .flows
            .iter()
            .filter(|known| known.sure || known.origin != Origin::Observed)
            .map(|known| flow(knowledge, known, &broken))
            .collect(),
        findings,
        disturbances: disturbances(journal),
        checks: knowledge.checks.clone(),
        frame_budgets: settings.frame_budgets.clone(),
        paths: paths(journal),
        ..Report::default()
    };
    add_remarks(journal, &mut report);
    report.places = super::places::places(journal, knowledge, &report);
    report
}

fn round(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}

fn label(knowledge: &Knowledge, object: Option<&String>) -> Option<String> {
    knowledge.objects.get(object?)?.short_label().map(str::to_owned)
}

fn flow(knowledge: &Knowledge, known: &KnownFlow, broken: &BTreeSet<&str>) -> ReportedFlow {
    let (status, blocker) = status(knowledge, known, broken);
    let flow = known.flow.clone();
    ReportedFlow {
        id: flow.id,
        label: label(knowledge, flow.object.as_ref()),
        object: flow.object,
        target: flow.target,
        needs: flow.needs,
        conditions: flow.conditions,
        kind: flow.kind,
        origin: known.origin,
        status,
        activated_at: known.activated_at.filter(|_| known.works()),
        recipe: flow.recipe,
        effects: if known.works() { known.seen() } else { Vec::new() },
        note: blocker
            .map(|blocker| format!("Blocked by {blocker}."))
            .or((known.works() && !known.is_dependable())
                .then(|| "It has not been repeated in a fresh scene, so scene.json leaves it out.".to_owned()))
            .or(known.declared_by.as_ref().map(|by| format!("Declared by {by}."))),
    }
}

fn objects(journal: &Journal, knowledge: &Knowledge, findings: &[Finding]) -> Vec<ReportedObject> {
    let described: Option<BTreeSet<_>> =
        journal.settings.scene.as_ref().map(|scene| scene.objects.iter().map(|object| &object.id).collect());
    let parts: BTreeSet<_> = knowledge.objects.values().flat_map(|object| &object.parts).collect();
    let in_flows: BTreeSet<_> =
        knowledge.flows.iter().flat_map(|known| [&known.flow.object, &known.flow.target]).flatten().collect();
    let in_findings: BTreeSet<_> = findings.iter().filter_map(|finding| finding.object.as_ref()).collect();
    let attempted = knowledge.flows.iter().filter(|known| known.failed || known.activated_at.is_some());
    let mut probed: BTreeSet<_> =
        attempted.flat_map(|known| [known.flow.object.as_deref(), known.flow.target.as_deref()]).flatten().collect();
    let explorations = journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. }));
    probed.extend(explorations.flat_map(|episode| episode.attempts()).filter_map(|(step, _)| step.object()));
    let mut attempts = super::reasons::attempts(journal, knowledge);
    let listed = knowledge.objects.values().filter(|object| {
        !parts.contains(&object.id) || in_flows.contains(&object.id) || in_findings.contains(&object.id)
    });
    listed
        .map(|object| ReportedObject {
            id: object.id.clone(),
            name: object.name.clone(),
            position: object.position,
            size: object.size,
            spawned: object.spawned,
            probed: probed.contains(object.id.as_str()),
            absent: findings
                .iter()
                .any(|finding| finding.kind == FindingKind::Missing && finding.object.as_ref() == Some(&object.id)),
            new: described.as_ref().is_some_and(|described| !described.contains(&object.id)),
            label: object.label.clone(),
            parts: object.parts.clone(),
            untried: None,
            attempts: attempts.remove(object.id.as_str()).unwrap_or_default(),
        })
        .collect()
}

/// The cases that are reported, errors first, each with its severity and the user's reason for ignoring it.
pub fn reported_cases<'a>(journal: &'a Journal, knowledge: &Knowledge) -> Vec<(Case<'a>, Severity, Option<String>)> {
    let judge = |case: Case<'a>| {
        let symptom = case.best().symptom;
        let recovered = symptom.kind == FindingKind::Unresponsive
            && symptom.check.is_none()
            && symptom.flow.as_ref().and_then(|id| knowledge.flow(id)).is_some_and(KnownFlow::works);
        if recovered || case.is_refuted() && !symptom.is_self_evident() {
            return None;
        }
        // A throw or a NaN is a fact however it came about. A hang or a crash may have been the machine's doing.
        let certain =
            case.is_confirmed() || matches!(symptom.kind, FindingKind::Exception | FindingKind::InvalidTransform);
        let matches = |ignore: &&Ignore| {
            ignore.kind.is_none_or(|kind| kind == symptom.kind)
                && ignore.object.as_ref().is_none_or(|object| symptom.object.as_ref() == Some(object))
                && ignore.message.as_ref().is_none_or(|text| symptom.message.contains(text))
                && ignore.disturbance.is_none_or(|disturbance| symptom.disturbance == Some(disturbance))
        };
        let ignored = journal.settings.ignore.iter().find(matches).map(|ignore| ignore.reason.clone());
        let is_excused = ignored.is_some() || missing_file(journal, symptom).is_some();
        let severity =
            if certain && case.would_be_error() && !is_excused { Severity::Error } else { Severity::Warning };
        Some((case, severity, ignored))
    };
    let mut reported: Vec<_> = cases(journal).into_iter().filter_map(judge).collect();
    reported.sort_by_key(|&(_, severity, _)| severity);
    reported
}

/// The failed request that may explain a throw: one that it names, or a model's where a library's own code for models
/// finds something undefined, as A-Frame's `hand-controls` does when its hand cannot be fetched.
fn missing_file<'a>(journal: &'a Journal, symptom: &Symptom) -> Option<&'a str> {
    let lacks_a_value = ["undefined", "null"].iter().any(|word| symptom.message.contains(word));
    // A minified library keeps the names of its methods.
    let marks =
        ["model", "gltf", "hand-controls", "touch-controls", "oncontrollerconnected", "getclip", "playanimation"];
    let uses_models = symptom.frames.first().is_some_and(|frame| {
        let file = frame.file.rsplit('/').next().unwrap_or_default();
        let place = format!("{file} {}", frame.function.as_deref().unwrap_or_default()).to_lowercase();
        marks.iter().any(|mark| place.contains(mark))
    });
    let in_library = uses_models && symptom.source().is_none();
    let mut failed = journal.entries().filter_map(|entry| match entry {
        Entry::FailedRequest { request } if symptom.kind == FindingKind::Exception => Some(request.url.as_str()),
        _ => None,
    });
    let is_model = |url: &str| [".glb", ".gltf"].iter().any(|ending| url.ends_with(ending));
    failed.find(|url| symptom.message.contains(url) || lacks_a_value && in_library && is_model(url))
}

fn findings(journal: &Journal, knowledge: &Knowledge) -> Vec<Finding> {
    let finding = |(index, (case, severity, ignored)): (usize, (Case, Severity, Option<String>))| {
        let (sighting, symptom) = (case.best(), case.best().symptom.clone());
        let class = match (symptom.kind, symptom.frames.first()) {
            (FindingKind::Exception, Some(frame)) if frame.is_dependency() => FailureClass::Dependency,
            (FindingKind::Exception | FindingKind::Hang | FindingKind::Crash | FindingKind::ContextLost, _) => {
                FailureClass::App
            }
            _ => FailureClass::Assertion,
        };
        let likely_cause = missing_file(journal, &symptom)
            .map(|url| format!("It may be for want of {url}, which did not load."))
            .or(symptom.likely_cause.clone());
        let source = symptom.source().map(|frame| Source {
            file: frame.file.clone(),
            line: frame.line,
            column: frame.column,
            excerpt: frame.excerpt.clone(),
        });
        let mut pictures = case.shortest.map(|sighting| sighting.pictures()).unwrap_or_default();
        Finding {
            id: format!("{}-{:06x}", symptom.kind, hash(&case.key) & 0xff_ffff),
            kind: symptom.kind,
            severity,
            class,
            source,
            replay: Some(format!("replays/{}.json", index + 1)),
            steps: told(knowledge, &sighting.steps()),
            confirmed: case.is_confirmed(),
            occurrences: case.occurrences,
            at: round(case.first.at),
            picture: pictures.pop().cloned(),
            picture_before: pictures.pop().cloned(),
            about: symptom.about,
            ignored,
            label: label(knowledge, symptom.object.as_ref()),
            object: symptom.object,
            flow: symptom.flow,
            message: symptom.message,
            disturbance: symptom.disturbance,
            agent: symptom.agent,
            check: symptom.check,
            likely_cause,
            proof: symptom.proof,
            stack: symptom.frames,
        }
    };
    reported_cases(journal, knowledge).into_iter().enumerate().map(finding).collect()
}

/// A way to a finding, in words.
pub fn told(knowledge: &Knowledge, steps: &[&Step]) -> Vec<String> {
    const MOST_TOLD: usize = 12;
    let skipped = steps.len().saturating_sub(MOST_TOLD);
    let opening = std::iter::once("Enter VR".to_owned())
        .chain((skipped > 0).then(|| format!("Take {skipped} earlier steps, listed in the replay file")));
    opening
        .chain(steps[skipped..].iter().map(|step| step.in_words(|id| knowledge.flow(id).map(|known| &known.flow))))
        .collect()
}

fn disturbances(journal: &Journal) -> Vec<ReportedDisturbance> {
    let mut tallies = BTreeMap::<Disturbance, (u32, u32)>::new();
    for episode in journal.episodes_for(&Purpose::Disturbances) {
        let (mut current, mut undisturbed) = (None, BTreeSet::new());
        for (step, verdict) in episode.attempts() {
            match (step, verdict, current) {
                (Step::Disturb { disturbance, .. }, ..) => {
                    current = (verdict != Some(Verdict::NotJudged)).then_some(*disturbance);
                    current.map(|disturbance| tallies.entry(disturbance).or_default());
                }
                (Step::Perform { flow, .. }, Some(Verdict::Worked), None) => _ = undisturbed.insert(flow),
                (Step::Perform { flow, .. }, Some(Verdict::Worked | Verdict::Nothing), Some(disturbance))
                    if undisturbed.contains(flow) =>
                {
                    let (repeated, worked) = tallies.entry(disturbance).or_default();
                    (*repeated, *worked) = (*repeated + 1, *worked + u32::from(verdict == Some(Verdict::Worked)));
                }
                _ => {}
            }
        }
    }
    tallies
        .into_iter()
        .map(|(disturbance, (repeated, worked))| ReportedDisturbance { disturbance, repeated, worked })
        .collect()
}

fn paths(journal: &Journal) -> Vec<Vec<crate::journal::entry::PathPoint>> {
    let mut paths = Vec::new();
    for (start, episode) in journal.timeline() {
        let points = episode.entries.iter().flat_map(|entry| match entry {
            Entry::Outcome { path, .. } => path.as_slice(),
            _ => &[],
        });
        paths.push(
            points
                .map(|point| crate::journal::entry::PathPoint { at: round(start + point.at), ..*point })
                .collect::<Vec<_>>(),
        );
    }
    let stride = paths.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_PATH_POINTS).max(1);
    paths.into_iter().filter(|path| !path.is_empty()).map(|path| path.into_iter().step_by(stride).collect()).collect()
}

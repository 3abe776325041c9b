//! The driver's side of a run: keeps the journal, hands out episodes and makes the results.

mod bounds;
mod changes;
mod dry_run;
mod gaps;
mod merge;

pub(super) use bounds::bounded;
pub use merge::read_journal;

use super::episode::Brief;
use super::plan::{budget_left, deadline, focus, plan};
use super::progress::{Tally, share_done};
use super::protocol::{Assignment, Closing, Progress, ReplayResult, Results};
use super::replay::Replay;
use super::scripted::as_test::as_test;
use crate::journal::entry::{Ending, Entry};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::{Episode, FORMAT, Journal};
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::build::{build, reported_cases};
use crate::report::model::Report;
use crate::scene::description::Description;
use crate::scene::flow::{Origin, Status};

/// The page shares its realm with the core, so what it sends is bounded.
const MOST_ENTRIES: usize = 200_000;

#[derive(Debug, thiserror::Error)]
pub enum CampaignError {
    #[error("the page sent an entry for episode {0}, which is not running")]
    NotRunning(usize),
    #[error("the page sent more than {MOST_ENTRIES} entries in one episode")]
    Flooded,
    #[error("{0} has format {1}, and this ghosthand reads format {FORMAT}. Upgrade ghosthand.")]
    NewerJournal(String, u32),
    #[error("{0} ends too soon: it was cut off. Copy it again, or run that shard again.")]
    Truncated(String),
    #[error("{0} is not a journal that ghosthand wrote ({1}).")]
    Damaged(String, serde_json::Error),
    #[error("{0} come from runs with different {1}. Merge only the shards of one run.")]
    Unrelated(String, &'static str),
    #[error("{0} missing, so part of the app is untested.")]
    Missing(String),
    #[error("{0} are both shard {1}. Give each shard once.")]
    Repeated(String, String),
    #[error("there is no journal to merge. Name the report folder of each shard.")]
    NothingToMerge,
}

pub struct Campaign {
    journal: Journal,
    /// The journals that were merged into it, if any.
    parts: Vec<Journal>,
    tally: Tally,
    replay: Option<Replay>,
    /// While there is one, all episodes are its own.
    dry_run: Option<Box<Campaign>>,
}

impl Campaign {
    pub fn new(settings: Settings) -> Self {
        Self::resume(Journal::new(settings))
    }

    /// Carries on with a saved journal.
    pub fn resume(journal: Journal) -> Self {
        Self { tally: Tally::new(&Knowledge::of(&journal)), journal, parts: Vec::new(), replay: None, dry_run: None }
    }

    pub fn replay(replay: Replay) -> Self {
        Self { replay: Some(replay.clone()), ..Self::new(replay.settings) }
    }

    /// Joins the journals of all the shards of a run. Each has a name for messages.
    pub fn merge(journals: Vec<(String, Journal)>) -> Result<Self, CampaignError> {
        merge::check_whole(&journals)?;
        let parts: Vec<_> = journals.into_iter().map(|(_, journal)| journal).collect();
        let first = parts.first().ok_or(CampaignError::NothingToMerge)?;
        let mut joined = Journal::new(Settings { shard: None, ..first.settings.clone() });
        joined.format = parts.iter().map(|part| part.format).fold(FORMAT, u32::min);
        joined.episodes = parts.iter().flat_map(|part| part.episodes.clone()).collect();
        Ok(Self { parts, ..Self::resume(joined) })
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The next episodes, which do not depend on one another. None are left when the run is over.
    pub fn assign(&mut self) -> Vec<Assignment> {
        if let Some((dry_run, episode)) = self.dry_run.as_mut().zip(self.journal.episodes.last_mut()) {
            let assignments = dry_run.assign();
            if !assignments.is_empty() {
                return assignments;
            }
            (episode.entries, self.dry_run) = (dry_run::conclude(dry_run), None);
        }
        let knowledge = Knowledge::of(&self.journal);
        let jobs = match &self.replay {
            Some(replay) if self.journal.episodes.is_empty() => {
                vec![Job::Script { purpose: Purpose::Replay, steps: replay.steps.clone() }]
            }
            Some(_) => Vec::new(),
            None => plan(&self.journal, &knowledge),
        };
        if jobs == [Job::DryRun] {
            let scene = self.describe(&knowledge, &build(&self.journal, &knowledge), false);
            self.dry_run = Some(Box::new(dry_run::start(&self.journal.settings, scene)));
            self.journal.episodes.push(Episode { job: Job::DryRun, entries: Vec::new() });
            return self.assign();
        }
        let seconds_left = budget_left(&self.journal);
        jobs.into_iter().map(|job| self.assignment(job, &knowledge, seconds_left)).collect()
    }

    fn assignment(&mut self, job: Job, knowledge: &Knowledge, seconds_left: f64) -> Assignment {
        let settings = &self.journal.settings;
        let input = match job {
            Job::Explore { input } => input,
            _ => settings
                .input
                .or(knowledge.flows.iter().rev().find_map(|known| Some(known.flow.recipe?.approach.input)))
                .unwrap_or_default(),
        };
        // Drawing is slow, so the view of the scene is taken in a short episode and not in the long first one.
        let pictures = match job.purpose() {
            _ if settings.is_dry => false,
            Some(Purpose::Confirm(_) | Purpose::Tour) => true,
            _ if job.steps().iter().any(Step::needs_pictures) => true,
            Some(Purpose::Agents | Purpose::Disturbances) => !self
                .journal
                .episodes
                .iter()
                .any(|episode| episode.job.spends_budget() && episode.job.purpose().is_some()),
            _ => false,
        };
        let brief = Brief {
            settings: settings.clone(),
            knowledge: knowledge.clone(),
            job: job.clone(),
            input,
            pictures,
            focus: focus(&self.journal, &job),
            seconds_left,
        };
        let assignment = Assignment {
            episode: self.journal.episodes.len() as u32,
            purpose: job.in_words().to_owned(),
            seed: settings.page_seed(),
            sources: crate::motion::posture::Sources::of(input, settings.input),
            session: settings.session,
            enter: settings.enter.clone(),
            load_timeout: settings.load_timeout(),
            deadline: deadline(settings, knowledge, &job).filter(|_| self.replay.is_none()),
            pictures,
            brief: serde_json::to_string(&brief).unwrap_or_default(),
        };
        self.journal.episodes.push(Episode { job, entries: Vec::new() });
        assignment
    }

    pub fn record(&mut self, index: usize, entry: Entry) -> Result<(), CampaignError> {
        if let Some(dry_run) = &mut self.dry_run {
            return dry_run.record(index, entry);
        }
        let episode = self
            .journal
            .episodes
            .get(index)
            .filter(|episode| episode.ending().is_none())
            .ok_or(CampaignError::NotRunning(index))?;
        let entries = match entry {
            Entry::Ended { at, ending } => {
                let at = at.max(episode.seconds());
                let symptom = self.symptom_of(episode, ending).map(|symptom| Entry::Symptom { at, symptom });
                symptom.into_iter().chain([Entry::Ended { at, ending }]).collect()
            }
            _ if episode.entries.len() >= MOST_ENTRIES => return Err(CampaignError::Flooded),
            entry => Vec::from_iter(bounded(entry)),
        };
        entries.iter().for_each(|entry| self.tally.apply(entry));
        self.journal.episodes[index].entries.extend(entries);
        Ok(())
    }

    /// A page that hangs or dies cannot say so itself.
    fn symptom_of(&self, episode: &Episode, ending: Ending) -> Option<Symptom> {
        let (kind, what) = match ending {
            Ending::Hung => (FindingKind::Hang, "A frame never ended"),
            Ending::Crashed => (FindingKind::Crash, "The tab or the browser died"),
            _ => return None,
        };
        let knowledge = Knowledge::of(&self.journal);
        let attempts = episode.attempts();
        let step = attempts.last().map(|&(step, _)| step);
        let flow = match step {
            Some(Step::Perform { flow, .. } | Step::Inspect { flow: Some(flow), .. }) => {
                knowledge.flow(flow).map(|known| &known.flow)
            }
            _ => None,
        };
        let object = flow.and_then(|flow| flow.object.as_deref()).or(step.and_then(Step::object));
        let disturbance = attempts.iter().rev().find_map(|(step, _)| match step {
            Step::Disturb { disturbance, .. } => Some(*disturbance),
            _ => None,
        });
        let message =
            object.map_or_else(|| format!("{what}."), |object| format!("{what} while {object} was being used."));
        Some(Symptom { flow: flow.map(|flow| flow.id.clone()), disturbance, ..Symptom::new(kind, object, message) })
    }

    pub fn progress(&mut self) -> Progress {
        let progress = self.tally.take(self.journal.seconds());
        Progress { done: share_done(&self.journal, &progress), ..progress }
    }

    pub fn replay_result(&self) -> Option<ReplayResult> {
        self.replay.as_ref().map(|replay| replay.result(self.journal.episodes.first()))
    }

    pub fn as_test(&self, app: &str) -> Option<String> {
        self.replay.as_ref().map(|replay| as_test(replay, app))
    }

    pub fn finish(&self, closing: Closing) -> Results {
        let (journal, knowledge) = (&self.journal, &Knowledge::of(&self.journal));
        let mut report = build(journal, knowledge);
        report.agents = crate::agents::roster::Roster::of(&journal.settings).report(journal);
        (report.run.browser, report.run.started_at) = (closing.browser, closing.started_at);
        (report.run.wall_seconds, report.run.interrupted, report.lines) =
            (closing.wall_seconds, closing.interrupted, closing.lines);
        let parts = if self.parts.is_empty() { std::slice::from_ref(journal) } else { &self.parts };
        report.gaps = gaps::gaps(parts, knowledge, &report);
        report.verdict = report.judge();
        let is_cut = gaps::give_reasons(parts, knowledge, &mut report);
        let replays =
            reported_cases(journal, knowledge).into_iter().map(|(case, ..)| Replay::of(journal, knowledge, &case));
        let scene = self.describe(knowledge, &report, is_cut);
        let old = journal.settings.scene.as_ref();
        Results {
            changes: old.map(|old| changes::changes(old, &scene, &report)).unwrap_or_default(),
            shortfall: report.shortfall(),
            replays: replays.map(|replay| serde_json::to_string_pretty(&replay).unwrap_or_default() + "\n").collect(),
            scene: crate::scene::read::write_description(&scene),
            report,
        }
    }

    /// The scene file that this run stands behind.
    fn describe(&self, knowledge: &Knowledge, report: &Report, is_cut: bool) -> Description {
        let settings = &self.journal.settings;
        // A described flow that this run never got to is still expected to work.
        let untried = report.flows.iter().filter(|flow| {
            flow.origin == Origin::Described && matches!(flow.status, Status::Untried | Status::Blocked)
        });
        let untried: std::collections::BTreeSet<_> = untried.map(|flow| &flow.id).collect();
        let stands = |known: &KnownFlow| known.is_dependable() || untried.contains(&known.flow.id);
        // A later run could not get to a flow without what it needs.
        let has_needs = |known: &KnownFlow| {
            known.origin == Origin::Described
                || knowledge.prerequisites(&known.flow.id).iter().filter_map(|id| knowledge.flow(id)).all(stands)
        };
        let mut scene = knowledge.describe(settings.page_seed(), |known| stands(known) && has_needs(known));
        scene.engine = scene.engine.or_else(|| settings.scene.as_ref()?.engine.clone());
        scene
            .objects
            .retain(|object| !report.objects.iter().any(|reported| reported.absent && reported.id == object.id));
        // An item has yet to be fired and fitted, and the last object may have had only some of its approaches.
        let explorations = self.journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. }));
        let last =
            explorations.flat_map(|episode| episode.attempts()).filter_map(|(step, _)| step.object()).next_back();
        let unprobed: std::collections::BTreeSet<_> =
            report.objects.iter().filter(|object| !object.probed).map(|object| &object.id).collect();
        for object in &mut scene.objects {
            let is_unfinished = unprobed.contains(&object.id)
                || knowledge.grab_approach(&object.id).is_some()
                || last == Some(&object.id);
            object.untried = is_cut && is_unfinished && gaps::is_open(settings, &object.id);
        }
        let kept: Vec<_> = scene.flows.iter().map(|flow| flow.id.clone()).collect();
        scene.flows.iter_mut().for_each(|flow| flow.needs.retain(|id| kept.contains(id)));
        scene
    }
}

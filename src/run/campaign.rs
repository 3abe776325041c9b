//! The driver's side of a run: keeps the journal, hands out episodes and makes the results.

use super::episode::Brief;
use super::plan::{budget_left, plan};
use super::progress::Tally;
use super::protocol::{Assignment, Closing, Progress, ReplayResult, Results};
use super::replay::Replay;
use crate::journal::entry::{Ending, Entry};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::{Episode, FORMAT, Journal};
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::build::{build, reported_cases, status};
use crate::scene::flow::{Origin, Status};

/// The page shares its realm with the core, so what it sends is bounded.
const MOST_ENTRIES: usize = 200_000;
const LONGEST_TEXT: usize = 2000;
const MOST_FRAMES: usize = 30;
const LARGEST_PICTURE: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum CampaignError {
    #[error("the page sent an entry for episode {0}, which is not running")]
    NotRunning(usize),
    #[error("the page sent more than {MOST_ENTRIES} entries in one episode")]
    Flooded,
    #[error("this journal has format {0}, and this ghosthand reads format {FORMAT}. Upgrade ghosthand.")]
    NewerJournal(u32),
    #[error("these journals come from runs with different scene files or seeds. Merge only the shards of one run.")]
    Unrelated,
    #[error("there is no journal to merge. Name the report folder of each shard.")]
    NothingToMerge,
}

pub struct Campaign {
    journal: Journal,
    tally: Tally,
    replay: Option<Replay>,
}

impl Campaign {
    pub fn new(settings: Settings) -> Self {
        Self::with(Journal::new(settings))
    }

    fn with(journal: Journal) -> Self {
        Self { tally: Tally::new(&Knowledge::of(&journal)), journal, replay: None }
    }

    pub fn replay(replay: Replay) -> Self {
        Self { replay: Some(replay.clone()), ..Self::new(replay.settings) }
    }

    /// Carries on with one saved journal, or joins those of several shards.
    pub fn resume(journals: Vec<Journal>) -> Result<Self, CampaignError> {
        if let Some(newer) = journals.iter().find(|journal| journal.format > FORMAT) {
            return Err(CampaignError::NewerJournal(newer.format));
        }
        let mut journals = journals.into_iter();
        let mut joined = journals.next().ok_or(CampaignError::NothingToMerge)?;
        for journal in journals {
            if journal.settings.scene != joined.settings.scene || journal.settings.seed() != joined.settings.seed() {
                return Err(CampaignError::Unrelated);
            }
            joined.settings.shard = None;
            joined.episodes.extend(journal.episodes);
        }
        Ok(Self::with(joined))
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The next episodes, which do not depend on one another. None are left when the run is over.
    pub fn assign(&mut self) -> Vec<Assignment> {
        let knowledge = Knowledge::of(&self.journal);
        let jobs = match &self.replay {
            Some(replay) if self.journal.episodes.is_empty() => {
                vec![Job::Script { purpose: Purpose::Replay, steps: replay.steps.clone() }]
            }
            Some(_) => Vec::new(),
            None => plan(&self.journal, &knowledge),
        };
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
            Some(Purpose::Confirm(_)) => true,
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
            seconds_left,
        };
        let assignment = Assignment {
            episode: self.journal.episodes.len() as u32,
            purpose: job.in_words().to_owned(),
            seed: settings.page_seed(),
            sources: crate::motion::player::sources(input, settings.input),
            enter: settings.enter.clone(),
            pictures,
            brief: serde_json::to_string(&brief).unwrap_or_default(),
        };
        self.journal.episodes.push(Episode { job, entries: Vec::new() });
        assignment
    }

    pub fn record(&mut self, index: usize, entry: Entry) -> Result<(), CampaignError> {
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
            Some(Step::Perform { flow, .. }) => knowledge.flow(flow).map(|known| &known.flow),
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
        self.tally.take(self.journal.seconds())
    }

    pub fn replay_result(&self) -> Option<ReplayResult> {
        self.replay.as_ref().map(|replay| replay.result(self.journal.episodes.first()))
    }

    pub fn finish(&self, closing: Closing) -> Results {
        let (journal, knowledge) = (&self.journal, &Knowledge::of(&self.journal));
        let mut report = build(journal, knowledge);
        report.agents = crate::agents::roster::Roster::of(&journal.settings).report(journal);
        (report.run.browser, report.run.started_at) = (closing.browser, closing.started_at);
        (report.run.wall_seconds, report.run.interrupted, report.lines) =
            (closing.wall_seconds, closing.interrupted, closing.lines);
        let replays =
            reported_cases(journal, knowledge).into_iter().map(|(case, ..)| Replay::of(journal, knowledge, &case));
        // A described flow that this run never got to is still expected to work.
        let mut scene = knowledge.describe(journal.settings.page_seed(), |known| {
            known.is_dependable() || known.origin == Origin::Described && status(knowledge, known).0 == Status::Untried
        });
        scene
            .objects
            .retain(|object| !report.objects.iter().any(|reported| reported.absent && reported.id == object.id));
        let kept: Vec<_> = scene.flows.iter().map(|flow| flow.id.clone()).collect();
        scene.flows.iter_mut().for_each(|flow| flow.needs.retain(|id| kept.contains(id)));
        Results {
            replays: replays.map(|replay| serde_json::to_string_pretty(&replay).unwrap_or_default() + "\n").collect(),
            scene: crate::scene::read::write_description(&scene),
            report,
        }
    }
}

fn shorten(text: &mut String) {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., "…");
    }
}

/// The entry cut down to size, or nothing if it cannot be trusted.
fn bounded(mut entry: Entry) -> Option<Entry> {
    match &mut entry {
        Entry::Symptom { symptom, .. } => {
            shorten(&mut symptom.message);
            symptom.stack = None;
            symptom.frames.truncate(MOST_FRAMES);
        }
        Entry::Notice { text } => shorten(text),
        Entry::Entered { page } => shorten(&mut page.title),
        Entry::FailedRequest { request } => shorten(&mut request.url),
        Entry::Picture { picture } => {
            let data =
                picture.data.strip_prefix("data:image/jpeg;base64,").filter(|data| data.len() <= LARGEST_PICTURE)?;
            data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)).then_some(())?;
        }
        _ => {}
    }
    Some(entry)
}

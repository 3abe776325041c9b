//! What a run left untried, and why. It decides whether a run without errors has passed.

use crate::explore::described::share;
use crate::journal::entry::{Ending, Entry};
use crate::journal::job::Job;
use crate::journal::knowledge::Knowledge;
use crate::journal::record::{Episode, Journal};
use crate::journal::settings::{Phase, Settings, Strategy};
use crate::journal::step::Step;
use crate::report::model::{Gap, Left, Report, ReportedFlow};
use crate::run::plan::{MOST_EXPLORATIONS, budget_left, plan};
use crate::scene::flow::{Origin, Status};

/// The sky, the walls and a few ornaments may be most of a small scene.
const MOST_PASSED_OVER: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Budget,
    DefaultBudget,
    Time,
    DefaultTime,
    NeverLoaded,
    Only,
    Postponed,
    Shard,
    Random,
    Input,
    Ignored,
    Blocked,
    Interrupted,
    FailedLoad,
    Navigated,
    Stalled,
    Died,
    TooManyLoads,
    NotPerformed,
    PassedOver,
}

impl Cause {
    /// The reason in words, and whether the user asked for it.
    fn told(self) -> (&'static str, bool) {
        match self {
            Self::Budget => ("the budget ran out", true),
            Self::DefaultBudget => ("the default budget ran out", false),
            Self::Time => ("the time ran out", true),
            Self::DefaultTime => ("the default time ran out; --time gives more", false),
            Self::NeverLoaded => ("the page was never loaded: that takes a budget of 1 s or more", true),
            Self::Only => ("--only leaves out the flows", true),
            Self::Postponed => ("--only does not finish the scene file's exploration; --update does", true),
            Self::Shard => ("they belong to other shards", true),
            Self::Random => ("the strategy is random", true),
            Self::Input => ("they are made for another --input", true),
            Self::Ignored => ("they need an interaction whose failure is ignored", true),
            Self::Blocked => ("they need an interaction that did not work", false),
            Self::Interrupted => ("the run was interrupted", false),
            Self::FailedLoad => ("a load of the page did not get into VR", false),
            Self::Navigated => ("the page reloaded or navigated away", false),
            Self::Stalled => ("the app stopped drawing or left VR", false),
            Self::Died => ("the page froze or crashed", false),
            Self::TooManyLoads => ("exploring reached its limit of page loads", false),
            Self::NotPerformed => ("no attempt at them could be carried through", false),
            Self::PassedOver => ("they were taken for scenery, or look like others that did nothing", false),
        }
    }

    fn gap(self, what: Left, count: usize) -> Gap {
        let (reason, chosen) = self.told();
        Gap { what, count: count as u32, reason: reason.to_owned(), chosen }
    }

    fn of_ending(ending: Option<Ending>, settings: &Settings) -> Option<Self> {
        match ending {
            Some(Ending::Finished | Ending::Spoiled | Ending::Displaced) => None,
            Some(Ending::OutOfBudget) => Some(Self::of_budget(settings)),
            Some(Ending::OutOfTime) => Some(if settings.time.is_some() { Self::Time } else { Self::DefaultTime }),
            Some(Ending::Stalled) => Some(Self::Stalled),
            Some(Ending::Hung | Ending::Crashed) => Some(Self::Died),
            Some(Ending::Navigated) => Some(Self::Navigated),
            Some(Ending::NeverEntered) => Some(Self::FailedLoad),
            Some(Ending::Interrupted) | None => Some(Self::Interrupted),
        }
    }

    fn of_budget(settings: &Settings) -> Self {
        if settings.budget.is_some() { Self::Budget } else { Self::DefaultBudget }
    }
}

/// `parts` are the journals that `report` was made from: one, or one for each shard. Flows come first.
pub fn gaps(parts: &[Journal], knowledge: &Knowledge, report: &Report) -> Vec<Gap> {
    let parts: Vec<_> = parts.iter().map(|journal| Part::of(journal, knowledge)).collect();
    let mut gaps: Vec<Gap> = Vec::new();
    let mut add = |gap: Gap| match gaps.iter_mut().find(|known| known.what == gap.what && known.reason == gap.reason) {
        Some(known) if gap.what == Left::Objects => known.count = known.count.max(gap.count),
        Some(known) => known.count = known.count.saturating_add(gap.count),
        None => gaps.push(gap),
    };
    let explorer = parts.iter().find(|part| part.discovers());
    for flow in report.flows.iter().filter(|flow| matches!(flow.status, Status::Untried | Status::Blocked)) {
        let (what, owner) = match flow.origin {
            Origin::Described => (Left::DescribedFlows, parts.iter().find(|part| part.share.contains(&flow.id))),
            _ => (Left::DeclaredFlows, explorer),
        };
        add(owner.map_or(Cause::Shard, |part| part.cause_for(flow, knowledge, report)).gap(what, 1));
    }
    explorer.into_iter().flat_map(|part| part.targets(report)).for_each(&mut add);
    parts.iter().filter_map(Part::lost_checks).for_each(|cause| add(cause.gap(Left::Checks, 0)));
    // What stopped the exploring has stopped all that follows it too, which goes without saying.
    let told: Vec<_> = gaps.iter().filter(|gap| gap.what != Left::Checks).map(|gap| gap.reason.clone()).collect();
    gaps.retain(|gap| gap.what != Left::Checks || !told.contains(&gap.reason));
    gaps.sort_by_key(|gap| (gap.what, gap.chosen));
    gaps
}

/// Gives each object that was not probed its one reason. Says whether exploring was cut short.
pub fn give_reasons(parts: &[Journal], knowledge: &Knowledge, report: &mut Report) -> bool {
    let explorer = parts.iter().map(|journal| Part::of(journal, knowledge)).find(Part::discovers);
    let cut = explorer.as_ref().map_or(Some(Cause::Shard), Part::unexplored);
    let listed =
        report.probing.untried.iter().flat_map(|group| group.examples.iter().map(move |id| (id, &group.reason)));
    let listed: std::collections::BTreeMap<_, _> = listed.collect();
    for object in report.objects.iter_mut().filter(|object| !object.probed && !object.absent) {
        let reason = match (listed.get(&object.id), cut) {
            _ if !is_open(&parts[0].settings, &object.id) => {
                "the run that wrote the scene file found nothing to do with them"
            }
            (Some(reason), _) => reason.as_str(),
            (None, Some(cause)) => cause.told().0,
            (None, None) => "they were gone or hidden when their turn came",
        };
        object.untried = Some(reason.to_owned());
    }
    cut.is_some()
}

/// No run that wrote the scene file has been through this object.
pub fn is_open(settings: &Settings, id: &str) -> bool {
    let mut explored = settings.scene.iter().filter(|scene| scene.seed.is_some()).flat_map(|scene| &scene.objects);
    !explored.any(|object| object.id == id && !object.untried)
}

/// One journal, and how it came to its end.
struct Part<'a> {
    journal: &'a Journal,
    share: std::collections::BTreeSet<String>,
    explorations: Vec<&'a Episode>,
    /// The job that would have come next, and why it did not.
    stopped: Option<(Job, Cause)>,
}

impl<'a> Part<'a> {
    fn of(journal: &'a Journal, knowledge: &Knowledge) -> Self {
        let mut unlimited = journal.clone();
        unlimited.settings.budget = Some(f64::MAX);
        let next = plan(&unlimited, &Knowledge::of(journal)).into_iter().next();
        let stopped = next.map(|job| match job.spends_budget() && budget_left(journal) < 1.0 {
            true if journal.episodes.is_empty() => (job, Cause::NeverLoaded),
            true => (job, Cause::of_budget(&journal.settings)),
            false if lost_its_last_load(journal) => (job, Cause::FailedLoad),
            false => (job, Cause::Interrupted),
        });
        let explorations = journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. }));
        Self { journal, share: share(&journal.settings, knowledge), explorations: explorations.collect(), stopped }
    }

    fn discovers(&self) -> bool {
        self.journal.settings.shard.is_none_or(|shard| shard.index == 1)
    }

    /// Why exploring did not come to its own end, if it did not.
    fn cut(&self) -> Option<Cause> {
        let settings = &self.journal.settings;
        let last = self.explorations.last().map(|episode| episode.ending());
        match &self.stopped {
            Some((_, Cause::NeverLoaded)) => Some(Cause::NeverLoaded),
            _ if settings.strategy == Strategy::Random => Some(Cause::Random),
            _ if !settings.runs(Phase::Flows) && settings.scene.is_some() => Some(Cause::Only),
            Some((Job::Explore { .. }, cause)) => Some(*cause),
            _ if self.explorations.len() >= MOST_EXPLORATIONS && last != Some(Some(Ending::Finished)) => {
                Cause::of_ending(last?, settings).or(Some(Cause::TooManyLoads))
            }
            _ => Cause::of_ending(last?, settings),
        }
    }

    /// Why objects were left, if any were. Unlike a cut, postponing excuses no described flow.
    fn unexplored(&self) -> Option<Cause> {
        self.cut().or(self.journal.settings.postpones_exploring().then_some(Cause::Postponed))
    }

    fn cause_for(&self, flow: &ReportedFlow, knowledge: &Knowledge, report: &Report) -> Cause {
        let settings = &self.journal.settings;
        let mut chain = knowledge.prerequisites(&flow.id);
        chain.extend(knowledge.flow(&flow.id).and_then(|known| known.flow.grab_id()));
        chain.push(flow.id.clone());
        let open = || report.flows.iter().filter(|link| link.status != Status::Activated && chain.contains(&link.id));
        if flow.status == Status::Blocked {
            let is_ignored = |link: &ReportedFlow| {
                report.findings.iter().any(|finding| finding.ignored.is_some() && finding.concerns(link))
            };
            return if open().any(is_ignored) { Cause::Ignored } else { Cause::Blocked };
        }
        let made_for = |link: &ReportedFlow| link.recipe.map(|recipe| recipe.approach.input).unwrap_or_default();
        let wants_other_input = settings.input.is_some_and(|input| open().any(|link| made_for(link) != input));
        // The scene may have ended under each attempt at it, though exploring went on to its end.
        let lost = self.explorations.iter().rev().find_map(|episode| {
            let Some((Step::Perform { flow: cut_in, .. }, _)) = episode.attempts().pop() else { return None };
            Cause::of_ending(episode.ending(), settings).filter(|_| open().any(|link| link.id == *cut_in))
        });
        lost.or(self.cut()).or(wants_other_input.then_some(Cause::Input)).unwrap_or(Cause::NotPerformed)
    }

    /// The likely targets that the explorer says it left or, where it was cut off before it could, all that it had
    /// not got to.
    fn targets(&self, report: &Report) -> Vec<Gap> {
        let settings = &self.journal.settings;
        let cut = self.unexplored();
        let likely = report.probing.untried.iter().filter(|untried| untried.likely);
        let mut gaps: Vec<_> = likely
            .map(|untried| Gap {
                what: Left::Objects,
                count: untried.count,
                reason: untried.reason.clone(),
                chosen: false,
            })
            .collect();
        // The objects of a scene file that a run wrote have been through all this before.
        let is_explored = settings.scene.as_ref().is_some_and(|scene| scene.seed.is_some());
        let open: Vec<_> =
            report.objects.iter().filter(|object| !object.absent && is_open(settings, &object.id)).collect();
        let unprobed = open.iter().filter(|object| !object.probed).count();
        let has_looked = self.journal.entries().any(|entry| matches!(entry, Entry::Entered { .. }));
        match cut {
            Some(cause) if !has_looked && (!is_explored || self.share.is_empty()) => gaps.push(cause.gap(Left::App, 0)),
            Some(cause) if unprobed > 0 => gaps.insert(0, cause.gap(Left::Objects, unprobed)),
            Some(cause) if !is_explored || !open.is_empty() => gaps.push(cause.gap(Left::Probes, 0)),
            // None of them is likely, but a guess that covers most of the scene is too much to pass on.
            None if gaps.is_empty() && unprobed > MOST_PASSED_OVER.max(report.objects.len() / 2) => {
                gaps.push(Cause::PassedOver.gap(Left::Objects, unprobed));
            }
            _ => {}
        }
        gaps
    }

    /// Why some of what follows the exploring was not done.
    fn lost_checks(&self) -> Option<Cause> {
        let (episodes, settings) = (&self.journal.episodes, &self.journal.settings);
        let lost = episodes.iter().enumerate().find_map(|(index, episode)| {
            let ending = episode.ending();
            // An episode that an attempt ended is followed by one for its other steps.
            let is_lost = matches!(
                ending,
                None | Some(Ending::NeverEntered | Ending::Interrupted | Ending::OutOfBudget | Ending::OutOfTime)
            ) || ending == Some(Ending::Navigated) && episode.attempts().is_empty();
            let is_made_up = episodes[index + 1..].iter().any(|later| later.job == episode.job);
            let is_check = !matches!(episode.job, Job::Explore { .. });
            Cause::of_ending(ending, settings).filter(|_| is_check && is_lost && !is_made_up)
        });
        let stopped = self.stopped.as_ref().map(|&(_, cause)| cause);
        let gave_up = lost_its_last_load(self.journal).then_some(Cause::FailedLoad);
        lost.or(stopped).or(gave_up).filter(|_| settings.strategy == Strategy::Graph)
    }
}

fn lost_its_last_load(journal: &Journal) -> bool {
    let mut endings = journal.episodes.iter().rev().filter_map(Episode::ending);
    endings.find(|&ending| ending != Ending::Interrupted) == Some(Ending::NeverEntered)
}

//! Decides from the journal alone which episodes come next.

use super::shrink::next_try;
use super::{checks, inspections, needs};
use crate::agents::disturbances::undisturbed;
use crate::explore::agenda::has_due_flows;
use crate::explore::described::is_due_in;
use crate::journal::entry::{Ending, Entry, Verdict};
use crate::journal::findings::{Case, cases};
use crate::journal::job::{Job, Purpose, Round};
use crate::journal::knowledge::{Knowledge, KnownFlow, may_unlock};
use crate::journal::reason::Reason;
use crate::journal::record::{Episode, Journal};
use crate::journal::settings::{Phase, Settings, Strategy};
use crate::journal::step::Step;
use crate::journal::symptom::FindingKind;
use crate::report::places::place_pictures;
use crate::scene::flow::Input;

/// The budget of a run that names none: an hour in the headset.
pub const DEFAULT_BUDGET_SECONDS: f64 = 3600.0;
/// The paper's ten minutes.
const DEFAULT_RANDOM_SECONDS: f64 = 600.0;
/// The shares of `--time` by which exploring ends, flows are performed and their needs learned, and the report is begun.
const TIME_SHARES: (f64, f64, f64) = (0.5, 0.75, 0.95);
const FEW_FLOWS: usize = 3;
pub const MOST_EXPLORATIONS: usize = 40;
/// Page loads for one round of rehearsal.
const MOST_REHEARSALS: usize = 16;
const MOST_DRY_RUNS: usize = 3;
const MOST_TOURS: usize = 3;
/// Past these many, findings are reported as warnings without a confirmation.
const MOST_CONFIRMED_ERRORS: usize = 30;
const MOST_CONFIRMED_WARNINGS: usize = 6;

pub fn budget_left(journal: &Journal) -> f64 {
    let spent: f64 = journal.episodes.iter().filter(|episode| episode.job.spends_budget()).map(Episode::seconds).sum();
    let default =
        if journal.settings.strategy == Strategy::Random { DEFAULT_RANDOM_SECONDS } else { DEFAULT_BUDGET_SECONDS };
    journal.settings.budget.unwrap_or(default) - spent
}

/// Wall seconds into the run by which a job must end. What is found is worth little until it has been confirmed, so
/// exploring gets only a share.
pub fn deadline(settings: &Settings, knowledge: &Knowledge, job: &Job) -> Option<f64> {
    let share = match job {
        _ if settings.is_dry => TIME_SHARES.2,
        Job::Explore { .. } if has_due_flows(settings, knowledge) => TIME_SHARES.1,
        // A whole scene has given next to nothing, so there will be little to confirm.
        Job::Explore { .. } if knowledge.page.is_some() && knowledge.flows.len() < FEW_FLOWS => TIME_SHARES.1,
        Job::Explore { .. } => TIME_SHARES.0,
        _ if learns_needs(job) => TIME_SHARES.1,
        _ => TIME_SHARES.2,
    };
    settings.time_limit().map(|seconds| seconds * share)
}

fn learns_needs(job: &Job) -> bool {
    matches!(job, Job::Review { .. }) || matches!(job.purpose(), Some(Purpose::Needs(_)))
}

/// The jobs of the first stage that has any. They are independent, so the number of workers changes nothing.
pub fn plan(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let never_entered =
        journal.episodes.iter().filter(|episode| episode.ending() == Some(Ending::NeverEntered)).count();
    let late = journal.episodes.iter().filter(|episode| episode.ending() == Some(Ending::OutOfTime));
    let late: Vec<_> = late.map(|episode| &episode.job).filter(|job| !matches!(job, Job::Explore { .. })).collect();
    if never_entered >= 3 || !late.iter().all(|job| learns_needs(job)) {
        return Vec::new();
    }
    let stages = [
        random,
        exploration,
        needs::reviews,
        needs::isolations,
        second_look,
        confirmations,
        rehearsals,
        dry_runs,
        inspections::jobs,
        checks::agents_and_disturbances,
        tours,
    ];
    let affordable =
        |job: &Job| (!job.spends_budget() || budget_left(journal) >= 1.0) && (late.is_empty() || !learns_needs(job));
    let mut batches =
        stages.iter().map(|stage| stage(journal, knowledge).into_iter().filter(affordable).collect::<Vec<_>>());
    batches.find(|jobs| !jobs.is_empty()).unwrap_or_default()
}

fn random(journal: &Journal, _: &Knowledge) -> Vec<Job> {
    let earlier = journal.episodes_for(&Purpose::Random);
    let over = earlier.len() >= MOST_EXPLORATIONS
        || earlier.last().is_some_and(|last| last.ending() == Some(Ending::Finished));
    let step = Step::Wander {
        seconds: budget_left(journal) as u32,
        seed: journal.settings.seed().wrapping_mul(1000).wrapping_add(earlier.len() as u32),
    };
    Vec::from_iter(
        (journal.settings.strategy == Strategy::Random && !over)
            .then(|| Job::Script { purpose: Purpose::Random, steps: vec![step] }),
    )
}

fn exploration(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let settings = &journal.settings;
    // The later phases work on known flows, so without a scene file those must be found first.
    if !settings.runs(Phase::Flows) && (settings.scene.is_some() || settings.strategy == Strategy::Random) {
        return Vec::new();
    }
    let earlier: Vec<_> =
        journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Explore { .. })).collect();
    let Some((&last, before)) = earlier.split_last() else {
        let described = knowledge.flows.iter().find_map(|known| Some(known.flow.recipe?.approach.input));
        return vec![Job::Explore { input: settings.input.or(described).unwrap_or_default() }];
    };
    let (Job::Explore { input }, false) = (&last.job, last.ending() == Some(Ending::OutOfTime)) else {
        return Vec::new();
    };
    let input = *input;
    // An attempt that could not be made is owed another, and the rest of the agenda waits behind that.
    let made = before
        .iter()
        .flat_map(|episode| episode.attempts())
        .filter(|&(_, verdict)| verdict != Some(Verdict::NotJudged));
    let made: Vec<_> = made.map(|(step, _)| step).collect();
    let seen_before = |step: &Step| made.contains(&step);
    let is_redo = |step: &Step| matches!(step, Step::Perform { thorough: false, .. });
    let got_further = last.attempts().iter().any(|&(step, _)| !is_redo(step) && !seen_before(step));
    let cut_short = matches!(
        last.ending(),
        Some(Ending::Crashed | Ending::Hung | Ending::Stalled | Ending::Displaced | Ending::Navigated)
    );
    let first_setback = cut_short && before.last().is_none_or(|previous| previous.ending() != last.ending());
    let unfinished = last.ending() != Some(Ending::Finished) && (got_further || first_setback);
    // A confirmation may have shown that a flow works after all, which frees those that need it.
    let freed =
        has_due_flows(settings, knowledge) && journal.episodes.last().is_some_and(|latest| !std::ptr::eq(latest, last));
    let next = if unfinished || freed && got_further { Some(input) } else { other_input(journal, knowledge, input) };
    Vec::from_iter(next.filter(|_| earlier.len() < MOST_EXPLORATIONS).map(|input| Job::Explore { input }))
}

fn other_input(journal: &Journal, knowledge: &Knowledge, used: Input) -> Option<Input> {
    let untried =
        |input: Input| input != used && journal.episodes.iter().all(|episode| episode.job != Job::Explore { input });
    knowledge.other_inputs().into_iter().find(|&input| journal.settings.leaves_input_free() && untried(input))
}

/// An object whose answer has turned out to be a coincidence was spared approaches that it is now owed.
fn second_look(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let is_exploration = |episode: &Episode| matches!(episode.job, Job::Explore { .. });
    let first_isolation =
        journal.episodes.iter().position(|episode| matches!(episode.job.purpose(), Some(Purpose::Needs(_))));
    let (before, since) = journal.episodes.split_at(first_isolation.unwrap_or(0));
    let has_misled = |episode: &Episode| match episode.job.purpose() {
        Some(Purpose::Needs(id)) => knowledge
            .flow(id)
            .is_some_and(|known| known.is_refuted() && known.is_prompt() && known.flow.object.is_some()),
        _ => false,
    };
    let is_due = since.iter().any(has_misled) && !since.iter().any(is_exploration);
    let is_due = is_due && before.iter().all(|episode| episode.ending() != Some(Ending::OutOfTime));
    Vec::from_iter(before.iter().rfind(|episode| is_due && is_exploration(episode)).map(|last| last.job.clone()))
}

/// Once anything is new or out of date, all flows are rehearsed, since each meets the scene as those before it left it.
fn rehearsals(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let open = || knowledge.flows.iter().filter(|known| known.is_dependable() && known.is_open_to_learning());
    let is_wanted = |&round: &Round| {
        let earlier: Vec<_> =
            journal.episodes.iter().filter(|episode| episode.job == Job::Rehearse { round }).collect();
        let is_left = |known: &KnownFlow| match round {
            Round::Learn => known.outdated,
            Round::Same => true,
            Round::Varied => {
                known.sightings.is_in_doubt() || knowledge.lays_out(&known.flow) && known.sightings.has_unvaried_value()
            }
        };
        journal.settings.strategy == Strategy::Graph
            && earlier.len() < MOST_REHEARSALS
            && earlier.last().is_none_or(|last| !last.attempts().is_empty())
            && open().any(|known| is_left(known) && !known.rounds.contains(&round))
            && knowledge.flows.iter().any(|known| is_due_in(round, knowledge, known))
    };
    Vec::from_iter(
        [Round::Learn, Round::Same, Round::Varied].into_iter().find(is_wanted).map(|round| Job::Rehearse { round }),
    )
}

/// One follows another until nothing more is withdrawn. A shard's scene file is only a part of the one to come.
fn dry_runs(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let earlier: Vec<_> = journal.episodes.iter().filter(|episode| episode.job == Job::DryRun).collect();
    let has_withdrawn = |last: &&Episode| last.entries.iter().any(|entry| matches!(entry, Entry::Withdrawn { .. }));
    let mut rehearsed = knowledge.flows.iter().filter(|known| known.is_open_to_learning() && !known.rounds.is_empty());
    let is_due = journal.settings.shard.is_none()
        && earlier.len() < MOST_DRY_RUNS
        && earlier.last().is_none_or(has_withdrawn)
        && rehearsed.any(|known| !known.is_dependable() || !known.sightings.is_as_rehearsed());
    Vec::from_iter(is_due.then_some(Job::DryRun))
}

/// Pictures are for a whole run's report, and one that only checks flows is meant to be quick.
fn tours(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let (earlier, pictured) = (journal.episodes_for(&Purpose::Tour), place_pictures(journal));
    let is_left =
        |door: &String| !pictured.contains_key(door) && knowledge.flow(door).is_some_and(KnownFlow::is_dependable);
    let steps: Vec<_> =
        knowledge.doors().into_iter().filter(is_left).map(|flow| Step::Perform { flow, thorough: false }).collect();
    let is_due = journal.settings.runs(Phase::Agents)
        && !steps.is_empty()
        && earlier.len() < MOST_TOURS
        && earlier.iter().all(|episode| episode.job.steps() != steps);
    Vec::from_iter(is_due.then_some(Job::Script { purpose: Purpose::Tour, steps }))
}

/// What the pictures of a confirmation are to show: for a broken promise, the thing that should have changed.
pub fn focus(journal: &Journal, job: &Job) -> Option<String> {
    let Some(Purpose::Confirm(key)) = job.purpose() else { return None };
    cases(journal).into_iter().find(|case| case.key == *key)?.first.symptom.about.clone()
}

fn confirmations(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let (errors, warnings): (Vec<_>, Vec<_>) = cases(journal).into_iter().partition(Case::would_be_error);
    let chosen = errors.iter().take(MOST_CONFIRMED_ERRORS).chain(warnings.iter().take(MOST_CONFIRMED_WARNINGS));
    // A throw is the app's fault whatever a scene file says.
    let matters =
        |case: &&Case| !journal.settings.is_dry || case.would_be_error() && !case.first.symptom.is_self_evident();
    chosen.filter(matters).filter_map(|case| confirmation(knowledge, case)).collect()
}

fn confirmation(knowledge: &Knowledge, case: &Case) -> Option<Job> {
    let is_disturbance = |step: &Step| matches!(step, Step::Disturb { .. });
    let best = case.shortest.map(|sighting| sighting.episode.job.steps());
    if case.first.symptom.kind == FindingKind::StopsWorking
        && let Some(best) = best
    {
        let steps = undisturbed(knowledge, best);
        return case
            .undisturbed
            .is_empty()
            .then(|| Job::Script { purpose: Purpose::Undisturbed(case.key.clone()), steps });
    }
    let steps = next_try(&case.confirmations, openings(knowledge, case), best, is_disturbance)?;
    Some(Job::Script { purpose: Purpose::Confirm(case.key.clone()), steps })
}

/// The ways to bring a symptom about again, shortest first.
fn openings(knowledge: &Knowledge, case: &Case) -> Vec<Vec<Step>> {
    let (symptom, steps) = (case.first.symptom, case.first.steps().into_iter().cloned().collect::<Vec<_>>());
    let Some((last, before)) = steps.split_last() else { return vec![Vec::new()] };
    let disturbance = before
        .iter()
        .rev()
        .find(|step| matches!(step, Step::Disturb { .. }))
        .filter(|_| !matches!(last, Step::Disturb { .. }));
    let ending_in_last = |steps: Vec<&Step>| steps.into_iter().chain([last]).cloned().collect::<Vec<_>>();
    if symptom.kind == FindingKind::StopsWorking {
        let works_once =
            matches!(last, Step::Perform { flow, .. } if knowledge.flow(flow).is_some_and(|known| known.flow.once));
        return vec![ending_in_last((!works_once).then_some(last).into_iter().chain(disturbance).collect())];
    }
    // An oracle's finding must show with its needs alone, or it is only the consequence of something else.
    let mut openings = vec![vec![last.clone()]];
    if !symptom.is_self_evident() {
        // A value is promised from one state, which the flows before it may have brought about.
        let reasons =
            case.confirmations.iter().take(1).flat_map(|episode| &episode.entries).flat_map(|entry| match entry {
                Entry::Outcome { reasons, .. } => reasons.as_slice(),
                _ => &[],
            });
        let was_skipped = reasons.into_iter().any(|reason| matches!(reason, Reason::Skipped { .. }));
        openings.extend((symptom.kind == FindingKind::WrongEffect && was_skipped).then_some(steps));
        return openings;
    }
    let mut done = Vec::new();
    for entry in case.first.history() {
        if let Entry::Activated { flow, .. } = entry
            && knowledge.flow(&flow.id).is_some_and(|known| may_unlock(&known.flow))
        {
            let step = Step::Perform { flow: flow.id.clone(), thorough: false };
            done.extend((!done.contains(&step)).then_some(step));
        }
    }
    openings.extend(disturbance.map(|disturbance| ending_in_last(vec![disturbance])));
    openings.extend(before.last().map(|previous| ending_in_last(vec![previous])));
    openings.extend([ending_in_last(done.iter().collect()), steps.clone()]);
    openings
}

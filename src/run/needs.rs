//! Plans the episodes that learn what each flow needs.

use super::review;
use super::shrink::next_try;
use crate::journal::entry::{Ending, Entry};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::{Knowledge, KnownFlow, may_unlock};
use crate::journal::reason::Reason;
use crate::journal::record::{Episode, Journal};
use crate::journal::step::Step;
use crate::scene::flow::{Change, Origin};

/// Page loads for the review of one place, and of all.
const MOST_REVIEWS: (usize, usize) = (4, 24);
/// Past these many page loads, a flow whose needs are still open is reported but not relied on.
const MOST_ISOLATIONS: usize = 40;
/// A try in which a need did not work says nothing of the flow, and is made again this often.
const MOST_UNMET: usize = 2;

/// It has failed in a fresh scene, so what lies behind it must wait until its own needs are known.
fn is_in_question(knowledge: &Knowledge, known: &KnownFlow) -> bool {
    !known.settled && known.reviewed && knowledge.is_passage(&known.flow)
}

pub fn reviews(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let all: Vec<_> = journal.episodes.iter().filter(|episode| matches!(episode.job, Job::Review { .. })).collect();
    let is_reachable = |door: &Option<String>| {
        let way = door.iter().flat_map(|door| knowledge.prerequisites(door).into_iter().chain([door.clone()]));
        !way.filter_map(|id| knowledge.flow(&id)).any(|known| is_in_question(knowledge, known))
    };
    let is_due = |job: &Job| {
        let earlier: Vec<_> = all.iter().filter(|episode| episode.job == *job).collect();
        let mut since = journal.episodes.iter().rev().take_while(|episode| episode.job != *job);
        earlier.len() < MOST_REVIEWS.0
            && match earlier.last().and_then(|last| last.ending()) {
                Some(Ending::Finished) => false,
                // Its door did not open, and will not until more is known of what that needs.
                Some(Ending::Spoiled) => since.any(|episode| matches!(episode.job.purpose(), Some(Purpose::Needs(_)))),
                _ => true,
            }
    };
    let jobs = review::doors(knowledge).into_iter().filter(is_reachable).map(|door| Job::Review { door });
    jobs.filter(is_due).take(MOST_REVIEWS.1.saturating_sub(all.len())).collect()
}

fn purpose(known: &KnownFlow) -> Purpose {
    Purpose::Needs(known.flow.id.clone())
}

/// The episodes that were given to a flow since it was last found.
fn tries<'a>(journal: &'a Journal, known: &KnownFlow) -> Vec<&'a Episode> {
    let (purpose, since) = (purpose(known), journal.timeline().filter(|&(start, _)| start >= known.found_at));
    since.map(|(_, episode)| episode).filter(|episode| episode.job.purpose() == Some(&purpose)).collect()
}

fn was_unmet(episode: &Episode) -> bool {
    let last = episode.entries.iter().rfind(|entry| matches!(entry, Entry::Outcome { .. }));
    matches!(last, Some(Entry::Outcome { reasons, .. }) if matches!(reasons[..], [Reason::Unmet { .. }]))
}

/// Tries each flow whose needs are still open alone in a fresh scene, with more and then fewer flows before it.
pub fn isolations(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let is_open = |known: &&KnownFlow| {
        known.activated_at.is_some()
            && (!known.settled || rivals(knowledge, known).next().is_some() || !tries(journal, known).is_empty())
    };
    let open = knowledge.flows.iter().filter(is_open).map(|known| (known, tries(journal, known)));
    let open: Vec<_> = open
        .filter_map(|(known, tried)| Some((known, next_steps(knowledge, known, &tried)?, tried.is_empty())))
        .collect();
    let is_waiting = |known: &KnownFlow| {
        let needs = knowledge.prerequisites(&known.flow.id);
        open.iter().any(|(need, _, is_untried)| {
            needs.contains(&need.flow.id) && (!is_untried || is_in_question(knowledge, need))
        })
    };
    let mut ready: Vec<_> = open.iter().filter(|(known, ..)| !is_waiting(known)).collect();
    // Time may run out, and a late answer that came once is the least likely to be borne out.
    ready.sort_by_key(|(known, _, is_untried)| (!is_untried, !known.is_believed()));
    // Confirming the end of a chain confirms its links on the way.
    let is_link = |known: &KnownFlow| {
        let leads_to = |other: &KnownFlow| {
            knowledge.prerequisites(&other.flow.id).contains(&known.flow.id)
                || other.flow.grab_id().as_ref() == Some(&known.flow.id)
        };
        ready.iter().any(|(other, _, is_untried)| !other.settled && *is_untried && leads_to(other))
    };
    let spent =
        journal.episodes.iter().filter(|episode| matches!(episode.job.purpose(), Some(Purpose::Needs(_)))).count();
    let jobs = ready.iter().filter(|(known, ..)| !is_link(known));
    let jobs = jobs.map(|(known, steps, _)| Job::Script { purpose: purpose(known), steps: steps.clone() });
    jobs.take(MOST_ISOLATIONS.saturating_sub(spent)).collect()
}

fn next_steps(knowledge: &Knowledge, known: &KnownFlow, tried: &[&Episode]) -> Option<Vec<Step>> {
    let is_forgiven = tried.iter().filter(|episode| was_unmet(episode)).count() < MOST_UNMET;
    let tried: Vec<_> = tried.iter().copied().filter(|episode| !is_forgiven || !was_unmet(episode)).collect();
    let perform = |known: &KnownFlow| Step::Perform { flow: known.flow.id.clone(), thorough: false };
    let earlier = knowledge.flows.iter().take_while(|other| other.flow.id != known.flow.id);
    let earlier = earlier.filter(|other| other.works() && !other.fatal && may_unlock(&other.flow));
    let after_rival = rivals(knowledge, known).take(2).map(|rival| vec![perform(rival), perform(known)]);
    // The player goes through passages as each step needs, so they are only listed when nothing else has helped.
    let in_places = earlier.clone().filter(|other| !knowledge.is_passage(&other.flow));
    let openings = std::iter::once(vec![perform(known)])
        .chain(after_rival)
        .chain([in_places.chain([known]).map(perform).collect(), earlier.chain([known]).map(perform).collect()]);
    let successes = tried.iter().filter(|episode| episode.activated(&known.flow.id)).map(|episode| episode.job.steps());
    next_try(&tried, openings.collect(), successes.min_by_key(|steps| steps.len()), |_| false)
}

/// The other presses that change what this one does, as radio buttons do. Any of them may be what lets it
/// show an effect, which a review cannot tell.
fn rivals<'a>(knowledge: &'a Knowledge, known: &'a KnownFlow) -> impl Iterator<Item = &'a KnownFlow> {
    let is_press = |known: &KnownFlow| known.flow.kind.is_press() && !known.fatal && !known.flow.ends_scene();
    let lasting = |known: &'a KnownFlow| {
        let effects = known.flow.effects.iter().filter(|effect| !effect.passing && effect.change != Change::Spawn);
        // Every door of a room takes the same things away.
        effects.filter(|effect| !known.flow.hides.contains(&effect.object))
    };
    let others = knowledge
        .flows
        .iter()
        .filter(move |other| known.origin != Origin::Described && is_press(known) && other.flow.id != known.flow.id);
    others.filter(move |other| {
        is_press(other) && other.works() && lasting(other).any(|effect| lasting(known).any(|own| own.is_like(effect)))
    })
}

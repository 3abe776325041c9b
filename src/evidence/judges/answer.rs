//! Did the app answer an input? Asked of one about which nothing is known, and of one that is known to do something.

use super::chance::{Trail, has_one_of, trails};
use super::sieve::{MOST_REASONS, Question};
use crate::journal::entry::Delay;
use crate::journal::reason::Reason;
use crate::motion::posture::JUMP_METRES;
use crate::motion::recording::{Event, Recording, effects};
use crate::scene::effect::{Change, Effect};
use crate::scene::flow::{Button, Kind};
use crate::scene::naming::{family, hash};

/// By then, what is not beyond chance never will be. It is odd, so that a switch is left on.
const MOST_TRIALS: usize = 9;
/// A control that does something new at each press is followed through this many.
pub const MOST_STATES: usize = 5;
/// An effect that comes within this many seconds of when it used to is on time.
const ON_TIME_SECONDS: f64 = 0.3;

pub enum Decision {
    Answered(Answer),
    Nothing(Vec<Reason>),
    /// The input is to be made once more.
    Again,
}

pub struct Answer {
    /// The effects of each press in turn, until they repeat; never empty.
    pub states: Vec<Vec<Effect>>,
    /// What lasted did not come again.
    pub once: bool,
    /// It is short of proof, and a fresh scene must bring it after one of these delays again.
    pub claim: Option<Vec<Delay>>,
    pub reasons: Vec<Reason>,
}

/// What a known flow is held to.
#[derive(Clone, Copy, Default)]
pub struct Expectation<'a> {
    /// With none, any answer will do.
    pub effects: &'a [Effect],
    pub claim: Option<&'a [Delay]>,
    /// It works once in a scene.
    pub once: bool,
    /// The effects say when they come. Those of a format 1 file do not, and may be noise or out of date, so another
    /// lasting change will do in their place.
    pub is_exact: bool,
}

fn follow<'a>(question: &Question, trials: &'a [Recording]) -> (Vec<Trail<'a>>, Vec<Reason>) {
    let question = Question { expected: &question.expected_after(&trials[0]), ..*question };
    let (counted, reasons): (Vec<_>, Vec<_>) = trials
        .iter()
        .map(|recording| {
            let (counted, reasons) = question.sift(recording);
            ((recording, counted), reasons)
        })
        .unzip();
    (trails(&counted, question.kind.is_aimless()), reasons.into_iter().next().unwrap_or_default())
}

fn bare(trail: &Trail) -> Effect {
    Effect { from: None, to: None, ..trail.first().effect.clone() }
}

fn in_favour<'a>(trails: impl IntoIterator<Item = &'a Trail<'a>>) -> Vec<Reason> {
    let reason = |trail: &Trail| Reason::Answered { effect: bare(trail), times: trail.sightings.len() as u32 };
    trails.into_iter().take(MOST_REASONS).map(reason).collect()
}

/// The effects of one trial, as far as some trails have them.
fn state(question: &Question, recording: &Recording, kept: &[&Trail], expected: &[Effect]) -> Vec<Effect> {
    let sighted: Vec<_> =
        kept.iter().flat_map(|trail| &trail.sightings).filter(|(own, _)| std::ptr::eq(*own, recording)).collect();
    let names: std::collections::BTreeSet<_> = sighted.iter().map(|(_, event)| family(&event.effect.object)).collect();
    let is_kept = |event: &&Event| {
        names.contains(family(&event.effect.object))
            && sighted.iter().any(|(_, seen)| {
                seen.effect.is_like(&event.effect)
                    || question.kind.is_aimless() && seen.effect.change == event.effect.change
            })
    };
    let sighted_effects: Vec<_> = sighted.iter().map(|(_, event)| event.effect.clone()).collect();
    effects(
        Question { expected: &sighted_effects, ..*question }.sift(recording).0.into_iter().filter(is_kept),
        expected,
    )
}

/// A first trial may hold the button and then tap it, or meet a timer, so the last tells best how long an answer takes.
fn timed(mut effects: Vec<Effect>, trails: &[&Trail]) -> Vec<Effect> {
    for effect in &mut effects {
        let trail = trails.iter().find(|trail| trail.first().effect.is_like(effect));
        let sightings = trail.map_or(&[][..], |trail| &trail.sightings);
        effect.after = sightings.last().map_or(effect.after, |(_, event)| event.effect.after);
        effect.unprompted = sightings.iter().any(|(_, event)| event.effect.unprompted);
    }
    effects
}

/// A hash of all that a trial has left changed, or nothing if it left all as it was.
fn outcome(trails: &[Trail], recording: &Recording) -> Option<u32> {
    // A late change that came once may be a timer's.
    let believed = trails
        .iter()
        .filter(|trail| trail.is_credible() && trail.is_promising() && (trail.is_prompt() || trail.has_repeated()));
    let sighted = believed.flat_map(|trail| &trail.sightings).filter(|(own, _)| std::ptr::eq(*own, recording));
    let lasting = sighted.map(|(_, event)| event).filter(|event| !event.effect.passing);
    let each =
        lasting.map(|event| hash(&format!("{} {} {}", family(&event.effect.object), event.effect.change, event.state)));
    each.collect::<std::collections::BTreeSet<_>>().into_iter().reduce(u32::wrapping_add)
}

/// Judges the trials of an input about which nothing is known. With `may_repeat` unset, it must decide.
pub fn discover(question: &Question, trials: &[Recording], may_repeat: bool) -> Decision {
    let (all, mut reasons) = follow(question, trials);
    let evidence: Vec<_> = all.iter().filter(|trail| question.is_evidence(trail.first())).collect();
    let is_proven = evidence.iter().any(|trail| trail.is_beyond_chance());
    let last = trials.len() - 1;
    // A tap may do what the hold before it did not.
    let is_live = |trail: &&Trail| {
        trail.latest == last
            && trail.is_promising()
            && (last <= 1 && trail.is_prompt() || last == 0 || trail.has_repeated())
    };
    let outcomes: Vec<_> = trials.iter().map(|recording| outcome(&all, recording)).collect();
    let opening = outcomes.iter().take(2).position(Option::is_some).unwrap_or(0);
    let presses = trials.len() - opening;
    let is_midway = outcomes[last].is_some()
        && !question.recurs
        && question.kind != Kind::Place
        && (presses == 1 || outcomes[last] != outcomes[opening])
        && (presses < MOST_STATES || presses.is_multiple_of(2));
    // A flash may be proven long before what the press is for, if a timer does that too.
    let is_open = |trail: &&Trail| {
        is_live(trail)
            && !trail.is_beyond_chance()
            && !(is_proven && (trail.first().rate.is_quiet || trail.first().effect.passing))
    };
    if may_repeat && (is_proven && is_midway || trials.len() < MOST_TRIALS && evidence.iter().any(is_open)) {
        return Decision::Again;
    }
    let (kept, dropped): (Vec<_>, Vec<_>) = all.iter().partition(|trail| {
        trail.is_beyond_chance()
            || trail.is_suspect()
            || is_proven && trail.is_prompt() && trail.is_credible() && trail.first().effect.passing
    });
    let is_from_opening = |trail: &&&Trail| trail.sightings.iter().any(|(own, _)| std::ptr::eq(*own, &trials[opening]));
    let opened: Vec<_> =
        kept.iter().filter(is_from_opening).copied().filter(|trail| question.is_evidence(trail.first())).collect();
    if opened.is_empty() {
        let against = |trail: &Trail| match trail.first().rate.is_quiet && !trail.has_repeated() {
            true => Reason::NotRepeated { effect: bare(trail) },
            false => Reason::ByItself { effect: bare(trail) },
        };
        reasons.splice(0..0, dropped.into_iter().filter(|trail| trail.first().effect.is_evidence()).map(against));
        reasons.truncate(MOST_REASONS);
        return Decision::Nothing(reasons);
    }
    let is_new = |&trial: &usize| {
        trial == opening
            || is_proven && outcomes[trial].is_some() && !outcomes[opening..trial].contains(&outcomes[trial])
    };
    let states = (opening..trials.len())
        .take_while(is_new)
        .take(MOST_STATES)
        .map(|trial| state(question, &trials[trial], &kept, &[]));
    // A late change that came once may be a timer's, so it does not decide whether the flow repeats.
    let mut lasting = opened
        .iter()
        .filter(|trail| !trail.first().effect.passing && (trail.is_prompt() || trail.has_repeated()))
        .peekable();
    let once = !is_proven || lasting.peek().is_some() && !lasting.any(|trail| trail.has_repeated());
    let delays_of = |trail: &&Trail| -> Vec<_> {
        let effect = trail.first().effect.mark();
        trail.sightings[0].0.delays(trail.first()).map(|delay| Delay { effect, ..delay }).collect()
    };
    let delays = || opened.iter().flat_map(delays_of).take(4 * MOST_REASONS).collect();
    let reasons = match is_proven {
        true => in_favour(evidence.iter().copied().filter(|trail| trail.is_beyond_chance())),
        false => opened.iter().take(MOST_REASONS).map(|trail| Reason::CameOnce { effect: bare(trail) }).collect(),
    };
    let states = states.map(|effects| timed(effects, &kept)).collect();
    Decision::Answered(Answer { states, once, claim: (!is_proven).then(delays), reasons })
}

/// Judges the trials of a known flow: whether it did, at the least, something that it is known for.
pub fn recognise(question: &Question, expectation: &Expectation, trials: &[Recording], may_repeat: bool) -> Decision {
    let (all, mut reasons) = follow(question, trials);
    let evidence = || all.iter().filter(|trail| trail.first().effect.is_evidence());
    // If the flow once left a lasting change, a mere flash is not enough.
    let lasting: Vec<_> =
        expectation.effects.iter().filter(|effect| !effect.passing || effect.change == Change::Spawn).collect();
    let wanted = if lasting.is_empty() {
        expectation.effects.iter().filter(|effect| effect.is_evidence()).collect()
    } else {
        lasting.clone()
    };
    let wanted_as = |trail: &Trail| {
        let seen = &trail.first().effect;
        let is_presence =
            |effect: &Effect| matches!(effect.change, Change::Spawn | Change::Removal | Change::Visibility);
        let name = |effect: &'_ Effect| {
            if question.kind.is_aimless() { family(&effect.object) } else { &effect.object }.to_owned()
        };
        wanted.iter().copied().find(|effect| {
            (effect.is_like(seen)
                || name(effect) == name(seen)
                    && (effect.change == seen.change || is_presence(effect) && is_presence(seen)))
                && (effect.passing || !seen.passing || seen.change == Change::Spawn)
        })
    };
    // A panel is drawn again for a pressed look too, and a teleport may lie behind any button.
    let stands_in = |trail: &Trail| {
        let seen = &trail.first().effect;
        let is_only_a_look = question.is_about(trail.first())
            && seen.change == Change::Content
            && lasting.iter().any(|effect| effect.object != seen.object);
        wanted.is_empty() && (seen.change != Change::Viewer || question.kind != Kind::Select)
            || !expectation.is_exact
                && seen.change != Change::Viewer
                && (lasting.is_empty() || !seen.passing && !is_only_a_look)
    };
    let is_on_time = |trail: &Trail| {
        let (recording, event) = trail.sightings[0];
        let is_as_late = |effect: &Effect| {
            effect.after.zip(event.effect.after).is_some_and(|(then, now)| (then - now).abs() < ON_TIME_SECONDS)
        };
        match (expectation.claim, wanted_as(trail)) {
            (Some(delays), wanted) => {
                let own = delays.iter().filter(|delay| wanted.is_some_and(|effect| effect.mark() == delay.effect));
                has_one_of(recording, event, own.copied())
            }
            (None, Some(effect)) => trail.is_prompt() || !expectation.is_exact || is_as_late(effect),
            (None, None) => trail.is_prompt() || wanted.is_empty() && !may_repeat,
        }
    };
    // A fresh scene's baseline may not have met the timer yet.
    let is_enough = |trail: &Trail| {
        let is_unprompted = wanted_as(trail).is_some_and(|effect| effect.unprompted);
        trail.is_credible() && !(is_unprompted && (may_repeat || trials.len() > 1))
    };
    let relevant: Vec<_> = evidence()
        .filter(|trail| wanted_as(trail).is_some() || expectation.claim.is_none() && stands_in(trail))
        .collect();
    let mut shown: Vec<_> = relevant
        .iter()
        .copied()
        .filter(|trail| trail.is_beyond_chance() || trail.keeps_step() || is_enough(trail) && is_on_time(trail))
        .collect();
    if shown.is_empty() && expectation.claim.is_none() {
        let is_live = |trail: &&Trail| trail.sightings.len() == trials.len() && trail.is_promising();
        if may_repeat && trials.len() < MOST_TRIALS && relevant.iter().any(is_live) {
            return Decision::Again;
        }
        // The delay may have changed, or vary. One sighting shows that only where no second can be had.
        let is_one_enough = expectation.once || !expectation.is_exact || trials.len() == 1;
        let has_held_up = |trail: &&Trail| {
            is_enough(trail)
                && (trail.is_suspect() && is_one_enough || trail.first().rate.is_quiet && trail.has_repeated())
        };
        shown = relevant
            .into_iter()
            .filter(has_held_up)
            .filter(|trail| wanted.is_empty() || wanted_as(trail).is_some())
            .collect();
    }
    if shown.is_empty() {
        let lacking = wanted.iter().map(|&effect| Reason::Lacking { effect: effect.clone() });
        let answers = in_favour(evidence().filter(|trail| trail.is_prompt() && trail.is_credible()));
        reasons.splice(0..0, answers.into_iter().take(2).chain(lacking.take(2)));
        reasons.truncate(MOST_REASONS);
        return Decision::Nothing(reasons);
    }
    let kept: Vec<_> = all
        .iter()
        .filter(|trail| trail.is_credible() || trail.is_beyond_chance() || wanted_as(trail).is_some())
        .collect();
    let states = vec![timed(state(question, shown[0].sightings[0].0, &kept, expectation.effects), &kept)];
    Decision::Answered(Answer { states, once: false, claim: None, reasons: in_favour(shown) })
}

/// The app put the player somewhere else, as opposed to turning them or moving them along while a stick was held. A
/// recording of a held stick has a mark in the middle of the hold, and one at its end.
pub fn is_jump(recording: &Recording) -> bool {
    let by_stick = recording.approach.button.is_some_and(Button::is_stick);
    let is_steady = recording.marks.len() > 2
        && recording.legs().all(|(from, to)| from.world_from_tracking != to.world_from_tracking);
    recording.viewer_shift().length() >= JUMP_METRES && !(by_stick && is_steady)
}

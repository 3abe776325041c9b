//! Follows each change through the trials of one input, and works out the chance that the baseline alone timed it so.
//!
//! An answer keeps its delay from the input whenever that is made. What the clock does keeps its own time.

use std::collections::BTreeMap;

use crate::journal::entry::Delay;
use crate::motion::baseline::JITTER_FRAMES;
use crate::motion::gesture::LATE_FRAMES;
use crate::motion::recording::{Event, Recording};
use crate::scene::flow::Change;
use crate::scene::naming::family;

/// A change that was likelier than this to come anyway is not worth another trial.
const WORTH_A_TRIAL: f64 = 0.1;
/// One that was named beforehand is believed below this chance.
const AS_PREDICTED: f64 = 0.02;
/// A change that nothing predicted must be this unlikely: the first figure for one that has never come by itself. One
/// that has gets a chance to coincide with each of a run's thousands of presses.
const BEYOND_CHANCE: (f64, f64) = (1e-6, 1e-9);
/// A timer fits two staggered waits now and then, and all but never three.
const STEADY_TRIALS: usize = 3;
/// An app that polls its input answers after any delay up to this.
const SOON_FRAMES: u32 = 15;
/// An answer may come as a button goes down, or as it comes up.
const EDGES: f64 = 2.0;

/// That such a change would begin in a window of this many frames by itself.
fn within(recording: &Recording, event: &Event, frames: u32) -> f64 {
    // What begins again and again within one trial has a rate of its own, whatever the baseline has seen so far.
    let chatter = (event.onsets.len() as f64 - EDGES)
        / f64::from((event.onsets[event.onsets.len() - 1] - recording.began()).max(LATE_FRAMES));
    (f64::from(event.rate.per_frame).max(chatter) * f64::from(frames.max(1)) * EDGES).min(1.0)
}

fn alone(recording: &Recording, event: &Event) -> f64 {
    within(recording, event, recording.delay(event))
}

/// How many of a recording's changes come by themselves, and seldom enough that any could look like an answer.
pub fn rivals(recording: &Recording) -> usize {
    recording.events.iter().filter(|event| !event.rate.is_quiet && within(recording, event, 1) < WORTH_A_TRIAL).count()
}

/// Of many `rivals`, one or another will come soon after any input. Of a change that is expected, the moment is known too.
pub fn is_plausible(recording: &Recording, event: &Event, is_expected: bool, rivals: usize) -> bool {
    event.rate.is_quiet
        || alone(recording, event) * (if is_expected { 1 } else { rivals.max(1) } as f64) < WORTH_A_TRIAL
        || is_expected && within(recording, event, JITTER_FRAMES) < WORTH_A_TRIAL
}

/// One sighting is enough, where the change was expected.
pub fn is_credible(recording: &Recording, event: &Event) -> bool {
    event.rate.is_quiet || alone(recording, event) < AS_PREDICTED
}

pub fn has_one_of(recording: &Recording, event: &Event, delays: impl IntoIterator<Item = Delay>) -> bool {
    let tolerance = JITTER_FRAMES + recording.slack();
    delays.into_iter().any(|delay| {
        recording
            .delays(event)
            .any(|own| own.released == delay.released && own.frames.abs_diff(delay.frames) <= tolerance)
    })
}

/// One change, in each trial that showed it.
pub struct Trail<'a> {
    pub sightings: Vec<(&'a Recording, &'a Event)>,
    /// The index of the last of those trials.
    pub latest: usize,
    chance: f64,
    /// Every sighting came after the same delay.
    in_step: bool,
}

impl<'a> Trail<'a> {
    pub fn first(&self) -> &'a Event {
        self.sightings[0].1
    }

    pub fn is_prompt(&self) -> bool {
        self.sightings[0].0.is_prompt(self.first())
    }

    pub fn is_credible(&self) -> bool {
        is_credible(self.sightings[0].0, self.first())
    }

    pub fn has_repeated(&self) -> bool {
        self.sightings.len() > 1
    }

    pub fn is_beyond_chance(&self) -> bool {
        let is_quiet = self.sightings.iter().all(|(_, event)| event.rate.is_quiet);
        self.has_repeated() && self.chance < if is_quiet { BEYOND_CHANCE.0 } else { BEYOND_CHANCE.1 }
    }

    /// It came after one delay so often that it is believed, where it was expected and a timer brings it too.
    pub fn keeps_step(&self) -> bool {
        self.sightings.len() >= STEADY_TRIALS && self.chance < AS_PREDICTED * AS_PREDICTED
    }

    /// Further trials may take it beyond chance.
    pub fn is_promising(&self) -> bool {
        self.in_step
    }

    /// It is short of proof, and nothing speaks against it. What passed and never came again is not worth the doubt.
    pub fn is_suspect(&self) -> bool {
        let Event { effect, rate, .. } = self.first();
        (self.has_repeated() && self.in_step || !effect.passing || effect.change == Change::Spawn)
            && rate.is_quiet
            && (self.in_step || self.is_prompt())
    }

    fn add(&mut self, trial: usize, recording: &'a Recording, event: &'a Event) {
        // What comes by itself is there now and then, so it must not miss a trial.
        let has_missed = self.latest + 1 < trial && !event.rate.is_quiet;
        self.sightings.push((recording, event));
        let ((first, opening), later) = (self.sightings[0], &self.sightings[1..]);
        let product = |sightings: &[(&Recording, &Event)], frames: u32| -> f64 {
            sightings.iter().map(|(recording, event)| within(recording, event, frames)).product()
        };
        let longest = self.sightings.iter().map(|(recording, event)| recording.delay(event)).max().unwrap_or(0);
        let all_soon = (longest <= SOON_FRAMES).then(|| product(&self.sightings, longest));
        let is_kept = |&delay: &Delay| later.iter().all(|(recording, event)| has_one_of(recording, event, [delay]));
        let window = 2 * (JITTER_FRAMES + recording.slack()) + 1;
        let all_alike = first.delays(opening).find(is_kept).map(|_| alone(first, opening) * product(later, window));
        let chance = all_soon.into_iter().chain(all_alike).reduce(f64::min).filter(|_| self.in_step && !has_missed);
        (self.chance, self.in_step, self.latest) = (chance.unwrap_or(1.0), chance.is_some(), trial);
    }
}

/// `trials` holds each recording with those of its events that count. With `by_family`, which of many lookalikes
/// changes is left to chance.
pub fn trails<'a>(trials: &[(&'a Recording, Vec<&'a Event>)], by_family: bool) -> Vec<Trail<'a>> {
    let mut trails: Vec<Trail> = Vec::new();
    let (mut by_name, mut by_node) = (BTreeMap::new(), BTreeMap::new());
    for (trial, (recording, events)) in trials.iter().enumerate() {
        for &event in events {
            let effect = &event.effect;
            // A second press may take away what the first one brought.
            let change = if matches!(effect.change, Change::Spawn | Change::Removal) {
                Change::Visibility
            } else {
                effect.change
            };
            let name =
                if by_family || effect.change == Change::Spawn { family(&effect.object) } else { &effect.object };
            let place = event.node.and_then(|node| by_node.get(&(node, change)).copied());
            let place = *by_name.entry((name, change)).or_insert(place.unwrap_or(trails.len()));
            by_node.extend(event.node.map(|node| ((node, change), place)));
            match trails.get_mut(place) {
                Some(trail) if trail.latest < trial => trail.add(trial, recording, event),
                Some(_) => {}
                None => {
                    let sightings = vec![(*recording, event)];
                    trails.push(Trail { sightings, latest: trial, chance: alone(recording, event), in_step: true });
                }
            }
        }
    }
    trails
}

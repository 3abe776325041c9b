//! The one answer to "would that have happened anyway?": how often each kind of change begins while the player keeps
//! still. Timers, animation, physics, debris and rides are all just rates here.

use std::collections::{HashMap, HashSet};

use crate::scene::effect::Change;
use crate::scene::frame::Handle;
use crate::scene::live::Scene;
use crate::scene::naming::hash;

/// A late answer may meet a moving hand by chance, but not this often. The pieces of one burst count once.
const POINTED_TIMES: u32 = 6;
const POINTED_GAP_FRAMES: u32 = 30;
/// The latest sightings say enough about a rate.
const MOST_SIGHTINGS: usize = 16;
/// When this many lookalikes change by themselves, so may the rest.
const CROWD: usize = 4;
/// This many sightings give a rhythm of their own, however quiet it was before them.
const RHYTHM: usize = 4;
/// A rhythm is taken to go on through a silence of this many still frames, and fades after that.
const GRACE_FRAMES: u32 = 300;
/// Timers are rounded to frames, so one delay can come out this many apart.
pub const JITTER_FRAMES: u32 = 2;
/// Any moment is near a beat that is quicker than this.
const SHORTEST_BEAT_FRAMES: u32 = 15;
/// Bounds what one long attempt in a busy scene can pile up.
const MOST_PENDING: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    Node(Handle),
    /// Those with one parent and one geometry, or for what is made at run time, one old ancestor and one name.
    Lookalikes(Handle, u32),
    /// Sounds by name, and the player.
    Named(u32),
}

/// One kind of change to one thing.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    change: Change,
    /// What is made at run time is another node each time, and so has no past of its own.
    own: Option<Source>,
    lookalikes: Source,
    pub node: Handle,
    /// The frame in which it began this time.
    frame: u32,
    /// It began as the head moved, which is a world of its own: signs turn, and things come into view.
    pub walking: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// Never zero: what has not happened yet may be about to.
    pub per_frame: f32,
    /// It has never been seen without an input.
    pub is_quiet: bool,
}

impl Rate {
    /// At a later rate, it would not have kept quiet for as long as it did: it has been set going, as by "Start".
    pub fn was_switched_on(self, later: Self) -> bool {
        self.is_quiet && later.per_frame > self.per_frame * (RHYTHM + 1) as f32
    }
}

#[derive(Clone, Copy)]
struct Sighting {
    /// When, by the baseline's clock and by the scene's.
    at: u32,
    frame: u32,
    node: Handle,
}

#[derive(Default)]
pub struct Baseline {
    /// How often each change has begun as a hand moved with no button down, and the frame in which that was last counted.
    passed: HashMap<(Source, Change), (u32, u32)>,
    /// The frame in which the scene had finished setting itself up.
    since: u32,
    /// Frames since then in which the player kept still.
    clock: u32,
    /// How many of those passed in this attempt while an answer was awaited, and how many in attempts that had one.
    /// The latter say nothing of how quiet the scene is.
    awaited: u32,
    answered: u32,
    /// By source, change and walking.
    sightings: HashMap<(Source, Change, bool), Vec<Sighting>>,
    /// The lookalikes of which many have changed in one way by themselves.
    crowds: HashSet<(Source, Change, bool)>,
    /// What began while an answer was awaited. It counts once the attempt has come to nothing.
    pending: Vec<(Channel, u32)>,
}

impl Baseline {
    pub fn starting_at(frame: u32) -> Self {
        Self { since: frame, ..Self::default() }
    }

    pub fn is_newborn(&self, scene: &Scene, node: Handle) -> bool {
        scene.node(node).born > self.since
    }

    pub fn channel(&self, scene: &Scene, handle: Handle, change: Change) -> Channel {
        let node = scene.node(handle);
        let (own, lookalikes) = if self.is_newborn(scene, handle) {
            // Each creature of a swarm may come in a group of its own, which is as new as it is.
            let depth = scene.lineage(handle).take_while(|&holder| self.is_newborn(scene, holder)).count();
            let likeness = hash(if node.name.is_empty() { &node.kind } else { &node.name }).wrapping_add(depth as u32);
            (None, Source::Lookalikes(scene.lineage(handle).nth(depth).unwrap_or(0), likeness))
        } else {
            (Some(Source::Node(handle)), Source::Lookalikes(node.state.parent, node.state.geometry))
        };
        Channel { change, own, lookalikes, node: handle, frame: scene.frame, walking: false }
    }

    pub fn named(scene: &Scene, name: &str, change: Change) -> Channel {
        Channel {
            change,
            own: None,
            lookalikes: Source::Named(hash(name)),
            node: 0,
            frame: scene.frame,
            walking: false,
        }
    }

    pub fn sight_in_passing(&mut self, channel: Channel) {
        let (times, last) = self.passed.entry((channel.lookalikes, channel.change)).or_default();
        if channel.frame >= *last + POINTED_GAP_FRAMES {
            (*times, *last) = (*times + 1, channel.frame);
        }
    }

    /// Moving a hand keeps bringing this change, as it does to the preview of what a click would build.
    pub fn is_pointed(&self, channel: &Channel) -> bool {
        self.passed.get(&(channel.lookalikes, channel.change)).is_some_and(|&(times, _)| times >= POINTED_TIMES)
    }

    pub fn pass_still_frame(&mut self, awaited: bool) {
        self.clock += 1;
        self.awaited += u32::from(awaited);
    }

    /// Notes a change that began with no input just before it. With `awaited`, it may yet turn out to be a late answer.
    pub fn sight(&mut self, channel: Channel, awaited: bool) {
        if !awaited {
            self.count(channel, self.clock);
        } else if self.pending.len() < MOST_PENDING {
            self.pending.push((channel, self.clock));
        }
    }

    /// What began during an attempt that the app did not answer came by itself.
    pub fn close_attempt(&mut self, answered: bool) {
        self.answered += std::mem::take(&mut self.awaited) * u32::from(answered);
        for (channel, clock) in std::mem::take(&mut self.pending).into_iter().filter(|_| !answered) {
            self.count(channel, clock);
        }
    }

    fn count(&mut self, channel: Channel, clock: u32) {
        for source in channel.own.into_iter().chain([channel.lookalikes]) {
            let sightings = self.sightings.entry((source, channel.change, channel.walking)).or_default();
            // What a crowd does at one moment happens once, as far as its rate goes.
            let at_once = sightings.iter().filter(|seen| seen.at == clock).count();
            if at_once < if channel.own.is_some() || channel.walking { CROWD } else { 1 } {
                sightings.insert(
                    sightings.partition_point(|seen| seen.at <= clock),
                    Sighting { at: clock, frame: channel.frame, node: channel.node },
                );
                sightings.drain(..sightings.len().saturating_sub(MOST_SIGHTINGS));
                self.crowds.extend(is_crowd(sightings).then_some((source, channel.change, channel.walking)));
            }
        }
    }

    fn sightings(&self, channel: &Channel, walking: bool) -> &[Sighting] {
        let of = |source| self.sightings.get(&(source, channel.change, walking)).map_or(&[][..], Vec::as_slice);
        match channel.own {
            Some(own) if !self.crowds.contains(&(channel.lookalikes, channel.change, walking)) => of(own),
            _ => of(channel.lookalikes),
        }
    }

    /// It is one of many lookalikes that change in this way by themselves: gives what tells that crowd from others.
    pub fn crowd_of(&self, channel: &Channel) -> Option<(Handle, u32)> {
        let Source::Lookalikes(parent, likeness) = channel.lookalikes else { return None };
        self.crowds.contains(&(channel.lookalikes, channel.change, false)).then_some((parent, likeness))
    }

    /// For a change that has kept a steady beat, as a timer's does: whether it began on that beat this time.
    pub fn is_on_beat(&self, channel: &Channel) -> Option<bool> {
        let sightings = Some(self.sightings(channel, false)).filter(|sightings| sightings.len() >= RHYTHM)?;
        let (first, last) = (sightings[0].frame as f32, sightings[sightings.len() - 1].frame as f32);
        // Beats go unseen while the player moves, so a gap may be several long.
        let shortest = sightings.windows(2).map(|pair| pair[1].frame.abs_diff(pair[0].frame)).min()?;
        let period = (last - first) / ((last - first) / shortest as f32).round();
        let is_on_beat = |frame: u32| {
            let beats = (frame as f32 - last) / period;
            (beats - beats.round()).abs() * period <= JITTER_FRAMES as f32 * (beats * period / (last - first)).max(1.0)
        };
        let is_steady = shortest > SHORTEST_BEAT_FRAMES && sightings.iter().all(|seen| is_on_beat(seen.frame));
        is_steady.then(|| is_on_beat(channel.frame))
    }

    pub fn rate(&self, channel: &Channel) -> Rate {
        let (sightings, watched) = (self.sightings(channel, false), (self.clock - self.answered - self.awaited).max(1));
        let per_frame = match self.is_on_beat(channel) {
            _ if channel.walking && self.sightings(channel, true).len() > 1 => {
                return Rate { per_frame: 1.0, is_quiet: false };
            }
            Some(false) => 1.0 / watched as f32,
            _ => self.frequency(sightings, watched),
        };
        Rate { per_frame, is_quiet: sightings.is_empty() }
    }

    /// The greater of how often it came overall and of late.
    fn frequency(&self, sightings: &[Sighting], watched: u32) -> f32 {
        let latest = sightings.last().map_or(0, |seen| seen.at);
        let silence = (self.clock - latest).saturating_sub(GRACE_FRAMES);
        let earlier = sightings.iter().rev().zip(0..).skip(RHYTHM - 1).filter(|(seen, _)| seen.at < latest);
        let rhythms = earlier.map(|(seen, gaps)| gaps as f32 / (latest - seen.at + silence) as f32);
        rhythms.fold((sightings.len() + 1) as f32 / watched as f32, f32::max).min(1.0)
    }
}

fn is_crowd(sightings: &[Sighting]) -> bool {
    let is_first = |&index: &usize| sightings[..index].iter().all(|seen| seen.node != sightings[index].node);
    (0..sightings.len()).filter(is_first).nth(CROWD - 1).is_some()
}

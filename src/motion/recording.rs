//! What the player did in a gesture, and what the scene did meanwhile. Judges go by this alone.

use glam::{Affine3A, Quat, Vec3};

use super::baseline::{Channel, Rate};
use super::posture::{FRAMES_PER_SECOND, Pose};
use crate::journal::entry::Delay;
use crate::scene::effect::{Change, Effect};
use crate::scene::flow::Approach;
use crate::scene::frame::Handle;

/// A flow is known by this many of its effects.
const MOST_EFFECTS: usize = 12;
/// An app that answers a button at once does so within this many frames, also through a framework's render.
pub const PROMPT_FRAMES: u32 = 6;
/// A hand takes this many frames to close in on its target, and touches it in any of them.
pub const CLOSING_FRAMES: u32 = 8;

#[derive(Clone, Debug)]
pub struct Recording {
    pub approach: Approach,
    pub watched: Vec<Handle>,
    /// The first is of the start.
    pub marks: Vec<Mark>,
    pub end: Mark,
    /// When the input began and ended, in order.
    pub edges: Vec<Edge>,
    /// How the things that were expected to change started out, each as an effect with only its `from`.
    pub before: Vec<(Option<Handle>, Effect)>,
    /// In the order they began.
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub frame: u32,
    pub released: bool,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub frame: u32,
    pub hand: Pose,
    /// Where the approach acts from, in the world.
    pub tip: Vec3,
    /// Where the app has put the play area.
    pub world_from_tracking: Affine3A,
    /// The head's place in the play area.
    pub head: Vec3,
    /// One for each watched mesh.
    pub placings: Vec<Placing>,
}

#[derive(Clone, Copy, Debug)]
pub struct Placing {
    /// Its middle, or the point that a ray holds it by.
    pub centre: Vec3,
    pub rotation: Quat,
    pub radius: f32,
    /// The last frame in which it moved.
    pub moved: u32,
}

/// One kind of change to one thing, however often it began.
#[derive(Clone, Debug)]
pub struct Event {
    pub node: Option<Handle>,
    pub effect: Effect,
    /// The frames in which it began; never empty.
    pub onsets: Vec<u32>,
    /// The last frame in which it went on, or was undone.
    pub until: u32,
    /// A hash of how the thing was left, by which a state is known again.
    pub state: u32,
    pub channel: Channel,
    /// How often such a change begins with no input.
    pub rate: Rate,
    pub cause: Option<Cause>,
    /// It began as the hand moved, and pointing alone keeps bringing it. That is no press's doing, but may be a lever's.
    pub is_preview: bool,
}

/// What the baseline puts a change down to, whatever its rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The button does it in empty space too.
    Button,
    /// It is what the button fires, in empty space too.
    Projectile,
    /// It is the pointer's own cursor, or a hover that came and went as the hand moved.
    Pointer,
}

/// How a mesh's pose has changed. Growing and shrinking are left out, since hovering does that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Movement {
    pub shift: Vec3,
    pub turn: f32,
}

/// An item that goes within this angle of the hand's way goes the same way.
const SAME_WAY_RADIANS: f32 = 0.55;
/// Turning by a radian counts as moving by a hand's breadth.
const METRES_PER_RADIAN: f32 = 0.1;

impl Movement {
    pub fn between(from: &Placing, to: &Placing) -> Self {
        let turn = 2.0 * (from.rotation.inverse() * to.rotation).xyz().length().min(1.0).asin();
        Some(Self { shift: to.centre - from.centre, turn }).filter(|moved| moved.size().is_finite()).unwrap_or_default()
    }

    /// One number for both.
    pub fn size(&self) -> f32 {
        self.shift.length() + self.turn * METRES_PER_RADIAN
    }

    /// The share of a way that it has gone.
    pub fn share_of(&self, way: Vec3) -> f32 {
        self.shift.dot(way) / way.length_squared()
    }

    /// It went at least this share of the way that the hand did, in much the same direction.
    pub fn follows(&self, hand: Vec3, share: f32) -> bool {
        self.shift.length() >= hand.length() * share && self.shift.angle_between(hand) < SAME_WAY_RADIANS
    }
}

impl Mark {
    /// How a watched mesh has moved from this mark to a later one.
    pub fn movement(&self, later: &Self, watched: usize) -> Movement {
        Movement::between(&self.placings[watched], &later.placings[watched])
    }

    /// The first watched mesh had not moved for this many frames.
    pub fn is_at_rest(&self, quiet: u32) -> bool {
        self.placings[0].moved + quiet <= self.frame
    }
}

impl Recording {
    pub fn began(&self) -> u32 {
        self.marks[0].frame
    }

    /// From each mark to the next.
    pub fn legs(&self) -> impl Iterator<Item = (&Mark, &Mark)> {
        self.marks.iter().zip(&self.marks[1..])
    }

    /// How far the app has moved the player's head across the world.
    pub fn viewer_shift(&self) -> Vec3 {
        let [from, to] =
            [&self.marks[0], &self.end].map(|mark| mark.world_from_tracking.transform_point3(self.end.head));
        to - from
    }

    /// By how many frames the moment of the input is uncertain.
    pub fn slack(&self) -> u32 {
        if self.approach.button.is_some() { 0 } else { CLOSING_FRAMES }
    }

    /// From each edge before an event to its beginning, the nearest edge first.
    pub fn delays<'a>(&'a self, event: &Event) -> impl Iterator<Item = Delay> + Clone + 'a {
        let likeliest = self.onset(event);
        // A timer may have come just before a late answer.
        let next = event.onsets.iter().copied().find(|&onset| onset > likeliest);
        [likeliest].into_iter().chain(next).flat_map(move |onset| {
            let before = self.edges.iter().rev().filter(move |edge| edge.frame < onset);
            before.map(move |edge| Delay {
                frames: onset - edge.frame,
                released: edge.released,
                at: edge.frame,
                effect: 0,
            })
        })
    }

    /// When an event began, as far as the input can be concerned: a timer may have come before the answer.
    fn onset(&self, event: &Event) -> u32 {
        let is_prompt = |onset: &&u32| {
            self.edges.iter().any(|edge| (edge.frame + 1..=edge.frame + PROMPT_FRAMES + self.slack()).contains(onset))
        };
        *event.onsets.iter().find(is_prompt).unwrap_or(&event.onsets[0])
    }

    /// Frames from the nearest edge, or else from the start.
    pub fn delay(&self, event: &Event) -> u32 {
        self.delays(event).next().map_or(event.onsets[0].saturating_sub(self.began()), |delay| delay.frames)
    }

    pub fn is_prompt(&self, event: &Event) -> bool {
        self.delays(event).next().is_some_and(|delay| delay.frames <= PROMPT_FRAMES + self.slack())
    }
}

/// Events as effects: each kind of change to each object once, with a count of what is made, and lasting ones first.
pub fn all_effects<'r>(events: impl IntoIterator<Item = &'r Event>) -> Vec<Effect> {
    let mut events: Vec<_> = events.into_iter().collect();
    events.sort_by_key(|event| event.effect.passing);
    let (mut effects, mut places) = (Vec::<Effect>::new(), std::collections::BTreeMap::new());
    for Event { effect, .. } in events {
        let place = *places.entry((&effect.object, effect.change)).or_insert(effects.len());
        effects.extend((place == effects.len()).then(|| effect.clone()));
        if effect.change == Change::Spawn {
            *effects[place].to.get_or_insert_default().count.get_or_insert(0) += 1;
        }
    }
    effects
}

/// The same, cut down to what is stored. Those that are `expected` are kept first.
pub fn effects<'r>(events: impl IntoIterator<Item = &'r Event>, expected: &[Effect]) -> Vec<Effect> {
    let mut effects = all_effects(events);
    effects.sort_by_key(|effect| !expected.iter().any(|expected| expected.is_like(effect)));
    // The many things that go with a room must not crowd out what comes with the next.
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    let is_surplus = |effect: &Effect| {
        let count = counts.entry(effect.change).or_default();
        *count += 1;
        effect.passing || *count > MOST_EFFECTS / 3
    };
    if effects.len() > MOST_EFFECTS {
        let surplus: Vec<_> = effects.iter().map(is_surplus).collect();
        let mut ranked: Vec<_> = effects.into_iter().zip(surplus).collect();
        ranked.sort_by_key(|(effect, is_surplus)| {
            *is_surplus && !expected.iter().any(|expected| expected.is_like(effect))
        });
        effects = ranked.into_iter().take(MOST_EFFECTS).map(|(effect, _)| effect).collect();
    }
    effects
}

/// How long after an input the latest of some effects begins, within reason.
pub fn frames_until<'a>(effects: impl IntoIterator<Item = &'a Effect>) -> u32 {
    let seconds = effects.into_iter().filter_map(|effect| effect.after).fold(0.0, f64::max);
    (seconds.min(60.0) * f64::from(FRAMES_PER_SECOND)) as u32
}

//! What the player and the scene have lately done, from which recordings are cut and the baseline is fed.

use std::collections::{HashSet, VecDeque};

use super::baseline::{Baseline, Channel};
use super::gesture::LATE_FRAMES;
use super::recording::{CLOSING_FRAMES, Edge, PROMPT_FRAMES};
use crate::scene::effect::Change;
use crate::scene::frame::Handle;
use crate::scene::live::{PAUSE_FRAMES, Scene, Snapshot};

/// No gesture lasts longer.
const KEPT_FRAMES: u32 = 3600;
/// A change that has gone on for this long, as a fan's turning has, is no longer waited for.
const LONGEST_NEWS_FRAMES: u32 = 240;

/// What began to change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Node(Handle),
    /// A sound, the controller, the session or the player.
    Named(String),
}

pub struct Beginning {
    pub frame: u32,
    pub subject: Subject,
    pub change: Change,
    /// For the player, its pose is that of the play area.
    pub before: Snapshot,
    pub channel: Channel,
    /// A hand was on the move, and no button had just gone down or up.
    pub in_passing: bool,
}

#[derive(Default)]
pub struct History {
    pub baseline: Baseline,
    beginnings: VecDeque<Beginning>,
    edges: VecDeque<Edge>,
    /// The last frames in which the head and a hand moved, and in which a button went down or up.
    head_moved: u32,
    hand_moved: u32,
    button_moved: u32,
    /// The last frame in which the app moved the player. Signs turn for that too.
    pub carried: u32,
    /// An input has been made, and what begins now may be its answer.
    awaiting: bool,
    /// The changes that last began right at an input, and have never come by themselves.
    undoable: HashSet<(Subject, Change)>,
    /// The changes under way that seldom come by themselves, each with the frame in which it began.
    news: Vec<(u32, Option<Handle>, Change)>,
    /// The last frame in which any of those went on.
    pub stirred: u32,
}

impl History {
    /// Notes what the player does in a frame, before what begins in it.
    pub fn pass(&mut self, scene: &Scene, head_moved: bool, hand_moved: bool) {
        let now = scene.frame;
        if head_moved {
            (self.head_moved, self.awaiting) =
                (now, self.awaiting && self.edges.back().is_some_and(|edge| !edge.released));
        }
        self.hand_moved = if hand_moved { now } else { self.hand_moved };
        if [self.head_moved, self.hand_moved, self.button_moved].iter().all(|&at| now > at + PROMPT_FRAMES) {
            self.baseline.pass_still_frame(self.awaiting);
        }
        let last_change = |&(began, node, change): &(u32, Option<Handle>, Change)| {
            node.map_or(began, |node| scene.node(node).changed[change as usize])
        };
        self.news.retain(|news| now <= last_change(news) + PAUSE_FRAMES && now < news.0 + LONGEST_NEWS_FRAMES);
        self.stirred = self.news.iter().map(last_change).fold(self.stirred, u32::max);
        while self.beginnings.front().is_some_and(|old| old.frame + KEPT_FRAMES < now) {
            self.beginnings.pop_front();
        }
        while self.edges.front().is_some_and(|old| old.frame + KEPT_FRAMES < now) {
            self.edges.pop_front();
        }
    }

    pub fn note(&mut self, scene: &Scene, subject: Subject, change: Change, before: Snapshot) {
        let is_recent = |at: u32| at > 0 && scene.frame <= at + PROMPT_FRAMES;
        let (node, mut channel) = match &subject {
            Subject::Node(node) => (Some(*node), self.baseline.channel(scene, *node, change)),
            Subject::Named(name) => (None, Baseline::named(scene, name, change)),
        };
        let is_prompt = is_recent(self.button_moved);
        let is_walking = is_recent(self.head_moved) && !is_prompt;
        channel.walking = is_walking || change == Change::Transform && is_recent(self.carried);
        let rate = self.baseline.rate(&channel);
        if rate.is_quiet
            || is_prompt && rate.per_frame * (PROMPT_FRAMES as f32) < 0.5
            || rate.per_frame * (LATE_FRAMES as f32) < 0.5
        {
            self.news.push((scene.frame, node, change));
            self.stirred = scene.frame;
        }
        let in_passing = is_recent(self.hand_moved) && !is_prompt;
        if in_passing && self.edges.back().is_none_or(|edge| edge.released) {
            self.baseline.sight_in_passing(channel);
        }
        // What begins as a hand moves may be its hover, and says nothing of how the scene behaves when left alone.
        // Nor does the next change of what has just answered, as when a door that was opened shuts again.
        let is_undoing = self.undoable.remove(&(subject.clone(), change));
        let is_at_input =
            self.edges.back().is_some_and(|edge| scene.frame <= edge.frame + PROMPT_FRAMES + CLOSING_FRAMES);
        self.undoable.extend((is_at_input && rate.is_quiet).then(|| (subject.clone(), change)));
        if (is_walking || !is_prompt && !in_passing) && !is_undoing {
            self.baseline.sight(channel, self.awaiting && !is_walking);
        }
        self.beginnings.push_back(Beginning { frame: scene.frame, subject, change, before, channel, in_passing });
    }

    /// A hand is on the move, and no input has just been made.
    pub fn is_only_pointing(&self, now: u32) -> bool {
        let is_clear = |edge: &Edge| now > edge.frame + PROMPT_FRAMES + CLOSING_FRAMES;
        now <= self.hand_moved + PROMPT_FRAMES && self.edges.back().is_none_or(is_clear)
    }

    pub fn note_edge(&mut self, edge: Edge, is_button: bool) {
        self.button_moved = if is_button { edge.frame } else { self.button_moved };
        self.awaiting = true;
        self.edges.push_back(edge);
    }

    /// From now until the next input, whatever begins comes by itself.
    pub fn stop_awaiting(&mut self) {
        self.awaiting = false;
    }

    pub fn since(&self, frame: u32) -> impl Iterator<Item = &Beginning> {
        self.beginnings.range(self.beginnings.partition_point(|beginning| beginning.frame <= frame)..)
    }

    pub fn edges_since(&self, frame: u32) -> Vec<Edge> {
        self.edges.range(self.edges.partition_point(|edge| edge.frame < frame)..).copied().collect()
    }
}

//! What the player notices in a frame: what begins to change, being moved, poses that are no numbers, and throws.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;

use super::Player;
use crate::journal::entry::Entry;
use crate::journal::findings::gist;
use crate::journal::step::Disturbance;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::baseline::Baseline;
use crate::motion::history::Subject;
use crate::motion::posture::JUMP_METRES;
use crate::scene::flow::{Change, Hand};
use crate::scene::frame::{Frame, Handle, PageEvent};
use crate::scene::live::{Onset, PAUSE_FRAMES, Snapshot};
use crate::scene::naming::{hash, plain_label};

/// A pose may be NaN for a moment while a layout is worked out.
const INVALID_FRAMES: u32 = 6;
/// What is made before its place is known gets longer.
const NEVER_VALID_FRAMES: u32 = 120;
/// An app that words each throw differently must not flood the journal.
const MOST_EXCEPTIONS: usize = 40;
/// A pooled bullet is not made but put here, this near the hand.
const MUZZLE_METRES: f32 = 0.4;
/// A pointer lies on few things at once.
const MOST_SWAPS: usize = 8;
/// No dash takes longer. What carries the player on for this long is a ride.
pub const DASH_FRAMES: u32 = 120;
/// What the player is called in an effect.
pub const PLAYER: &str = "player";

#[derive(Default)]
pub struct Mishaps {
    count: u32,
    pub symptoms: u32,
    thrown: BTreeSet<String>,
    thrown_unasked: BTreeSet<String>,
    /// By the hash of each message, the count as it was last thrown.
    counted: BTreeMap<u32, u32>,
    /// The nodes whose pose is no number, and since when. The scene's root stands for the player.
    invalid: Vec<(Handle, u32)>,
    /// The app itself has ended the session, and its listeners for that have run.
    is_shown_out: bool,
}

impl Mishaps {
    /// Whatever has thrown so far did so with no input, and will not be held against an attempt.
    pub fn excuse_so_far(&mut self) {
        self.thrown_unasked.clone_from(&self.thrown);
    }

    fn note_invalid(&mut self, handle: Handle, frame: u32) {
        if self.invalid.len() < MOST_EXCEPTIONS && !self.invalid.iter().any(|&(known, _)| known == handle) {
            self.invalid.push((handle, frame));
        }
    }
}

impl Player {
    /// What has been thrown since there were so many mishaps stopped no flow. It is still reported, but no longer
    /// accounts for an attempt that fails: an app that throws at every shot must be guarded too.
    pub fn excuse_throws_since(&mut self, mishaps: u32) {
        let recent = self.mishaps.counted.iter().filter(|&(_, &count)| count > mishaps).map(|(&throw, _)| throw);
        Vec::from_iter(recent).into_iter().for_each(|throw| self.record(Entry::Harmless { throw }));
    }

    /// Throws and invalid poses so far, leaving out the excused.
    pub fn mishaps(&self) -> u32 {
        self.mishaps.count
    }

    /// Symptoms reported so far.
    pub fn symptoms(&self) -> u32 {
        self.mishaps.symptoms
    }

    pub(super) fn notice(&mut self, frame: Frame) {
        let last = std::mem::replace(&mut self.last_posture, self.posture);
        let hand_moved = Hand::BOTH.iter().any(|&hand| last.hand(hand) != self.posture.hand(hand));
        // A gaze moves the head where another input moves a hand.
        let (head_moved, gazes) = (last.head != self.posture.head, self.input == crate::scene::flow::Input::Gaze);
        let walked = head_moved && (!gazes || last.head.position != self.posture.head.position);
        self.history.pass(&self.scene, walked, hand_moved || head_moved);
        self.follow_viewer(frame.world_from_tracking);
        self.footing.pursue(|mesh| self.scene.node(mesh).centre);
        let hands = Hand::BOTH.map(|hand| self.ray(hand).0);
        let swapped = self.follow_swaps();
        for onset in self.scene.onsets.iter().filter(|onset| !swapped.contains(&onset.node)) {
            let is_at_hand =
                || hands.iter().any(|hand| hand.distance(self.scene.node(onset.node).centre) < MUZZLE_METRES);
            if onset.change != Change::Spawn || !onset.before.is_shown() || is_at_hand() {
                self.history.note(&self.scene, Subject::Node(onset.node), onset.change, onset.before);
            }
        }
        self.check_poses(&frame.poses);
        for event in frame.events {
            self.hear(event);
        }
    }

    /// Some apps show a hover by putting another mesh in an object's place. Gives the meshes that came and went so.
    fn follow_swaps(&mut self) -> Vec<Handle> {
        if self.posture.is_pressing() || !self.history.is_only_pointing(self.now()) {
            return Vec::new();
        }
        let (scene, mut swaps) = (&self.scene, Vec::new());
        let turned = |shown: bool| {
            let has_turned =
                move |onset: &&Onset| onset.before.is_shown() != shown && scene.node(onset.node).is_shown() == shown;
            scene.onsets.iter().filter(has_turned).map(|onset| (onset.node, scene.node(onset.node)))
        };
        let gone: Vec<_> =
            turned(false).filter(|&(old, _)| self.catalog.id_of(old).is_some()).take(MOST_SWAPS).collect();
        for &(old, went) in &gone {
            let is_free = |new: Handle| self.catalog.id_of(new).is_none_or(|id| Some(id) == self.catalog.id_of(old));
            let in_its_place = turned(true).find(|&(new, came)| {
                is_free(new)
                    && came.is_tangible()
                    && came.centre.distance(went.centre) < went.radius.min(came.radius) / 2.0
            });
            swaps.extend(in_its_place.map(|(new, _)| [old, new]));
        }
        // Where more goes than is replaced, a room has given way to the next.
        if swaps.len() < gone.len() || gone.len() == MOST_SWAPS {
            return Vec::new();
        }
        swaps.iter().for_each(|&[old, new]| self.catalog.hand_over(old, new));
        swaps.concat()
    }

    fn note_named(&mut self, name: &str, change: Change, pose: Affine3A) {
        self.history.note(
            &self.scene,
            Subject::Named(name.to_owned()),
            change,
            Snapshot { pose, ..Snapshot::default() },
        );
    }

    fn follow_viewer(&mut self, reported: Affine3A) {
        let (now, before, last) = (self.now(), self.footing.world_from_tracking, self.footing.moved);
        if !reported.is_finite() {
            return self.mishaps.note_invalid(0, now);
        }
        self.mishaps.invalid.retain(|&(handle, _)| handle != 0);
        let (scene, is_pressing) = (&self.scene, self.posture.is_pressing());
        if !self.footing.follow(reported, now, |mesh| (!is_pressing).then(|| scene.node(mesh).centre)) {
            return;
        }
        self.history.carried = now;
        if last + PAUSE_FRAMES < now || before.translation.distance(reported.translation) > JUMP_METRES {
            self.footing.set_off = now;
            self.note_named(PLAYER, Change::Viewer, before);
        } else if !is_pressing && (now - self.footing.set_off).is_multiple_of(DASH_FRAMES) {
            self.history.baseline.sight(Baseline::named(&self.scene, PLAYER, Change::Viewer), false);
        }
    }

    fn check_poses(&mut self, poses: &[(Handle, Affine3A)]) {
        let now = self.now();
        for (handle, pose) in poses {
            if pose.is_finite() {
                self.mishaps.invalid.retain(|&(known, _)| known != *handle || known == 0);
            } else if self.catalog.owner(*handle).is_some() || self.scene.node(*handle).state.geometry != 0 {
                self.mishaps.note_invalid(*handle, now);
            }
        }
        self.check_never_valid();
        let is_known = |handle: Handle| handle == 0 || self.catalog.owner(handle).is_some();
        let due =
            self.mishaps.invalid.iter().filter(|&&(handle, since)| since + INVALID_FRAMES == now && is_known(handle));
        // A NaN spreads to children and to what a control drives. The object in hand stands for them, or else the largest.
        let weight = |&handle: &Handle| match self.catalog.owner(handle) {
            Some(id) if self.attempt.subject.as_deref().is_some_and(|subject| self.catalog.whole(subject) == id) => {
                f64::INFINITY
            }
            owner => owner.and_then(|id| self.catalog.object(id)?.size).map_or(0.0, |size| size.iter().sum()),
        };
        let affected = due
            .map(|&(handle, _)| handle)
            .filter(|&handle| handle == 0 || self.scene.node(handle).is_shown())
            .max_by(|a, b| weight(a).total_cmp(&weight(b)));
        if let Some(handle) = affected {
            let object = self.catalog.owner(handle).map(str::to_owned);
            let message =
                format!("The position or rotation of {} became NaN.", object.as_deref().unwrap_or("the player"));
            self.mishaps.count += 1;
            self.report(Symptom::new(FindingKind::InvalidTransform, object.as_deref(), message));
        }
    }

    /// What has never had a place has no id, and no attempt is to blame for it.
    fn check_never_valid(&mut self) {
        let is_due = |&&(handle, since): &&(Handle, u32)| {
            let node = self.scene.node(handle);
            let has_had_no_place = node.travelled == 0.0 && self.catalog.owner(handle).is_none();
            handle != 0
                && since + NEVER_VALID_FRAMES == self.now()
                && node.is_shown()
                && !node.avatar
                && has_had_no_place
        };
        if let Some(&(handle, _)) = self.mishaps.invalid.iter().find(is_due) {
            let name = plain_label(self.scene.node(handle));
            let message = format!("The position or rotation of a visible {name} is NaN from its first frames on.");
            self.report(Symptom::new(FindingKind::InvalidTransform, None, message));
        }
    }

    fn hear(&mut self, event: PageEvent) {
        match event {
            // Once the app has shown the player out the episode is over, and what the flat page does is not under test.
            PageEvent::Exception { .. } if self.mishaps.is_shown_out => {}
            PageEvent::Exception { message, stack } => {
                let signature = format!("{message}\n{stack}");
                let throw = hash(&gist(&message));
                if !self.mishaps.thrown_unasked.contains(&signature) && !self.knowledge.harmless_throws.contains(&throw)
                {
                    self.mishaps.count += 1;
                    self.mishaps.counted.insert(throw, self.mishaps.count);
                }
                if self.mishaps.thrown.len() < MOST_EXCEPTIONS && self.mishaps.thrown.insert(signature) {
                    let symptom = Symptom::new(FindingKind::Exception, self.attempt.subject.as_deref(), message);
                    self.report(Symptom { stack: Some(stack), ..symptom });
                }
            }
            PageEvent::Sound { name } => self.note_named(&name, Change::Sound, Affine3A::IDENTITY),
            PageEvent::Haptic => self.note_named("controller", Change::Haptic, Affine3A::IDENTITY),
            PageEvent::SessionStarted => (self.in_session, self.mishaps.is_shown_out) = (true, false),
            PageEvent::SessionEnded => {
                self.in_session = false;
                self.mishaps.is_shown_out = !matches!(self.disturbance, Some((Disturbance::ReEnter, _)));
                self.note_named("session", Change::LeftVr, Affine3A::IDENTITY);
            }
            PageEvent::ContextLost => {
                self.mishaps.count += 1;
                let message = "The WebGL context was lost, and the app had not restored it a second later.";
                self.report(Symptom::new(FindingKind::ContextLost, self.attempt.subject.as_deref(), message));
            }
            PageEvent::Picture { data } => self.picture = Some(data),
            PageEvent::Census { census } => self.census = Some(census),
            PageEvent::Notice { text } => self.record(Entry::Notice { text }),
        }
    }
}

//! What the player notices in a frame: being moved, poses that are no numbers, throws and sounds.

use super::Player;
use crate::journal::entry::Entry;
use crate::journal::step::Disturbance;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::scene::flow::Change;
use crate::scene::frame::{Frame, Handle, PageEvent};

/// A pose may be NaN for a moment while a layout is worked out.
const INVALID_FRAMES: u32 = 6;
/// An app that words each throw differently must not flood the journal.
const MOST_EXCEPTIONS: usize = 40;

impl Player {
    pub(super) fn follow_viewer(&mut self, frame: &Frame) {
        let reported = frame.world_from_tracking;
        if !reported.is_finite() {
            self.note_invalid(0);
        } else if reported.matrix3.determinant() != 0.0 && !reported.abs_diff_eq(self.world_from_tracking, 0.0005) {
            self.world_from_tracking = reported;
            self.viewer_moved = self.now();
        } else {
            self.invalid.retain(|&(handle, _)| handle != 0);
        }
    }

    fn note_invalid(&mut self, handle: Handle) {
        if self.invalid.len() < MOST_EXCEPTIONS && !self.invalid.iter().any(|&(known, _)| known == handle) {
            self.invalid.push((handle, self.now()));
        }
    }

    pub(super) fn check_poses(&mut self, frame: &Frame) {
        for (handle, pose) in &frame.poses {
            if pose.is_finite() {
                self.invalid.retain(|&(known, _)| known != *handle || known == 0);
            } else if self.catalog.owner(*handle).is_some() {
                self.note_invalid(*handle);
            }
        }
        let now = self.now();
        let due: Vec<_> = self
            .invalid
            .iter()
            .filter(|&&(_, since)| since + INVALID_FRAMES == now)
            .map(|&(handle, _)| handle)
            .collect();
        // A NaN spreads to children and to what a control drives. The object in hand stands for them, or else the largest.
        let weight = |&handle: &Handle| match self.catalog.owner(handle) {
            Some(id) if self.subject.as_deref().is_some_and(|subject| self.catalog.whole(subject) == id) => {
                f64::INFINITY
            }
            owner => owner.and_then(|id| self.catalog.object(id)?.size).map_or(0.0, |size| size.iter().sum()),
        };
        let affected = due
            .iter()
            .copied()
            .filter(|&handle| handle == 0 || self.scene.node(handle).is_shown())
            .max_by(|a, b| weight(a).total_cmp(&weight(b)));
        if let Some(handle) = affected {
            let object = self.catalog.owner(handle).map(str::to_owned);
            let message =
                format!("The position or rotation of {} became NaN.", object.as_deref().unwrap_or("the player"));
            self.mishaps += 1;
            self.report(Symptom::new(FindingKind::InvalidTransform, object.as_deref(), message));
        }
    }

    pub(super) fn hear(&mut self, event: PageEvent) {
        let now = self.now();
        match event {
            // Once the app has shown the player out the episode is over, and input that was under way is stale.
            PageEvent::Exception { .. } if self.shown_out.is_some_and(|at| now > at + 2) => {}
            PageEvent::Exception { message, stack } => {
                let signature = format!("{message}\n{stack}");
                self.mishaps += u32::from(!self.thrown_unprovoked.contains(&signature));
                if self.thrown.len() < MOST_EXCEPTIONS && self.thrown.insert(signature) {
                    let symptom = Symptom::new(FindingKind::Exception, self.subject.as_deref(), message);
                    self.report(Symptom { stack: Some(stack), ..symptom });
                }
            }
            PageEvent::Sound { name } => self.happenings.push((now, Change::Sound, name)),
            PageEvent::Haptic => self.happenings.push((now, Change::Haptic, "controller".to_owned())),
            PageEvent::SessionStarted => self.in_session = true,
            PageEvent::SessionEnded => {
                self.in_session = false;
                self.shown_out = (self.disturbance != Some(Disturbance::ReEnter)).then_some(now);
                self.happenings.push((now, Change::LeftVr, "session".to_owned()));
            }
            PageEvent::ContextLost => {
                self.mishaps += 1;
                let message = "The WebGL context was lost, and the app had not restored it a second later.";
                self.report(Symptom::new(FindingKind::ContextLost, self.subject.as_deref(), message));
            }
            PageEvent::Picture { data } => self.picture = Some(data),
            PageEvent::Notice { text } => self.record(Entry::Notice { text }),
        }
    }
}

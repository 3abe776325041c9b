//! Which events of one recording can count for a kind of flow at all, and why the rest cannot.

use super::chance::{is_credible, is_plausible, rivals};
use crate::journal::reason::Reason;
use crate::motion::recording::{Cause, Event, Recording, effects};
use crate::scene::effect::{Change, Effect};
use crate::scene::flow::{Button, Kind, Reach};
use crate::scene::naming::family;

/// A verdict is explained by this many reasons.
pub const MOST_REASONS: usize = 6;

/// What an input was meant to bring about.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub kind: Kind,
    pub object: Option<&'a str>,
    /// What is used on the object.
    pub item: Option<&'a str>,
    /// The app casts rays against the object, or its toolkit declares it.
    pub is_hinted: bool,
    /// The object is one of a game's many targets, in a scene that is never still.
    pub recurs: bool,
    /// The hand stayed in the object until all was still.
    pub lingers: bool,
    /// What it is known to do.
    pub expected: &'a [Effect],
}

impl<'a> Question<'a> {
    pub fn new(kind: Kind, object: Option<&'a str>) -> Self {
        Self { kind, object, item: None, is_hinted: true, recurs: false, lingers: false, expected: &[] }
    }

    /// What a first trial has shown is expected of the later ones, if nothing else is.
    pub fn expected_after(&self, first: &Recording) -> Vec<Effect> {
        if self.expected.is_empty() { effects(self.sift(first).0, &[]) } else { self.expected.to_vec() }
    }

    pub fn is_about(&self, event: &Event) -> bool {
        self.object == Some(&event.effect.object)
    }

    /// It can show that there is a flow. Other changes can only be among its effects.
    pub fn is_evidence(&self, event: &Event) -> bool {
        event.effect.is_evidence() && (self.kind != Kind::Use || self.is_about(event))
    }

    /// The events that count, and the reasons against the others.
    pub fn sift<'r>(&self, recording: &'r Recording) -> (Vec<&'r Event>, Vec<Reason>) {
        let (mut counted, mut reasons, rivals) = (Vec::new(), Vec::new(), rivals(recording));
        let mut reject = |event: &Event, reason: fn(Effect) -> Reason| {
            reasons.extend(
                (reasons.len() < MOST_REASONS).then(|| reason(Effect { from: None, to: None, ..event.effect.clone() })),
            );
        };
        for event in recording.events.iter().filter(|event| self.concerns(recording, event)) {
            match event.cause {
                Some(Cause::Button | Cause::Projectile)
                    if !self.kind.is_aimless() && event.effect.change != Change::Viewer =>
                {
                    reject(event, |effect| Reason::Anywhere { effect })
                }
                Some(Cause::Button) if self.kind == Kind::Select => reject(event, |effect| Reason::Anywhere { effect }),
                Some(Cause::Pointer) if self.kind != Kind::Global => reject(event, |effect| Reason::Hover { effect }),
                _ if event.is_preview && self.kind == Kind::Select => reject(event, |effect| Reason::Hover { effect }),
                _ if !is_plausible(
                    recording,
                    event,
                    self.expected.iter().any(|effect| effect.is_like(&event.effect)),
                    if self.is_about(event) { 1 } else { rivals },
                ) =>
                {
                    reject(event, |effect| Reason::ByItself { effect })
                }
                _ => counted.push(event),
            }
        }
        if recording.approach.button.is_none() && matches!(self.kind, Kind::Select | Kind::Poke | Kind::Use) {
            let (kept, hovers) = self.without_hovers(recording, counted);
            hovers.into_iter().for_each(|event| reject(event, |effect| Reason::Hover { effect }));
            counted = kept;
        }
        // A bounce and a bang come whatever the item is used on.
        if self.kind == Kind::Use && !counted.iter().any(|event| self.is_about(event)) {
            counted.drain(..).for_each(|event| reject(event, |effect| Reason::Elsewhere { effect }));
        }
        // What the button fires hits whatever it is pointed at. Only an app that looks along the ray means that, or one
        // that keeps sending targets.
        let fires =
            self.kind == Kind::Select && recording.events.iter().any(|event| event.cause == Some(Cause::Projectile));
        if fires
            && !(self.recurs && counted.iter().any(|event| self.is_about(event)))
            && !(self.is_hinted && counted.iter().any(|event| event.effect.is_evidence() && recording.is_prompt(event)))
        {
            counted.drain(..).for_each(|event| reject(event, |effect| Reason::Shot { effect }));
        }
        (counted, reasons)
    }

    fn concerns(&self, recording: &Recording, event: &Event) -> bool {
        let effect = &event.effect;
        let moves_lead = |event: &Event| {
            event.effect.change == Change::Transform && event.node == recording.watched.first().copied()
        };
        // A target's fellows come and go as it does, also the first of them, which has yet to be seen to.
        let is_fellow = || self.object.is_some_and(|object| family(object) == family(&effect.object));
        match (self.kind, effect.change) {
            _ if self.recurs && !self.is_about(event) && (!event.rate.is_quiet || is_fellow()) => false,
            (Kind::Teleport, change) => change == Change::Viewer,
            (Kind::Fire | Kind::Socket | Kind::Custom, Change::Viewer) => false,
            // Being pushed is physics, and a bullet is made whatever it hits.
            (Kind::Use, Change::Viewer | Change::Transform | Change::Parent | Change::Spawn) => false,
            (Kind::Use, _) => self.item != Some(&effect.object),
            // A stick may reel the item in, or move the player and the item with them.
            (Kind::Fire, _) if recording.approach.button.is_some_and(Button::is_stick) => {
                self.is_about(event) && recording.events.iter().all(|other| other.effect.change != Change::Viewer)
            }
            (Kind::Fire, Change::Parent) => !self.is_about(event),
            // A part that moves alone is a trigger or a slide; the whole item moving is the grip shifting.
            (Kind::Fire, Change::Transform) => !self.is_about(event) || !recording.events.iter().any(moves_lead),
            // What was in the hand for a moment has been grabbed, not selected.
            (_, Change::Parent) => !effect.passing,
            _ => true,
        }
    }

    /// With no button, what ends as the hand leaves is a hover, and being pushed is physics. A hover that the hand
    /// passed through on its way in shows again on its way out.
    fn without_hovers<'r>(&self, recording: &Recording, events: Vec<&'r Event>) -> (Vec<&'r Event>, Vec<&'r Event>) {
        let touches = recording.approach.reach == Reach::Near;
        let stays = |event: &&Event| match event.effect.change {
            Change::Sound => touches,
            Change::Transform if touches && self.is_about(event) => false,
            _ => !event.effect.passing,
        };
        if events
            .iter()
            .filter(|event| (recording.is_prompt(event) || !touches) && is_credible(recording, event))
            // What also comes by itself does not make the hover beside it an answer.
            .filter(|event| event.rate.is_quiet)
            .any(stays)
        {
            return (events, Vec::new());
        }
        let left = recording.edges.iter().find(|edge| edge.released).map_or(u32::MAX, |edge| edge.frame);
        events.into_iter().partition(|event| {
            stays(event) || self.lingers && event.effect.passing && recording.is_prompt(event) && event.until < left
        })
    }

    /// The events that one sighting is enough to believe.
    pub fn credible<'r>(&self, recording: &'r Recording) -> Vec<&'r Event> {
        self.sift(recording).0.into_iter().filter(|event| is_credible(recording, event)).collect()
    }

    /// Something has happened that may be an answer. With `lasting`, something that is not over again.
    pub fn may_be_answered(&self, recording: &Recording, lasting: bool) -> bool {
        self.sift(recording).0.iter().any(|event| event.effect.is_evidence() && !(lasting && event.effect.passing))
    }
}

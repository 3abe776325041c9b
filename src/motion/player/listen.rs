//! Cuts a recording's events out of the history: what began, whether it lasted, and what the baseline says of it.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Vec3};

use super::Player;
use super::notice::PLAYER;
use crate::journal::knowledge::KnownFlow;
use crate::motion::baseline::{Baseline, Channel, Rate};
use crate::motion::history::{Beginning, Subject};
use crate::motion::posture::FRAMES_PER_SECOND;
use crate::motion::recording::{Cause, Event, Recording};
use crate::scene::description::point;
use crate::scene::effect::{Change, Effect, Value};
use crate::scene::flow::{Approach, Kind};
use crate::scene::frame::{Handle, flags};
use crate::scene::live::{PAUSE_FRAMES, farthest_shift};
use crate::scene::naming::{family, hash, own_size, plain_label};

/// A shorter movement is a physics engine settling.
const NOTICEABLE_METRES: f32 = 0.006;
/// A smaller change to the play area's place is the sway of a camera, and no move.
const CARRIED_METRES: f32 = 0.03;
/// What lies this near to a ray lies on it.
pub(super) const ON_RAY_METRES: f32 = 0.07;
/// What had been moving for this long before a gesture was not about to stop.
const RUNNING_FRAMES: u32 = 20;
/// Past this many changes in one gesture, the rest say nothing new.
const MOST_EVENTS: usize = 2000;
/// Of what changes all the time, a few are enough to explain a verdict.
const MOST_CONSTANT_EVENTS: usize = 6;
/// By the time that a hand has come to one of a game's targets, it may have no more than this left to live.
const COPY_LIFE_FRAMES: f32 = 60.0;
const MOST_ONSETS: usize = 12;

impl Player {
    /// Brings a recording up to this frame.
    pub fn update(&self, recording: &mut Recording) {
        recording.end = self.mark(recording.approach, &recording.watched);
        recording.edges = self.history.edges_since(recording.began());
        let mut places = HashMap::new();
        let mut begun: Vec<(&Beginning, Vec<u32>, bool)> = Vec::new();
        for beginning in self.history.since(recording.began()) {
            let place = *places.entry((&beginning.subject, beginning.change)).or_insert(begun.len());
            let is_timer = |beginning: &Beginning| self.history.baseline.is_on_beat(&beginning.channel) == Some(true);
            match begun.get_mut(place) {
                Some(_) if is_timer(beginning) => {}
                Some(known) if is_timer(known.0) => *known = (beginning, vec![beginning.frame], beginning.in_passing),
                Some((_, onsets, in_passing)) => {
                    onsets.extend((onsets.len() < MOST_ONSETS).then_some(beginning.frame));
                    *in_passing &= beginning.in_passing;
                }
                None => begun.push((beginning, vec![beginning.frame], beginning.in_passing)),
            }
        }
        // Coming or going says all there is to say of a node.
        let came_or_went = |subject: &Subject, change: Change| {
            let graver =
                [Change::Spawn, Change::Removal, Change::Visibility].into_iter().take_while(|&other| other != change);
            graver.into_iter().any(|other| places.contains_key(&(subject, other)))
        };
        let mut constant = 0;
        let mut events = Vec::new();
        for (first, onsets, in_passing) in begun {
            let rate = self.rate_of(&first.channel);
            let is_constant = !rate.is_quiet && rate.per_frame * crate::motion::recording::PROMPT_FRAMES as f32 >= 1.0;
            constant += usize::from(is_constant);
            if is_constant && constant > MOST_CONSTANT_EVENTS
                || events.len() == MOST_EVENTS
                || came_or_went(&first.subject, first.change)
            {
                continue;
            }
            let Some((node, effect)) = self.effect_of(first, recording.began()) else { continue };
            let may_be_pointed = in_passing && node.is_some() && recording.approach.button.is_some();
            let is_hover = may_be_pointed && effect.passing && first.change != Change::Spawn;
            let is_preview = may_be_pointed
                && rate.is_quiet
                && self.history.baseline.is_pointed(&first.channel)
                && !self.is_watched(recording, node);
            let cause = self.cause_of(recording, node, &effect).or(is_hover.then_some(Cause::Pointer));
            events.push(Event {
                node,
                effect,
                onsets,
                until: 0,
                state: 0,
                channel: first.channel,
                rate,
                cause,
                is_preview,
            });
        }
        events.extend(self.stops(recording));
        for event in &mut events {
            let seconds = f64::from(recording.delay(event)) / f64::from(FRAMES_PER_SECOND);
            event.effect.after = (!recording.is_prompt(event)).then(|| (seconds * 100.0).round() / 100.0);
            event.effect.unprompted = !event.rate.is_quiet;
            let changed = event.node.map(|node| self.scene.node(node).changed).unwrap_or_default();
            let endings =
                [event.effect.change, Change::Visibility, Change::Removal].map(|change| changed.get(change as usize));
            event.until = endings.into_iter().flatten().chain(&event.onsets).copied().max().unwrap_or_default();
            if !event.effect.passing {
                event.effect.to = self.value_of(event.node, event.effect.change).map(Box::new);
                event.state = self.state_of(event);
                let is_own = |(node, before): &&(Option<Handle>, Effect)| {
                    *node == event.node && before.change == event.effect.change
                };
                event.effect.from = recording.before.iter().find(is_own).and_then(|(_, before)| before.from.clone());
            }
        }
        recording.events = events;
    }

    /// Notes in a recording how the things that are expected to change are now. Afterwards that cannot be read.
    pub fn read_before(&self, recording: &mut Recording, expected: &[Effect]) {
        let lasting: Vec<_> =
            expected.iter().filter(|effect| !effect.passing && effect.change != Change::Spawn).collect();
        let mut read = |node: Option<Handle>, label: &str| {
            for effect in lasting.iter().filter(|effect| effect.object == label) {
                let before = Effect {
                    from: self.value_of(node, effect.change).map(Box::new),
                    ..Effect::new(label, effect.change)
                };
                if !recording.before.iter().any(|(known, other)| *known == node && other.is_like(&before)) {
                    recording.before.push((node, before));
                }
            }
        };
        read(None, PLAYER);
        for (handle, node) in
            self.scene.nodes().filter(|(_, node)| !lasting.is_empty() && node.is_drawn() && !node.avatar)
        {
            match self.catalog.owner(handle) {
                Some(id) => read(Some(handle), id),
                None if node.has(flags::PRESENT) => read(Some(handle), &plain_label(node)),
                None => {}
            }
        }
    }

    /// Calls what changed in some recordings by the ids that it has been given since.
    pub fn relabel(&self, recordings: &mut [Recording]) {
        for event in recordings.iter_mut().flat_map(|recording| &mut recording.events) {
            if let Some(id) =
                event.node.and_then(|node| self.catalog.owner(node)).filter(|_| event.effect.change != Change::Spawn)
            {
                id.clone_into(&mut event.effect.object);
            }
        }
    }

    /// Gives the events of some recordings the rates that the baseline has learned since.
    pub fn update_rates(&self, recordings: &mut [Recording]) {
        for event in recordings.iter_mut().flat_map(|recording| &mut recording.events) {
            let rate = self.rate_of(&event.channel);
            if !event.rate.was_switched_on(rate) && (event.rate.is_quiet || !rate.is_quiet) {
                (event.rate, event.effect.unprompted) = (rate, !rate.is_quiet);
            }
        }
    }

    /// A copy of a recurring object has a life of its own, also where the baseline has yet to see one end.
    fn rate_of(&self, channel: &Channel) -> Rate {
        let rate = self.history.baseline.rate(channel);
        match self.catalog.owner(channel.node).is_some_and(|id| self.catalog.is_recurring(id)) {
            true => Rate { per_frame: rate.per_frame.max(1.0 / COPY_LIFE_FRAMES), is_quiet: false },
            false => rate,
        }
    }

    /// What has come of a change by now, unless that is too little to see.
    fn effect_of(&self, first: &Beginning, since: u32) -> Option<(Option<Handle>, Effect)> {
        let (change, before) = (first.change, &first.before);
        let handle = match &first.subject {
            Subject::Node(handle) => *handle,
            Subject::Named(name) => {
                let stayed = change == Change::Viewer
                    && before.pose.abs_diff_eq(self.footing.world_from_tracking, CARRIED_METRES);
                let passing = matches!(change, Change::Sound | Change::Haptic);
                return (!stayed).then(|| (None, Effect { passing, ..Effect::new(name, change) }));
            }
        };
        let node = self.scene.node(handle);
        let is_new = node.born > since || before.state.flags & flags::PRESENT == 0;
        let (change, passing) = match change {
            _ if node.avatar => return None,
            // One from a pool comes, flies and is put back.
            Change::Spawn => (change, !node.is_shown() || before.is_shown()),
            Change::Visibility if is_new => (Change::Spawn, !node.is_shown()),
            Change::Removal => (change, node.is_shown()),
            Change::Visibility => (change, node.is_shown() == before.is_shown()),
            _ if !node.is_shown() || is_new => return None,
            Change::Transform if node.travelled - before.travelled < NOTICEABLE_METRES => return None,
            Change::Transform => {
                let shift = farthest_shift(&before.pose, &node.pose, &self.scene.shapes.bounds(node.state.geometry));
                (change, shift < NOTICEABLE_METRES && node.changed[change as usize] < self.now())
            }
            Change::Parent => (change, node.state.parent == before.state.parent),
            Change::Material => (change, node.state.material == before.state.material),
            _ => (change, (node.state.content, node.state.geometry) == (before.state.content, before.state.geometry)),
        };
        // What is made is another object each time, so it goes by what all such have in common.
        let object = if change == Change::Spawn { plain_label(node) } else { self.catalog.label(&self.scene, handle) };
        Some((Some(handle), Effect { passing, ..Effect::new(object, change) }))
    }

    /// What had long been moving and stopped right at a button: how a press switches a fan off.
    fn stops(&self, recording: &Recording) -> Vec<Event> {
        let running_since = recording.began().saturating_sub(RUNNING_FRAMES);
        let stopped = self.scene.tangible().filter(|(_, node)| {
            let last = node.changed[Change::Transform as usize];
            node.set_off < running_since && last >= recording.began() && last + 2 * PAUSE_FRAMES <= self.now()
        });
        let events = stopped.map(|(handle, node)| {
            let channel = self.history.baseline.channel(&self.scene, handle, Change::Transform);
            let effect = Effect::new(self.catalog.label(&self.scene, handle), Change::Transform);
            let (onsets, rate) =
                (vec![node.changed[Change::Transform as usize] + 1], self.history.baseline.rate(&channel));
            Event {
                node: Some(handle),
                cause: self.cause_of(recording, Some(handle), &effect),
                effect,
                onsets,
                until: 0,
                state: 0,
                channel,
                rate,
                is_preview: false,
            }
        });
        let has_button = recording.approach.button.is_some() && !recording.edges.is_empty();
        if has_button { events.filter(|event| recording.is_prompt(event)).collect() } else { Vec::new() }
    }

    fn cause_of(&self, recording: &Recording, node: Option<Handle>, effect: &Effect) -> Option<Cause> {
        let Approach { hand, button, with, .. } = recording.approach;
        let made = node.filter(|&node| self.history.baseline.is_newborn(&self.scene, node));
        let made = made.map(|node| plain_label(self.scene.node(node)));
        let globals = self.knowledge.flows.iter().filter(|known| known.flow.kind.is_aimless() && !known.is_refuted());
        for KnownFlow { flow, sure, .. } in globals {
            let own = flow.recipe.unwrap_or_default().approach;
            let is_same_button = own.button == button && (own.with.is_none() || own.with == with)
                || with.is_some() && own.button == with;
            // What came only once may have been a timer's doing, and says nothing of what comes now.
            let is_same = |known: &Effect| {
                *sure && known.change == effect.change && family(&known.object) == family(&effect.object)
            };
            // What has been placed stays, and is there to be used.
            let is_debris = |known: &Effect| {
                flow.kind == Kind::Global && known.change == Change::Spawn && made.as_ref() == Some(&known.object)
            };
            if flow.states().flatten().any(|known| {
                is_same_button && is_same(known)
                    || is_debris(known) && (is_same_button || effect.change != Change::Spawn)
            }) {
                let flies = |node| self.scene.node(node).changed_since(Change::Transform, recording.began());
                let is_fired = effect.change == Change::Spawn && node.is_some_and(flies);
                return Some(if is_fired { Cause::Projectile } else { Cause::Button });
            }
        }
        let is_cursor = |node: Handle| {
            let (origin, direction) = self.ray(hand);
            !self.is_watched(recording, Some(node))
                && (self.scene.node(node).centre - origin).reject_from_normalized(direction).length() < ON_RAY_METRES
        };
        let shows_or_moves = effect.passing && matches!(effect.change, Change::Visibility | Change::Transform);
        (shows_or_moves && node.is_some_and(is_cursor)).then_some(Cause::Pointer)
    }

    fn is_watched(&self, recording: &Recording, node: Option<Handle>) -> bool {
        let pair = recording.watched.first().zip(node);
        pair.is_some_and(|(&lead, node)| self.catalog.owner(lead) == self.catalog.owner(node))
    }

    /// What can be read off a node now, or with none off the player, as far as one kind of change concerns it.
    fn value_of(&self, node: Option<Handle>, change: Change) -> Option<Value> {
        let placed = |at: Vec3, pose: &Affine3A| {
            let (yaw, pitch, roll) = pose.to_scale_rotation_translation().1.to_euler(EulerRot::YXZ);
            let turn = point(Vec3::new(pitch, yaw, roll).map(|radians| radians.to_degrees().round()));
            Value { at: Some(point(at)), turn: Some(turn), ..Value::default() }
        };
        let Some(handle) = node else {
            return (change == Change::Viewer).then(|| placed(self.origin(), &self.footing.world_from_tracking));
        };
        let (node, nothing) = (self.scene.node(handle), Value::default());
        let value = match change {
            Change::Transform => {
                Value { size: Some(point(own_size(&self.scene, handle))), ..placed(node.centre, &node.pose) }
            }
            Change::Parent => {
                let parent = Some(node.state.parent).filter(|&parent| parent != 0);
                Value {
                    parent: Some(parent.map_or("scene".to_owned(), |parent| self.catalog.label(&self.scene, parent))),
                    ..nothing
                }
            }
            Change::Material => {
                let look = self.scene.look(handle);
                let is_lit = look.colour.is_some();
                let glow = look.glow.or(is_lit.then(|| "#000000".to_owned()));
                Value { colour: look.colour, glow, opacity: look.opacity.or(is_lit.then_some(1.0)), ..nothing }
            }
            Change::Content => {
                let look = self.scene.look(handle);
                Value { text: look.text, texture: look.texture, ..nothing }
            }
            Change::Visibility | Change::Removal => Value { visible: Some(node.is_shown()), ..nothing },
            _ => nothing,
        };
        (value != Value::default()).then_some(value)
    }

    fn state_of(&self, event: &Event) -> u32 {
        let state = event.node.map(|node| self.scene.node(node).state).unwrap_or_default();
        match (event.effect.change, &event.effect.to) {
            (Change::Viewer, _) => 0,
            (Change::Material, _) => state.material,
            (Change::Content, None) => state.content,
            (Change::Transform, _) if event.node.is_some_and(|node| self.placing(node).moved == self.now()) => 0,
            (_, value) => hash(&format!("{value:?}")),
        }
    }

    /// It is on the move, or often sets off by itself.
    pub fn moves_by_itself(&self, mesh: Handle) -> bool {
        let node = self.scene.node(mesh);
        let rate = self.rate_of_moving(mesh);
        node.changed_since(Change::Transform, self.now().saturating_sub(PAUSE_FRAMES))
            && node.set_off + RUNNING_FRAMES < self.now()
            || !rate.is_quiet && rate.per_frame * crate::motion::gesture::LATE_FRAMES as f32 > 1.0
    }

    /// It has been seen to move with no input, however seldom.
    pub fn has_moved_by_itself(&self, mesh: Handle) -> bool {
        self.moves_by_itself(mesh) || !self.rate_of_moving(mesh).is_quiet
    }

    fn rate_of_moving(&self, mesh: Handle) -> Rate {
        self.history.baseline.rate(&self.history.baseline.channel(&self.scene, mesh, Change::Transform))
    }

    /// What tells the crowd of lookalikes that a mesh is in from others, if that crowd moves by itself.
    pub fn crowd_of(&self, mesh: Handle) -> Option<(Handle, u32)> {
        self.history.baseline.crowd_of(&self.history.baseline.channel(&self.scene, mesh, Change::Transform))
    }

    /// The app moves the player with no input.
    pub(super) fn is_on_a_ride(&self) -> bool {
        self.footing.moved + PAUSE_FRAMES > self.now()
            || !self.history.baseline.rate(&Baseline::named(&self.scene, PLAYER, Change::Viewer)).is_quiet
    }

    /// It is too soon after a frame, or after the latest news, to be sure that nothing more will come.
    pub fn is_stirring(&self, since: u32) -> bool {
        self.now() < self.history.stirred.max(since) + crate::motion::gesture::LATE_FRAMES
    }

    /// A change of this kind has begun after a frame.
    pub fn has_begun(&self, change: Change, since: u32) -> bool {
        self.history.since(since).any(|beginning| beginning.change == change)
    }
}

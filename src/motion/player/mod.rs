//! The emulated player: holds the controls, lets frames pass and notes what happens in them.

mod notice;

use std::collections::BTreeSet;
use std::future::poll_fn;

use glam::{Affine3A, Vec3};

use super::controls::{Command, Controls, FRAMES_PER_SECOND, Sources};
use super::world::World;
use crate::journal::entry::{Entry, PathPoint};
use crate::journal::step::Disturbance;
use crate::journal::symptom::{Contact, Symptom};
use crate::scene::catalog::{Body, Catalog};
use crate::scene::description::point;
use crate::scene::flow::{Button, Change, Hand, Input};
use crate::scene::frame::{Handle, Pointer};
use crate::scene::live::Scene;

const FRAMES_PER_PATH_POINT: u32 = 20;
/// An app whose frame callback has not run for this long has lost its render loop.
const STALLED_FRAMES: u32 = 90;

/// Looks on at every frame, as an agent's net does.
pub type Onlooker = Box<dyn FnMut(&Player)>;

/// What the hand has just done to an object, for an agent's sensors.
#[derive(Clone, Copy, Debug)]
pub enum Cue {
    Pressed,
    /// With where the object was.
    Released(Vec3),
    /// With where it was to go.
    Delivered(Vec3),
}

pub struct Player {
    pub cues: Vec<(u32, String, Cue)>,
    world: Box<dyn World>,
    pub scene: Scene,
    pub catalog: Catalog,
    pub controls: Controls,
    pub input: Input,
    /// The input that the user chose, if any.
    pub asked: Option<Input>,
    pub world_from_tracking: Affine3A,
    pub pointers: [Pointer; 2],
    pub in_session: bool,
    /// Sounds, pulses and the like, each with its frame and label.
    pub happenings: Vec<(u32, Change, String)>,
    /// The last frame in which the app moved or turned the player.
    pub viewer_moved: u32,
    /// What an exception would be blamed on.
    pub subject: Option<String>,
    pub disturbance: Option<Disturbance>,
    /// Throws and invalid poses so far, leaving out those that come with no input.
    pub mishaps: u32,
    /// Symptoms reported so far.
    pub symptoms: u32,
    pub picture: Option<String>,
    pub onlooker: Option<Onlooker>,
    idle_frames: u32,
    /// The frame in which the app itself ended the session.
    shown_out: Option<u32>,
    thrown: BTreeSet<String>,
    thrown_unprovoked: BTreeSet<String>,
    invalid: Vec<(Handle, u32)>,
    path: Vec<PathPoint>,
}

impl Player {
    pub fn new(world: Box<dyn World>, scene: Scene, catalog: Catalog, input: Input) -> Self {
        Self {
            world,
            scene,
            catalog,
            controls: Controls::default(),
            input,
            asked: Some(input),
            world_from_tracking: Affine3A::IDENTITY,
            pointers: Default::default(),
            in_session: true,
            happenings: Vec::new(),
            cues: Vec::new(),
            viewer_moved: 0,
            subject: None,
            disturbance: None,
            mishaps: 0,
            symptoms: 0,
            picture: None,
            onlooker: None,
            idle_frames: 0,
            shown_out: None,
            thrown: BTreeSet::new(),
            thrown_unprovoked: BTreeSet::new(),
            invalid: Vec::new(),
            path: Vec::new(),
        }
    }

    pub fn now(&self) -> u32 {
        self.scene.frame
    }

    pub fn seconds(&self) -> f64 {
        (f64::from(self.now()) / f64::from(FRAMES_PER_SECOND) * 1000.0).round() / 1000.0
    }

    /// The app has stopped drawing or left VR, so nothing more can be learned in this scene.
    pub fn is_cut_off(&self) -> bool {
        !self.in_session || self.idle_frames >= STALLED_FRAMES
    }

    pub fn missed_last_frame(&self) -> bool {
        self.idle_frames > 0
    }

    pub fn body(&self, id: &str) -> Option<Body> {
        self.catalog.body(&self.scene, id)
    }

    /// It has left the scene, or was hidden after that frame. A hidden object keeps its body while rays are cast at it.
    pub fn has_vanished(&self, body: &Body, since: u32) -> bool {
        let nodes = || body.meshes.iter().map(|&mesh| self.scene.node(mesh));
        self.body(&body.id).is_none()
            || !nodes().any(|node| node.is_shown()) && nodes().any(|node| node.changed_since(Change::Visibility, since))
    }

    pub fn centre(&self, body: &Body) -> Vec3 {
        self.scene.bounds(&body.meshes).center()
    }

    pub fn head(&self) -> Vec3 {
        self.world_from_tracking.transform_point3(self.controls.head.position)
    }

    /// The height of the floor that the player stands on.
    pub fn floor_level(&self) -> f32 {
        self.world_from_tracking.translation.y
    }

    pub fn record(&mut self, entry: Entry) {
        self.world.record(entry);
    }

    pub fn show(&mut self, contact: Option<&Contact>) {
        self.world.show(contact);
    }

    pub fn command(&mut self, command: Command) {
        self.world.command(command);
    }

    pub fn report(&mut self, symptom: Symptom) {
        let symptom = Symptom { disturbance: symptom.disturbance.or(self.disturbance), ..symptom };
        self.symptoms += 1;
        self.record(Entry::Symptom { at: self.seconds(), symptom });
    }

    pub fn cue(&mut self, object: &str, cue: Cue) {
        if self.onlooker.is_some() {
            self.cues.push((self.now(), object.to_owned(), cue));
        }
    }

    pub fn set_button(&mut self, hand: Hand, button: Button, down: bool) {
        if std::mem::replace(&mut self.controls.hands[hand as usize].buttons[button as usize], down) != down {
            self.scene.note_button();
        }
    }

    pub fn release_all(&mut self, hand: Hand) {
        self.controls.hands[hand as usize].buttons = Default::default();
    }

    pub fn take_path(&mut self) -> Vec<PathPoint> {
        std::mem::take(&mut self.path)
    }

    /// Whatever has thrown so far did so with no input, and will not be held against an attempt.
    pub fn excuse_exceptions_so_far(&mut self) {
        self.thrown_unprovoked.clone_from(&self.thrown);
    }

    pub async fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frame().await;
        }
    }

    /// Waits until a condition holds, for at most this many frames.
    pub async fn wait_until(&mut self, frames: u32, holds: impl Fn(&Self) -> bool) -> bool {
        for _ in 0..frames {
            if holds(self) {
                return true;
            }
            self.frame().await;
        }
        holds(self)
    }

    /// Waits up to `patience` frames for the app to move the player, as a fade may come first, and then for a dash to end.
    pub async fn await_arrival(&mut self, since: u32, patience: u32) {
        if self.wait_until(patience, |player| player.viewer_moved > since).await {
            self.wait_until(120, |player| player.now() > player.viewer_moved + 20).await;
        }
    }

    pub async fn frame(&mut self) {
        let mut frame = poll_fn(|_| self.world.poll_frame(&self.controls)).await;
        self.scene.apply(&mut frame);
        self.pointers = frame.pointers;
        self.idle_frames = if frame.app_ran { 0 } else { self.idle_frames + 1 };
        self.follow_viewer(&frame);
        self.check_poses(&frame);
        for event in frame.events {
            self.hear(event);
        }
        if self.now().is_multiple_of(FRAMES_PER_PATH_POINT) {
            let [left, right] =
                self.controls.hands.map(|hand| point(self.world_from_tracking.transform_point3(hand.pose.position)));
            self.path.push(PathPoint { at: self.seconds(), head: point(self.head()), left, right });
        }
        if let Some(mut onlooker) = self.onlooker.take() {
            onlooker(self);
            self.onlooker = Some(onlooker);
        }
    }
}

/// Unless the user has `asked` for gaze, the head looks about with the controllers still connected: an app that never
/// claimed to work without them must not be blamed for that.
pub fn sources(input: Input, asked: Option<Input>) -> Sources {
    if input == Input::Gaze && asked != Some(Input::Gaze) { Sources::Controllers } else { input.into() }
}

impl From<Input> for Sources {
    fn from(input: Input) -> Self {
        match input {
            Input::Controllers => Self::Controllers,
            Input::Hands => Self::Hands,
            Input::Gaze => Self::Gaze,
        }
    }
}

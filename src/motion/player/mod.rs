//! The emulated player: holds the posture, lets frames pass, and keeps what it has noticed and come to know.

mod avatar;
mod footing;
mod ground;
mod listen;
mod movement;
mod notice;
pub mod offer;
mod play;
pub mod space;
pub mod stance;
mod stock;

use std::future::poll_fn;

use glam::{Affine3A, Vec3};

use self::footing::Footing;
use self::notice::Mishaps;
use super::history::History;
use super::posture::{Command, FRAMES_PER_SECOND, Posture, Sources};
use super::world::World;
use crate::journal::entry::{Entry, PathPoint};
use crate::journal::knowledge::Knowledge;
use crate::journal::step::Disturbance;
use crate::journal::symptom::{Contact, Symptom};
use crate::scene::catalog::{Body, Catalog};
use crate::scene::description::point;
use crate::scene::flow::{Change, Hand, Input, Kind};
use crate::scene::frame::{Census, Handle, Pointer};
use crate::scene::live::Scene;

const FRAMES_PER_PATH_POINT: u32 = 20;
/// An app whose frame callback has not run for this long has lost its render loop.
const STALLED_FRAMES: u32 = 90;
const CENSUS_FRAMES: u32 = 2;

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

/// What is noted of the attempt under way.
#[derive(Default)]
pub struct Attempt {
    /// What an exception would be blamed on.
    pub subject: Option<String>,
    /// The flow that the other hand is keeping up.
    pub condition: Option<String>,
    /// What the input has met.
    pub contacts: Vec<Contact>,
    pub cues: Vec<(u32, String, Cue)>,
    pub path: Vec<PathPoint>,
    /// The mesh that a ray was last put on, and the way from its middle to that point, as if it were not turned.
    grip: Option<(Handle, Vec3)>,
    /// The hand that the other keeps beside, and does as.
    leading_hand: Option<Hand>,
}

pub struct Player {
    pub scene: Scene,
    pub catalog: Catalog,
    pub attempt: Attempt,
    /// The latest disturbance, and the frame in which it began.
    pub disturbance: Option<(Disturbance, u32)>,
    /// A hand that is keeping something up, and must stay where it is.
    pub busy_hand: Option<Hand>,
    pub onlooker: Option<Onlooker>,
    /// How the player stands between attempts, and to aim at the ground.
    pub standing: Posture,
    world: Box<dyn World>,
    knowledge: Knowledge,
    history: History,
    footing: Footing,
    mishaps: Mishaps,
    posture: Posture,
    /// As it was in the last frame.
    last_posture: Posture,
    input: Input,
    /// The input that the user chose, if any.
    asked: Option<Input>,
    pointers: [Pointer; 2],
    /// How often each mesh has come to lie on a pointer's ray.
    sightings_on_ray: std::collections::BTreeMap<Handle, u32>,
    /// The frame in which each flow was last done.
    done: std::collections::BTreeMap<String, u32>,
    in_session: bool,
    idle_frames: u32,
    picture: Option<String>,
    census: Option<Census>,
}

impl Player {
    pub fn new(world: Box<dyn World>, scene: Scene, knowledge: Knowledge, input: Input, asked: Option<Input>) -> Self {
        let mut catalog = Catalog::new(knowledge.objects.clone());
        catalog.note_placed(knowledge.placed_objects());
        let placings = knowledge.flows.iter().filter(|known| known.flow.kind == Kind::Place);
        catalog.note_copied(placings.flat_map(|known| known.flow.shows.clone()));
        Self {
            scene,
            catalog,
            attempt: Attempt::default(),
            disturbance: None,
            busy_hand: None,
            onlooker: None,
            standing: Posture::default(),
            world,
            knowledge,
            history: History::default(),
            footing: Footing::default(),
            mishaps: Mishaps::default(),
            posture: Posture::default(),
            last_posture: Posture::default(),
            input,
            asked,
            pointers: Default::default(),
            sightings_on_ray: Default::default(),
            done: Default::default(),
            in_session: true,
            idle_frames: 0,
            picture: None,
            census: None,
        }
    }

    pub fn now(&self) -> u32 {
        self.scene.frame
    }

    pub fn seconds(&self) -> f64 {
        (f64::from(self.now()) / f64::from(FRAMES_PER_SECOND) * 1000.0).round() / 1000.0
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub fn posture(&self) -> Posture {
        self.posture
    }

    pub fn input(&self) -> Input {
        self.input
    }

    /// The input sources that the session has when nothing disturbs it.
    pub fn own_sources(&self) -> Sources {
        Sources::of(self.input, self.asked)
    }

    pub fn is_in_session(&self) -> bool {
        self.in_session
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

    /// From the space that the posture is kept in to the world.
    pub fn world_from_tracking(&self) -> Affine3A {
        self.footing.world_from_posture()
    }

    pub fn head(&self) -> Vec3 {
        self.world_from_tracking().transform_point3(self.posture.head.position)
    }

    /// The middle of the play area.
    pub fn origin(&self) -> Vec3 {
        self.footing.world_from_tracking.translation.into()
    }

    /// The height of the floor that the player stands on.
    pub fn floor_level(&self) -> f32 {
        self.origin().y
    }

    pub fn record(&mut self, entry: Entry) {
        self.knowledge.apply(&entry);
        self.world.record(entry);
    }

    /// Notes for the collision oracle, and for whoever is watching, what the input has just met.
    pub fn note_contact(&mut self, contact: Contact) {
        self.world.show(Some(&contact));
        self.attempt.contacts.push(contact);
    }

    pub fn command(&mut self, command: Command) {
        self.world.command(command);
    }

    /// Has the page count what the next frame draws, and what it holds. With `pixels` that frame is drawn for real.
    pub async fn census(&mut self, pixels: bool) -> Option<Census> {
        self.command(Command::Census { pixels });
        self.wait_until(CENSUS_FRAMES, |player| player.census.is_some()).await;
        self.census.take().filter(|_| !self.missed_last_frame())
    }

    pub fn report(&mut self, symptom: Symptom) {
        let disturbance = symptom.disturbance.or(self.disturbance.map(|(disturbance, _)| disturbance));
        self.mishaps.symptoms += 1;
        self.record(Entry::Symptom { at: self.seconds(), symptom: Symptom { disturbance, ..symptom } });
    }

    pub fn cue(&mut self, object: &str, cue: Cue) {
        if self.onlooker.is_some() {
            self.attempt.cues.push((self.now(), object.to_owned(), cue));
        }
    }

    /// Lets go of everything, tells the baseline whether the app `answered`, and gives what was noted.
    pub fn close_attempt(&mut self, answered: bool) -> Attempt {
        self.history.baseline.close_attempt(answered);
        self.catalog.close_attempt();
        self.history.stop_awaiting();
        self.posture = self.footing.let_go_of_anchor(self.posture);
        self.last_posture = self.posture;
        let subject = self.attempt.subject.clone();
        std::mem::replace(&mut self.attempt, Attempt { subject, ..Attempt::default() })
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

    async fn frame(&mut self) {
        if let Some(hand) = self.attempt.leading_hand {
            self.posture.hands[hand.other() as usize] = self.posture.hands[hand as usize].beside(hand.other());
        }
        let sent = self.footing.in_tracking(self.posture);
        let mut frame = poll_fn(|_| self.world.poll_frame(&sent)).await;
        self.scene.apply(&mut frame);
        self.pointers = frame.pointers;
        self.idle_frames = if frame.app_ran { 0 } else { self.idle_frames + 1 };
        self.notice(frame);
        if self.now().is_multiple_of(FRAMES_PER_PATH_POINT) {
            let in_world = |hand: Hand| self.world_from_tracking().transform_point3(self.posture.hand(hand).position);
            let (left, right) = (point(in_world(Hand::Left)), point(in_world(Hand::Right)));
            self.attempt.path.push(PathPoint { at: self.seconds(), head: point(self.head()), left, right });
        }
        if let Some(mut onlooker) = self.onlooker.take() {
            onlooker(self);
            self.onlooker = Some(onlooker);
        }
    }
}

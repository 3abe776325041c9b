//! An episode that a user's test directs, call by call. No frame passes between calls.

mod expectations;
mod gestures;
mod holding;
mod mishaps;
mod names;
pub mod protocol;

use std::future::poll_fn;
use std::task::Poll;

use self::expectations::Start;
use self::mishaps::Mishaps;
use self::protocol::{Answer, Refusal, Request, Sighting};
use super::protocol::Assignment;
use crate::evidence::items::{Held, Items};
use crate::journal::entry::{Entry, PageFacts};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::Journal;
use crate::journal::settings::Settings;
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::motion::posture::{FRAMES_PER_SECOND, Sources};
use crate::motion::world::World;
use crate::scene::description::point;
use crate::scene::flow::{Effect, Kind};
use crate::scene::live::Scene;

const LONGEST_WAIT_SECONDS: f32 = 3600.0;
/// The browser tells of a rejected promise a few frames late.
const FRAMES_AFTER_GESTURE: u32 = 8;

/// The test, as the core sees it.
pub trait Caller {
    fn poll_request(&mut self) -> Poll<Request>;

    /// The first answer says how entering VR went. Each later one follows a request.
    fn answer(&mut self, answer: Answer);
}

/// What a page needs to run a scripted test. Its brief is the settings.
pub fn assignment(settings: &Settings) -> serde_json::Result<Assignment> {
    Ok(Assignment {
        deadline: None,
        session: settings.session,
        load_timeout: settings.load_timeout(),
        episode: 0,
        purpose: "following a script".to_owned(),
        seed: settings.seed(),
        sources: Sources::of(settings.input.unwrap_or_default(), settings.input),
        enter: settings.enter.clone(),
        pictures: false,
        brief: serde_json::to_string(settings)?,
    })
}

pub async fn serve(settings: Settings, page: PageFacts, world: Box<dyn World>, scene: Scene, mut caller: impl Caller) {
    let (input, mishaps) = (settings.input.unwrap_or_default(), Mishaps::ignoring(&settings.ignore));
    let knowledge = Knowledge::of(&Journal::new(settings));
    let mut player = Player::new(mishaps.watch(world), scene, knowledge, input, Some(input));
    player.record(Entry::Entered { page });
    player.arrive().await;
    let mut script =
        Script { start: Start::of(&player.scene), player, items: Items::default(), held: Vec::new(), mishaps };
    let mut result = Ok(Answer::default());
    loop {
        // What follows a throw is only its consequence, so the throw is what is told.
        let refusal = script.mishaps.take().or(result.as_ref().err().cloned());
        caller.answer(Answer { refusal, ..result.unwrap_or_default() });
        let request = poll_fn(|_| caller.poll_request()).await;
        result = script.carry_out(request).await;
    }
}

struct Script {
    player: Player,
    items: Items,
    /// In the order they were picked up.
    held: Vec<Held>,
    start: Start,
    mishaps: Mishaps,
}

impl Script {
    async fn carry_out(&mut self, request: Request) -> Result<Answer, Refusal> {
        let is_gesture = request.is_gesture();
        if is_gesture {
            if self.player.is_cut_off() {
                return Err(Refusal::finding(FindingKind::Hang, "The app has left VR or stopped drawing."));
            }
            self.start = Start::of(&self.player.scene);
        }
        let lists_objects = matches!(request, Request::Objects);
        let effects = self.act(request).await;
        if is_gesture {
            self.player.wait(FRAMES_AFTER_GESTURE).await;
        }
        self.player.survey();
        self.player.close_attempt(is_gesture && effects.is_ok());
        Ok(Answer {
            effects: effects?
                .into_iter()
                .map(|seen| Effect { passing: seen.passing, ..Effect::new(seen.object, seen.change) })
                .collect(),
            objects: if lists_objects { self.objects() } else { Vec::new() },
            refusal: None,
        })
    }

    async fn act(&mut self, request: Request) -> Result<Vec<Effect>, Refusal> {
        match request {
            Request::Select { object, way } => return self.perform(Kind::Select, Some(&object), way).await,
            Request::Poke { object, way } => return self.perform(Kind::Poke, Some(&object), way).await,
            Request::Operate { object, way } => return self.perform(Kind::Custom, Some(&object), way).await,
            Request::Teleport { object, way } => return self.perform(Kind::Teleport, object.as_deref(), way).await,
            Request::Press { way } => return self.perform(Kind::Global, None, way).await,
            Request::PlaceIn { object } => return self.place_in(&object).await,
            Request::Fire { way } => return self.fire(way).await,
            Request::Grab { object, way } => self.grab(&object, way).await?,
            Request::MoveTo { place } => self.move_to(&place).await?,
            Request::Release => self.release().await?,
            Request::Wait { seconds } => self.player.dwell(frames(seconds)?).await,
            Request::Objects => {}
            Request::Expect { object, claim, negated, within } => self.expect(&object, &claim, negated, within).await?,
        }
        Ok(Vec::new())
    }

    fn objects(&self) -> Vec<Sighting> {
        let Player { scene, catalog, .. } = &self.player;
        let sightings = catalog.bodies(scene).map(|body| {
            let bounds = scene.bounds(&body.meshes);
            Sighting { id: body.id, position: point(bounds.center()), size: point(bounds.extents()) }
        });
        sightings.collect()
    }

    /// Further tries would only hide what went wrong.
    fn must_stop(&self) -> bool {
        self.mishaps.any() || self.player.is_cut_off()
    }
}

fn frames(seconds: f32) -> Result<u32, Refusal> {
    if (0.0..=LONGEST_WAIT_SECONDS).contains(&seconds) {
        Ok((seconds * FRAMES_PER_SECOND as f32).round() as u32)
    } else {
        Err(Refusal::misuse(format!(
            "A time is in simulated seconds, from 0 to {LONGEST_WAIT_SECONDS}, not {seconds}."
        )))
    }
}

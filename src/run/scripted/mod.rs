//! An episode that a user's test directs, call by call. No frame passes between calls.

pub mod as_test;
mod body;
mod expectations;
mod gestures;
mod holding;
mod mishaps;
mod names;
pub mod protocol;
mod readings;
pub mod trace;

use std::future::poll_fn;
use std::task::Poll;

use self::expectations::Start;
use self::mishaps::Mishaps;
use self::protocol::{Answer, Refusal, Request};
use super::protocol::Assignment;
use super::steps::{Cast, picture};
use crate::evidence::items::Held;
use crate::journal::entry::{Entry, PageFacts, Verdict};
use crate::journal::knowledge::Knowledge;
use crate::journal::record::Journal;
use crate::journal::settings::Settings;
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::motion::posture::{FRAMES_PER_SECOND, Sources};
use crate::motion::world::World;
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
        pictures: true,
        brief: serde_json::to_string(settings)?,
    })
}

pub async fn serve(settings: Settings, page: PageFacts, world: Box<dyn World>, scene: Scene, mut caller: impl Caller) {
    let (input, mishaps) = (settings.input.unwrap_or_default(), Mishaps::ignoring(&settings.ignore));
    let knowledge = Knowledge::of(&Journal::new(settings.clone()));
    let mut player = Player::new(mishaps.watch(world), scene, knowledge, input, Some(input));
    player.record(Entry::Entered { page });
    player.arrive().await;
    let start = Start::of(&player.scene);
    let mut script = Script { start, cast: Cast::new(player, &settings, true), held: Vec::new(), mishaps };
    let mut result = Ok(Answer::default());
    loop {
        // What follows a throw is only its consequence, so the throw is what is told.
        let refusal = script.mishaps.take().or(result.as_ref().err().cloned());
        caller.answer(Answer { refusal, entries: script.mishaps.take_entries(), ..result.unwrap_or_default() });
        let request = poll_fn(|_| caller.poll_request()).await;
        result = script.carry_out(request).await;
    }
}

struct Script {
    cast: Cast,
    /// In the order they were picked up.
    held: Vec<Held>,
    start: Start,
    mishaps: Mishaps,
}

impl Script {
    async fn carry_out(&mut self, request: Request) -> Result<Answer, Refusal> {
        let is_gesture = request.is_gesture();
        if is_gesture {
            if self.cast.player.is_cut_off() && !matches!(request, Request::EnterVr) {
                return Err(Refusal::finding(FindingKind::Hang, "The app has left VR or stopped drawing."));
            }
            self.start = Start::of(&self.cast.player.scene);
        }
        let answer = self.answer(request).await;
        let player = &mut self.cast.player;
        if is_gesture {
            player.wait(FRAMES_AFTER_GESTURE).await;
        }
        player.survey();
        let path = player.close_attempt(is_gesture && answer.is_ok()).path;
        let verdict = if answer.is_ok() { Verdict::Worked } else { Verdict::Nothing };
        player.record(Entry::Outcome { at: player.seconds(), verdict, reasons: Vec::new(), path });
        answer
    }

    async fn answer(&mut self, request: Request) -> Result<Answer, Refusal> {
        let mut answer = Answer::default();
        match request {
            Request::Objects => answer.objects = self.objects(),
            Request::Read { object } => answer.objects = vec![self.read(&object)?],
            Request::Picture { object } => {
                let id = object.map(|name| self.read(&name)).transpose()?.map(|seen| seen.id);
                answer.picture = picture(&mut self.cast.player, id.as_deref(), true).await;
            }
            request => {
                let bare = |seen: Effect| Effect { passing: seen.passing, ..Effect::new(seen.object, seen.change) };
                answer.effects = self.act(request).await?.into_iter().map(bare).collect();
            }
        }
        Ok(answer)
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
            Request::Use { object, stroke } => return self.use_on(&object, stroke).await,
            Request::Hold { way, seconds } => return self.hold(way, frames(seconds)?).await,
            Request::Stretch { object } => self.stretch(&object).await?,
            Request::Grab { object, way } => self.grab(&object, way).await?,
            Request::MoveTo { place } => self.move_to(&place).await?,
            Request::Release => self.release().await?,
            Request::WalkTo { place } => self.walk_to(&place).await?,
            Request::LeaveVr => self.leave_vr().await,
            Request::EnterVr => self.enter_vr().await?,
            Request::Take { step } => self.take(&step).await?,
            Request::Wait { seconds } => self.wait(frames(seconds)?).await,
            Request::Expect { object, claim, negated, within } => self.expect(&object, &claim, negated, within).await?,
            Request::Objects | Request::Read { .. } | Request::Picture { .. } => {}
        }
        Ok(Vec::new())
    }

    /// Further tries would only hide what went wrong.
    fn must_stop(&self) -> bool {
        self.mishaps.any() || self.cast.player.is_cut_off()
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

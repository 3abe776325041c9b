//! Makes one input as often as its judge asks, each time after another wait.

use glam::Vec3;

use super::hold::is_in_hand;
use super::items::Held;
use super::judges::answer::{Answer, Decision, Expectation, discover, recognise};
use super::judges::chance::has_one_of;
use super::judges::sieve::Question;
use super::strokes::{Sights, Wielding};
use crate::journal::entry::Delay;
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::gesture::{AFTERMATH, BLINK, FINISH, LATE_FRAMES, Move, STEADY, TAP};
use crate::motion::player::Player;
use crate::motion::player::stance::Stance;
use crate::motion::posture::Command;
use crate::motion::recording::{Recording, all_effects, effects, frames_until};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Change, Effect, Flow, Input, Kind, Reach, Recipe, Stroke};

/// How long an answer is waited for at most.
pub const PATIENCE_FRAMES: u32 = 150;
/// Long enough for a timer of ten seconds to run out.
pub const TIMER_FRAMES: u32 = 630;
const HOLD_FRAMES: u32 = 45;
const SHOT_FRAMES: u32 = 12;
const TOUCH_FRAMES: u32 = 8;
/// Gaze cursors fuse after 1.5 s unless the app says otherwise.
const GAZE_FRAMES: u32 = 170;
/// Until a swing has died down, and then until a flash has gone off.
const LINGERING: [Move; 2] = [Move::Settle { quiet: 15, most: 240 }, Move::Settle { quiet: 60, most: 120 }];
pub const CALM: Move = Move::AwaitRest { quiet: 15, most: 240 };
/// A button gives way by between these two, and is pushed on this often.
const GIVING_METRES: (f32, f32) = (0.003, 0.1);
const MOST_PUSHES: usize = 3;
/// Painting needs a stroke.
const STROKE: Vec3 = Vec3::new(0.06, 0.04, 0.0);
/// A stick is held for twice this long, and a fade may take the second.
const GROUND_FRAMES: (u32, u32) = (8, 45);
/// What a later trial waits for beyond the delays of the earlier ones.
const MARGIN_FRAMES: u32 = 20;
/// Each wait is this many frames longer than the last was than the one before, so that no rhythm fits them all.
const STAGGER_FRAMES: u32 = 7;
/// A press on what was placed before would be meant for that.
const BESIDE_METRES: [f32; 9] = [0.0, -0.5, 0.5, -1.0, 1.0, -1.5, 1.5, -2.0, 2.0];
/// So many copies of a recurring object may go before the hand is ready, and it waits by one for less than the second.
const MOST_ESCAPES: usize = 4;
const LONGEST_STALK_FRAMES: u32 = 23;

/// An input that can be made again.
#[derive(Clone, Copy)]
pub enum Act<'a> {
    OnObject(&'a Body, Recipe),
    InSpace(Approach),
    /// A second button, with an item in the hand.
    InHand(&'a Held, Approach),
    AtTarget(Wielding<'a>),
    /// Aimed at a free place on a surface, or with none, round the player.
    AtGround(Option<&'a Body>, Approach),
    /// With the head and the hand aimed at a point of the real room, and in each further trial a step beside it.
    AtSurface(Approach, Vec3),
    /// Aimed at a point on the ground from some metres before it along a heading.
    AtSpot(Approach, Vec3, Vec3, f32),
}

/// What one trial showed.
#[derive(Clone, Debug, Default)]
pub struct Showing {
    /// How the things that were expected to change started out.
    pub before: Vec<Effect>,
    /// Everything that changed, whatever the cause.
    pub changes: Vec<Effect>,
    /// What is taken for the input's doing.
    pub effects: Vec<Effect>,
}

impl Showing {
    pub fn of(question: &Question, recording: &Recording, expected: &[Effect]) -> Self {
        let credible = question.credible(recording);
        let is_kept = |event: &&_| {
            credible.iter().any(|kept| std::ptr::eq(*kept, *event))
                || question.kind == Kind::Custom && question.is_about(event)
        };
        let spawns = all_effects(recording.events.iter().filter(|event| event.effect.change == Change::Spawn));
        let others =
            recording.events.iter().map(|event| event.effect.clone()).filter(|effect| effect.change != Change::Spawn);
        Self {
            before: recording.before.iter().map(|(_, before)| before.clone()).collect(),
            changes: others.chain(spawns).collect(),
            effects: effects(recording.events.iter().filter(is_kept), expected),
        }
    }
}

/// Waits until each expected effect has come, and is over if it passes; with none, until something lasts. A button's
/// own flash is often over long before its real effect begins.
pub async fn await_effects(
    player: &mut Player,
    question: &Question<'_>,
    recording: &mut Recording,
    expected: &[Effect],
    patience: u32,
) {
    let deadline = player.now() + patience;
    // What a timer brings too may come before its time.
    let due = frames_until(expected.iter().filter(|effect| effect.unprompted)).min(patience);
    player.play_on(recording, &[Move::Wait(due), Move::Settle { quiet: 2, most: patience }]).await;
    let is_complete = |recording: &Recording| {
        let has_come = |effect: &Effect| {
            let mut alike = recording.events.iter().filter(|event| event.effect.is_like(effect));
            alike.any(|event| event.effect.passing || !effect.passing || effect.change == Change::Spawn)
        };
        if expected.is_empty() { question.may_be_answered(recording, true) } else { expected.iter().all(has_come) }
    };
    while !is_complete(recording) && player.now() < deadline && !player.is_cut_off() {
        player.play_on(recording, &[Move::AwaitNews(deadline - player.now())]).await;
    }
    if recording.events.iter().any(|event| !event.effect.passing && event.cause.is_none() && event.rate.is_quiet) {
        player.play_on(recording, &[FINISH]).await;
    }
}

/// Follows a button that gives way under the finger, since many act only at the end of their travel. That may not
/// be the way that the finger came.
async fn press_home(player: &mut Player, recording: &mut Recording, direction: Vec3) {
    let mut pushed = 0.0;
    for _ in 0..MOST_PUSHES {
        player.play_on(recording, &[Move::AwaitRest { quiet: 2, most: 20 }]).await;
        let (way, given) = recording.marks[0].movement(&recording.end, 0).shift.normalize_and_length();
        // What comes toward the finger is only showing a hover.
        if !(pushed + GIVING_METRES.0..GIVING_METRES.1).contains(&given) || way.dot(direction) < -0.1 {
            break;
        }
        player.play_on(recording, &[Move::Press, Move::Shift(way * (given - pushed), 3)]).await;
        pushed = given;
    }
}

/// Stays in touch until what that has set off is over.
pub async fn linger(player: &mut Player, recording: &mut Recording) {
    player.play_on(recording, &LINGERING[..1]).await;
    if recording.events.iter().any(|event| !event.effect.passing) {
        player.play_on(recording, &LINGERING[1..]).await;
    }
}

pub struct Trials<'a> {
    pub act: Act<'a>,
    pub question: Question<'a>,
    pub recordings: Vec<Recording>,
    /// Where the hand is, for an act on an object.
    pub stance: Option<Stance>,
    /// The sides that the object has been come at from.
    pub used: Vec<Vec3>,
    /// The page's random numbers are drawn from this during each trial.
    pub seed: Option<u32>,
    /// What the clock brought in another scene it brings again, so the input must not be made when it was there.
    pub avoided: &'a [Delay],
    /// An input has gone unanswered, so the next ones leave time for a cooldown.
    pub is_resting: bool,
    pub sights: Sights,
}

impl<'a> Trials<'a> {
    pub fn new(player: &Player, kind: Kind, act: Act<'a>) -> Self {
        let question = match act {
            Act::OnObject(body, recipe) => Question {
                is_hinted: body.meshes.iter().any(|&mesh| player.scene.is_hinted(mesh)),
                recurs: player.catalog.is_recurring(&body.id),
                lingers: recipe.long && recipe.approach.button.is_none() && recipe.approach.reach == Reach::Near,
                ..Question::new(kind, Some(&body.id))
            },
            Act::InHand(held, _) => Question::new(kind, Some(&held.body.id)),
            Act::AtTarget(Wielding { held, target, stroke, .. }) => Question {
                item: Some(&held.body.id),
                lingers: stroke == Stroke::Swing,
                ..Question::new(kind, Some(&target.id))
            },
            _ => Question::new(kind, None),
        };
        Self {
            act,
            question,
            recordings: Vec::new(),
            stance: None,
            used: Vec::new(),
            seed: None,
            avoided: &[],
            is_resting: false,
            sights: Sights::default(),
        }
    }

    /// Makes the input after `dwell` frames of keeping still, and waits for its effects. Says whether it could be made.
    pub async fn take(&mut self, player: &mut Player, dwell: u32, expected: &[Effect], patience: u32) -> bool {
        let readiness = match self.question.recurs {
            true => self.stalk(player, dwell).await,
            false => self.get_ready(player).await,
        };
        let Some((approach, watched)) = readiness else { return false };
        let ready = player.now();
        player.dwell(if self.question.recurs { 0 } else { dwell }).await;
        while self.avoided.iter().any(|delay| delay.at.abs_diff(player.now()) < HOLD_FRAMES) && !player.is_cut_off() {
            player.dwell(STAGGER_FRAMES).await;
        }
        // A ride may have set off meanwhile.
        if player.viewer_moved() > ready
            && matches!(self.act, Act::OnObject(..))
            && self.get_ready(player).await.is_none()
        {
            return false;
        }
        let seed = self.seed.map(|seed| seed.wrapping_add(self.recordings.len() as u32));
        seed.iter().for_each(|_| player.command(Command::Reseed { seed }));
        let mut recording = player.begin(approach, &watched);
        player.read_before(&mut recording, expected);
        self.make_input(player, &mut recording).await;
        await_effects(player, &self.question, &mut recording, expected, patience).await;
        seed.iter().for_each(|_| player.command(Command::Reseed { seed: None }));
        if recording.events.iter().any(|event| event.effect.change == Change::Viewer) {
            player.play_on(&mut recording, &[Move::AwaitArrival(0)]).await;
        }
        // The button may only have made the hand let go.
        if let Act::InHand(held, _) = self.act
            && player.body(&held.body.id).is_some()
            && !is_in_hand(player, &held.body, &held.stance).await
        {
            return false;
        }
        self.recordings.push(recording);
        true
    }

    /// The same for an input that follows another, which may have left the control deaf for a while.
    pub async fn take_next(&mut self, player: &mut Player, dwell: u32, expected: &[Effect], patience: u32) -> bool {
        let (question, last) = (Question { expected, ..self.question }, self.last().clone());
        let delays: Vec<_> = question.sift(&last).0.into_iter().flat_map(|event| last.delays(event)).collect();
        if !self.is_resting {
            let is_made = self.take(player, dwell, expected, patience).await;
            let has_come = |recording| {
                let mut events = question.sift(recording).0.into_iter();
                events.any(|event| {
                    expected.iter().any(|effect| effect.object == event.effect.object)
                        && (event.rate.is_quiet || has_one_of(recording, event, delays.iter().copied()))
                })
            };
            if !is_made || delays.is_empty() || expected.is_empty() || has_come(self.last()) {
                return is_made;
            }
            (_, self.is_resting) = (self.recordings.pop(), true);
        }
        self.take(player, dwell + LATE_FRAMES, expected, patience).await
    }

    /// Comes up to a new copy of a recurring object. The wait there differs from trial to trial, or the end of a fixed
    /// life could keep in step with the presses.
    async fn stalk(&mut self, player: &mut Player, dwell: u32) -> Option<(Approach, Vec<u32>)> {
        let id = self.question.object?;
        for _ in 0..MOST_ESCAPES {
            player.single_out(id).await.then_some(())?;
            (self.stance, self.used) = (None, Vec::new());
            let readiness = self.get_ready(player).await;
            player.dwell(dwell % LONGEST_STALK_FRAMES).await;
            if readiness.is_some() && player.body(id).is_some_and(|body| player.scene.node(body.lead()).is_shown()) {
                return readiness;
            }
        }
        None
    }

    async fn get_ready(&mut self, player: &mut Player) -> Option<(Approach, Vec<u32>)> {
        if player.is_cut_off() {
            return None;
        }
        Some(match self.act {
            Act::OnObject(body, recipe) => {
                let body = player.body(&body.id).unwrap_or(body.clone());
                body.meshes.iter().any(|&mesh| player.scene.node(mesh).is_tangible()).then_some(())?;
                // Where a door has been hidden, a second press would meet something of the next room.
                (self.recordings.is_empty() || player.is_offered(&body.id)).then_some(())?;
                // The hand stays where it is, unless the object has gone from under it or a ride has carried it off.
                let is_there = |stance: &Stance| {
                    player.viewer_moved() <= stance.since
                        && player.scene.cast_among(&body.meshes, stance.aim.origin(), stance.aim.direction).is_some()
                };
                let stance = match self.stance.filter(is_there) {
                    Some(stance) => player.stance(&body, recipe.approach, stance.aim),
                    None => {
                        self.used.truncate(
                            self.used.len() - usize::from(self.stance.take().is_some() && !self.used.is_empty()),
                        );
                        player.come_to(&body, recipe, &self.used).await
                    }
                };
                self.used.extend(self.stance.replace(stance).is_none().then_some(stance.aim.direction));
                let at = if recipe.approach.button.is_some() && player.pose(recipe.approach.hand).is_at(stance.engaged)
                {
                    stance.engaged
                } else {
                    stance.poised
                };
                if !player.pose(recipe.approach.hand).is_at(at) {
                    let walk = !player.scene.node(body.lead()).is_on_head();
                    player.make(recipe.approach, &[], &[Move::Travel { to: at, walk }, STEADY]).await;
                }
                if recipe.approach.button.is_some() {
                    player.engage(&body, &stance).await;
                } else if self.question.lingers {
                    player.make(recipe.approach, &[body.lead()], &[CALM]).await;
                }
                (recipe.approach, vec![body.lead()])
            }
            Act::InSpace(approach) => {
                player.go_to_empty_space(approach).await;
                (approach, Vec::new())
            }
            Act::InHand(held, approach) => (approach, vec![player.body(&held.body.id)?.lead()]),
            Act::AtTarget(wielding) => {
                (wielding.get_ready(player, &mut self.sights).await?, vec![wielding.target.lead()])
            }
            Act::AtGround(surface, approach) => {
                let (spot, heading) = *player.landing_spots(surface).get(self.used.len())?;
                player.aim_at_ground(approach, spot, heading, None).await;
                (approach, Vec::new())
            }
            Act::AtSurface(approach, spot) => {
                player
                    .aim_at_surface(
                        approach,
                        spot + Vec3::X * BESIDE_METRES[self.recordings.len() % BESIDE_METRES.len()],
                    )
                    .await;
                (approach, Vec::new())
            }
            Act::AtSpot(approach, spot, heading, back) => {
                player.aim_at_ground(approach, spot, heading, Some(back)).await;
                (approach, Vec::new())
            }
        })
    }

    async fn make_input(&mut self, player: &mut Player, recording: &mut Recording) {
        let approach = recording.approach;
        let hold = |frames| [Move::Press, Move::Wait(frames), Move::Release, BLINK];
        match (self.act, self.stance) {
            // A touch is recorded from the poised pose back to the same, so that a hover cancels out.
            (Act::OnObject(body, _), Some(stance)) if approach.button.is_none() => {
                player.play_on(recording, &[Move::Press]).await;
                player.engage(&player.body(&body.id).unwrap_or(body.clone()), &stance).await;
                let stay = Move::Wait(if approach.input == Input::Gaze { GAZE_FRAMES } else { TOUCH_FRAMES });
                match self.question.lingers {
                    true => {
                        press_home(player, recording, stance.aim.direction).await;
                        linger(player, recording).await
                    }
                    false => player.play_on(recording, &[stay]).await,
                }
                player.play_on(recording, &[Move::Release, stance.drawing_back(), STEADY]).await;
            }
            (Act::OnObject(_, recipe), _) => {
                player.play_on(recording, &if recipe.long { hold(HOLD_FRAMES) } else { TAP }).await
            }
            (Act::AtSurface(..), _) => player.play_on(recording, &TAP).await,
            (Act::InHand(..), _) => player.play_on(recording, &hold(SHOT_FRAMES)).await,
            (Act::AtTarget(wielding), _) => wielding.make(player, recording, &mut self.sights).await,
            (Act::InSpace(_), _) => {
                let way = if approach.input == Input::Gaze { Vec3::ZERO } else { STROKE };
                let back = Move::Glide(player.pose(approach.hand), 5);
                player
                    .play_on(recording, &[Move::Press, Move::Wait(4), Move::Shift(way, 5), back, Move::Release, BLINK])
                    .await;
            }
            (Act::AtGround(..) | Act::AtSpot(..), _) => {
                let half = Move::Wait(if approach.button.is_some() { GROUND_FRAMES.0 } else { GAZE_FRAMES / 2 });
                let moves = [
                    Move::Press,
                    half,
                    Move::Mark,
                    half,
                    Move::Mark,
                    Move::Release,
                    Move::AwaitArrival(GROUND_FRAMES.1),
                ];
                player.play_on(recording, &moves).await;
            }
        }
    }

    pub async fn draw_back(&self, player: &mut Player) {
        if let Some(stance) = self.stance {
            player.disengage(&stance).await;
        }
    }

    pub fn last(&self) -> &Recording {
        &self.recordings[self.recordings.len() - 1]
    }

    /// Makes the input once more. Keeping still for as long as the answer took shows up one that hovering alone brings.
    pub async fn again(&mut self, player: &mut Player) -> bool {
        let (last, round) = (self.last(), self.recordings.len() as u32);
        let events =
            Question { expected: &self.question.expected_after(&self.recordings[0]), ..self.question }.sift(last).0;
        let latest = events
            .iter()
            .flat_map(|event| &event.onsets)
            .max()
            .map_or(0, |at| at.saturating_sub(last.edges.last().map_or(last.began(), |edge| edge.frame)));
        let delay = events.iter().map(|event| last.delay(event)).min().unwrap_or(0).min(PATIENCE_FRAMES);
        let longest = events.iter().flat_map(|event| last.delays(event)).map(|delay| delay.frames).max();
        let dwell = delay
            + STAGGER_FRAMES * round * (round + 1) / 2
            + if events.iter().any(|event| last.is_prompt(event)) { 0 } else { MARGIN_FRAMES };
        let patience = (latest.max(longest.unwrap_or(0)) + MARGIN_FRAMES).min(2 * PATIENCE_FRAMES);
        let expected = effects(events, &[]);
        let is_made = self.take_next(player, dwell, &expected, patience).await;
        player.update_rates(&mut self.recordings);
        is_made
    }

    /// Goes on from a first trial until the judge has decided.
    pub async fn discover(&mut self, player: &mut Player) -> Result<Answer, Vec<Reason>> {
        let (mut may_repeat, mut has_waited, mishaps) = (true, false, player.mishaps());
        loop {
            match discover(&self.question, &self.recordings, may_repeat) {
                // What came only once may come again by itself.
                Decision::Answered(answer) if answer.once && !has_waited && !player.is_cut_off() => {
                    player.dwell(TIMER_FRAMES).await;
                    player.update_rates(&mut self.recordings);
                    (has_waited, may_repeat) = (true, false);
                }
                Decision::Answered(answer) => return Ok(answer),
                Decision::Nothing(reasons) => return Err(reasons),
                Decision::Again => may_repeat = self.again(player).await && player.mishaps() == mishaps,
            }
        }
    }

    /// The same for a known flow. A scripted test's input must not be made twice, so it leaves `may_repeat` unset.
    pub async fn recognise(
        &mut self,
        player: &mut Player,
        expectation: &Expectation<'_>,
        mut may_repeat: bool,
    ) -> Result<Answer, Vec<Reason>> {
        loop {
            match recognise(&self.question, expectation, &self.recordings, may_repeat) {
                Decision::Answered(answer) => return Ok(answer),
                Decision::Nothing(reasons) => return Err(reasons),
                Decision::Again => may_repeat = self.again(player).await,
            }
        }
    }

    /// Waits out the late effects of the first trial, if it may have been answered. Only then is it clear what lasts.
    pub async fn await_aftermath(&mut self, player: &mut Player) {
        if let [first] = &mut self.recordings[..]
            && self.question.may_be_answered(first, false)
            && first.edges.last().is_some_and(|edge| player.is_stirring(edge.frame))
        {
            player.play_on(first, &[AFTERMATH]).await;
            // What has only now appeared is known by its id after a survey.
            player.survey();
            player.update(first);
        }
    }
}

/// How long to wait for some effects.
pub fn patience_for(expected: &[Effect]) -> u32 {
    PATIENCE_FRAMES.max(frames_until(expected) + PATIENCE_FRAMES / 2)
}

/// Writes an answer in the journal as a flow.
pub fn adopt(player: &mut Player, flow: Flow, recipe: Recipe, answer: Answer) -> Ruling {
    let mut states = answer.states.into_iter();
    let effects = states.next().unwrap_or_default();
    player.activate(
        Flow { recipe: Some(recipe), effects, then: states.collect(), once: answer.once, ..flow },
        answer.claim,
    );
    Ruling::worked(answer.reasons)
}

//! Performs a known flow once, by one recipe.

use glam::Vec3;

use super::drive::{drive, find_range};
use super::fire::BRANDISH;
use super::hold::{follows_hand, study};
use super::items::{Held, Items, Slip};
use super::judges::answer::{Answer, Expectation, is_jump};
use super::judges::sieve::Question;
use super::landing::{MOST_SPOTS, land_on};
use super::panel::{is_panel, sweep};
use super::socket::{MOUTHS, seat};
use super::stretch::stretch;
use super::strokes::{self, Wielding};
use super::trials::{Act, Showing, TIMER_FRAMES, Trials, patience_for};
use crate::journal::entry::Delay;
use crate::journal::reason::Reason;
use crate::motion::gesture::{BLINK, Gesture, Move};
use crate::motion::player::Player;
use crate::motion::player::space::BACK_METRES;
use crate::motion::player::stance::Stance;
use crate::motion::posture::level;
use crate::scene::catalog::Body;
use crate::scene::description::Release;
use crate::scene::flow::{Approach, Change, Effect, Flow, Kind, Motion, Recipe, Stretch, Stroke};
use crate::scene::point::vector;

/// A button that is kept down gets this long to show it.
const SUSTAIN_FRAMES: u32 = 30;

/// How a flow is to be performed.
#[derive(Clone, Copy, Default)]
pub struct Manner<'a> {
    /// It has yet to be borne out, after one of these delays.
    pub claim: Option<&'a [Delay]>,
    /// Its effects say when they come, and no other will do in their place.
    pub is_exact: bool,
    /// An answer in doubt may be asked for again.
    pub may_repeat: bool,
    /// Each further state of a control that cycles is gone through, and a driven one is taken back.
    pub all_states: bool,
    /// Its effects are found out afresh, as if it were new.
    pub learns: bool,
    /// Frames to keep still before the input.
    pub dwell: u32,
    /// The page's random numbers start afresh from this, so that a value comes out the same whatever went before.
    pub seed: Option<u32>,
}

pub enum Outcome {
    /// With one showing for each state that was gone through.
    Worked { recipe: Recipe, showings: Vec<Showing>, reasons: Vec<Reason> },
    /// With what was seen in its place.
    Failed(Vec<Reason>, Showing),
    /// The attempt could not be made.
    NotJudged(Reason),
}

impl Outcome {
    fn failed(reason: Reason) -> Self {
        Self::Failed(vec![reason], Showing::default())
    }
}

/// `used` holds the directions of earlier tries, so that each comes from another side.
pub async fn perform(
    player: &mut Player,
    items: &mut Items,
    flow: &Flow,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    if let Some(id) = flow.object.as_ref().filter(|id| player.catalog.is_recurring(id)) {
        player.single_out(id).await;
    }
    let body = flow.object.as_ref().and_then(|id| player.body(id));
    match (flow.kind, &body) {
        (Kind::Global, _) => ask(player, flow, Act::InSpace(recipe.approach), used, manner).await,
        (Kind::Place, _) => match recipe.landing.or(player.surfaces().first().copied()) {
            Some(spot) => ask(player, flow, Act::AtSurface(recipe.approach, vector(spot)), used, manner).await,
            None => Outcome::failed(Reason::NoChange),
        },
        (Kind::Teleport, _) => teleport(player, flow, body.as_ref(), recipe, used, manner).await,
        (_, None) => Outcome::NotJudged(Reason::Absent { object: flow.object.clone().unwrap_or_default() }),
        (Kind::Select | Kind::Poke, Some(body)) => select(player, flow, body, recipe, used, manner).await,
        (Kind::Manipulate, Some(body)) => manipulate(player, items, body, recipe, used, manner).await,
        (Kind::Custom, Some(body)) if recipe.stretch.is_some() => match stretch(player, items, &body.id).await {
            Ok(seen) if seen == recipe.stretch || seen == Some(Stretch::ScaleAndTurn) => {
                moved(recipe, &body.id, Reason::Constrained)
            }
            Ok(_) => Outcome::failed(Reason::NoChange),
            Err(reason) => Outcome::NotJudged(reason),
        },
        (Kind::Custom, Some(body)) => operate(player, flow, body, recipe, used, manner).await,
        (Kind::Fire, Some(body)) => {
            let Some(held) = items.take(player, &body.id).await else { return not_held(body) };
            held.make(player, &BRANDISH).await;
            let outcome = fire(player, flow, &held, recipe.approach, manner).await;
            items.put_down(player, &held).await;
            outcome
        }
        (Kind::Use, Some(body)) => wield(player, items, flow, body, recipe, manner).await,
        (Kind::Socket, Some(body)) => socket(player, items, flow, body, recipe, used, manner).await,
    }
}

fn not_held(body: &Body) -> Outcome {
    Outcome::NotJudged(Reason::NotHeld { object: body.id.clone() })
}

async fn ask(player: &mut Player, flow: &Flow, act: Act<'_>, used: &mut Vec<Vec3>, manner: Manner<'_>) -> Outcome {
    let mut trials = Trials {
        used: std::mem::take(used),
        seed: manner.seed,
        avoided: manner.claim.unwrap_or_default(),
        ..Trials::new(player, flow.kind, act)
    };
    trials.question.expected = &flow.effects;
    let is_late_claim = manner.claim.is_some() && flow.effects.iter().all(|effect| effect.after.is_some());
    let dwell = manner.dwell + if is_late_claim { TIMER_FRAMES } else { 0 };
    let outcome = match strokes::open(player, &mut trials, dwell, &flow.effects, patience_for(&flow.effects)).await {
        true => judge(player, flow, &mut trials, manner).await,
        false if trials.question.recurs => {
            Outcome::NotJudged(Reason::Absent { object: flow.object.clone().unwrap_or_default() })
        }
        false => Outcome::failed(Reason::NotHeld { object: flow.object.clone().unwrap_or_default() }),
    };
    trials.draw_back(player).await;
    *used = trials.used;
    outcome
}

/// Judges a first trial, and if that worked goes through the flow's further states.
async fn judge(player: &mut Player, flow: &Flow, trials: &mut Trials<'_>, manner: Manner<'_>) -> Outcome {
    let recipe = match trials.act {
        Act::OnObject(_, recipe) => recipe,
        Act::AtTarget(wielding) => wielding.recipe(),
        Act::AtSpot(approach, ..) | Act::AtSurface(approach, _) => {
            Recipe { approach, ..flow.recipe.unwrap_or_default() }
        }
        _ => trials.last().approach.into(),
    };
    // Another button may well do something else, which is not this flow.
    let is_own_way =
        flow.recipe.is_none_or(|own| (own.approach.button, own.spot) == (recipe.approach.button, recipe.spot));
    let expectation = Expectation {
        effects: &flow.effects,
        claim: manner.claim,
        once: flow.once,
        is_exact: manner.is_exact || !is_own_way,
    };
    // What has only now appeared is known by its id after a survey.
    player.survey();
    player.relabel(&mut trials.recordings);
    if manner.learns && flow.kind != Kind::Teleport {
        trials.await_aftermath(player).await;
        return match trials.discover(player).await {
            Ok(Answer { states, reasons, .. }) => {
                let showings = states.into_iter().map(|effects| Showing { effects, ..Showing::default() }).collect();
                Outcome::Worked { recipe, showings, reasons }
            }
            Err(reasons) => Outcome::Failed(reasons, Showing::default()),
        };
    }
    let mut first = Showing::of(&trials.question, trials.last(), &flow.effects);
    let mut answer = match trials.recognise(player, &expectation, manner.may_repeat).await {
        Ok(answer) => answer,
        Err(reasons) => {
            // What did not keep in step with the presses was the timer's doing.
            first.changes.retain(|seen| !flow.effects.iter().any(|effect| effect.unprompted && effect.is_like(seen)));
            return Outcome::Failed(reasons, first);
        }
    };
    // The first press may have met a cooldown.
    let has_come = |seen: &Effect| flow.effects.iter().any(|effect| !effect.passing && effect.is_like(seen));
    let mut each = trials.recordings.iter().map(|recording| Showing::of(&trials.question, recording, &flow.effects));
    let answered = each.find(|showing| showing.changes.iter().any(has_come)).unwrap_or(first);
    let mut showings = vec![Showing { effects: answer.states.remove(0), ..answered }];
    let goes_on = manner.all_states && trials.recordings.len() == 1;
    for (earlier, expected) in flow.states().zip(&flow.then).take_while(|_| goes_on) {
        // A finding's picture is to show the first wrong value.
        let is_wrong = earlier.iter().any(|effect| effect.is_belied_by(&showings[showings.len() - 1].changes));
        if is_wrong && player.knowledge().round().is_none()
            || !trials.take_next(player, manner.dwell, expected, patience_for(expected)).await
        {
            break;
        }
        showings.push(Showing::of(&trials.question, trials.last(), expected));
    }
    // Many an app goes wrong only with the second thing that is placed.
    if goes_on && flow.kind == Kind::Place && !flow.once {
        trials.take(player, 0, &flow.effects, patience_for(&flow.effects)).await;
    }
    Outcome::Worked { recipe, showings, reasons: answer.reasons }
}

async fn select(
    player: &mut Player,
    flow: &Flow,
    body: &Body,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    // The controls of a panel may have been laid out anew, and a hand-written flow does not say where they are.
    let may_search =
        used.is_empty() && recipe.spot.is_none() && flow.recipe != Some(recipe) && is_panel(player, body, recipe);
    let outcome = ask(player, flow, Act::OnObject(body, recipe), used, manner).await;
    if may_search
        && matches!(outcome, Outcome::Failed(..))
        && let Some(mut trials) = sweep(player, body, recipe).await
    {
        return judge(player, flow, &mut trials, manner).await;
    }
    outcome
}

/// Presses a second button with an item in the hand.
pub async fn fire(player: &mut Player, flow: &Flow, held: &Held, way: Approach, manner: Manner<'_>) -> Outcome {
    let approach = Approach { button: way.button, ..held.stance.approach };
    if let Some(contact) = player.attempt.contacts.last_mut() {
        contact.approach = approach;
    }
    // A click of the trigger is not the shot that there used to be.
    let is_seen = |effect: &Effect| !matches!(effect.change, Change::Sound | Change::Haptic);
    match ask(player, flow, Act::InHand(held, approach), &mut Vec::new(), manner).await {
        Outcome::Worked { mut showings, mut reasons, .. }
            if !showings[0].effects.iter().any(is_seen) && flow.effects.iter().any(is_seen) =>
        {
            reasons.extend(
                flow.effects
                    .iter()
                    .find(|effect| is_seen(effect))
                    .map(|effect| Reason::Lacking { effect: effect.clone() }),
            );
            Outcome::Failed(reasons, showings.remove(0))
        }
        outcome => outcome,
    }
}

async fn wield(
    player: &mut Player,
    items: &mut Items,
    flow: &Flow,
    body: &Body,
    recipe: Recipe,
    manner: Manner<'_>,
) -> Outcome {
    let object = flow.target.clone().unwrap_or_default();
    let Some(target) = player.body(&object) else { return Outcome::NotJudged(Reason::Absent { object }) };
    let earlier = std::mem::take(&mut player.attempt.contacts);
    let held = items.take(player, &body.id).await;
    player.attempt.contacts = earlier;
    let Some(held) = held else { return not_held(body) };
    let wielding = Wielding::new(player, &held, &target, recipe.stroke.unwrap_or(Stroke::Swing)).await;
    let outcome = ask(player, flow, Act::AtTarget(wielding), &mut Vec::new(), manner).await;
    strokes::put_back(player, items, &held).await;
    outcome
}

fn moved(recipe: Recipe, object: &str, reason: Reason) -> Outcome {
    let effects = vec![Effect::new(object, Change::Transform)];
    Outcome::Worked {
        recipe,
        showings: vec![Showing { changes: effects.clone(), effects, before: Vec::new() }],
        reasons: vec![reason],
    }
}

async fn manipulate(
    player: &mut Player,
    items: &mut Items,
    body: &Body,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    if items.is_lost(player, body) {
        items.spoil_if(true);
        return not_held(body);
    }
    let held = match items.try_take(player, body, recipe.approach, used).await {
        Ok(held) => held,
        Err(slip) => {
            return Outcome::failed(if slip == Slip::StayedBehind { Reason::StaysBehind } else { Reason::NoChange });
        }
    };
    let has_followed = follows_hand(player, body, &held.stance).await;
    let release = player.catalog.object(&body.id).map(|object| object.release);
    if has_followed && release == Some(None) {
        // Putting it back where it was needs the recipe, which a hand-written flow lacks until now.
        player.activate(Flow { recipe: Some(recipe), ..Flow::new(Kind::Manipulate, Some(&body.id), None) }, None);
        items.learn_letting_go(player, held).await;
    } else if !items.put_down(player, &held).await
        && has_followed
        && manner.all_states
        && matches!(release.flatten(), Some(Release::Hold | Release::Toggle))
    {
        return Outcome::failed(Reason::Stuck);
    }
    if has_followed { moved(recipe, &body.id, Reason::Follows) } else { Outcome::failed(Reason::StaysBehind) }
}

/// Finds how a control moves, unless the recipe says, and takes it to its far end with the button left down.
async fn take_to_end(
    player: &mut Player,
    body: &Body,
    stance: &mut Stance,
    recipe: Recipe,
    restless: bool,
) -> Option<Motion> {
    if let Some(motion) = recipe.motion {
        return find_range(player, body, stance, motion).await;
    }
    player.engage(body, stance).await;
    player.make(recipe.approach, &[], &[Move::Press]).await;
    let motion = study(player, body, stance, restless, true).await?.motion.unwrap_or(Motion::Shift([0.0, 1.0, 0.0]));
    find_range(player, body, stance, motion).await.or(Some(motion))
}

async fn operate(
    player: &mut Player,
    flow: &Flow,
    body: &Body,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    // Driving takes any movement for the hand's doing, so a claim is first watched for movement of its own.
    if manner.claim.is_some() {
        player.dwell(TIMER_FRAMES).await;
    }
    let mut stance = player.come_to(body, recipe.approach, used).await;
    used.push(stance.aim.direction);
    let restless = manner.claim.is_some() && player.has_moved_by_itself(body.lead());
    let recipe = Recipe { motion: recipe.motion.filter(|_| !restless), ..recipe };
    if let Some(motion) = recipe.motion
        && let Some(showing) = drive(player, body, &mut stance, motion, (!manner.learns).then_some(&flow.effects)).await
    {
        let mut showings = vec![showing];
        if let Some(back) = flow
            .then
            .first()
            .map(Vec::as_slice)
            .or((manner.learns && !flow.once).then_some(&[]))
            .filter(|_| manner.all_states)
        {
            showings.push(drive(player, body, &mut stance, motion.reversed(), Some(back)).await.unwrap_or_default());
            // What it opens is open only at the far end.
            if player.knowledge().is_needed(&flow.id) {
                drive(player, body, &mut stance, motion, Some(&[])).await;
            }
        }
        return Outcome::Worked { recipe, showings, reasons: vec![Reason::Constrained] };
    }
    // It is at that end already, or runs another way now.
    let motion = take_to_end(player, body, &mut stance, recipe, restless).await;
    player.make(recipe.approach, &[], &[Move::Release, BLINK]).await;
    player.disengage(&stance).await;
    match motion {
        Some(_) => moved(Recipe { motion, ..recipe }, &body.id, Reason::Constrained),
        None => Outcome::failed(Reason::StaysBehind),
    }
}

async fn socket(
    player: &mut Player,
    items: &mut Items,
    flow: &Flow,
    body: &Body,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    let object = flow.target.clone().unwrap_or_default();
    let Some(receptacle) = player.body(&object) else { return Outcome::NotJudged(Reason::Absent { object }) };
    if !items.vacate(player, &receptacle.id, &body.id).await {
        items.spoil_if(true);
        return Outcome::NotJudged(Reason::Occupied { object });
    }
    // The proof for a socket is the item meeting the receptacle, not the hand meeting the item.
    let earlier = std::mem::take(&mut player.attempt.contacts);
    let held = items.take(player, &body.id).await;
    player.attempt.contacts = earlier;
    let Some(held) = held else { return not_held(body) };
    let (variant, recipe) = (used.len() % MOUTHS, Recipe { approach: held.stance.approach, ..recipe });
    used.push(Vec3::Y);
    match seat(player, items, held, &receptacle, variant, (!manner.learns).then_some(&flow.effects)).await {
        Ok(seating) => {
            Outcome::Worked { recipe, showings: vec![seating.showing], reasons: vec![Reason::Taken { object }] }
        }
        Err(reason) => Outcome::failed(reason),
    }
}

async fn teleport(
    player: &mut Player,
    flow: &Flow,
    body: Option<&Body>,
    recipe: Recipe,
    used: &mut Vec<Vec3>,
    manner: Manner<'_>,
) -> Outcome {
    if let Some(spot) = recipe.landing.map(vector) {
        let act = Act::AtSpot(recipe.approach, spot, level(spot - player.origin()), BACK_METRES);
        return ask(player, flow, act, used, manner).await;
    }
    match body.filter(|body| !player.is_ground(&body.meshes)) {
        // There is nowhere to go for a player who stands on it.
        Some(pad) if player.is_displaced() && player.is_on(pad) => Outcome::NotJudged(Reason::Landed),
        Some(pad) => ask(player, flow, Act::OnObject(pad, recipe), used, manner).await,
        None => {
            match land_on(player, body, recipe.approach, MOST_SPOTS).await.filter(|trials| is_jump(trials.last())) {
                Some(mut trials) => {
                    let mut outcome = judge(player, flow, &mut trials, manner).await;
                    // Where the player lands on open ground is the tester's choice, and nothing to promise.
                    if let Outcome::Worked { showings, .. } = &mut outcome {
                        showings[0].effects.iter_mut().for_each(|effect| (effect.from, effect.to) = (None, None));
                    }
                    outcome
                }
                None => Outcome::failed(Reason::NoChange),
            }
        }
    }
}

/// Starts a flow with one hand and keeps it up: holds the item, the button or the lever. Says whether that worked.
pub async fn sustain(player: &mut Player, items: &mut Items, flow: &Flow, recipe: Recipe) -> bool {
    let Some(body) = flow.object.as_ref().and_then(|id| player.body(id)) else {
        player.make(recipe.approach, &[], &[Move::Press]).await;
        return flow.kind == Kind::Global;
    };
    if flow.kind == Kind::Manipulate {
        return items.take_with(player, &body.id, recipe.approach).await.is_some();
    }
    let mut stance = player.come_to(&body, recipe, &[]).await;
    if flow.kind == Kind::Custom {
        return take_to_end(player, &body, &mut stance, recipe, false).await.is_some();
    }
    let mut recording = player.play(Gesture { approach: recipe.approach, watched: &[body.lead()], moves: &[] }).await;
    player.engage(&body, &stance).await;
    player.play_on(&mut recording, &[Move::Press, Move::AwaitNews(SUSTAIN_FRAMES)]).await;
    flow.effects.is_empty() || Question::new(flow.kind, Some(&body.id)).may_be_answered(&recording, false)
}

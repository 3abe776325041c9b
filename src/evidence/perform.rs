//! Performs a known flow once, by one recipe.

use glam::Vec3;

use super::carry::Held;
use super::drive::drive;
use super::fire::{brandish, shoot};
use super::global::press_in_space;
use super::hold::{FOLLOW_METRES, Freedom, axes, study};
use super::landing::{JUMP_METRES, Landing, is_on, land_on};
use super::panel::sweep;
use super::select::{Press, press, satisfies};
use super::socket::{Refusal, seat, vacate};
use super::stance::Stance;
use super::tester::Tester;
use super::timers::is_prompt;
use super::watch::{Sign, Watch, effects, is_answer, overlaps};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Change, Effect, Flow, Kind, Motion, Recipe};

pub enum Outcome {
    Worked {
        recipe: Recipe,
        effects: Vec<Effect>,
        /// How many things it made and sounds it played.
        outputs: usize,
        /// The answer came too soon after a button to be a timer's.
        prompt: bool,
    },
    Nothing,
    /// It answered the grab, and then stayed behind.
    StayedBehind,
    /// The item stayed in the hand, so its receptacle never had a chance.
    Stuck,
    /// The attempt could not be made.
    NotJudged,
}

fn worked(recipe: Recipe, signs: &[Sign]) -> Outcome {
    let outputs = signs.iter().filter(|sign| matches!(sign.effect.change, Change::Spawn | Change::Sound)).count();
    Outcome::Worked { recipe, effects: effects(signs), outputs, prompt: is_prompt(signs) }
}

fn moved(recipe: Recipe, object: &str, change: Change) -> Outcome {
    Outcome::Worked {
        recipe,
        effects: vec![Effect { object: object.to_owned(), change, passing: false }],
        outputs: 0,
        prompt: true,
    }
}

/// `used` holds the directions of earlier tries, so that each comes from another side.
pub async fn perform(tester: &mut Tester, flow: &Flow, recipe: Recipe, used: &mut Vec<Vec3>) -> Outcome {
    let body = flow.object.as_ref().and_then(|id| tester.player.body(id));
    match (flow.kind, &body) {
        (Kind::Global, _) => {
            let (_, signs) = press_in_space(tester, recipe.approach).await;
            if is_answer(&signs) { worked(recipe, &signs) } else { Outcome::Nothing }
        }
        (Kind::Teleport, _) => teleport(tester, body.as_ref(), recipe, used).await,
        (_, None) => Outcome::NotJudged,
        (Kind::Select | Kind::Poke, Some(body)) => select(tester, body, flow, recipe, used).await,
        (Kind::Manipulate, Some(body)) => manipulate(tester, body, recipe, used).await,
        (Kind::Custom, Some(body)) => {
            let Some((stance, motion)) = operate(tester, body, recipe, used).await else { return Outcome::Nothing };
            tester.push(stance.approach, false);
            tester.player.wait(3).await;
            tester.disengage(&stance).await;
            moved(Recipe { motion: Some(motion), ..recipe }, &body.id, Change::Transform)
        }
        (Kind::Fire, Some(body)) => fire(tester, body, flow, recipe).await,
        (Kind::Socket, Some(body)) => socket(tester, body, flow, recipe, used).await,
    }
}

async fn select(tester: &mut Tester, body: &Body, flow: &Flow, recipe: Recipe, used: &mut Vec<Vec3>) -> Outcome {
    let is_done = |tester: &Tester, recipe: Recipe, pressed: &Press| {
        // Another button may well do something else, which is not this flow.
        let same_way =
            flow.recipe.is_none_or(|own| (own.approach.button, own.spot) == (recipe.approach.button, recipe.spot));
        satisfies(tester, body, pressed, &flow.effects)
            && (same_way || flow.effects.is_empty() || overlaps(&pressed.signs, &flow.effects))
    };
    // The controls of a panel may have been laid out anew, and a hand-written flow does not say where they are.
    let may_search =
        used.is_empty() && recipe.spot.is_none() && flow.recipe != Some(recipe) && tester.is_panel(body, recipe);
    let (mut recipe, mut pressed) = (recipe, press(tester, body, recipe, used, 0, 150).await);
    used.push(pressed.stance.aim.direction);
    if may_search
        && !is_done(tester, recipe, &pressed)
        && let Some(found) = sweep(tester, body, recipe).await
    {
        (recipe, pressed) = found;
    }
    tester.note_displacement(&pressed.signs);
    let done = is_done(tester, recipe, &pressed);
    tester.disengage(&pressed.stance).await;
    if done { worked(recipe, &pressed.signs) } else { Outcome::Nothing }
}

/// Moves a held item along two directions and back. Says whether it followed both times.
pub async fn follows_hand(tester: &mut Tester, held: &Held) -> bool {
    let (hand, mut followed) = (held.stance.approach.hand, 0);
    let from = tester.player.pose(hand);
    for shift in axes(&held.stance).map(|axis| axis * 0.22) {
        let before = tester.snapshot(&held.body);
        tester.player.shift(hand, shift, 7).await;
        tester.await_rest(&held.body, 2, 30).await;
        followed += u32::from(tester.movement(before).follows(shift, FOLLOW_METRES / 0.22));
        if followed == 2 {
            break;
        }
    }
    tester.player.glide(hand, from, 7).await;
    tester.await_rest(&held.body, 2, 30).await;
    followed == 2
}

async fn manipulate(tester: &mut Tester, body: &Body, recipe: Recipe, used: &mut Vec<Vec3>) -> Outcome {
    if tester.is_lost(body) {
        tester.spoiled = true;
        return Outcome::NotJudged;
    }
    let held = match tester.try_take(body, recipe.approach, used).await {
        Ok(held) => held,
        Err(reaction) if reaction.iter().any(|sign| sign.effect.object == body.id) => return Outcome::StayedBehind,
        Err(_) => return Outcome::Nothing,
    };
    let followed = follows_hand(tester, &held).await;
    if followed && tester.player.catalog.object(&body.id).is_some_and(|object| object.release.is_none()) {
        // Putting it back where it was needs the recipe, which a hand-written flow lacks until now.
        tester.activate(Flow { recipe: Some(recipe), ..Flow::new(Kind::Manipulate, Some(&body.id), None) }, true);
        tester.learn_letting_go(held).await;
    } else {
        tester.put_down(&held).await;
    }
    if followed { moved(recipe, &body.id, Change::Transform) } else { Outcome::StayedBehind }
}

/// Drives a control through its range, and leaves the hand on it.
async fn operate(tester: &mut Tester, body: &Body, recipe: Recipe, used: &mut Vec<Vec3>) -> Option<(Stance, Motion)> {
    let mut stance = tester.come_to(body, recipe.approach, used).await;
    used.push(stance.aim.direction);
    let mut studied = false;
    let motion = match recipe.motion {
        Some(motion) => Some(motion),
        None => {
            tester.engage(body, &stance).await;
            tester.push(recipe.approach, true);
            studied = true;
            study(tester, body, &mut stance, false, true).await.map(|study| match study.freedom {
                Freedom::Constrained(motion) => motion,
                Freedom::Free => Motion::Shift([0.0, 1.0, 0.0]),
            })
        }
    };
    if let Some(motion) = motion
        && let Some(motion) = drive(tester, body, &mut stance, motion).await.or(studied.then_some(motion))
    {
        return Some((stance, motion));
    }
    tester.push(recipe.approach, false);
    tester.player.wait(3).await;
    tester.disengage(&stance).await;
    None
}

async fn fire(tester: &mut Tester, body: &Body, flow: &Flow, recipe: Recipe) -> Outcome {
    let Some(held) = tester.take(&body.id).await else { return Outcome::NotJudged };
    brandish(tester, &held).await;
    let approach = Approach { button: recipe.approach.button, ..held.stance.approach };
    if let Some(contact) = tester.contacts.last_mut() {
        contact.approach = approach;
    }
    let signs = shoot(tester, &held, approach, 120).await.unwrap_or_default();
    tester.put_down(&held).await;
    // A click of the trigger is not the shot that there used to be.
    let visible = |effect: &Effect| !matches!(effect.change, Change::Sound | Change::Haptic);
    let enough = !flow.effects.iter().any(visible) || signs.iter().any(|sign| visible(&sign.effect));
    if is_answer(&signs) && enough { worked(approach.into(), &signs) } else { Outcome::Nothing }
}

async fn socket(tester: &mut Tester, body: &Body, flow: &Flow, recipe: Recipe, used: &mut Vec<Vec3>) -> Outcome {
    let Some(receptacle) = flow.target.as_ref().and_then(|id| tester.player.body(id)) else {
        return Outcome::NotJudged;
    };
    if !vacate(tester, &receptacle.id, &body.id).await {
        tester.spoiled = true;
        return Outcome::NotJudged;
    }
    let earlier = std::mem::take(&mut tester.contacts);
    let held = tester.take(&body.id).await;
    // The proof for a socket is the item meeting the receptacle, not the hand meeting the item.
    tester.contacts = earlier;
    let Some(held) = held else { return Outcome::NotJudged };
    let (variant, approach) = (used.len() % 3, held.stance.approach);
    used.push(Vec3::Y);
    match seat(tester, held, &receptacle, variant, &flow.effects).await {
        Ok(seating) => Outcome::Worked {
            recipe: Recipe { approach, ..recipe },
            effects: seating.effects,
            outputs: 0,
            prompt: true,
        },
        Err(Refusal::Stuck) => Outcome::Stuck,
        Err(Refusal::NotTaken) => Outcome::Nothing,
    }
}

async fn teleport(tester: &mut Tester, body: Option<&Body>, recipe: Recipe, used: &mut Vec<Vec3>) -> Outcome {
    let jumped = match body.filter(|body| !tester.player.is_ground(&body.meshes)) {
        // There is nowhere to go for a player who stands on it.
        Some(pad) if tester.displaced && is_on(tester, pad) => return Outcome::NotJudged,
        Some(pad) => {
            let pressed = press(tester, pad, recipe, used, 0, 30).await;
            used.push(pressed.stance.aim.direction);
            tester.player.await_arrival(pressed.watch.frame, 60).await;
            pressed.watch.viewer_shift(tester).length() > JUMP_METRES
        }
        None => matches!(land_on(tester, body, recipe.approach, 3).await, Landing::Jumped),
    };
    tester.displaced |= jumped;
    if jumped { moved(recipe, "player", Change::Viewer) } else { Outcome::Nothing }
}

/// Starts a flow with one hand and keeps it up: holds the item, the button or the lever. Says whether that worked.
pub async fn sustain(tester: &mut Tester, flow: &Flow, recipe: Recipe) -> bool {
    let Some(body) = flow.object.as_ref().and_then(|id| tester.player.body(id)) else {
        tester.push(recipe.approach, true);
        return flow.kind == Kind::Global;
    };
    match flow.kind {
        Kind::Custom => operate(tester, &body, recipe, &mut Vec::new()).await.is_some(),
        Kind::Manipulate => tester.take_with(&body.id, recipe.approach).await.is_some(),
        _ => {
            let stance = tester.come_to(&body, recipe, &[]).await;
            let watch = Watch::start(tester, recipe.approach);
            tester.engage(&body, &stance).await;
            tester.push(recipe.approach, true);
            tester.await_answer(30).await;
            flow.effects.is_empty() || is_answer(&watch.signs(tester, &body.meshes))
        }
    }
}

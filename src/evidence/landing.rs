//! Teleports: aiming at the ground, and seeing where the player ends up.

use glam::Vec3;

use super::global;
use super::judges::answer::{Answer, Decision, discover, is_jump};
use super::trials::{Act, Trials, adopt};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::player::Player;
use crate::motion::player::space::BACK_METRES;
use crate::motion::posture::level;
use crate::motion::recording::Recording;
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Button, Effect, Flow, Kind, Reach, Recipe};
use crate::scene::frame::Role;
use crate::scene::point::point;

/// So many places are tried on a surface that is expected to take the player.
pub const MOST_SPOTS: usize = 3;

/// Tries up to `tries` places on a surface, until the app moves the player. The last recording tells whether it did.
pub async fn land_on<'a>(
    player: &mut Player,
    surface: Option<&'a Body>,
    approach: Approach,
    tries: usize,
) -> Option<Trials<'a>> {
    let mut trials = Trials::new(player, Kind::Teleport, Act::AtGround(surface, approach));
    while trials.used.len() < tries && trials.take(player, 0, &[], 0).await {
        if trials.question.may_be_answered(trials.last(), true) {
            trials.used.clear();
            return Some(trials);
        }
        trials.recordings.clear();
        trials.used.push(Vec3::ZERO);
    }
    None
}

/// Aims at one point, and says whether the app moved the player.
pub async fn land_at(player: &mut Player, approach: Approach, spot: Vec3, heading: Vec3, back: f32) -> bool {
    let mut trials = Trials::new(player, Kind::Teleport, Act::AtSpot(approach, spot, heading, back));
    trials.take(player, 0, &[], 0).await && trials.question.may_be_answered(trials.last(), true)
}

fn record_teleport(player: &mut Player, surface: Option<&str>, recipe: Recipe, answer: Answer) -> Ruling {
    let flow = Flow::new(Kind::Teleport, surface, None);
    if player.knowledge().flow(&flow.id).is_some_and(|known| known.works()) {
        player.note_displacement();
        return Ruling::worked([Reason::Known]);
    }
    adopt(player, flow, recipe, Answer { once: false, ..answer })
}

pub async fn try_landing(player: &mut Player, surface: Option<&Body>, approach: Approach) -> Ruling {
    let is_likely = matches!(approach.button, Some(Button::Trigger | Button::StickForward));
    let Some(mut trials) = land_on(player, surface, approach, 1 + usize::from(is_likely)).await else {
        return Ruling::nothing([]);
    };
    let (has_jumped, ground) =
        (is_jump(trials.last()), player.landed_on().or(surface.map(|surface| surface.id.clone())));
    match trials.discover(player).await {
        Ok(answer) if has_jumped => record_teleport(player, ground.as_deref(), approach.into(), answer),
        Ok(answer) => global::record(player, approach, answer),
        Err(reasons) => Ruling::nothing(reasons),
    }
}

/// Teleports to each far part of a surface, until something appears for that. Going there is then a flow of its own.
pub async fn roam(player: &mut Player, surface: &Body) -> Ruling {
    let Some(way) = player.knowledge().flow_on(Kind::Teleport, &surface.id).map(|known| known.flow.clone()) else {
        return Ruling::not_judged(Reason::Impossible);
    };
    let approach = way.recipe.unwrap_or_default().approach;
    for spot in player.far_spots(surface) {
        let (before, heading) = (player.offer(), level(spot - player.origin()));
        let has_landed = land_at(player, approach, spot, heading, BACK_METRES).await;
        player.aftermath(false).await;
        let [shown, _] = player.changes_to(&before);
        if let Some(first) = shown.iter().find(|id| has_landed && player.knowledge().revealer(id).is_none()) {
            let (recipe, effects) = (Recipe { landing: Some(point(spot)), ..approach.into() }, way.effects.clone());
            let effects = effects.into_iter().map(|effect| Effect { from: None, to: None, ..effect }).collect();
            let flow =
                Flow { recipe: Some(recipe), effects, needs: way.needs, ..Flow::new(Kind::Teleport, None, None) };
            player.activate(Flow { id: format!("{}:to-{first}", Kind::Teleport), ..flow }, None);
            return Ruling::worked([Reason::Landed]);
        }
    }
    Ruling::nothing([])
}

/// A press on an object moved the player. Either the object is a pad, or the ray went past it to the ground.
pub async fn credit_jump(
    player: &mut Player,
    body: &Body,
    recipe: Recipe,
    press: Recording,
    bystanders: &[Body],
) -> Ruling {
    // Nobody can step on a pad twice, so the press stands or falls in a fresh scene.
    let question = super::judges::sieve::Question::new(Kind::Teleport, Some(&body.id));
    let answer = match discover(&question, &[press], false) {
        Decision::Answered(answer) => answer,
        _ => return Ruling::not_judged(Reason::CarriedOff),
    };
    let is_hinted = body.meshes.iter().any(|&mesh| player.scene.is_hinted(mesh));
    let (ground, is_past) = (player.landed_on(), bystanders.iter().any(|other| player.is_ground(&other.meshes)));
    let is_pad = ground.is_none() && (is_hinted || !is_past)
        || is_hinted && (player.is_on(body) || !is_past) && !player.scene.declares(body.lead(), Role::Blocker);
    if is_pad {
        return record_teleport(player, Some(&body.id), recipe, answer);
    }
    let pad = [body]
        .into_iter()
        .chain(bystanders)
        .find(|pad| !player.is_ground(&pad.meshes) && player.is_on(pad))
        .unwrap_or(body);
    let by_ray = Approach { reach: Reach::Ray, ..recipe.approach };
    let other =
        |object: Option<&String>| Ruling::nothing(object.map(|object| Reason::Other { object: object.clone() }));
    // Where the app gives no hint, only the ground's own answer tells a pad from a rug.
    let is_known = player
        .knowledge()
        .flow(&Flow::id_for(Kind::Teleport, ground.as_deref(), None))
        .is_some_and(|known| known.works());
    let surface = ground.as_deref().and_then(|id| player.body(id));
    if is_known {
        player.note_displacement();
        return other(ground.as_ref());
    }
    if let Some(mut trials) = land_on(player, surface.as_ref(), by_ray, MOST_SPOTS).await
        && is_jump(trials.last())
        && let Ok(answer) = trials.discover(player).await
    {
        record_teleport(player, ground.as_deref(), by_ray.into(), answer);
        return other(ground.as_ref());
    }
    let ruling = record_teleport(player, Some(&pad.id), if pad == body { recipe } else { by_ray.into() }, answer);
    if pad == body { ruling } else { other(Some(&pad.id)) }
}

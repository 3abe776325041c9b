//! Giving the effects of a press to the right object, if to any.

use parry3d::bounding_volume::BoundingVolume;

use super::judges::answer::{Answer, is_jump};
use super::landing::credit_jump;
use super::trials::{Act, Trials, adopt};
use crate::journal::knowledge::KnownFlow;
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::player::Player;
use crate::motion::recording::{Event, effects};
use crate::scene::catalog::Body;
use crate::scene::effect::overlap;
use crate::scene::flow::{Change, Effect, Flow, Kind, Recipe};
use crate::scene::frame::Handle;
use crate::scene::naming::family;

/// A group of more meshes than this is a collection, not a thing.
const MOST_PARTS: usize = 8;
/// The parts of one thing are no farther apart than this, and no more levels under their common group.
const JOINT_METRES: f32 = 0.015;
const JOINT_LEVELS: usize = 3;
/// A pad may hide itself and show the last one. What swaps this many things as it moves the player is a door.
const FEWEST_FOR_A_DOOR: usize = 5;

/// Judges a first trial on an object, with as many more as that takes. `bystanders` are the objects that the input may
/// have reached instead.
pub async fn credit(player: &mut Player, mut trials: Trials<'_>, bystanders: &[Body]) -> Ruling {
    let Act::OnObject(body, recipe) = trials.act else { return Ruling::not_judged(Reason::Impossible) };
    let (counted, reasons) = trials.question.sift(trials.last());
    let comes_or_goes = |event: &&&Event| {
        !event.effect.passing && matches!(event.effect.change, Change::Spawn | Change::Removal | Change::Visibility)
    };
    let is_door = counted.iter().filter(comes_or_goes).count() >= FEWEST_FOR_A_DOOR;
    if counted.iter().any(|event| event.effect.change == Change::Viewer) && is_jump(trials.last()) && !is_door {
        return credit_jump(player, body, recipe, trials.recordings.remove(0), bystanders).await;
    }
    if !trials.question.may_be_answered(trials.last(), false) {
        let is_carried =
            trials.last().events.iter().any(|event| event.effect.change == Change::Viewer && event.cause.is_none());
        return if is_carried { Ruling::not_judged(Reason::CarriedOff) } else { Ruling::nothing(reasons) };
    }
    if is_known_to_answer(player, body, &effects(counted, &[])) {
        player.aftermath(false).await;
        return Ruling::nothing([Reason::Known]);
    }
    trials.await_aftermath(player).await;
    let seen = effects(trials.question.sift(trials.last()).0, &[]);
    let counted = trials.question.sift(trials.last()).0;
    let has_changed = |body: &Body| counted.iter().any(|event| event.effect.object == body.id);
    if !trials.question.is_hinted && !bystanders.iter().chain([body]).any(has_changed) && works_anywhere(player, recipe)
    {
        return Ruling::nothing(seen.into_iter().take(1).map(|effect| Reason::Anywhere { effect }));
    }
    let others = || bystanders.iter().filter(|_| !has_changed(body));
    // A panel goes with the page that a button on it closes.
    let takes_it_away =
        |other: &&Body| player.knowledge().flows_of(&other.id).any(|known| known.flow.hides.contains(&body.id));
    let mut rivals = others().chain(bystanders.iter().filter(takes_it_away).filter(|_| !trials.question.is_hinted));
    if let Some(other) = rivals.find(|other| explains(player, other, recipe, &seen)) {
        return Ruling::nothing([Reason::Other { object: other.id.clone() }]);
    }
    // If the object stayed as it was and something in the input's way did not, that may be the one that was pressed.
    let other = others().find(|other| has_changed(other) && !player.is_ground(&other.meshes));
    let mut outcomes = Vec::new();
    for suspect in other.into_iter().chain([body]) {
        let outcome = repeat(player, &trials, suspect, recipe).await;
        let is_proven = outcome.as_ref().is_ok_and(|(_, answer)| answer.claim.is_none());
        outcomes.insert(if is_proven { 0 } else { outcomes.len() }, (suspect, outcome));
        if is_proven {
            break;
        }
    }
    match outcomes.swap_remove(0) {
        (_, Err(reasons)) => Ruling::nothing(reasons),
        (suspect, Ok((recipe, answer))) if suspect.id == body.id => {
            record(player, body, trials.question.kind, recipe, answer)
        }
        (suspect, Ok((recipe, answer))) => {
            // A neighbour that moves may be a control, which only a probe of its own can tell.
            let moves =
                |effect: &Effect| effect.object == suspect.id && effect.change == Change::Transform && !effect.passing;
            if answer.once || !answer.states[0].iter().any(moves) {
                record(player, suspect, trials.question.kind, recipe, answer);
            }
            Ruling::nothing([Reason::Other { object: suspect.id.clone() }])
        }
    }
}

/// The button needs no object, and may have another job here than where that was found. An app that casts rays would
/// cast one at an object that it meant.
fn works_anywhere(player: &Player, recipe: Recipe) -> bool {
    player.knowledge().has_global(recipe.approach.button)
        && player.scene.nodes().any(|(mesh, _)| player.scene.is_hinted(mesh))
}

/// Makes the input of a first trial on a suspect, from another side. A tap is tried in place of a hold.
async fn repeat(
    player: &mut Player,
    first: &Trials<'_>,
    suspect: &Body,
    recipe: Recipe,
) -> Result<(Recipe, Answer), Vec<Reason>> {
    let start = |player: &Player, recipe| Trials {
        recordings: first.recordings.clone(),
        used: first.used.clone(),
        ..Trials::new(player, first.question.kind, Act::OnObject(suspect, recipe))
    };
    let seen = |trials: &Trials, trial: usize| effects(trials.question.sift(&trials.recordings[trial]).0, &[]);
    // An answer that hovering brings comes again only if the hand has been away.
    if seen(first, 0).iter().all(|effect| effect.after.is_some()) {
        player.park(recipe.approach.hand).await;
    }
    let mut trials = start(player, recipe);
    if recipe.long && recipe.approach.button.is_some() {
        let mut tapped = start(player, Recipe { long: false, ..recipe });
        if tapped.again(player).await {
            let (held, tap) = (seen(&tapped, 0), seen(&tapped, 1));
            let lasts = |effects: &[Effect]| effects.iter().any(|effect| !effect.passing && effect.after.is_none());
            if tap.iter().any(|effect| !effect.passing) || !lasts(&held) && overlap(&tap, &held) {
                trials = tapped;
            } else {
                trials.stance = tapped.stance;
            }
        }
    }
    let answer = trials.discover(player).await;
    trials.draw_back(player).await;
    let Act::OnObject(_, recipe) = trials.act else { return Err(Vec::new()) };
    answer.map(|answer| (recipe, answer))
}

/// A known flow of the other object has these effects: a press, or a hold with this button, which may jerk it about.
fn explains(player: &Player, other: &Body, recipe: Recipe, seen: &[Effect]) -> bool {
    let could_be = |flow: &&Flow| match flow.kind {
        Kind::Select | Kind::Poke => true,
        Kind::Manipulate | Kind::Custom => flow.recipe.is_some_and(|own| own.approach.button == recipe.approach.button),
        _ => false,
    };
    let known = player.knowledge().flows_of(&other.id).filter(|known| known.is_believed()).map(|known| &known.flow);
    known.filter(could_be).flat_map(Flow::states).any(|effects| overlap(effects, seen))
}

/// Records the flow, or makes the body a part of the object whose flow it really is.
fn record(player: &mut Player, body: &Body, kind: Kind, recipe: Recipe, answer: Answer) -> Ruling {
    if is_known_to_answer(player, body, &answer.states[0]) {
        return Ruling::nothing([Reason::Known]);
    }
    if let Some(object) = whole_of(player, body, &answer.states[0]) {
        player.absorb(&object, body);
        return Ruling::nothing([Reason::PartOf { object }]);
    }
    adopt(player, Flow::new(kind, Some(&body.id), None), recipe, answer)
}

/// An object that touches this one and does the same, as a button does with its label. Keys in a row are alike in
/// shape, and stay apart.
fn whole_of(player: &Player, body: &Body, effects: &[Effect]) -> Option<String> {
    let scene = &player.scene;
    let flows = player.knowledge().flows.iter().filter(|known| known.is_believed()).map(|known| &known.flow);
    let mut alike = flows.filter(|flow| flow.kind.is_press()).filter(|flow| {
        let shared = effects.iter().filter(|effect| flow.states().flatten().any(|known| known.is_like(effect))).count();
        shared * 3 >= effects.len().max(flow.effects.len()) * 2
    });
    alike.find_map(|flow| {
        let other = player.body(flow.object.as_ref()?).filter(|other| other.id != body.id)?;
        let (mine, theirs) = (scene.bounds(&body.meshes), scene.bounds(&other.meshes));
        let shape = |body: &Body| player.catalog.object(&body.id).and_then(|object| object.shape.clone());
        let words = |body: &Body| player.catalog.object(&body.id).and_then(|object| object.label.as_deref());
        let are_twins = shape(body) == shape(&other)
            || words(body)
                .zip(words(&other))
                .is_some_and(|(own, theirs)| !own.contains(theirs) && !theirs.contains(own))
            || family(&body.id) == family(&other.id) && mine.extents().abs_diff_eq(theirs.extents(), JOINT_METRES);
        let is_small_group = |&group: &Handle| player.catalog.meshes_under(scene, group).len() <= MOST_PARTS;
        let group = scene.lineage(body.lead()).take(JOINT_LEVELS).find(|&group| scene.is_under(other.lead(), group));
        let is_nested = mine.loosened(2.0 * JOINT_METRES).contains_local_point(theirs.center())
            || theirs.loosened(2.0 * JOINT_METRES).contains_local_point(mine.center());
        let is_joined =
            group.is_some_and(|group| is_small_group(&group)) && mine.loosened(JOINT_METRES).intersects(&theirs);
        (!are_twins && (is_nested || is_joined)).then_some(other.id)
    })
}

/// A button that has only flashed so far may do more now that something else has been done.
fn is_known_to_answer(player: &Player, body: &Body, seen: &[Effect]) -> bool {
    let presses = [Kind::Select, Kind::Poke].into_iter().filter_map(|kind| player.knowledge().flow_on(kind, &body.id));
    let lasts = |effects: &[Effect]| effects.iter().any(|effect| !effect.passing && effect.after.is_none());
    // What a board did once says nothing of what it does with a tool chosen.
    let stands = |known: &&KnownFlow| known.is_believed() && !(known.flow.once && player.is_ground(&body.meshes));
    presses.filter(stands).any(|known| !known.only_flashes() || !lasts(seen))
}

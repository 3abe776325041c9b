//! Giving the effects of a press to the right object, if to any.

use parry3d::bounding_volume::BoundingVolume;

use super::select::{Press, press, satisfies};
use super::tester::Tester;
use super::timers::is_prompt;
use super::watch::{Sign, effects, has_undone, overlaps, same_effect};
use crate::journal::knowledge::KnownFlow;
use crate::scene::catalog::Body;
use crate::scene::flow::{Change, Effect, Flow, Kind, Reach, Recipe};
use crate::scene::frame::Handle;
use crate::scene::naming::family;

/// A group of more meshes than this is a collection, not a thing.
const MOST_PARTS: usize = 8;

fn changed(signs: &[Sign], body: &Body) -> bool {
    signs.iter().any(|sign| sign.effect.object == body.id)
}

/// A touch or a gaze has no one moment, so its answer must show on the object to be beyond a timer's doing.
fn is_timely(signs: &[Sign], body: &Body, recipe: Recipe) -> bool {
    is_prompt(signs) || recipe.approach.button.is_none() && changed(signs, body)
}

/// Turns a first answer into a flow, if it comes again from another direction. `trusted` is false for an answer that
/// came while the hand was moving about. Says whether the body itself was credited.
pub async fn credit(tester: &mut Tester, body: &Body, recipe: Recipe, mut first: Press, trusted: bool) -> bool {
    let kind = if recipe.approach.button.is_none() && recipe.approach.reach == Reach::Near {
        Kind::Poke
    } else {
        Kind::Select
    };
    if is_known_to_answer(tester, body) {
        tester.aftermath(false).await;
        return false;
    }
    let began = first
        .signs
        .iter()
        .filter_map(|sign| {
            tester.player.scene.node(sign.node?).changed.iter().copied().filter(|&at| at > first.watch.frame).min()
        })
        .min();
    tester.aftermath(true).await;
    // Only now is it clear what lasts.
    let seen = effects(&first.signs);
    let started = set_going(tester, &first.signs);
    let settled = [first.watch.signs(tester, &body.meshes), started.clone()].concat();
    first.signs = settled
        .into_iter()
        .filter(|sign| !sign.effect.passing || overlaps(std::slice::from_ref(sign), &seen))
        .collect();
    let mut known = effects(&first.signs);
    let was_prompt = is_timely(&first.signs, body, recipe);
    if !changed(&first.signs, body) && first.bystanders.iter().any(|other| explains(tester, other, recipe, &known)) {
        return false;
    }
    // If the object stayed as it was and something in the input's way did not, that may be the one that was pressed.
    let other = first.bystanders.iter().find(|other| {
        !changed(&first.signs, body) && changed(&first.signs, other) && !tester.player.is_ground(&other.meshes)
    });
    // Hovering for as long as the answer took shows up an answer that hovering alone brings.
    let dwell = began.map_or(0, |at| at - first.watch.frame).min(150);
    let dwell = if recipe.approach.button.is_some() { dwell + 20 } else { 0 };
    for suspect in other.into_iter().chain([body]) {
        if let Some(Repeat { recipe, once, prompt }) = repeat(tester, suspect, recipe, &first, &known, dwell).await {
            let lasting: Vec<_> = first.signs.iter().filter(|sign| !sign.effect.passing).cloned().collect();
            let is_beyond_doubt = was_prompt && prompt && (lasting.is_empty() || is_timely(&lasting, body, recipe));
            if !(is_beyond_doubt || tester.discount_recurring(recipe.approach, &mut known).await) {
                return false;
            }
            let once = once && known.iter().any(|effect| !effect.passing);
            // A neighbour that moves may be a control, which only a probe of its own can tell.
            let may_be_held = suspect.id != body.id
                && !once
                && known
                    .iter()
                    .any(|effect| effect.object == suspect.id && effect.change == Change::Transform && !effect.passing);
            return !may_be_held && adopt(tester, suspect, kind, recipe, known, once, true) && suspect.id == body.id;
        }
    }
    let suspect = other.unwrap_or(body);
    tester.player.park(recipe.approach.hand).await;
    tester.settle(6, 60).await;
    let remains = [first.watch.signs(tester, &body.meshes), set_going(tester, &started)].concat();
    let remains: Vec<_> = remains.into_iter().filter(|sign| !sign.effect.passing).collect();
    if !overlaps(&remains, &known.iter().filter(|effect| !effect.passing).cloned().collect::<Vec<_>>()) {
        return false;
    }
    if !was_prompt && !tester.discount_recurring(recipe.approach, &mut known).await {
        return false;
    }
    // The shutter that this object opened has closed again, or the cooldown of another is over.
    let has_been_credited = tester.has_flow(kind, &suspect.id);
    if (has_been_credited || !was_prompt && !changed(&first.signs, suspect)) && tester.is_echo(&known) {
        return false;
    }
    if !changed(&first.signs, suspect) && tester.has_come_unasked(&known) {
        return false;
    }
    // A hover that ends can look like any other change to the object, but not like its removal.
    let sure = trusted
        && was_prompt
        && known.iter().any(|effect| effect.change == Change::Removal && effect.object == suspect.id);
    adopt(tester, suspect, kind, recipe, known, true, sure) && suspect.id == body.id
}

/// The signs that have not ended since, and so have come to be taken for noise: a fan that a press has switched on.
fn set_going(tester: &Tester, signs: &[Sign]) -> Vec<Sign> {
    let (scene, lately) = (&tester.player.scene, tester.player.now().saturating_sub(6));
    let goes_on = |sign: &&Sign| {
        let change = sign.effect.change;
        change == Change::Transform
            && sign.node.is_some_and(|node| {
                tester.noise.covers(scene, node, change) && scene.node(node).changed_since(change, lately)
            })
    };
    signs
        .iter()
        .filter(goes_on)
        .map(|sign| Sign { effect: Effect { passing: false, ..sign.effect.clone() }, ..*sign })
        .collect()
}

/// A known flow of the other object has these effects: a press, or a hold with this button, which may jerk it about.
fn explains(tester: &Tester, other: &Body, recipe: Recipe, seen: &[Effect]) -> bool {
    let could_be = |flow: &&Flow| match flow.kind {
        Kind::Select | Kind::Poke => true,
        Kind::Manipulate | Kind::Custom => flow.recipe.is_some_and(|own| own.approach.button == recipe.approach.button),
        _ => false,
    };
    let mut known =
        tester.knowledge.flows_of(&other.id).map(|known| &known.flow).filter(could_be).flat_map(|flow| &flow.effects);
    known.any(|effect| seen.iter().any(|seen| same_effect(effect, seen)))
}

/// A second press that was answered too.
struct Repeat {
    recipe: Recipe,
    /// The flow's real effect did not come again.
    once: bool,
    prompt: bool,
}

/// Presses again from another side.
async fn repeat(
    tester: &mut Tester,
    body: &Body,
    recipe: Recipe,
    first: &Press,
    known: &[Effect],
    dwell: u32,
) -> Option<Repeat> {
    let lasting: Vec<_> = known.iter().filter(|effect| !effect.passing).cloned().collect();
    let recipes = [Recipe { long: false, ..recipe }, recipe];
    for &recipe in &recipes[..1 + usize::from(recipe.long)] {
        let body = tester.player.body(&body.id).filter(|_| !tester.player.is_cut_off())?;
        let again = press(tester, &body, recipe, &[first.stance.aim.direction], dwell, 150).await;
        if !overlaps(&again.signs, known) && !overlaps(&again.watch.stopped(tester), &lasting) {
            continue;
        }
        let once = !satisfies(tester, &body, &again, known);
        tester.aftermath(false).await;

        // The second press switched it off again; what it opens up can only be found with it on.
        if has_undone(&first.watch.signs(tester, &body.meshes), known)
            || overlaps(&again.watch.stopped(tester), &lasting)
        {
            press(tester, &body, recipe, &[], 0, 150).await;
            tester.aftermath(true).await;
        }
        return Some(Repeat { recipe, once, prompt: is_timely(&again.signs, &body, recipe) });
    }
    None
}

/// Records the flow, or makes the body a part of the object whose flow it really is. Says which.
fn adopt(
    tester: &mut Tester,
    body: &Body,
    kind: Kind,
    recipe: Recipe,
    effects: Vec<Effect>,
    once: bool,
    sure: bool,
) -> bool {
    if is_known_to_answer(tester, body) {
        return false;
    }
    if let Some(whole) = whole_of(tester, body, &effects) {
        tester.absorb(&whole, body);
        return false;
    }
    tester.activate(Flow { recipe: Some(recipe), effects, once, ..Flow::new(kind, Some(&body.id), None) }, sure);
    true
}

/// An object that touches this one and does the same, as a button does with its label. Keys in a row are alike in
/// shape, and stay apart.
fn whole_of(tester: &Tester, body: &Body, effects: &[Effect]) -> Option<String> {
    let scene = &tester.player.scene;
    let pressed = tester
        .knowledge
        .flows
        .iter()
        .map(|known| &known.flow)
        .filter(|flow| matches!(flow.kind, Kind::Select | Kind::Poke));
    let mut alike = pressed.filter(|flow| {
        let shared =
            effects.iter().filter(|effect| flow.effects.iter().any(|known| same_effect(known, effect))).count();
        shared * 3 >= effects.len().max(flow.effects.len()) * 2
    });
    alike.find_map(|flow| {
        let other = tester.player.body(flow.object.as_ref()?).filter(|other| other.id != body.id)?;
        let (mine, theirs) = (scene.bounds(&body.meshes), scene.bounds(&other.meshes));
        let shape = |body: &Body| tester.player.catalog.object(&body.id).and_then(|object| object.shape.clone());
        let twins = shape(body) == shape(&other)
            || family(&body.id) == family(&other.id) && mine.extents().abs_diff_eq(theirs.extents(), 0.01);
        let is_small_group = |&group: &Handle| tester.player.catalog.meshes_under(scene, group).len() <= MOST_PARTS;
        let related = scene
            .lineage(body.lead())
            .take(3)
            .find(|&group| scene.is_under(other.lead(), group))
            .is_some_and(|group| is_small_group(&group));
        let nested = mine.loosened(0.03).contains_local_point(theirs.center())
            || theirs.loosened(0.03).contains_local_point(mine.center());
        (!twins && (nested || related && mine.loosened(0.015).intersects(&theirs))).then_some(other.id)
    })
}

fn is_known_to_answer(tester: &Tester, body: &Body) -> bool {
    [Kind::Select, Kind::Poke]
        .iter()
        .any(|&kind| tester.knowledge.flow_on(kind, &body.id).is_some_and(KnownFlow::works))
}

//! Tries one approach on an object about which nothing is known, and finds out which kind of flow it has, if any.

use super::carry::Held;
use super::credit::credit;
use super::drive::drive;
use super::hold::{Freedom, Study, Wiggle, study, tugs, wiggle};
use super::landing::credit_jump;
use super::linger::is_worth_lingering;
use super::panel::sweep;
use super::select::{Press, TAP_FRAMES, press};
use super::stance::Stance;
use super::tester::Tester;
use super::watch::{Sign, Watch, effects, has_lasting, is_answer, overlaps};
use crate::journal::entry::{Entry, Verdict};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Kind, Motion, Reach, Recipe};
use crate::scene::frame::{Handle, Role};
use crate::scene::naming::Namer;

pub async fn probe(tester: &mut Tester, body: &Body, approach: Approach) -> Verdict {
    let answered = match approach.button {
        Some(_) => probe_button(tester, body, approach).await || probe_panel(tester, body, approach.into()).await,
        None => probe_touch(tester, body, approach).await,
    };
    if answered { Verdict::Worked } else { Verdict::Nothing }
}

async fn probe_touch(tester: &mut Tester, body: &Body, approach: Approach) -> bool {
    let mut recipe = Recipe::from(approach);
    let mut touch = press(tester, body, recipe, &[], 0, patience(tester, body, approach)).await;
    if approach.reach == Reach::Near && touch.signs.is_empty() && is_worth_lingering(tester, body, &touch.watch).await {
        recipe.long = true;
        touch = press(tester, body, recipe, &[], 0, 0).await;
    }
    judge(tester, body, recipe, touch, true).await
}

async fn probe_panel(tester: &mut Tester, body: &Body, recipe: Recipe) -> bool {
    if !tester.is_panel(body, recipe) || tester.displaced {
        return false;
    }
    let Some((recipe, pressed)) = sweep(tester, body, recipe).await else { return false };
    judge(tester, body, recipe, pressed, true).await
}

/// Frames to wait for an answer to begin. The likeliest ways of pressing get the longest.
fn patience(tester: &Tester, body: &Body, approach: Approach) -> u32 {
    let hinted = body.meshes.iter().any(|&mesh| tester.player.scene.is_hinted(mesh));
    match (approach.reach, approach.button) {
        (Reach::Ray, Some(Button::Trigger)) if hinted => 130,
        (Reach::Ray, Some(Button::Trigger)) => 70,
        (_, None) => 40,
        _ => 15,
    }
}

async fn probe_button(tester: &mut Tester, body: &Body, approach: Approach) -> bool {
    let mut used = Vec::new();
    loop {
        let home = tester.player.centre(body);
        let mut stance = tester.come_to(body, approach, &used).await;
        tester.engage(body, &stance).await;
        let (watch, bystanders) = (Watch::start(tester, approach), tester.bystanders(body, approach));
        tester.push(approach, true);
        tester.player.wait(8).await;
        let moving = watch.was_moving(tester, body.lead()) || !tester.await_rest(body, 4, 100).await;
        let on_press = watch.signs(tester, &body.meshes);
        let wiggled = wiggle(tester, body, &stance, moving).await;
        if matches!(wiggled, Wiggle::Moved)
            && let Some(study) = study(tester, body, &mut stance, moving, true).await
        {
            tester.homes.entry(body.id.clone()).or_insert(home);
            return adopt_hold(tester, body, stance, study, &watch, false).await;
        }
        tester.settle(2, 20).await;
        let releasing = Watch::start(tester, approach);
        tester.push(approach, false);
        tester.await_answer(6).await;
        if !matches!(wiggled, Wiggle::CaughtAnother) {
            let on_release = effects(&releasing.signs(tester, &body.meshes));
            let held = Press { stance, signs: watch.signs(tester, &body.meshes), watch, bystanders };
            return after_release(tester, body, held, &effects(&on_press), &on_release, moving).await;
        }
        // That other object will get a probe of its own. This one deserves a try from another side.
        tester.disengage(&stance).await;
        tester.settle(6, 90).await;
        used.push(stance.aim.direction);
        if used.len() == 2 {
            return false;
        }
    }
}

/// The object did not follow a held button. It may follow now, or have answered the press, or yet answer a tap.
async fn after_release(
    tester: &mut Tester,
    body: &Body,
    mut held: Press,
    on_press: &[Effect],
    on_release: &[Effect],
    moving: bool,
) -> bool {
    let (stance, approach) = (held.stance, held.stance.approach);
    if toggled_on(tester, body, stance, &held.watch, moving).await {
        return true;
    }
    let long = Recipe { long: true, ..approach.into() };
    // While the hand shook, it hovered on and off things. Only what came with the button's own edges is trusted.
    let at_edges = |sign: &Sign| [on_press, on_release].iter().any(|edge| overlaps(std::slice::from_ref(sign), edge));
    let trusted: Vec<_> = std::mem::take(&mut held.signs).into_iter().filter(at_edges).collect();
    if has_lasting(&trusted) {
        return judge(tester, body, long, Press { signs: trusted, ..held }, true).await;
    }
    if [on_press, on_release].iter().all(|edge| overlaps(&trusted, edge))
        && is_empty_grab(tester, body, approach, &trusted)
    {
        let message = format!("{} reacts to being grabbed, but does not follow the hand.", body.id);
        tester.player.report(Symptom::new(FindingKind::NoFollow, Some(&body.id), message));
        tester.disengage(&stance).await;
        return false;
    }
    let lasting = |tester: &Tester| -> Vec<Sign> {
        held.watch.signs(tester, &body.meshes).into_iter().filter(|sign| !sign.effect.passing).collect()
    };
    // Only a trigger is ever asked to be brief.
    if approach.button != Some(Button::Trigger) {
        tester.await_answer(patience(tester, body, approach)).await;
        let (signs, trusted) = if is_answer(&trusted) { (trusted, true) } else { (lasting(tester), false) };
        return judge(tester, body, long, Press { signs, ..held }, trusted).await;
    }
    let watch = Watch::start(tester, approach);
    tester.tap(approach, TAP_FRAMES).await;
    tester.settle(2, 60).await;
    if !has_lasting(&watch.signs(tester, &body.meshes)) {
        tester.await_answer(patience(tester, body, approach)).await;
    }
    let tapped = watch.signs(tester, &body.meshes);
    if toggled_on(tester, body, stance, &watch, moving).await {
        true
    } else if is_answer(&tapped) {
        judge(tester, body, approach.into(), Press { watch, signs: tapped, ..held }, true).await
    } else if is_answer(&trusted) {
        judge(tester, body, long, Press { signs: trusted, ..held }, true).await
    } else {
        // An answer that began between the two presses belongs to neither edge, and was under way as the tap began.
        let signs = lasting(tester);
        judge(tester, body, long, Press { signs, ..held }, false).await
    }
}

/// It lights up under a grab and goes dark on release, and that is all.
fn is_empty_grab(tester: &Tester, body: &Body, approach: Approach, signs: &[Sign]) -> bool {
    let meant_as_grab =
        approach.button == Some(Button::Squeeze) || tester.player.scene.declares(body.lead(), Role::Manipulate);
    let is_glow = |sign: &Sign| sign.effect.object == body.id && sign.effect.change == Change::Material;
    meant_as_grab
        && signs.iter().any(is_glow)
        && signs.iter().all(|sign| is_glow(sign) || sign.node.is_none())
        && ![Kind::Select, Kind::Poke].iter().any(|&kind| tester.has_flow(kind, &body.id))
}

async fn toggled_on(tester: &mut Tester, body: &Body, mut stance: Stance, watch: &Watch, moving: bool) -> bool {
    let home = tester.player.centre(body);
    if tester.player.body(&body.id).is_none() || !tugs(tester, body, &stance).await {
        tester.settle(2, 30).await;
        return false;
    }
    let Some(study) = study(tester, body, &mut stance, moving, false).await else { return false };
    tester.homes.entry(body.id.clone()).or_insert(home);
    adopt_hold(tester, body, stance, study, watch, true).await
}

async fn judge(tester: &mut Tester, body: &Body, recipe: Recipe, mut press: Press, trusted: bool) -> bool {
    // A teleport may come after a fade.
    if is_answer(&press.signs) && press.watch.viewer_shift(tester).length() > 0.25 {
        return credit_jump(tester, body, recipe, &press.bystanders).await;
    }
    // What was in the hand for a moment has been grabbed, not selected.
    let was_held = |sign: &Sign| sign.effect.change == Change::Parent && sign.effect.passing;
    press.signs.retain(|sign| (sign.effect.change != Change::Viewer || trusted) && !was_held(sign));
    tester.note_displacement(&press.signs);
    let stance = press.stance;
    let credited = is_answer(&press.signs) && credit(tester, body, recipe, press, trusted).await;
    if stance.approach.reach == Reach::Near {
        tester.disengage(&stance).await;
    }
    credited
}

async fn adopt_hold(
    tester: &mut Tester,
    part: &Body,
    mut stance: Stance,
    study: Study,
    watch: &Watch,
    toggled: bool,
) -> bool {
    let is_free = matches!(study.freedom, Freedom::Free);
    if !is_free && join_known_control(tester, part, study.root) {
        tester.disengage(&stance).await;
        return false;
    }
    let body = unite(tester, part, study.root, is_free);
    tester.roots.insert(study.root, body.id.clone());
    let (kind, motion) = match study.freedom {
        Freedom::Free => (Kind::Manipulate, None),
        Freedom::Constrained(motion) => (Kind::Custom, Some(motion)),
    };
    let mut flow = Flow { recipe: Some(stance.approach.into()), ..Flow::new(kind, Some(&body.id), None) };
    let moved = Effect { object: body.id.clone(), change: Change::Transform, passing: false };
    let Some(motion) = motion else {
        flow.effects = vec![moved];
        tester.activate(flow, true);
        tester.learn_letting_go(Held { body, stance, toggled }).await;
        return true;
    };
    let driven = drive(tester, &body, &mut stance, motion).await;
    let motion = driven.unwrap_or(motion);
    flow.recipe = Some(Recipe { motion: Some(motion), ..stance.approach.into() });
    tester.push(stance.approach, false);
    tester.player.wait(3).await;
    tester.player.park(stance.approach.hand).await;
    tester.aftermath(true).await;
    let mut signs = watch.signs(tester, &body.meshes);
    signs.retain(|sign| !sign.effect.passing && sign.effect.object != body.id);
    flow.effects = std::iter::once(moved).chain(effects(&signs)).collect();
    // A lever that has just latched may not be found to move again until its range has been driven.
    flow.once = driven.is_none() || !moves_again(tester, &body, stance, motion).await;
    tester.activate(flow, true);
    true
}

async fn moves_again(tester: &mut Tester, body: &Body, mut stance: Stance, motion: Motion) -> bool {
    let moved = drive(tester, body, &mut stance, motion).await.is_some();
    tester.push(stance.approach, false);
    tester.player.wait(3).await;
    tester.disengage(&stance).await;
    moved
}

/// If the part drives a control that is already known, makes it a part of that.
fn join_known_control(tester: &mut Tester, part: &Body, root: Handle) -> bool {
    let player = &tester.player;
    let name = Namer::new(&player.scene).name(root);
    let is_same =
        |id: &&str| {
            tester.roots.get(&root).map_or(
                name.is_some() && player.catalog.object(id).is_some_and(|object| object.name == name),
                |known| known == id,
            )
        };
    let owners =
        player.catalog.meshes_under(&player.scene, root).into_iter().filter_map(|mesh| player.catalog.owner(mesh));
    let control =
        owners.filter(|id| *id != part.id && tester.has_flow(Kind::Custom, id)).find(is_same).map(str::to_owned);
    control.inspect(|control| tester.absorb(control, part)).is_some()
}

/// Makes one object of all that moved with a part. What has a flow or a declaration of its own stays itself.
fn unite(tester: &mut Tester, part: &Body, root: Handle, is_free: bool) -> Body {
    let player = &tester.player;
    let own_declaration = |mesh: Handle| {
        player
            .scene
            .lineage(mesh)
            .take_while(|&node| !player.scene.is_under(part.lead(), node))
            .any(|node| !player.scene.node(node).declares.is_empty())
    };
    let is_independent = |mesh: Handle| {
        player.catalog.owner(mesh).is_some_and(|id| tester.knowledge.flows_of(id).next().is_some())
            || own_declaration(mesh)
    };
    let mut meshes = player.catalog.meshes_under(&player.scene, root);
    // A thing with a name of its own may merely ride on a control, as a key does in a drawer. A probe will tell.
    let name = Namer::new(&player.scene).name(root);
    let may_ride = |mesh: Handle| {
        !is_free
            && mesh != root
            && player
                .catalog
                .owner(mesh)
                .and_then(|id| player.catalog.object(id))
                .is_some_and(|own| own.name.is_some() && own.name != name)
    };
    meshes.retain(|&mesh| part.meshes.contains(&mesh) || !is_independent(mesh) && !may_ride(mesh));
    let player = &mut tester.player;
    let Some(mut whole) = player.catalog.unite(&player.scene, root, &meshes) else { return part.clone() };
    whole.handle = player.catalog.id_of(part.lead()).map(str::to_owned);
    player.catalog.update(whole.clone());
    let body = player.body(&whole.id).unwrap_or_else(|| part.clone());
    if let Some(home) = tester.homes.remove(&part.id) {
        tester.homes.insert(whole.id.clone(), home + tester.player.centre(&body) - tester.player.centre(part));
    }
    tester.record(Entry::Seen { objects: vec![whole] });
    body
}

//! Tries one approach on an object about which nothing is known, and finds out which kind of flow it has, if any.

use glam::Vec3;

use super::credit::credit;
use super::drive::{drive, find_range};
use super::hold::{Shake, Study, is_in_hand, shake, study};
use super::items::{Held, Items};
use super::judges::answer::Answer;
use super::judges::hold::REST_FRAMES;
use super::judges::sieve::Question;
use super::panel::{is_panel, sweep};
use super::trials::{Act, CALM, Trials, adopt, await_effects};
use crate::journal::entry::{Entry, Verdict};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::gesture::{AFTERMATH, BLINK, Gesture, LATE_FRAMES, Move, TAP};
use crate::motion::player::Player;
use crate::motion::player::stance::Stance;
use crate::motion::recording::{Event, PROMPT_FRAMES, Recording, effects};
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Button, Change, Effect, Flow, Kind, Motion, Reach, Recipe};
use crate::scene::frame::{Handle, Role};
use crate::scene::naming::Namer;

/// The button goes down, and what that sets moving gets the time to stop.
const TAKE_HOLD: [Move; 3] = [Move::Press, Move::Wait(8), Move::AwaitRest { quiet: 4, most: 100 }];
const LET_GO: [Move; 3] = [Move::Settle { quiet: 2, most: 20 }, Move::Release, Move::AwaitNews(PROMPT_FRAMES)];
/// An object whose neighbour is caught in its place gets this many sides.
const MOST_SIDES: usize = 2;
/// Long enough for a shot to arrive from an arm's length.
const RECURRING_FRAMES: u32 = 30;

pub async fn probe(player: &mut Player, items: &mut Items, body: &Body, approach: Approach) -> Ruling {
    if approach.button.is_none() {
        return probe_touch(player, body, approach).await;
    }
    let ruling = probe_button(player, items, body, approach).await;
    let is_answered = ruling.verdict != Verdict::Nothing || ruling.reasons.contains(&Reason::Known);
    if is_answered || !is_panel(player, body, approach.into()) || player.is_displaced() {
        return ruling;
    }
    let Some(trials) = sweep(player, body, approach.into()).await else { return ruling };
    let bystanders = player.bystanders(body, approach);
    credit(player, trials, &bystanders).await
}

/// A game's target is there for seconds, so it gets a tap or a touch and no more.
pub async fn probe_recurring(player: &mut Player, id: &str, approach: Approach) -> Ruling {
    let is_there = player.single_out(id).await;
    let Some(body) = &player.body(id).filter(|_| is_there) else { return Ruling::absent(id) };
    let kind = if approach.button.is_none() && approach.reach == Reach::Near { Kind::Poke } else { Kind::Select };
    let mut trials = Trials::new(player, kind, Act::OnObject(body, approach.into()));
    if !trials.take(player, 0, &[], RECURRING_FRAMES).await {
        return Ruling::absent(id);
    }
    match trials.discover(player).await {
        // No fresh scene has the same copy, so what came only once could never be borne out.
        Ok(answer) if answer.claim.is_none() => {
            let answer = Answer { once: false, states: answer.states[..1].to_vec(), ..answer };
            adopt(player, Flow::new(kind, Some(id), None), approach.into(), answer)
        }
        Ok(answer) => Ruling::nothing(answer.reasons),
        Err(reasons) => Ruling::nothing(reasons),
    }
}

/// Frames to wait for an answer to begin. The likeliest ways of pressing get the longest.
fn patience(player: &Player, body: &Body, approach: Approach) -> u32 {
    let is_hinted = body.meshes.iter().any(|&mesh| player.scene.is_hinted(mesh));
    match (approach.reach, approach.button) {
        (Reach::Ray, Some(Button::Trigger)) if is_hinted => LATE_FRAMES,
        (Reach::Ray, Some(Button::Trigger)) => 70,
        (_, None) => 40,
        _ => 15,
    }
}

async fn probe_touch(player: &mut Player, body: &Body, approach: Approach) -> Ruling {
    let kind = if approach.reach == Reach::Near { Kind::Poke } else { Kind::Select };
    let mut trials = Trials::new(player, kind, Act::OnObject(body, approach.into()));
    if !trials.take(player, 0, &[], patience(player, body, approach)).await {
        return Ruling::absent(&body.id);
    }
    trials.await_aftermath(player).await;
    // A bell's swing or a drum's flash passes, as a hover does. Only a hand that stays can tell them apart.
    let has_other_use =
        [Role::Select, Role::Manipulate, Role::Custom].iter().any(|&role| player.scene.declares(body.lead(), role));
    let (counted, reasons) = (trials.question.credible(trials.last()), trials.question.sift(trials.last()).1);
    if kind == Kind::Poke
        && !counted.iter().any(|event| trials.last().is_prompt(event))
        && !has_other_use
        && reasons.iter().any(|reason| matches!(reason, Reason::Hover { effect } if effect.is_evidence()))
    {
        let mut touch = trials.last().clone();
        player.play_on(&mut touch, &[CALM]).await;
        // What was pushed away is not pushed farther.
        if !touch.events.iter().any(|event| trials.question.is_about(event) && !event.effect.passing) {
            let act = Act::OnObject(body, Recipe { long: true, ..approach.into() });
            let mut stay =
                Trials { stance: trials.stance, used: trials.used.clone(), ..Trials::new(player, kind, act) };
            if stay.take(player, 0, &[], 0).await
                && stay
                    .question
                    .sift(stay.last())
                    .0
                    .iter()
                    .any(|event| stay.last().is_prompt(event) || event.rate.is_quiet && !event.effect.passing)
            {
                trials = stay;
            }
        }
    }
    let bystanders = trials.stance.map(|stance| player.bystanders_at(body, &stance)).unwrap_or_default();
    credit(player, trials, &bystanders).await
}

async fn probe_button(player: &mut Player, items: &mut Items, body: &Body, approach: Approach) -> Ruling {
    let mut used = Vec::new();
    loop {
        let home = player.centre(body);
        let mut stance = player.come_to(body, approach, &used).await;
        used.push(stance.aim.direction);
        player.engage(body, &stance).await;
        // What the touch itself has set off is no answer to the button.
        if approach.reach == Reach::Near && player.knowledge().has_flow(Kind::Poke, &body.id) {
            player.aftermath(true).await;
        }
        let (was_restless, bystanders) = (player.moves_by_itself(body.lead()), player.bystanders(body, approach));
        let moves = if was_restless { &TAKE_HOLD[..2] } else { &TAKE_HOLD };
        let mut press = player.play(Gesture { approach, watched: &[body.lead()], moves }).await;
        let restless = was_restless || !press.end.is_at_rest(REST_FRAMES);
        let shaken = shake(player, body, &stance, restless).await;
        if matches!(shaken, Shake::Moved)
            && let Some(study) = study(player, body, &mut stance, restless, true).await
        {
            return adopt_hold(player, items, Held { body: body.clone(), stance, toggled: false }, study, home, press)
                .await;
        }
        player.play_on(&mut press, &LET_GO).await;
        let Shake::Caught(object) = shaken else {
            return after_release(player, items, body, stance, press, &bystanders, restless).await;
        };
        // That other object will get a probe of its own. This one deserves a try from another side.
        player.disengage(&stance).await;
        player.aftermath(false).await;
        if used.len() == MOST_SIDES {
            return Ruling::nothing([Reason::Other { object }]);
        }
    }
}

/// The object did not follow a held button. It may follow now, or have answered the press, or yet answer a tap.
async fn after_release(
    player: &mut Player,
    items: &mut Items,
    body: &Body,
    mut stance: Stance,
    mut press: Recording,
    bystanders: &[Body],
    restless: bool,
) -> Ruling {
    let (approach, question, home) =
        (stance.approach, Question::new(Kind::Select, Some(&body.id)), player.centre(body));
    let (mut recipe, patience) = (Recipe { long: true, ..approach.into() }, patience(player, body, approach));
    loop {
        if player.body(&body.id).is_some()
            && is_in_hand(player, body, &stance).await
            && let Some(study) = study(player, body, &mut stance, restless, false).await
        {
            return adopt_hold(player, items, Held { body: body.clone(), stance, toggled: true }, study, home, press)
                .await;
        }
        player.play_on(&mut press, &[Move::Settle { quiet: 2, most: 30 }]).await;
        if recipe.long && is_empty_grab(player, body, &press) {
            let message = format!("{} reacts to being grabbed, but does not follow the hand.", body.id);
            player.report(Symptom::new(FindingKind::NoFollow, Some(&body.id), message));
            player.disengage(&stance).await;
            return Ruling::nothing([Reason::StaysBehind]);
        }
        // A tap might undo a late answer to the hold.
        let answers = |event: &&Event| press.is_prompt(event) || event.rate.is_quiet && !event.effect.passing;
        let is_answered = question.sift(&press).0.into_iter().filter(answers).any(|event| event.effect.is_evidence());
        if is_answered || !recipe.long {
            break;
        }
        // Only a trigger is ever asked to be brief.
        recipe.long = approach.button != Some(Button::Trigger);
        player.play_on(&mut press, if recipe.long { &[] } else { &TAP }).await;
        await_effects(player, &question, &mut press, &[], patience).await;
        if recipe.long {
            break;
        }
    }
    let trials = Trials::new(player, Kind::Select, Act::OnObject(body, recipe));
    let ruling =
        credit(player, Trials { recordings: vec![press], used: vec![stance.aim.direction], ..trials }, bystanders)
            .await;
    if player.pose(approach.hand).is_at(stance.engaged) {
        player.disengage(&stance).await;
    }
    ruling
}

/// It lights up under a grab and goes dark on release, and that is all.
fn is_empty_grab(player: &Player, body: &Body, press: &Recording) -> bool {
    let question = Question::new(Kind::Select, Some(&body.id));
    let is_meant =
        press.approach.button == Some(Button::Squeeze) || player.scene.declares(body.lead(), Role::Manipulate);
    let at_both_edges = |event: &Event| {
        press
            .edges
            .iter()
            .all(|edge| event.onsets.iter().any(|at| (edge.frame + 1..=edge.frame + PROMPT_FRAMES).contains(at)))
    };
    let is_glow = |event: &Event| {
        question.is_about(event)
            && event.effect.change == Change::Material
            && event.effect.passing
            && at_both_edges(event)
    };
    let events: Vec<_> = question.credible(press).into_iter().filter(|event| press.is_prompt(event)).collect();
    is_meant
        && events.iter().any(|event| is_glow(event))
        && events.iter().all(|event| is_glow(event) || event.node.is_none())
        && ![Kind::Select, Kind::Poke].iter().any(|&kind| player.knowledge().has_flow(kind, &body.id))
}

async fn adopt_hold(
    player: &mut Player,
    items: &mut Items,
    held: Held,
    study: Study,
    home: Vec3,
    press: Recording,
) -> Ruling {
    let Held { body: part, stance, toggled } = held;
    if let Some(object) = study.motion.and_then(|_| known_control(player, &part, study.root)) {
        player.absorb(&object, &part);
        player.disengage(&stance).await;
        return Ruling::nothing([Reason::PartOf { object }]);
    }
    let body = unite(player, &part, study.root, study.motion.is_none());
    let Some(motion) = study.motion else {
        items.note_home(&body.id, home + player.centre(&body) - player.centre(&part));
        let (recipe, effects) = (Some(stance.approach.into()), vec![Effect::new(&body.id, Change::Transform)]);
        player.activate(Flow { recipe, effects, ..Flow::new(Kind::Manipulate, Some(&body.id), None) }, None);
        items.learn_letting_go(player, Held { body, stance, toggled }).await;
        return Ruling::worked([Reason::Follows]);
    };
    adopt_control(player, &body, stance, motion, press).await
}

/// `press` has been recording since the control was first taken hold of.
async fn adopt_control(
    player: &mut Player,
    body: &Body,
    mut stance: Stance,
    motion: Motion,
    mut press: Recording,
) -> Ruling {
    // A lever that has latched during its study is not found to move again.
    let driven = find_range(player, body, &mut stance, motion).await;
    let (motion, approach) = (driven.unwrap_or(motion), stance.approach);
    player.play_on(&mut press, &[Move::Release, BLINK]).await;
    player.park(approach.hand).await;
    player.play_on(&mut press, &[AFTERMATH]).await;
    player.survey();
    player.update(&mut press);
    let question = Question::new(Kind::Custom, Some(&body.id));
    let lasting =
        question.credible(&press).into_iter().filter(|event| !event.effect.passing && !question.is_about(event));
    let mut states = vec![[vec![Effect::new(&body.id, Change::Transform)], effects(lasting, &[])].concat()];
    let mut once = true;
    for (motion, is_back) in [(motion.reversed(), true), (motion, false)].into_iter().filter(|_| driven.is_some()) {
        let Some(showing) = drive(player, body, &mut stance, motion, Some(&[])).await else { continue };
        once = false;
        if is_back {
            states.push(showing.effects);
        } else {
            states[0].retain(|effect| !showing.effects.iter().any(|again| again.is_like(effect)));
            states[0].splice(0..0, showing.effects);
        }
    }
    let flow = Flow { effects: states.remove(0), then: states, once, ..Flow::new(Kind::Custom, Some(&body.id), None) };
    player.activate(
        Flow { recipe: Some(Recipe { motion: Some(motion), ..approach.into() }), ..flow },
        once.then(Vec::new),
    );
    Ruling::worked([Reason::Constrained])
}

/// The control that is already known to move with the same node as this part does.
fn known_control(player: &Player, part: &Body, root: Handle) -> Option<String> {
    let owners =
        player.catalog.meshes_under(&player.scene, root).into_iter().filter_map(|mesh| player.catalog.owner(mesh));
    let name = Namer::new(&player.scene).name(root);
    let is_same = |id: &&str| match player.catalog.moved_by(root) {
        Some(known) => known == *id,
        None => name.is_some() && player.catalog.object(id).is_some_and(|object| object.name == name),
    };
    owners.filter(|id| *id != part.id && player.knowledge().has_flow(Kind::Custom, id)).find(is_same).map(str::to_owned)
}

/// Makes one object of all that moved with a part. What has a flow or a declaration of its own stays itself.
fn unite(player: &mut Player, part: &Body, root: Handle, is_free: bool) -> Body {
    let (scene, catalog) = (&player.scene, &player.catalog);
    let is_independent = |mesh: Handle| {
        let mut own = scene.lineage(mesh).take_while(|&node| !scene.is_under(part.lead(), node));
        catalog.owner(mesh).is_some_and(|id| player.knowledge().flows_of(id).any(|known| known.works()))
            || own.any(|node| !scene.node(node).declares.is_empty())
    };
    // A thing with a name of its own may merely ride on a control, as a key does in a drawer. A probe will tell.
    let name = Namer::new(scene).name(root);
    let may_ride = |mesh: Handle| {
        let own = catalog.owner(mesh).and_then(|id| catalog.object(id));
        !is_free && mesh != root && own.is_some_and(|own| own.name.is_some() && own.name != name)
    };
    let mut meshes = catalog.meshes_under(scene, root);
    meshes.retain(|&mesh| part.meshes.contains(&mesh) || !is_independent(mesh) && !may_ride(mesh));
    if let Some(mut whole) = player.catalog.unite(&player.scene, root, &meshes) {
        whole.handle = player.catalog.id_of(part.lead()).map(str::to_owned);
        player.catalog.update(whole.clone());
        player.record(Entry::Seen { objects: vec![whole] });
    }
    let body = player.body(&part.id).unwrap_or_else(|| part.clone());
    player.catalog.note_mover(root, &body.id);
    body
}

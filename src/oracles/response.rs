//! Holds the app to a known flow.

use super::collision::unresponsive;
use super::recipes::recipes;
use super::recovery::{apply, remedies};
use crate::evidence::perform::{Outcome, perform, sustain};
use crate::evidence::tester::Tester;
use crate::evidence::watch::Watch;
use crate::journal::entry::Verdict;
use crate::journal::knowledge::KnownFlow;
use crate::journal::step::Disturbance;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::scene::flow::{Approach, Effect, Flow, Hand, Kind, Origin, Recipe};

/// An object that a timer or a slow load brings is given this long to turn up.
const LATE_ARRIVAL_SECONDS: u32 = 15;

/// How the tries at a flow ended, short of a verdict.
enum Failure {
    /// This object is not in the scene.
    Absent(String),
    Unanswered {
        tries: usize,
        stayed_behind: bool,
    },
}

/// Performs a flow. When `thorough`, failure is a symptom; after a disturbance it always is.
pub async fn check(tester: &mut Tester, known: &KnownFlow, thorough: bool) -> Verdict {
    let (flow, mishaps) = (&known.flow, tester.player.mishaps);
    let mut result = attempt(tester, known, thorough).await;
    let disturbance = disturbed_since_it_worked(tester, flow);
    let remedies = if result.is_err() && disturbance.is_some() { remedies(tester, flow) } else { Vec::new() };
    for remedy in &remedies {
        if result.is_ok() {
            break;
        }
        let contacts = std::mem::take(&mut tester.contacts);
        if !apply(tester, remedy).await {
            tester.contacts = contacts;
            continue;
        }
        if tester.player.mishaps > mishaps || tester.player.is_cut_off() {
            return Verdict::NotJudged;
        }
        tester.contacts.clear();
        result = attempt(tester, known, thorough).await;
    }
    match result {
        Ok(verdict) => verdict,
        Err(Failure::Absent(absent)) => {
            report_absent(tester, known, &absent, thorough);
            Verdict::Absent
        }
        Err(Failure::Unanswered { tries, stayed_behind }) => {
            report_unanswered(tester, known, tries, stayed_behind, thorough);
            Verdict::Nothing
        }
    }
}

async fn attempt(tester: &mut Tester, known: &KnownFlow, thorough: bool) -> Result<Verdict, Failure> {
    let (flow, mishaps) = (&known.flow, tester.player.mishaps);
    if let Some(absent) = first_absent(tester, flow, thorough).await {
        return Err(Failure::Absent(absent));
    }
    if let Some(item) =
        flow.object.as_deref().filter(|item| thorough && flow.kind == Kind::Manipulate && tester.fallen.contains(*item))
    {
        let message = format!("{item} falls through the floor before anything touches it.");
        report(tester, known, Symptom::new(FindingKind::FellThrough, Some(item), message));
        return Ok(Verdict::Nothing);
    }
    if tester.comes_unasked(known).await {
        return Ok(Verdict::Nothing);
    }
    let (mut used, mut tries, mut stayed_behind) = (Vec::new(), 0, false);
    let mut previous = None;
    for recipe in recipes(tester, flow, thorough) {
        if !keep_conditions(tester, flow, recipe.approach.hand.other()).await {
            return Ok(Verdict::NotJudged);
        }
        // Where the approach differs from the last, it deserves the best side.
        if previous.replace(recipe) != Some(recipe) {
            used.clear();
        }
        let watch = Watch::start(tester, recipe.approach);
        let outcome = perform(tester, flow, recipe, &mut used).await;
        drop_conditions(tester).await;
        match outcome {
            Outcome::Worked { recipe, effects, outputs, prompt } => {
                if tester.is_answer_to(known, &watch, &effects, prompt).await {
                    return Ok(succeed(tester, known, recipe, effects, outputs).await);
                }
            }
            Outcome::NotJudged if tries == 0 => return Ok(Verdict::NotJudged),
            Outcome::NotJudged => break,
            Outcome::StayedBehind => stayed_behind |= flow.recipe.is_none_or(|own| own == recipe),
            Outcome::Stuck if thorough && tester.player.disturbance.is_none() => {
                let item = flow.object.as_deref();
                let message = format!("{} stays in the hand after it is let go.", item.unwrap_or_default());
                report(tester, known, Symptom::new(FindingKind::Stuck, item, message));
                return Ok(Verdict::Nothing);
            }
            Outcome::Stuck | Outcome::Nothing => {}
        }
        tries += 1;
        // A throw or a NaN is the finding; that the flow then failed is only its consequence.
        if tester.player.mishaps > mishaps || tester.player.is_cut_off() {
            return Ok(Verdict::Nothing);
        }
    }
    Err(Failure::Unanswered { tries, stayed_behind })
}

fn report_absent(tester: &mut Tester, known: &KnownFlow, absent: &str, thorough: bool) {
    // An object that this scene has had and lost was used up by another flow.
    if thorough && !tester.player.catalog.has_been_seen(absent) {
        let message = format!("{absent} is described, but is not in the scene.");
        report(tester, known, Symptom::new(FindingKind::Missing, Some(absent), message));
    } else if let Some(disturbance) = disturbed_since_it_worked(tester, &known.flow) {
        let message = format!("{absent} is gone after {}.", disturbance.in_words());
        report(tester, known, Symptom::new(FindingKind::StopsWorking, Some(absent), message));
    }
}

fn report_unanswered(tester: &mut Tester, known: &KnownFlow, tries: usize, stayed_behind: bool, thorough: bool) {
    let flow = &known.flow;
    let object = flow.object.as_deref();
    if let Some(disturbance) = disturbed_since_it_worked(tester, flow) {
        let message = format!("{} worked, and no longer does after {}.", flow.id, disturbance.in_words());
        let likely_cause = Some(disturbance.usual_cause().to_owned());
        report(
            tester,
            known,
            Symptom { kind: FindingKind::StopsWorking, message, likely_cause, ..unresponsive(tester, flow, tries) },
        );
    } else if thorough && stayed_behind {
        let message = format!("{} reacts to being grabbed, but does not follow the hand.", object.unwrap_or_default());
        let likely_cause =
            Some("The grab is noticed, so check the code that attaches or moves the held object.".to_owned());
        report(
            tester,
            known,
            Symptom { kind: FindingKind::NoFollow, message, likely_cause, ..unresponsive(tester, flow, tries) },
        );
    } else if thorough {
        report(tester, known, unresponsive(tester, flow, tries));
    }
}

/// A disturbance can only be blamed for a flow that worked in this scene before it.
fn disturbed_since_it_worked(tester: &Tester, flow: &Flow) -> Option<Disturbance> {
    tester.player.disturbance.filter(|_| tester.outputs.contains_key(&flow.id))
}

fn report(tester: &mut Tester, known: &KnownFlow, symptom: Symptom) {
    let contradicts = known.origin == Origin::Described || known.works();
    tester.player.report(Symptom { flow: Some(known.flow.id.clone()), contradicts, ..symptom });
}

async fn first_absent(tester: &mut Tester, flow: &Flow, wait: bool) -> Option<String> {
    let absent = |tester: &Tester| {
        [&flow.object, &flow.target].into_iter().flatten().find(|id| tester.player.body(id).is_none()).cloned()
    };
    for _ in 0..if wait { LATE_ARRIVAL_SECONDS * 2 } else { 0 } {
        absent(tester)?;
        tester.player.wait(30).await;
        tester.survey();
    }
    absent(tester)
}

async fn succeed(
    tester: &mut Tester,
    known: &KnownFlow,
    recipe: Recipe,
    effects: Vec<Effect>,
    outputs: usize,
) -> Verdict {
    let flow = &known.flow;
    let effects = if flow.effects.is_empty() { effects } else { flow.effects.clone() };
    tester.activate(Flow { recipe: Some(recipe), effects, ..flow.clone() }, true);
    let opens_others = tester.knowledge.flows.iter().any(|other| other.flow.needs.contains(&flow.id));
    let unknown =
        !known.settled || tester.knowledge.flows.iter().any(|other| !other.settled && other.activated_at.is_some());
    tester.aftermath(flow.once || opens_others || unknown && crate::journal::knowledge::may_unlock(flow)).await;
    let has_doubled = tester.outputs.get(&flow.id).is_some_and(|&before| before > 0 && outputs >= 2 * before);
    let disturbance = tester.player.disturbance;
    let is_erratic = has_doubled && disturbance.is_some() && !is_steady(tester, flow, recipe, outputs).await;
    match disturbance {
        None if has_doubled && tester.knowledge.is_in_control_episode() => return Verdict::Nothing,
        None => _ = tester.outputs.insert(flow.id.clone(), outputs),
        Some(_) if is_erratic => _ = tester.outputs.insert(flow.id.clone(), 0),
        Some(disturbance) if has_doubled => {
            let message = format!("One press of {} has two effects after {}.", flow.id, disturbance.in_words());
            let likely_cause = Some("A listener is added again each time, and never removed.".to_owned());
            report(
                tester,
                known,
                Symptom { likely_cause, ..Symptom::new(FindingKind::StopsWorking, flow.object.as_deref(), message) },
            );
            return Verdict::Nothing;
        }
        _ => {}
    }
    Verdict::Worked
}

/// Has the free hand keep up the flow that must go on meanwhile.
async fn keep_conditions(tester: &mut Tester, flow: &Flow, hand: Hand) -> bool {
    let Some(condition) =
        flow.conditions.first().and_then(|id| tester.knowledge.flow(id)).map(|known| known.flow.clone())
    else {
        return true;
    };
    let recipe = recipes(tester, &condition, false).first().copied().unwrap_or_default();
    let contacts = std::mem::take(&mut tester.contacts);
    let kept = sustain(tester, &condition, Recipe { approach: Approach { hand, ..recipe.approach }, ..recipe }).await;
    (tester.contacts, tester.busy_hand) = (contacts, Some(hand));
    if !kept {
        drop_conditions(tester).await;
    }
    kept
}

async fn drop_conditions(tester: &mut Tester) {
    if let Some(hand) = tester.busy_hand.take() {
        tester.player.release_all(hand);
        tester.player.wait(3).await;
        tester.player.park(hand).await;
        tester.settle(6, 90).await;
    }
}

/// Whether further presses make as many things. Where the number grows or is left to chance, twice as many shows
/// nothing.
async fn is_steady(tester: &mut Tester, flow: &Flow, recipe: Recipe, usual: usize) -> bool {
    for _ in 0..3 {
        let outcome = perform(tester, flow, recipe, &mut Vec::new()).await;
        tester.aftermath(false).await;
        if !matches!(outcome, Outcome::Worked { outputs, .. } if outputs == usual) {
            return false;
        }
    }
    true
}

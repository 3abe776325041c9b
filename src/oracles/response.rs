//! Holds the app to a known flow.

use std::collections::BTreeMap;

use super::collision::unresponsive;
use super::conditions::{keep_up, let_up};
use super::presence::{first_absent, first_unshown};
use super::promise::{Keeping, keeping};
use super::recipes::recipes;
use super::recovery::{apply, remedies};
use crate::evidence::items::Items;
use crate::evidence::perform::{Manner, Outcome, perform};
use crate::evidence::trials::Showing;
use crate::journal::entry::Entry;
use crate::journal::job::Round;
use crate::journal::knowledge::{KnownFlow, may_unlock};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::step::Disturbance;
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::player::Player;
use crate::report::effects::{mismatch, reversal};
use crate::scene::flow::{Change, Effect, Flow, Kind, Origin, Recipe};
use crate::scene::naming::hash;

/// A varied rehearsal keeps still for this long before each input. No usual rhythm divides it.
const VARIED_FRAMES: u32 = 37;
/// A doubled effect must come out the same this many times more.
const STEADY_PRESSES: usize = 3;

/// How the tries at a flow ended, short of a verdict.
enum Failure {
    /// This object is not in the scene.
    Absent(String),
    /// With the reasons and the showing of the first try by the flow's own recipe.
    Unanswered { tries: usize, reasons: Vec<Reason>, showing: Showing },
}

#[derive(Default)]
pub struct Checker {
    /// Wait long for late effects even where none are expected.
    is_patient: bool,
    /// The scene file is about to be rewritten, so a broken promise is no finding.
    is_updating: bool,
    /// How many things each flow made, and sounds it played, before any disturbance.
    outputs: BTreeMap<String, u32>,
    /// How often each flow has been given random numbers of its own in this scene.
    seedings: BTreeMap<String, u32>,
    /// A flow has been held to account in this scene, and may have used up the objects of others.
    has_begun: bool,
}

impl Checker {
    pub fn new(is_patient: bool, is_updating: bool) -> Self {
        Self { is_patient, is_updating, ..Self::default() }
    }

    /// What a later flow has used up is not there to be repeated, and that is not a disturbance's doing.
    pub fn forget_the_used_up(&mut self, player: &Player) {
        let is_there = |flow: &Flow| flow.objects().all(|object| player.body(object).is_some());
        self.outputs.retain(|id, _| player.knowledge().flow(id).is_some_and(|known| is_there(&known.flow)));
    }

    /// Performs a flow. When `thorough`, that is through all its states, and failure is a symptom unless this is a
    /// rehearsal. After a disturbance it always is.
    pub async fn check(&mut self, player: &mut Player, items: &mut Items, known: &KnownFlow, thorough: bool) -> Ruling {
        let (flow, mishaps) = (&known.flow, player.mishaps());
        let mut result = self.attempt(player, items, known, thorough).await;
        let disturbance = self.disturbed_since_it_worked(player, flow);
        for remedy in if result.is_err() && disturbance.is_some() { remedies(player, flow) } else { Vec::new() } {
            let contacts = std::mem::take(&mut player.attempt.contacts);
            if result.is_ok() || !apply(player, items, &remedy).await {
                player.attempt.contacts = contacts;
                continue;
            }
            if player.mishaps() > mishaps || player.is_cut_off() {
                return Ruling::not_judged(Reason::BrokeDown);
            }
            player.attempt.contacts.clear();
            result = self.attempt(player, items, known, thorough).await;
        }
        let blames = thorough && player.knowledge().round().is_none();
        let is_first = !self.has_begun;
        self.has_begun |= blames;
        match result {
            Ok(ruling) => ruling,
            Err(Failure::Absent(absent)) => {
                if blames && !player.catalog.has_been_seen(&absent) {
                    let message = format!("{absent} is described, but is not in the scene.");
                    report(player, known, Symptom::new(FindingKind::Missing, Some(&absent), message));
                } else if let Some(disturbance) = disturbance.filter(|_| !flow.once) {
                    let message = format!("{absent} is gone after {}.", disturbance.in_words());
                    report(player, known, Symptom::new(FindingKind::StopsWorking, Some(&absent), message));
                } else if blames && !is_first {
                    // This scene has had the object and lost it to another flow, so a fresh one must tell.
                    return Ruling::not_judged(Reason::Absent { object: absent });
                }
                Ruling::absent(&absent)
            }
            Err(Failure::Unanswered { tries, reasons, showing }) => {
                if let Some(disturbance) = disturbance {
                    let message = format!("{} worked, and no longer does after {}.", flow.id, disturbance.in_words());
                    let (kind, likely_cause) = (FindingKind::StopsWorking, Some(disturbance.usual_cause().to_owned()));
                    report(player, known, Symptom { kind, message, likely_cause, ..unresponsive(player, flow, tries) });
                } else if blames {
                    return self.blame(player, known, tries, reasons, showing);
                }
                Ruling::nothing(reasons)
            }
        }
    }

    fn blame(
        &self,
        player: &mut Player,
        known: &KnownFlow,
        tries: usize,
        mut reasons: Vec<Reason>,
        showing: Showing,
    ) -> Ruling {
        let (flow, showings) = (&known.flow, [showing]);
        let has_responded = player.knowledge().is_exact(known)
            && reasons.iter().any(|reason| matches!(reason, Reason::Answered { .. }));
        if has_responded && self.hold_to_promise(player, known, &showings, &mut reasons) {
            if self.is_updating {
                return succeed(player, flow, flow.recipe.unwrap_or_default(), &showings, reasons);
            }
        } else if flow.kind == Kind::Manipulate && reasons.contains(&Reason::StaysBehind) {
            let message = format!(
                "{} reacts to being grabbed, but does not follow the hand.",
                flow.object.as_deref().unwrap_or_default()
            );
            let likely_cause =
                Some("The grab is noticed, so check the code that attaches or moves the held object.".to_owned());
            report(
                player,
                known,
                Symptom { kind: FindingKind::NoFollow, message, likely_cause, ..unresponsive(player, flow, tries) },
            );
        } else {
            report(player, known, unresponsive(player, flow, tries));
        }
        Ruling::nothing(reasons)
    }

    /// Reports the first promise of a scene file that some showings break. Says whether there was one.
    fn hold_to_promise(
        &self,
        player: &mut Player,
        known: &KnownFlow,
        showings: &[Showing],
        reasons: &mut Vec<Reason>,
    ) -> bool {
        let (flow, is_exact) = (&known.flow, player.knowledge().is_exact(known));
        let is_checked = |id: &str| player.catalog.object(id).is_none_or(|object| !object.unchecked);
        let promises = flow.states().zip(showings).enumerate().filter(|_| !known.is_open_to_learning());
        let promises =
            promises.flat_map(|(state, (effects, showing))| effects.iter().map(move |effect| (state, effect, showing)));
        let label = flow.object.as_ref().and_then(|id| player.catalog.object(id)?.short_label());
        let mut broken = Vec::new();
        for (state, effect, showing) in
            promises.filter(|(_, effect, _)| !effect.unchecked && is_checked(&effect.object))
        {
            match keeping(flow, effect, showing, is_exact) {
                Keeping::Kept => {}
                Keeping::Skipped => reasons.push(Reason::Skipped { effect: effect.clone() }),
                Keeping::Reversed => broken.push((effect, reversal(flow, label, state, effect))),
                Keeping::Broken(instead) => broken.push((effect, mismatch(flow, label, state, effect, instead))),
            }
        }
        reasons.extend(broken.iter().map(|&(effect, _)| Reason::Lacking { effect: effect.clone() }));
        let Some((effect, message)) = broken.into_iter().next() else { return false };
        if self.is_updating {
            player.record(Entry::Outdated { flow: flow.id.clone() });
            return true;
        }
        let advice = match is_exact {
            true => "If the app was changed on purpose, run again with --update.",
            false => {
                "The scene file is of format 1, whose effects may hold noise. Run with --update to have them learned afresh."
            }
        };
        let symptom = Symptom::new(FindingKind::WrongEffect, flow.object.as_deref(), message);
        let about = player.catalog.object(&effect.object).map(|object| object.id.clone());
        player.report(Symptom {
            flow: Some(flow.id.clone()),
            about,
            contradicts: is_exact,
            likely_cause: Some(advice.to_owned()),
            ..symptom
        });
        true
    }

    fn manner<'a>(&mut self, player: &Player, known: &'a KnownFlow, thorough: bool) -> Manner<'a> {
        let (flow, knowledge) = (&known.flow, player.knowledge());
        let is_varied = thorough && knowledge.round().is_some_and(|round| round != Round::Same);
        let seedings = self.seedings.entry(flow.id.clone()).or_default();
        *seedings += u32::from(thorough);
        Manner {
            claim: (!known.sure && known.activated_at.is_some()).then_some(&known.delays),
            is_exact: knowledge.is_exact(known),
            may_repeat: true,
            all_states: thorough,
            learns: thorough && known.outdated && knowledge.round() == Some(Round::Learn),
            dwell: if is_varied { VARIED_FRAMES } else { 0 },
            seed: (is_varied || thorough && !knowledge.lays_out(flow))
                .then(|| hash(&format!("{} {seedings} {is_varied}", flow.id))),
        }
    }

    async fn attempt(
        &mut self,
        player: &mut Player,
        items: &mut Items,
        known: &KnownFlow,
        thorough: bool,
    ) -> Result<Ruling, Failure> {
        let (flow, mishaps, blames) = (&known.flow, player.mishaps(), thorough && player.knowledge().round().is_none());
        if let Some(absent) = first_absent(player, flow, thorough).await {
            return Err(Failure::Absent(absent));
        }
        let item = flow.object.as_deref().unwrap_or_default();
        if blames && flow.kind == Kind::Manipulate && items.has_fallen(item) {
            let message = format!("{item} falls through the floor before anything touches it.");
            report(player, known, Symptom::new(FindingKind::FellThrough, Some(item), message));
            return Ok(Ruling::nothing([Reason::NotHeld { object: item.to_owned() }]));
        }
        let checked = without_unchecked(player, flow);
        if !flow.shows.is_empty() {
            player.catalog.expect(&flow.shows);
        }
        let (mut used, mut tries, mut previous, mut first) = (Vec::new(), 0, None, None::<(Vec<Reason>, Showing)>);
        for recipe in recipes(player, flow, blames) {
            // Other buttons are tried for a flow that does not respond, and this one does.
            let has_responded =
                first.iter().flat_map(|(reasons, _)| reasons).any(|reason| matches!(reason, Reason::Answered { .. }));
            if has_responded
                && Some(recipe) != flow.recipe
                && player.knowledge().is_exact(known)
                && flow.recipe.is_some_and(|own| own.spot.is_none())
            {
                break;
            }
            if let Some(flow) = flow.conditions.first().cloned()
                && !keep_up(player, items, &flow, recipe.approach.hand.other()).await
            {
                return Ok(Ruling::not_judged(Reason::Unmet { flow }));
            }
            // Where the approach differs from the last, it deserves the best side.
            if previous.replace(recipe) != Some(recipe) {
                used.clear();
            }
            let manner = self.manner(player, known, thorough);
            let outcome = perform(player, items, &checked, recipe, &mut used, manner).await;
            let_up(player).await;
            match outcome {
                Outcome::Worked { recipe, showings, mut reasons } => {
                    if blames
                        && player.mishaps() == mishaps
                        && self.hold_to_promise(player, known, &showings, &mut reasons)
                        && !self.is_updating
                    {
                        reasons.extend(first_unshown(player, flow).await.map(|object| Reason::Absent { object }));
                    }
                    if player.mishaps() > mishaps && keeps_promises(player, known, &showings) {
                        player.excuse_throws_since(mishaps);
                    }
                    let ruling = succeed(player, flow, recipe, &showings, reasons);
                    return Ok(self.after_success(player, items, known, recipe, &showings[0]).await.unwrap_or(ruling));
                }
                Outcome::NotJudged(reason) if tries == 0 => return Ok(Ruling::not_judged(reason)),
                Outcome::NotJudged(_) => break,
                Outcome::Failed(reasons, _)
                    if reasons.contains(&Reason::Stuck) && blames && player.disturbance.is_none() =>
                {
                    let message = format!("{item} stays in the hand after it is let go.");
                    report(player, known, Symptom::new(FindingKind::Stuck, Some(item), message));
                    return Ok(Ruling::nothing(reasons));
                }
                Outcome::Failed(mut reasons, showing) => {
                    // Over many tries, something or other comes just after one.
                    let is_promised = |seen: &Effect| {
                        flow.states().flatten().any(|effect| effect.is_like(seen) && !effect.unprompted)
                    };
                    reasons.retain(|reason| !matches!(reason, Reason::Answered { effect, .. } if tries > 0 && !is_promised(effect)));
                    let tells = |reasons: &[Reason]| {
                        reasons.iter().any(|reason| matches!(reason, Reason::Answered { .. } | Reason::StaysBehind))
                    };
                    let is_better = first.as_ref().is_none_or(|(known, _)| {
                        !tells(known) && tells(&reasons) && flow.recipe.is_none_or(|own| own == recipe)
                    });
                    first = if is_better { Some((reasons, showing)) } else { first };
                }
            }
            tries += 1;
            // A door that has led to the wrong room cannot be tried again.
            if flow.objects().any(|id| player.is_gone(id)) {
                break;
            }
            // A throw or a NaN is the finding; that the flow then failed is only its consequence.
            if player.mishaps() > mishaps || player.is_cut_off() {
                return Ok(Ruling::nothing([Reason::BrokeDown]));
            }
        }
        let (reasons, showing) = first.unwrap_or_default();
        Err(Failure::Unanswered { tries, reasons, showing })
    }

    /// A disturbance can only be blamed for a flow that worked in this scene before it, or that works once and has not
    /// been done here.
    fn disturbed_since_it_worked(&self, player: &Player, flow: &Flow) -> Option<Disturbance> {
        player.disturbance.map(|(disturbance, _)| disturbance).filter(|_| match flow.once {
            true => !player.knowledge().done_in_scene(&flow.id),
            false => self.outputs.contains_key(&flow.id),
        })
    }

    /// Waits for what the flow opens up. Gives a ruling of its own if the flow has come to do everything twice.
    async fn after_success(
        &mut self,
        player: &mut Player,
        items: &mut Items,
        known: &KnownFlow,
        recipe: Recipe,
        showing: &Showing,
    ) -> Option<Ruling> {
        let (flow, knowledge, outputs) = (&known.flow, player.knowledge(), outputs(showing));
        let has_open_needs =
            !known.settled || knowledge.flows.iter().any(|other| !other.settled && other.activated_at.is_some());
        player
            .aftermath(
                self.is_patient
                    || knowledge.is_needed(&flow.id)
                    || !flow.shows.is_empty()
                    || has_open_needs && may_unlock(flow),
            )
            .await;
        let has_doubled = self.outputs.get(&flow.id).is_some_and(|&before| before > 0 && outputs >= 2 * before);
        let Some((disturbance, _)) = player.disturbance else {
            self.outputs.insert(flow.id.clone(), outputs);
            return (has_doubled && player.knowledge().is_in_undisturbed_episode())
                .then(|| Ruling::nothing([Reason::Done]));
        };
        // Where the number grows or is left to chance, twice as many shows nothing.
        for _ in (0..STEADY_PRESSES).filter(|_| has_doubled) {
            let outcome = perform(player, items, flow, recipe, &mut Vec::new(), Manner::default()).await;
            player.aftermath(false).await;
            if !matches!(outcome, Outcome::Worked { showings, .. } if self::outputs(&showings[0]) == outputs) {
                self.outputs.insert(flow.id.clone(), 0);
                return None;
            }
        }
        has_doubled.then(|| {
            let message = format!("One press of {} has two effects after {}.", flow.id, disturbance.in_words());
            let likely_cause = Some("A listener may be added again each time, and never removed.".to_owned());
            report(
                player,
                known,
                Symptom { likely_cause, ..Symptom::new(FindingKind::StopsWorking, flow.object.as_deref(), message) },
            );
            Ruling::nothing(showing.effects.iter().map(|effect| Reason::Answered { effect: effect.clone(), times: 2 }))
        })
    }
}

/// How many things were made and sounds played.
fn outputs(showing: &Showing) -> u32 {
    let outputs = showing.effects.iter().filter(|effect| matches!(effect.change, Change::Spawn | Change::Sound));
    outputs.map(|effect| effect.to.as_ref().and_then(|to| to.count).unwrap_or(1)).sum()
}

fn without_unchecked(player: &Player, flow: &Flow) -> Flow {
    let mut flow = flow.clone();
    for effects in std::iter::once(&mut flow.effects).chain(&mut flow.then) {
        effects.retain(|effect| {
            !effect.unchecked && player.catalog.object(&effect.object).is_none_or(|object| !object.unchecked)
        });
    }
    flow
}

fn keeps_promises(player: &Player, known: &KnownFlow, showings: &[Showing]) -> bool {
    let (flow, is_exact) = (&known.flow, player.knowledge().is_exact(known));
    let is_kept =
        |effect, showing| matches!(keeping(flow, effect, showing, is_exact), Keeping::Kept | Keeping::Skipped);
    flow.states()
        .zip(showings)
        .all(|(effects, showing)| effects.iter().all(|effect| effect.unchecked || is_kept(effect, showing)))
}

/// Writes down that a flow worked, with what it was seen to do.
fn succeed(player: &mut Player, flow: &Flow, recipe: Recipe, showings: &[Showing], reasons: Vec<Reason>) -> Ruling {
    let mut states = showings.iter().map(|showing| showing.effects.clone());
    let effects = states.next().unwrap_or_default();
    player.activate(Flow { recipe: Some(recipe), effects, then: states.collect(), ..flow.clone() }, None);
    Ruling::worked(reasons)
}

fn report(player: &mut Player, known: &KnownFlow, symptom: Symptom) {
    let contradicts = known.origin == Origin::Described || known.works();
    player.report(Symptom { flow: Some(known.flow.id.clone()), contradicts, ..symptom });
}

//! Looks for the faults that show only in a headset. Each check is a step of its own, so that it can be replayed.

mod jump;
mod landing;
pub mod leak;
pub mod rate;
pub mod view;
mod window_frames;

use crate::evidence::items::Items;
use crate::journal::entry::{Entry, Verdict};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::journal::settings::{FrameBudget, Settings};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::motion::player::Player;
use crate::oracles::response::Checker;
use crate::scene::flow::{Flow, Kind};
use crate::scene::inspection::{Check, CheckResult, Cost, Inspection};

/// How a check came out.
enum Outcome {
    Passed,
    Failed(Box<Symptom>),
    /// Many a healthy app fails it, so that tells something only of one that used to pass.
    Doubtful(Box<Symptom>),
    NotJudged,
}

fn symptom(kind: FindingKind, message: String, cause: &str) -> Box<Symptom> {
    Box::new(Symptom { likely_cause: Some(cause.to_owned()), ..Symptom::new(kind, None, message) })
}

/// The checks that can be made of a flow.
pub fn checks_for(knowledge: &Knowledge, flow: &Flow, is_door: bool) -> Vec<Check> {
    let is_alone = flow.recipe.is_some() && flow.conditions.is_empty();
    let checks = [
        (Check::View, is_door),
        (Check::WindowFrames, flow.recipe.is_some()),
        (Check::Rate, is_alone && rate::applies_to(flow) && !knowledge.is_passage(flow)),
        (Check::Leak, is_alone && leak::applies_to(knowledge, flow)),
        (Check::Jump, is_alone && flow.kind == Kind::Manipulate),
        (Check::Landing, is_alone && flow.kind == Kind::Teleport),
    ];
    checks.into_iter().filter(|&(_, applies)| applies && !flow.leaves_vr()).map(|(check, _)| check).collect()
}

pub struct Inspector {
    budgets: Vec<FrameBudget>,
    /// The scene file is about to be rewritten, so it promises nothing.
    is_updating: bool,
    /// The item that the last check for jumps had in the hand.
    last_item: Option<String>,
}

impl Inspector {
    pub fn new(settings: &Settings) -> Self {
        Self { budgets: settings.frame_budgets.clone(), is_updating: settings.update, last_item: None }
    }

    pub async fn inspect(
        &mut self,
        player: &mut Player,
        items: &mut Items,
        checker: &mut Checker,
        check: Check,
        flow: Option<&str>,
    ) -> Ruling {
        let known = flow.and_then(|id| player.knowledge().flow(id)).cloned();
        let mut objects = known.iter().flat_map(|known| known.flow.objects());
        if let Some(absent) = objects.find(|id| !player.is_offered(id)) {
            return Ruling::absent(absent);
        }
        let (mishaps, mut cost) = (player.mishaps(), None);
        let outcomes = match (check, &known) {
            (_, None) if flow.is_some() => Vec::new(),
            (Check::View, Some(door)) if !checker.check(player, items, door, false).await.has_worked() => Vec::new(),
            (Check::View, _) => {
                let outcome = view::look_round(player).await;
                cost = view::measure_cost(player).await;
                vec![(check, outcome)]
            }
            (Check::LaterView, _) => vec![(check, view::look_again(player).await)],
            (Check::Leak, None) => vec![(check, leak::over_sessions(player).await)],
            (_, None) => Vec::new(),
            (Check::Leak, Some(known)) => vec![(check, leak::over_repeats(player, items, &known.flow).await)],
            (Check::WindowFrames, Some(known)) => {
                vec![(check, window_frames::hold(player, items, checker, known).await)]
            }
            (Check::Rate, Some(known)) => vec![(check, rate::compare(player, items, &known.flow).await)],
            (Check::Jump, Some(known)) => {
                vec![(check, jump::handle(player, items, &known.flow, &mut self.last_item).await)]
            }
            (Check::Landing | Check::OffCentre, Some(known)) => landing::compare(player, &known.flow).await,
        };
        // A throw is the finding, and what else went wrong may be its consequence.
        if player.mishaps() > mishaps {
            return Ruling::not_judged(Reason::BrokeDown);
        }
        self.conclude(player, known.as_ref(), outcomes, cost)
    }

    fn conclude(
        &self,
        player: &mut Player,
        known: Option<&KnownFlow>,
        outcomes: Vec<(Check, Outcome)>,
        cost: Option<Cost>,
    ) -> Ruling {
        let (flow, object) =
            (known.map(|known| known.flow.id.clone()), known.and_then(|known| known.flow.object.clone()));
        let promise = player.knowledge().inspections.iter().find(|promise| promise.flow == flow && !self.is_updating);
        let promise: Inspection = promise.cloned().unwrap_or_default();
        let (mut symptoms, mut verdict) = (Vec::new(), Verdict::NotJudged);
        for (check, outcome) in outcomes {
            let contradicts = promise.passed.contains(&check);
            let failure = match outcome {
                Outcome::Passed => None,
                Outcome::Failed(symptom) => Some(symptom),
                Outcome::Doubtful(symptom) if contradicts => Some(symptom),
                Outcome::Doubtful(_) | Outcome::NotJudged => continue,
            };
            let result = CheckResult { check, flow: flow.clone(), passed: failure.is_none(), cost };
            player.record(Entry::Inspected { result });
            verdict = Verdict::Worked;
            symptoms.extend(failure.map(|symptom| Symptom { check: Some(check), contradicts, ..*symptom }));
        }
        let budget = FrameBudget::of(&self.budgets, flow.as_deref());
        let excess = cost.and_then(|cost| view::excess(cost, promise.cost, budget));
        symptoms.extend(excess.map(|symptom| Symptom { check: Some(Check::View), contradicts: true, ..*symptom }));
        verdict = if symptoms.is_empty() { verdict } else { Verdict::Nothing };
        for symptom in symptoms {
            player.report(Symptom { flow: flow.clone(), object: object.clone(), ..symptom });
        }
        Ruling { verdict, reasons: vec![if verdict == Verdict::NotJudged { Reason::Impossible } else { Reason::Done }] }
    }
}

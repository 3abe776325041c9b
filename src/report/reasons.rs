//! What was tried on each object, and the reasons for each verdict, in words.

use std::collections::BTreeMap;

use super::effects::{promised, seen};
use super::model::ReportedAttempt;
use super::text::{capitalised, line, name};
use crate::journal::entry::Entry;
use crate::journal::knowledge::Knowledge;
use crate::journal::reason::Reason;
use crate::journal::record::Journal;
use crate::journal::step::Step;

/// Keeps the report small enough to open and to attach.
const MOST_ATTEMPTS: usize = 40;
const MOST_TOLD_REASONS: usize = 4;

pub fn in_words(reason: &Reason) -> String {
    let words = match reason {
        Reason::Answered { effect, times: 1 } => format!("{}, in time with the input", seen(effect)),
        Reason::Answered { effect, times } => format!("{}, in time with the input on {times} tries", seen(effect)),
        Reason::CameOnce { effect } => format!("{} once, which a fresh scene has to bear out", seen(effect)),
        Reason::NotRepeated { effect } => format!("{}, but not when the input was made again", seen(effect)),
        Reason::ByItself { effect } => format!("{}, as happens with no input too", seen(effect)),
        Reason::Anywhere { effect } => format!("{}, as happens wherever that button is pressed", seen(effect)),
        Reason::Hover { effect } => format!("{}, which is only a hover", seen(effect)),
        Reason::Shot { effect } => format!("{}, which was the doing of what the button fires", seen(effect)),
        Reason::Elsewhere { effect } => format!("{}, but the target itself did not change", seen(effect)),
        Reason::Lacking { effect } => format!("it did not {}", promised(effect)),
        Reason::Skipped { effect } => {
            format!("“{}” did not start out as promised, so its value was not checked", name(&effect.object))
        }
        Reason::NoChange => "nothing changed".to_owned(),
        Reason::Missed { object } => format!("the input never met “{}”", name(object)),
        Reason::Other { object } => format!("the answer belongs to “{}”", name(object)),
        Reason::PartOf { object } => format!("it is a part of “{}”", name(object)),
        Reason::Known => "it did what it was already known to do".to_owned(),
        Reason::Follows => "it followed the hand".to_owned(),
        Reason::Constrained => "it moved with the hand, along a rail or about a hinge".to_owned(),
        Reason::StaysBehind => "it did not follow the hand".to_owned(),
        Reason::Stuck => "the item stayed in the hand".to_owned(),
        Reason::NotHeld { object } => format!("“{}” could not be picked up", name(object)),
        Reason::Occupied { object } => format!("“{}” holds an item that will not come out", name(object)),
        Reason::Taken { object } => format!("“{}” took the item", name(object)),
        Reason::NotTaken => "the item did what it does wherever it is let go".to_owned(),
        Reason::Landed => "the player stood there already".to_owned(),
        Reason::Absent { object } => format!("“{}” was not in the scene", name(object)),
        Reason::Unmet { flow } => format!("it needs {}, which did not work", line(flow, 140)),
        Reason::CarriedOff => "the app moved the player away meanwhile".to_owned(),
        Reason::BrokeDown => "the app threw, stopped drawing or left VR".to_owned(),
        Reason::Done => "it was carried out".to_owned(),
        Reason::Impossible => "the app offers no way to do it".to_owned(),
    };
    capitalised(&words)
}

/// By object: each different thing that was tried on it, once for each way in which that came out.
pub fn attempts<'a>(journal: &'a Journal, knowledge: &'a Knowledge) -> BTreeMap<&'a str, Vec<ReportedAttempt>> {
    let flow = |id: &str| knowledge.flow(id).map(|known| &known.flow);
    let (mut all, mut current) = (BTreeMap::<_, Vec<ReportedAttempt>>::new(), None);
    for entry in journal.entries() {
        let (step, verdict, reasons) = match (entry, current) {
            (Entry::Outcome { verdict, reasons, .. }, Some(step)) => (step, *verdict, reasons),
            (Entry::Attempt { step, .. }, _) => {
                current = Some(step);
                continue;
            }
            _ => continue,
        };
        let objects = match step {
            Step::Perform { flow: id, .. } | Step::Inspect { flow: Some(id), .. } => {
                flow(id).map(|flow| [flow.object.as_deref(), flow.target.as_deref()])
            }
            Step::Fit { object, target } => Some([Some(object.as_str()), Some(target.as_str())]),
            _ => Some([step.object(), None]),
        };
        let action = line(&step.in_words(flow), 300);
        for object in objects.into_iter().flatten().flatten() {
            let attempts = all.entry(object).or_default();
            if let Some(same) = attempts.iter_mut().find(|known| known.action == action && known.verdict == verdict) {
                same.times += 1;
            } else if attempts.len() < MOST_ATTEMPTS {
                let mut reasons: Vec<_> = reasons.iter().map(in_words).collect();
                reasons.dedup();
                reasons.truncate(MOST_TOLD_REASONS);
                attempts.push(ReportedAttempt { action: action.clone(), verdict, times: 1, reasons });
            }
        }
    }
    all
}

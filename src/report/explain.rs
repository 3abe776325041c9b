//! `ghosthand explain`: what was tried on one object, what was seen, and why that verdict.

use super::effects::seen;
use super::model::{Report, ReportedObject};
use super::text::{capitalised, coordinates, line, name};
use super::wording;
use crate::scene::naming::family;
use crate::scene::read::choices;

/// Of more namesakes than this, the rest are only named.
const MOST_EXPLAINED: usize = 5;

/// Fails with the nearest names if no object is called so.
pub fn explain(report: &Report, wanted: &str) -> Result<String, String> {
    let is_called = |called: &str| called.trim().to_lowercase() == wanted.trim().to_lowercase();
    let answers_to = |object: &&ReportedObject| {
        let mut names = [object.id.as_str(), family(&object.id)].into_iter().chain(object.name.as_deref());
        names.any(is_called)
            || object.label.as_deref().is_some_and(is_called)
            || object.parts.iter().any(|part| is_called(part))
    };
    let objects: Vec<_> = report.objects.iter().filter(answers_to).collect();
    if objects.is_empty() {
        let ids: Vec<_> = report.objects.iter().map(|object| name(&object.id)).collect();
        return Err(format!(
            "The run saw no object called “{}”. {}",
            name(wanted),
            choices(wanted, ids.iter().map(String::as_str))
        ));
    }
    let (told, rest) = objects.split_at(objects.len().min(MOST_EXPLAINED));
    let mut parts: Vec<_> = told.iter().map(|object| account(report, object)).collect();
    let rest: Vec<_> = rest.iter().map(|object| name(&object.id)).collect();
    parts.extend((!rest.is_empty()).then(|| format!("Also called so: {}", rest.join(", "))));
    Ok(parts.join("\n\n"))
}

fn account(report: &Report, object: &ReportedObject) -> String {
    let is_this = |id: &Option<String>| id.as_ref() == Some(&object.id);
    let label = object.label.as_ref().map(|label| format!(", which reads “{}”", name(label))).unwrap_or_default();
    let place = object.position.map(|at| format!(", at {}", coordinates(at))).unwrap_or_default();
    let mut lines = vec![format!("“{}”{label}{place}", name(&object.id))];
    if !object.parts.is_empty() {
        lines.push(format!("  Its parts: {}", line(&object.parts.join(", "), 300)));
    }
    let before = lines.len();
    for flow in report.flows.iter().filter(|flow| is_this(&flow.object) || is_this(&flow.target)) {
        lines.push(format!("  {}: {}", wording::status(flow.status), wording::action(flow)));
        lines.extend(flow.effects.iter().map(|effect| format!("    {}", capitalised(&seen(effect)))));
        lines.extend(flow.needs.iter().map(|need| format!("    After {}", line(need, 140))));
        lines.extend(flow.note.iter().map(|note| format!("    {}", line(note, 400))));
    }
    for finding in report.findings.iter().filter(|finding| is_this(&finding.object)) {
        lines.push(format!("  {}: {}", capitalised(&finding.severity.to_string()), line(&finding.message, 400)));
    }
    lines.extend(
        object.untried.iter().map(|reason| format!("  It is among those left untried because {}.", line(reason, 300))),
    );
    if lines.len() == before {
        lines.push("  No interaction with it was found.".to_owned());
    }
    lines.extend((!object.attempts.is_empty()).then(|| "\nTried:".to_owned()));
    for attempt in &object.attempts {
        lines.push(format!("  {}: {}", line(&attempt.action, 300), wording::outcome(attempt)));
        lines.extend(attempt.reasons.iter().map(|reason| format!("    {}", line(reason, 400))));
    }
    lines.join("\n")
}

//! What the journal says about the run itself: notices, failed requests and what was left untried.

use super::model::Report;
use crate::journal::entry::{Ending, Entry};
use crate::journal::job::Purpose;
use crate::journal::record::Journal;

const MOST_NOTICES: usize = 50;

pub fn add_remarks(journal: &Journal, report: &mut Report) {
    let notice = |report: &mut Report, text: &str| {
        if report.notices.len() < MOST_NOTICES && !report.notices.iter().any(|known| known == text) {
            report.notices.push(text.to_owned());
        }
    };
    if report.run.engine == "none" {
        let text = "The scene's objects were not visible to ghosthand, so only buttons, teleports and exceptions were tested. \
                    To test the objects too, give the page a small adapter: see docs/engines.md.";
        notice(report, text);
    }
    for episode in &journal.episodes {
        for entry in &episode.entries {
            match entry {
                Entry::Notice { text } => notice(report, text),
                Entry::FailedRequest { request }
                    if !report.failed_requests.contains(request) && report.failed_requests.len() < MOST_NOTICES =>
                {
                    report.failed_requests.push(request.clone());
                }
                Entry::Untried { untried } => {
                    report.probing.untried.retain(|known| known.reason != untried.reason);
                    report.probing.untried.push(untried.clone());
                }
                Entry::Picture { picture }
                    if picture.radius.is_none()
                        && report.picture.is_none()
                        && episode.job.purpose() != Some(&Purpose::Tour) =>
                {
                    report.picture = Some(picture.clone())
                }
                Entry::Ended { ending: Ending::Navigated, .. } => {
                    let step = episode
                        .attempts()
                        .last()
                        .and_then(|(step, _)| step.object().map(|object| format!(" while {object} was being tried")));
                    notice(
                        report,
                        &format!(
                            "The page navigated away{}. The run went on in a fresh load.",
                            step.unwrap_or_default()
                        ),
                    );
                }
                Entry::Ended { ending: Ending::NeverEntered, .. } => {
                    notice(report, "One load of the page never got into VR, so its part of the run was left out.")
                }
                _ => {}
            }
        }
    }
}

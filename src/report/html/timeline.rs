//! The slider under the scene, with the run's events and the paths that `playback.js` draws.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::report::model::{Report, Severity};
use crate::report::wording;

const MOST_PATH_POINTS: usize = 6000;

pub fn render(report: &Report) -> Markup {
    let worked = report.flows.iter().filter_map(|flow| Some((flow.activated_at?, "good", wording::action(flow))));
    let failed = report.findings.iter().map(|finding| {
        (finding.at, if finding.severity == Severity::Error { "bad" } else { "wary" }, wording::title(finding))
    });
    let mut events: Vec<(f64, &str, String)> = worked.chain(failed).collect();
    events.sort_by(|one, other| one.0.total_cmp(&other.0));
    let times = events.iter().map(|event| event.0).chain(report.paths.iter().flatten().map(|point| point.at));
    let end = times.fold(report.run.simulated_seconds.max(0.1), f64::max);
    html! {
        #timeline .scripted data-paths=(paths(report)) {
            button #play type="button" { "Play" }
            .track {
                .events aria-hidden="true" {
                    @for (at, tone, words) in &events {
                        span class=(tone) data-at=(at) title=(words) style=(format!("left:{:.2}%", 100.0 * at / end)) {}
                    }
                }
                @let steps = (end * 10.0).ceil() / 10.0;
                input #time type="range" autocomplete="off" min="0" max=(steps) step="0.1" value=(steps) aria-label="Simulated time";
            }
            p #moment {}
        }
    }
}

/// For each episode, rows of the time and then the head's, left hand's and right hand's centimetres.
fn paths(report: &Report) -> String {
    let stride = report.paths.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_PATH_POINTS).max(1);
    let episodes = report.paths.iter().filter(|path| !path.is_empty()).map(|path| {
        let rows = path.iter().step_by(stride).map(|point| {
            let places = [point.head, point.left, point.right].into_iter().flatten();
            let centimetres = places.map(|metres| json!((metres * 100.0).round() as i64));
            std::iter::once(json!((point.at * 100.0).round() / 100.0)).chain(centimetres).collect::<Value>()
        });
        rows.collect::<Value>()
    });
    episodes.collect::<Value>().to_string()
}

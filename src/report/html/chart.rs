//! A stacked step chart of events over time. It stretches to any width, so its labels are HTML.

use maud::{Markup, html};

use super::parts::round_step;
use crate::report::text;

/// The drawing's own units, each way. Events closer than one of them share a step.
const UNITS: f64 = 1000.0;

pub struct Series {
    pub name: String,
    /// Seconds, in any order.
    pub times: Vec<f64>,
}

pub fn stacked(series: &[Series], seconds: f64) -> Markup {
    let all = || series.iter().flat_map(|series| &series.times).copied();
    let (total, last) = (all().count(), all().fold(0.0, f64::max));
    let seconds = seconds.max(last).max(1.0);
    let count_step = round_step((total as f64 / 4.0).max(1.0));
    let top = ((total as f64 / count_step).ceil() * count_step).max(1.0);
    let time_step =
        if seconds > 150.0 { 60.0 * round_step((seconds / 300.0).max(1.0)) } else { round_step(seconds / 5.0) };
    let ticks =
        |step: f64, end: f64| (0..=10).map(move |index| f64::from(index) * step).filter(move |&tick| tick <= end);
    let description = format!("{} worked, the last after {}", text::count(total, "interaction"), text::duration(last));
    html! {
        .chart role="img" aria-label=(description) {
            @for tick in ticks(count_step, top) {
                span.level style=(format!("bottom:{:.1}%", 100.0 * tick / top)) { span { (text::number(tick as usize)) } }
            }
            svg viewBox={ "0 0 " (UNITS) " " (UNITS) } preserveAspectRatio="none" {
                // Each band is the sum of those under it, and is painted before them.
                @for (index, band) in series.iter().enumerate().rev() {
                    path class={ "series-" (band.name) } d=(area(&series[..=index], seconds, top)) {}
                }
            }
            @for tick in ticks(time_step, seconds) {
                span.moment style=(format!("left:{:.1}%", 100.0 * tick / seconds)) { (text::duration(tick).replace(".0", "")) }
            }
        }
        ul.legend { @for band in series { li { span.swatch.{ "series-" (band.name) } {} (band.name) } } }
    }
}

fn area(series: &[Series], seconds: f64, top: f64) -> String {
    let mut columns: Vec<u32> =
        series.iter().flat_map(|series| &series.times).map(|at| (at / seconds * UNITS) as u32).collect();
    columns.sort_unstable();
    let mut outline = format!("M0 {UNITS}");
    let mut count = 0;
    for same in columns.chunk_by(|one, other| one == other) {
        count += same.len();
        outline += &format!("H{}V{:.0}", same[0], UNITS * (1.0 - count as f64 / top));
    }
    format!("{outline}H{UNITS}V{UNITS}z")
}

//! The answer to "is my app all right?", and how far that answer can be trusted.

use super::model::{Report, RunVerdict, Severity};
use super::text::{self, count, number};
use super::wording;
use crate::graph::Coverage;
use crate::scene::flow::Origin;
use crate::scene::inspection::Cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Failed,
    Incomplete,
    Warned,
    /// There is no error, but nothing responded, so that means little.
    Inconclusive,
    Passed,
}

/// One figure about a run, as in "Probed: 34 of 38 objects".
pub struct Figure {
    pub label: &'static str,
    pub words: String,
}

impl Report {
    pub fn findings_of(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn coverage(&self) -> Coverage {
        self.flows.iter().map(|flow| (flow.kind, flow.origin, flow.status)).collect()
    }

    fn coverage_of(&self, origin: Origin) -> Coverage {
        self.flows.iter().filter(|flow| flow.origin == origin).map(|flow| (flow.kind, origin, flow.status)).collect()
    }

    pub fn outcome(&self) -> Outcome {
        match self.judge() {
            RunVerdict::Failed => Outcome::Failed,
            RunVerdict::Incomplete => Outcome::Incomplete,
            RunVerdict::Passed if self.findings_of(Severity::Warning) > 0 => Outcome::Warned,
            RunVerdict::Passed if self.coverage().all.activated == 0 => Outcome::Inconclusive,
            RunVerdict::Passed => Outcome::Passed,
        }
    }

    pub fn folder(&self) -> &str {
        self.folder.as_deref().unwrap_or(wording::DEFAULT_FOLDER)
    }

    pub fn headline(&self) -> String {
        let errors = count(self.findings_of(Severity::Error), "error");
        let warnings = self.findings_of(Severity::Warning);
        match self.outcome() {
            Outcome::Failed if warnings > 0 => format!("{errors} and {}", count(warnings, "warning")),
            Outcome::Failed => format!("{errors} found"),
            Outcome::Warned => format!("No errors, {}", count(warnings, "warning")),
            Outcome::Incomplete => {
                let gap = self.gaps_in_words().into_iter().next();
                format!("Incomplete: {}", gap.as_deref().unwrap_or("the run was interrupted"))
            }
            Outcome::Inconclusive => "No errors, but nothing responded".to_owned(),
            Outcome::Passed => "No problems found".to_owned(),
        }
    }

    /// Observed flows get a count and no share: they are known only because they responded.
    pub fn figures(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for (label, origin) in [("Described", Origin::Described), ("Declared", Origin::Declared)] {
            let tally = self.coverage_of(origin).all;
            let (done, all) = (tally.activated as usize, tally.total() as usize);
            if all > 0 {
                let (all_of, share) = (count(all, "interaction"), text::percent(done, all));
                let words =
                    format!("{} of {all_of} {} responded ({share}%)", number(done), wording::origin_meaning(origin));
                figures.push(Figure { label, words });
            }
        }
        let found = self.coverage_of(Origin::Observed).all.activated as usize;
        if found > 0 || figures.is_empty() {
            let more = if figures.is_empty() { "interaction" } else { "more interaction" };
            figures.push(Figure { label: "Found", words: format!("{}{}", count(found, more), self.observed_kinds()) });
        }
        if self.probing.probed > 0 {
            let objects = count(self.probing.objects as usize, "object");
            figures.push(Figure {
                label: "Probed",
                words: format!("{} of {objects}", number(self.probing.probed as usize)),
            });
        }
        if let Some(cost) = self.checks.iter().filter_map(|result| result.cost).reduce(Cost::max) {
            let (calls, triangles) =
                (count(cost.draw_calls as usize, "draw call"), count(cost.triangles as usize, "triangle"));
            figures.push(Figure { label: "Drawn", words: format!("up to {calls} and {triangles} a frame") });
        }
        let (covered, lines) = self.lines_run();
        if lines > 0 {
            let words = format!("{}% of the app’s {} ran", text::percent(covered, lines), count(lines, "line"));
            figures.push(Figure { label: "Code", words });
        }
        let (simulated, wall) = (text::duration(self.run.simulated_seconds), text::duration(self.run.wall_seconds));
        figures.push(Figure { label: "Played", words: format!("{simulated} of VR in {wall}") });
        figures
    }

    /// How many of the app's own lines ran, and how many there are.
    pub fn lines_run(&self) -> (usize, usize) {
        self.lines.iter().fold((0, 0), |(covered, lines), file| {
            (covered.saturating_add(file.covered as usize), lines.saturating_add(file.lines as usize))
        })
    }

    fn observed_kinds(&self) -> String {
        let kinds = self.coverage_of(Origin::Observed).by_kind.into_iter().filter(|(_, tally)| tally.activated > 0);
        let parts: Vec<String> =
            kinds.map(|(kind, tally)| format!("{} {kind}", number(tally.activated as usize))).collect();
        if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
    }

    /// Whatever limits what this run can say about the app.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.run.interrupted {
            caveats.push("The run was interrupted, or is still going. This is what it had seen by then.".to_owned());
        }
        let in_headline = usize::from(self.outcome() == Outcome::Incomplete);
        caveats.extend(self.gaps_in_words().iter().skip(in_headline).map(|gap| format!("{}.", text::capitalised(gap))));
        if self.gaps.iter().any(|gap| gap.reason.contains("budget")) {
            caveats.push("A larger --budget gets further.".to_owned());
        }
        caveats.extend(self.notices.iter().map(|notice| text::line(notice, 600)));
        if let Some(first) = self.failed_requests.first() {
            caveats.push(format!(
                "{} failed, so the scene may be incomplete: {} ({}){}",
                count(self.failed_requests.len(), "request"),
                text::line(&first.url, 160),
                text::line(&first.reason, 60),
                if self.failed_requests.len() > 1 { ", among others." } else { "." },
            ));
        }
        let new = self.objects.iter().filter(|object| object.new).count();
        let observed = self.coverage_of(Origin::Observed).all.total() as usize;
        if self.run.described && new + observed > 0 {
            let (objects, flows) = (count(new, "new object"), count(observed, "new interaction"));
            caveats.push(format!("The app has {objects} and {flows}. --update adds them to the scene file."));
        }
        caveats
    }
}

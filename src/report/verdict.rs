//! Passed, failed or incomplete, and what was left untried in words.

use super::model::{Finding, Gap, Left, Report, ReportedFlow, RunVerdict, Severity};
use super::text::{self, count, number};
use crate::journal::settings::Strategy;
use crate::scene::flow::{Origin, Status};

impl Finding {
    /// It was found in this flow, or on one of the flow's objects.
    pub fn concerns(&self, flow: &ReportedFlow) -> bool {
        self.flow.as_ref() == Some(&flow.id)
            || self.object.is_some() && [&flow.object, &flow.target].contains(&&self.object)
    }
}

impl Report {
    pub fn judge(&self) -> RunVerdict {
        if self.findings_of(Severity::Error) > 0 {
            RunVerdict::Failed
        } else if self.run.interrupted || !self.gaps.is_empty() {
            RunVerdict::Incomplete
        } else {
            RunVerdict::Passed
        }
    }

    /// A run without errors did not keep the scene file's promise, and the user had not asked it to stop short.
    pub fn shortfall(&self) -> Option<String> {
        let gap = self.gaps.iter().find(|gap| gap.what == Left::DescribedFlows && !gap.chosen)?;
        (self.judge() == RunVerdict::Incomplete).then(|| self.told(&[gap]))
    }

    /// A clause for each reason: "2 of 3 described interactions left untried because the budget ran out".
    pub fn gaps_in_words(&self) -> Vec<String> {
        let mut groups: Vec<Vec<&Gap>> = Vec::new();
        for gap in &self.gaps {
            match groups.iter_mut().find(|group| group[0].reason == gap.reason) {
                Some(group) => group.push(gap),
                None => groups.push(vec![gap]),
            }
        }
        groups.iter().map(|group| self.told(group)).collect()
    }

    fn told(&self, gaps: &[&Gap]) -> String {
        let subjects: Vec<_> = gaps.iter().take(3).map(|gap| self.subject(gap)).collect();
        let reason = gaps.first().map(|gap| text::line(&gap.reason, 200)).unwrap_or_default();
        format!("{} left untried because {reason}", subjects.join(" and "))
    }

    fn subject(&self, gap: &Gap) -> String {
        let left = gap.count as usize;
        let share = |all: usize, noun| format!("{} of {}", number(left), count(all.max(left), noun));
        match gap.what {
            Left::DescribedFlows => share(
                self.flows.iter().filter(|flow| flow.origin == Origin::Described).count(),
                "described interaction",
            ),
            Left::DeclaredFlows => count(left, "declared interaction"),
            Left::App => "the whole app".to_owned(),
            Left::Objects => share(self.probing.objects as usize, "object"),
            Left::Probes => "some ways to use the scene".to_owned(),
            Left::Checks => "some later checks".to_owned(),
        }
    }

    /// For a report from before there were verdicts, as far as it tells.
    pub(super) fn supply_verdict(&mut self) {
        let is_cut = self.run.out_of_budget && self.run.strategy == Strategy::Graph;
        let reason = if is_cut { "the budget ran out" } else { "the run did not get to them" };
        let gap = |what, count: usize| Gap { what, count: count as u32, reason: reason.to_owned(), chosen: true };
        let untried =
            self.flows.iter().filter(|flow| flow.status == Status::Untried && flow.origin == Origin::Described);
        self.gaps = match untried.count() {
            0 => Vec::from_iter(is_cut.then(|| gap(Left::Probes, 0))),
            untried => vec![gap(Left::DescribedFlows, untried)],
        };
        self.verdict = self.judge();
    }
}

//! How a step came out, and why.

use super::entry::Verdict;
use super::reason::Reason;

pub struct Ruling {
    pub verdict: Verdict,
    /// Never empty.
    pub reasons: Vec<Reason>,
}

impl Ruling {
    pub fn worked(reasons: impl IntoIterator<Item = Reason>) -> Self {
        Self::new(Verdict::Worked, reasons, Reason::Done)
    }

    pub fn nothing(reasons: impl IntoIterator<Item = Reason>) -> Self {
        Self::new(Verdict::Nothing, reasons, Reason::NoChange)
    }

    pub fn not_judged(reason: Reason) -> Self {
        Self { verdict: Verdict::NotJudged, reasons: vec![reason] }
    }

    pub fn absent(object: &str) -> Self {
        Self { verdict: Verdict::Absent, reasons: vec![Reason::Absent { object: object.to_owned() }] }
    }

    fn new(verdict: Verdict, reasons: impl IntoIterator<Item = Reason>, otherwise: Reason) -> Self {
        let reasons: Vec<_> = reasons.into_iter().collect();
        Self { verdict, reasons: if reasons.is_empty() { vec![otherwise] } else { reasons } }
    }

    pub fn has_worked(&self) -> bool {
        self.verdict == Verdict::Worked
    }
}

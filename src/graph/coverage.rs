//! Interaction flow coverage: activated flows over all flows.

use std::collections::BTreeMap;

use crate::scene::flow::{Kind, Origin, Status};

/// How many flows ended in each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub activated: u32,
    pub unresponsive: u32,
    pub blocked: u32,
    pub untried: u32,
}

impl Tally {
    pub fn add(&mut self, status: Status) {
        match status {
            Status::Activated => self.activated += 1,
            Status::Unresponsive => self.unresponsive += 1,
            Status::Blocked => self.blocked += 1,
            Status::Untried => self.untried += 1,
        }
    }

    pub fn total(&self) -> u32 {
        self.activated + self.unresponsive + self.blocked + self.untried
    }

    /// Rounded down, so that 100 means all. No flows is neither 0% nor 100%.
    pub fn percent(&self) -> Option<u32> {
        (self.activated * 100).checked_div(self.total())
    }
}

/// Collect it from `(Kind, Origin, Status)` triples. Kinds and origins with no flow have no entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub all: Tally,
    pub by_kind: BTreeMap<Kind, Tally>,
    pub by_origin: BTreeMap<Origin, Tally>,
}

impl FromIterator<(Kind, Origin, Status)> for Coverage {
    fn from_iter<Flows: IntoIterator<Item = (Kind, Origin, Status)>>(flows: Flows) -> Self {
        let mut coverage = Self::default();
        for (kind, origin, status) in flows {
            coverage.all.add(status);
            coverage.by_kind.entry(kind).or_default().add(status);
            coverage.by_origin.entry(origin).or_default().add(status);
        }
        coverage
    }
}

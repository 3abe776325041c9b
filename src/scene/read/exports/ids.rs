//! Distinct ids for objects that may share a name.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Ids {
    taken: BTreeSet<String>,
    last_number: BTreeMap<String, usize>,
}

impl Ids {
    /// `gear`, then `gear#2` and so on.
    pub fn next(&mut self, name: &str) -> String {
        let number = self.last_number.entry(name.to_owned()).or_default();
        loop {
            *number += 1;
            let id = if *number == 1 { name.to_owned() } else { format!("{name}#{number}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

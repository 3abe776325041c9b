//! A place/transition net. A transition takes its tokens when its sensor fires and gives them on once its effector has
//! been judged, so that one token never starts two checks.

use std::collections::BTreeMap;

/// A transition's arcs. A place that is named twice has an arc of weight two.
#[derive(Clone, Debug, Default)]
pub struct Arcs {
    pub from: Vec<String>,
    pub to: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Net {
    marking: BTreeMap<String, u32>,
    transitions: Vec<Arcs>,
    in_transit: Vec<bool>,
}

impl Net {
    pub fn new(marking: BTreeMap<String, u32>, transitions: Vec<Arcs>) -> Self {
        Self { marking, in_transit: vec![false; transitions.len()], transitions }
    }

    pub fn tokens(&self, place: &str) -> u32 {
        self.marking.get(place).copied().unwrap_or(0)
    }

    pub fn is_enabled(&self, transition: usize) -> bool {
        let has_enough = |arcs: &Arcs| {
            arcs.from
                .iter()
                .all(|place| self.tokens(place) as usize >= arcs.from.iter().filter(|other| *other == place).count())
        };
        self.in_transit.get(transition) == Some(&false) && has_enough(&self.transitions[transition])
    }

    /// Takes the transition's tokens, if it is enabled. Says whether it was.
    pub fn begin(&mut self, transition: usize) -> bool {
        let enabled = self.is_enabled(transition);
        if enabled {
            self.in_transit[transition] = true;
            self.transitions[transition]
                .from
                .iter()
                .for_each(|place| *self.marking.entry(place.clone()).or_default() -= 1);
        }
        enabled
    }

    /// Gives on the tokens of a transition that has begun.
    pub fn complete(&mut self, transition: usize) {
        if self.in_transit.get_mut(transition).is_some_and(std::mem::take) {
            for place in &self.transitions[transition].to {
                let tokens = self.marking.entry(place.clone()).or_default();
                *tokens = tokens.saturating_add(1);
            }
        }
    }
}

//! What can be promised of a flow: only what came out the same in two scenes with other waits and random numbers.

use serde::{Deserialize, Serialize};

use super::{Knowledge, KnownFlow};
use crate::journal::entry::Withdrawal;
use crate::journal::job::Round;
use crate::scene::effect::{Change, Effect, Value};
use crate::scene::flow::{Flow, Kind};

/// Two sightings of one late effect are no farther apart than this. A timer's would be, by the difference in waits.
const SAME_SECONDS: f64 = 0.1;

/// The effects of each press in turn.
type States = Vec<Vec<Effect>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sightings {
    first: Option<States>,
    /// Of one press in another scene, as a review makes.
    elsewhere: Option<Vec<Effect>>,
    same: Option<States>,
    varied: Option<States>,
    /// Another flow changes what this one does, and starts from where its last press has left that.
    pub(super) is_shared: bool,
    /// The scene file's effects have given way to these.
    learned: bool,
    /// Those of the file's effects that the user has marked as not to be checked, by state.
    unchecked: Vec<(usize, Effect)>,
    #[serde(default)]
    withdrawn: Vec<Withdrawal>,
}

impl Sightings {
    pub fn is_learned(&self) -> bool {
        self.learned
    }

    /// A value has been seen that no other random numbers have put to the test.
    pub fn has_unvaried_value(&self) -> bool {
        let has_value = |effect: &Effect| effect.to.as_ref().is_some_and(|to| to.visible.is_none());
        self.varied.is_none() && self.same.iter().flatten().flatten().any(has_value)
    }

    /// The first sighting and the rehearsal leave something in doubt that a scene in the rehearsal's order can settle.
    pub fn is_in_doubt(&self) -> bool {
        let (Some(first), Some(same)) = (&self.first, &self.same) else { return false };
        self.varied.is_none() && self.agreed(same, first, first) != self.agreed(same, same, first)
    }

    /// The rehearsal went as a later run will, since all that it watched for is promised and no other flow has a say in that.
    pub fn is_as_rehearsed(&self) -> bool {
        let counts = |states: &States| Vec::from_iter(states.iter().map(Vec::len));
        self.same.is_some()
            && !self.is_shared
            && self.promised().as_ref().map(counts) == self.first.as_ref().map(counts)
    }

    pub(super) fn is_withdrawn(&self) -> bool {
        self.withdrawn.contains(&Withdrawal::Flow)
    }

    /// What `other` bears out of a rehearsal. Only what the `first` sighting has too was watched from before it changed.
    fn agreed(&self, rehearsal: &States, other: &States, first: &States) -> States {
        let mut states: States = (rehearsal.iter().zip(other))
            .map(|(effects, others)| {
                let known = effects.iter().filter(|effect| first.iter().flatten().any(|seen| seen.is_like(effect)));
                let is_unprompted =
                    |effect: &Effect| first.iter().flatten().any(|seen| seen.unprompted && seen.is_like(effect));
                let known = known.map(|effect| Effect { unprompted: is_unprompted(effect), ..effect.clone() });
                known.filter_map(|effect| both(&effect, others.iter().find(|other| other.is_like(&effect))?)).collect()
            })
            .collect();
        // A press that promises nothing new is not worth making.
        while matches!(&states[..], [.., before, last] if last == before && !self.is_shared || last.iter().all(|effect| effect.passing))
        {
            states.pop();
        }
        states
    }

    fn promised(&self) -> Option<States> {
        let first = self.first.as_ref()?;
        let mut states = match (&self.same, &self.elsewhere) {
            (Some(same), _) => self.agreed(same, self.varied.as_ref().unwrap_or(first), first),
            // Nothing says that a later run will find things as these scenes did, so no value is promised.
            (None, elsewhere) => {
                let is_kept = |effect: &&Effect| match elsewhere {
                    Some(others) => others.iter().any(|other| other.is_like(effect)),
                    None => effect.after.is_none() || matches!(effect.change, Change::Viewer | Change::LeftVr),
                };
                vec![
                    first[0]
                        .iter()
                        .filter(is_kept)
                        .map(|effect| Effect { from: None, to: None, ..effect.clone() })
                        .collect(),
                ]
            }
        };
        for withdrawal in &self.withdrawn {
            match withdrawal {
                Withdrawal::Effect(broken) => {
                    states.iter_mut().for_each(|effects| effects.retain(|effect| !effect.is_like(broken)))
                }
                Withdrawal::Value(broken) => (states.iter_mut().flatten().filter(|effect| effect.is_like(broken)))
                    .for_each(|effect| (effect.from, effect.to) = (None, None)),
                Withdrawal::Flow => {}
            }
        }
        for (state, marked) in &self.unchecked {
            if let Some(effects) = states.get_mut(*state) {
                let place = effects
                    .iter()
                    .position(|effect| effect.is_like(marked))
                    .map_or(effects.len()..effects.len(), |at| at..at + 1);
                effects.splice(place, [marked.clone()]);
            }
        }
        Some(states)
    }
}

fn both(effect: &Effect, other: &Effect) -> Option<Effect> {
    let is_in_step = (effect.after.unwrap_or(0.0) - other.after.unwrap_or(0.0)).abs()
        <= SAME_SECONDS + if effect.after.is_some() == other.after.is_some() { 0.0 } else { SAME_SECONDS };
    if !is_in_step && !matches!(effect.change, Change::Viewer | Change::LeftVr) {
        return None;
    }
    // A look that was not read beforehand was expected to pass, and may have changed with a hover.
    let was_unread = effect.change == Change::Material && effect.from.is_none() && effect.to.is_some();
    let passing = effect.passing || other.passing || was_unread;
    let value = |value: &Option<Box<Value>>| {
        value
            .as_deref()
            .cloned()
            .filter(|_| !effect.unprompted && (!passing || effect.change == Change::Spawn))
            .unwrap_or_default()
    };
    let (mut from, mut to) = (value(&effect.from), value(&effect.to).shared_with(&value(&other.to)));
    let is_from_same_state = other.from.is_none() || from.is_met_by(&value(&other.from), 0.0);
    if effect.from.is_some() {
        // A part that stays as it was is no effect. A place is kept, since a turn or a way is told from there.
        let at = from.at;
        (from, to) = (Value { at, ..from.differing_from(&value(&effect.to)) }, to.differing_from(&from));
    }
    // To have come or gone says how it was before. And what is left to chance starts out by chance too.
    if !is_from_same_state || to == Value::default() || to.visible.is_some() {
        from = Value::default();
    }
    Some(Effect { passing, from: from.into_some(), to: to.into_some(), ..effect.clone() })
}

impl Knowledge {
    pub(super) fn shares_a_subject(&self, flow: &Flow) -> bool {
        let lasts = |effect: &&Effect| !effect.passing && effect.change != Change::Spawn;
        let others = self.flows.iter().filter(|other| other.flow.id != flow.id && other.flow.kind != Kind::Manipulate);
        let mut theirs = others.flat_map(|other| &other.flow.effects).filter(lasts);
        theirs.any(|effect| flow.effects.iter().filter(lasts).any(|own| own.object == effect.object))
    }
}

impl KnownFlow {
    /// Takes in what the flow has just been seen to do.
    pub(super) fn sight(&mut self, seen: &Flow, round: Option<Round>, is_exploring: bool) {
        let (states, is_open) = (seen.states().cloned().collect::<States>(), self.is_open_to_learning());
        let (is_described, sightings) = (self.origin == crate::scene::flow::Origin::Described, &mut self.sightings);
        match round.filter(|_| is_open) {
            Some(Round::Learn) if is_described => {
                let marked = self
                    .flow
                    .states()
                    .zip(0..)
                    .flat_map(|(effects, state)| effects.iter().map(move |effect| (state, effect.clone())));
                let unchecked = marked.filter(|(_, effect)| effect.unchecked).collect();
                *sightings = Sightings { first: Some(states), learned: true, unchecked, ..Sightings::default() };
            }
            Some(Round::Same) => sightings.same = Some(states),
            Some(Round::Varied) => sightings.varied = Some(states),
            _ if sightings.first.as_ref().is_none_or(|first| first[0].is_empty()) => sightings.first = Some(states),
            _ if !is_exploring && sightings.elsewhere.is_none() => sightings.elsewhere = states.into_iter().next(),
            _ => {}
        }
        // Until the rehearsals are over, everything that may belong to the flow is watched for.
        let is_own = !is_described || sightings.learned || self.flow.effects.is_empty() && self.outdated;
        let watched = if sightings.same.is_some() && !sightings.is_in_doubt() {
            sightings.promised()
        } else {
            sightings.first.clone()
        };
        if let Some(mut states) = watched.filter(|states| is_own && !states.is_empty()) {
            (self.flow.effects, self.flow.then) = (states.remove(0), states);
        }
    }

    /// What a scene file has promised before is the user's to take back.
    pub(super) fn withdraw(&mut self, what: &Withdrawal) {
        if self.is_open_to_learning() {
            self.sightings.withdrawn.push(what.clone());
        }
    }

    /// Calls some objects by another's id in all its effects.
    pub(super) fn rename(&mut self, old: &[String], new: &str) {
        let Sightings { first, elsewhere, same, varied, .. } = &mut self.sightings;
        let seen = [first, same, varied].into_iter().flatten().flatten().chain(elsewhere);
        let effects = seen.chain(&mut self.flow.then).chain([&mut self.flow.effects]).flatten();
        let own = effects.filter(|effect| effect.change != Change::Spawn && old.contains(&effect.object));
        own.for_each(|effect| new.clone_into(&mut effect.object));
    }

    /// The flow as a scene file is to have it.
    pub fn promised(&self) -> Flow {
        let is_own = self.origin != crate::scene::flow::Origin::Described || self.sightings.learned;
        let Some(mut states) = self.sightings.promised().filter(|states| is_own && !states.is_empty()) else {
            return self.flow.clone();
        };
        if self.flow.kind == Kind::Manipulate {
            states = vec![self.flow.effects.clone()];
        }
        Flow { effects: states.remove(0), then: states, ..self.flow.clone() }
    }

    /// What this run has seen it do: as far as two scenes agree, if it was new.
    pub fn seen(&self) -> Vec<Effect> {
        let sightings = &self.sightings;
        let is_confirmed = self.is_open_to_learning()
            && (sightings.same.is_some() || sightings.elsewhere.is_some() && self.rounds.contains(&Round::Same));
        let states = if is_confirmed { sightings.promised() } else { sightings.first.clone() };
        states.into_iter().flatten().next().unwrap_or_default()
    }
}

/// A flow as format 1 has it: one press, and no values.
pub fn loosened(flow: Flow) -> Flow {
    let effects = flow
        .effects
        .iter()
        .map(|effect| Effect { unprompted: false, after: None, from: None, to: None, ..effect.clone() })
        .collect();
    Flow { effects, then: Vec::new(), ..flow }
}

/// Scores, sparks and bonuses differ from one of a game's targets to the next, so only the hit itself is promised.
pub fn keep_hit(flow: &mut Flow) {
    let is_own = |effect: &Effect| flow.object.as_ref() == Some(&effect.object);
    let evidence = flow.effects.iter().filter(|effect| effect.is_evidence());
    let hit = evidence.min_by_key(|effect| (!is_own(effect), effect.passing, effect.change != Change::Removal));
    (flow.effects, flow.then) =
        (Vec::from_iter(hit.map(|hit| Effect { from: None, to: None, ..hit.clone() })), Vec::new());
}

/// What has no id cannot be looked for before a press, so nothing tells whether it was there to be removed.
pub fn drop_nameless_removals(flow: &mut Flow, has_id: impl Fn(&str) -> bool) {
    let is_sound = |effect: &Effect| effect.change != Change::Removal || has_id(&effect.object);
    for effects in std::iter::once(&mut flow.effects).chain(&mut flow.then) {
        if effects.iter().any(|effect| is_sound(effect) && !effect.passing) {
            effects.retain(is_sound);
        }
    }
}

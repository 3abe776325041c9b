//! What each entry of the journal adds to what is known.

use std::collections::BTreeSet;

use super::{Knowledge, KnownFlow, may_unlock};
use crate::journal::entry::{Delay, Ending, Entry, Verdict};
use crate::journal::job::{Job, Purpose, Round};
use crate::journal::reason::Reason;
use crate::journal::step::Step;
use crate::scene::flow::{Flow, Origin};

impl Knowledge {
    pub fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Entered { page } => _ = self.page.get_or_insert_with(|| page.clone()),
            Entry::Seen { objects } => {
                self.objects.extend(objects.iter().map(|object| (object.id.clone(), object.clone())));
                objects.iter().filter(|object| !object.parts.is_empty()).for_each(|whole| self.adopt_parts(whole));
            }
            Entry::Declared { flow, by } if self.flow(&flow.id).is_none() => {
                self.add(KnownFlow { declared_by: Some(by.clone()), ..KnownFlow::new(flow.clone(), Origin::Declared) });
            }
            Entry::Attempt { step, .. } => self.attempt(step),
            Entry::Outcome { verdict, reasons, .. } => self.conclude(*verdict, reasons),
            Entry::Activated { at, flow, sure, delays } => self.activate(*at, flow, *sure, delays),
            Entry::Outdated { flow } => self.flow_mut(flow).into_iter().for_each(|known| known.outdated = true),
            Entry::Withdrawn { flow, what } => self.flow_mut(flow).into_iter().for_each(|known| known.withdraw(what)),
            Entry::Harmless { throw } => _ = self.harmless_throws.insert(*throw),
            Entry::Revealed { flow, shows, hides } => {
                self.reveal(flow, shows, hides);
                let unlocks = self.flow(flow).is_some_and(|known| may_unlock(&known.flow));
                self.episode.unlocking.extend(unlocks.then(|| flow.clone()));
            }
            Entry::Needs { flow, needs, only } => {
                if let Some(known) = self.flow_mut(flow) {
                    known.flow.needs.clone_from(needs);
                    known.settled = *only || needs.is_empty();
                }
            }
            Entry::Landing { solid: None, refused } => self.landings.bounded = *refused,
            Entry::Landing { solid: Some(solid), refused } => {
                self.landings.solids.retain(|known| known != solid);
                self.landings.solids.extend(refused.then(|| solid.clone()));
                self.landings.solids.sort();
            }
            Entry::Inspected { result }
                if self.episode.job.as_ref().and_then(Job::purpose) == Some(&Purpose::Inspections) =>
            {
                self.checks.push(result.clone())
            }
            Entry::Ended { ending, .. } => self.end(*ending),
            _ => {}
        }
    }

    fn attempt(&mut self, step: &Step) {
        (self.episode.step, self.episode.finished, self.episode.activated) = (Some(step.clone()), false, None);
        match (&self.episode.job, step) {
            (Some(Job::Explore { .. }), _) => {
                let progress = self.progress();
                let tried = self.tried.entry(step.clone()).or_default();
                (tried.times, tried.progress) = (tried.times + 1, tried.progress.max(progress));
            }
            (Some(Job::Review { .. }), Step::Perform { flow, .. }) => {
                self.flow_mut(flow).into_iter().for_each(|known| known.reviewed = true)
            }
            (&Some(Job::Rehearse { round }), Step::Perform { flow, thorough: true }) => {
                self.flow_mut(flow).into_iter().for_each(|known| _ = known.rounds.insert(round))
            }
            _ => {}
        }
    }

    fn conclude(&mut self, verdict: Verdict, reasons: &[Reason]) {
        self.episode.finished = true;
        if let Some(Step::Perform { flow, .. }) = self.episode.step.as_ref().filter(|_| verdict != Verdict::Worked) {
            self.episode.failed.insert(flow.clone(), self.progress());
        }
        if let Some(tried) = self.episode.step.as_ref().and_then(|step| self.tried.get_mut(step)) {
            tried.deflected += u32::from(reasons.iter().any(|reason| matches!(reason, Reason::Other { .. })));
        }
        // An attempt that could not be made is owed another, once.
        if let Some(step @ (Step::Fit { .. } | Step::Fire { .. } | Step::Use { .. } | Step::Probe { .. })) =
            &self.episode.step
            && verdict == Verdict::NotJudged
            && self.excused.insert(step.clone())
        {
            self.tried.remove(step);
        }
        let Some(ref step @ Step::Perform { ref flow, thorough: true }) = self.episode.step.clone() else { return };
        if verdict == Verdict::NotJudged && matches!(reasons, [Reason::Absent { .. }]) {
            self.tried.get_mut(step).into_iter().for_each(|tried| tried.times = tried.times.saturating_sub(1));
            self.episode.used_up.insert(flow.clone());
        }
        let round = self.round();
        let Some(known) = self.flow_mut(flow) else { return };
        match (verdict, round) {
            (Verdict::Worked, None) => {
                known.misleads = reasons.iter().any(|reason| matches!(reason, Reason::Absent { .. }))
            }
            (Verdict::Nothing | Verdict::Absent, None) => known.failed = true,
            // A later run would fail it too, unless it works alone in a fresh scene.
            (Verdict::Nothing | Verdict::Absent, Some(Round::Same)) if known.origin != Origin::Described => {
                known.settled = false
            }
            _ => {}
        }
    }

    fn activate(&mut self, at: f64, flow: &Flow, sure: bool, delays: &[Delay]) {
        let at = ((self.episode.start + at) * 1000.0).round() / 1000.0;
        let isolated = self.episode.job.as_ref().and_then(Job::purpose) == Some(&Purpose::Needs(flow.id.clone()));
        let is_unknown =
            self.flow(&flow.id).is_none_or(|known| known.origin != Origin::Described && known.activated_at.is_none());
        let needs = if isolated { Some(self.direct_needs(flow)) } else { is_unknown.then(|| self.evident_needs(flow)) };
        if self.flow(&flow.id).is_none() {
            self.add(KnownFlow::new(flow.clone(), Origin::Observed));
        }
        if let Some((known, needs)) = self.flow_mut(&flow.id).zip(needs) {
            known.flow.needs = needs;
        }
        let before = self.prerequisites(&flow.id);
        // Format 1 took any flow that worked on the way to another for settled.
        let is_link =
            self.is_loose && matches!(self.episode.job.as_ref().and_then(Job::purpose), Some(Purpose::Needs(_)));
        let alone =
            self.episode.unlocking.iter().all(|done| *done == flow.id || !self.is_loose && before.contains(done))
                || flow.moves_player() && self.is_there_from_the_start(flow)
                || is_link;
        self.episode.activated = Some(flow.id.clone());
        let is_found = !matches!(
            self.episode.step,
            Some(Step::Perform { .. } | Step::Inspect { .. } | Step::Agent { .. } | Step::Wander { .. }) | None
        );
        // What did nothing or only flashed before may need whatever has been done since.
        let is_new = self
            .flow(&flow.id)
            .is_some_and(|known| known.origin != Origin::Described && (is_found || known.activated_at.is_none()));
        if is_new && !self.is_loose {
            self.move_to_end(&flow.id);
        }
        let (round, is_whole) = (self.round(), matches!(self.episode.step, Some(Step::Perform { thorough: true, .. })));
        let is_exploring = self.is_exploring();
        let is_shared = round == Some(Round::Same) && self.shares_a_subject(flow);
        let Some(known) = self.flow_mut(&flow.id) else { return };
        // An exploration may go through the same motions again, and so meet the same coincidence.
        let sure = sure && (is_new || known.sure || !is_exploring);
        if known.origin != Origin::Described {
            known.settled = known.settled && !is_new || sure && (alone || isolated);
        }
        known.flow.recipe = flow.recipe.or(known.flow.recipe);
        if is_new {
            (known.flow.once, known.sure, known.sightings) = (flow.once, sure, Default::default());
            known.flow.conditions.clone_from(&flow.conditions);
            (known.alone, known.reviewed, known.found_at) = (None, false, at);
        }
        if is_new || sure {
            known.delays = delays.to_vec();
        }
        known.sightings.is_shared |= is_shared;
        known.sight(flow, round.filter(|_| is_whole), is_exploring);
        known.sure |= sure;
        known.activated_at.get_or_insert(at);
        if !self.done_in_scene(&flow.id) {
            self.episode.done.push(flow.id.clone());
        }
        let unlocks = self.flow(&flow.id).is_some_and(|known| may_unlock(&known.flow));
        self.episode.unlocking.extend(unlocks.then(|| flow.id.clone()));
    }

    /// A flow can only need those before it.
    fn move_to_end(&mut self, id: &str) {
        let Some(&place) = self.index.get(id) else { return };
        self.flows[place..].rotate_left(1);
        self.index.extend(self.flows.iter().zip(0..).skip(place).map(|(known, place)| (known.flow.id.clone(), place)));
    }

    /// What moves the player is tried last, whatever was done before; only a pad that appears later is taken to have needs.
    fn is_there_from_the_start(&self, flow: &Flow) -> bool {
        flow.needs.is_empty()
            && flow.object.as_ref().and_then(|id| self.objects.get(id)).is_none_or(|object| !object.spawned)
    }

    /// The flows done before this one in the scene, without those that another of them needs anyway.
    fn direct_needs(&self, flow: &Flow) -> Vec<String> {
        let before: Vec<_> =
            self.episode.done.iter().filter(|id| **id != flow.id && Some(*id) != flow.grab_id().as_ref()).collect();
        let graph = self.graph();
        let implied: BTreeSet<_> = before.iter().flat_map(|id| graph.prerequisites(id)).collect();
        before.into_iter().filter(|id| !implied.contains(*id)).cloned().collect()
    }

    fn end(&mut self, ending: Ending) {
        if let Some(Purpose::Needs(id)) = self.episode.job.as_ref().and_then(Job::purpose).cloned()
            && ending != Ending::OutOfTime
        {
            let worked = self.done_in_scene(&id);
            self.flow_mut(&id).into_iter().for_each(|known| known.alone = Some(worked || known.alone == Some(true)));
            let unlocked_nothing = u8::from(self.flow(&id).is_some_and(KnownFlow::is_refuted));
            self.tried
                .values_mut()
                .for_each(|tried| tried.progress = tried.progress.saturating_sub(unlocked_nothing.into()));
            // What was tried on its object was judged in its light.
            if let Some(object) = self
                .flow(&id)
                .filter(|known| known.is_refuted() && known.is_prompt())
                .and_then(|known| known.flow.object.clone())
            {
                self.tried.retain(|step, tried| {
                    tried.fatal || !matches!(step, Step::Probe { object: probed, .. } if *probed == object)
                });
            }
        }
        self.displacements += u32::from(ending == Ending::Displaced);
        self.spoilings += u32::from(ending == Ending::Spoiled && matches!(self.episode.step, Some(Step::Fit { .. })));
        let fatal = matches!(ending, Ending::Stalled | Ending::Hung | Ending::Navigated);
        let Some(step) = self.episode.step.clone().filter(|_| fatal || ending == Ending::Crashed) else { return };
        if let Some(tried) = self.tried.get_mut(&step) {
            tried.fatal = true;
        }
        if !matches!(self.episode.job, Some(Job::Explore { .. } | Job::Review { .. })) || !fatal {
            return;
        }
        let (finished, last_done) = (self.episode.finished, self.episode.done.last().cloned());
        let culprit = match &step {
            Step::Perform { flow, .. } => self.flow_mut(flow),
            _ => last_done
                .and_then(|id| self.flow_mut(&id))
                .filter(|known| known.flow.object.as_deref() == step.object()),
        };
        if let Some(known) = culprit {
            (known.fatal, known.failed) = (true, known.failed || !finished);
        }
    }
}

//! Plans the episodes of the agents and the disturbances, going on after each one that is cut short.

use std::collections::BTreeSet;

use crate::agents::disturbances::{MOST_ONCE, sample, script, scripts_for_once};
use crate::agents::roster::Roster;
use crate::explore::described::share;
use crate::journal::entry::Verdict;
use crate::journal::findings::cases;
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::{Knowledge, KnownFlow};
use crate::journal::record::{Episode, Journal};
use crate::journal::settings::Phase;
use crate::journal::step::{Disturbance, Step};
use crate::journal::symptom::FindingKind;
use crate::scene::flow::{Flow, Kind};
use crate::scene::inspection::Check;

const MOST_EPISODES: usize = 30;

/// Tells the flows that the phases after exploring can build on.
pub fn usable<'a>(journal: &'a Journal, knowledge: &'a Knowledge) -> impl Fn(&KnownFlow) -> bool + 'a {
    let settings = &journal.settings;
    // An object that is already known to be faulty would only show the same fault again.
    let cases = cases(journal);
    let undisturbed = cases
        .iter()
        .filter(|case| !case.is_refuted() && case.first.symptom.disturbance.is_none())
        .map(|case| case.first.symptom);
    let faulty: BTreeSet<_> = undisturbed
        .filter(|symptom| !symptom.kind.is_about_landing() && symptom.check.is_none_or(|check| check == Check::Jump))
        .filter_map(|symptom| symptom.object.as_ref())
        .collect();
    let trusted = if settings.runs(Phase::Flows) { BTreeSet::new() } else { share(settings, knowledge) };
    move |known: &KnownFlow| {
        let is_sound = |known: &KnownFlow| {
            !known.fatal && known.flow.object.as_ref().is_none_or(|object| !faulty.contains(object))
        };
        (known.is_dependable() || trusted.contains(&known.flow.id))
            && is_sound(known)
            && !knowledge.recurs(&known.flow)
            && knowledge
                .prerequisites(&known.flow.id)
                .iter()
                .all(|id| knowledge.flow(id).is_none_or(|need| !need.fatal))
    }
}

pub fn agents_and_disturbances(journal: &Journal, knowledge: &Knowledge) -> Vec<Job> {
    let (settings, cases, usable) = (&journal.settings, cases(journal), usable(journal, knowledge));
    let agents = if settings.runs(Phase::Agents) { agents(journal, knowledge, &usable) } else { Vec::new() };
    // The disturbances wait for the agents, which may find an object to be faulty.
    if agents.is_empty() && settings.runs(Phase::Disturbances) {
        // What has been shown to fail undisturbed too would cut every later episode short.
        let unreliable =
            cases.iter().filter(|case| case.is_refuted() && case.first.symptom.kind == FindingKind::StopsWorking);
        let unreliable: BTreeSet<_> = unreliable.filter_map(|case| case.first.symptom.flow.as_ref()).collect();
        disturbances(journal, knowledge, &|known| usable(known) && !unreliable.contains(&known.flow.id))
    } else {
        agents
    }
}

fn attempted<'a>(episodes: impl IntoIterator<Item = &'a Episode>) -> Vec<&'a Step> {
    episodes.into_iter().flat_map(|episode| episode.attempts()).map(|(step, _)| step).collect()
}

/// A job that has been given before got nowhere, and would again.
fn unless_repeated(earlier: &[&Episode], purpose: Purpose, steps: Vec<Step>) -> Option<Job> {
    let is_new = !steps.is_empty()
        && earlier.len() < MOST_EPISODES
        && earlier.iter().all(|episode| episode.job.steps() != steps);
    is_new.then_some(Job::Script { purpose, steps })
}

fn agents(journal: &Journal, knowledge: &Knowledge, usable: &dyn Fn(&KnownFlow) -> bool) -> Vec<Job> {
    let (roster, earlier) = (Roster::of(&journal.settings), journal.episodes_for(&Purpose::Agents));
    // An object that one agent's prerequisites used up is there again in the next scene.
    let done: Vec<_> = earlier
        .iter()
        .flat_map(|episode| episode.attempts())
        .filter(|(_, verdict)| *verdict != Some(Verdict::Absent))
        .map(|(step, _)| step)
        .collect();
    let is_first_shard = journal.settings.shard.is_none_or(|shard| shard.index == 1);
    let mut scripts: Vec<Vec<Step>> = Vec::new();
    let (mut shares_scene, mut alone) = (false, Vec::new());
    for agent in &roster.agents {
        // A user's agent may use up what it acts on.
        let own = roster.own.contains(&agent.name);
        let steps =
            agent.steps(knowledge, usable).into_iter().filter(|step| !done.contains(&step) && (is_first_shard || !own));
        let works_once = |step: &Step| {
            let flows = agent.flows(knowledge, step.object());
            !own && flows.iter().filter_map(|id| knowledge.flow(id)).any(|known| known.flow.once)
        };
        let (once, steps): (Vec<_>, Vec<_>) = steps.partition(works_once);
        alone.extend(once);
        if !std::mem::replace(&mut shares_scene, !roster.fresh && !own) || own {
            scripts.push(Vec::new());
        }
        scripts.last_mut().into_iter().zip([steps]).for_each(|(script, steps)| script.extend(steps));
    }
    // Going deeper into a chain may use up what lay nearer its start, and teleports move the player.
    let depth = |step: &Step| {
        let flows = match step {
            Step::Agent { agent, object } => roster.agent(agent).map(|agent| agent.flows(knowledge, object.as_deref())),
            _ => None,
        };
        flows
            .iter()
            .flatten()
            .next()
            .and_then(|id| knowledge.flow(id))
            .map(|known| (known.flow.moves_player(), knowledge.prerequisites(&known.flow.id).len()))
    };
    scripts.iter_mut().filter(|_| !roster.ordered).for_each(|steps| steps.sort_by_cached_key(depth));
    // What works once may be another flow's need, so its agent gets a scene of its own.
    let had_alone = earlier.iter().filter(|episode| episode.job.steps().len() == 1).count();
    scripts.extend(alone.into_iter().take(MOST_ONCE.saturating_sub(had_alone)).map(|step| vec![step]));
    scripts.into_iter().filter_map(|steps| unless_repeated(&earlier, Purpose::Agents, steps)).collect()
}

/// A teleport is itself a disturbance, so it is repeated in a scene of its own.
fn disturbances(journal: &Journal, knowledge: &Knowledge, usable: &dyn Fn(&KnownFlow) -> bool) -> Vec<Job> {
    let earlier = journal.episodes_for(&Purpose::Disturbances);
    let teleport = knowledge
        .flows
        .iter()
        .find(|known| known.flow.kind == Kind::Teleport && known.flow.recipe.is_some() && usable(known))
        .map(|known| &known.flow);
    let repeats_teleport = |episode: &Episode| matches!(episode.job.steps().first(), Some(Step::Perform { flow, .. }) if teleport.is_some_and(|teleport| teleport.id == *flow));
    let job = |repeated: &[&Flow], of_teleport: bool| {
        let done = attempted(earlier.iter().copied().filter(|episode| repeats_teleport(episode) == of_teleport));
        let is_left = |disturbance: &Disturbance| {
            !done.iter().any(|step| matches!(step, Step::Disturb { disturbance: done, .. } if done == disturbance))
        };
        let left: Vec<_> = Disturbance::ALL.into_iter().filter(is_left).collect();
        let steps = script(repeated, &left, teleport.filter(|_| !of_teleport && !repeated.is_empty()));
        let disturbs = steps.iter().any(|step| matches!(step, Step::Disturb { .. }));
        unless_repeated(&earlier, Purpose::Disturbances, steps).filter(|_| disturbs)
    };
    let repeated = sample(knowledge, usable);
    let others = (!repeated.is_empty() || teleport.is_none()).then(|| job(&repeated, false)).flatten();
    let jobs: Vec<_> = others.into_iter().chain(teleport.and_then(|teleport| job(&[teleport], true))).collect();
    let once = scripts_for_once(knowledge, usable).into_iter().filter(|_| jobs.is_empty());
    let once: Vec<_> = once.filter_map(|steps| unless_repeated(&earlier, Purpose::Disturbances, steps)).collect();
    [jobs, once].concat()
}

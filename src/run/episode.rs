//! The page's side of a run: one episode, from entering VR to its last entry.

use serde::{Deserialize, Serialize};

use super::review::review;
use super::steps::{photograph, subject, take};
use crate::agents::roster::Roster;
use crate::evidence::tester::Tester;
use crate::explore::agenda::Agenda;
use crate::journal::entry::{Ending, Entry, PageFacts};
use crate::journal::job::{Job, Purpose};
use crate::journal::knowledge::Knowledge;
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::motion::world::World;
use crate::scene::catalog::Catalog;
use crate::scene::description::Rest;
use crate::scene::flow::Input;
use crate::scene::live::Scene;

/// In an app where nearly any press teleports, a fresh scene for each would never end.
const MOST_DISPLACEMENTS: u32 = 3;

/// What the driver tells the core in the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brief {
    pub settings: Settings,
    pub knowledge: Knowledge,
    pub job: Job,
    pub input: Input,
    pub pictures: bool,
    pub seconds_left: f64,
}

pub async fn play(mut brief: Brief, page: PageFacts, world: Box<dyn World>, scene: Scene) {
    let mut knowledge = std::mem::take(&mut brief.knowledge);
    knowledge.begin(&brief.job, 0.0);
    let player = Player::new(world, scene, Catalog::new(knowledge.objects.clone()), brief.input);
    let tester = &mut Tester::new(player, knowledge);
    tester.player.asked = brief.settings.input;
    tester.record(Entry::Entered { page });
    let items = tester.knowledge.objects.values().filter(|object| object.rest == Some(Rest::Lands));
    let items: Vec<_> = items.cloned().collect();
    tester.calibrate().await;
    tester.note_fallen(&items);
    let roster = &Roster::of(&brief.settings);
    let ending = match &brief.job {
        Job::Explore { input } => explore(tester, roster, &brief, *input).await,
        Job::Review => {
            review(tester, roster).await;
            interruption(tester, &brief).unwrap_or(Ending::Finished)
        }
        Job::Script { purpose, steps } => follow(tester, roster, &brief, purpose, steps).await,
    };
    tester.record(Entry::Ended { at: tester.player.seconds(), ending });
}

fn interruption(tester: &Tester, brief: &Brief) -> Option<Ending> {
    let out_of_budget = brief.job.spends_budget() && tester.player.seconds() >= brief.seconds_left;
    let reasons = [
        (tester.player.is_cut_off(), Ending::Stalled),
        (out_of_budget, Ending::OutOfBudget),
        (tester.spoiled, Ending::Spoiled),
    ];
    reasons.into_iter().find(|&(holds, _)| holds).map(|(_, ending)| ending)
}

async fn explore(tester: &mut Tester, roster: &Roster, brief: &Brief, input: Input) -> Ending {
    let mut agenda = Agenda::new(&brief.settings, &tester.knowledge, input);
    let mut moving_on = false;
    let ending = loop {
        if let Some(ending) = interruption(tester, brief) {
            break ending;
        }
        if tester.displaced && !moving_on && tester.knowledge.displacements < MOST_DISPLACEMENTS {
            break Ending::Displaced;
        }
        let step = if moving_on { None } else { agenda.next(tester) };
        moving_on = step.is_none();
        match step.or_else(|| agenda.next_moving(tester)) {
            Some(step) => take(tester, roster, &step).await,
            None => break if agenda.wants_fresh_scene(tester) { Ending::Spoiled } else { Ending::Finished },
        };
    };
    if ending == Ending::OutOfBudget || moving_on {
        agenda.account(tester, ending == Ending::OutOfBudget);
    }
    ending
}

async fn follow(tester: &mut Tester, roster: &Roster, brief: &Brief, purpose: &Purpose, steps: &[Step]) -> Ending {
    let showing = matches!(purpose, Purpose::Confirm(_) | Purpose::Replay);
    tester.patient = showing || matches!(purpose, Purpose::Needs(_));

    if brief.pictures && !showing || steps.is_empty() {
        photograph(tester, None, brief.pictures).await;
    }
    for (index, step) in steps.iter().enumerate() {
        // A replay goes on through a spoiled scene, as the episode that it repeats did.
        if let Some(ending) =
            interruption(tester, brief).filter(|&ending| ending != Ending::Spoiled || brief.job.spends_budget())
        {
            return ending;
        }
        if showing && index + 1 == steps.len() {
            photograph(tester, subject(tester, step).as_deref(), brief.pictures).await;
        }
        let symptoms = tester.player.symptoms;
        take(tester, roster, step).await;
        // What follows a failure might only be its consequence.
        tester.spoiled |= tester.player.symptoms > symptoms;
    }
    if showing {
        tester.aftermath(true).await;
    }
    Ending::Finished
}

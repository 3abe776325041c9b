//! The page's side of a run: one episode, from entering VR to its last entry.

use serde::{Deserialize, Serialize};

use super::review::review;
use super::steps::{Cast, photograph, subject};
use crate::explore::agenda::Agenda;
use crate::explore::described::{is_due_in, nearest};
use crate::journal::entry::{Ending, Entry, PageFacts, Verdict};
use crate::journal::job::{Job, Purpose, Round};
use crate::journal::knowledge::Knowledge;
use crate::journal::settings::Settings;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::motion::world::World;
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
    /// What a finding's pictures are to show, where that is not the object of its last step.
    pub focus: Option<String>,
    pub seconds_left: f64,
}

pub async fn play(mut brief: Brief, page: PageFacts, world: Box<dyn World>, scene: Scene) {
    let mut knowledge = std::mem::take(&mut brief.knowledge);
    knowledge.begin(&brief.job, 0.0);
    let items = knowledge.objects.values().filter(|object| object.rest == Some(Rest::Lands));
    let items: Vec<_> = items.cloned().collect();
    let is_patient = matches!(brief.job.purpose(), Some(Purpose::Confirm(_) | Purpose::Replay | Purpose::Needs(_)));
    let player = Player::new(world, scene, knowledge, brief.input, brief.settings.input);
    let cast = &mut Cast::new(player, &brief.settings, is_patient);
    cast.player.record(Entry::Entered { page });
    cast.player.arrive().await;
    cast.items.note_fallen(&mut cast.player, &items);
    let ending = match &brief.job {
        Job::Explore { input } => explore(cast, &brief, *input).await,
        Job::Review { door } => {
            let ending = review(cast, door.as_ref()).await;
            interruption(cast, &brief).unwrap_or(ending)
        }
        Job::Rehearse { round } => rehearse(cast, &brief, *round).await,
        Job::DryRun => Ending::Finished,
        Job::Script { purpose, steps } => follow(cast, &brief, purpose, steps).await,
    };
    cast.player.record(Entry::Ended { at: cast.player.seconds(), ending });
}

fn interruption(cast: &Cast, brief: &Brief) -> Option<Ending> {
    let is_out_of_budget = brief.job.spends_budget() && cast.player.seconds() >= brief.seconds_left;
    let reasons = [
        (cast.player.is_cut_off(), Ending::Stalled),
        (is_out_of_budget, Ending::OutOfBudget),
        (cast.items.is_spoiled(), Ending::Spoiled),
    ];
    reasons.into_iter().find(|&(holds, _)| holds).map(|(_, ending)| ending)
}

async fn explore(cast: &mut Cast, brief: &Brief, input: Input) -> Ending {
    let mut agenda = Agenda::new(&brief.settings, cast.player.knowledge(), input);
    let mut moving_on = false;
    let ending = loop {
        if let Some(ending) = interruption(cast, brief) {
            break ending;
        }
        if cast.player.is_displaced() && !moving_on && cast.player.knowledge().displacements < MOST_DISPLACEMENTS {
            break Ending::Displaced;
        }
        moving_on &= !std::mem::take(&mut cast.has_revealed);
        let step = if moving_on { None } else { agenda.next(&mut cast.player, &cast.items) };
        moving_on = step.is_none();
        match step.or_else(|| agenda.next_moving(&cast.player, &cast.items)) {
            Some(step) => cast.take(&step).await,
            None if agenda.end_detour() => {
                moving_on = false;
                continue;
            }
            None if agenda.wants_fresh_scene(&cast.player, &cast.items) => break Ending::Spoiled,
            None => break Ending::Finished,
        };
    };
    if ending == Ending::OutOfBudget || moving_on && !agenda.end_detour() {
        agenda.account(&mut cast.player, ending == Ending::OutOfBudget);
    }
    ending
}

async fn rehearse(cast: &mut Cast, brief: &Brief, round: Round) -> Ending {
    loop {
        if let Some(ending) = interruption(cast, brief) {
            return ending;
        }
        let player = &cast.player;
        let next = |last| nearest(player, &cast.items, last, |known| is_due_in(round, player.knowledge(), known));
        let Some(step) = next(false).or_else(|| next(true)) else { return Ending::Finished };
        cast.take(&step).await;
    }
}

async fn follow(cast: &mut Cast, brief: &Brief, purpose: &Purpose, steps: &[Step]) -> Ending {
    let is_showing = matches!(purpose, Purpose::Confirm(_) | Purpose::Replay);
    if brief.pictures && !is_showing && *purpose != Purpose::Tour || steps.is_empty() {
        photograph(&mut cast.player, None, brief.pictures).await;
    }
    // A check that fails leaves the scene as good as it was.
    let failures =
        |player: &Player| if *purpose == Purpose::Inspections { player.mishaps() } else { player.symptoms() };
    let before = failures(&cast.player);
    for (index, step) in steps.iter().enumerate() {
        // What follows a failure might only be its consequence. A replay goes on, as the episode that it repeats did.
        let ending = interruption(cast, brief).or((failures(&cast.player) > before).then_some(Ending::Spoiled));
        if let Some(ending) = ending.filter(|&ending| ending != Ending::Spoiled || brief.job.spends_budget()) {
            return ending;
        }
        // The steps before it are the needs that are on trial, so those that it was thought to have are left out.
        let is_on_trial = matches!(purpose, Purpose::Needs(_)) && index > 0 && index + 1 == steps.len();
        let unmet = if is_on_trial { None } else { cast.meet_needs(step).await };
        if let Some(flow) = cast.flow_of(step).filter(|_| is_on_trial) {
            cast.go_to(&flow).await;
        }
        let focus = brief.focus.clone().or(subject(&cast.player, step));
        let is_shown = is_showing && index + 1 == steps.len();
        if is_shown {
            photograph(&mut cast.player, focus.as_deref(), brief.pictures).await;
        }
        if cast.attempt(step, unmet).await == Verdict::Worked && *purpose == Purpose::Tour {
            cast.player.stand_at_origin().await;
            photograph(&mut cast.player, None, brief.pictures).await;
        }
        if is_shown {
            cast.player.aftermath(true).await;
        }
        if is_shown && !cast.player.is_cut_off() {
            photograph(&mut cast.player, focus.as_deref(), brief.pictures).await;
        }
    }
    Ending::Finished
}

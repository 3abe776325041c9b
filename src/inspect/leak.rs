//! Repeats a cycle that ends where it began, and watches for what piles up.

use super::{Outcome, symptom};
use crate::agents::disturbances::leave_and_return;
use crate::evidence::items::Items;
use crate::evidence::perform::{self, Manner, perform};
use crate::explore::routes::Position;
use crate::journal::knowledge::Knowledge;
use crate::journal::omission::SCENERY_METRES;
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::scene::flow::{Change, Flow, Kind};
use crate::scene::frame::flags;

/// Growth must go on for this many presses, by when a cache is full, or for this many trips or sessions.
const MOST_PRESSES: u32 = 24;
const MOST_TRIPS: u32 = 6;
/// What a flow makes for a while, as it does sparks, is gone after this long.
const EXPIRY_FRAMES: u32 = 600;
const MOST_LEGS: usize = 4;
/// What engines leave behind with every session, which no app can help: Babylon its layer's texture, and A-Frame the
/// buffer of each hand's laser.
const LEFT_BY_ENGINES: Counts = [1, 2, 0, 0];

/// What can pile up, each with the usual cause and remedy.
const KINDS: [(&str, &str); 4] = [
    ("textures", "A texture is replaced and not freed. Call `dispose()` on the old one, or reuse it."),
    ("buffers", "Geometry is made afresh and not freed. Call `dispose()` on what is removed, or reuse it."),
    (
        "objects",
        "Objects are added each time, and the old ones are only hidden or left to fly on. Remove or reuse them.",
    ),
    ("listeners", "A listener is added each time, and never removed. Add it once, or remove it when done."),
];

/// In the order of `KINDS`.
pub type Counts = [u32; KINDS.len()];

/// The kinds that have grown from each count to the next.
pub fn growing(series: &[Counts]) -> impl Iterator<Item = usize> + '_ {
    (0..KINDS.len()).filter(|&kind| series.windows(2).all(|pair| pair[1][kind] > pair[0][kind]))
}

/// A kind that is still there after a rest, and did not go on growing in that, as it would if a timer made it.
pub fn leaking(series: &[Counts], rested: Counts) -> Option<usize> {
    let (first, last, rounds) = (series.first()?, series.last()?, series.len() as u32 - 1);
    growing(series).find(|&kind| (first[kind].saturating_add(rounds)..=last[kind]).contains(&rested[kind]))
}

pub(super) fn applies_to(knowledge: &Knowledge, flow: &Flow) -> bool {
    let has_way_back = || knowledge.flows.iter().any(|back| flow.objects().any(|id| back.flow.shows.contains(id)));
    let is_repeatable = !flow.once && !matches!(flow.kind, Kind::Socket | Kind::Use | Kind::Custom | Kind::Place);
    if knowledge.is_passage(flow) { has_way_back() } else { is_repeatable }
}

async fn count(player: &mut Player) -> Option<Counts> {
    let census = player.census(false).await?;
    // Draw calls cannot tell what is out of view from what has been removed.
    let has_nodes = player.knowledge().page.as_ref().is_none_or(|page| page.engine != "webgl");
    let nodes = player.scene.nodes().filter(|(_, node)| has_nodes && node.has(flags::PRESENT)).count();
    Some([census.textures, census.buffers, nodes as u32, census.listeners])
}

enum Cycle<'a> {
    Presses(&'a Flow, &'a mut Items),
    Trips(&'a Flow, &'a mut Items),
    Sessions,
}

impl Cycle<'_> {
    /// Says whether it got back to where it began.
    async fn go_round(&mut self, player: &mut Player) -> bool {
        match self {
            // A switch is back after two.
            Self::Presses(flow, items) => {
                take(player, items, flow).await && (flow.then.is_empty() || take(player, items, flow).await)
            }
            Self::Trips(door, items) => take(player, items, door).await && go_back(player, items, door).await,
            Self::Sessions => {
                let is_back = leave_and_return(player).await;
                player.aftermath(false).await;
                is_back
            }
        }
    }

    /// How many rounds show a leak, and what they are called.
    fn rounds(&self) -> (u32, String) {
        match self {
            Self::Presses(flow, _) => (
                MOST_PRESSES / if flow.then.is_empty() { 1 } else { 2 },
                format!("{MOST_PRESSES} repeats of {}", flow.id),
            ),
            Self::Trips(door, _) => (MOST_TRIPS, format!("{MOST_TRIPS} trips through {} and back", door.id)),
            Self::Sessions => (MOST_TRIPS, format!("{MOST_TRIPS} sessions")),
        }
    }

    /// The flow makes things, and so many of them are there for the player to see.
    fn has_built(&self, player: &Player, since: u32, rounds: u32, at_rest: bool) -> bool {
        let Self::Presses(flow, _) = self else { return false };
        let built = player.scene.nodes().filter(|(_, node)| {
            node.born > since
                && node.is_shown()
                && node.centre.distance(player.head()) < SCENERY_METRES
                && !(at_rest && node.changed_since(Change::Transform, player.now() - 1))
        });
        flow.effects.iter().any(|effect| effect.change == Change::Spawn) && built.count() as u32 >= rounds
    }
}

async fn take(player: &mut Player, items: &mut Items, flow: &Flow) -> bool {
    player.catalog.expect(&flow.shows);
    let outcome =
        perform(player, items, flow, flow.recipe.unwrap_or_default(), &mut Vec::new(), Manner::default()).await;
    player.aftermath(!flow.shows.is_empty()).await;
    player.catalog.note_passage(&flow.shows, &flow.hides);
    player.catalog.close_attempt();
    matches!(outcome, perform::Outcome::Worked { .. })
}

async fn go_back(player: &mut Player, items: &mut Items, door: &Flow) -> bool {
    for _ in 0..MOST_LEGS {
        let Some(there) = Position::of(player).at(&Vec::from_iter(door.objects())) else { break };
        let Some(leg) = there.way.first().map(|&leg| leg.clone()) else { return true };
        if !take(player, items, &leg).await {
            break;
        }
    }
    false
}

pub(super) async fn over_repeats(player: &mut Player, items: &mut Items, flow: &Flow) -> Outcome {
    let is_trip = player.knowledge().is_passage(flow);
    repeat(player, if is_trip { Cycle::Trips(flow, items) } else { Cycle::Presses(flow, items) }).await
}

pub(super) async fn over_sessions(player: &mut Player) -> Outcome {
    player.aftermath(false).await;
    repeat(player, Cycle::Sessions).await
}

/// Most cycles leave nothing behind, or only while they warm up, and are done with after a round or two.
async fn repeat(player: &mut Player, mut cycle: Cycle<'_>) -> Outcome {
    let (since, (rounds, repeats), mut series) = (player.now(), cycle.rounds(), Vec::new());
    let excused = if matches!(cycle, Cycle::Sessions) { LEFT_BY_ENGINES } else { Counts::default() };
    let own =
        |counts: Counts, rounds: u32| std::array::from_fn(|kind| counts[kind].saturating_sub(rounds * excused[kind]));
    for round in 0..=rounds {
        let has_come_round = round == 0 || cycle.go_round(player).await;
        let Some(counts) = count(player).await.filter(|_| has_come_round) else { return Outcome::NotJudged };
        series.push(own(counts, round));
        if growing(&series).next().is_none() || round > 1 && cycle.has_built(player, since, round, true) {
            return Outcome::Passed;
        }
    }
    player.dwell(EXPIRY_FRAMES).await;
    let Some(counted) = count(player).await else { return Outcome::NotJudged };
    let Some(kind) = leaking(&series, own(counted, rounds)).filter(|_| !cycle.has_built(player, since, rounds, false))
    else {
        return Outcome::Passed;
    };
    let (noun, cause) = KINDS[kind];
    let message =
        format!("The app's {noun} grow steadily over {repeats}, from {} to {}.", series[0][kind], counted[kind]);
    Outcome::Failed(symptom(FindingKind::Leak, message, cause))
}

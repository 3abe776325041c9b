//! Which items to try in which receptacles. A socket may give no hint, and there are too many pairs to try them all.

use std::collections::BTreeSet;

use super::candidates::{Candidate, Rank};
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::description::{Release, Rest};
use crate::scene::flow::Kind;
use crate::scene::frame::Role;

/// About this many pairs with no hint are tried in all, shared between the items.
const BLIND_PAIRS: usize = 200;
/// Where each wrong guess loses the item, guessing would use up the page loads that the rest of the app needs.
const MOST_SPOILINGS: u32 = 16;
const FEWEST_PER_ITEM: usize = 2;
const WIDEST_RECEPTACLE: f32 = 1.25;
const RECEPTACLE_WORDS: [&str; 16] = [
    "socket", "slot", "lock", "hole", "holder", "mount", "dock", "port", "snap", "zone", "stand", "tray", "hook",
    "basket", "cradle", "pedestal",
];

/// The objects that are known to be grabbable, and will let go again.
pub fn items(player: &Player) -> Vec<String> {
    let grabs = player.knowledge().flows.iter().filter(|known| known.flow.kind == Kind::Manipulate && known.works());
    let usable = |id: &String| {
        player
            .knowledge()
            .objects
            .get(id)
            .is_some_and(|object| object.release != Some(Release::Never) && object.rest != Some(Rest::Falls))
    };
    grabs.filter_map(|known| known.flow.object.clone()).filter(usable).collect()
}

/// Everything in the scene that might take an item, likeliest first, and whether there is a reason to think so.
pub fn receptacles(player: &Player, candidates: &[Candidate]) -> Vec<(String, bool)> {
    let scene = &player.scene;
    let known: BTreeSet<_> = player.knowledge().flows.iter().filter_map(|known| known.flow.target.as_deref()).collect();
    let mut ranked: Vec<_> = candidates
        .iter()
        .filter_map(|candidate| {
            let (id, lead) = (candidate.body.id.as_str(), candidate.body.lead());
            let hinted = known.contains(id) || scene.declares(lead, Role::Receptacle);
            let named = RECEPTACLE_WORDS.iter().any(|word| id.to_lowercase().contains(word));
            let busy = player
                .knowledge()
                .flows_of(id)
                .filter(|known| known.works())
                .map(|known| known.flow.kind)
                .min_by_key(|&kind| kind != Kind::Manipulate);
            let plausible = !matches!(busy, Some(Kind::Custom | Kind::Poke))
                && candidate.extent < WIDEST_RECEPTACLE
                && candidate.rank != Rank::Label
                && !scene.node(lead).worn
                && !player.moves_by_itself(lead);
            let order = (!hinted, busy.map(|kind| kind != Kind::Manipulate), !named, (candidate.extent * 100.0) as u32);
            (hinted || plausible).then(|| (order, id.to_owned(), hinted))
        })
        .collect();
    ranked.sort();
    ranked.into_iter().map(|(_, id, hinted)| (id, hinted)).collect()
}

pub fn may_guess(player: &Player) -> bool {
    player.knowledge().spoilings < MOST_SPOILINGS
}

/// The pairs for one item: those to try, and those that the limit leaves out.
pub fn pairs_of(
    player: &Player,
    item: &str,
    item_count: usize,
    receptacles: &[(String, bool)],
) -> (Vec<Step>, Vec<String>) {
    let tried_blind = player
        .knowledge()
        .tried
        .keys()
        .filter(|step| matches!(step, Step::Fit { object, .. } if object == item))
        .count();
    let blind_pairs = if may_guess(player) { BLIND_PAIRS } else { 0 };
    let mut allowance = (blind_pairs / item_count.max(1)).max(FEWEST_PER_ITEM).saturating_sub(tried_blind);
    let (mut steps, mut left) = (Vec::new(), Vec::new());
    for (target, hinted) in receptacles.iter().filter(|(target, _)| target != item) {
        let step = Step::Fit { object: item.to_owned(), target: target.clone() };
        let found = player
            .knowledge()
            .flow(&crate::scene::flow::Flow::id_for(Kind::Socket, Some(item), Some(target)))
            .is_some();
        if found || player.knowledge().tried.contains_key(&step) {
            continue;
        }
        if *hinted || allowance > 0 {
            allowance -= usize::from(!hinted);
            steps.push(step);
        } else {
            left.push(format!("{item}>{target}"));
        }
    }
    (steps, left)
}

//! In AR, putting something on a surface of the real room.

use std::collections::BTreeSet;

use super::judges::answer::Answer;
use super::trials::{Act, PATIENCE_FRAMES, Trials, adopt};
use crate::journal::entry::Entry;
use crate::journal::reason::Reason;
use crate::journal::ruling::Ruling;
use crate::motion::player::Player;
use crate::scene::flow::{Approach, Button, Change, Flow, Kind, Recipe};
use crate::scene::frame::Handle;
use crate::scene::point::vector;

/// What is put on a spot has some part this near to it.
const NEAR_METRES: f32 = 0.5;

pub async fn try_placing(player: &mut Player, surface: usize) -> Ruling {
    let Some(&spot) = player.surfaces().get(surface) else { return Ruling::not_judged(Reason::Impossible) };
    let approach = Approach { input: player.input(), button: Some(Button::Trigger), ..Approach::default() };
    let mut trials = Trials::new(player, Kind::Place, Act::AtSurface(approach, vector(spot)));
    if !trials.take(player, 0, &[], PATIENCE_FRAMES).await {
        return Ruling::nothing([Reason::BrokeDown]);
    }
    trials.await_aftermath(player).await;
    let (events, reasons) = trials.question.sift(trials.last());
    let came = events.iter().filter(|event| {
        !event.effect.passing && matches!(event.effect.change, Change::Spawn | Change::Visibility | Change::Transform)
    });
    let meshes: Vec<_> =
        came.filter_map(|event| event.node).filter(|&mesh| player.scene.node(mesh).is_shown()).collect();
    let there = player.world_from_tracking().transform_point3(vector(spot));
    if meshes.is_empty() || player.scene.gap(&meshes, there) > NEAR_METRES {
        return Ruling::nothing(reasons);
    }
    take_for_one(player, &meshes, trials.last().began());
    match trials.discover(player).await {
        Ok(answer) => {
            let (recipe, states) = (Recipe { landing: Some(spot), ..approach.into() }, answer.states[..1].to_vec());
            adopt(player, Flow::new(Kind::Place, None, None), recipe, Answer { states, ..answer })
        }
        Err(reasons) => Ruling::nothing(reasons),
    }
}

/// Makes one object of what was made in one group. All that is placed after it are its copies, since a later run may
/// place fewer.
fn take_for_one(player: &mut Player, meshes: &[Handle], since: u32) {
    player.survey();
    let root_of =
        |&mesh: &Handle| player.scene.lineage(mesh).take_while(|&node| player.scene.node(node).born > since).last();
    for root in meshes.iter().filter_map(root_of).collect::<BTreeSet<_>>() {
        let parts = player.catalog.meshes_under(&player.scene, root);
        if let Some(whole) = player.catalog.unite(&player.scene, root, &parts) {
            player.record(Entry::Seen { objects: vec![whole] });
        }
    }
    let ids = Vec::from_iter(meshes.iter().filter_map(|&mesh| player.catalog.owner(mesh)).map(str::to_owned));
    player.catalog.note_copied(ids);
}

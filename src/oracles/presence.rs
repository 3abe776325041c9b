//! Whether a flow's objects are in the scene, once they have had every chance to turn up.

use crate::motion::gesture::TAP;
use crate::motion::player::Player;
use crate::motion::posture::FRAMES_PER_SECOND;
use crate::scene::flow::{Approach, Button, Flow};
use crate::scene::point::vector;

/// An object that a timer or a slow load brings is given this long to turn up.
const LATE_ARRIVAL_SECONDS: u32 = 15;
/// These are objects only once the app has cast a ray at them, which some apps do only on a press.
const KNOWN_BY_RAY: [&str; 3] = ["control", "row", "sprite"];

/// A door that breaks a promise may have led to the wrong place.
pub async fn first_unshown(player: &mut Player, flow: &Flow) -> Option<String> {
    flow.shows.first()?;
    player.aftermath(true).await;
    player.survey();
    flow.shows.iter().find(|id| !player.is_offered(id)).cloned()
}

pub async fn first_absent(player: &mut Player, flow: &Flow, wait: bool) -> Option<String> {
    let absent = |player: &Player| flow.objects().find(|id| player.body(id).is_none()).cloned();
    if let Some(id) = flow.object.as_ref().filter(|id| player.catalog.is_recurring(id)) {
        return (!player.single_out(id).await).then(|| id.clone());
    }
    // Some things are only built for a player who has come near.
    let known =
        absent(player).and_then(|id| player.catalog.object(&id)).filter(|object| object.spawned && !object.worn);
    if let Some(place) = known.and_then(|object| object.position) {
        player.walk_up_to(vector(place)).await;
        player.aftermath(false).await;
    }
    let shape = absent(player).and_then(|id| player.catalog.object(&id)?.shape.clone()).unwrap_or_default();
    if KNOWN_BY_RAY.iter().any(|kind| shape.split(' ').next() == Some(kind)) {
        let approach = Approach { button: Some(Button::Trigger), ..flow.recipe.unwrap_or_default().approach };
        player.go_to_empty_space(approach).await;
        player.make(approach, &[], &TAP).await;
        player.survey();
    }
    for _ in 0..if wait { LATE_ARRIVAL_SECONDS * 2 } else { 0 } {
        absent(player)?;
        player.dwell(FRAMES_PER_SECOND / 2).await;
        player.survey();
    }
    absent(player)
}

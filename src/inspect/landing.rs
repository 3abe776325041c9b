//! Where a teleport puts the head, from the middle of the play area and from its side.

use glam::{Quat, Vec2, Vec3};

use super::{Outcome, symptom};
use crate::agents::disturbances::turn_by_stick;
use crate::evidence::landing::{MOST_SPOTS, land_at};
use crate::journal::symptom::FindingKind;
use crate::motion::player::Player;
use crate::motion::player::space::BACK_METRES;
use crate::motion::posture::Posture;
use crate::scene::catalog::Body;
use crate::scene::flow::{Approach, Flow};
use crate::scene::inspection::Check;

/// A step to one side and back, and the yaw of a player who has turned on the spot.
const ASIDE: (Vec3, f32) = (Vec3::new(0.9, 0.0, 0.6), 1.1);
/// Landings within this distance are in the same place. An arc comes down a little off the line of the aim.
const NEAR_METRES: f32 = 0.5;
const CAUSES: [&str; 2] = [
    "The aim is used in the wrong space, or with the wrong sign. Move the rig by the difference between the aim and the head, both in the world.",
    "The rig is moved to the aim, though the head is not above the rig's origin. Subtract the head's offset, turned as the rig is.",
];

pub(super) async fn compare(player: &mut Player, flow: &Flow) -> Vec<(Check, Outcome)> {
    let recipe = flow.recipe.unwrap_or_default();
    // A pad puts the player where the app likes.
    let ground = flow.object.as_ref().and_then(|id| player.body(id)).filter(|body| player.is_ground(&body.meshes));
    let Some(ground) = ground.filter(|_| recipe.landing.is_none()) else { return Vec::new() };
    let Some(centred) = land(player, &ground, recipe.approach).await else { return Vec::new() };
    let landing = match centred.length() {
        ..NEAR_METRES => Outcome::Passed,
        metres if metres < 2.0 * NEAR_METRES => Outcome::NotJudged,
        metres => {
            let message = format!("A player who teleports on {} lands {metres:.2} m from the aim.", ground.id);
            Outcome::Doubtful(symptom(FindingKind::TeleportMisses, message, CAUSES[0]))
        }
    };
    vec![
        (Check::Landing, landing),
        (Check::OffCentre, land_off_centre(player, &ground, recipe.approach, centred).await),
    ]
}

async fn land_off_centre(player: &mut Player, ground: &Body, approach: Approach, centred: Vec2) -> Outcome {
    turn_by_stick(player).await;
    let turn = Quat::from_rotation_y(ASIDE.1);
    for pose in player.standing.poses_mut() {
        (pose.position, pose.rotation) = (turn * pose.position + ASIDE.0, turn * pose.rotation);
    }
    let aside = land(player, ground, approach).await;
    player.standing = Posture::default();
    let Some(miss) = aside.map(|aside| aside.distance(centred)) else { return Outcome::NotJudged };
    if miss < NEAR_METRES {
        return Outcome::Passed;
    }
    // Where the app snaps to a grid, two centred landings differ as well.
    if !land(player, ground, approach).await.is_some_and(|again| again.distance(centred) < NEAR_METRES / 2.0) {
        return Outcome::NotJudged;
    }
    let (id, off) = (&ground.id, ASIDE.0.length());
    let message = format!(
        "A player who stands {off:.2} m off the middle of the play area lands on {id} {miss:.2} m from where a centred one does."
    );
    Outcome::Failed(symptom(FindingKind::TeleportMisses, message, CAUSES[1]))
}

/// How far beyond the aim the head ends up, and how far to its right.
async fn land(player: &mut Player, ground: &Body, approach: Approach) -> Option<Vec2> {
    for (spot, heading) in player.landing_spots(Some(ground)).into_iter().take(MOST_SPOTS) {
        if land_at(player, approach, spot, heading, BACK_METRES).await {
            player.note_displacement();
            let miss = player.head() - spot;
            return Some(Vec2::new(miss.dot(heading), miss.dot(heading.cross(Vec3::Y))));
        }
    }
    None
}

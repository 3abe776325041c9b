//! The collision oracle: the shapes met, the input was right, and nothing happened.

use crate::journal::symptom::{Contact, FindingKind, Symptom};
use crate::motion::player::Player;
use crate::scene::flow::{Flow, Kind, Reach};
use crate::scene::frame::{Role, flags};

/// The symptom for a flow that no approach could bring about.
pub fn unresponsive(player: &Player, flow: &Flow, tries: usize) -> Symptom {
    let object = flow.object.as_deref().unwrap_or("The app");
    let failure = match (flow.kind, &flow.target) {
        (Kind::Socket, Some(target)) => format!("{target} does not take {object}"),
        (Kind::Use, Some(target)) => format!("{target} does not respond to {object}"),
        (Kind::Manipulate, _) => format!("{object} cannot be picked up"),
        (Kind::Fire, _) => format!("{object} can be held, but does not fire"),
        (Kind::Custom, _) => format!("{object} does not move with the hand"),
        (Kind::Poke, _) => format!("{object} does not respond to a touch"),
        (Kind::Teleport, _) => {
            format!("The player cannot teleport to {}", flow.object.as_deref().unwrap_or("the ground"))
        }
        _ => format!("{object} does not respond to a press"),
    };
    let mut proof = player.attempt.contacts.clone();
    proof.dedup_by(|a, b| a.approach == b.approach && a.met == b.met && a.point == b.point);
    let message = match tries {
        1 => format!("{failure}: 1 approach was tried."),
        _ => format!("{failure}: {tries} approaches were tried."),
    };
    Symptom {
        likely_cause: likely_cause(player, flow, &proof),
        proof,
        ..Symptom::new(FindingKind::Unresponsive, flow.object.as_deref(), message)
    }
}

fn likely_cause(player: &Player, flow: &Flow, proof: &[Contact]) -> Option<String> {
    let scene = &player.scene;
    let body = player.body(flow.target.as_ref().or(flow.object.as_ref())?)?;
    let (id, by_ray) = (&body.id, flow.recipe.is_some_and(|recipe| recipe.approach.reach == Reach::Ray));
    let rays: Vec<_> = proof.iter().filter(|contact| contact.approach.reach == Reach::Ray && contact.met).collect();
    let is_aimed_at = |mesh| scene.node(mesh).has(flags::AIMED_AT);
    let declared = body
        .meshes
        .iter()
        .flat_map(|&mesh| scene.declarations(mesh))
        .find(|declaration| declaration.role != Role::Blocker);
    Some(match flow.kind {
        _ if proof.is_empty() => return None,
        _ if proof.iter().all(|contact| !contact.met) => {
            format!("Nothing could reach {id}: it may be too small, or moving.")
        }
        Kind::Socket => {
            let item = player.body(flow.object.as_ref()?)?;
            let refuses = |accepts: &Vec<_>| !accepts.iter().any(|&node| scene.is_under(item.lead(), node));
            match declared.filter(|declaration| declaration.accepts.as_ref().is_some_and(refuses)) {
                Some(declaration) => {
                    format!("{id}'s {} does not list {} among what it accepts.", declaration.by, item.id)
                }
                None => {
                    format!("{} was let go touching {id}. Check what {id} accepts, and how near it wants it.", item.id)
                }
            }
        }
        Kind::Use => {
            format!("The item or its shot was sent right at {id}. Check how {id} detects a hit, and its handler.")
        }
        Kind::Fire => format!(
            "{id} was in the hand while each other button was pressed. Check the handler for the second button."
        ),
        _ if !rays.is_empty() && rays.iter().all(|ray| ray.obstacle.is_some()) => {
            format!("{} was in the way from every side that was tried.", rays[0].obstacle.as_ref()?)
        }
        _ if by_ray
            && !body.meshes.iter().any(|&mesh| is_aimed_at(mesh))
            && scene.tangible().any(|(mesh, _)| is_aimed_at(mesh)) =>
        {
            format!(
                "The app was seen to cast its ray against other objects, but not against {id}. Check that it is pickable and in the ray's list."
            )
        }
        _ => match declared {
            Some(declaration) => format!(
                "The input met {id}, which has {}. Check that it is enabled, and what its handler does.",
                declaration.by
            ),
            None => format!(
                "The input met {id} with the button down. Check that its handler is still attached and its conditions hold."
            ),
        },
    })
}

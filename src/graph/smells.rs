//! Design smells: what a description shows to be doubtful before anything is run.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use serde::Serialize;

use super::flow_graph::FlowGraph;
use crate::scene::description::{Description, SceneObject, vector};
use crate::scene::flow::{Flow, Kind, Reach};

/// Metres above the floor that a standing adult's hand gets to.
const HIGHEST_REACH: f32 = 2.4;
/// An object this far under the lowest floor cannot be meant to lie on it.
const DEEPEST_REACH: f32 = 0.5;
/// Metres beyond which a pointer is too unsteady to be of use.
const FARTHEST_POINTING: f32 = 30.0;
/// Something bigger than this in every direction may be a room, and hollow.
const ROOM: f32 = 2.0;
/// Bounds are larger than shapes: a key in a panel's recess lies within the panel's bounds, but near their edge.
/// So only what is deeper than this share of the bounds, on every side, counts as buried.
const SKIN: f32 = 0.1;
/// With no floor to go by, the origin may be at the player's eyes and not their feet.
const EYE_HEIGHT: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SmellKind {
    AcceptsEverything,
    AcceptsNothing,
    Cycle,
    OutOfReach,
    Buried,
}

crate::display_as_word!(SmellKind);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Smell {
    pub kind: SmellKind,
    pub object: Option<String>,
    pub message: String,
}

pub fn smells(description: &Description) -> Vec<Smell> {
    let mut flows_of: BTreeMap<&str, Vec<&Flow>> = BTreeMap::new();
    for flow in description.flows.iter().filter(|flow| flow.kind != Kind::Teleport) {
        for id in flow.object.iter().chain(&flow.target) {
            flows_of.entry(id).or_default().push(flow);
        }
    }
    let space = Space::new(description);
    let mut smells = cycles(description);
    for object in &description.objects {
        let flows = flows_of.get(object.id.as_str()).map_or(&[][..], Vec::as_slice);
        // What appears later, or waits for another flow, may well be elsewhere or uncovered by then.
        let from_the_start = !object.spawned && flows.iter().any(|flow| flow.needs.is_empty());
        let locked_away = flows.iter().any(|flow| flow.kind == Kind::Manipulate && !flow.needs.is_empty());
        let placed = bounds(object).filter(|_| from_the_start && !locked_away);
        // A recipe shows that a run got at the object, whatever its neighbours' bounds suggest.
        let untested = placed.filter(|_| flows.iter().all(|flow| flow.recipe.is_none()));
        let found = [
            acceptance(object),
            placed.and_then(|bounds| space.out_of_reach(&bounds, flows)).map(|why| (SmellKind::OutOfReach, why)),
            untested.and_then(|bounds| space.buried(object, &bounds)).map(|why| (SmellKind::Buried, why)),
        ];
        smells.extend(found.into_iter().flatten().map(|(kind, why)| Smell {
            kind,
            object: Some(object.id.clone()),
            message: format!("{} {why}", object.id),
        }));
    }
    smells
}

fn cycles(description: &Description) -> Vec<Smell> {
    let smell = |flows: Vec<String>| {
        let message = match flows.as_slice() {
            [alone] => format!("{alone} waits for itself, so it can never be done."),
            _ => format!("{} wait for each other, so none can be done first.", flows.join(", ")),
        };
        Smell { kind: SmellKind::Cycle, object: None, message }
    };
    FlowGraph::new(&description.objects, &description.flows).cycles().into_iter().map(smell).collect()
}

fn acceptance(object: &SceneObject) -> Option<(SmellKind, String)> {
    let accepts = object.accepts.as_ref()?;
    if accepts.is_empty() {
        return Some((SmellKind::AcceptsNothing, "accepts nothing that can be carried to it.".to_owned()));
    }
    let why = "accepts everything, so the wrong item fits too. Name what it takes.";
    accepts.iter().any(|id| id == "*").then(|| (SmellKind::AcceptsEverything, why.to_owned()))
}

fn bounds(object: &SceneObject) -> Option<Aabb> {
    let half = object.size.map_or(Vec3::ZERO, vector) / 2.0;
    let bounds = Aabb::from_half_extents(vector(object.position?), half);
    // The tree of boxes multiplies extents, which must stay finite.
    (bounds.mins.abs().max(bounds.maxs.abs()).max_element() < 1e9).then_some(bounds)
}

struct Space<'scene> {
    /// Where the player can stand: the origin, and the teleport surfaces.
    floors: Vec<Aabb>,
    /// What is small enough to be taken as solid.
    solids: Vec<(&'scene SceneObject, Aabb)>,
    tree: Bvh,
}

impl<'scene> Space<'scene> {
    fn new(description: &'scene Description) -> Self {
        let teleports = description.flows.iter().filter(|flow| flow.kind == Kind::Teleport);
        let surfaces: BTreeSet<_> = (description.teleport.iter().flat_map(|area| &area.surfaces))
            .chain(teleports.filter_map(|flow| flow.object.as_ref()))
            .collect();
        let placed = || description.objects.iter().filter_map(|object| Some((object, bounds(object)?)));
        let floors = placed().filter(|(object, _)| surfaces.contains(&object.id)).map(|(_, bounds)| bounds);
        // A receptacle is hollow, and may start with its item in it.
        let receptacles: BTreeSet<_> = description.flows.iter().filter_map(|flow| flow.target.as_ref()).collect();
        let solids: Vec<_> = placed()
            .filter(|(object, _)| !object.spawned && !object.hollow && !receptacles.contains(&object.id))
            .filter(|(_, bounds)| (f32::EPSILON..ROOM).contains(&bounds.extents().min_element()))
            .collect();
        let boxes: Vec<_> = solids.iter().map(|&(_, bounds)| bounds).collect();
        let depth = if surfaces.is_empty() { EYE_HEIGHT } else { 0.0 };
        Self {
            floors: floors.chain([Aabb::new(Vec3::NEG_Y * depth, Vec3::ZERO)]).collect(),
            solids,
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
        }
    }

    fn out_of_reach(&self, bounds: &Aabb, flows: &[&Flow]) -> Option<String> {
        let least = |measure: &dyn Fn(&Aabb) -> f32| self.floors.iter().map(measure).fold(f32::INFINITY, f32::min);
        let away =
            least(&|floor| (bounds.mins - floor.maxs).max(floor.mins - bounds.maxs).max(Vec3::ZERO).xz().length());
        let above = least(&|floor| bounds.mins.y - floor.maxs.y);
        let below = least(&|floor| floor.mins.y - bounds.maxs.y);
        if away > FARTHEST_POINTING {
            Some(format!("is {away:.0} m from the origin and from any teleport surface."))
        } else if below > DEEPEST_REACH {
            Some(format!("is {below:.1} m under the floor."))
        } else if above > HIGHEST_REACH && flows.iter().any(|flow| takes_a_hand(flow)) {
            Some(format!("is {above:.1} m above the floor, too high for a hand."))
        } else {
            None
        }
    }

    fn buried(&self, object: &SceneObject, bounds: &Aabb) -> Option<String> {
        object.size?;
        let around = self.tree.intersect_aabb(bounds).filter(|&leaf| {
            let (solid, outer) = &self.solids[leaf as usize];
            let one_thing = solid.parts.contains(&object.id) || object.parts.contains(&solid.id);
            Aabb::from_half_extents(outer.center(), outer.extents() * (0.5 - SKIN)).contains(bounds) && !one_thing
        });
        let (solid, _) = self.solids[around.min()? as usize];
        Some(format!("lies deep within the bounds of {}, which may hide it.", solid.id))
    }
}

/// Without a recipe, only a select is taken to work from a distance.
fn takes_a_hand(flow: &Flow) -> bool {
    flow.recipe.map_or(flow.kind != Kind::Select, |recipe| recipe.approach.reach == Reach::Near)
}

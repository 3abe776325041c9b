//! From a hierarchy of nodes, whatever file it came from, to objects and flows.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Vec3};

use super::bounds::Bounds;
use super::ids::Ids;
use super::roles::{Accepts, Roles};
use crate::scene::description::{Description, FORMAT, SceneObject, TeleportArea, point};
use crate::scene::flow::{Flow, Kind};
use crate::scene::read::error::{choices, quote};
use crate::scene::read::scene_json::with_grabs;
use crate::scene::read::{MOST_ENTRIES, MOST_METRES, too_many};

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Empty if it has none.
    pub name: String,
    pub parent: Option<usize>,
    pub parent_from_node: Mat4,
    /// It draws something, even if the file does not say how big.
    pub drawn: bool,
    /// Of what it draws, in its own space.
    pub bounds: Option<Bounds>,
    /// It and everything under it are not shown at the start.
    pub hidden: bool,
    /// It and everything under it move as one, as a rigid body does.
    pub rigid: bool,
    pub roles: Roles,
}

/// Nodes may come in any order. Errors are messages for the user.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

/// An object, and the node at its top.
struct Placed<'tree> {
    node: &'tree Node,
    origin: Vec3,
    bounds: Option<Bounds>,
    hidden: bool,
}

impl Tree {
    pub fn push(&mut self, node: Node) -> Result<usize, String> {
        if self.nodes.len() == MOST_ENTRIES {
            return Err(too_many("nodes"));
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    pub fn describe(&self, engine: Option<&str>) -> Result<Description, String> {
        let placed = self.place()?;
        let mut ids = Ids::default();
        let mut objects: Vec<_> = placed.iter().map(|each| each.object(&mut ids)).collect();
        let roles: Vec<_> = placed.iter().map(|each| &each.node.roles).collect();
        let mut flows = own_flows(&objects, &roles);
        add_sockets(&mut objects, &roles, &mut flows)?;
        let flows = with_grabs(flows);
        check_needs(&flows)?;
        let teleports = flows.iter().filter(|flow| flow.kind == Kind::Teleport);
        let surfaces: Vec<_> = teleports.filter_map(|flow| flow.object.clone()).collect();
        let teleport = (!surfaces.is_empty()).then(|| TeleportArea { surfaces, ..TeleportArea::default() });
        Ok(Description {
            format: FORMAT,
            engine: engine.map(str::to_owned),
            objects,
            flows,
            teleport,
            ..Description::default()
        })
    }

    /// Parents before their children, and otherwise as in the file.
    fn order(&self) -> Result<Vec<usize>, String> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        let mut waiting = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            node.parent.map_or(&mut waiting, |parent| &mut children[parent]).push(index);
        }
        let mut order = Vec::new();
        while let Some(index) = waiting.pop() {
            order.push(index);
            waiting.append(&mut children[index]);
        }
        match children.iter().flatten().next() {
            Some(&index) => Err(format!(
                "the parents of node {index} {} go round in a circle. Export the scene again.",
                quote(&self.nodes[index].name)
            )),
            None => Ok(order),
        }
    }

    /// An interactive or rigid node takes in the plain meshes under it. Any other mesh is an object of its own.
    fn place(&self) -> Result<Vec<Placed<'_>>, String> {
        let mut placed: Vec<Placed> = Vec::new();
        let mut inherited = vec![(Mat4::IDENTITY, false, None); self.nodes.len()];
        for index in self.order()? {
            let node = &self.nodes[index];
            let (world_from_parent, hidden_above, mut owner) =
                node.parent.map_or((Mat4::IDENTITY, false, None), |parent| inherited[parent]);
            let world_from_node = world_from_parent * node.parent_from_node;
            let hidden = hidden_above || node.hidden;
            let bounds = node.bounds.and_then(|bounds| bounds.transformed(world_from_node));
            let own = Placed { node, origin: world_from_node.w_axis.truncate(), bounds, hidden };
            if node.roles.is_interactive() || (node.rigid && !hidden) {
                owner = Some(placed.len());
                placed.push(own);
            } else if let Some(whole) = owner.map(|owner| &mut placed[owner]) {
                if hidden == whole.hidden {
                    whole.bounds = whole.bounds.into_iter().chain(bounds).reduce(Bounds::union);
                }
            } else if node.drawn && !hidden {
                placed.push(own);
            }
            inherited[index] = (world_from_node, hidden, owner);
        }
        Ok(placed)
    }
}

impl Placed<'_> {
    fn object(&self, ids: &mut Ids) -> SceneObject {
        let name = Some(self.node.name.as_str()).filter(|name| !name.is_empty());
        let centre = self.bounds.map_or(self.origin, |bounds| bounds.min.midpoint(bounds.max));
        let in_range = |metres: Vec3| metres.abs().cmple(Vec3::splat(MOST_METRES as f32)).all().then(|| point(metres));
        SceneObject {
            id: ids.next(name.unwrap_or("object")),
            name: name.map(str::to_owned),
            position: in_range(centre),
            size: self.bounds.and_then(|bounds| in_range(bounds.max - bounds.min)),
            hollow: self.bounds.is_some_and(|bounds| !bounds.filled),
            spawned: self.hidden,
            ..SceneObject::default()
        }
    }
}

fn flow(kind: Kind, object: &str, target: Option<&str>, roles: &Roles) -> Flow {
    Flow { needs: roles.needs.clone(), conditions: roles.conditions.clone(), ..Flow::new(kind, Some(object), target) }
}

fn own_flows(objects: &[SceneObject], roles: &[&Roles]) -> Vec<Flow> {
    (objects.iter().zip(roles))
        .flat_map(|(object, roles)| roles.kinds.iter().map(|&kind| flow(kind, &object.id, None, roles)))
        .collect()
}

/// One flow for each pair of a receptacle and an item that it takes.
fn add_sockets(objects: &mut [SceneObject], roles: &[&Roles], flows: &mut Vec<Flow>) -> Result<(), String> {
    let ids: Vec<_> = objects.iter().map(|object| object.id.clone()).collect();
    let mut carried = Vec::new();
    let mut by_tag: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (item, roles) in roles.iter().enumerate().filter(|(_, roles)| !roles.undroppable) {
        if roles.kinds.contains(&Kind::Manipulate) || roles.kinds.contains(&Kind::Fire) {
            carried.push(item);
            for tag in roles.tags.iter().chain(&objects[item].name) {
                by_tag.entry(tag.clone()).or_default().insert(item);
            }
        }
    }
    let with_all = |tags: &Vec<String>| {
        let having = tags.iter().map(|tag| by_tag.get(tag)).collect::<Option<Vec<_>>>().unwrap_or_default();
        let fewest = having.iter().min_by_key(|items| items.len()).into_iter().copied().flatten();
        fewest.copied().filter(|item| having.iter().all(|items| items.contains(item))).collect::<Vec<_>>()
    };
    for (receptacle, roles) in roles.iter().enumerate() {
        let Some(accepts) = &roles.accepts else { continue };
        let mut items: BTreeSet<usize> = match accepts {
            Accepts::Anything => carried.iter().copied().collect(),
            Accepts::Tagged(alternatives) => alternatives.iter().flat_map(with_all).collect(),
        };
        items.remove(&receptacle);
        if flows.len() + items.len() > MOST_ENTRIES {
            return Err(too_many("flows"));
        }
        flows.extend(items.iter().map(|&item| flow(Kind::Socket, &ids[item], Some(&ids[receptacle]), roles)));
        objects[receptacle].accepts = Some(match accepts {
            Accepts::Anything => vec!["*".to_owned()],
            Accepts::Tagged(_) => items.iter().map(|&item| ids[item].clone()).collect(),
        });
    }
    Ok(())
}

fn check_needs(flows: &[Flow]) -> Result<(), String> {
    let ids: BTreeSet<_> = flows.iter().map(|flow| flow.id.as_str()).collect();
    for flow in flows {
        if let Some(unknown) = flow.needs.iter().chain(&flow.conditions).find(|id| !ids.contains(id.as_str())) {
            let offer = choices(unknown, ids);
            return Err(format!("{} waits for the unknown flow {}. {offer}", quote(&flow.id), quote(unknown)));
        }
    }
    Ok(())
}

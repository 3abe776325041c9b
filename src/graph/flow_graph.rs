//! The graph itself, and what follows from its edges.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, DfsPostOrder, EdgeRef, Reversed};

use crate::scene::description::SceneObject;
use crate::scene::flow::Flow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    User,
    /// An object, by its id.
    Object(String),
}

/// Why one flow waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// The other must have been done before.
    Needs,
    /// The other must be kept up meanwhile.
    While,
    /// The other picks up the object that this one fires or fits.
    Grab,
}

/// The interaction flow graph. References to flows that it does not hold are ignored.
#[derive(Clone, Debug)]
pub struct FlowGraph {
    flows: Vec<Flow>,
    /// The user and the objects that take part in a flow. An edge carries an index into `flows`.
    interactions: DiGraph<Node, usize>,
    /// Node `n` is `flows[n]`, with an edge to each flow that it waits for.
    waits: DiGraph<(), Link>,
    by_id: BTreeMap<String, NodeIndex>,
    /// By object id.
    labels: BTreeMap<String, String>,
}

impl FlowGraph {
    /// Of flows that share an id, the first counts.
    pub fn new(objects: &[SceneObject], flows: &[Flow]) -> Self {
        let mut waits = DiGraph::new();
        let mut by_id = BTreeMap::new();
        let mut distinct = Vec::new();
        for flow in flows {
            by_id.entry(flow.id.clone()).or_insert_with(|| {
                distinct.push(flow.clone());
                waits.add_node(())
            });
        }
        for (index, flow) in distinct.iter().enumerate() {
            let grab = flow.grab_id();
            let links = (grab.iter().map(|id| (id, Link::Grab)))
                .chain(flow.needs.iter().map(|id| (id, Link::Needs)))
                .chain(flow.conditions.iter().map(|id| (id, Link::While)));
            for (id, link) in links {
                if let Some(&other) = by_id.get(id) {
                    waits.add_edge(NodeIndex::new(index), other, link);
                }
            }
        }
        let labels = objects.iter().filter_map(|object| Some((object.id.clone(), object.short_label()?.to_owned())));
        Self { interactions: interactions(objects, &distinct), flows: distinct, waits, by_id, labels: labels.collect() }
    }

    /// The words that the player reads on an object, or else its id.
    pub fn title<'a>(&'a self, object: &'a str) -> &'a str {
        self.labels.get(object).map_or(object, String::as_str)
    }

    pub fn flows(&self) -> &[Flow] {
        &self.flows
    }

    /// Nodes are the user, which comes first, and the objects. An edge's weight is an index into [`Self::flows`].
    /// A socket leads from the item to its receptacle, and any other flow from the user to its object.
    pub fn interactions(&self) -> &DiGraph<Node, usize> {
        &self.interactions
    }

    /// Each flow, a flow that it waits for, and why.
    pub fn links(&self) -> impl Iterator<Item = (&Flow, &Flow, Link)> {
        self.waits.edge_references().map(|edge| (self.flow(edge.source()), self.flow(edge.target()), *edge.weight()))
    }

    /// What to do in a fresh scene before this flow, each after its own needs.
    ///
    /// A grab or a `while` is part of performing a flow, so it is not listed; what it needs is.
    pub fn prerequisites(&self, flow_id: &str) -> Vec<String> {
        let Some(&start) = self.by_id.get(flow_id) else { return Vec::new() };
        let mut search = DfsPostOrder::new(&self.waits, start);
        let order: Vec<_> = std::iter::from_fn(|| search.next(&self.waits)).collect();
        let mut needed = vec![false; self.flows.len()];
        for edge in order.iter().flat_map(|&node| self.waits.edges(node)) {
            needed[edge.target().index()] |= *edge.weight() == Link::Needs;
        }
        self.ids(order.into_iter().filter(|&node| node != start && needed[node.index()]))
    }

    /// Every flow that cannot be done if this one cannot, in the order given.
    pub fn dependents(&self, flow_id: &str) -> Vec<String> {
        let Some(&start) = self.by_id.get(flow_id) else { return Vec::new() };
        let enables = Reversed(&self.waits);
        let mut search = Dfs::new(enables, start);
        let mut found: Vec<_> = std::iter::from_fn(|| search.next(enables)).filter(|&node| node != start).collect();
        found.sort();
        self.ids(found)
    }

    /// Sets of flows that can be tested apart from each other. Groups and their flows keep the order given.
    pub fn groups(&self) -> Vec<Vec<String>> {
        let mut sets = UnionFind::new(self.flows.len());
        for edge in self.waits.edge_references() {
            sets.union(edge.source().index(), edge.target().index());
        }
        // Flows share a grab even where the grab is not itself listed.
        let mut first_with_grab = BTreeMap::new();
        for (index, flow) in self.flows.iter().enumerate() {
            if let Some(grab) = flow.grab_id() {
                sets.union(index, *first_with_grab.entry(grab).or_insert(index));
            }
        }
        members(sets).into_iter().map(|group| self.ids(group.into_iter().map(NodeIndex::new))).collect()
    }

    /// Sets of flows that wait for each other, so that none can be the first.
    pub fn cycles(&self) -> Vec<Vec<String>> {
        let mut cycles = kosaraju_scc(&self.waits);
        cycles.retain(|nodes| nodes.len() > 1 || self.waits.contains_edge(nodes[0], nodes[0]));
        cycles.iter_mut().for_each(|nodes| nodes.sort());
        cycles.sort();
        cycles.into_iter().map(|nodes| self.ids(nodes)).collect()
    }

    fn flow(&self, node: NodeIndex) -> &Flow {
        &self.flows[node.index()]
    }

    fn ids(&self, nodes: impl IntoIterator<Item = NodeIndex>) -> Vec<String> {
        nodes.into_iter().map(|node| self.flow(node).id.clone()).collect()
    }
}

/// What a flow waits for, in words to follow its name.
pub(super) fn waits(flow: &Flow) -> String {
    let needs = flow.needs.iter().map(|id| format!(", after {id}"));
    needs.chain(flow.conditions.iter().map(|id| format!(", while {id}"))).collect()
}

/// The members of each set in rising order, and the sets in the order of their first members.
pub(super) fn members(sets: UnionFind<usize>) -> Vec<Vec<usize>> {
    let mut by_label: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, label) in sets.into_labeling().into_iter().enumerate() {
        by_label.entry(label).or_default().push(index);
    }
    let mut groups: Vec<_> = by_label.into_values().collect();
    groups.sort();
    groups
}

fn interactions(objects: &[SceneObject], flows: &[Flow]) -> DiGraph<Node, usize> {
    let mut graph = DiGraph::new();
    let user = graph.add_node(Node::User);
    let mentioned = || flows.iter().flat_map(|flow| [&flow.object, &flow.target]).flatten();
    let mut nodes: BTreeMap<&String, Option<NodeIndex>> = mentioned().map(|id| (id, None)).collect();
    for id in objects.iter().map(|object| &object.id).chain(mentioned()) {
        if let Some(node @ None) = nodes.get_mut(id) {
            *node = Some(graph.add_node(Node::Object(id.clone())));
        }
    }
    let node = |id: &Option<String>| id.as_ref().and_then(|id| nodes[id]).unwrap_or(user);
    for (index, flow) in flows.iter().enumerate() {
        match flow.target {
            Some(_) => graph.add_edge(node(&flow.object), node(&flow.target), index),
            None => graph.add_edge(user, node(&flow.object), index),
        };
    }
    graph
}

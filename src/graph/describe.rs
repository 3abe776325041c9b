//! What `ghosthand graph` prints.

use std::collections::BTreeMap;

use petgraph::dot::{Config, Dot};
use serde_json::json;

use super::flow_graph::{FlowGraph, Node, waits};
use super::smells::smells;
use crate::scene::description::Description;
use crate::scene::flow::{Origin, Status};
use crate::scene::read::printable;

/// Past this many, a list in the summary is cut short.
const MOST_LISTED: usize = 30;

/// Objects and flows in the shape that `report.json` gives them, and the smells.
pub fn json(description: &Description) -> String {
    let objects = description.objects.iter().map(
        |object| json!({ "id": object.id, "name": object.name, "position": object.position, "size": object.size }),
    );
    let flows = description.flows.iter().map(|flow| {
        json!({
            "id": flow.id, "object": flow.object, "target": flow.target, "needs": flow.needs, "while": flow.conditions,
            "kind": flow.kind, "origin": Origin::Described, "status": Status::Untried, "activatedAt": null,
        })
    });
    let (objects, flows) = (objects.collect::<Vec<_>>(), flows.collect::<Vec<_>>());
    format!("{:#}\n", json!({ "objects": objects, "flows": flows, "smells": smells(description) }))
}

pub fn dot(graph: &FlowGraph) -> String {
    let label = |text: &str| format!("label=\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""));
    let edge = |_, edge: petgraph::graph::EdgeReference<usize>| {
        let flow = &graph.flows()[*edge.weight()];
        let style = if waits(flow).is_empty() { "" } else { " style=dashed" };
        format!("{}{style}", label(&format!("{}{}", flow.kind, waits(flow))))
    };
    let node = |_, (_, node): (_, &Node)| match node {
        Node::User => label("user"),
        Node::Object(id) => format!("{} shape=box", label(id)),
    };
    let settings = [Config::NodeNoLabel, Config::EdgeNoLabel, Config::RankDir(petgraph::dot::RankDir::LR)];
    format!("{:?}", Dot::with_attr_getters(graph.interactions(), &settings, &edge, &node))
}

pub fn summary(file_name: &str, description: &Description) -> String {
    let Description { objects, flows, .. } = description;
    let graph = FlowGraph::new(objects, flows);
    let interactive = graph.interactions().node_count() - 1;
    let mut lines = vec![format!(
        "{file_name}: {} ({interactive} interactive), {}",
        count(objects, "object"),
        count(flows, "flow")
    )];
    let mut by_kind = BTreeMap::new();
    flows.iter().for_each(|flow| *by_kind.entry(flow.kind).or_insert(0) += 1);
    lines.extend(by_kind.iter().map(|(kind, number)| format!("  {kind:<10} {number:>4}")));
    if flows.is_empty() {
        lines.push("The file declares no interactions. `ghosthand run` finds them by trying the app.".to_owned());
        section(&mut lines, "Objects", objects.iter().map(|object| object.id.clone()).collect());
    }
    section(&mut lines, "Flows", flows.iter().map(|flow| format!("{}{}", flow.id, waits(flow))).collect());
    let smells: Vec<_> = smells(description).iter().map(|smell| format!("{}: {}", smell.kind, smell.message)).collect();
    if smells.is_empty() {
        lines.extend([String::new(), "No design smells.".to_owned()]);
    }
    section(&mut lines, "Design smells", smells);
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn section(lines: &mut Vec<String>, title: &str, entries: Vec<String>) {
    if entries.is_empty() {
        return;
    }
    lines.extend([String::new(), title.to_owned()]);
    lines.extend(entries.iter().take(MOST_LISTED).map(|entry| format!("  {entry}")));
    if entries.len() > MOST_LISTED {
        lines.push(format!("  and {} more; --json lists them all", entries.len() - MOST_LISTED));
    }
}

fn count<T>(things: &[T], noun: &str) -> String {
    format!("{} {noun}{}", things.len(), if things.len() == 1 { "" } else { "s" })
}

//! Draws an agent's Petri net from the top down: circles for places and bars for transitions.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use maud::{Markup, html};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsEvent, depth_first_search};
use rust_sugiyama::configure::Config;

use crate::report::model::ReportedAgent;
use crate::report::text;

const COLUMN: f64 = 150.0;
const ROW: f64 = 56.0;
/// On the left, room for the arcs that close the circle.
const MARGIN: DVec2 = DVec2::new(76.0, 20.0);
const PLACE_RADIUS: f64 = 13.0;
/// A larger net is no longer readable, and slow to lay out. Its table still tells all.
const MOST_ARCS: usize = 80;

/// Nodes are numbered with the places first.
fn arcs(agent: &ReportedAgent) -> BTreeSet<(usize, usize)> {
    let place = |name: &String| agent.places.iter().position(|place| &place.name == name);
    let mut arcs = BTreeSet::new();
    for (transition, node) in agent.transitions.iter().zip(agent.places.len()..) {
        arcs.extend(transition.from.iter().filter_map(place).map(|from| (from, node)));
        arcs.extend(transition.to.iter().filter_map(place).map(|to| (node, to)));
    }
    arcs
}

fn centres(agent: &ReportedAgent, arcs: &BTreeSet<(usize, usize)>) -> Vec<DVec2> {
    let nodes = agent.places.len() + agent.transitions.len();
    let mut net = DiGraph::<(), ()>::new();
    (0..nodes).for_each(|_| _ = net.add_node(()));
    net.extend_with_edges(arcs.iter().map(|&(from, to)| (from as u32, to as u32)));

    // The circle is cut where it returns to a marked place, so that the drawing starts where the agent does.
    let marked = agent.places.iter().enumerate().filter(|(_, place)| place.tokens > 0).map(|(node, _)| node);
    let mut forward = Vec::new();
    depth_first_search(&net, marked.chain(0..nodes).map(NodeIndex::new), |event| {
        if let DfsEvent::TreeEdge(from, to) | DfsEvent::CrossForwardEdge(from, to) = event {
            forward.push((from.index() as u32, to.index() as u32));
        }
    });

    let sizes: Vec<_> = (0..nodes as u32).map(|node| (node, (COLUMN, ROW))).collect();
    let config = Config { vertex_spacing: 0.0, ..Config::default() };
    let mut centres = vec![DVec2::ZERO; nodes];
    let mut left = 0.0;
    for (placed, ..) in rust_sugiyama::from_vertices_and_edges(&sizes, &forward, &config) {
        let least = placed.iter().map(|(_, (x, _))| *x).fold(f64::INFINITY, f64::min);
        let layers: BTreeSet<i64> = placed.iter().map(|(_, (_, y))| y.abs() as i64).collect();
        let rows: BTreeMap<i64, f64> = layers.into_iter().zip((0..).map(f64::from)).collect();
        let start = left;
        for (node, (x, y)) in placed {
            centres[node] = MARGIN + DVec2::new(start + x - least, ROW * rows[&(y.abs() as i64)]);
            left = f64::max(left, start + x - least + COLUMN);
        }
    }
    centres
}

pub fn drawing(agent: &ReportedAgent) -> Markup {
    let arcs = arcs(agent);
    if arcs.is_empty() || arcs.len().max(agent.places.len()).max(agent.transitions.len()) > MOST_ARCS {
        return html! {};
    }
    let centres = centres(agent, &arcs);
    let size = centres.iter().fold(DVec2::ZERO, |size, &centre| size.max(centre)) + DVec2::new(COLUMN - 10.0, MARGIN.y);
    let at = |node: usize| format!("translate({:.0} {:.0})", centres[node].x, centres[node].y);
    let half_height = |node: usize| if node < agent.places.len() { PLACE_RADIUS } else { 4.0 };
    html! {
        svg.net role="img" aria-label={ "The Petri net of " (text::name(&agent.name)) } width=(size.x.round())
            viewBox=(format!("0 0 {:.0} {:.0}", size.x, size.y)) {
            @for &(from, to) in &arcs { (arc(centres[from], half_height(from), centres[to], half_height(to))) }
            @for (node, place) in agent.places.iter().enumerate() {
                g transform=(at(node)) {
                    circle r=(PLACE_RADIUS) {}
                    @match place.tokens {
                        0 => {}
                        1 => circle.token r="4" {},
                        tokens => text y="4" text-anchor="middle" { (tokens) },
                    }
                    text x="22" y="4" { (text::line(&place.name, 18)) }
                }
            }
            @for (transition, node) in agent.transitions.iter().zip(agent.places.len()..) {
                @let tone = if transition.failed > 0 { "bad" } else if transition.passed > 0 { "good" } else { "plain" };
                g class=(tone) transform=(at(node)) {
                    rect x="-15" y="-4" width="30" height="8" rx="2" {}
                    text x="22" y="4" { (text::line(&transition.name, 18)) }
                }
            }
        }
    }
}

fn arc(from: DVec2, from_half_height: f64, to: DVec2, to_half_height: f64) -> Markup {
    let (points, head) = if to.y > from.y {
        let (start, end) = (from + DVec2::Y * from_half_height, to - DVec2::Y * (to_half_height + 1.0));
        let bend = DVec2::Y * (end.y - start.y) * 0.6;
        ([start, start + bend, end - bend, end], "m-4-6l4 6l4-6")
    } else {
        let (start, end) = (from - DVec2::X * 15.0, to - DVec2::X * 16.0);
        let left = start.x.min(end.x) - (24.0 + (from.y - to.y) / 6.0).min(MARGIN.x);
        ([start, start.with_x(left), end.with_x(left), end], "m-6-4l6 4l-6 4")
    };
    let [start, first, second, end] = points.map(|point| format!("{:.0} {:.0}", point.x, point.y));
    html! { path d=(format!("M{start}C{first} {second} {end}{head}")) {} }
}

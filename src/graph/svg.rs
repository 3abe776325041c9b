//! Draws the graph: a card for each object with a line for each of its flows, and arrows between cards.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::flow_graph::{FlowGraph, Link, Node, waits};
use super::layout::{Cluster, SHELF_GAP, arrange};
use crate::scene::flow::{Flow, Status};

const CARD_WIDTH: f64 = 176.0;
const LINE: f64 = 18.0;
/// Five cards side by side.
const PAGE_WIDTH: f64 = 960.0;
/// Where the first cluster goes, leaving room for the user, the legend and the user's trunk line.
const ORIGIN: DVec2 = DVec2::new(36.0, 68.0);
const MOST_COLUMNS: usize = 22;

/// Scoped to the drawing, because a style element inside inline SVG applies to the whole page.
const STYLE: &str = "\
.flow-graph{--paper:#fff;--card:#f6f8fa;--ink:#1f2328;--faint:#59636e;--rule:#afb8c1;--good:#116329;--bad:#cf222e;\
--wait:#8a5a00;--link:#0969da;font:12px system-ui,sans-serif;background:var(--paper)}\
@media(prefers-color-scheme:dark){.flow-graph{--paper:#0d1117;--card:#1b222c;--ink:#f0f6fc;--faint:#9fa9b4;\
--rule:#4d5661;--good:#56d364;--bad:#ff7b72;--wait:#e3b341;--link:#6cb6ff}}\
.flow-graph text{fill:var(--faint)}.flow-graph .graph-name{fill:var(--ink);font-weight:600}\
.flow-graph rect{fill:var(--card);stroke:var(--rule)}.flow-graph .graph-failed{stroke:var(--bad);stroke-width:2}\
.flow-graph path{fill:none;stroke:var(--rule);stroke-width:1.5}.flow-graph marker path{fill:var(--faint);stroke:none}\
.flow-graph .graph-socket{stroke:var(--link)}.flow-graph .graph-needs{stroke:var(--wait);stroke-dasharray:6 3}\
.flow-graph .graph-while{stroke:var(--faint);stroke-dasharray:2 3}.flow-graph .graph-activated{fill:var(--good)}\
.flow-graph .graph-unresponsive{fill:var(--bad);font-weight:600}.flow-graph .graph-blocked{fill:var(--wait)}";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arrow {
    Socket,
    Needs,
    While,
}

impl Arrow {
    fn class_and_legend(self) -> (&'static str, &'static str) {
        match self {
            Self::Socket => ("graph-socket", "goes into"),
            Self::Needs => ("graph-needs", "comes before"),
            Self::While => ("graph-while", "is kept up for"),
        }
    }
}

struct Card<'graph> {
    id: &'graph str,
    flows: Vec<&'graph Flow>,
}

impl Card<'_> {
    fn size(&self) -> DVec2 {
        DVec2::new(CARD_WIDTH, 10.0 + LINE * (1 + self.flows.len()) as f64)
    }
}

/// A whole `<svg class="flow-graph">` element, fit for a file or for inlining in HTML.
///
/// `statuses` is by flow id, and may be empty. A flow's line has its id in `data-flow`.
pub fn svg(graph: &FlowGraph, statuses: &BTreeMap<String, Status>) -> String {
    let (cards, arrows) = cards_and_arrows(graph);
    let sizes: Vec<_> = cards.iter().map(Card::size).collect();
    let clusters = arrange(&sizes, &arrows.iter().map(|&(from, to, _)| (from, to)).collect(), PAGE_WIDTH);
    let mut corners = vec![DVec2::ZERO; cards.len()];
    let mut page = DVec2::new(520.0, ORIGIN.y);
    for cluster in &clusters {
        page = page.max(ORIGIN + cluster.corner + cluster.size + 16.0);
        for &(card, corner) in &cluster.cards {
            corners[card] = ORIGIN + cluster.corner + corner;
        }
    }
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="flow-graph" role="img" aria-label="Interaction flow graph of {} flows" width="{width}" height="{height}" viewBox="0 0 {width} {height}"><style>{STYLE}</style>"#,
            graph.flows().len(),
            width = page.x,
            height = page.y,
        ),
        r#"<marker id="flow-graph-head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>"#.to_owned(),
        user(&clusters, &corners),
        legend(&arrows.iter().map(|&(.., arrow)| arrow).collect()),
    ];
    parts.extend(
        arrows.iter().map(|&(from, to, kind)| arrow(kind, (corners[from], sizes[from]), (corners[to], sizes[to]))),
    );
    parts.extend(cards.iter().zip(&corners).map(|(each, &corner)| card(graph, each, corner, statuses)));
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}

fn cards_and_arrows(graph: &FlowGraph) -> (Vec<Card<'_>>, BTreeSet<(usize, usize, Arrow)>) {
    let mut cards = Vec::new();
    let mut indices = BTreeMap::new();
    for node in graph.interactions().node_weights() {
        let id = match node {
            Node::Object(id) => Some(id.as_str()),
            Node::User if graph.flows().iter().any(|flow| flow.object.is_none()) => None,
            Node::User => continue,
        };
        indices.insert(id, cards.len());
        cards.push(Card { id: id.unwrap_or("(anywhere)"), flows: Vec::new() });
    }
    let index = |id: &Option<String>| indices[&id.as_deref()];
    let mut arrows = BTreeSet::new();
    for flow in graph.flows() {
        cards[index(&flow.object)].flows.push(flow);
        if flow.target.is_some() {
            arrows.insert((index(&flow.object), index(&flow.target), Arrow::Socket));
        }
    }
    for (flow, awaited, link) in graph.links() {
        let kind = match link {
            Link::Needs => Arrow::Needs,
            Link::While => Arrow::While,
            Link::Grab => continue,
        };
        // A socket flow ends at its receptacle, so the chain reads key, lock, door.
        let end = if awaited.target.is_some() { &awaited.target } else { &awaited.object };
        arrows.insert((index(end), index(&flow.object), kind));
    }
    arrows.retain(|(from, to, _)| from != to);
    (cards, arrows)
}

/// The user's edges, bundled into a trunk with a branch above each shelf of clusters.
fn user(clusters: &[Cluster], corners: &[DVec2]) -> String {
    let mut lines = String::new();
    let mut branches = BTreeMap::new();
    for &(card, _) in clusters.iter().flat_map(|cluster| &cluster.cards).filter(|(_, corner)| corner.y == 0.0) {
        let (x, y) = (corners[card].x + CARD_WIDTH / 2.0, corners[card].y - SHELF_GAP / 2.0);
        lines += &format!("M{x} {y}v{}", SHELF_GAP / 2.0);
        branches.insert(y as i64, x);
    }
    lines.extend(branches.iter().map(|(y, x)| format!("M20 {y}H{x}")));
    lines.extend(branches.keys().last().map(|y| format!("M20 36V{y}")));
    format!(
        r#"<path d="{lines}"/><rect x="6" y="10" width="64" height="26" rx="13"/><text class="graph-name" x="38" y="27" text-anchor="middle">user</text>"#
    )
}

fn legend(kinds: &BTreeSet<Arrow>) -> String {
    let entry = |(place, kind): (usize, &Arrow)| {
        let (x, (class, words)) = (100 + 138 * place, kind.class_and_legend());
        format!(
            r#"<path class="{class}" d="M{x} 23h30" marker-end="url(#flow-graph-head)"/><text x="{}" y="27">{words}</text>"#,
            x + 36
        )
    };
    kinds.iter().enumerate().map(entry).collect()
}

fn arrow(kind: Arrow, (from, from_size): (DVec2, DVec2), (to, to_size): (DVec2, DVec2)) -> String {
    // Each kind leaves from its own spot, so that two arrows between the same cards both show.
    let x = CARD_WIDTH / 2.0 + 14.0 * f64::from(kind as u8);
    let (start, end) = if to.y > from.y {
        (from + DVec2::new(x, from_size.y), to + DVec2::new(x, 0.0))
    } else {
        (from + DVec2::new(x - 56.0, 0.0), to + DVec2::new(x - 56.0, to_size.y))
    };
    let middle = f64::midpoint(start.y, end.y);
    format!(
        r#"<path class="{}" d="M{start_x} {}C{start_x} {middle} {end_x} {middle} {end_x} {}" marker-end="url(#flow-graph-head)"/>"#,
        kind.class_and_legend().0,
        start.y,
        end.y,
        start_x = start.x,
        end_x = end.x,
    )
}

fn card(graph: &FlowGraph, card: &Card, corner: DVec2, statuses: &BTreeMap<String, Status>) -> String {
    let failed = card.flows.iter().any(|flow| statuses.get(&flow.id) == Some(&Status::Unresponsive));
    let mut markup = format!(
        r#"<g transform="translate({} {})"><title>{}</title><rect{} width="{CARD_WIDTH}" height="{}" rx="6"/><text class="graph-name" x="9" y="{LINE}">{}</text>"#,
        corner.x,
        corner.y,
        escape(card.id),
        if failed { r#" class="graph-failed""# } else { "" },
        card.size().y,
        escape(&shorten(graph.title(card.id))),
    );
    for (line, flow) in card.flows.iter().enumerate() {
        let status = statuses.get(&flow.id);
        // A mark as well as a colour, for those who cannot tell the colours apart.
        let mark = match status {
            Some(Status::Activated) => "✓ ",
            Some(Status::Unresponsive) => "✗ ",
            Some(Status::Blocked) => "⊘ ",
            Some(Status::Untried) => "○ ",
            None => "",
        };
        let target = flow.target.as_ref().map(|target| format!(" → {}", graph.title(target))).unwrap_or_default();
        let details = status.map(|status| format!(", {status}")).unwrap_or_default() + &waits(flow);
        markup += &format!(
            r#"<text{} data-flow="{id}" x="9" y="{}"><title>{id}{}</title>{}</text>"#,
            status.map(|status| format!(r#" class="graph-{status}""#)).unwrap_or_default(),
            LINE * (line + 2) as f64,
            escape(&details),
            escape(&shorten(&format!("{mark}{}{target}", flow.kind))),
            id = escape(&flow.id),
        );
    }
    markup + "</g>"
}

/// Cuts out the middle, since namesakes differ at the end.
fn shorten(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    // Ideographs and emoji are about twice as wide as letters.
    let most = if letters.iter().any(|&letter| letter >= '\u{2e80}') { MOST_COLUMNS / 2 + 1 } else { MOST_COLUMNS };
    if letters.len() <= most {
        return text.to_owned();
    }
    let tail = most / 3;
    letters[..most - tail - 1].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

fn escape(text: &str) -> String {
    // XML cannot hold control characters at all, escaped or not.
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

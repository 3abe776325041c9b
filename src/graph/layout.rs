//! Places the cards of a drawing.
//!
//! Nearly every object hangs from the user, so one layered layout of 500 objects would be a single endless row.
//! Instead each cluster of linked cards is layered by itself, and the clusters fill the page like words.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rust_sugiyama::configure::{Config, RankingType};

use super::flow_graph::members;

const CARD_GAP: f64 = 16.0;
const LAYER_GAP: f64 = 40.0;
pub const SHELF_GAP: f64 = 32.0;
/// Above this many links a cluster is layered by a spanning tree of them, as the library's time grows steeply.
const MOST_LINKS: usize = 100;
/// The library recurses once for each card of a chain, so a larger cluster is set out in the order given.
const MOST_CARDS: usize = 600;

/// Linked cards, with the top left corner of each.
pub struct Cluster {
    pub corner: DVec2,
    pub size: DVec2,
    /// Indices of cards, and their corners relative to the cluster's.
    pub cards: Vec<(usize, DVec2)>,
}

/// Links are pairs of indices into `sizes`, and point down the page where they can.
pub fn arrange(sizes: &[DVec2], links: &BTreeSet<(usize, usize)>, page_width: f64) -> Vec<Cluster> {
    let mut sets = UnionFind::new(sizes.len());
    let spanning: BTreeSet<_> = links.iter().copied().filter(|&(from, to)| sets.union(from, to)).collect();
    let mut clusters: Vec<_> = members(sets)
        .iter()
        .map(|cards| {
            let mut inner = links_from(cards, links);
            if inner.len() > MOST_LINKS {
                inner = links_from(cards, &spanning);
            }
            cluster(&layers(cards, &inner, sizes), sizes, page_width)
        })
        .collect();
    // Tallest first, so that a shelf wastes little height.
    clusters.sort_by(|one, other| other.size.y.total_cmp(&one.size.y));
    let (mut cursor, mut bottom) = (DVec2::ZERO, 0.0_f64);
    for cluster in &mut clusters {
        if cursor.x > 0.0 && cursor.x + cluster.size.x > page_width {
            cursor = DVec2::new(0.0, bottom + SHELF_GAP);
        }
        cluster.corner = cursor;
        cursor.x += cluster.size.x + CARD_GAP;
        bottom = bottom.max(cursor.y + cluster.size.y);
    }
    clusters
}

/// Links between places in `cards`, which is sorted. Leaves out loops, and one of each pair of opposite links.
fn links_from(cards: &[usize], links: &BTreeSet<(usize, usize)>) -> Vec<(u32, u32)> {
    (cards.iter().flat_map(|&card| links.range((card, 0)..(card + 1, 0))))
        .filter(|&&(from, to)| from < to || !links.contains(&(to, from)))
        .filter_map(|(from, to)| Some((cards.binary_search(from).ok()? as u32, cards.binary_search(to).ok()? as u32)))
        .collect()
}

/// From the top down, each layer's cards from left to right with the x of their left sides.
fn layers(cards: &[usize], links: &[(u32, u32)], sizes: &[DVec2]) -> Vec<Vec<(usize, f64)>> {
    if cards.len() > MOST_CARDS {
        return vec![cards.iter().map(|&card| (card, 0.0)).collect()];
    }
    let small = links.len() <= MOST_LINKS;
    // The library answers with places in this list, whatever numbers the vertices are given.
    let vertices: Vec<_> = (0..).zip(cards).map(|(place, &card)| (place, (sizes[card].x, 1.0))).collect();
    let config = Config {
        vertex_spacing: CARD_GAP,
        // A link costs time for each layer that it crosses.
        ranking_type: if small { RankingType::Up } else { RankingType::MinimizeEdgeLength },
        transpose: small,
        ..Config::default()
    };
    let mut layers: BTreeMap<i64, Vec<(usize, f64)>> = BTreeMap::new();
    for (placed, ..) in rust_sugiyama::from_vertices_and_edges(&vertices, links, &config) {
        for (place, (x, y)) in placed {
            layers.entry(y.abs().round() as i64).or_default().push((cards[place], x));
        }
    }
    layers
        .values_mut()
        .for_each(|layer| layer.sort_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(&other.0))));
    layers.into_values().collect()
}

/// Keeps the library's positions if they fit the page, and otherwise only its order, wrapping each layer.
fn cluster(layers: &[Vec<(usize, f64)>], sizes: &[DVec2], page_width: f64) -> Cluster {
    let left = layers.iter().flatten().map(|&(_, x)| x).fold(f64::INFINITY, f64::min);
    let fits = layers.iter().flatten().all(|&(card, x)| x - left + sizes[card].x <= page_width);
    let (mut cards, mut size, mut cursor) = (Vec::new(), DVec2::ZERO, DVec2::ZERO);
    for layer in layers {
        for &(card, x) in layer {
            if fits {
                cursor.x = cursor.x.max((x - left).round());
            }
            if cursor.x + sizes[card].x > page_width {
                cursor = DVec2::new(0.0, size.y + CARD_GAP);
            }
            cards.push((card, cursor));
            size = size.max(cursor + sizes[card]);
            cursor.x += sizes[card].x + CARD_GAP;
        }
        cursor = DVec2::new(0.0, size.y + LAYER_GAP);
    }
    Cluster { corner: DVec2::ZERO, size, cards }
}

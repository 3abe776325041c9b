//! The graph as SVG, as DOT and in words.

use std::collections::BTreeMap;

use ghosthand::graph::{FlowGraph, dot, summary, svg};
use ghosthand::scene::flow::{Flow, Kind, Status};
use proptest::prelude::*;

use crate::support::*;

fn numbers_after(markup: &str, start: &str) -> Vec<f64> {
    let rest = markup.split_once(start).unwrap().1;
    rest.split([')', '"']).next().unwrap().split(' ').map(|number| number.parse().unwrap()).collect()
}

/// Checks that every flow is drawn, and that the cards lie apart on a page that needs no sideways scrolling.
fn assert_readable(flows: &[Flow]) {
    let markup = svg(&FlowGraph::new(&[], flows), &BTreeMap::new());
    assert!(markup == svg(&FlowGraph::new(&[], flows), &BTreeMap::new()), "the same graph was drawn in two ways");
    assert_eq!(markup.matches("data-flow=").count(), flows.len());
    let page = numbers_after(&markup, "viewBox=\"0 0 ");
    assert!(page[0] < 1024.0);
    let card = |line| {
        let corner = numbers_after(line, "translate(");
        let size = [numbers_after(line, " width=\"")[0], numbers_after(line, " height=\"")[0]];
        [0, 1].map(|axis| corner[axis]..corner[axis] + size[axis])
    };
    let cards: Vec<_> = markup.lines().filter(|line| line.starts_with("<g ")).map(card).collect();
    for (index, one) in cards.iter().enumerate() {
        assert!((0..2).all(|axis| one[axis].start >= 0.0 && one[axis].end <= page[axis]));
        for other in &cards[..index] {
            assert!((0..2).any(|axis| one[axis].end <= other[axis].start || other[axis].end <= one[axis].start));
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_graph_is_readable(flows in crate::graph::flows(false)) {
        assert_readable(&flows);
    }
}

#[test]
fn five_hundred_objects_are_readable() {
    let select = |index: usize| Flow::new(Kind::Select, Some(&format!("o{index}")), None);
    let socket = |item, hook| Flow::new(Kind::Socket, Some(&format!("o{item}")), Some(&format!("hook{hook}")));
    let chained = |index| Flow { needs: vec![select(index + 1).id], ..select(index) };
    assert_readable(&(0..500).map(select).collect::<Vec<_>>());
    assert_readable(&(0..500).map(chained).collect::<Vec<_>>());
    assert_readable(&(0..500).map(|item| socket(item, 0)).collect::<Vec<_>>());
    assert_readable(&(0..900).map(|pair| socket(pair / 30, pair % 30)).collect::<Vec<_>>());
    assert_readable(&[]);
}

#[test]
fn names_stay_text_and_statuses_show() {
    let scene = read(r#"{ "flows": [{ "kind": "poke", "object": "<b>\"&\u001b\\" }] }"#);
    let graph = FlowGraph::new(&scene.objects, &scene.flows);
    let markup = svg(&graph, &[(scene.flows[0].id.clone(), Status::Unresponsive)].into());
    assert!(markup.contains(">&lt;b&gt;&quot;&amp;\u{fffd}\\<") && markup.contains("✗ poke"), "{markup}");
    assert!(dot(&graph).contains(r#"label="<b>\"&\\u{1b}\\" shape=box"#), "{}", dot(&graph));
    assert!(!summary("scene.json", &scene).contains('\u{1b}'));
}

#[test]
fn a_socket_edge_leads_from_the_item_to_its_receptacle() {
    let scene = read(r#"{ "flows": [{ "kind": "socket", "object": "key", "target": "lock" }] }"#);
    let text = dot(&FlowGraph::new(&scene.objects, &scene.flows));
    assert!(text.contains(r#"0 -> 1 [ label="manipulate"]"#) && text.contains(r#"1 -> 2 [ label="socket"]"#), "{text}");
}

#[test]
fn the_summary_counts_and_lists() {
    let text = summary("vault.json", &read(VAULT));
    assert!(text.starts_with("vault.json: 5 objects (5 interactive), 5 flows\n  select        1\n"), "{text}");
    assert!(
        text.ends_with("  select:door, after socket:key>lock, while custom:lever\n\nNo design smells.\n"),
        "{text}"
    );
}

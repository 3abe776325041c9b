//! Laws of the flow graph, on random graphs, and its edge cases.

use std::collections::BTreeSet;

use ghosthand::graph::{Coverage, FlowGraph};
use ghosthand::scene::flow::{Flow, Kind, Origin, Status};
use proptest::prelude::*;

use crate::support::*;

/// With `acyclic`, a flow needs only flows before it.
pub fn flows(acyclic: bool) -> impl Strategy<Value = Vec<Flow>> {
    prop::collection::vec(prop::collection::vec(0..60_usize, 0..3), 1..25).prop_map(move |needs| {
        let flow = |(index, wanted): (usize, &Vec<usize>)| {
            let limit = if acyclic { index } else { needs.len() };
            let needs =
                wanted.iter().filter_map(|other| other.checked_rem(limit)).map(|other| format!("select:{other}"));
            Flow { needs: needs.collect(), ..Flow::new(Kind::Select, Some(&index.to_string()), None) }
        };
        needs.iter().enumerate().map(flow).collect()
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn each_prerequisite_comes_after_its_own_needs(flows in flows(true)) {
        let graph = FlowGraph::new(&[], &flows);
        prop_assert!(graph.cycles().is_empty());
        for flow in &flows {
            let mut done = BTreeSet::new();
            for id in graph.prerequisites(&flow.id).into_iter().chain([flow.id.clone()]) {
                let next = flows.iter().find(|flow| flow.id == id).unwrap();
                prop_assert!(next.needs.iter().all(|need| done.contains(need)));
                prop_assert!(done.insert(id));
            }
        }
    }

    #[test]
    fn dependents_mirror_prerequisites_even_in_cycles(flows in flows(false)) {
        let graph = FlowGraph::new(&[], &flows);
        for flow in &flows {
            let waiting = flows.iter().filter(|other| graph.prerequisites(&other.id).contains(&flow.id));
            prop_assert_eq!(graph.dependents(&flow.id), waiting.map(|other| other.id.clone()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn groups_part_the_flows_and_hold_their_own_needs(flows in flows(false)) {
        let graph = FlowGraph::new(&[], &flows);
        let groups = graph.groups();
        prop_assert_eq!(groups.concat().len(), flows.len());
        for flow in &flows {
            let group = groups.iter().find(|group| group.contains(&flow.id)).unwrap();
            prop_assert!(flow.needs.iter().all(|need| group.contains(need)));
        }
    }
}

#[test]
fn a_grab_and_a_while_pass_on_their_needs_without_being_listed() {
    let scene = read(
        r#"{ "flows": [
            { "kind": "select", "object": "chest" }, { "kind": "select", "object": "power" }, { "kind": "poke", "object": "bell" },
            { "kind": "manipulate", "object": "gun", "needs": ["select:chest"] },
            { "kind": "custom", "object": "lever", "needs": ["select:power"] },
            { "kind": "fire", "object": "gun", "while": ["custom:lever"] }] }"#,
    );
    let graph = FlowGraph::new(&scene.objects, &scene.flows);
    assert_eq!(
        BTreeSet::from_iter(graph.prerequisites("fire:gun")),
        ["select:chest".into(), "select:power".into()].into()
    );
    assert_eq!(graph.dependents("select:chest"), ["manipulate:gun", "fire:gun"]);
    assert_eq!(graph.dependents("custom:lever"), ["fire:gun"]);
    assert_eq!(graph.groups()[1], ["poke:bell"]);
    assert!(graph.prerequisites("select:nothing").is_empty());
}

#[test]
fn flows_that_share_an_unlisted_grab_are_one_group() {
    let flows = [Flow::new(Kind::Fire, Some("gun"), None), Flow::new(Kind::Socket, Some("gun"), Some("rack"))];
    assert_eq!(FlowGraph::new(&[], &flows).groups().len(), 1);
}

#[test]
fn coverage_is_tallied_by_kind_and_origin() {
    let coverage = Coverage::from_iter([
        (Kind::Select, Origin::Described, Status::Activated),
        (Kind::Select, Origin::Observed, Status::Activated),
        (Kind::Fire, Origin::Described, Status::Blocked),
    ]);
    assert_eq!(coverage.all.percent(), Some(66));
    assert_eq!(coverage.by_kind[&Kind::Fire].blocked, 1);
    assert_eq!(coverage.by_origin[&Origin::Described].percent(), Some(50));
    assert_eq!(Coverage::default().all.percent(), None);
}

//! Writing `scene.json`, and completing a hand-written one.

use ghosthand::graph;
use ghosthand::scene::description::{Description, FORMAT, SceneObject};
use ghosthand::scene::flow::{Flow, Kind};
use ghosthand::scene::read::{scene_schema, write_description};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/scene.schema.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, scene_schema()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == scene_schema(), "run UPDATE_SCHEMAS=1 cargo test schema");
}

#[test]
fn a_file_is_written_back_line_for_line() {
    assert_eq!(write_description(&read(VAULT)), VAULT);
}

#[test]
fn a_file_written_without_a_needed_flow_still_reads() {
    let mut scene = read(VAULT);
    scene.flows.retain(|flow| flow.kind != Kind::Socket);
    let door = read(write_description(&scene)).flows.pop().unwrap();
    assert_eq!((door.needs.len(), door.conditions), (0, vec!["custom:lever".to_owned()]));
}

#[test]
fn a_hand_written_file_is_completed() {
    let scene = read(
        r#"{ "$schema": "scene.schema.json", "objects": [{ "name": "lock" }], "flows": [
            { "id": "unlock", "kind": "socket", "object": "key#2", "target": "lock" },
            { "kind": "select", "object": "door", "needs": ["unlock", "manipulate:key#2"] }] }"#,
    );
    assert_eq!(flow_ids(&scene), ["manipulate:key#2", "socket:key#2>lock", "select:door"]);
    assert_eq!(scene.flows[2].needs, ["socket:key#2>lock", "manipulate:key#2"]);
    assert_eq!(object_ids(&scene), ["lock", "key#2", "door"]);
    assert_eq!(scene.objects[1].name.as_deref(), Some("key"));
}

#[test]
fn references_are_checked() {
    let cases = [
        (
            "[\"socket:key>lock\"]",
            "[\"socket:key>lok\"]",
            "needs[0]: unknown flow \"socket:key>lok\". Did you mean \"socket:key>lock\"?",
        ),
        (
            "\"object\": \"door\"",
            "\"object\": \"dor\"",
            "flows[4].object: unknown object \"dor\". Did you mean \"door\"?",
        ),
        ("\"object\": \"door\"", "\"object\": \" ｄｏｏｒ \"", "flows[4].object: unknown object"),
        ("\"id\": \"door\"", "\"id\": \"lock\"", "objects[4].id: two objects have the id \"lock\""),
        (", \"target\": \"lock\"", "", "must name its receptacle"),
        (", \"object\": \"lever\"", "", "a custom flow must name its \"object\""),
        ("\"select\", \"object\": \"door\"", "\"custom\", \"object\": \"lever\"", "\"custom:lever\" is listed twice"),
    ];
    for (from, to, words) in cases {
        assert_refused(VAULT.replace(from, to), words);
    }
}

#[test]
fn what_graph_prints_as_json_reads_back() {
    for text in FIXTURES {
        assert_eq!(flow_ids(&read(graph::json(&read(text)))), flow_ids(&read(text)));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_names_and_places_survive_writing(
        entries in prop::collection::btree_map("(?s).{1,12}", prop::array::uniform3(-99_999..99_999), 0..6),
    ) {
        let objects = entries.iter().map(|(id, millimetres)| SceneObject {
            id: id.clone(),
            name: Some(id.clone()),
            position: Some(millimetres.map(|each| f64::from(each) / 1000.0)),
            ..SceneObject::default()
        });
        let flows = entries.keys().map(|id| Flow::new(Kind::Poke, Some(id), None));
        let scene = Description { format: FORMAT, objects: objects.collect(), flows: flows.collect(), ..Description::default() };
        prop_assert_eq!(read(write_description(&scene)), scene);
    }
}

//! Seeded mutation of every fixture: a reader refuses in words, or gives a sound description.

use std::collections::{BTreeMap, BTreeSet};

use ghosthand::graph::{self, FlowGraph};
use ghosthand::scene::read::{read_scene, write_description};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::support::*;

/// For each fixture. `FUZZ_ROUNDS` asks for a longer search.
fn rounds() -> u32 {
    std::env::var("FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap())
}

/// Whether the file was accepted.
fn check(bytes: &[u8]) -> bool {
    let shown = String::from_utf8_lossy(bytes);
    let scene = match read_scene("fuzzed.json", bytes) {
        Ok(scene) => scene,
        Err(error) => {
            assert!(!error.message.is_empty() && !error.to_string().contains(char::is_control), "{shown}");
            return false;
        }
    };
    let (objects, flows) = (BTreeSet::from_iter(object_ids(&scene)), BTreeSet::from_iter(flow_ids(&scene)));
    assert_eq!((objects.len(), flows.len()), (scene.objects.len(), scene.flows.len()), "{shown}");
    for flow in &scene.flows {
        assert!(flow.object.iter().chain(&flow.target).all(|id| objects.contains(id.as_str())), "{shown}");
        let grab = flow.grab_id();
        assert!(
            flow.needs.iter().chain(&flow.conditions).chain(&grab).all(|id| flows.contains(id.as_str())),
            "{shown}"
        );
    }
    assert_eq!(flow_ids(&read(write_description(&scene))), flow_ids(&scene), "{shown}");
    assert!(serde_json::from_str::<Value>(&graph::json(&scene)).is_ok());
    assert!(!graph::svg(&FlowGraph::new(&scene.objects, &scene.flows), &BTreeMap::new()).contains("NaN "));
    true
}

#[test]
fn damaged_bytes() {
    const SPLINTERS: [&str; 14] = ["\"", "<", ">", "</", "/*", "//", "{", "]", ",", "\0", "é😀", "1e38", "NaN", "<!--"];
    let mut random = Pcg32::seed_from_u64(1);
    for original in FIXTURES.map(|text| text.as_bytes().to_vec()).into_iter().chain([glb(KIOSK)]) {
        let mut accepted = 0;
        for _ in 0..rounds() {
            let mut bytes = original.clone();
            for _ in 0..random.random_range(1..3) {
                let start = random.random_range(0..bytes.len());
                let end = bytes.len().min(start + random.random_range(1..24));
                match random.random_range(0..5) {
                    0 => bytes[start] = random.random(),
                    1 => bytes.truncate(end),
                    2 => drop(bytes.drain(start + 1..end)),
                    3 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
                    _ => drop(bytes.splice(start..start, SPLINTERS[random.random_range(0..SPLINTERS.len())].bytes())),
                }
            }
            accepted += u32::from(check(&bytes));
        }
        assert!((1..rounds()).contains(&accepted), "the damage should be neither always fatal nor always harmless");
    }
}

fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, item)| pointers(item, format!("{pointer}/{index}"), all))
        }
        Value::Object(object) => object.iter().for_each(|(key, item)| pointers(item, format!("{pointer}/{key}"), all)),
        _ => {}
    }
    all.push(pointer);
}

#[test]
fn well_formed_json_with_wrong_values() {
    let odd =
        json!([null, true, 0, 1, -1, 0.5, 3e38, 1e300, u64::MAX, "", "*", "#2", "a>b", [], {}, [[]], [0, 0, 0, 0]]);
    let odd = odd.as_array().unwrap();
    let mut random = Pcg32::seed_from_u64(2);
    for original in FIXTURES.into_iter().filter_map(|text| serde_json::from_str::<Value>(text).ok()) {
        let mut places = Vec::new();
        pointers(&original, String::new(), &mut places);
        let mut accepted = 0;
        for _ in 0..rounds() {
            let mut value = original.clone();
            for _ in 0..random.random_range(1..4) {
                let [from, to] = [(); 2].map(|()| &places[random.random_range(0..places.len())]);
                let other = if random.random() {
                    &odd[random.random_range(0..odd.len())]
                } else {
                    original.pointer(from).unwrap()
                };
                value.pointer_mut(to).into_iter().for_each(|place| *place = other.clone());
            }
            accepted += u32::from(check(value.to_string().as_bytes()));
        }
        assert!((1..rounds()).contains(&accepted), "the changes should be neither always fatal nor always harmless");
    }
}

//! Each design smell, and a healthy twin.

use ghosthand::graph::smells;

use crate::support::*;

fn found(text: &str) -> Vec<String> {
    smells(&read(text)).iter().map(|smell| format!("{}: {}", smell.kind, smell.message)).collect()
}

#[track_caller]
fn assert_smell(from: &str, to: &str, start: &str) {
    let found = found(&VAULT.replace(from, to));
    assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
}

#[test]
fn healthy_scenes_have_none() {
    for text in FIXTURES {
        assert_eq!(found(text), [""; 0]);
    }
}

#[test]
fn a_socket_takes_everything_or_nothing() {
    assert_smell(r#"["key"]"#, r#"["*"]"#, "accepts-everything: lock");
    assert_smell(r#"["key"]"#, "[]", "accepts-nothing: lock");
    assert!(found(&SHOP.replace(".fruit.red", ".fruit.green"))[0].starts_with("accepts-nothing: basket"));
    assert!(found(&SHOP.replace("accepts: .fruit.red, #melon", ""))[0].starts_with("accepts-everything: basket"));
}

#[test]
fn the_key_is_behind_its_own_door() {
    let needs_door = r#""object": "key", "needs": ["select:door"] }"#;
    assert_smell(r#""object": "key" }"#, needs_door, "cycle: manipulate:key, socket:key>lock, select:door wait");
}

#[test]
fn an_object_is_out_of_reach() {
    let key = "[0.4, 1.0, -0.6]";
    assert_smell(key, "[0.4, 3.01, -0.6]", "out-of-reach: key is 3.0 m above");
    assert_smell(key, "[0.4, -2.01, -0.6]", "out-of-reach: key is 2.0 m under");
    assert_smell(key, "[54, 1, 0]", "out-of-reach: key is 50 m from");
    assert_eq!(found(&VAULT.replace(key, "[54, 1, 0]").replace("[8.0, 0.0, 8.0]", "[120, 0, 8]")), [""; 0]);
}

#[test]
fn an_object_is_buried_in_a_solid_but_not_in_a_room() {
    let key = r#"[0.4, 1.0, -0.6], "size": [0.1, 0.02, 0.04]"#;
    assert_smell(key, r#"[1.5, 1, -2], "size": [0.1, 0.02, 0.02]"#, "buried: key lies deep within the bounds of door");
    assert_eq!(found(&VAULT.replace(key, r#"[1.5, 1, -1.987], "size": [0.1, 0.02, 0.02]"#)), [""; 0]);
    assert_eq!(found(&VAULT.replace("[0.9, 2.0, 0.05]", "[9, 3, 9]")), [""; 0]);
}

#[test]
fn only_a_shape_that_fills_its_bounds_can_bury() {
    let around = |tag| found(&format!(r#"<a-scene><a-sphere radius="0.01" grabbable></a-sphere><{tag}></a-scene>"#));
    assert_eq!(around(r#"a-box depth="0.1""#).len(), 1);
    assert_eq!(around(r#"a-box depth="0.1" rotation="0 45 0""#), [""; 0]);
    assert_eq!(around("a-torus"), [""; 0]);
}

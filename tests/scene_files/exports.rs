//! Each export's objects, places and flows. The expected places were worked out from the fixtures' transforms.

use ghosthand::scene::description::{Description, Point};

use crate::support::*;

#[track_caller]
fn assert_placed(description: &Description, id: &str, position: Point, size: Point) {
    let object = description.objects.iter().find(|object| object.id == id).expect(id);
    assert_eq!((object.position, object.size), (Some(position), Some(size)));
}

#[test]
fn gltf_gives_select_handlers_extras_and_bodies() {
    let scene = read(KIOSK);
    assert_eq!(object_ids(&scene), ["button", "dead", "slot", "coin", "crate"]);
    assert_eq!(flow_ids(&scene), ["select:button", "manipulate:coin", "socket:coin>slot"]);
    assert_placed(&scene, "button", [0.0, 1.0, -3.0], [0.4, 0.1, 0.2]);
    assert_placed(&scene, "slot", [0.0, 1.0, -1.0], [0.2; 3]);
    assert_placed(&scene, "coin", [0.1, 1.1, 0.1], [0.2; 3]);
    assert_placed(&scene, "crate", [3.0, 0.5, 0.0], [1.0; 3]);
}

#[test]
fn glb_reads_as_its_json_does() {
    assert_eq!(read(glb(KIOSK)), read(KIOSK));
    assert_refused(&glb(KIOSK)[..200], "cut off");
    assert_refused(b"glTF\x01\0\0\0", "GLB version 1");
}

#[test]
fn gltf_without_behaviour_goes_by_selectability() {
    let scene = read(
        r#"{ "asset": { "version": "2.0" }, "nodes": [
            { "name": "on", "extensions": { "KHR_node_selectability": { "selectable": true } } },
            { "name": "off", "children": [2], "extensions": { "KHR_node_selectability": { "selectable": false } } },
            { "name": "under", "extensions": { "KHR_node_selectability": { "selectable": true } } }] }"#,
    );
    assert_eq!(flow_ids(&scene), ["select:on"]);
}

#[test]
fn broken_gltf_is_explained() {
    let file = |nodes| format!(r#"{{ "asset": {{ "version": "2.0" }}, "nodes": {nodes} }}"#);
    assert_refused(file(r#"[{ "children": [4] }]"#), "nodes[0].children: there is no node 4");
    assert_refused(file(r#"[{ "children": [1] }, { "children": [0] }]"#), "go round in a circle");
    assert_refused(r#"{ "asset": { "version": "1.0" }, "nodes": {} }"#, "only glTF 2");
}

#[test]
fn three_gives_parametric_buffered_and_instanced_meshes() {
    let scene = read(RANGE);
    assert_eq!(object_ids(&scene), ["pistol", "sail", "can", "can#2"]);
    assert_eq!(flow_ids(&scene), ["manipulate:pistol", "fire:pistol", "select:can", "select:can#2"]);
    assert_eq!(scene.flows[1].needs, ["select:can#2"]);
    assert_placed(&scene, "pistol", [0.5, 1.0, -1.0], [0.2, 0.4, 0.6]);
    assert_placed(&scene, "sail", [1.0, 2.0, 0.0], [2.0, 4.0, 0.0]);
    assert_placed(&scene, "can#2", [1.0, 1.0, -4.0], [0.1, 0.2, 0.1]);
}

#[test]
fn the_three_editor_wraps_the_same_scene() {
    assert_eq!(
        read(format!(r#"{{ "metadata": {{ "type": "App" }}, "scene": {RANGE}, "scripts": {{}} }}"#)),
        read(RANGE)
    );
}

#[test]
fn a_mistake_in_our_own_property_is_an_error() {
    assert_refused(RANGE.replace("Fire", "fier"), r#"of "pistol": unknown word "fier". Did you mean "fire"?"#);
    assert_refused(RANGE.replace("can#2", "can#3"), r#"unknown flow "select:can#3""#);
}

#[test]
fn babylon_gives_pick_actions_and_instances() {
    let scene = read(LAB);
    assert_eq!(object_ids(&scene), ["switch", "poster", "flask copy"]);
    assert_eq!(flow_ids(&scene), ["select:switch", "manipulate:flask copy"]);
    assert_placed(&scene, "switch", [0.0, 1.5, 1.0], [0.6, 0.4, 0.2]);
    assert_placed(&scene, "flask copy", [1.05, 1.1, 1.05], [0.1, 0.2, 0.1]);
    assert_eq!(flow_ids(&read(LAB.replace(r#""id": "m","#, r#""pickable": false,"#))), ["manipulate:flask copy"]);
}

#[test]
fn aframe_gives_components_mixins_and_selectors() {
    let scene = read(SHOP);
    assert_eq!(object_ids(&scene), ["ground", "apple", "soap", "basket", "bell", "blind", "sign"]);
    assert_eq!(
        flow_ids(&scene),
        [
            "teleport:ground",
            "manipulate:apple",
            "manipulate:soap",
            "select:bell",
            "select:blind",
            "socket:apple>basket"
        ]
    );
    assert_placed(&scene, "ground", [0.0; 3], [6.0, 0.0, 4.0]);
    assert_placed(&scene, "apple", [0.5, 1.0, -1.0], [0.1, 0.2, 0.1]);
    assert_placed(&scene, "bell", [-1.0, 1.0, -1.0], [0.1; 3]);
    assert_placed(&scene, "sign", [-3.0, 2.0, -3.0], [1.2, 1.2, 0.2]);
}

#[test]
fn aframe_makes_no_claim_about_a_selector_that_it_cannot_evaluate() {
    let scene = read(SHOP.replace(".fruit.red, #melon", "#shelf > .fruit"));
    assert!(scene.objects.iter().all(|object| object.accepts.is_none()));
    assert!(scene.flows.iter().all(|flow| flow.target.is_none()));
}

#[test]
fn aframe_elements_nest_as_in_a_browser() {
    let scene = read(
        r#"<a-scene><a-assets><img src=a.png><a-asset-item id=m src=m.glb></a-assets>
           <a-entity position="0 1 0"><a-box id=open></a-entity></a-plane><a-box id=after></a-box></a-scene>
           <a-box id=outside></a-box>"#,
    );
    assert_eq!(object_ids(&scene), ["open", "after"]);
    assert_placed(&scene, "after", [0.0; 3], [1.0; 3]);
}

#[test]
fn aframe_markup_is_read_as_html() {
    let scene = read(
        r#"<title><a-scene></title><svg><title/></svg><meta content="<!-- <a-scene>"><a-scene>
           1 < 2 <! odd > <textarea><a-box id=typed></a-box></textarea>
           <a-box id="caf&eacute;&#33;" title=it's></a-box><a-box id=bell id=other ring></a-box></a-scene>
           <script>AFRAME.registerComponent("ring", { events: { click() {} } })</script>"#,
    );
    assert_eq!(object_ids(&scene), ["café!", "bell"]);
    assert_eq!(flow_ids(&scene), ["select:bell"]);
    assert_refused(r#"<a-scene><a-box id="open></a-box></a-scene>"#, "a tag or a quote is not closed");
}

#[test]
fn both_xrinttest_layouts_give_the_same_graph() {
    let scene = read(TOYS);
    assert_eq!(
        flow_ids(&scene),
        [
            "manipulate:Block",
            "manipulate:Block#2",
            "manipulate:Water Pistol",
            "fire:Water Pistol",
            "socket:Water Pistol>Holster"
        ]
    );
    assert_eq!(read(OLDER_TOYS), scene);
    assert_eq!(read(TOYS.replace("grab", "Grab")), scene);
    assert_refused(
        TOYS.replace("trigger", "triger"),
        r#"4:52: [2].interaction: unknown action "triger". Did you mean"#,
    );
}

#[test]
fn other_files_are_told_what_is_read() {
    assert_refused(r#"{ "name": "app" }"#, "ghosthand reads scene.json, glTF");
    assert_refused("<html><canvas></canvas></html>", "has no <a-scene>");
    assert_refused(r#"{ "format": 1, "run": {}, "findings": [] }"#, "this is a report");
    assert_refused("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused(" \n", "it is empty");
}

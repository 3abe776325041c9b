//! Files as people save them, and the mistakes they make in them.

use std::collections::BTreeMap;

use ghosthand::scene::read::{MOST_ENTRIES, MOST_NESTING, check_format, read_json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::support::*;

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for text in FIXTURES {
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let saved = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            [utf16(&marked, u16::to_le_bytes), vec![0x1a]].concat(),
            format!("{text}\0\0").into_bytes(),
        ];
        for bytes in saved {
            assert_eq!(read(bytes), read(text));
        }
    }
}

#[test]
fn an_encoding_is_never_guessed() {
    let remedy = "this is not UTF-8 text, nor UTF-16 with a byte-order mark. Save the file as UTF-8.";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_refused(VAULT.encode_utf16().flat_map(unit).collect::<Vec<_>>(), remedy);
    }
    assert_refused(b"<a-scene>\n<a-box id=cl\xe9></a-box>", &format!("2:13: {remedy}"));
    assert_eq!(object_ids(&read("<a-scene><a-box id=cl\u{fffd}></a-box>")), ["cl\u{fffd}"]);
}

#[test]
fn comments_and_trailing_commas_make_no_difference() {
    for text in FIXTURES.into_iter().filter(|&text| text != SHOP) {
        let edited = format!("// by me\n{}", text.replace(" }", ", /* é\n */ }").replace('\n', " // \"x\n"));
        assert_eq!(read(edited), read(text));
    }
    assert_eq!(object_ids(&read(r#"{ "objects": [{ "id": "a//b,]" }] }"#)), ["a//b,]"]);
}

#[test]
fn letter_case_makes_no_difference_in_keys_and_words() {
    let edits = [
        ("\"custom\"", "\"Custom\""),
        ("squeeze", "SQUEEZE"),
        ("\"kind\"", "\"Kind\""),
        ("turn", "Turn"),
        ("[\"socket", "[\"Socket"),
    ];
    assert_eq!(read(edits.iter().fold(VAULT.to_owned(), |text, (from, to)| text.replace(from, to))), read(VAULT));
}

#[test]
fn a_wrong_word_gets_its_place_and_the_choices() {
    assert_eq!(
        refusal(format!("/* two\nlines */{}", VAULT.replace("\"custom\"", "\"custum\""))),
        "scene.json:14:37: flows[1].kind: unknown word \"custum\". Did you mean \"custom\"? \
         Valid choices: select, poke, manipulate, fire, socket, use, custom, teleport, global, place."
    );
    assert_refused(VAULT.replace("squeeze", "grip"), "trigger, primary, secondary, stick-sideways.");
}

#[test]
fn other_mistakes_get_their_places() {
    let cases = [
        ("\"needs\"", "\"neesd\"", "19:16: flows[4].neesd: unknown key \"neesd\". Did you mean \"needs\"?"),
        ("\"hand\"", "\"hnad\"", "flows[1].recipe.hnad: unknown key"),
        ("[0.4, 1.0, -0.6]", "[0.4, 1.0]", "objects[2].position: expected a list of 3, but found a list of 2"),
        ("[0.4, 1.0, -0.6]", "[0.4, \"1,0\", 0]", "position[1]: expected a number, but found the text \"1,0\""),
        ("[0.4, 1.0, -0.6]", "[1e300, 0, 0]", "objects[2].position: expected metres"),
        ("\"kind\": \"select\",", "", "18:5: flows[4]: the key \"kind\" is missing"),
        ("\"once\": true", "\"once\": true, \"once\": false", "the key \"once\" is given twice"),
        ("\"once\": true", "\"once\": true, \"Once\": false", "given twice, in two spellings"),
        ("\"three\",", "\"three\"", "scene.json:4:3: this is not valid JSON"),
        ("\"three\"", "'three'", "straight double quotes"),
        ("-0.6", "NaN", "JSON has no NaN"),
        ("  \"engine\"", "<<<<<<< HEAD\n\"engine\"", "3:1: this is a merge conflict"),
    ];
    for (from, to, words) in cases {
        assert_refused(VAULT.replace(from, to), words);
    }
    assert_refused(&VAULT[..200], "ends too soon");
    assert_refused(b"{\n \"flows\": \"cl\xe9\" }", "2:14: this is not UTF-8");
}

#[test]
fn a_newer_format_is_named_before_its_new_keys() {
    let newer = r#"{ "format": 3, "portals": [] }"#;
    assert_refused(newer, "format 3 is newer than this ghosthand");
    assert!(check_format("agents.json", newer.as_bytes(), 1).is_err());
    assert_eq!(check_format("agents.json", newer.as_bytes(), 3), Ok(()));
}

#[test]
fn limits_are_stated() {
    assert_refused("[".repeat(1_000_000), &format!("limit of {MOST_NESTING} levels"));
    let nested = |depth| {
        format!(r#"{{ "object": {}{{ "geometry": "g" }}{} }}"#, r#"{ "children": ["#.repeat(depth), "] }".repeat(depth))
    };
    assert_eq!(read(nested(MOST_NESTING / 2 - 1)).objects.len(), 1);
    let pairs = r#"<a-box grabbable draggable droppable></a-box>"#.repeat(400);
    assert_refused(format!("<a-scene>{pairs}"), &format!("more flows than the limit of {MOST_ENTRIES}"));
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    let message = refusal(format!(r#"{{ "flows": [], "\u001b[2J{}": 1 }}"#, "x".repeat(10_000)));
    assert!(!message.contains('\u{1b}') && message.len() < 400, "{message}");
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Action {
    Wait { seconds: u32 },
    PickUp { object: String },
}

#[test]
fn tagged_enums_and_maps_are_read_by_their_schema() {
    let actions = |text: &str| read_json::<BTreeMap<String, Action>>("agents.json", text.as_bytes());
    let read = actions(r#"{ "First": { "do": "PickUp", "object": "Key" }, "then": { "do": "wait", "seconds": 2.0 } }"#);
    let expected =
        [("First".into(), Action::PickUp { object: "Key".into() }), ("then".into(), Action::Wait { seconds: 2 })];
    assert_eq!(read, Ok(expected.into()));
    let message = |text| actions(text).unwrap_err().message;
    assert!(message(r#"{ "a": { "do": "drop" } }"#).ends_with("Valid choices: wait, pick-up."));
    assert!(message(r#"{ "a": { "do": "wait", "seconds": -1 } }"#).starts_with("expected at least 0"));
    assert!(message(r#"{ "a": { "do": "wait", "seconds": 1, "object": "x" } }"#).starts_with("unknown key \"object\""));
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Plan {
    Rest,
    Once(Action),
    InTurn(Vec<Action>),
}

#[test]
fn a_mistake_inside_an_enum_gets_its_own_place() {
    let plan = |text: &str| read_json::<Option<Plan>>("plan.json", text.as_bytes()).map_err(|error| error.to_string());
    assert_eq!(plan(r#""REST""#), Ok(Some(Plan::Rest)));
    assert_eq!(plan("{}"), Err(r#"plan.json:1:1: the key "once" or "in-turn" is missing."#.to_owned()));
    let waiting = Plan::InTurn(vec![Action::Wait { seconds: 1 }]);
    assert_eq!(plan(r#"{ "InTurn": [{ "Seconds": 1, "DO": "Wait" }] }"#), Ok(Some(waiting)));
    let cases = [
        (r#"{ "do": "wait", "seconds": "1" }"#, "1:38: once.seconds: expected a whole number, but found the text"),
        (r#"{ "do": "wait" }"#, "1:11: once: the key \"seconds\" is missing"),
        (r#"{ "seconds": 1 }"#, "1:11: once: the key \"do\" is missing"),
        (r#"{ "doo": "wait" }"#, "once.doo: unknown key \"doo\". Did you mean \"do\"?"),
        (r#""wait""#, "once: expected an object"),
    ];
    for (action, words) in cases {
        let message = plan(&format!(r#"{{ "once": {action} }}"#)).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

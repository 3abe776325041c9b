//! What a release has written must open whole in every later one.
//!
//! `1/` holds files of format 1, and is never edited or written again: a new format gets a new folder. `agents.json` is
//! an input, and ghosthand 0.1.0 wrote the others with `ghosthand run dist/site/demo --offline --agents agents.json`.

use ghosthand::agents::definition::AgentFile;
use ghosthand::report::{annotations, html, junit, markdown, read, terminal};
use ghosthand::run::campaign::Campaign;
use ghosthand::run::protocol::{Closing, Results};
use ghosthand::run::replay::{self, Replay};
use ghosthand::scene::read::{check_format, read_json, read_scene, write_description};
use serde::Serialize;
use serde_json::Value;

const SCENE: &str = include_str!("1/scene.json");
const AGENTS: &str = include_str!("1/agents.json");
const REPLAY: &str = include_str!("1/replay.json");
const JOURNAL: &str = include_str!("1/journal.json");
const REPORT: &str = include_str!("1/report.json");

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// By way of text, as in a file: `to_value` would widen each `f32` and so add digits.
fn written(contents: &impl Serialize) -> Value {
    parsed(&serde_json::to_string(contents).unwrap())
}

/// Every field of `old` is in `new` with its value. `new` may have more fields, but no more items in a list.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().for_each(|(key, member)| assert_kept(member, &new[key], &format!("{path}.{key}")));
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {path}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{path}[{index}]"));
            }
        }
        (Value::Number(old), Value::Number(new)) => assert_eq!(old.as_f64(), new.as_f64(), "{path}"),
        _ => assert_eq!(old, new, "{path}"),
    }
}

fn resumed() -> Campaign {
    Campaign::resume(serde_json::from_str(JOURNAL).unwrap())
}

fn results() -> Results {
    resumed().finish(Closing::default())
}

#[test]
fn a_scene_file_opens_whole() {
    let scene = read_scene("scene.json", SCENE.as_bytes()).unwrap();
    assert_kept(&parsed(SCENE), &parsed(&write_description(&scene)), "scene");
}

#[test]
fn an_agent_file_opens_whole() {
    let mut old = parsed(AGENTS);
    // It is for editors, and is passed over.
    old.as_object_mut().unwrap().remove("$schema");
    assert_kept(&old, &written(&AgentFile::read("agents.json", AGENTS.as_bytes()).unwrap()), "agents");
}

#[test]
fn a_replay_opens_whole() {
    check_format("replay.json", REPLAY.as_bytes(), replay::FORMAT).unwrap();
    let replay: Replay = read_json("replay.json", REPLAY.as_bytes()).unwrap();
    assert_kept(&parsed(REPLAY), &written(&replay), "replay");
}

#[test]
fn a_journal_opens_whole() {
    assert_kept(&parsed(JOURNAL), &written(resumed().journal()), "journal");
}

#[test]
fn a_journal_gives_the_same_verdicts() {
    let (old, new) = (parsed(REPORT), written(&results().report));
    for key in ["flows", "findings", "agents", "disturbances"] {
        assert_kept(&old[key], &new[key], key);
    }
}

#[test]
fn a_journal_gives_the_same_scene_file_and_replay() {
    let Results { scene, replays, .. } = results();
    assert_kept(&parsed(SCENE), &parsed(&scene), "scene");
    assert_eq!(replays.len(), 1);
    assert_kept(&parsed(REPLAY), &parsed(&replays[0]), "replay");
}

#[test]
fn a_report_opens_whole() {
    assert_kept(&parsed(REPORT), &written(&read::read(REPORT).unwrap()), "report");
}

#[test]
fn a_report_renders_to_every_output() {
    let report = read::read(REPORT).unwrap();
    let (page, xml) = (html::render(&report), junit::render(&report));
    roxmltree::Document::parse(&xml).unwrap();
    for flow in ["select:button", "custom:lever", "fire:flare-gun", "teleport:terrace"] {
        assert!(page.contains(flow) && xml.contains(flow), "{flow}");
    }
    let outputs = [
        ("HTML", page),
        ("JUnit", xml),
        ("Markdown", markdown::render(&report)),
        ("annotations", annotations::render(&report, "")),
        ("terminal", terminal::render(&report, "out", false)),
    ];
    for (name, text) in outputs {
        for words in ["ship-bell", "Cannot read properties of undefined", "sound.ts"] {
            assert!(text.replace('\\', "").contains(words), "{name} lacks {words}");
        }
    }
}

use ghosthand::agents::definition::AgentFile;
use ghosthand::agents::roster::Roster;
use ghosthand::journal::settings::Settings;
use ghosthand::scene::read::published_schema;
use proptest::prelude::*;

const DOOR: &str = r#"{
  "format": 1,
  "agents": [{
    "name": "door",
    "action": { "do": "perform", "flows": ["socket:key>lock"] },
    "transitions": [{
      "sensor": { "is": "near", "object": "key", "target": "lock" },
      "effector": { "is": "moved", "object": "door" },
      "within": 2
    }]
  }]
}"#;

fn roster(text: &str) -> Roster {
    let file = AgentFile::read("agents.json", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    Roster::of(&Settings { agents: serde_json::to_value(file).ok(), ..Settings::default() })
}

#[test]
fn the_published_schema_is_current() {
    let (path, schema) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/agents.schema.json"),
        published_schema::<AgentFile>("ghosthand agents"),
    );
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run UPDATE_SCHEMAS=1 cargo test schema");
}

#[test]
fn the_seven_built_in_agents_are_an_agent_file_like_any_other() {
    assert_eq!(roster(include_str!("../../src/agents/built-in.json")).own.len(), 7);
}

#[test]
fn a_file_orders_and_tunes_the_agents() {
    assert_eq!(roster(DOOR).agents.len(), 8);
    let tuned = roster(
        &DOOR.replace("\"format\": 1,", r#""order": ["move", "door"], "parameters": { "move": { "attempts": 9 } },"#),
    );
    assert_eq!(tuned.agents.iter().map(|agent| agent.name.as_str()).collect::<Vec<_>>(), ["move", "door"]);
    assert_eq!((tuned.agents[0].parameters.attempts(), tuned.agents[0].parameters.distance()), (9, 0.1));
}

#[test]
fn a_mistake_gets_its_place_and_the_choices() {
    for (right, wrong, words) in [
        ("\"moved\"", "\"movd\"", ["agents.json:8", "moved"]),
        ("\"within\"", "\"withn\"", ["agents.json:9", "within"]),
        ("\"within\": 2", "\"within\": 2000", ["agents.json:9", "seconds"]),
        ("\"within\": 2", "\"to\": [\"redy\"]", ["agents.json:9", "ready"]),
        ("\"format\": 1,", "\"order\": [\"grabb\"],", ["agents.json:2", "grab"]),
        ("\"format\": 1,", "\"format\": 2,", ["agents.json", "format 2"]),
    ] {
        let message =
            AgentFile::read("agents.json", DOOR.replace(right, wrong).as_bytes()).expect_err(wrong).to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(at in 0..DOOR.len(), cut in 0..20usize, junk in "[\\PC]{0,4}") {
        let damaged = [&DOOR[..at], &junk, &DOOR[(at + cut).min(DOOR.len())..]].concat();
        if let Err(error) = AgentFile::read("agents.json", damaged.as_bytes()) {
            prop_assert!(error.to_string().contains("agents.json"));
        }
    }
}

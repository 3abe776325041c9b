use ghosthand::scene::description::Description;
use ghosthand::scene::read::read_scene;
use proptest::test_runner::{Config, RngSeed};

pub const VAULT: &str = include_str!("fixtures/vault.scene.json");
pub const KIOSK: &str = include_str!("fixtures/kiosk.gltf");
pub const RANGE: &str = include_str!("fixtures/range.three.json");
pub const LAB: &str = include_str!("fixtures/lab.babylon");
pub const SHOP: &str = include_str!("fixtures/shop.html");
pub const TOYS: &str = include_str!("fixtures/toys.xrinttest.json");
pub const OLDER_TOYS: &str = include_str!("fixtures/toys-older.xrinttest.json");
pub const FIXTURES: [&str; 7] = [VAULT, KIOSK, RANGE, LAB, SHOP, TOYS, OLDER_TOYS];

pub fn read(bytes: impl AsRef<[u8]>) -> Description {
    read_scene("scene.json", bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_scene("scene.json", bytes.as_ref()).expect_err("the file should be refused").to_string()
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = refusal(bytes);
    assert!(message.contains(words), "{message}");
}

pub fn flow_ids(description: &Description) -> Vec<&str> {
    description.flows.iter().map(|flow| flow.id.as_str()).collect()
}

pub fn object_ids(description: &Description) -> Vec<&str> {
    description.objects.iter().map(|object| object.id.as_str()).collect()
}

pub fn glb(json: &str) -> Vec<u8> {
    let json = format!("{json:<width$}", width = json.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let binary = [&word(4)[..], b"BIN\0", &[0xff; 4]].concat();
    let header = [*b"glTF", word(2), word(20 + json.len() + binary.len()), word(json.len()), *b"JSON"].concat();
    [&header, json.as_bytes(), &binary].concat()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

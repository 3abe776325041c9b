//! The core without a browser: geometry, identity, nets, agent files, and whole campaigns against a simulated app.

mod agent_files;
mod campaign;
mod geometry;
mod identity;
mod inspections;
mod nets;
mod simulation;
mod update;
mod verdict;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

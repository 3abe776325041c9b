//! The core of ghosthand. Every decision is made here; `docs/architecture.md` is the map.
//!
//! Modules are listed in layers: each imports only those above it.

pub mod scene;

pub mod graph;

pub mod journal;

pub mod report;

pub mod motion;

pub mod evidence;

pub mod oracles;

pub mod explore;

pub mod agents;

pub mod inspect;

pub mod run;

#[cfg(target_arch = "wasm32")]
mod wasm;

//! The record of a run. Everything that the core knows, and every report, is a fold over it.

pub mod entry;
pub mod findings;
pub mod job;
pub mod knowledge;
pub mod omission;
pub mod reason;
pub mod record;
pub mod ruling;
pub mod settings;
pub mod step;
pub mod symptom;
mod telling;

//! A campaign of episodes: planning, confirmation, shrinking and replay.

pub mod campaign;
mod checks;
pub mod episode;
mod inspections;
mod needs;
mod plan;
pub mod progress;
pub mod protocol;
pub mod replay;
mod review;
pub mod scripted;
mod shrink;
mod steps;

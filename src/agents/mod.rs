//! UltraInstinctVR's agents, each an action paired with a Petri-net oracle, and the disturbances.

mod actions;
mod condition;
pub mod definition;
pub mod disturbances;
mod monitor;
pub mod net;
pub mod roster;
mod sensing;

pub use actions::run;

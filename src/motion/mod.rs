//! The player: gestures as data, the one thing that plays them, and the recordings that come of it.

pub mod aim;
pub mod approaches;
pub mod baseline;
pub mod gesture;
mod history;
pub mod player;
pub mod posture;
pub mod recording;
pub mod world;

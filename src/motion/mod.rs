//! The player's head and hands, and the gestures they make.

pub mod aim;
pub mod controls;
pub mod ground;
pub mod movement;
pub mod player;
pub mod world;

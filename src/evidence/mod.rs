//! From changes in the scene to "this flow happened". A flow counts only when the app's own state shows it.

pub mod carry;
pub mod controls;
mod credit;
mod drive;
pub mod fire;
pub mod global;
pub mod hold;
pub mod landing;
mod linger;
pub mod panel;
pub mod perform;
pub mod probe;
pub mod select;
pub mod socket;
pub mod stance;
pub mod tester;
pub mod timers;
pub mod watch;
mod worn;

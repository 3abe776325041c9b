//! Judges a known flow: it worked, it is unresponsive and here is the proof, or it could not be judged.

pub mod collision;
pub mod recipes;
mod recovery;
pub mod response;

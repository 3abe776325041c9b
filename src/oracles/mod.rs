//! Holds the app to a known flow: it worked, it broke a promise, it is unresponsive and here is the proof, or it could
//! not be judged.

pub mod collision;
pub mod conditions;
mod presence;
mod promise;
pub mod recipes;
mod recovery;
pub mod response;

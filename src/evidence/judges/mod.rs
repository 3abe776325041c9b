//! Pure functions of recordings. A judge neither moves nor waits, though it may ask for one more trial.
//!
//! `answer` judges `select`, `poke`, `fire`, `global` and `teleport`; `hold`, `manipulate` and `custom`; and `socket`,
//! its namesake. `sieve` and `chance` are what they share.

pub mod answer;
pub mod chance;
pub mod chord;
pub mod hold;
pub mod sieve;
pub mod socket;

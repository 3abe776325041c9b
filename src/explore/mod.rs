//! Decides what to try next.

pub mod agenda;
mod candidates;
mod closing;
pub mod described;
mod first_tries;
mod pairs;
pub mod random;
mod second_tries;

//! Decides what to try next.

pub mod agenda;
mod candidates;
mod closing;
mod combinations;
pub mod described;
mod first_tries;
mod journeys;
mod moving;
mod pairs;
pub mod random;
pub mod routes;
mod second_tries;
mod uses;

//! `report.json`, and everything that is drawn from it.

pub mod model;
pub mod places;

pub mod annotations;
pub mod build;
pub mod effects;
pub mod explain;
pub mod html;
pub mod junit;
pub mod markdown;
mod overview;
pub mod read;
mod reasons;
mod remarks;
mod status;
pub mod terminal;
pub mod text;
mod verdict;
pub mod wording;

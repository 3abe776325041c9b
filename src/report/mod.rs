//! `report.json`, and everything that is drawn from it.

pub mod model;

pub mod annotations;
pub mod build;
pub mod html;
pub mod junit;
pub mod markdown;
mod overview;
pub mod read;
mod remarks;
pub mod terminal;
pub mod text;
pub mod wording;

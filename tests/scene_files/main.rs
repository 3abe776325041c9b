//! Scene files, from their bytes to their graphs.

mod drawing;
mod edited;
mod exports;
mod fuzz;
mod graph;
mod scene_json;
mod smells;
mod support;

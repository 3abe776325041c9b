//! Whole campaigns against small apps with known answers, played natively behind the `World` trait.

mod app;
mod browser;
mod cases;
mod display;
mod distractions;
mod generate;
mod properties;
mod scene_files;
mod stage;
mod things;

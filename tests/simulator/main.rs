//! Whole campaigns against small apps with known answers, played natively behind the `World` trait.

mod app;
mod browser;
mod cases;
mod display;
mod distractions;
mod games;
mod generate;
mod house;
mod menus;
mod places;
mod properties;
mod scene_files;
mod stage;
mod things;
mod tools;
mod yard;

//! Readers of what engines and other tools export. Those with a hierarchy all build a [`tree::Tree`].

pub mod aframe;
pub mod babylon;
mod bounds;
pub mod gltf;
mod ids;
mod markup;
mod primitives;
mod roles;
pub mod three;
mod tree;
pub mod xrinttest;

//! What is in a scene: as a file describes it, and as an adapter sees it frame by frame.

pub mod catalog;
pub mod description;
pub mod effect;
pub mod flow;
pub mod frame;
mod ids;
pub mod inspection;
pub mod labels;
pub mod live;
pub mod matching;
pub mod naming;
pub mod point;
mod rays;
pub mod read;
pub mod shapes;

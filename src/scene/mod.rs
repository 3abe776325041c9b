//! What is in a scene: as a file describes it, and as an adapter sees it frame by frame.

pub mod catalog;
pub mod description;
pub mod flow;
pub mod frame;
pub mod live;
pub mod matching;
pub mod naming;
pub mod read;
pub mod shapes;

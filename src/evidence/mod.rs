//! From gestures to "this flow happened". The experiments here play gestures, and leave every verdict to `judges`.

mod credit;
mod drive;
pub mod fire;
pub mod global;
pub mod hold;
pub mod items;
pub mod judges;
pub mod landing;
pub mod panel;
pub mod perform;
pub mod place;
pub mod probe;
pub mod socket;
pub mod stretch;
pub mod strokes;
pub mod trials;

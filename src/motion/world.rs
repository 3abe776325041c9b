//! The core's only door to the app.

use std::task::Poll;

use super::posture::{Command, Posture};
use crate::journal::entry::Entry;
use crate::journal::symptom::Contact;
use crate::scene::frame::Frame;

/// An app in a browser, or a stand-in for one in a native test.
pub trait World {
    /// Lets the app run one frame with this posture. In a browser this is pending until the page calls again.
    fn poll_frame(&mut self, posture: &Posture) -> Poll<Frame>;

    fn command(&mut self, command: Command);

    /// Hands an entry to the driver before the next frame runs.
    fn record(&mut self, entry: Entry);

    /// Tells whoever is watching what the input has just met.
    fn show(&mut self, _contact: Option<&Contact>) {}
}

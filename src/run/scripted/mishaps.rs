//! What goes wrong in the app during a call, and all else that the call writes in the journal.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Poll, ready};

use super::protocol::Refusal;
use crate::journal::entry::Entry;
use crate::journal::settings::Ignore;
use crate::journal::symptom::FindingKind;
use crate::motion::posture::{Command, Posture};
use crate::motion::world::World;
use crate::report::text;
use crate::scene::frame::{Frame, PageEvent};

const LONGEST_MESSAGE: usize = 2000;

/// Keeps the first mishap since it was last asked.
#[derive(Clone)]
pub struct Mishaps {
    first: Rc<RefCell<Option<Refusal>>>,
    ignored: Vec<String>,
    entries: Rc<RefCell<Vec<Entry>>>,
}

impl Mishaps {
    pub fn ignoring(known: &[Ignore]) -> Self {
        Self {
            first: Rc::default(),
            entries: Rc::default(),
            ignored: known.iter().filter_map(|known| known.message.clone()).collect(),
        }
    }

    /// The same world, listened to. The player reports an exception once, but here it must fail every call it is in.
    pub fn watch(&self, world: Box<dyn World>) -> Box<dyn World> {
        Box::new(Watched { world, mishaps: self.clone() })
    }

    pub fn any(&self) -> bool {
        self.first.borrow().is_some()
    }

    pub fn take(&self) -> Option<Refusal> {
        self.first.take()
    }

    pub fn take_entries(&self) -> Vec<Entry> {
        self.entries.take()
    }

    fn note(&self, mishap: Refusal) {
        if !self.ignored.iter().any(|known| mishap.message.contains(known)) {
            self.first.borrow_mut().get_or_insert(mishap);
        }
    }
}

struct Watched {
    world: Box<dyn World>,
    mishaps: Mishaps,
}

impl World for Watched {
    fn poll_frame(&mut self, posture: &Posture) -> Poll<Frame> {
        let frame = ready!(self.world.poll_frame(posture));
        for event in &frame.events {
            if let PageEvent::Exception { message, stack } = event {
                let message = format!("The app threw {}", text::block(message, LONGEST_MESSAGE));
                self.mishaps
                    .note(Refusal { stack: Some(stack.clone()), ..Refusal::finding(FindingKind::Exception, message) });
            }
        }
        Poll::Ready(frame)
    }

    fn command(&mut self, command: Command) {
        self.world.command(command);
    }

    fn record(&mut self, entry: Entry) {
        match &entry {
            Entry::Symptom { symptom, .. } if symptom.kind == FindingKind::Exception => {}
            Entry::Symptom { symptom, .. } => self.mishaps.note(symptom.clone().into()),
            _ => self.mishaps.entries.borrow_mut().push(entry.clone()),
        }
        self.world.record(entry);
    }
}

//! Runs an episode in the page: the gestures are one future, polled once a frame.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use js_sys::{Float32Array, Function, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::journal::entry::Entry;
use crate::journal::symptom::Contact;
use crate::motion::posture::{Command, FRAMES_PER_SECOND, Posture};
use crate::motion::world::World;
use crate::report::wording;
use crate::run::episode::{Brief, play};
use crate::run::progress::Tally;
use crate::scene::frame::{Frame, Handle, Introductions, Look, PageEvent};
use crate::scene::live::Scene;
use crate::scene::shapes::Triangles;

/// What passes between the page's calls and the future.
#[derive(Default)]
struct Mailbox {
    frame: Option<Frame>,
    posture: Posture,
    commands: Vec<Command>,
    entries: Vec<Entry>,
    /// What the current attempt's input has met, for the overlay.
    contact: Option<Contact>,
}

struct Page(Rc<RefCell<Mailbox>>);

impl World for Page {
    fn poll_frame(&mut self, posture: &Posture) -> Poll<Frame> {
        let mut mailbox = self.0.borrow_mut();
        mailbox.posture = *posture;
        mailbox.frame.take().map_or(Poll::Pending, Poll::Ready)
    }

    fn command(&mut self, command: Command) {
        self.0.borrow_mut().commands.push(command);
    }

    fn record(&mut self, entry: Entry) {
        if matches!(entry, Entry::Attempt { .. }) {
            self.show(None);
        }
        self.0.borrow_mut().entries.push(entry);
    }

    fn show(&mut self, contact: Option<&Contact>) {
        self.0.borrow_mut().contact = contact.filter(|contact| contact.met).cloned();
    }
}

#[wasm_bindgen]
pub struct Episode {
    future: Option<Pin<Box<dyn Future<Output = ()>>>>,
    mailbox: Rc<RefCell<Mailbox>>,
    introductions: Introductions,
    events: Vec<PageEvent>,
    tally: Tally,
    frames: u32,
}

impl Episode {
    pub(super) fn running<Gestures: Future<Output = ()> + 'static>(
        tally: Tally,
        triangles: Function,
        looks: Function,
        start: impl FnOnce(Box<dyn World>, Scene) -> Gestures,
    ) -> Self {
        console_error_panic_hook::set_once();
        let mailbox = Rc::<RefCell<Mailbox>>::default();
        let scene = Scene::new(Box::new(move |geometry| fetch_triangles(&triangles, geometry)))
            .with_looks(Box::new(move |handle| fetch_look(&looks, handle).unwrap_or_default()));
        let future = Box::pin(start(Box::new(Page(mailbox.clone())), scene));
        Self {
            future: Some(future),
            mailbox,
            introductions: Introductions::default(),
            events: Vec::new(),
            tally,
            frames: 0,
        }
    }

    /// Runs the gestures until they need another frame.
    pub(super) fn advance(&mut self) {
        self.future.take_if(|future| future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready());
    }
}

#[wasm_bindgen]
impl Episode {
    /// `facts` is a `PageFacts`. `triangles` takes a geometry's id and gives `{ positions, indices? }` or nothing.
    /// `looks` takes a handle and gives a `Look`.
    #[wasm_bindgen(constructor)]
    pub fn new(brief: &str, facts: JsValue, triangles: Function, looks: Function) -> Result<Episode, JsError> {
        let (brief, facts): (Brief, _) = (serde_json::from_str(brief)?, serde_wasm_bindgen::from_value(facts)?);
        Ok(Self::running(Tally::new(&brief.knowledge), triangles, looks, |world, scene| {
            play(brief, facts, world, scene)
        }))
    }

    pub fn introduce(&mut self, introductions: JsValue) -> Result<(), JsError> {
        let Introductions { nodes, geometries } = serde_wasm_bindgen::from_value(introductions)?;
        self.introductions.nodes.extend(nodes);
        self.introductions.geometries.extend(geometries);
        Ok(())
    }

    pub fn notify(&mut self, event: JsValue) -> Result<(), JsError> {
        self.events.push(serde_wasm_bindgen::from_value(event)?);
        Ok(())
    }

    /// Takes one frame's changes. Returns bits: 1, entries wait; 2, commands wait; 4, the episode is over.
    pub fn step(&mut self, view: &[f32], states: &[u32], poses: &[f32]) -> u32 {
        let (introductions, events) = (std::mem::take(&mut self.introductions), std::mem::take(&mut self.events));
        self.mailbox.borrow_mut().frame =
            Some(Frame { introductions, events, ..Frame::from_arrays(view, states, poses) });
        self.frames += 1;
        self.advance();
        let mailbox = self.mailbox.borrow();
        u32::from(!mailbox.entries.is_empty())
            | u32::from(!mailbox.commands.is_empty()) << 1
            | u32::from(self.future.is_none()) << 2
    }

    /// `into` came from `initialControls`. A new array for each frame would keep the garbage collector busy.
    #[wasm_bindgen(js_name = writeControls)]
    pub fn write_controls(&self, into: &Float32Array) {
        into.copy_from(&self.mailbox.borrow().posture.to_array());
    }

    #[wasm_bindgen(js_name = takeEntries)]
    pub fn take_entries(&mut self) -> Result<String, JsError> {
        let entries = std::mem::take(&mut self.mailbox.borrow_mut().entries);
        entries.iter().for_each(|entry| self.tally.apply(entry));
        Ok(serde_json::to_string(&entries)?)
    }

    #[wasm_bindgen(js_name = takeCommands)]
    pub fn take_commands(&mut self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&std::mem::take(&mut self.mailbox.borrow_mut().commands))?)
    }

    pub fn progress(&mut self) -> Result<String, JsError> {
        let mut progress = self.tally.take(f64::from(self.frames) / f64::from(FRAMES_PER_SECOND));
        progress.contact = self.mailbox.borrow().contact.as_ref().map(wording::contact);
        Ok(serde_json::to_string(&progress)?)
    }
}

#[wasm_bindgen(js_name = initialControls)]
pub fn initial_controls() -> Vec<f32> {
    Posture::default().to_array().to_vec()
}

fn fetch_look(source: &Function, handle: Handle) -> Option<Look> {
    serde_wasm_bindgen::from_value(source.call1(&JsValue::UNDEFINED, &handle.into()).ok()?).ok()
}

fn fetch_triangles(source: &Function, geometry: u32) -> Option<Triangles> {
    let answer = source.call1(&JsValue::UNDEFINED, &geometry.into()).ok().filter(JsValue::is_object)?;
    // Copied through a constructor, because an array from a frame of another realm fails `instanceof`.
    let field = |name: &str| Reflect::get(&answer, &name.into()).ok().filter(JsValue::is_object);
    Some(Triangles {
        positions: Float32Array::new(&field("positions")?).to_vec(),
        indices: field("indices").map(|indices| Uint32Array::new(&indices).to_vec()),
    })
}

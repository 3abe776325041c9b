//! The panel that shows a run inside the app's page.
//!
//! It lives in a closed shadow root, and is built from elements and a constructed style sheet, so that it needs
//! nothing that a Content-Security-Policy can refuse.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleSheet, Document, Element, HtmlElement, ShadowRootInit, ShadowRootMode};

use crate::report::{text, wording};
use crate::run::protocol::{News, Progress};

const SPEEDS: [(&str, f64); 4] = [("¼×", 0.25), ("1×", 1.0), ("4×", 4.0), ("Max", f64::INFINITY)];
const MOST_NEWS: u32 = 4;
/// A press on the panel is not meant for the app under it.
const KEPT_EVENTS: [&str; 10] = [
    "click",
    "pointerdown",
    "pointerup",
    "mousedown",
    "mouseup",
    "touchstart",
    "touchend",
    "keydown",
    "keyup",
    "wheel",
];

#[wasm_bindgen(typescript_custom_section)]
const PACING: &str = "
/** What the overlay's buttons control. A speed is a multiple of real time. */
export interface Pacing {
  pause(paused: boolean): void;
  /** Runs to the start of the next attempt, and pauses there. */
  step(): void;
  setSpeed(speed: number): void;
}";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Pacing")]
    pub type Pacing;
    #[wasm_bindgen(method)]
    fn pause(this: &Pacing, paused: bool);
    #[wasm_bindgen(method)]
    fn step(this: &Pacing);
    #[wasm_bindgen(method, js_name = setSpeed)]
    fn set_speed(this: &Pacing, speed: f64);
}

/// The parts that change as a run goes on.
struct Readout {
    counts: [Element; 3],
    bar: Element,
    doing: Element,
    target: Element,
    news: Element,
    told: BTreeSet<String>,
}

#[wasm_bindgen]
pub struct Overlay {
    document: Document,
    host: HtmlElement,
    status: Element,
    body: Element,
    actions: Element,
    readout: Option<Readout>,
    _frame_listeners: Vec<EventListener>,
    listeners: Vec<EventListener>,
}

#[wasm_bindgen]
impl Overlay {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Overlay, JsValue> {
        let document = web_sys::window().and_then(|window| window.document()).ok_or("the overlay needs a page")?;
        let host: HtmlElement = document.create_element("ghosthand-overlay")?.unchecked_into();
        // As a popover it is in the top layer, above any z-index.
        host.set_attribute("popover", "manual")?;
        let shadow = host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Closed))?;
        let sheet = CssStyleSheet::new()?;
        sheet.replace_sync(include_str!("overlay.css"))?;
        Reflect::set(&shadow, &"adoptedStyleSheets".into(), &Array::of1(&sheet))?;

        let panel = document.create_element("details")?;
        panel.set_attribute("open", "")?;
        shadow.append_child(&panel)?;
        let heading = add(&panel, "summary", "", "")?;
        add(&heading, "strong", "", "ghosthand")?;
        let status = add(&heading, "span", "", "")?;
        let (body, actions) = (add(&panel, "div", "", "")?, add(&panel, "div", "actions", "")?);
        let keep = |kind| EventListener::new(&panel, kind, |event| event.stop_propagation());
        let _frame_listeners = KEPT_EVENTS.map(keep).into();
        Ok(Self { document, host, status, body, actions, readout: None, _frame_listeners, listeners: Vec::new() })
    }

    /// Shows a run that goes at `speed`. Call `update` as it goes on.
    pub fn watch(&mut self, pacing: &Pacing, speed: f64) -> Result<(), JsValue> {
        self.clear()?;
        let figures = add(&self.body, "div", "counts", "")?;
        let count = |label| {
            let figure = add(&figures, "p", "", "")?;
            let value = add(&figure, "strong", "", "0")?;
            add(&figure, "span", "", label).map(|_| value)
        };
        let readout = Readout {
            counts: [count("responded")?, count("objects probed")?, count("suspected")?],
            bar: add(&self.body, "progress", "", "")?,
            doing: add(&self.body, "p", "doing", "Entering VR, and watching the scene at rest")?,
            target: add(&self.body, "p", "target", "")?,
            news: add(&self.body, "ul", "", "")?,
            told: BTreeSet::new(),
        };
        readout.bar.set_attribute("aria-label", "Objects probed")?;
        readout.news.set_attribute("aria-live", "polite")?;
        self.readout = Some(readout);
        self.add_pause_and_step(pacing)?;
        self.add_speeds(pacing, speed)
    }

    /// Takes the JSON of a `Progress`.
    pub fn update(&mut self, progress: &str) -> Result<(), JsValue> {
        let progress: Progress = serde_json::from_str(progress).map_err(JsError::from)?;
        self.attach()?;
        let Some(readout) = &mut self.readout else { return Ok(()) };
        self.status.set_text_content(Some(&format!("{} in VR", text::duration(progress.simulated_seconds))));
        // Until some flow is expected and has not responded, "n of n" would only flatter the app.
        let responded = match progress.flows > progress.activated {
            true => format!("{}/{}", progress.activated, progress.flows),
            false => progress.activated.to_string(),
        };
        let values = [responded, format!("{}/{}", progress.probed, progress.objects), progress.findings.to_string()];
        readout.counts.iter().zip(values).for_each(|(count, value)| count.set_text_content(Some(&value)));
        readout.counts[2].set_class_name(if progress.findings > 0 { "bad" } else { "" });
        let probed = f64::from(progress.probed) / f64::from(progress.objects.max(1));
        readout.bar.set_attribute("value", &probed.to_string())?;
        if !progress.doing.is_empty() {
            readout.doing.set_text_content(Some(&text::capitalised(&text::line(&progress.doing, 200))));
        }
        let target = progress.target.as_ref().map(|target| format!("Target: {}", text::name(target)));
        let contact = progress.contact.as_deref().map(text::capitalised);
        readout.target.set_text_content(contact.or(target).as_deref());
        readout.target.set_class_name(if progress.contact.is_some() { "target met" } else { "target" });
        progress.news.iter().try_for_each(|news| readout.tell(news))
    }

    /// Replaces what the panel shows with a message. `tone` is `good`, `bad` or `plain` for a result, and otherwise empty.
    pub fn say(&mut self, tone: &str, headline: &str, details: Vec<String>) -> Result<(), JsValue> {
        self.clear()?;
        self.host.toggle_attribute_with_force("data-finished", !tone.is_empty())?;
        add(&self.body, "p", &format!("headline {tone}"), &text::line(headline, 200))?
            .set_attribute("role", "status")?;
        details.iter().try_for_each(|detail| add(&self.body, "p", "detail", &text::line(detail, 300)).map(drop))
    }

    /// Adds a button, which lasts until the next `watch` or `say`.
    pub fn offer(
        &mut self,
        label: &str,
        #[wasm_bindgen(unchecked_param_type = "() => void")] act: Function,
    ) -> Result<(), JsValue> {
        let button = add(&self.actions, "button", "", label)?;
        let press =
            move |_: &_| act.call0(&JsValue::UNDEFINED).map_or_else(|error| wasm_bindgen::throw_val(error), drop);
        self.listeners.push(EventListener::new(&button, "click", press));
        Ok(())
    }
}

impl Overlay {
    /// Beside the body, not in it, where the app's layout would meet it. An app that removes it is overruled.
    fn attach(&self) -> Result<(), JsValue> {
        if let Some(root) = self.document.document_element().filter(|_| !self.host.is_connected()) {
            root.append_child(&self.host)?;
            // Without popovers, the highest z-index has to do.
            self.host.show_popover().ok();
        }
        Ok(())
    }

    fn clear(&mut self) -> Result<(), JsValue> {
        self.readout = None;
        self.host.remove_attribute("data-finished")?;
        self.listeners.clear();
        [&self.status, &self.body, &self.actions].iter().for_each(|part| part.set_text_content(None));
        self.attach()
    }

    fn add_pause_and_step(&mut self, pacing: &Pacing) -> Result<(), JsValue> {
        let pause = add(&self.actions, "button", "pause", "Pause")?;
        let step = add(&self.actions, "button", "", "Step")?;
        step.set_attribute("title", "Run to the start of the next attempt")?;
        let paused = Rc::new(Cell::new(false));
        for (button, steps) in [(&pause, false), (&step, true)] {
            let (pacing, paused, pause) = (pacing.clone(), paused.clone(), pause.clone());
            self.listeners.push(EventListener::new(button, "click", move |_| {
                paused.set(steps || !paused.get());
                pause.set_text_content(Some(if paused.get() { "Resume" } else { "Pause" }));
                if steps { pacing.step() } else { pacing.pause(paused.get()) }
            }));
        }
        Ok(())
    }

    fn add_speeds(&mut self, pacing: &Pacing, current: f64) -> Result<(), JsValue> {
        let group = add(&self.actions, "div", "speeds", "")?;
        group.set_attribute("role", "radiogroup")?;
        group.set_attribute("aria-label", "Speed")?;
        for (words, speed) in SPEEDS {
            let choice = add(&add(&group, "label", "", words)?, "input", "", "")?;
            choice.set_attribute("type", "radio")?;
            choice.set_attribute("name", "speed")?;
            choice.toggle_attribute_with_force("checked", speed == current)?;
            let pacing = pacing.clone();
            self.listeners.push(EventListener::new(&choice, "change", move |_| pacing.set_speed(speed)));
        }
        Ok(())
    }
}

impl Readout {
    fn tell(&mut self, news: &News) -> Result<(), JsValue> {
        let (class, words) = match news {
            News::Flow { id } => ("good", text::name(id)),
            News::Symptom { kind, message } if message.is_empty() => ("bad", wording::kind_title(*kind, None)),
            News::Symptom { message, .. } => ("bad", text::line(message, 160)),
        };
        if self.told.insert(words.clone()) {
            add(&self.news, "li", class, &words)?;
        }
        // A finding outlasts good news.
        if self.news.child_element_count() > MOST_NEWS {
            let oldest = self.news.query_selector(".good:not(:last-child)")?.or(self.news.first_element_child());
            oldest.inspect(|item| item.remove());
        }
        Ok(())
    }
}

fn add(parent: &Element, tag: &str, class: &str, words: &str) -> Result<Element, JsValue> {
    let element = parent.owner_document().ok_or("the overlay has no document")?.create_element(tag)?;
    element.set_class_name(class);
    element.set_text_content(Some(words));
    parent.append_child(&element)?;
    Ok(element)
}

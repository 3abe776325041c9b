//! The line between a scripted test and the episode that it directs.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::Poll;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::episode::Episode;
use crate::journal::knowledge::Knowledge;
use crate::run::progress::Tally;
use crate::run::scripted::protocol::{Answer, Refusal, Request};
use crate::run::scripted::{Caller, assignment, serve};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Script {
    request: Rc<RefCell<Option<Request>>>,
    on_answer: Function,
}

#[wasm_bindgen]
impl Script {
    /// `on_answer` gets the JSON of each `Answer`. No frame may pass from then until the next request.
    #[wasm_bindgen(constructor)]
    pub fn new(on_answer: Function) -> Self {
        Self { request: Rc::default(), on_answer }
    }

    /// Takes what `new Episode` does, with the brief of a `scriptedAssignment`.
    pub fn begin(&self, brief: &str, facts: JsValue, triangles: Function, looks: Function) -> Result<Episode, JsError> {
        let (settings, facts) = (serde_json::from_str(brief)?, serde_wasm_bindgen::from_value(facts)?);
        let caller = self.clone();
        Ok(Episode::running(Tally::new(&Knowledge::default()), triangles, looks, |world, scene| {
            serve(settings, facts, world, scene, caller)
        }))
    }

    /// Takes the JSON of a `Request`. The answer comes at once if it needs no frame.
    pub fn ask(&mut self, episode: &mut Episode, request: &str) {
        match serde_json::from_str(request) {
            Ok(request) => {
                self.request.replace(Some(request));
                episode.advance();
            }
            Err(error) => {
                let problem = error.to_string();
                let problem = problem.split(" at line ").next().unwrap_or_default();
                let refusal = Refusal::misuse(format!("An argument is wrong: {problem}."));
                self.answer(Answer { refusal: Some(refusal), ..Answer::default() });
            }
        }
    }
}

impl Caller for Script {
    fn poll_request(&mut self) -> Poll<Request> {
        self.request.take().map_or(Poll::Pending, Poll::Ready)
    }

    fn answer(&mut self, answer: Answer) {
        let text = serde_json::to_string(&answer).unwrap_throw();
        self.on_answer.call1(&JsValue::UNDEFINED, &text.into()).unwrap_throw();
    }
}

/// From the JSON of `Settings` to that of an `Assignment`.
#[wasm_bindgen(js_name = scriptedAssignment)]
pub fn scripted_assignment(settings: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&assignment(&serde_json::from_str(settings)?)?)?)
}

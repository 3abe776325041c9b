//! A campaign for the driver, as JSON text in and out.

use wasm_bindgen::prelude::*;

use crate::report::explain::explain;
use crate::run::campaign;
use crate::run::replay::{FORMAT, Replay};
use crate::run::scripted::trace;
use crate::scene::read::{check_format, read_json};

#[wasm_bindgen]
pub struct Campaign(campaign::Campaign);

#[wasm_bindgen]
impl Campaign {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Result<Campaign, JsError> {
        console_error_panic_hook::set_once();
        Ok(Self(campaign::Campaign::new(serde_json::from_str(settings)?)))
    }

    pub fn replay(text: &str, file_name: Option<String>) -> Result<Campaign, JsError> {
        let file_name = file_name.as_deref().unwrap_or("the replay file");
        check_format(file_name, text.as_bytes(), FORMAT)?;
        Ok(Self(campaign::Campaign::replay(read_json::<Replay>(file_name, text.as_bytes())?)))
    }

    pub fn restore(journal: String) -> Result<Campaign, JsError> {
        Ok(Self(campaign::Campaign::resume(campaign::read_journal("the journal", &journal)?)))
    }

    pub fn merge(journals: Vec<String>, file_names: Option<Vec<String>>) -> Result<Campaign, JsError> {
        let names = file_names.into_iter().flatten().chain((1..).map(|number| format!("journal {number}")));
        let read = |(text, name): (&String, String)| campaign::read_journal(&name, text).map(|journal| (name, journal));
        Ok(Self(campaign::Campaign::merge(journals.iter().zip(names).map(read).collect::<Result<_, _>>()?)?))
    }

    pub fn save(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(self.0.journal())?)
    }

    pub fn settings(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.journal().settings)?)
    }

    #[wasm_bindgen(js_name = next)]
    pub fn assign(&mut self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.assign())?)
    }

    pub fn record(&mut self, episode: usize, entry: &str) -> Result<(), JsError> {
        Ok(self.0.record(episode, serde_json::from_str(entry)?)?)
    }

    pub fn progress(&mut self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.progress())?)
    }

    pub fn finish(&self, closing: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.finish(serde_json::from_str(closing)?))?)
    }

    pub fn explain(&self, object: &str) -> Result<String, JsError> {
        explain(&self.0.finish(Default::default()).report, object).map_err(|message| JsError::new(&message))
    }

    #[wasm_bindgen(js_name = asTest)]
    pub fn as_test(&self, app: &str) -> Result<String, JsError> {
        self.0.as_test(app).ok_or_else(|| JsError::new("this campaign is not a replay"))
    }

    #[wasm_bindgen(js_name = replayResult)]
    pub fn replay_result(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(
            &self.0.replay_result().ok_or_else(|| JsError::new("this campaign is not a replay"))?,
        )?)
    }
}

/// The text that `--update` writes: `scene`, with the comments and remarks of the file that it replaces.
#[wasm_bindgen(js_name = keepNotes)]
pub fn keep_notes(file_name: &str, old: &[u8], scene: &str) -> Result<String, JsError> {
    Ok(crate::scene::read::keep_notes(file_name, old, scene)?)
}

/// Checks an agent file, and returns what goes into `Settings.agents`.
#[wasm_bindgen(js_name = readAgents)]
pub fn read_agents(file_name: &str, bytes: &[u8]) -> Result<String, JsError> {
    Ok(serde_json::to_string(&crate::agents::definition::AgentFile::read(file_name, bytes)?)?)
}

/// From the JSON of a `Trace` to that of a `Report`.
#[wasm_bindgen(js_name = traceReport)]
pub fn trace_report(trace: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&trace::report(serde_json::from_str(trace)?))?)
}

//! The exports. Structured values cross as JSON text, except in the once-a-frame calls.

mod campaign;
mod episode;
mod graph;
mod overlay;
mod report;
mod scripted;

use wasm_bindgen::prelude::*;

/// The JSON Schema from which `pkg/protocol.d.ts` is generated.
#[wasm_bindgen(js_name = protocolSchema)]
pub fn protocol_schema() -> String {
    schemars::schema_for!(crate::run::protocol::Protocol).to_value().to_string()
}

//! Exports for scene files.

use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;

use crate::graph::{self, FlowGraph};
use crate::scene::read;

/// The file's `Description` as JSON, for `Settings.scene`.
#[wasm_bindgen(js_name = readScene)]
pub fn read_scene(file_name: &str, bytes: &[u8]) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read::read_scene(file_name, bytes)?)?)
}

/// UTF-8, or what a byte-order mark names.
#[wasm_bindgen(js_name = textOf)]
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

#[wasm_bindgen(js_name = describeGraph)]
pub fn describe_graph(
    file_name: &str,
    bytes: &[u8],
    #[wasm_bindgen(unchecked_param_type = r#""summary" | "json" | "dot" | "svg""#)] format: &str,
) -> Result<String, JsError> {
    let description = read::read_scene(file_name, bytes)?;
    let flow_graph = || FlowGraph::new(&description.objects, &description.flows);
    match format {
        "summary" => Ok(graph::summary(file_name, &description)),
        "json" => Ok(graph::json(&description)),
        "dot" => Ok(graph::dot(&flow_graph())),
        "svg" => Ok(graph::svg(&flow_graph(), &BTreeMap::new())),
        _ => Err(JsError::new(&format!("Unknown format \"{format}\". Valid choices: summary, json, dot, svg."))),
    }
}

#[wasm_bindgen(js_name = sceneSchema)]
pub fn scene_schema() -> String {
    read::scene_schema()
}

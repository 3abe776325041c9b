//! Reads the files that users give us, and writes `scene.json`.

mod conform;
mod error;
mod exports;
mod json;
mod notes;
mod scene_json;
mod text;
mod write;

pub use error::{ReadError, choices, printable};
pub use json::{Document, MOST_NESTING, Step, check_format, read_json};
pub use notes::keep_notes;
pub use scene_json::{published_schema, scene_schema};
pub use text::MOST_BYTES;
pub use write::write_description;

use exports::{aframe, babylon, gltf, three, xrinttest};

use super::description::Description;

/// The most objects, and the most flows, that a scene file may come to.
pub const MOST_ENTRIES: usize = 100_000;

/// Beyond this, single precision cannot tell one metre from the next.
const MOST_METRES: f64 = 1e7;

const FORMATS: &str = "ghosthand reads scene.json, glTF, GLB, three.js Object or editor JSON, .babylon, A-Frame HTML \
                       and XRintTest graphs.";

/// Reads `scene.json` or an engine's export. The contents decide which it is; the name is only for messages.
///
/// In the result ids are unique, every flow's object, target and needs exist, and a fire or socket has its grab.
pub fn read_scene(file_name: &str, bytes: &[u8]) -> Result<Description, ReadError> {
    if bytes.starts_with(b"glTF") {
        return gltf::read(&Document::new(file_name, gltf::json_chunk(file_name, bytes)?)?);
    }
    let text = text::decode(file_name, bytes).map_err(|error| with_formats(file_name, error))?;
    if text.trim_start().starts_with('<') && !text.starts_with("<<<<<<<") {
        return aframe::read(file_name, &text);
    }
    let document = Document::from_text(file_name, &text).map_err(|error| with_formats(file_name, error))?;
    drop(text);
    let keys = document.keys();
    let has = |key: &str| keys.iter().any(|written| written.eq_ignore_ascii_case(key));
    if document.is_list() {
        xrinttest::read(&document)
    } else if has("findings") && has("run") {
        Err(document.error("this is a report. Give the scene.json that lies beside it."))
    } else if has("asset") {
        gltf::read(&document)
    } else if has("flows") || has("format") || (has("objects") && !has("metadata")) {
        scene_json::read(&document)
    } else if has("meshes") || has("transformNodes") {
        babylon::read(&document)
    } else if has("object") || has("metadata") || has("scene") {
        three::read(&document)
    } else {
        Err(document.error(format!("this is not a scene: it has no \"flows\" or \"objects\". {FORMATS}")))
    }
}

/// Someone who gives an FBX or a Unity scene needs the list of formats more than a syntax error.
fn with_formats(file_name: &str, error: ReadError) -> ReadError {
    let extension = file_name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    match extension.as_deref() {
        Some("json" | "jsonc" | "gltf" | "babylon" | "html" | "htm") => error,
        _ => ReadError { message: format!("{} {FORMATS}", error.message), ..error },
    }
}

fn too_many(what: &str) -> String {
    format!("it has more {what} than the limit of {MOST_ENTRIES}. Give a part of the scene.")
}

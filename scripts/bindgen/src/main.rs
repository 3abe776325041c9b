//! Writes the JavaScript bindings of the core. The published tool does the same, but it also holds a web server and a
//! TLS stack, which take minutes to build.

use std::path::Path;

/// How the exports that an episode uses begin. Every page load pays for whatever else it is sent.
const FOR_EPISODES: [&str; 7] = ["episode_", "script", "overlay_", "initialControls", "memory", "wasm_bindgen", "__"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, wasm, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("Give a wasm file and the folder for its bindings.".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).web(true)?.typescript(true).omit_default_module_path(false).remove_name_section(true);
    let mut output = bindgen.generate_output()?;
    output.emit(folder)?;

    let module = output.wasm_mut();
    let unused =
        module.exports.iter().filter(|export| !FOR_EPISODES.iter().any(|start| export.name.starts_with(start)));
    for export in unused.map(walrus::Export::id).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
    walrus::passes::gc::run(module);
    Ok(module.emit_wasm_file(Path::new(folder).join("episode.wasm"))?)
}

//! Exports that turn the text of a `report.json` into the other formats.

use wasm_bindgen::prelude::*;

use crate::report::model::Report;
use crate::report::read::{ReadError, read};
use crate::report::{annotations, html, junit, markdown, terminal};

fn read_in(report: &str, folder: Option<String>) -> Result<Report, ReadError> {
    Ok(Report { folder, ..read(report)? })
}

/// Whether a text is meant to be a report, be it damaged or of a newer format.
#[wasm_bindgen(js_name = isReport)]
pub fn is_report(text: &str) -> bool {
    !matches!(read(text), Err(ReadError::NotAReport))
}

#[wasm_bindgen(js_name = reportHeadline)]
pub fn report_headline(report: &str) -> Result<String, JsError> {
    Ok(read(report)?.headline())
}

#[wasm_bindgen(js_name = renderHtml)]
pub fn render_html(report: &str, out_folder: Option<String>) -> Result<String, JsError> {
    Ok(html::render(&read_in(report, out_folder)?))
}

#[wasm_bindgen(js_name = renderJunit)]
pub fn render_junit(report: &str, out_folder: Option<String>) -> Result<String, JsError> {
    Ok(junit::render(&read_in(report, out_folder)?))
}

#[wasm_bindgen(js_name = renderMarkdown)]
pub fn render_markdown(report: &str, out_folder: Option<String>) -> Result<String, JsError> {
    Ok(markdown::render(&read_in(report, out_folder)?))
}

/// `path_prefix` leads from the repository's root to the app's.
#[wasm_bindgen(js_name = renderAnnotations)]
pub fn render_annotations(report: &str, path_prefix: &str, out_folder: Option<String>) -> Result<String, JsError> {
    Ok(annotations::render(&read_in(report, out_folder)?, path_prefix))
}

#[wasm_bindgen(js_name = renderSummary)]
pub fn render_summary(report: &str, out_folder: &str, colour: bool) -> Result<String, JsError> {
    Ok(terminal::render(&read(report)?, out_folder, colour))
}

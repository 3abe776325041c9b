//! The elements of an A-Frame page, and the small languages inside their attributes.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::scene::read::{MOST_ENTRIES, MOST_NESTING, too_many};

/// Those of HTML's elements without an end tag that turn up in a scene.
const VOID_TAGS: [&str; 8] = ["img", "source", "track", "br", "hr", "input", "link", "meta"];

/// Names are in lower case. A parent comes before its children.
pub struct Element {
    pub tag: String,
    pub parent: Option<usize>,
    pub attributes: BTreeMap<String, String>,
}

/// The page without its comments, scripts and styles, and the text of those scripts.
///
/// The parser would take a `<` inside them for a tag.
pub fn split_scripts(html: &str) -> (String, String) {
    let lower = html.to_ascii_lowercase();
    let (mut markup, mut scripts, mut kept) = (String::new(), String::new(), 0);
    for (start, _) in lower.match_indices('<') {
        let sections = [("<!--", "-->"), ("<script", "</script"), ("<style", "</style")];
        let opens = |(open, _): &(&str, &str)| start >= kept && lower[start..].starts_with(open);
        let Some((open, close)) = sections.into_iter().find(opens) else { continue };
        let closing = lower[start..].find(close).map_or(html.len(), |offset| start + offset);
        let end = lower[closing..].find('>').map_or(html.len(), |offset| closing + offset + 1);
        markup += &html[kept..start];
        if open == "<script" {
            scripts += &html[start..end];
        }
        kept = end;
    }
    (markup + &html[kept..], scripts)
}

/// The first `<a-scene>` and everything in it.
pub fn scene_elements(markup: &str) -> Result<Vec<Element>, String> {
    let start = markup.to_ascii_lowercase().find("<a-scene").ok_or(
        "this page has no <a-scene>. Only A-Frame pages hold their scene as HTML; for any other, \
         `ghosthand run` writes a scene.json.",
    )?;
    // Only the tokens come from the XML reader. They are nested by HTML's more forgiving rules.
    let mut reader = Reader::from_str(&markup[start..]);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let mut elements: Vec<Element> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    while elements.is_empty() || !open.is_empty() {
        match reader
            .read_event()
            .map_err(|error| format!("a tag or a quote in the <a-scene> is not closed ({error})."))?
        {
            // To a browser, `<a-box />` is still open.
            Event::Start(tag) | Event::Empty(tag) => {
                let element = element(&tag, open.last().copied());
                if elements.len() == MOST_ENTRIES {
                    return Err(too_many("elements"));
                }
                // Browsers stop nesting at about this depth too, and go on adding siblings.
                if !VOID_TAGS.contains(&element.tag.as_str()) && open.len() < MOST_NESTING {
                    open.push(elements.len());
                }
                elements.push(element);
            }
            Event::End(tag) => {
                let name = lower(tag.name().as_ref());
                open.truncate(open.iter().rposition(|&index| elements[index].tag == name).unwrap_or(open.len()));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(elements)
}

fn element(tag: &BytesStart, parent: Option<usize>) -> Element {
    let mut attributes = BTreeMap::new();
    for attribute in tag.html_attributes().with_checks(false).flatten() {
        let value = unescape(&String::from_utf8_lossy(attribute.value.as_ref().as_ref()));
        attributes.entry(lower(attribute.key.as_ref())).or_insert(value);
    }
    Element { tag: lower(tag.name().as_ref()), parent, attributes }
}

fn lower(name: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(name.as_ref()).to_lowercase()
}

fn unescape(text: &str) -> String {
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")]
        .into_iter()
        .fold(text.to_owned(), |text, (entity, letter)| text.replace(entity, letter))
}

/// One property of a component's `name: value; name: value`. The last mention wins, and `a-b` is `aB`.
pub fn property<'text>(component: &'text str, name: &str) -> Option<&'text str> {
    let mut pairs = component.rsplit(';').filter_map(|pair| pair.split_once(':'));
    pairs.find(|(key, _)| key.trim().replace('-', "").eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

/// For each alternative of a CSS selector, its parts: `a-box.red, #key` gives `[[a-box, .red], [#key]]`.
///
/// None for a selector that asks more than tags, ids, classes and attribute names can answer.
pub fn selector_parts(selector: &str) -> Option<Vec<Vec<String>>> {
    let alternative = |text: &str| {
        let mut parts: Vec<String> = Vec::new();
        for letter in text.trim().chars() {
            match (letter, parts.last_mut()) {
                (' ' | '>' | '+' | '~' | ':' | '=' | '*', _) => return None,
                ('.' | '#' | '[', _) | (_, None) => parts.push(letter.into()),
                (_, Some(part)) => part.push(letter),
            }
        }
        Some(parts).filter(|parts| !parts.is_empty())
    };
    selector.split(',').map(alternative).collect()
}

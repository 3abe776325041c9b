//! The elements of an A-Frame page, and the small languages inside their attributes.

use std::collections::BTreeMap;

use html5gum::{Error, StartTag, Token, Tokenizer, naive_next_state};

use crate::scene::read::{MOST_ENTRIES, MOST_NESTING, too_many};

/// Those of HTML's elements without an end tag that turn up in a scene.
const VOID_TAGS: [&str; 8] = ["img", "source", "track", "br", "hr", "input", "link", "meta"];

/// Names are in lower case. A parent comes before its children.
pub struct Element {
    pub tag: String,
    pub parent: Option<usize>,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Page {
    /// The first `<a-scene>` and everything in it.
    pub elements: Vec<Element>,
    /// The text of every inline script.
    pub scripts: String,
}

/// Entities are custom elements, which nest by their tags alone, so HTML's tokens are enough. A whole tree builder would
/// add its size to every page load.
pub fn read_page(html: &str) -> Result<Page, String> {
    let mut page = Page::default();
    let mut open: Vec<usize> = Vec::new();
    let mut in_script = false;
    let mut tokens = Tokenizer::new(html);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                // The `<title/>` of an SVG icon has no text to wait for.
                if let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing || *tag.name == b"script")
                {
                    tokens.set_state(state);
                }
                in_script = *tag.name == b"script";
                if !open.is_empty() || page.elements.is_empty() && *tag.name == b"a-scene" {
                    add_element(&tag, &mut page.elements, &mut open)?;
                }
            }
            Token::EndTag(tag) => {
                in_script = false;
                let closed = open.iter().rposition(|&index| page.elements[index].tag.as_bytes() == *tag.name);
                open.truncate(closed.unwrap_or(open.len()));
            }
            Token::String(code) if in_script => page.scripts += &text(&code),
            Token::Error(error) if *error == Error::EofInTag && (page.elements.is_empty() || !open.is_empty()) => {
                return Err("a tag or a quote is not closed, so the page ends inside it. Close it.".into());
            }
            _ => {}
        }
    }
    if page.elements.is_empty() {
        return Err("this page has no <a-scene>. Only A-Frame pages hold their scene as HTML; for any other, \
                    `ghosthand run` writes a scene.json."
            .into());
    }
    Ok(page)
}

fn add_element(tag: &StartTag<()>, elements: &mut Vec<Element>, open: &mut Vec<usize>) -> Result<(), String> {
    if elements.len() == MOST_ENTRIES {
        return Err(too_many("elements"));
    }
    let attributes = tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
    let element = Element { tag: text(&tag.name), parent: open.last().copied(), attributes };
    // To a browser, `<a-box />` is still open. Browsers stop nesting at about this depth too, and go on adding siblings.
    if !VOID_TAGS.contains(&element.tag.as_str()) && open.len() < MOST_NESTING {
        open.push(elements.len());
    }
    elements.push(element);
    Ok(())
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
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

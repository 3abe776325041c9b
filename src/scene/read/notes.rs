//! Carries what a person added to a scene file, its comments and remarks such as `$schema`, into a new text of it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::conform::{fold, is_remark};
use super::error::ReadError;
use super::text::decode;

/// `new` is as `write_description` gives it. A comment goes above the entry or member that it was in, above or beside,
/// and is dropped with it.
pub fn keep_notes(file_name: &str, old: &[u8], new: &str) -> Result<String, ReadError> {
    // Only a file that reads as a scene is bounded in depth and size.
    super::read_scene(file_name, old)?;
    let written = decode(file_name, old)?;
    let mut blanked = written.clone().into_bytes();
    let stripped = json_strip_comments::strip_slice(&mut blanked).ok().and_then(|()| String::from_utf8(blanked).ok());
    let unreadable = || ReadError::new(file_name, "its comments cannot be told from the rest. Make it valid JSON.");
    let blanked = stripped.ok_or_else(unreadable)?;
    let mut carrier = Carrier { written: &written, blanked: &blanked, new, insertions: Vec::new() };
    let (from, to) = (Member::root(&blanked), Member::root(new));
    serde_json::from_str::<&RawValue>(&blanked).map_err(|_| unreadable())?;
    carrier.above(0, carrier.comments(0..from.value.start));
    carrier.carry(&from, &to, 0);
    carrier.above(new.len(), carrier.comments(from.value.end..written.len()));

    let mut insertions = carrier.insertions;
    insertions.sort_by_key(|&(place, _)| place);
    let (mut text, mut done) = (String::new(), 0);
    for (place, addition) in insertions {
        text.extend([&new[done..place], &addition]);
        done = place;
    }
    text.push_str(&new[done..]);
    Ok(if old.windows(2).any(|pair| pair == b"\r\n") { text.replace('\n', "\r\n") } else { text })
}

/// A member of an object or an item of a list.
struct Member {
    key: Option<String>,
    /// What it is known by in another text of the file.
    identity: String,
    /// Where its key or, in a list, its value begins.
    start: usize,
    value: Range<usize>,
}

impl Member {
    fn root(text: &str) -> Self {
        let start = text.len() - text.trim_start().len();
        Self { key: None, identity: String::new(), start, value: start..text.trim_end().len().max(start) }
    }

    fn children(&self, text: &str) -> Vec<Self> {
        let span = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            start..start + raw.get().len()
        };
        let own = &text[self.value.clone()];
        let items = serde_json::from_str::<Vec<&RawValue>>(own).unwrap_or_default().into_iter().map(|item| Self {
            key: None,
            identity: identity(item),
            start: span(item).start,
            value: span(item),
        });
        let pairs = serde_json::Deserializer::from_str(own).deserialize_map(Pairs).unwrap_or_default();
        let members = pairs.into_iter().map(|(raw_key, value)| {
            let key: String = serde_json::from_str(raw_key.get()).unwrap_or_default();
            Self { identity: fold(&key), key: Some(key), start: span(raw_key).start, value: span(value) }
        });
        items.chain(members).collect()
    }
}

/// A flow's id may be left out or freely chosen, and an object's may be left to its name.
fn identity(item: &RawValue) -> String {
    let fields = serde_json::from_str::<BTreeMap<String, Value>>(item.get()).unwrap_or_default();
    let field = |name: &str| fields.iter().find(|(key, _)| !is_remark(key) && fold(key) == name)?.1.as_str();
    match (field("kind").or(field("change")).map(fold), field("object"), field("id").or(field("name"))) {
        (Some(kind), Some(object), _) => format!("{kind}:{object}>{}", field("target").unwrap_or_default()),
        (_, _, Some(id)) => id.to_owned(),
        (Some(kind), ..) => kind,
        _ => item.get().to_owned(),
    }
}

/// An object's members in order, with those that share a key, as remarks may.
struct Pairs;

impl<'text> Visitor<'text> for Pairs {
    type Value = Vec<(&'text RawValue, &'text RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'text>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}

struct Carrier<'text> {
    written: &'text str,
    /// The same with spaces for its comments.
    blanked: &'text str,
    new: &'text str,
    insertions: Vec<(usize, String)>,
}

/// The members of the file and the entries of its lists each begin a line.
const DEEPEST_ON_OWN_LINE: usize = 2;

impl<'text> Carrier<'text> {
    fn carry(&mut self, from: &Member, to: &Member, depth: usize) {
        let (olds, news) = (from.children(self.blanked), to.children(self.new));
        let by_identity: BTreeMap<_, _> = news.iter().map(|new| (new.identity.as_str(), new)).collect();
        let has_lines = self.has_lines(to, depth);
        let mut taken = from.value.start;
        for (index, old) in olds.iter().enumerate() {
            let limit = olds.get(index + 1).map_or(from.value.end, |next| next.start);
            let line_end = self.written[old.value.end..limit].find('\n').map_or(0, |length| old.value.end + length);
            // A comment that begins on its last line is its own, wherever that comment ends.
            let beside = self.spans(old.value.end..limit).into_iter().rfind(|span| span.start < line_end);
            let reach = std::mem::replace(&mut taken, beside.map_or(old.value.end, |span| span.end))..taken;
            if old.key.as_deref().is_some_and(is_remark) {
                let comments = if has_lines { self.comments(reach) } else { Vec::new() };
                self.remark(old, to, comments, depth);
            } else if let Some(new) =
                by_identity.get(old.identity.as_str()).filter(|new| new.key.is_some() == old.key.is_some())
            {
                if has_lines && self.has_lines(new, depth + 1) {
                    self.above(new.start, self.comments(reach.start..old.value.start));
                    self.above(new.start, self.comments(old.value.end..reach.end));
                } else if has_lines {
                    self.above(new.start, self.comments(reach));
                }
                self.carry(old, new, depth + 1);
            }
        }
        if has_lines {
            let rest = self.comments(taken..from.value.end);
            let end = news.last().map_or(to.value.start + 1, |last| last.value.end);
            let indent = "  ".repeat(depth + 1);
            self.insertions.extend(rest.iter().map(|comment| (end, format!("\n{indent}{comment}"))));
        }
    }

    /// Whether each of its children begins a line.
    fn has_lines(&self, member: &Member, depth: usize) -> bool {
        depth < DEEPEST_ON_OWN_LINE && self.new[member.value.clone()].contains('\n')
    }

    fn remark(&mut self, remark: &Member, to: &Member, comments: Vec<&str>, depth: usize) {
        let value = self.blanked[remark.value.clone()].trim();
        let text = format!("{}: {value}", Value::from(remark.key.clone()));
        if depth == 0 {
            let comments: String = comments.iter().map(|comment| format!("\n  {comment}")).collect();
            self.insertions.push((to.value.start + 1, format!("{comments}\n  {text},")));
        } else if let Some(last) = to.children(self.new).last().filter(|last| last.key.is_some()) {
            self.insertions.push((last.value.end, format!(", {text}")));
        }
    }

    fn above(&mut self, place: usize, comments: Vec<&str>) {
        let indent = self.new[..place].rsplit('\n').next().unwrap_or_default();
        self.insertions.extend(comments.iter().map(|comment| (place, format!("{comment}\n{indent}"))));
    }

    fn comments(&self, within: Range<usize>) -> Vec<&'text str> {
        self.spans(within).into_iter().map(|span| self.written[span].trim_end()).collect()
    }

    fn spans(&self, within: Range<usize>) -> Vec<Range<usize>> {
        let (written, blanked) = (self.written.as_bytes(), self.blanked.as_bytes());
        let (mut spans, mut done) = (Vec::new(), within.start);
        while let Some(start) =
            (done..within.end).find(|&at| written[at] != blanked[at] && b"/#".contains(&written[at]))
        {
            let rest = &self.written[start..];
            let length = match rest.strip_prefix("/*") {
                Some(body) => body.find("*/").map(|length| length + "/**/".len()),
                None => rest.find('\n'),
            };
            done = start + length.unwrap_or(rest.len());
            spans.push(start..done);
        }
        spans
    }
}

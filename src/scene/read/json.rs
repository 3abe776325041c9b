//! The one reader of JSON from users: lenient about how it was saved, strict about what it says.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

pub use super::conform::Step;
use super::conform::{conform, fold, is_remark};
use super::error::{ReadError, quote};
use super::text::decode;

/// How deep lists and objects may lie inside each other.
pub const MOST_NESTING: usize = 256;
/// Files that people edit are held in memory as a tree, which takes many times their size.
const MOST_EDITED_BYTES: usize = 32 << 20;

/// Reads a file that a user may have edited. To refuse a newer format first, use [`Document`] or [`check_format`].
pub fn read_json<T: DeserializeOwned + JsonSchema>(file_name: &str, bytes: &[u8]) -> Result<T, ReadError> {
    Document::new(file_name, bytes)?.read()
}

/// Refuses a file whose `format` is above `newest`. Call it before [`read_json`], which would stop at a new key.
pub fn check_format(file_name: &str, bytes: &[u8], newest: u32) -> Result<(), ReadError> {
    Document::new(file_name, bytes)?.check_format(newest)
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A file of well-formed JSON, which can say where in it a value is.
pub struct Document {
    file: String,
    /// Comments and trailing commas are blanked, so every place is still that of the file.
    text: String,
}

impl Document {
    pub fn new(file_name: &str, bytes: &[u8]) -> Result<Self, ReadError> {
        Self::from_text(file_name, &decode(file_name, bytes)?)
    }

    pub(super) fn from_text(file_name: &str, text: &str) -> Result<Self, ReadError> {
        let mut stripped = text.as_bytes().to_vec();
        if json_strip_comments::strip_slice(&mut stripped).is_err() {
            // A stray slash: the parser will say where.
            stripped.copy_from_slice(text.as_bytes());
        }
        // Block comments are blanked together with their line ends.
        stripped.iter_mut().zip(text.bytes()).filter(|(_, was)| *was == b'\n').for_each(|(byte, was)| *byte = was);
        let document = Self { file: file_name.to_owned(), text: String::from_utf8_lossy(&stripped).into_owned() };
        document.check(Check { depth: 0, distinct_keys: false })?;
        Ok(document)
    }

    pub fn check_format(&self, newest: u32) -> Result<(), ReadError> {
        let format = child(&self.text, &"format".into()).and_then(|text| text.trim_matches('"').parse::<f64>().ok());
        match format {
            Some(format) if format > f64::from(newest) => Err(self.error_at(
                &["format".into()],
                format!(
                    "format {format} is newer than this ghosthand, which reads up to format {newest}. Upgrade ghosthand."
                ),
            )),
            _ => Ok(()),
        }
    }

    /// Reads a `T`, whatever the letter case of its keys and enum words. A key that `T` lacks is an error.
    pub fn read<T: DeserializeOwned + JsonSchema>(&self) -> Result<T, ReadError> {
        self.read_value(self.value()?)
    }

    pub(super) fn value(&self) -> Result<Value, ReadError> {
        if self.text.len() > MOST_EDITED_BYTES {
            return Err(self.error(format!("it is over the limit of {} MiB. Split it.", MOST_EDITED_BYTES >> 20)));
        }
        self.check(Check { depth: 0, distinct_keys: true })?;
        self.parse()
    }

    pub(super) fn read_value<T: DeserializeOwned + JsonSchema>(&self, mut value: Value) -> Result<T, ReadError> {
        conform(&mut value, schemars::schema_for!(T).as_value())
            .map_err(|mistake| self.error_at(&mistake.path, mistake.message))?;
        serde_json::from_value(value).map_err(|error| self.error(format!("{error}.")))
    }

    /// Reads a `T` from an engine's export, skipping whatever else is there without holding it in memory.
    pub(super) fn parse<'text, T: Deserialize<'text>>(&'text self) -> Result<T, ReadError> {
        T::deserialize(&mut self.parser()).map_err(|error| self.explain(&error))
    }

    /// The keys of the outermost object; none if the file is a list.
    pub(super) fn keys(&self) -> BTreeSet<String> {
        self.parse::<BTreeMap<String, de::IgnoredAny>>().unwrap_or_default().into_keys().collect()
    }

    pub(super) fn is_list(&self) -> bool {
        self.text.trim_start().starts_with('[')
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(&self.file, message)
    }

    /// An error at the value that `path` leads to, or as near to it as the file goes.
    pub fn error_at(&self, path: &[Step], message: impl Into<String>) -> ReadError {
        let mut value = self.text.trim_start();
        for step in path {
            let Some(inner) = child(value, step) else { break };
            value = inner;
        }
        let offset = value.as_ptr().addr() - self.text.as_ptr().addr();
        let path: String = (path.iter())
            .map(|step| match step {
                Step::Key(key) => format!(".{}", quote(key).trim_matches('"')),
                Step::Index(index) => format!("[{index}]"),
            })
            .collect();
        ReadError { path: path.trim_start_matches('.').to_owned(), ..self.error(message).after(&self.text[..offset]) }
    }

    /// [`Check`] bounds the depth, at a limit that leaves room for a skeleton in three.js JSON.
    fn parser(&self) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        parser.disable_recursion_limit();
        parser
    }

    fn check(&self, check: Check) -> Result<(), ReadError> {
        let mut parser = self.parser();
        check.deserialize(&mut parser).and_then(|()| parser.end()).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &serde_json::Error) -> ReadError {
        let words = error.to_string();
        let cause: String =
            words.rsplit_once(" at line ").map_or(&*words, |(cause, _)| cause).chars().take(200).collect();
        let line = self.text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let message = match error.classify() {
            Category::Eof => "the file ends too soon. It was cut off, or a bracket or quote is not closed.".to_owned(),
            Category::Syntax if line.starts_with("<<<<<<<") => "this is a merge conflict. Resolve it.".to_owned(),
            Category::Syntax if line.starts_with("```") => "this is a Markdown code fence. Remove it.".to_owned(),
            Category::Syntax if cause == "expected value" && (line.contains("NaN") || line.contains("Infinity")) => {
                "JSON has no NaN or Infinity. Give a number.".to_owned()
            }
            Category::Syntax if line.contains(['\'', '“', '”']) && !cause.contains("`,`") => {
                format!("this is not valid JSON: {cause}. Keys and text go in straight double quotes.")
            }
            Category::Syntax => format!("this is not valid JSON: {cause}."),
            Category::Data | Category::Io => format!("{cause}."),
        };
        // The parser counts bytes, and editors count characters.
        let column = line.char_indices().take_while(|&(offset, _)| offset < error.column()).count();
        ReadError { place: Some((error.line().max(1), column.max(1))), ..self.error(message) }
    }
}

/// The text of one member of the list or object in `text`.
fn child<'text>(text: &'text str, step: &Step) -> Option<&'text str> {
    let member = match step {
        Step::Index(index) => *serde_json::from_str::<Vec<&RawValue>>(text).ok()?.get(*index)?,
        Step::Key(key) => {
            let members = serde_json::from_str::<BTreeMap<String, &RawValue>>(text).ok()?;
            members.into_iter().find(|(written, _)| fold(written) == fold(key))?.1
        }
    };
    Some(member.get())
}

/// Walks a document without keeping it, to refuse deep nesting and, if asked, a key given twice.
///
/// `serde_json`'s own limit is fixed at 128 levels, and of two equal keys it keeps the last without a word.
#[derive(Clone, Copy)]
struct Check {
    depth: usize,
    distinct_keys: bool,
}

impl Check {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MOST_NESTING {
            return Err(E::custom(format!("the nesting is deeper than the limit of {MOST_NESTING} levels")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'text> DeserializeSeed<'text> for Check {
    type Value = ();

    fn deserialize<D: de::Deserializer<'text>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($kind:ty)?)),+) => {$(
        fn $method<E>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'text> Visitor<'text> for Check {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'text>>(self, mut list: A) -> Result<(), A::Error> {
        let inner = self.deeper()?;
        while list.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'text>>(self, mut object: A) -> Result<(), A::Error> {
        let inner = self.deeper()?;
        let mut seen = BTreeSet::new();
        while let Some(key) = object.next_key::<String>()? {
            if self.distinct_keys && !is_remark(&key) && !seen.insert(key.clone()) {
                return Err(de::Error::custom(format!("the key {} is given twice. Keep one", quote(&key))));
            }
            object.next_value_seed(inner)?;
        }
        Ok(())
    }
}

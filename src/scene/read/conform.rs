//! Holds a value against the schema of its Rust type, mending letter case and explaining mistakes.
//!
//! Serde alone would skip a misspelt key in silence, and loses its place inside flattened and tagged types.
//! Only the keywords that `schemars` derives are understood.

use std::fmt;

use serde_json::{Map, Value};

use super::error::{choices, quote};
use super::json::Step;

pub struct Mistake {
    pub path: Vec<Step>,
    problem: Problem,
}

enum Problem {
    Word { found: String, valid: Vec<String> },
    Key { found: String, valid: Vec<String> },
    Twice,
    Missing(Vec<String>),
    Expected { what: String, found: String },
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let offer = |found, valid: &[String]| choices(found, valid.iter().map(String::as_str));
        match &self.problem {
            Problem::Word { found, valid } => {
                write!(formatter, "unknown word {}. {}", quote(found), offer(found, valid))
            }
            Problem::Key { found, valid } => write!(formatter, "unknown key {}. {}", quote(found), offer(found, valid)),
            Problem::Twice => write!(formatter, "this key is given twice, in two spellings. Keep one."),
            Problem::Missing(keys) => write!(formatter, "the key \"{}\" is missing.", keys.join("\" or \"")),
            Problem::Expected { what, found } => write!(formatter, "expected {what}, but found {found}."),
        }
    }
}

impl From<Problem> for Mistake {
    fn from(problem: Problem) -> Self {
        Self { path: Vec::new(), problem }
    }
}

impl Mistake {
    fn under(mut self, step: impl Into<Step>) -> Self {
        self.path.insert(0, step.into());
        self
    }

    /// Among the mistakes that the variants of an enum find, the highest is from the variant that was meant.
    fn relevance(&self) -> (usize, bool) {
        (self.path.len(), !matches!(self.problem, Problem::Expected { .. }))
    }
}

/// What `stickPress`, `Stick Press` and `STICK_PRESS` have in common.
pub fn fold(word: &str) -> String {
    word.chars()
        .filter(|&letter| !matches!(letter, '-' | '_') && !letter.is_whitespace())
        .collect::<String>()
        .to_lowercase()
}

/// `$schema`, and the keys under which people leave comments in strict JSON.
pub fn is_remark(key: &str) -> bool {
    key.starts_with(['$', '_']) || key.starts_with("//") || key == "comment"
}

pub fn conform(value: &mut Value, schema: &Value) -> Result<(), Mistake> {
    Schemas { root: schema }.whole(value, schema)
}

struct Schemas<'schema> {
    root: &'schema Value,
}

impl<'schema> Schemas<'schema> {
    fn whole(&self, value: &mut Value, schema: &'schema Value) -> Result<(), Mistake> {
        let mut keys = Vec::new();
        if let Value::Object(object) = value
            && self.collect_keys(schema, &mut keys)
            && !keys.is_empty()
        {
            respell_keys(object, &keys)?;
        }
        let mut used = Vec::new();
        self.part(value, schema, &mut used)?;
        // A key of one variant, given to another.
        let mut given = value.as_object().into_iter().flat_map(Map::keys);
        match given.find(|key| keys.contains(&key.as_str()) && !used.contains(&key.as_str())) {
            Some(key) => Err(unknown_key(key, &used)),
            None => Ok(()),
        }
    }

    fn referred(&self, schema: &Value) -> Option<&'schema Value> {
        self.root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
    }

    /// Gathers the keys of a schema and of all its variants. False if it takes any key, as a map does.
    fn collect_keys(&self, schema: &'schema Value, keys: &mut Vec<&'schema str>) -> bool {
        for (key, _) in properties(schema) {
            if !keys.contains(&key.as_str()) {
                keys.push(key);
            }
        }
        let parts = ["allOf", "oneOf", "anyOf"].into_iter().flat_map(|keyword| list(&schema[keyword]));
        matches!(schema["additionalProperties"], Value::Null | Value::Bool(false))
            && parts.chain(self.referred(schema)).all(|part| self.collect_keys(part, keys))
    }

    /// Checks one of the schemas that apply to a value, and adds the keys that it has to `used`.
    fn part(&self, value: &mut Value, schema: &'schema Value, used: &mut Vec<&'schema str>) -> Result<(), Mistake> {
        check_word(value, schema)?;
        check_type(value, schema)?;
        match value {
            Value::Object(object) => self.members(object, schema)?,
            Value::Array(items) => self.items(items, schema)?,
            _ => {}
        }
        used.extend(properties(schema).map(|(key, _)| key.as_str()));
        for part in list(&schema["allOf"]).iter().chain(self.referred(schema)) {
            self.part(value, part, used)?;
        }
        self.variant(value, list(&schema["oneOf"]), used)?;
        self.variant(value, list(&schema["anyOf"]), used)
    }

    fn members(&self, object: &mut Map<String, Value>, schema: &'schema Value) -> Result<(), Mistake> {
        let mut required = list(&schema["required"]).iter().filter_map(Value::as_str);
        if let Some(key) = required.find(|key| !object.contains_key(*key)) {
            return Err(Problem::Missing(vec![key.to_owned()]).into());
        }
        object.iter_mut().try_for_each(|(key, member)| {
            let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            self.whole(member, inner).map_err(|mistake| mistake.under(key.as_str()))
        })
    }

    fn items(&self, items: &mut [Value], schema: &'schema Value) -> Result<(), Mistake> {
        if let Some(length) = schema["minItems"].as_u64().filter(|&length| schema["maxItems"] == length)
            && items.len() as u64 != length
        {
            let found = format!("a list of {}", items.len());
            return Err(Problem::Expected { what: format!("a list of {length}"), found }.into());
        }
        items.iter_mut().enumerate().try_for_each(|(index, item)| {
            let inner = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
            self.whole(item, inner).map_err(|mistake| mistake.under(index))
        })
    }

    fn variant(&self, value: &mut Value, all: &'schema [Value], used: &mut Vec<&'schema str>) -> Result<(), Mistake> {
        let mut variants: Vec<_> = all.iter().collect();
        if let Some((tag, words)) = tag(all)
            && let Value::Object(object) = value
        {
            let written = object.get_mut(tag).ok_or_else(|| Problem::Missing(vec![tag.to_owned()]))?;
            respell_word(written, &words).map_err(|mistake| mistake.under(tag))?;
            variants.retain(|variant| variant["properties"][tag]["const"] == *written);
        }
        let mut best: Option<Mistake> = None;
        for variant in variants {
            let before = used.len();
            let Err(mistake) = self.part(value, variant, used) else { return Ok(()) };
            used.truncate(before);
            best = Some(match best {
                Some(earlier) => merge(earlier, mistake),
                None => mistake,
            });
        }
        best.map_or(Ok(()), Err)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// The key whose word picks among variants, and those words.
fn tag(variants: &[Value]) -> Option<(&str, Vec<&str>)> {
    properties(variants.first()?).find_map(|(key, _)| {
        let words = variants.iter().map(|variant| variant["properties"][key]["const"].as_str());
        Some((key.as_str(), words.collect::<Option<_>>()?))
    })
}

fn merge(mut earlier: Mistake, later: Mistake) -> Mistake {
    match (&mut earlier.problem, &later.problem) {
        (Problem::Word { valid, .. }, Problem::Word { valid: more, .. })
        | (Problem::Missing(valid), Problem::Missing(more))
            if earlier.path == later.path =>
        {
            valid.extend_from_slice(more);
        }
        _ => {}
    }
    if later.relevance() > earlier.relevance() { later } else { earlier }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn respell<'word>(written: &str, valid: &[&'word str]) -> Option<&'word str> {
    let exact = valid.iter().find(|&&word| word == written);
    exact.or_else(|| valid.iter().find(|word| fold(word) == fold(written))).copied()
}

fn unknown_key(key: &str, valid: &[&str]) -> Mistake {
    Mistake::from(Problem::Key { found: key.to_owned(), valid: owned(valid) }).under(key)
}

fn respell_keys(object: &mut Map<String, Value>, valid: &[&str]) -> Result<(), Mistake> {
    for (written, member) in std::mem::take(object) {
        match respell(&written, valid) {
            Some(key) if object.contains_key(key) => return Err(Mistake::from(Problem::Twice).under(key)),
            Some(key) => drop(object.insert(key.to_owned(), member)),
            None if is_remark(&written) => {}
            None => return Err(unknown_key(&written, valid)),
        }
    }
    Ok(())
}

fn respell_word(value: &mut Value, valid: &[&str]) -> Result<(), Mistake> {
    let Value::String(written) = value else { return Err(expected(format!("one of {}", valid.join(", ")), value)) };
    let word = respell(written, valid).ok_or_else(|| Problem::Word { found: written.clone(), valid: owned(valid) })?;
    word.clone_into(written);
    Ok(())
}

fn check_word(value: &mut Value, schema: &Value) -> Result<(), Mistake> {
    let valid: Vec<_> = list(&schema["enum"]).iter().chain(schema.get("const")).collect();
    let words: Vec<_> = valid.iter().filter_map(|word| word.as_str()).collect();
    if words.is_empty() || valid.contains(&&*value) { Ok(()) } else { respell_word(value, &words) }
}

fn check_type(value: &mut Value, schema: &Value) -> Result<(), Mistake> {
    let types: Vec<_> = list(&schema["type"]).iter().chain([&schema["type"]]).filter_map(Value::as_str).collect();
    let Some(&first) = types.first() else { return Ok(()) };
    let whole = value.as_f64().filter(|number| number.fract() == 0.0);
    if let Some(number) = whole.filter(|_| first == "integer" && value.is_f64()) {
        *value = (number as i64).into();
    }
    let actual = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) if whole.is_some() && first == "integer" => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    if !types.contains(&actual) {
        let what = match first {
            "boolean" => "true or false",
            "integer" => "a whole number",
            "number" => "a number",
            "string" => "text in quotes",
            "array" => "a list in [ ]",
            "object" => "an object in { }",
            other => other,
        };
        return Err(expected(what.to_owned(), value));
    }
    let most = schema["maximum"].as_f64().or((schema["format"] == "uint32").then_some(f64::from(u32::MAX)));
    match (value.as_f64(), schema["minimum"].as_f64(), most) {
        (Some(number), Some(least), _) if number < least => Err(expected(format!("at least {least}"), value)),
        (Some(number), _, Some(most)) if number > most => Err(expected(format!("at most {most}"), value)),
        _ => Ok(()),
    }
}

fn expected(what: String, value: &Value) -> Mistake {
    let found = match value {
        Value::String(text) => format!("the text {}", quote(text)),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    };
    Problem::Expected { what, found }.into()
}

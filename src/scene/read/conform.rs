//! Holds a value against the schema of its Rust type, for what serde does not do.
//!
//! Serde cannot ignore letter case, skips a misspelt key in silence, and loses its place inside flattened and tagged
//! types, which are most of an agent file. Only the keywords that `schemars` derives are understood.

use serde_json::{Map, Value};

use super::error::{choices, quote};

pub struct Mistake {
    pub path: Vec<Step>,
    pub message: String,
}

impl Mistake {
    fn new(message: String) -> Self {
        Self { path: Vec::new(), message }
    }

    fn under(mut self, step: impl Into<Step>) -> Self {
        self.path.insert(0, step.into());
        self
    }
}

/// What `stickPress`, `Stick Press` and `STICK_PRESS` have in common.
pub fn fold(word: &str) -> String {
    word.replace(|letter: char| matches!(letter, '-' | '_') || letter.is_whitespace(), "").to_lowercase()
}

/// `$schema`, and the keys under which people leave comments in strict JSON.
pub fn is_remark(key: &str) -> bool {
    key.starts_with(['$', '_']) || key.starts_with("//") || key == "comment"
}

/// Respells the keys and words of `value` as `schema` has them, and drops remarks.
pub fn conform(value: &mut Value, schema: &Value) -> Result<(), Mistake> {
    walk(value, schema, schema)
}

/// `root` holds what `$ref` points to.
fn walk(value: &mut Value, schema: &Value, root: &Value) -> Result<(), Mistake> {
    let mut parts = Vec::new();
    gather(value, schema, root, &mut parts)?;
    check_kind(value, &parts)?;
    match value {
        Value::Object(object) => {
            respell_keys(object, &parts)?;
            if let Some(key) = words(&parts, "required").into_iter().find(|&key| !object.contains_key(key)) {
                return Err(missing(&[key]));
            }
            object.iter_mut().try_for_each(|(key, member)| {
                let named = parts.iter().find_map(|part| part["properties"].get(key));
                walk(member, named.unwrap_or(keyword(&parts, "additionalProperties")), root)
                    .map_err(|mistake| mistake.under(key.as_str()))
            })
        }
        Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, item)| {
            walk(item, keyword(&parts, "prefixItems").get(index).unwrap_or(keyword(&parts, "items")), root)
                .map_err(|mistake| mistake.under(index))
        }),
        _ => Ok(()),
    }
}

/// Lists the schemas that apply to a value. Of an enum's variants, that is the one it names, or else all.
fn gather<'schema>(
    value: &mut Value,
    schema: &'schema Value,
    root: &'schema Value,
    parts: &mut Vec<&'schema Value>,
) -> Result<(), Mistake> {
    parts.push(schema);
    let referred = schema["$ref"].as_str().and_then(|pointer| root.pointer(pointer.strip_prefix('#')?));
    let mut inner: Vec<_> = list(&schema["allOf"]).iter().chain(list(&schema["anyOf"])).chain(referred).collect();
    let variants = list(&schema["oneOf"]);
    match named_variant(value, variants)? {
        Some(variant) => inner.push(variant),
        None => inner.extend(variants),
    }
    inner.into_iter().try_for_each(|part| gather(value, part, root, parts))
}

/// An object names its variant by a tag, as in `{ "do": "grab" }`, or by its only key.
fn named_variant<'schema>(value: &mut Value, variants: &'schema [Value]) -> Result<Option<&'schema Value>, Mistake> {
    let (Value::Object(object), Some(first)) = (value, variants.first()) else { return Ok(None) };
    let tag = keys(first).find_map(|key| {
        let names = variants.iter().map(|variant| variant["properties"][key]["const"].as_str());
        Some((key, names.collect::<Option<Vec<_>>>()?))
    });
    let Some((tag, names)) = tag else {
        let names: Vec<_> = variants.iter().flat_map(keys).collect();
        if object.is_empty() && !names.is_empty() {
            return Err(missing(&names));
        }
        let is_given = |key| object.keys().any(|written| fold(written) == fold(key));
        return Ok(variants.iter().find(|variant| keys(variant).any(is_given)));
    };
    let given = object.iter_mut().find(|(key, _)| fold(key) == fold(tag));
    let Some((_, name)) = given else { return Ok(None) };
    respell_word(name, &names).map_err(|mistake| mistake.under(tag))?;
    Ok(variants.iter().find(|variant| variant["properties"][tag]["const"] == *name))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn keys(schema: &Value) -> impl Iterator<Item = &str> {
    schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}

fn keyword<'schema>(parts: &[&'schema Value], name: &str) -> &'schema Value {
    parts.iter().find_map(|part| part.get(name)).unwrap_or(&Value::Null)
}

/// All that the parts give for a keyword which holds a word or a list of them.
fn words<'schema>(parts: &[&'schema Value], name: &str) -> Vec<&'schema str> {
    parts.iter().flat_map(|part| list(&part[name]).iter().chain([&part[name]])).filter_map(Value::as_str).collect()
}

fn respell<'word>(what: &str, written: &str, valid: &[&'word str]) -> Result<&'word str, Mistake> {
    let exact = valid.iter().find(|&&word| word == written);
    exact.or_else(|| valid.iter().find(|word| fold(word) == fold(written))).copied().ok_or_else(|| {
        Mistake::new(format!("unknown {what} {}. {}", quote(written), choices(written, valid.iter().copied())))
    })
}

fn respell_word(value: &mut Value, valid: &[&str]) -> Result<(), Mistake> {
    let Value::String(written) = value else { return Err(expected(&format!("one of {}", valid.join(", ")), value)) };
    *written = respell("word", written, valid)?.to_owned();
    Ok(())
}

fn respell_keys(object: &mut Map<String, Value>, parts: &[&Value]) -> Result<(), Mistake> {
    let mut valid = Vec::new();
    for key in parts.iter().copied().flat_map(keys) {
        if !valid.contains(&key) {
            valid.push(key);
        }
    }
    // A map takes any key.
    if valid.is_empty() || !matches!(keyword(parts, "additionalProperties"), Value::Null | Value::Bool(false)) {
        return Ok(());
    }
    for (written, member) in std::mem::take(object) {
        match respell("key", &written, &valid) {
            Ok(key) if object.contains_key(key) => {
                return Err(Mistake::new("this key is given twice, in two spellings. Keep one.".into()).under(key));
            }
            Ok(key) => drop(object.insert(key.to_owned(), member)),
            Err(_) if is_remark(&written) => {}
            Err(mistake) => return Err(mistake.under(written.as_str())),
        }
    }
    Ok(())
}

/// Checks a value's word, type, length and range, but not what is inside it.
fn check_kind(value: &mut Value, parts: &[&Value]) -> Result<(), Mistake> {
    let types = words(parts, "type");
    if let Some(whole) = value.as_f64().filter(|number| value.is_f64() && number.fract() == 0.0)
        && types.contains(&"integer")
    {
        *value = (whole as i64).into();
    }
    let fits = |&name: &&str| match name {
        "boolean" => (value.is_boolean(), "true or false"),
        "integer" => (value.is_i64() || value.is_u64(), "a whole number"),
        "number" => (value.is_number(), "a number"),
        "string" => (value.is_string(), "text in quotes"),
        "array" => (value.is_array(), "a list in [ ]"),
        "object" => (value.is_object(), "an object in { }"),
        _ => (value.is_null(), "null"),
    };
    let wanted = types.first().filter(|_| !types.iter().any(|name| fits(name).0)).map(|name| fits(name).1);
    let valid = [words(parts, "enum"), words(parts, "const")].concat();
    if !valid.is_empty() && (value.is_string() || wanted.is_some()) {
        return respell_word(value, &valid);
    }
    if let Some(wanted) = wanted {
        return Err(expected(wanted, value));
    }
    let bound = |name| keyword(parts, name).as_f64();
    if let (Value::Array(items), Some(length)) = (&*value, bound("minItems"))
        && bound("maxItems") == Some(length)
        && items.len() as f64 != length
    {
        return Err(Mistake::new(format!("expected a list of {length}, but found a list of {}.", items.len())));
    }
    let most = bound("maximum").or((keyword(parts, "format") == "uint32").then_some(f64::from(u32::MAX)));
    match (value.as_f64(), bound("minimum"), most) {
        (Some(number), Some(least), _) if number < least => Err(expected(&format!("at least {least}"), value)),
        (Some(number), _, Some(most)) if number > most => Err(expected(&format!("at most {most}"), value)),
        _ => Ok(()),
    }
}

fn missing(keys: &[&str]) -> Mistake {
    Mistake::new(format!("the key \"{}\" is missing.", keys.join("\" or \"")))
}

fn expected(what: &str, value: &Value) -> Mistake {
    let found = match value {
        Value::String(text) => format!("the text {}", quote(text)),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    };
    Mistake::new(format!("expected {what}, but found {found}."))
}

/// One step of the way to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

//! What an export says that a node is for, and how glTF `extras`, `userData` and `metadata` say it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::scene::flow::Kind;
use crate::scene::read::conform::{conform, fold};
use crate::scene::read::error::quote;

#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// Never `Socket`: those flows come from the receptacle's `accepts`.
    pub kinds: BTreeSet<Kind>,
    pub accepts: Option<Accepts>,
    /// What an `accepts` can know it by, besides its name.
    pub tags: BTreeSet<String>,
    /// Its toolkit never hands it to a receptacle, whatever that accepts.
    pub undroppable: bool,
    pub needs: Vec<String>,
    pub conditions: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Accepts {
    Anything,
    /// An item must have every tag of one of these lists.
    Tagged(Vec<Vec<String>>),
}

/// The value of the key `ghosthand`. It was written for us, so a mistake in it is an error.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Declaration {
    kinds: Vec<Kind>,
    accepts: Option<Vec<String>>,
    tags: Vec<String>,
    needs: Vec<String>,
    #[serde(rename = "while")]
    conditions: Vec<String>,
}

impl Roles {
    pub fn is_interactive(&self) -> bool {
        !self.kinds.is_empty() || self.accepts.is_some()
    }

    /// Reads a node's custom properties. They belong to the app, so what is not understood is passed over.
    pub fn from_properties(node_name: &str, properties: &Value) -> Result<Self, String> {
        let mut roles = Self::default();
        for (key, value) in properties.as_object().into_iter().flatten() {
            match fold(key).as_str() {
                "ghosthand" => roles
                    .declare(value.clone())
                    .map_err(|mistake| format!("in the \"ghosthand\" property of {}: {mistake}", quote(node_name)))?,
                "accepts" => roles.accept(words(value)),
                "socket" if is_on(value) => drop(roles.accepts.get_or_insert(Accepts::Anything)),
                "tag" | "tags" => roles.tags.extend(words(value)),
                "interaction" | "interactions" => {
                    roles.kinds.extend(words(value).iter().filter_map(|word| kind_of(&fold(word))));
                }
                flag if flag.ends_with("able") || flag.starts_with("teleport") => {
                    roles.kinds.extend(kind_of(flag).filter(|_| is_on(value)));
                }
                _ => {}
            }
        }
        Ok(roles)
    }

    fn declare(&mut self, mut value: Value) -> Result<(), String> {
        // Blender's custom properties hold text more readily than objects.
        if let Some(parsed) = value.as_str().and_then(|text| serde_json::from_str(text).ok()) {
            value = parsed;
        }
        conform(&mut value, schemars::schema_for!(Declaration).as_value()).map_err(|mistake| mistake.message)?;
        let declaration: Declaration = serde_json::from_value(value).map_err(|error| error.to_string())?;
        if declaration.kinds.contains(&Kind::Socket) {
            return Err("a socket is declared by \"accepts\" on the receptacle, not in \"kinds\".".to_owned());
        }
        self.kinds.extend(declaration.kinds);
        declaration.accepts.into_iter().for_each(|words| self.accept(words));
        self.tags.extend(declaration.tags);
        self.needs = declaration.needs;
        self.conditions = declaration.conditions;
        Ok(())
    }

    fn accept(&mut self, words: Vec<String>) {
        self.accepts = Some(if words.iter().any(|word| word == "*") {
            Accepts::Anything
        } else {
            Accepts::Tagged(words.into_iter().map(|word| vec![word]).collect())
        });
    }
}

fn kind_of(word: &str) -> Option<Kind> {
    Some(match word {
        "select" | "selectable" | "click" | "clickable" => Kind::Select,
        "poke" | "pokeable" => Kind::Poke,
        "manipulate" | "grab" | "grabbable" | "draggable" => Kind::Manipulate,
        "fire" | "fireable" => Kind::Fire,
        "custom" => Kind::Custom,
        "teleport" | "teleportable" | "teleporttarget" => Kind::Teleport,
        _ => return None,
    })
}

/// Editors store a ticked box in all these ways.
fn is_on(value: &Value) -> bool {
    value == true || value.as_f64() == Some(1.0) || matches!(value.as_str().map(fold).as_deref(), Some("true" | "1"))
}

/// A list of words, or words with commas between.
fn words(value: &Value) -> Vec<String> {
    let listed = value.as_array().into_iter().flatten().filter_map(Value::as_str);
    let joined = value.as_str().into_iter().flat_map(|text| text.split(','));
    listed.chain(joined).map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

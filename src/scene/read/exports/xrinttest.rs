//! XRintTest's graph files, which hold names and no geometry.
//!
//! An entry's actions are either `"interaction": [[action, condition], ...]`, or `"interaction": "socket"`, or in
//! the older layout one `interaction_type` with a list in `condition`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::ids::Ids;
use crate::scene::description::{Description, FORMAT, SceneObject};
use crate::scene::flow::{Flow, Kind};
use crate::scene::read::conform::fold;
use crate::scene::read::error::quote;
use crate::scene::read::scene_json::with_grabs;
use crate::scene::read::{Document, MOST_ENTRIES, ReadError, choices, too_many};

const ACTIONS: [&str; 6] = ["grab", "trigger", "socket", "select", "move", "rotate"];

/// The key of an entry that is wrong, and how.
type Mistake = (&'static str, String);

pub fn read(document: &Document) -> Result<Description, ReadError> {
    let value = document.value()?;
    let entries = value.as_array().map_or(&[][..], Vec::as_slice);
    if entries.len() > MOST_ENTRIES {
        return Err(document.error(too_many("entries")));
    }
    let mut graph = Graph::default();
    for (index, entry) in entries.iter().enumerate() {
        graph.add(entry).map_err(|(key, message)| document.error_at(&[index.into(), key.into()], message))?;
    }
    Ok(Description { format: FORMAT, objects: graph.objects, flows: with_grabs(graph.flows), ..Description::default() })
}

#[derive(Default)]
struct Graph {
    objects: Vec<SceneObject>,
    flows: Vec<Flow>,
    ids: Ids,
    flow_ids: BTreeSet<String>,
    /// By name, the id of the last object called so.
    latest: BTreeMap<String, String>,
}

impl Graph {
    fn add(&mut self, entry: &Value) -> Result<(), Mistake> {
        let name = name(entry, "interactable")?;
        let kinds = kinds(entry)?;
        let mut object = self.find(name);
        // Every object is listed with its own grab, so a second grab belongs to a namesake.
        if kinds.contains(&Kind::Manipulate)
            && self.flow_ids.contains(&Flow::id_for(Kind::Manipulate, Some(&object), None))
        {
            object = self.introduce(name);
        }
        for kind in kinds {
            let target = if kind == Kind::Socket { Some(self.find(self::name(entry, "interactor")?)) } else { None };
            let flow = Flow::new(kind, Some(&object), target.as_deref());
            if self.flow_ids.insert(flow.id.clone()) {
                self.flows.push(flow);
            }
        }
        Ok(())
    }

    fn find(&mut self, name: &str) -> String {
        self.latest.get(name).cloned().unwrap_or_else(|| self.introduce(name))
    }

    fn introduce(&mut self, name: &str) -> String {
        let id = self.ids.next(name);
        self.objects.push(SceneObject { id: id.clone(), name: Some(name.to_owned()), ..SceneObject::default() });
        self.latest.insert(name.to_owned(), id.clone());
        id
    }
}

fn member<'entry>(entry: &'entry Value, key: &str) -> &'entry Value {
    let found = entry.as_object().into_iter().flatten().find(|(written, _)| fold(written) == fold(key));
    found.map_or(&Value::Null, |(_, value)| value)
}

fn name<'entry>(entry: &'entry Value, key: &'static str) -> Result<&'entry str, Mistake> {
    let mistake = || (key, format!("a list is read as an XRintTest graph, and this entry must name its \"{key}\"."));
    member(entry, key).as_str().filter(|name| !name.is_empty()).ok_or_else(mistake)
}

fn kinds(entry: &Value) -> Result<Vec<Kind>, Mistake> {
    let key = if member(entry, "interaction_type").is_null() { "interaction" } else { "interaction_type" };
    let kinds = match member(entry, key) {
        Value::Array(pairs) => pairs.iter().map(|pair| kind(pair.get(0).unwrap_or(pair), &pair[1])).collect(),
        action => kind(action, member(entry, "condition")).map(|kind| vec![kind]),
    };
    kinds.map_err(|message| (key, message))
}

/// `condition` is an action, an empty word, or a list of actions.
fn kind(action: &Value, condition: &Value) -> Result<Kind, String> {
    let conditions = condition.as_array().into_iter().flatten().chain([condition]).filter_map(Value::as_str);
    let conditions = conditions.filter(|word| !word.trim().is_empty()).map(known).collect::<Result<Vec<_>, _>>()?;
    let word = action.as_str().ok_or_else(|| format!("expected an action. {}", choices("", ACTIONS)))?;
    Ok(match known(word)? {
        "grab" => Kind::Manipulate,
        "socket" => Kind::Socket,
        "trigger" if conditions.contains(&"grab") => Kind::Fire,
        "trigger" | "select" => Kind::Select,
        _ => Kind::Custom,
    })
}

fn known(word: &str) -> Result<&'static str, String> {
    let action = ACTIONS.into_iter().find(|&action| action == fold(word));
    action.ok_or_else(|| format!("unknown action {}. {}", quote(word), choices(word, ACTIONS)))
}

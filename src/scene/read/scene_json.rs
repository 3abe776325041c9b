//! Reads `scene.json`, filling in what a hand-written one may leave out.

use std::collections::{BTreeMap, BTreeSet};

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::error::{ReadError, choices, quote};
use super::json::{Document, Step};
use super::{MOST_ENTRIES, MOST_METRES, too_many};
use crate::scene::description::{Description, FORMAT, SceneObject};
use crate::scene::flow::{Flow, Kind};

/// The text of `schemas/scene.schema.json`.
pub fn scene_schema() -> String {
    published_schema::<Description>("ghosthand scene")
}

/// The schema of a file that users edit: remarks are allowed, and misspelt keys are not.
pub fn published_schema<Contents: schemars::JsonSchema>(title: &str) -> String {
    let close = |schema: &mut Schema| {
        if schema.get("properties").is_some() {
            schema.insert("patternProperties".into(), json!({ "^([$_]|//|comment$)": true }));
            schema.insert("additionalProperties".into(), false.into());
        }
    };
    let generator = SchemaSettings::draft07().with_transform(RecursiveTransform(close)).into_generator();
    let mut schema = generator.into_root_schema_for::<Contents>();
    schema.insert("title".into(), title.into());
    format!("{:#}\n", schema.as_value())
}

pub fn read(document: &Document) -> Result<Description, ReadError> {
    document.check_format(FORMAT)?;
    let mut value = document.value()?;
    prepare(&mut value);
    let mut description: Description = document.read_value(value)?;
    if description.objects.len().max(description.flows.len()) > MOST_ENTRIES {
        return Err(document.error(too_many("objects or flows")));
    }
    check_objects(document, &description.objects)?;
    let renamed = name_flows(document, &mut description.flows)?;
    add_objects(document, &mut description)?;
    resolve_needs(document, &mut description.flows, &renamed)?;
    description.flows = with_grabs(description.flows);
    for object in description.objects.iter_mut().filter(|object| object.name.is_none() && object.shape.is_none()) {
        object.name = Some(name_in(&object.id).to_owned());
    }
    Ok(description)
}

/// Supplies a missing `format` or object id, and drops what `ghosthand graph --json` adds, so that it reads back.
fn prepare(value: &mut Value) {
    let Some(file) = value.as_object_mut() else { return };
    if !file.keys().any(|key| key.eq_ignore_ascii_case("format")) {
        file.insert("format".into(), FORMAT.into());
    }
    file.shift_remove("smells");
    for (key, list) in file {
        for entry in list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            if key == "flows" {
                entry.retain(|key, _| !matches!(key.as_str(), "origin" | "status" | "activatedAt"));
            } else if let Some(name) = entry.get("name").cloned()
                && !entry.keys().any(|key| key.eq_ignore_ascii_case("id"))
            {
                entry.insert("id".into(), name);
            }
        }
    }
}

/// `gear#2` is the second object called `gear`.
fn name_in(id: &str) -> &str {
    match id.rsplit_once('#') {
        Some((name, number)) if !name.is_empty() && number.parse::<u32>().is_ok() => name,
        _ => id,
    }
}

fn field(list: &str, index: usize, key: &str) -> Vec<Step> {
    vec![list.into(), index.into(), key.into()]
}

fn check_objects(document: &Document, objects: &[SceneObject]) -> Result<(), ReadError> {
    let mut seen = BTreeSet::new();
    for (index, object) in objects.iter().enumerate() {
        let fail = |key, message: String| Err(document.error_at(&field("objects", index, key), message));
        if object.id.is_empty() {
            return fail("id", "an id cannot be empty.".into());
        }
        if !seen.insert(&object.id) {
            let next = quote(&format!("{}#2", name_in(&object.id)));
            return fail(
                "id",
                format!("two objects have the id {}. Number namesakes, as in {next}.", quote(&object.id)),
            );
        }
        for (key, point, least) in [("position", object.position, -MOST_METRES), ("size", object.size, 0.0)] {
            if point.into_iter().flatten().any(|metres| !(least..=MOST_METRES).contains(&metres)) {
                return fail(key, format!("expected metres from {least} to {MOST_METRES}."));
            }
        }
    }
    Ok(())
}

/// Gives each flow the id that a run would give it, and returns the new id for each id that the file chose.
fn name_flows(document: &Document, flows: &mut [Flow]) -> Result<BTreeMap<String, String>, ReadError> {
    let mut seen = BTreeSet::new();
    let mut renamed = BTreeMap::new();
    for (index, flow) in flows.iter_mut().enumerate() {
        let fail = |key, message: String| Err(document.error_at(&field("flows", index, key), message));
        let kind = flow.kind;
        match (flow.object.as_deref(), flow.target.as_deref()) {
            (None, _) if !matches!(kind, Kind::Global | Kind::Teleport | Kind::Place) => {
                return fail("object", format!("a {kind} flow must name its \"object\"."));
            }
            (Some(""), _) => return fail("object", "an id cannot be empty.".into()),
            (_, None | Some("")) if kind == Kind::Socket => {
                return fail("target", "a socket flow must name its receptacle as \"target\".".into());
            }
            (_, None | Some("")) if kind == Kind::Use => {
                return fail("target", "a use flow must name what its object is used on as \"target\".".into());
            }
            (_, Some(_)) if !matches!(kind, Kind::Socket | Kind::Use) => {
                return fail("target", format!("only a socket or use flow has a target, and this is a {kind} flow."));
            }
            _ => {}
        }
        let written = flow.id.clone();
        if flow.object.is_some() || written.is_empty() {
            flow.id = Flow::id_for(kind, flow.object.as_deref(), flow.target.as_deref());
        }
        if !seen.insert(flow.id.clone()) {
            let remedy = if flow.object.is_some() { "Keep one" } else { "Give each its own \"id\"" };
            return fail("id", format!("the flow {} is listed twice. {remedy}.", quote(&flow.id)));
        }
        if !written.is_empty() && renamed.insert(written.clone(), flow.id.clone()).is_some() {
            return fail("id", format!("two flows have the id {}. Give each its own.", quote(&written)));
        }
    }
    Ok(renamed)
}

/// Lists the objects that are only mentioned, unless a mention looks like a slip of the pen.
fn add_objects(document: &Document, description: &mut Description) -> Result<(), ReadError> {
    let mut mentions = Vec::new();
    for (index, flow) in description.flows.iter().enumerate() {
        mentions.extend(flow.object.iter().map(|id| (id, field("flows", index, "object"))));
        mentions.extend(flow.target.iter().map(|id| (id, field("flows", index, "target"))));
    }
    for (index, object) in description.objects.iter().enumerate() {
        let accepted = object.accepts.iter().flatten().filter(|&id| id != "*");
        mentions.extend(accepted.map(|id| (id, field("objects", index, "accepts"))));
    }
    for area in description.teleport.iter() {
        mentions.extend(area.surfaces.iter().map(|id| (id, vec!["teleport".into(), "surfaces".into()])));
        mentions.extend(area.solids.iter().map(|id| (id, vec!["teleport".into(), "solids".into()])));
    }
    let listed = || description.objects.iter().map(|object| object.id.as_str());
    let mut known: BTreeSet<_> = listed().collect();
    let mut added = Vec::new();
    for (id, path) in mentions {
        if !known.insert(id) {
            continue;
        }
        // Each comparison is with every listed object, so a huge file is checked only at its start.
        let affordable = added.len() * description.objects.len() < MOST_ENTRIES;
        if id.is_empty() || (affordable && listed().any(|other| is_slip(id, other))) {
            let offer = choices(id, listed());
            let message = format!("unknown object {}. {offer} If it is another, add it to \"objects\".", quote(id));
            return Err(document.error_at(&path, message));
        }
        added.push(SceneObject { id: id.clone(), ..SceneObject::default() });
    }
    description.objects.extend(added);
    Ok(())
}

/// One wrong letter is a slip. Another number, as in `key1` and `key2`, is another object.
fn is_slip(written: &str, listed: &str) -> bool {
    let (written, listed) = (plain(written), plain(listed));
    if written.len() < 3 {
        return written == listed;
    }
    let digits = |id: &str| id.matches(char::is_numeric).collect::<String>();
    digits(&written) == digits(&listed) && strsim::osa_distance(&written, &listed) <= 1
}

/// An id without the differences that are hard to see: case, outer spaces, loose accents and full-width letters.
fn plain(id: &str) -> String {
    let narrow = |letter: char| match letter {
        '\u{300}'..='\u{36f}' => None,
        '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!')),
        _ => Some(letter),
    };
    // Comparing takes quadratic time, and ids that a run numbers differ at the end.
    id.trim().to_lowercase().chars().rev().filter_map(narrow).take(200).collect()
}

fn resolve_needs(document: &Document, flows: &mut [Flow], renamed: &BTreeMap<String, String>) -> Result<(), ReadError> {
    let ids: BTreeSet<_> = flows.iter().flat_map(|flow| flow.grab_id().into_iter().chain([flow.id.clone()])).collect();
    let resolve = |written: &str| {
        let lower_kind = || written.split_once(':').map(|(kind, rest)| format!("{}:{rest}", kind.to_lowercase()));
        renamed.get(written).or_else(|| ids.get(written)).or_else(|| ids.get(&lower_kind()?)).cloned()
    };
    for (index, flow) in flows.iter_mut().enumerate() {
        for (key, references) in [("needs", &mut flow.needs), ("while", &mut flow.conditions)] {
            for (place, reference) in references.iter_mut().enumerate() {
                *reference = resolve(reference).ok_or_else(|| {
                    let valid: BTreeSet<_> = ids.iter().chain(renamed.keys()).map(String::as_str).collect();
                    let message = format!("unknown flow {}. {}", quote(reference), choices(reference, valid));
                    document.error_at(&["flows".into(), index.into(), key.into(), place.into()], message)
                })?;
            }
        }
    }
    Ok(())
}

/// Puts the grab that a fire or socket flow implies before it, where the list lacks it.
pub fn with_grabs(flows: Vec<Flow>) -> Vec<Flow> {
    let mut ids: BTreeSet<_> = flows.iter().map(|flow| flow.id.clone()).collect();
    let mut complete = Vec::with_capacity(flows.len());
    for flow in flows {
        if flow.grab_id().is_some_and(|grab| ids.insert(grab)) {
            complete.push(Flow::new(Kind::Manipulate, flow.object.as_deref(), None));
        }
        complete.push(flow);
    }
    complete
}

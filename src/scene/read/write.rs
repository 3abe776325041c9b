//! Writes `scene.json` so that a change to one object or flow is a change to few lines.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::scene_json::with_grabs;
use crate::scene::description::Description;

/// What was learnt about a flow goes on lines of its own, below what the flow is.
const OWN_LINE: [&str; 7] = ["needs", "while", "recipe", "effects", "then", "shows", "hides"];

/// A wait for a flow that the description lacks is left out, since the file would be refused for it.
pub fn write_description(description: &Description) -> String {
    let mut description = description.clone();
    let ids: BTreeSet<_> = with_grabs(description.flows.clone()).into_iter().map(|flow| flow.id).collect();
    for flow in &mut description.flows {
        flow.needs.retain(|id| ids.contains(id));
        flow.conditions.retain(|id| ids.contains(id));
    }
    let value = serde_json::json!(description);
    let members = value.as_object().into_iter().flatten().map(|(key, member)| match member {
        Value::Array(items) if !items.is_empty() => {
            let lines: Vec<_> = items.iter().map(|item| item.as_object().map_or_else(|| inline(item), entry)).collect();
            format!("  \"{key}\": [\n    {}\n  ]", lines.join(",\n    "))
        }
        _ => format!("  \"{key}\": {}", inline(member)),
    });
    format!("{{\n{}\n}}\n", members.collect::<Vec<_>>().join(",\n"))
}

fn entry(object: &Map<String, Value>) -> String {
    let (below, first): (Vec<_>, Vec<_>) = object.iter().partition(|(key, _)| OWN_LINE.contains(&key.as_str()));
    let first = first.into_iter().map(member).collect::<Vec<_>>().join(", ");
    let lines: Vec<_> = std::iter::once(first).chain(below.into_iter().map(listed)).collect();
    format!("{{ {} }}", lines.join(",\n      "))
}

/// Each effect has a line of its own, so that a changed value is one changed line.
fn listed((key, value): (&String, &Value)) -> String {
    fn rows(value: &Value, indent: &str) -> String {
        let Some(items) =
            value.as_array().filter(|items| items.len() > 1 || items.first().is_some_and(Value::is_array))
        else {
            return inline(value);
        };
        let deeper = format!("{indent}  ");
        let rows: Vec<_> = items.iter().map(|item| format!("{deeper}{}", rows(item, &deeper))).collect();
        format!("[\n{}\n{indent}]", rows.join(",\n"))
    }
    if matches!(key.as_str(), "effects" | "then") {
        format!("\"{key}\": {}", rows(value, "      "))
    } else {
        member((key, value))
    }
}

fn member((key, value): (&String, &Value)) -> String {
    format!("\"{key}\": {}", inline(value))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(object) => format!("{{ {} }}", object.iter().map(member).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

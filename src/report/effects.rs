//! Effects and their values in words: what was seen, and how that differs from what was promised.

use super::text::{coordinates, name};
use crate::scene::effect::{Change, Effect, Value};
use crate::scene::flow::{Flow, Kind};
use crate::scene::point::vector;

const PRESSES: [&str; 5] = ["", " a second time", " a third time", " a fourth time", " a fifth time"];

/// A way through the world, such as "1.00 m along +x".
fn way(from: &Value, to: &Value) -> Option<String> {
    let shift = vector(to.at?) - vector(from.at?);
    let axis = shift.abs().max_position();
    let sign = if shift[axis] < 0.0 { "-" } else { "+" };
    Some(format!("{:.2} m along {sign}{}", shift.length(), ["x", "y", "z"][axis]))
}

/// The parts of `to` that `like` has too, such as "“3”" or "#00ff00".
fn parts(from: &Value, to: &Value, like: &Value) -> Vec<String> {
    fn part<T>(own: &Option<T>, like: &Option<T>, words: impl Fn(&T) -> String) -> Option<String> {
        own.as_ref().filter(|_| like.is_some()).map(words)
    }
    let angle = from.rotation().zip(to.rotation()).map(|(from, to)| from.angle_between(to).to_degrees());
    let parts = [
        part(&to.text, &like.text, |text| format!("“{}”", name(text))),
        part(&to.texture, &like.texture, |file| format!("the picture {}", name(file))),
        part(&to.colour, &like.colour, |colour| name(colour)),
        part(&to.glow, &like.glow, |glow| format!("a glow of {}", name(glow))),
        part(&to.opacity, &like.opacity, |opacity| format!("an opacity of {opacity}")),
        part(&to.parent, &like.parent, |parent| format!("“{}”", name(parent))),
        part(&to.at, &like.at, |&at| way(from, to).unwrap_or_else(|| format!("to {}", coordinates(at)))),
        part(&to.turn, &like.turn, |[x, y, z]| match angle {
            Some(angle) => format!("by {angle:.0}° to ({x}°, {y}°, {z}°)"),
            None => format!("to ({x}°, {y}°, {z}°)"),
        }),
        part(&to.size, &like.size, |[x, y, z]| format!("to a size of {x} × {y} × {z} m")),
    ];
    parts.into_iter().flatten().collect()
}

fn values(effect: &Effect) -> (Value, Value) {
    (effect.from.as_deref().cloned().unwrap_or_default(), effect.to.as_deref().cloned().unwrap_or_default())
}

fn subject(effect: &Effect) -> String {
    if effect.change == Change::Viewer { "the player".to_owned() } else { format!("“{}”", name(&effect.object)) }
}

/// What was seen, such as "“lamp” turned #00ff00".
pub fn seen(effect: &Effect) -> String {
    let ((from, to), object) = (values(effect), subject(effect));
    let changed =
        if effect.from.is_some() { to.differing_from(&from) } else { Value { size: None, turn: None, ..to.clone() } };
    let parts = parts(&from, &to, &changed).join(" and ");
    let words = match (effect.change, parts.is_empty()) {
        (Change::Transform | Change::Viewer, _) => format!("{object} moved {parts}"),
        (Change::Parent, true) => format!("{object} changed parent"),
        (Change::Parent, false) => format!("{object} went under {parts}"),
        (Change::Material, true) => format!("{object} changed its look"),
        (Change::Content, true) => format!("{object} changed its text, texture or shape"),
        (Change::Material | Change::Content, false) => format!("{object} changed to {parts}"),
        (Change::Visibility, _) => format!(
            "{object} was {}",
            to.visible.map_or("shown or hidden", |shown| if shown { "shown" } else { "hidden" })
        ),
        (Change::Spawn, _) => format!(
            "{object} appeared{}",
            to.count.filter(|&count| count > 1).map(|count| format!(" {count} times")).unwrap_or_default()
        ),
        (Change::Removal, _) => format!("{object} was removed"),
        (Change::Sound, _) => "a sound played".to_owned(),
        (Change::Haptic, _) => "the controller vibrated".to_owned(),
        (Change::LeftVr, _) => "the session ended".to_owned(),
    };
    format!(
        "{}{}",
        words.trim_end(),
        if effect.passing && !matches!(effect.change, Change::Sound | Change::Haptic) { " for a moment" } else { "" }
    )
}

/// What is promised, to follow "should": such as "set “total” to “3”".
pub fn promised(effect: &Effect) -> String {
    let ((from, to), object) = (values(effect), subject(effect));
    let parts = parts(&from, &to, &to).join(" and ");
    let words = match (effect.change, parts.is_empty()) {
        (Change::Transform | Change::Viewer, _) => {
            format!("{} {object} {parts}", if to.at.is_none() && to.turn.is_some() { "turn" } else { "move" })
        }
        (Change::Parent, true) => format!("give {object} another parent"),
        (Change::Parent, false) => format!("put {object} under {parts}"),
        (Change::Material, true) => format!("change the look of {object}"),
        (Change::Content, true) => format!("change the text, texture or shape of {object}"),
        (Change::Material | Change::Content, false) => format!("set {object} to {parts}"),
        (Change::Visibility, _) => {
            format!("{} {object}", to.visible.map_or("show or hide", |shown| if shown { "show" } else { "hide" }))
        }
        (Change::Spawn, _) => format!("make {}{object}", to.count.map(|count| format!("{count} ")).unwrap_or_default()),
        (Change::Removal, _) => format!("remove {object}"),
        (Change::Sound, _) => format!("play the sound {object}"),
        (Change::Haptic, _) => "vibrate the controller".to_owned(),
        (Change::LeftVr, _) => "end the session".to_owned(),
    };
    words.trim_end().to_owned()
}

/// `state` counts the presses before this one.
fn doing(flow: &Flow, label: Option<&str>, state: usize) -> String {
    let object = format!("“{}”", name(label.or(flow.object.as_deref()).unwrap_or_default()));
    let again = PRESSES.get(state).unwrap_or(&" again");
    match flow.kind {
        Kind::Select | Kind::Teleport => format!("Pressing {object}{again}"),
        Kind::Poke => format!("Touching {object}{again}"),
        Kind::Fire => format!("Firing {object}{again}"),
        Kind::Custom | Kind::Manipulate => format!("Moving {object}{}", if state > 0 { " back" } else { "" }),
        Kind::Socket => format!("Putting {object} in “{}”", name(flow.target.as_deref().unwrap_or_default())),
        Kind::Use => format!("Using {object} on “{}”{again}", name(flow.target.as_deref().unwrap_or_default())),
        Kind::Place => format!("Placing something{again}"),
        Kind::Global => format!("Using {}{again}", flow.recipe.unwrap_or_default().approach.button_in_words()),
    }
}

pub fn reversal(flow: &Flow, label: Option<&str>, state: usize, wanted: &Effect) -> String {
    let (doing, object) = (doing(flow, label, state), name(&wanted.object));
    format!("{doing} should change “{object}” by the same step each time, but it takes that step backwards.")
}

/// Such as "Pressing “Add” should set “total” to “3”, but it reads “2”."
pub fn mismatch(flow: &Flow, label: Option<&str>, state: usize, wanted: &Effect, instead: Option<&Effect>) -> String {
    let fact = match instead.map(|seen| (seen, values(seen))) {
        None if matches!(wanted.change, Change::Sound | Change::Haptic | Change::Spawn | Change::LeftVr) => {
            "that does not happen".to_owned()
        }
        None => "it stays as it was".to_owned(),
        Some((seen, _)) if seen.passing && seen.change != Change::Spawn => "that is undone at once".to_owned(),
        Some((seen, (from, to))) => match (seen.change, parts(&from, &to, &values(wanted).1).join(" and ")) {
            (Change::Spawn, _) => format!("it makes {}", to.count.unwrap_or(0)),
            (_, parts) if parts.is_empty() => self::seen(seen),
            (Change::Transform | Change::Viewer, parts) => format!("it goes {parts}"),
            (_, parts) if to.text.is_some() => format!("it reads {parts}"),
            (_, parts) => format!("it gets {parts}"),
        },
    };
    format!("{} should {}, but {fact}.", doing(flow, label, state), promised(wanted))
}

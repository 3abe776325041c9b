//! A-Frame HTML, as written: no script is run and no model is loaded.

use std::collections::{BTreeMap, BTreeSet};

use glam::{EulerRot, Mat4, Quat, Vec3};

use super::bounds::Bounds;
use super::markup::{Element, Page, property, read_page, selector_parts};
use super::primitives;
use super::roles::{Accepts, Roles};
use super::tree::{Node, Tree};
use crate::scene::description::Description;
use crate::scene::flow::Kind;
use crate::scene::read::ReadError;

/// These and everything in them are no objects of the scene.
const APART_TAGS: [&str; 8] =
    ["a-assets", "a-mixin", "template", "a-sky", "a-videosphere", "a-camera", "a-cursor", "a-animation"];
const PLAYER_COMPONENTS: [&str; 9] = [
    "camera",
    "cursor",
    "super-hands",
    "laser-controls",
    "hand-controls",
    "hand-tracking-controls",
    "hand-tracking-grab-controls",
    "oculus-touch-controls",
    "meta-touch-controls",
];
/// Components, and with `a-` tags, that draw something of a size that the page does not give.
const UNSIZED: [&str; 5] = ["gltf-model", "obj-model", "text", "link", "curvedimage"];
const PRESS_EVENTS: [&str; 3] = ["click", "mousedown", "mouseup"];
/// Where well-known components name the event that sets them off.
const EVENT_PROPERTIES: [(&str, &str); 4] =
    [("animation", "startEvents"), ("event-set", "_event"), ("sound", "on"), ("proxy-event", "event")];
const MOST_MIXINS: usize = 32;

pub fn read(file_name: &str, html: &str) -> Result<Description, ReadError> {
    tree(html).and_then(|tree| tree.describe(Some("aframe"))).map_err(|message| ReadError::new(file_name, message))
}

fn tree(html: &str) -> Result<Tree, String> {
    let Page { elements, scripts } = read_page(html)?;
    let mixins: BTreeMap<_, _> = (elements.iter().filter(|element| element.tag == "a-mixin"))
        .filter_map(|mixin| Some((mixin.attributes.get("id")?.as_str(), mixin)))
        .collect();
    let entities: Vec<_> = elements.iter().map(|element| Entity::new(element, &mixins)).collect();
    let click_components = click_components(&scripts);
    let floors: BTreeSet<_> = entities.iter().flat_map(Entity::teleport_floors).collect();
    let mut tree = Tree::default();
    let mut apart = Vec::new();
    for (element, entity) in elements.iter().zip(&entities) {
        // The scene's own components, such as a mouse cursor, say nothing about its objects.
        let is_apart = element.parent.is_some_and(|parent| apart[parent] || entity.is_apart());
        apart.push(is_apart);
        let mut node =
            if is_apart || element.parent.is_none() { Node::default() } else { entity.node(&click_components) };
        if floors.iter().any(|parts| parts.iter().all(|part| node.roles.tags.contains(part))) {
            node.roles.kinds.insert(Kind::Teleport);
        }
        tree.push(Node { parent: element.parent, ..node })?;
    }
    Ok(tree)
}

/// The components that the page's own scripts register, and that listen for a click on their element.
fn click_components(scripts: &str) -> BTreeSet<String> {
    let plain = scripts.replace(['"', '`'], "'").replace(char::is_whitespace, "");
    let listens = |code: &str| {
        // `panel` and `label` end in the same letters.
        code.match_indices("el.addEventListener('click'")
            .any(|(start, _)| !code[..start].ends_with(char::is_alphanumeric))
            || code.contains("events:{click")
    };
    let definitions = plain.split("registerComponent('").skip(1).filter_map(|rest| rest.split_once('\''));
    definitions.filter(|(_, code)| listens(code)).map(|(name, _)| name.to_lowercase()).collect()
}

/// An element together with its mixins.
struct Entity<'page> {
    tag: &'page str,
    /// The element's own attributes, then each mixin's, strongest first.
    layers: Vec<&'page BTreeMap<String, String>>,
}

impl<'page> Entity<'page> {
    fn new(element: &'page Element, mixins: &BTreeMap<&str, &'page Element>) -> Self {
        let mut layers = Vec::new();
        let mut waiting = vec![element];
        while let Some(next) = waiting.pop().filter(|_| layers.len() <= MOST_MIXINS) {
            layers.push(&next.attributes);
            let named = next.attributes.get("mixin").into_iter().flat_map(|ids| ids.split_whitespace());
            waiting.extend(named.filter_map(|id| mixins.get(id)).take(MOST_MIXINS));
        }
        Self { tag: &element.tag, layers }
    }

    /// Ids and classes do not come from mixins.
    fn own(&self, name: &str) -> &'page str {
        self.layers[0].get(name).map_or("", |value| value.trim())
    }

    fn attribute(&self, name: &str) -> Option<&'page str> {
        self.layers.iter().find_map(|layer| layer.get(name)).map(|value| value.trim())
    }

    fn property(&self, component: &str, name: &str) -> Option<&'page str> {
        self.layers.iter().find_map(|layer| property(layer.get(component)?, name))
    }

    /// Each attribute's whole name, its component, and the instance after `__`, if any.
    fn components(&self) -> impl Iterator<Item = (&'page str, &'page str, &'page str)> {
        self.layers.iter().flat_map(|layer| layer.keys()).map(|name| {
            let (component, instance) = name.split_once("__").unwrap_or((name, ""));
            (name.as_str(), component, instance)
        })
    }

    fn has(&self, wanted: &str) -> bool {
        self.tag.strip_prefix("a-") == Some(wanted) || self.components().any(|(_, component, _)| component == wanted)
    }

    fn is_apart(&self) -> bool {
        APART_TAGS.contains(&self.tag) || PLAYER_COMPONENTS.iter().any(|component| self.has(component))
    }

    fn teleport_floors(&self) -> Vec<Vec<String>> {
        let selectors = ["blink-controls", "teleport-controls"].map(|name| self.property(name, "collisionEntities"));
        selectors.into_iter().flatten().filter_map(selector_parts).flatten().collect()
    }

    fn node(&self, click_components: &BTreeSet<String>) -> Node {
        let angles = coordinates(self.attribute("rotation"), Vec3::ZERO).map(f32::to_radians);
        let bounds = self.bounds();
        Node {
            name: self.own("id").to_owned(),
            parent: None,
            parent_from_node: Mat4::from_scale_rotation_translation(
                coordinates(self.attribute("scale"), Vec3::ONE),
                Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z),
                coordinates(self.attribute("position"), Vec3::ZERO),
            ),
            drawn: bounds.is_some() || UNSIZED.iter().any(|component| self.has(component)),
            bounds,
            hidden: self.attribute("visible") == Some("false"),
            rigid: self.has("dynamic-body"),
            roles: self.roles(click_components),
        }
    }

    fn roles(&self, click_components: &BTreeSet<String>) -> Roles {
        let mut tags = BTreeSet::from([self.tag.to_owned(), format!("#{}", self.own("id"))]);
        tags.extend(self.own("class").split_whitespace().map(|class| format!(".{class}")));
        tags.extend(self.layers[0].keys().map(|name| format!("[{name}]")));
        let grabbable = self.has("grabbable") || tags.contains(".grabbable");
        // What can be grabbed is often marked clickable only so that the ray sees it.
        let marked_clickable = !grabbable && (self.has("clickable") || tags.contains(".clickable"));
        let selectable = marked_clickable || self.answers_press(click_components);
        Roles {
            kinds: grabbable
                .then_some(Kind::Manipulate)
                .into_iter()
                .chain(selectable.then_some(Kind::Select))
                .collect(),
            accepts: self.accepts(),
            tags,
            undroppable: !self.has("draggable") && !self.has("drag-droppable"),
            ..Roles::default()
        }
    }

    fn answers_press(&self, click_components: &BTreeSet<String>) -> bool {
        let is_press = |events: &str| events.split(',').any(|event| PRESS_EVENTS.contains(&event.trim()));
        self.has("link")
            || self.components().any(|(name, component, instance)| {
                let event_property = EVENT_PROPERTIES.iter().find(|(known, _)| *known == component);
                let events = event_property.and_then(|(_, key)| self.property(name, key));
                events.or((component == "event-set").then_some(instance)).is_some_and(is_press)
                    || name.strip_prefix("on").is_some_and(is_press)
                    || click_components.contains(component)
            })
    }

    /// super-hands' `droppable` takes anything unless it has a selector.
    fn accepts(&self) -> Option<Accepts> {
        let mut alternatives = None;
        for (name, ..) in self.components().filter(|&(_, component, _)| component == "droppable") {
            match self.property(name, "accepts").unwrap_or_default() {
                "" | "*" => return Some(Accepts::Anything),
                selector => alternatives.get_or_insert_with(Vec::new).extend(selector_parts(selector)?),
            }
        }
        alternatives.map(Accepts::Tagged)
    }

    /// A primitive's tag gives `geometry`'s properties as attributes: `radius-top` for `radiusTop`.
    fn geometry(&self, name: &str) -> Option<&'page str> {
        let mut attributes = self.layers.iter().copied().flatten().filter(|_| self.tag != "a-entity");
        let mapped = attributes.find(|(attribute, _)| attribute.replace('-', "").eq_ignore_ascii_case(name));
        mapped.map(|(_, value)| value.trim()).or(self.property("geometry", name))
    }

    fn bounds(&self) -> Option<Bounds> {
        let shape = match (self.property("geometry", "primitive"), self.tag) {
            (Some(primitive), _) => primitive.to_lowercase(),
            (None, "a-image" | "a-video") => "plane".to_owned(),
            (None, "a-entity") => self.attribute("geometry").map(|_| "box".to_owned())?,
            (None, tag) => tag.strip_prefix("a-")?.replace('-', ""),
        };
        let length = |name: &str| self.geometry(name).and_then(|text| text.parse::<f32>().ok());
        if shape == "triangle" {
            let corners = [("vertexA", 0.0, 0.5), ("vertexB", -0.5, -0.5), ("vertexC", 0.5, -0.5)];
            let corner = |(name, x, y)| Bounds::at(coordinates(self.geometry(name), Vec3::new(x, y, 0.0)));
            return corners.into_iter().map(corner).reduce(Bounds::union);
        }
        primitives::bounds(&shape, |name| match name {
            // A-Frame doubles this radius on its way to three.js.
            "tube" => Some(2.0 * length("radiusTubular").unwrap_or(0.2)),
            "outerRadius" => length("radiusOuter").or(Some(1.2)),
            "radiusBottom" => (shape == "cone").then(|| length("radiusBottom").unwrap_or(1.0)),
            "radiusTop" => length("radiusTop").filter(|_| shape == "cone"),
            _ => length(name),
        })
    }
}

/// `1 2 3`, where what is left out keeps its default.
fn coordinates(text: Option<&str>, default: Vec3) -> Vec3 {
    let mut vector = default;
    for (axis, word) in text.unwrap_or_default().split_whitespace().take(3).enumerate() {
        vector[axis] = word.trim_end_matches([',', ';']).parse().unwrap_or(default[axis]);
    }
    vector
}

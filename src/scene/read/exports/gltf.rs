//! glTF and GLB. Accessors state their bounds, so the JSON is enough and no buffer is opened.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::bounds::{BOX_VERTICES, Bounds, number, vector};
use super::primitives;
use super::roles::Roles;
use super::tree::{Node, Tree};
use crate::scene::description::Description;
use crate::scene::flow::Kind;
use crate::scene::read::{Document, ReadError, Step};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    scene: usize,
    scenes: Vec<Scene>,
    nodes: Vec<FileNode>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileNode {
    name: Option<String>,
    children: Vec<usize>,
    mesh: Option<usize>,
    matrix: Option<[f32; 16]>,
    translation: [f32; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    extensions: Value,
    extras: Value,
}

#[derive(Deserialize)]
struct Header {
    asset: Value,
}

/// The JSON inside a GLB file.
pub fn json_chunk<'file>(file_name: &str, bytes: &'file [u8]) -> Result<&'file [u8], ReadError> {
    let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?));
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(ReadError::new(file_name, format!("this is GLB version {version}. Export it as glTF 2.0.")));
    }
    (bytes.get(16..).and_then(|chunk| chunk.strip_prefix(b"JSON")))
        .and_then(|chunk| chunk.get(..word(12)? as usize))
        .ok_or_else(|| ReadError::new(file_name, "this GLB file is cut off or damaged. Export it again."))
}

pub fn read(document: &Document) -> Result<Description, ReadError> {
    let version = &document.parse::<Header>()?.asset["version"];
    if !version.to_string().trim_matches('"').starts_with('2') {
        let message = format!("only glTF 2 is read, and this says {version}. Export it as glTF 2.0.");
        return Err(document.error_at(&["asset".into(), "version".into()], message));
    }
    let file: File = document.parse()?;
    file.check_indices().map_err(|(path, message)| document.error_at(&path, message))?;
    file.tree().and_then(|tree| tree.describe(None)).map_err(|message| document.error(message))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

impl File {
    fn check_indices(&self) -> Result<(), (Vec<Step>, String)> {
        let check = |indices: &[usize], what: &str, count: usize, (list, place, key): (&str, usize, &str)| {
            indices.iter().find(|&&index| index >= count).map_or(Ok(()), |index| {
                let message = format!("there is no {what} {index}: the file has {count}, counted from 0.");
                Err((vec![list.into(), place.into(), key.into()], message))
            })
        };
        for (place, node) in self.nodes.iter().enumerate() {
            check(&node.children, "node", self.nodes.len(), ("nodes", place, "children"))?;
            check(node.mesh.as_slice(), "mesh", self.meshes.len(), ("nodes", place, "mesh"))?;
        }
        (self.scenes.iter().enumerate())
            .try_for_each(|(place, scene)| check(&scene.nodes, "node", self.nodes.len(), ("scenes", place, "nodes")))
    }

    fn tree(&self) -> Result<Tree, String> {
        let mesh_bounds: Vec<_> = self.meshes.iter().map(|mesh| self.mesh_bounds(mesh)).collect();
        let mut tree = Tree::default();
        for node in &self.nodes {
            let mesh = node.mesh.map_or(&Value::Null, |mesh| &self.meshes[mesh]);
            let name = node.name.as_deref().or(mesh["name"].as_str()).unwrap_or_default();
            let physics = &node.extensions["KHR_physics_rigid_bodies"];
            tree.push(Node {
                name: name.to_owned(),
                parent: None,
                parent_from_node: node.transform(),
                drawn: node.mesh.is_some(),
                bounds: node.mesh.map_or_else(|| self.shape_bounds(physics), |mesh| mesh_bounds[mesh]),
                hidden: node.extensions["KHR_node_visibility"]["visible"] == false,
                rigid: physics["motion"].is_object(),
                roles: Roles::from_properties(
                    name,
                    if node.extras.is_null() { &mesh["extras"] } else { &node.extras },
                )?,
            })?;
        }
        for (parent, node) in self.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| tree.nodes[child].parent = Some(parent));
        }
        for selected in self.selected() {
            tree.nodes[selected].roles.kinds.insert(Kind::Select);
        }
        if let Some(scene) = self.scenes.get(self.scene) {
            // Other scenes' nodes are in the same list, and so are meshes that only give a collider its shape.
            let shown = self.with_descendants(scene.nodes.clone());
            for (_, node) in tree.nodes.iter_mut().enumerate().filter(|(index, _)| !shown.contains(index)) {
                *node = Node::default();
            }
        }
        Ok(tree)
    }

    fn with_descendants(&self, mut waiting: Vec<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(node) = waiting.pop() {
            if found.insert(node) {
                waiting.extend(&self.nodes[node].children);
            }
        }
        found
    }

    /// The nodes that answer to being selected.
    fn selected(&self) -> BTreeSet<usize> {
        let marked = |selectable: bool| {
            let says = |node: &FileNode| node.extensions["KHR_node_selectability"]["selectable"] == selectable;
            (0..self.nodes.len()).filter(|&node| says(&self.nodes[node])).collect::<Vec<_>>()
        };
        let interactivity = &self.extensions["KHR_interactivity"];
        if interactivity.is_null() {
            // With no behaviour in the file, the mark is all that there is to go by.
            return &BTreeSet::from_iter(marked(true)) - &self.with_descendants(marked(false));
        }
        // Drafts of the extension had one graph, and named each node's operation in place.
        let graph = interactivity["graphs"].get(index(&interactivity["graph"]).unwrap_or(0)).unwrap_or(interactivity);
        let operation = |step: &Value| {
            let declared = index(&step["declaration"]).map(|declaration| &graph["declarations"][declaration]["op"]);
            declared.unwrap_or(&step["type"]).as_str().unwrap_or_default().to_owned()
        };
        let handlers = list(&graph["nodes"]).filter(|step| operation(step).ends_with("/onSelect"));
        let handled = handlers.filter_map(|step| index(setting(step, "nodeIndex")));
        let handled: BTreeSet<_> = handled.filter(|&node| node < self.nodes.len()).collect();
        let switches_selectability = list(&graph["nodes"])
            .any(|step| setting(step, "pointer").as_str().is_some_and(|pointer| pointer.ends_with("/selectable")));
        if switches_selectability { handled } else { &handled - &self.with_descendants(marked(false)) }
    }

    fn mesh_bounds(&self, mesh: &Value) -> Option<Bounds> {
        let of_primitive = |primitive: &Value| {
            let accessor = self.accessors.get(index(&primitive["attributes"]["POSITION"])?)?;
            // Quantised positions state their bounds as the integers that are stored.
            let unit = match accessor["componentType"].as_u64().filter(|_| accessor["normalized"] == true) {
                Some(5120) => f32::from(i8::MAX),
                Some(5121) => f32::from(u8::MAX),
                Some(5122) => f32::from(i16::MAX),
                Some(5123) => f32::from(u16::MAX),
                _ => 1.0,
            };
            let filled = accessor["count"].as_u64().is_some_and(|vertices| vertices <= BOX_VERTICES);
            Some(Bounds { min: vector(&accessor["min"])? / unit, max: vector(&accessor["max"])? / unit, filled })
        };
        list(&mesh["primitives"]).filter_map(of_primitive).reduce(Bounds::union)
    }

    /// The bounds of a collider or trigger, for a node that has no mesh. Drafts name the shapes' extension in two ways.
    fn shape_bounds(&self, physics: &Value) -> Option<Bounds> {
        let volume = physics.get("collider").or(physics.get("trigger"))?;
        let shapes = self.extensions.get("KHR_implicit_shapes").or(self.extensions.get("KHR_collision_shapes"))?;
        let shape = &shapes["shapes"][index(&volume.get("geometry").unwrap_or(volume)["shape"])?];
        match shape["type"].as_str()? {
            "box" => Some(Bounds::centred(vector(&shape["box"]["size"]).unwrap_or(Vec3::ONE))),
            kind @ ("sphere" | "cylinder" | "capsule") => primitives::bounds(kind, |name| match name {
                "radius" => number(&shape[kind][name]).or(number(&shape[kind]["radiusBottom"])).or(Some(0.5)),
                _ => number(&shape[kind][name]),
            }),
            _ => None,
        }
    }
}

/// A value from a behaviour node's configuration, which is an object, or in drafts a list.
fn setting<'step>(step: &'step Value, name: &str) -> &'step Value {
    let configuration = &step["configuration"];
    let value = &list(configuration).find(|entry| entry["id"] == name).unwrap_or(&configuration[name])["value"];
    value.get(0).unwrap_or(value)
}

impl FileNode {
    fn transform(&self) -> Mat4 {
        self.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
            Mat4::from_scale_rotation_translation(
                self.scale.map_or(Vec3::ONE, Vec3::from_array),
                self.rotation.map_or(Quat::IDENTITY, Quat::from_array),
                Vec3::from_array(self.translation),
            )
        })
    }
}

//! three.js Object JSON, as `toJSON` writes it, and the editor's project files, which wrap it.

use std::collections::BTreeMap;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::bounds::{Bounds, Vertices, matrix, number, numbers, vector};
use super::primitives;
use super::roles::Roles;
use super::tree::{Node, Tree};
use crate::scene::description::Description;
use crate::scene::read::{Document, FORMATS, ReadError};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    /// In the editor's files.
    scene: Option<Box<File>>,
    geometries: Vec<Geometry>,
    object: Value,
    /// In the file of a lone geometry.
    data: Option<Data>,
}

#[derive(Deserialize)]
struct Geometry {
    data: Option<Data>,
    #[serde(flatten)]
    parameters: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data {
    attributes: Attributes,
    /// Before `BufferGeometry`.
    vertices: Vertices,
    bounding_sphere: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attributes {
    position: Attribute,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    array: Vertices,
    normalized: bool,
}

pub fn read(document: &Document) -> Result<Description, ReadError> {
    let mut file: File = document.parse()?;
    if let Some(scene) = file.scene {
        file = *scene;
    }
    let tree = if file.object.is_object() {
        file.tree()
    } else if let Some(data) = file.data {
        Ok(Tree { nodes: vec![Node { drawn: true, bounds: data.bounds(), ..Node::default() }] })
    } else {
        Err(format!("it has no \"object\". In the three.js editor, export the scene or an object. {FORMATS}"))
    };
    tree.and_then(|tree| tree.describe(Some("three"))).map_err(|message| document.error(message))
}

impl File {
    fn tree(&self) -> Result<Tree, String> {
        let geometries: BTreeMap<_, _> =
            self.geometries.iter().map(|geometry| (geometry.parameters["uuid"].as_str(), geometry.bounds())).collect();
        let mut tree = Tree::default();
        let mut waiting = vec![(&self.object, None)];
        while let Some((object, parent)) = waiting.pop() {
            let name = object["name"].as_str().unwrap_or_default();
            let geometry = object["geometry"].as_str();
            let node = Node {
                name: name.to_owned(),
                parent,
                parent_from_node: transform(object),
                drawn: geometry.is_some(),
                bounds: geometry.and_then(|_| *geometries.get(&geometry)?),
                hidden: object["visible"] == false,
                rigid: false,
                roles: Roles::from_properties(name, &object["userData"])?,
            };
            let index = match object["instanceMatrix"]["array"].as_array() {
                Some(matrices) => push_instances(&mut tree, node, matrices, object["count"].as_u64())?,
                None => tree.push(node)?,
            };
            let children = object["children"].as_array().into_iter().flatten();
            waiting.extend(children.rev().map(|child| (child, Some(index))));
        }
        Ok(tree)
    }
}

/// Each instance is an object. Returns the node that holds them.
fn push_instances(tree: &mut Tree, mesh: Node, matrices: &[Value], count: Option<u64>) -> Result<usize, String> {
    let holder = tree.push(Node { drawn: false, bounds: None, roles: Roles::default(), ..mesh.clone() })?;
    for (columns, _) in matrices.chunks_exact(16).zip(0..count.unwrap_or(u64::MAX)) {
        let parent_from_node = matrix(&columns.into()).unwrap_or_default();
        tree.push(Node { parent: Some(holder), parent_from_node, ..mesh.clone() })?;
    }
    Ok(holder)
}

fn transform(object: &Value) -> Mat4 {
    matrix(&object["matrix"]).unwrap_or_else(|| {
        let angles = vector(&object["rotation"]).unwrap_or_default();
        let turned = Quat::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z);
        Mat4::from_scale_rotation_translation(
            vector(&object["scale"]).unwrap_or(Vec3::ONE),
            numbers(&object["quaternion"]).map_or(turned, Quat::from_array),
            vector(&object["position"]).unwrap_or_default(),
        )
    })
}

impl Geometry {
    fn bounds(&self) -> Option<Bounds> {
        if let Some(data) = &self.data {
            return data.bounds();
        }
        let kind = self.parameters["type"].as_str()?.to_lowercase();
        match kind.trim_end_matches("geometry").trim_end_matches("buffer") {
            "lathe" => self.parameters["points"].as_array()?.iter().filter_map(lathe_ring).reduce(Bounds::union),
            shape => primitives::bounds(shape, |name| number(&self.parameters[name])),
        }
    }
}

fn lathe_ring(point: &Value) -> Option<Bounds> {
    let (radius, y) = (number(&point["x"])?.abs(), number(&point["y"])?);
    Some(Bounds::between(Vec3::new(-radius, y, -radius), Vec3::new(radius, y, radius)))
}

impl Data {
    /// Interleaved and quantised positions are not decoded; their bounding sphere stands in.
    fn bounds(&self) -> Option<Bounds> {
        let position = &self.attributes.position;
        position.array.0.filter(|_| !position.normalized).or(self.vertices.0).or_else(|| {
            let (centre, radius) = (vector(&self.bounding_sphere["center"])?, number(&self.bounding_sphere["radius"])?);
            Some(Bounds::between(centre - radius, centre + radius))
        })
    }
}

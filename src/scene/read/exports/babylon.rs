//! `.babylon` files. Positions stay in the scene's own handedness, as a run reports them.

use std::collections::BTreeMap;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::bounds::{Bounds, Vertices, matrix, number, numbers, vector};
use super::roles::Roles;
use super::tree::{Node, Tree};
use crate::scene::description::Description;
use crate::scene::flow::Kind;
use crate::scene::read::{Document, ReadError};

/// The triggers that a controller's press sets off.
const PICK_TRIGGERS: [&str; 5] =
    ["OnPickTrigger", "OnLeftPickTrigger", "OnPickDownTrigger", "OnPickUpTrigger", "OnLongPressTrigger"];

/// Exporters write null for what is empty, hence the options.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    meshes: Option<Vec<Entry>>,
    transform_nodes: Option<Vec<Entry>>,
    geometries: Option<BTreeMap<String, Option<Vec<Entry>>>>,
}

/// A mesh, a transform node or a geometry. The long lists are named so that they stay out of `fields`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    positions: Vertices,
    #[serde(rename = "normals")]
    _normals: Option<IgnoredAny>,
    #[serde(rename = "indices")]
    _indices: Option<IgnoredAny>,
    #[serde(rename = "uvs")]
    _uvs: Option<IgnoredAny>,
    #[serde(flatten)]
    fields: Value,
}

pub fn read(document: &Document) -> Result<Description, ReadError> {
    let file: File = document.parse()?;
    file.tree().and_then(|tree| tree.describe(Some("babylon"))).map_err(|message| document.error(message))
}

/// Things by their `uniqueId` and their `id`. Older files have only the second, which need not be unique.
struct Index<T>(BTreeMap<String, T>);

impl<T: Copy> Index<T> {
    fn insert(&mut self, fields: &Value, thing: T) {
        for key in [&fields["uniqueId"], &fields["id"]].into_iter().filter(|key| !key.is_null()) {
            self.0.entry(key.to_string()).or_insert(thing);
        }
    }

    fn get(&self, key: &Value) -> Option<T> {
        self.0.get(&key.to_string()).copied()
    }
}

impl File {
    fn tree(&self) -> Result<Tree, String> {
        let mut geometries = Index(BTreeMap::new());
        for (kind, list) in self.geometries.iter().flatten() {
            list.iter().flatten().for_each(|geometry| geometries.insert(&geometry.fields, geometry.bounds(kind)));
        }
        let mut tree = Tree::default();
        let mut nodes = Index(BTreeMap::new());
        let mut sources = Vec::new();
        for entry in self.transform_nodes.iter().chain(&self.meshes).flatten() {
            let fields = &entry.fields;
            let shared = geometries.get(&fields["geometryUniqueId"]).or(geometries.get(&fields["geometryId"]));
            let bounds = entry.bounds("").or(shared.flatten());
            nodes.insert(fields, tree.nodes.len());
            // A mesh's instances come right after it, which is how `parentInstanceIndex` finds them.
            for each in std::iter::once(fields).chain(fields["instances"].as_array().into_iter().flatten()) {
                tree.push(node(each, bounds, bounds.is_some() || shared.is_some())?)?;
                sources.push(each);
            }
        }
        for (node, fields) in tree.nodes.iter_mut().zip(&sources) {
            let instance = fields["parentInstanceIndex"].as_u64().map_or(0, |index| (index as usize).saturating_add(1));
            let parent = nodes.get(&fields["parentId"]).map(|mesh| mesh.saturating_add(instance));
            node.parent = parent.filter(|&parent| parent < sources.len());
        }
        Ok(tree)
    }
}

fn node(fields: &Value, bounds: Option<Bounds>, has_geometry: bool) -> Result<Node, String> {
    let name = fields["name"].as_str().unwrap_or_default();
    let mut roles = Roles::from_properties(name, &fields["metadata"])?;
    // A mesh that came from glTF keeps its extras here.
    if !roles.is_interactive() {
        roles = Roles::from_properties(name, &fields["metadata"]["gltf"]["extras"])?;
    }
    // Unlike `isEnabled`, this does not pass to children.
    let visible = fields["isVisible"] != false;
    let pickable = visible && fields["pickable"] != false && fields["isPickable"] != false;
    let mut triggers = fields["actions"]["children"].as_array().into_iter().flatten();
    if pickable && triggers.any(|trigger| PICK_TRIGGERS.iter().any(|&pick| trigger["name"] == pick)) {
        roles.kinds.insert(Kind::Select);
    }
    Ok(Node {
        name: name.to_owned(),
        parent: None,
        parent_from_node: transform(fields),
        drawn: has_geometry && visible && fields["infiniteDistance"] != true,
        bounds: bounds.filter(|_| visible),
        hidden: fields["isEnabled"] == false,
        rigid: number(&fields["physicsMass"]).is_some_and(|mass| mass > 0.0),
        roles,
    })
}

fn transform(fields: &Value) -> Mat4 {
    let angles = vector(&fields["rotation"]).unwrap_or_default();
    let turned = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    let rotation = numbers(&fields["rotationQuaternion"]).map_or(turned, Quat::from_array);
    let scale = vector(&fields["scaling"]).unwrap_or(Vec3::ONE);
    let turn_and_scale = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::ZERO);
    let about_pivot = match (matrix(&fields["localMatrix"]), matrix(&fields["pivotMatrix"])) {
        (Some(first), _) => turn_and_scale * first,
        (None, Some(pivot)) => pivot.inverse() * turn_and_scale * pivot,
        (None, None) => turn_and_scale,
    };
    Mat4::from_translation(vector(&fields["position"]).unwrap_or_default()) * about_pivot
}

impl Entry {
    /// `kind` is the list of `geometries` that it is in; early releases kept primitives there as parameters.
    fn bounds(&self, kind: &str) -> Option<Bounds> {
        let length = |name: &str| number(&self.fields[name]);
        let size = match kind {
            "boxes" => Vec3::splat(length("size")?),
            "spheres" => Vec3::splat(length("diameter")?),
            "planes" => Vec3::new(1.0, 1.0, 0.0) * length("size")?,
            "grounds" => Vec3::new(length("width")?, 0.0, length("height")?),
            _ => {
                // Vertices that load later leave their box behind.
                let corner = |name: &str| vector(&self.fields[name]);
                let stated = || Some(Bounds::between(corner("boundingBoxMinimum")?, corner("boundingBoxMaximum")?));
                return self.positions.0.or_else(stated);
            }
        };
        Some(Bounds::centred(size))
    }
}

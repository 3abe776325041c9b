// Skinned meshes, where their bones have put them.
import type { SkinnedMesh, Vector3 } from "three";
import type { Reading, Shape, Triangles } from "../../scene/adapter.ts";
import { mixNumber } from "../../scene/hash.ts";
import { measure } from "../../scene/shapes.ts";
import { trianglesOf } from "./geometry.ts";

/** Skinning in script is slow, so bounds come from about this many vertices, at most once in this many frames. */
const SAMPLES = 300;
const REST_FRAMES = 12;
/** A shape is kept until a side has moved by this share of its diagonal, since the core indexes each new one. */
const TOLERANCE = 0.03;

type Skin = SkinnedMesh & { boneTransform?: SkinnedMesh["applyBoneTransform"] };

/** Before r116 a ray, too, meets the mesh as it was modelled. */
const transformOf = (mesh: Skin) => mesh.applyBoneTransform ?? mesh.boneTransform;

function posed(mesh: Skin, step: number): Float32Array {
  const { position } = mesh.geometry.attributes;
  const positions = new Float32Array(3 * Math.ceil(position.count / step));
  const point: Vector3 = mesh.up.clone();
  const transform: (vertex: number, point: Vector3) => unknown = transformOf(mesh);
  for (let vertex = 0; vertex < position.count; vertex += step) {
    transform.call(mesh, vertex, point.fromBufferAttribute(position, vertex));
    point.toArray(positions, (3 * vertex) / step);
  }
  return positions;
}

function shapeOf(mesh: Skin): Shape | undefined {
  const vertices = mesh.geometry.attributes.position.count;
  const sampled = measure(() => ({ positions: posed(mesh, Math.ceil(vertices / SAMPLES)) }));
  const triangles = (): Triangles => ({ ...trianglesOf(mesh.geometry), positions: posed(mesh, 1) });
  return sampled && { ...sampled, vertices, triangles };
}

function isNear(one: Shape, other: Shape): boolean {
  const slack = TOLERANCE * Math.hypot(...one.max.map((high, axis) => high - one.min[axis]));
  return [0, 1, 2].every(
    (axis) => Math.abs(one.min[axis] - other.min[axis]) <= slack && Math.abs(one.max[axis] - other.max[axis]) <= slack,
  );
}

export class Skins {
  private known = new WeakMap<Skin, { content: number; shape: Shape | undefined; rest: number }>();

  /** `reading` is the mesh's as it was modelled. Bending it is a change of content. */
  read(mesh: Skin, reading: Reading): void {
    const { skeleton, geometry } = mesh;
    if (!skeleton || !reading.shape || !geometry.attributes?.skinIndex?.array || !geometry.attributes.skinWeight?.array)
      return;
    // An engine leaves a hole for a bone that a file lacks.
    if (!skeleton.bones.every(Boolean)) return;
    let { content } = reading;
    for (const { position, quaternion, scale } of skeleton.bones) {
      content = mixNumber(mixNumber(mixNumber(content, quaternion.x), quaternion.y), quaternion.z);
      content = mixNumber(mixNumber(mixNumber(mixNumber(content, position.x), position.y), position.z), scale.y);
    }
    reading.content = content;
    // Stored files know a nameless object by its size and place, which were those of the model.
    if (!transformOf(mesh) || !mesh.name) return;
    let known = this.known.get(mesh);
    if (!known || (known.rest-- <= 0 && known.content !== content)) {
      const fresh = shapeOf(mesh);
      const shape = known?.shape && fresh && isNear(known.shape, fresh) ? known.shape : fresh;
      this.known.set(mesh, (known = { content, shape, rest: REST_FRAMES }));
    }
    reading.shape = known.shape ?? reading.shape;
  }
}

// Reads three.js's geometries.
import type { BufferAttribute, BufferGeometry, InstancedMesh, InterleavedBufferAttribute } from "three";
import type { Triangles } from "../../scene/adapter.ts";
import { mix } from "../../scene/hash.ts";
import type { InstanceData } from "../../scene/instances.ts";

type Attribute = BufferAttribute | InterleavedBufferAttribute;

export function versionOf(attribute: Attribute | undefined): number {
  if (!attribute) return 0;
  return (attribute as BufferAttribute).version ?? (attribute as InterleavedBufferAttribute).data.version;
}

/** Changes when the vertices that are drawn may have. */
export function revisionOf(attributes: BufferGeometry["attributes"], drawRange: BufferGeometry["drawRange"]): number {
  const position = attributes.position as (Attribute & { id?: number }) | undefined;
  if (!position) return 0;
  const hash = mix(mix(mix(1, versionOf(position)), position.count), position.id ?? 0);
  return mix(mix(hash, drawRange.start), drawRange.count === Infinity ? -1 : drawRange.count);
}

export function trianglesOf({ attributes, index, drawRange }: BufferGeometry): Triangles | undefined {
  const position = attributes.position as Attribute | undefined;
  // An app may drop its copy of the vertices once they are uploaded.
  if (!position?.array) return undefined;
  const end = Math.min(drawRange.start + drawRange.count, (index ?? position).count);
  const [first, last] = index ? [0, position.count] : [drawRange.start, end];
  const positions = new Float32Array(3 * Math.max(0, last - first));
  for (let vertex = first, at = 0; vertex < last; vertex++) {
    positions[at++] = position.getX(vertex);
    positions[at++] = position.getY(vertex);
    positions[at++] = position.itemSize > 2 ? position.getZ(vertex) : 0;
  }
  return index?.array
    ? { positions, indices: Uint32Array.from(index.array.subarray(drawRange.start, end)) }
    : { positions };
}

export function instancesOf({ count, instanceMatrix, instanceColor }: InstancedMesh): InstanceData {
  return { count, matrices: instanceMatrix.array, colours: instanceColor?.array, numbersPerColour: 3 };
}

const KINDS = new Map<string, string>();

/** `BoxGeometry` and `BoxBufferGeometry` are a `box`. */
export function kindOf({ type }: BufferGeometry): string {
  if (!KINDS.has(type)) KINDS.set(type, type.replace(/(Instanced)?(Buffer)?Geometry$/, "").toLowerCase() || "mesh");
  return KINDS.get(type)!;
}

// `THREE.Geometry`, the list of vertices and faces that three.js had until r125.
import type { Color, Vector3 } from "three";
import type { Triangles } from "../../scene/adapter.ts";
import { mix, mixColour, mixNumber } from "../../scene/hash.ts";

const SAMPLES = 8;

export interface FaceGeometry {
  vertices: Vector3[];
  faces: { a: number; b: number; c: number; color: Color }[];
}

export const hasFaces = (geometry: object): geometry is FaceGeometry =>
  (geometry as { isGeometry?: boolean }).isGeometry === true;

/** It keeps no version, and its flags are reset only when it is in view, so a few of its vertices stand for all. */
export function revisionOfFaces({ vertices, faces }: FaceGeometry): number {
  let hash = mix(mix(1, vertices.length), faces.length);
  for (let at = 0; at < vertices.length; at += Math.ceil(vertices.length / SAMPLES)) {
    const { x, y, z } = vertices[at];
    hash = mixNumber(mixNumber(mixNumber(hash, x), y), z);
  }
  return hash;
}

export function mixFaceColours(hash: number, { faces }: FaceGeometry): number {
  for (let at = 0; at < faces.length; at += Math.ceil(faces.length / SAMPLES)) hash = mixColour(hash, faces[at].color);
  return hash;
}

export const trianglesOfFaces = ({ vertices, faces }: FaceGeometry): Triangles => ({
  positions: Float32Array.from(vertices.flatMap(({ x, y, z }) => [x, y, z])),
  indices: Uint32Array.from(faces.flatMap(({ a, b, c }) => [a, b, c])),
});

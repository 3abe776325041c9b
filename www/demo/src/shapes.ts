import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Mesh,
  MeshStandardMaterial,
  type Vector3Tuple,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export const BENCH_TOP = 0.9;

export const PAINTS = {
  wood: { color: 0x9a6238, roughness: 0.75 },
  darkWood: { color: 0x5e3522, roughness: 0.7 },
  brass: { color: 0xf0b84a, roughness: 0.35, metalness: 0.45 },
  iron: { color: 0x3d4660, roughness: 0.5, metalness: 0.3 },
  red: { color: 0xd9382e, roughness: 0.45 },
  teal: { color: 0x1f8f8a, roughness: 0.5 },
  white: { color: 0xf1e9dc, roughness: 0.6 },
  stone: { color: 0x8d8798, roughness: 0.95, flatShading: true },
  rock: { color: 0x33304f, roughness: 1, flatShading: true },
};

export function box(width: number, height: number, depth: number): BufferGeometry {
  return new BoxGeometry(width, height, depth);
}

export function rod(radius: number, length: number, topRadius = radius): BufferGeometry {
  return new CylinderGeometry(topRadius, radius, length, 20);
}

/** One mesh from several pieces, to keep the draw calls few. */
export function model(
  name: string,
  paint: keyof typeof PAINTS,
  position: Vector3Tuple,
  pieces: BufferGeometry[],
): Mesh<BufferGeometry, MeshStandardMaterial> {
  const mesh = new Mesh(mergeGeometries(pieces), new MeshStandardMaterial(PAINTS[paint]));
  mesh.name = name;
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

// What an engine's adapter provides. It reports what is there, and never plans or judges.
import type { Hand, Look, Role } from "../../../pkg/protocol.d.ts";

/** 16 numbers, column-major. */
export type Matrix = ArrayLike<number>;

export const FLAG = { present: 1, visible: 2, aimedAt: 4, avatar: 8, intangible: 16, canvas: 32 };

export interface Triangles {
  positions: Float32Array;
  indices?: Uint32Array;
}

/** A geometry with fixed bounds. Nodes that share the object share the core's copy of it. */
export interface Shape {
  min: [number, number, number];
  max: [number, number, number];
  vertices: number;
  triangles(): Triangles | undefined;
  /** The core's number for it, once it has one. */
  id?: number;
}

/** A node as it is in this frame. Adapters fill in one such object again and again. */
export interface Reading {
  /** To the engine's world coordinates. */
  matrix: Matrix;
  /** Any of `visible`, `aimedAt`, `intangible` and `canvas`. */
  flags: number;
  shape: Shape | undefined;
  /** A hash of colours, opacity and the like. */
  material: number;
  /** A hash of textures, text and the geometry's revision. */
  content: number;
}

export interface Declared<Node> {
  role: Role;
  by: string;
  accepts?: Node[];
  spots?: [number, number, number][];
}

export interface Description<Node> {
  name: string;
  kind: string;
  declares: Declared<Node>[];
}

/** Takes a node after its parent, and returns its handle. The scene itself comes first, with no parent. */
export type Report<Node> = (node: Node, parent: number | undefined, reading: Reading) => number;

export interface Ray {
  origin: { x: number; y: number; z: number };
  direction: { x: number; y: number; z: number };
}

export interface Adapter<Node extends object = object> {
  readonly engine: string;
  readonly version: string | undefined;
  /** Reports every node of the scene that is shown. Called once a frame, after the app's. */
  walk(report: Report<Node>): void;
  /** Asked at first sight and then twice a second. */
  describe(node: Node): Description<Node>;
  /** Asked only when the core wants it. Whatever changes it must change the node's `material` or `content` too. */
  look(node: Node): Look;
  /** Whether the engine or toolkit made the node to show the player. Asked at first sight only. */
  isAvatar(node: Node): boolean;
  /** From the app's reference space to the world: the rig, and any mirror. */
  worldFromReference(): Matrix | undefined;
  /** The `XRReferenceSpace` that the engine places its camera in, where the app may also use others. */
  referenceSpace?(): unknown;
  /** The ray that the app casts from a hand, in the world, where it may differ from the target ray. */
  pointer?(hand: Hand): Ray | undefined;
  hasGazeCursor?(): boolean;
  /** Those of the engine's own events, on its lasting objects. */
  countListeners?(): number;
}

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const newReading = (): Reading => ({ matrix: IDENTITY, flags: 0, shape: undefined, material: 0, content: 0 });

/** By its methods, since it may be offscreen or from another frame. */
export const isCanvas = (source: unknown): boolean => (source as HTMLCanvasElement | null)?.getContext !== undefined;

const SKY_METRES = 20;

/** Whether a mesh that is seen from inside is large enough, in every direction, to be a sky and no room. */
export function isSky({ shape, matrix }: Reading): boolean {
  if (!shape) return false;
  for (let axis = 0; axis < 3; axis++) {
    const scale = Math.hypot(matrix[4 * axis], matrix[4 * axis + 1], matrix[4 * axis + 2]);
    if (!((shape.max[axis] - shape.min[axis]) * scale > SKY_METRES)) return false;
  }
  return true;
}

const sharedRay: Ray = { origin: { x: 0, y: 0, z: 0 }, direction: { x: 0, y: 0, z: 0 } };

/** The ray from a matrix's origin along its z axis, or against it for a `sign` of -1. It is good until the next call. */
export function rayAlongZ(matrix: Matrix, sign: number): Ray {
  const { origin, direction } = sharedRay;
  origin.x = matrix[12];
  origin.y = matrix[13];
  origin.z = matrix[14];
  direction.x = sign * matrix[8];
  direction.y = sign * matrix[9];
  direction.z = sign * matrix[10];
  return sharedRay;
}

// The part of Wonderland Engine's API, from 1.0 on, that the adapter reads.

export interface Mesh {
  vertexCount: number;
  indexData: ArrayLike<number> | null;
  attribute(kind: number): { get(index: number, out: Float32Array): Float32Array } | null;
}

export interface Material {
  color?: ArrayLike<number>;
  diffuseColor?: ArrayLike<number>;
  albedoColor?: ArrayLike<number>;
  diffuseTexture?: object | null;
  flatTexture?: object | null;
}

export interface Component {
  type: string;
  active: boolean;
  object: Object3D;
  mesh?: Mesh | null;
  material?: Material | null;
  text?: string;
  /** Left, bottom, right and top of a text. It is there from 1.2. */
  getBoundingBox?(): Float32Array;
}

export interface Object3D {
  name: string;
  parent: Object3D | null;
  children: Object3D[];
  getComponents(): Component[];
  getPositionWorld(out: Float32Array): Float32Array;
  getRotationWorld(out: Float32Array): Float32Array;
  getScalingWorld(out: Float32Array): Float32Array;
}

export interface Engine {
  runtimeVersion?: { major: number; minor: number; patch: number };
  scene: { children: Object3D[]; activeViews: Component[] };
  xr: { currentReferenceSpace: unknown } | null;
}

// The vertices of a draw. A range of one buffer is one mesh, whichever program draws it.
import type { Shape, Triangles } from "../../scene/adapter.ts";
import { mix, mixNumbers } from "../../scene/hash.ts";
import { Shapes } from "../../scene/shapes.ts";
import { type Attribute, type BufferCopy, GL } from "./state.ts";
import type { Draw } from "./tap.ts";

/** Up to this many numbers, a mesh that is uploaded again is told from one that has changed. */
const MOST_HASHED = 3000;

const half = (bits: number) => {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits & 0x8000 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
};

/** For each type: its bytes, how to read it, and what a normalised value is divided by. */
const TYPES: Record<number, [number, (view: DataView, at: number) => number, number]> = {
  [GL.FLOAT]: [4, (view, at) => view.getFloat32(at, true), 1],
  [GL.HALF_FLOAT]: [2, (view, at) => half(view.getUint16(at, true)), 1],
  [GL.BYTE]: [1, (view, at) => view.getInt8(at), 127],
  [GL.UNSIGNED_BYTE]: [1, (view, at) => view.getUint8(at), 255],
  [GL.SHORT]: [2, (view, at) => view.getInt16(at, true), 32767],
  [GL.UNSIGNED_SHORT]: [2, (view, at) => view.getUint16(at, true), 65535],
  [GL.UNSIGNED_INT]: [4, (view, at) => view.getUint32(at, true), 1],
};

export class Mesh {
  /** Lines and points are seen, and not touched. */
  readonly isSolid: boolean;
  private content = { revision: -1, hash: 0 };

  constructor(
    private readonly position: Attribute,
    private readonly elements: BufferCopy | undefined,
    private readonly draw: Draw,
  ) {
    this.isSolid = draw.mode >= GL.TRIANGLES;
  }

  private get revision(): number {
    return this.position.buffer!.revision + (this.elements?.revision ?? 0);
  }

  get shape(): Shape | undefined {
    return shapes.get(this, this.revision);
  }

  /** The same triangles, of vertices that lie elsewhere. */
  isTwinOf({ elements, draw }: Mesh): boolean {
    return (
      elements !== undefined &&
      elements === this.elements &&
      draw.first === this.draw.first &&
      draw.count === this.draw.count
    );
  }

  /** It changes when the vertices do. */
  get hash(): number {
    if (this.content.revision !== this.revision && 3 * this.draw.count <= MOST_HASHED) {
      this.content = { revision: this.revision, hash: mixNumbers(0, this.triangles()?.positions ?? []) };
    }
    return this.content.hash;
  }

  /** Only the vertices that the draw uses, since many meshes may share one buffer. */
  triangles(): Triangles | undefined {
    const { buffer, size, type, normalized, stride, offset } = this.position;
    if (!TYPES[type]) return undefined;
    const [[bytes, read, scale], view] = [TYPES[type], new DataView(buffer!.bytes.buffer)];
    const [places, positions, corners] = [new Map<number, number>(), [] as number[], [] as number[]];
    for (const vertex of this.vertices()) {
      const at = offset + vertex * (stride || size * bytes);
      if (at + size * bytes > view.byteLength) return undefined;
      if (!places.has(vertex)) {
        places.set(vertex, places.size);
        for (let axis = 0; axis < 3; axis++)
          positions.push(axis < size ? read(view, at + axis * bytes) / (normalized ? scale : 1) : 0);
      }
      corners.push(places.get(vertex)!);
    }
    return { positions: Float32Array.from(positions), indices: Uint32Array.from(this.asList(corners)) };
  }

  private vertices(): number[] {
    const { first, count, type } = this.draw;
    if (type === undefined) return Array.from({ length: count }, (_, index) => first + index);
    const [[bytes, read], view] = [TYPES[type], new DataView(this.elements!.bytes.buffer)];
    const length = first + count * bytes <= view.byteLength ? count : 0;
    return Array.from({ length }, (_, index) => read(view, first + index * bytes));
  }

  private asList(corners: number[]): number[] {
    const { mode } = this.draw;
    if (mode <= GL.TRIANGLES) return this.isSolid ? corners : [];
    return corners
      .slice(2)
      .flatMap((last, index) => [corners[mode === GL.TRIANGLE_FAN ? 0 : index], corners[index + 1], last]);
  }
}

const shapes = new Shapes<Mesh>((mesh) => mesh.triangles());

export class Meshes {
  private known = new WeakMap<BufferCopy, Map<number, Mesh>>();

  get(position: Attribute, elements: BufferCopy | undefined, draw: Draw): Mesh | undefined {
    const { buffer } = position;
    const indices = draw.type === undefined ? undefined : elements;
    if (!buffer || (draw.type !== undefined && !(indices && TYPES[draw.type]))) return undefined;
    const ranges = this.known.get(buffer) ?? this.known.set(buffer, new Map()).get(buffer)!;
    const key = mix(mix(mix(mix(mix(0, position.offset), indices?.id ?? 0), draw.first), draw.count), draw.mode);
    return ranges.get(key) ?? ranges.set(key, new Mesh({ ...position }, indices, draw)).get(key);
  }
}

// What a WebGL context has been told, as far as it decides what a draw shows. WebGL 1 lets none of it be read back.
import type { Drawn } from "../../drawing/canvas/sheet.ts";
import { mixNumbers } from "../../scene/hash.ts";

export type Context = WebGL2RenderingContext;
export const GL = WebGL2RenderingContext;

/** Enough for the matrices of a few hundred instances. */
const MOST_UNIFORM_NUMBERS = 4096;
/** A look goes by this many of a uniform's numbers. */
export const MOST_HASHED = 16;

let buffers = 0;

export class BufferCopy {
  readonly id = ++buffers;
  bytes = new Uint8Array(0);
  floats = new Float32Array(0);
  revision = 0;

  allocate(length: number): void {
    this.revision++;
    if (length === this.bytes.length) return;
    this.bytes = new Uint8Array(length);
    this.floats = new Float32Array(this.bytes.buffer, 0, length >> 2);
  }

  write(offset: number, bytes: Uint8Array): void {
    this.revision++;
    if (offset >= 0 && offset + bytes.length <= this.bytes.length) this.bytes.set(bytes, offset);
  }
}

export class Attribute {
  buffer: BufferCopy | undefined;
  size = 4;
  type: number = GL.FLOAT;
  normalized = false;
  stride = 0;
  offset = 0;
  enabled = false;
  divisor = 0;
}

export class VertexArray {
  elements: BufferCopy | undefined;
  private attributes: Attribute[] = [];

  attribute(location: number): Attribute {
    return (this.attributes[location] ??= new Attribute());
  }
}

export class Uniform {
  values = new Float32Array(MOST_HASHED);
  private known: number | undefined;

  write(at: number, source: ArrayLike<number>, from: number, count: number): void {
    const end = Math.min(at + count, MOST_UNIFORM_NUMBERS);
    if (end > this.values.length) {
      const larger = new Float32Array(end);
      larger.set(this.values);
      this.values = larger;
    }
    for (let index = at; index < end; index++) this.values[index] = source[from + index - at];
    this.known = undefined;
  }

  get hash(): number {
    return (this.known ??= mixNumbers(0, this.values, 0, MOST_HASHED));
  }
}

/** One linking of a program. */
export class Linked {
  /** The binding point of each uniform block that has been given one. */
  readonly bindings: number[] = [];
  private uniforms = new Map<string, Uniform>();

  constructor(
    readonly handle: WebGLProgram,
    readonly vertexSource: string,
  ) {}

  /** An array goes by its name without an index. */
  uniform(name: string): Uniform {
    return this.uniforms.get(name) ?? this.uniforms.set(name, new Uniform()).get(name)!;
  }
}

export interface Picture {
  hash: number;
  /** For a 2D canvas, as of its last upload. */
  drawn?: Drawn;
}

export class State {
  readonly ownArray = new VertexArray();
  vertexArray = this.ownArray;
  /** By target, but for the elements, which belong to the vertex array. */
  readonly bound = new Map<number, BufferCopy | undefined>();
  readonly blocks: { buffer: BufferCopy | undefined; offset: number }[] = [];
  /** The 2D texture of each unit. */
  readonly pictures: (Picture | undefined)[] = [];
  unit = 0;
  program: Linked | undefined;
  framebuffer: WebGLFramebuffer | null = null;
  /** A hash of the viewport, or 0 while that is empty. */
  viewport = 1;

  constructor(readonly context: Context) {}

  buffer(target: number): BufferCopy | undefined {
    return target === GL.ELEMENT_ARRAY_BUFFER ? this.vertexArray.elements : this.bound.get(target);
  }
}

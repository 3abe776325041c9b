// Listens in on every WebGL call that bears on what is drawn, until it is known that nobody needs that.
import { drawnOn } from "../../drawing/canvas/sheet.ts";
import { type Method, wrap } from "../../native.ts";
import { mix, mixText, serialOf } from "../../scene/hash.ts";
import { BufferCopy, type Context, GL, Linked, type Picture, State, type Uniform, VertexArray } from "./state.ts";

export interface Draw {
  mode: number;
  /** The first vertex, or with a `type` the offset of the first index in bytes. */
  first: number;
  count: number;
  type?: number;
  instances: number;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each listener has the parameters of its method
type Listener = (state: State, ...parameters: any[]) => void;
type Numbers = ArrayLike<number>;

/** Makes a value for each key the first time that it is asked for. */
function registry<Value>(make: (key: object) => Value): (key: object | null | undefined) => Value | undefined {
  const values = new WeakMap<object, Value>();
  return (key) => (key ? (values.get(key) ?? values.set(key, make(key)).get(key)) : undefined);
}

/** `from` and `length` count elements, as WebGL 2 does. */
function bytesOf(data: ArrayBuffer | ArrayBufferView, from = 0, length = 0): Uint8Array {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  const size = (data as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  return new Uint8Array(data.buffer, data.byteOffset + from * size, length * size || data.byteLength - from * size);
}

export class Tap {
  /** Called for each draw, while the state is as that draw has it. */
  onDraw: ((state: State, draw: Draw) => void) | undefined;
  /** The page has linked a program, and so means to draw. */
  hasPrograms = false;
  private isOn = true;
  private undoings: (() => void)[] = [];
  private stateOf = registry((context) => new State(context as Context));
  private bufferOf = registry(() => new BufferCopy());
  private arrayOf = registry(() => new VertexArray());
  private pictureOf = registry<Picture>((texture) => ({ hash: serialOf(texture) }));
  private programs = new WeakMap<object, Linked>();
  private locations = new WeakMap<object, { uniform: Uniform; index: number }>();

  /** Make it before the app's scripts run, and after whatever keeps calls from the GPU. */
  constructor() {
    const listeners = { ...this.buffers(), ...this.shaders(), ...this.uniforms(), ...this.textures(), ...this.draws() };
    for (const prototype of [WebGLRenderingContext.prototype, GL.prototype]) {
      for (const [name, listener] of Object.entries(listeners)) this.listen(prototype, name, listener);
      this.replace(prototype, "getUniformLocation", (original) => this.noteLocations(original));
      this.replace(prototype, "getExtension", (original) => this.tapExtensions(original, listeners));
    }
  }

  /** Takes itself out of every call, and forgets what it has heard. */
  remove(): void {
    this.isOn = false;
    for (const undo of this.undoings.splice(0)) undo();
    this.stateOf = this.bufferOf = this.arrayOf = this.pictureOf = () => undefined;
    this.programs = new WeakMap();
    this.locations = new WeakMap();
  }

  private replace(owner: object, name: string, make: (original: Method<object>) => Method<object>): void {
    const methods = owner as Record<string, unknown>;
    const original = methods[name];
    wrap(owner, name, make);
    const own = methods[name];
    // The app may have wrapped it since.
    this.undoings.push(() => methods[name] === own && wrap(owner, name, () => original as Method<object>));
  }

  /** An extension's methods are called on the extension, so it is told its `context`. */
  private listen(owner: object, name: string, listener: Listener, context?: object): void {
    const hear = (receiver: object, parameters: unknown[]) => {
      try {
        if (this.isOn) listener(this.stateOf(context ?? receiver)!, ...parameters);
      } catch {
        // WebGL answers a bad call with an error code, and so the app must get no throw from here.
      }
    };
    this.replace(
      owner,
      name,
      (original) =>
        function (...parameters) {
          hear(this, parameters);
          return original.apply(this, parameters);
        },
    );
  }

  private noteLocations(original: Method<object>): Method<object> {
    const note = (location: object, program: object, name: string) => {
      const [, base, index] = /^(.*?)(?:\[(\d+)\])?$/.exec(name)!;
      const uniform = this.programs.get(program)?.uniform(base);
      if (uniform) this.locations.set(location, { uniform, index: Number(index ?? 0) });
    };
    return function (program, name) {
      const location = original.call(this, program, name);
      if (location) note(location, program, String(name));
      return location;
    };
  }

  /** WebGL 1 has vertex arrays and instances by extensions, whose methods are those of WebGL 2 with a suffix. */
  private tapExtensions(original: Method<object>, listeners: Record<string, Listener>): Method<object> {
    const tapped = new WeakSet<object>();
    const tap = (extension: object, context: object) => {
      for (const name of this.isOn && !tapped.has(extension) ? Object.keys(Object.getPrototypeOf(extension)) : []) {
        const listener = listeners[name.replace(/(OES|ANGLE|WEBGL)$/, "")];
        if (listener) this.listen(extension, name, listener, context);
      }
      tapped.add(extension);
    };
    return function (name) {
      const extension = original.call(this, name);
      if (extension) tap(extension, this);
      return extension;
    };
  }

  private buffers(): Record<string, Listener> {
    const bind: Listener = (state, target, buffer) => {
      if (target === GL.ELEMENT_ARRAY_BUFFER) state.vertexArray.elements = this.bufferOf(buffer);
      else state.bound.set(target, this.bufferOf(buffer));
    };
    const bindBlock: Listener = (state, target, index, buffer, offset = 0) => {
      bind(state, target, buffer);
      if (target === GL.UNIFORM_BUFFER) state.blocks[index] = { buffer: this.bufferOf(buffer), offset };
    };
    return {
      bindBuffer: bind,
      bindBufferBase: bindBlock,
      bindBufferRange: bindBlock,
      bufferData(state, target, data, _usage, from, length) {
        const bytes = typeof data === "number" ? undefined : bytesOf(data, from, length);
        state.buffer(target)?.allocate(bytes?.length ?? data);
        if (bytes) state.buffer(target)?.write(0, bytes);
      },
      bufferSubData: (state, target, at, data, from, length) =>
        state.buffer(target)?.write(at, bytesOf(data, from, length)),
      bindVertexArray: (state, array) => (state.vertexArray = this.arrayOf(array) ?? state.ownArray),
      vertexAttribPointer(state, location, size, type, normalized, stride, offset) {
        const buffer = state.buffer(GL.ARRAY_BUFFER);
        Object.assign(state.vertexArray.attribute(location), { buffer, size, type, normalized, stride, offset });
      },
      enableVertexAttribArray: (state, location) => (state.vertexArray.attribute(location).enabled = true),
      disableVertexAttribArray: (state, location) => (state.vertexArray.attribute(location).enabled = false),
      vertexAttribDivisor: (state, location, divisor) => (state.vertexArray.attribute(location).divisor = divisor),
    };
  }

  private shaders(): Record<string, Listener> {
    return {
      // Engines detach and delete their shaders once these are linked.
      linkProgram: ({ context }, program) => {
        this.hasPrograms = true;
        const sources = context.getAttachedShaders(program)!.map((shader) => context.getShaderSource(shader) ?? "");
        this.programs.set(program, new Linked(program, sources.find((source) => source.includes("gl_Position")) ?? ""));
      },
      useProgram: (state, program) => (state.program = program ? this.programs.get(program) : undefined),
      uniformBlockBinding: (_, program, block, binding) => (this.programs.get(program)!.bindings[block] = binding),
    };
  }

  private uniforms(): Record<string, Listener> {
    const write = (width: number, location: object, data: Numbers, from = 0, count = 0) => {
      const place = this.locations.get(location);
      place?.uniform.write(place.index * width, data, from, count || data.length - from);
    };
    const listeners: Record<string, Listener> = {};
    for (const width of [1, 2, 3, 4]) {
      for (const type of ["f", "i", "ui"]) {
        listeners[`uniform${width}${type}`] = (_, location, ...numbers) => write(width, location, numbers);
        listeners[`uniform${width}${type}v`] = (_, location, data, from, count) =>
          write(width, location, data, from, count);
      }
      listeners[`uniformMatrix${width}fv`] = (_, location, _transposed, data, from, count) =>
        write(width * width, location, data, from, count);
    }
    return listeners;
  }

  private textures(): Record<string, Listener> {
    // Data may be the same again, as bones are, so only pictures and canvases count as new.
    const upload: Listener = (state, target, ...parameters) => {
      const [picture, source] = [state.pictures[state.unit], parameters.at(-1)];
      if (target !== GL.TEXTURE_2D || !picture || typeof source?.width !== "number") return;
      picture.drawn = drawnOn(source);
      picture.hash = picture.drawn?.hash ?? (source.src ? mixText(1, String(source.src)) : mix(2, serialOf(source)));
    };
    return {
      activeTexture: (state, unit) => (state.unit = unit - GL.TEXTURE0),
      bindTexture: (state, target, texture) =>
        target === GL.TEXTURE_2D && (state.pictures[state.unit] = this.pictureOf(texture)),
      texImage2D: upload,
      texSubImage2D: upload,
    };
  }

  private draws(): Record<string, Listener> {
    const arrays: Listener = (state, mode, first, count, instances = 1) =>
      this.onDraw?.(state, { mode, first, count, instances });
    const elements: Listener = (state, mode, count, type, first, instances = 1) =>
      this.onDraw?.(state, { mode, first, count, type, instances });
    return {
      bindFramebuffer: (state, target, framebuffer) =>
        target !== GL.READ_FRAMEBUFFER && (state.framebuffer = framebuffer),
      viewport: (state, x, y, width, height) =>
        (state.viewport = width > 0 ? mix(mix(mix(mix(1, x), y), width), height) || 1 : 0),
      drawArrays: arrays,
      drawArraysInstanced: arrays,
      drawElements: elements,
      drawElementsInstanced: elements,
      drawRangeElements: (state, mode, _start, _end, count, type, first) => elements(state, mode, count, type, first),
    };
  }
}

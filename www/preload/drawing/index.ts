// Keeps the app's WebGL calls from the GPU, except in frames that someone will look at.
import { type Method, before, wrap } from "../native.ts";
import { watchCanvases } from "./canvas/watch.ts";
import { DeferredState } from "./deferred.ts";
import { type DrawTally, Holdings } from "./tally.ts";
import { spareTextures } from "./textures.ts";

type Context = WebGLRenderingContext | WebGL2RenderingContext;

const DRAWS =
  /^(draw(Arrays|Elements|RangeElements)|multiDraw|clear$|clearBuffer|blitFramebuffer|invalidate|flush|finish)/;
/** Engines remember what they have set, so these can be left out only if no later frame is drawn. */
const UNIFORMS = /^(uniform(Matrix)?\d|bindBuffer(Base|Range)$)/;
const DRAWING_EXTENSIONS = /^(ANGLE_instanced_arrays|WEBGL_multi_draw)$/;
const COMPLETION_STATUS_KHR = 0x91b1;

export class Drawing {
  /** Draw the current frame. */
  shown = false;
  /** Draw into textures, as when an app prepares its environment map while it loads. */
  preparing: boolean;
  /** The page asked for a WebGL context and never got one. */
  webglMissing = false;
  /** Counts the current frame's draws, of which none may then be spared. */
  tally: DrawTally | undefined;
  readonly textures = new Holdings();
  readonly buffers = new Holdings();
  /** Whether a context that has no framebuffer of the app's bound draws past the headset, to the page. */
  missesHeadset: (context: unknown) => boolean = () => false;
  private state = new DeferredState();
  private hasContext = false;
  private offscreen = false;
  /** An app that picks objects by their pixels needs what it draws into textures. */
  private readsPixels = false;
  private heedsReading = true;

  /** `everShown` is false when no frame will ever be drawn. */
  constructor(private readonly everShown: boolean) {
    this.preparing = everShown;
  }

  /** Some later frame's draws may reach the GPU. */
  get mayBeNeeded(): boolean {
    return this.everShown || this.readsPixels;
  }

  /** Some of this frame's draws may reach the GPU. */
  get isNeeded(): boolean {
    return this.shown || this.preparing || this.readsPixels;
  }

  /** For an engine that reads pixels for its own ends, as to learn which textures to stream. */
  ignoreReading(): void {
    this.readsPixels = this.heedsReading = false;
  }

  install(): void {
    watchCanvases();
    for (const type of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
      if (type) this.installOn(type.prototype);
    }
    const noteContext = (type: string, context: unknown) => {
      if (!/webgl/.test(type)) return;
      this.hasContext ||= context !== null;
      this.webglMissing = !this.hasContext;
    };
    wrap(
      HTMLCanvasElement.prototype,
      "getContext",
      (original) =>
        function (type, options) {
          const context = original.call(this, type, options);
          noteContext(type, context);
          return context;
        },
    );
  }

  private installOn(prototype: Context): void {
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the wrappers' own `this` is the context
    const drawing = this;
    // An extension's methods are called on the extension, so those are told their `context`.
    const skipDraw = (name: string, context?: object) => (original: Method) =>
      function (this: unknown, ...parameters: unknown[]) {
        const needed = drawing.shown || (drawing.offscreen && (drawing.preparing || drawing.readsPixels));
        if (!needed && !drawing.tally) return;
        const isUnseen = !drawing.offscreen && drawing.missesHeadset(context ?? this);
        drawing.tally?.add(name, parameters, isUnseen);
        if (!needed || isUnseen) return;
        drawing.state.apply();
        original.apply(this, parameters);
      };
    const skipUniform = (original: Method) =>
      function (this: unknown, ...parameters: unknown[]) {
        if (!drawing.everShown && !drawing.offscreen && !drawing.readsPixels) return;
        drawing.state.applyProgram();
        original.apply(this, parameters);
      };
    this.state.installOn(prototype);
    spareTextures(prototype, this);
    this.textures.installOn(prototype, "Texture");
    this.buffers.installOn(prototype, "Buffer");
    for (const name of Object.keys(prototype)) {
      if (DRAWS.test(name)) wrap<object>(prototype, name, skipDraw(name));
      else if (UNIFORMS.test(name)) wrap<object>(prototype, name, skipUniform);
    }
    before(prototype, "bindFramebuffer", function (target, framebuffer) {
      if (target !== WebGL2RenderingContext.READ_FRAMEBUFFER) drawing.offscreen = Boolean(framebuffer);
    });
    before(prototype, "readPixels", () => (this.readsPixels = this.heedsReading));
    // Whether a shader has finished compiling depends on wall time. Using it waits for it.
    wrap(
      prototype,
      "getProgramParameter",
      (original) =>
        function (program, name) {
          return name === COMPLETION_STATUS_KHR || original.call(this, program, name);
        },
    );
    wrap(
      prototype,
      "getExtension",
      (original) =>
        function (name) {
          const extension = original.call(this, name);
          if (!extension || !DRAWING_EXTENSIONS.test(name)) return extension;
          for (const method of Object.keys(Object.getPrototypeOf(extension))) {
            if (DRAWS.test(method) && !Object.hasOwn(extension, method))
              wrap<object>(extension, method, skipDraw(method, this));
          }
          return extension;
        },
    );
  }
}

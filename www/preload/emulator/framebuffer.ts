// A headset's layer has a framebuffer of its own. IWER's is null, which engines that keep notes on it cannot use.
import * as iwer from "iwer";
import { defineGetter, wrap } from "../native.ts";

const [COLOR_ATTACHMENT0, BACK, READ_FRAMEBUFFER, FRAMEBUFFER_BINDING] = [0x8ce0, 0x0405, 0x8ca8, 0x8ca6];

const framebuffers = new WeakSet<object>();

export const isHeadsetFramebuffer = (framebuffer: object): boolean => framebuffers.has(framebuffer);

/** The one that each context draws to now, if any. */
const drawing = new WeakMap<object, WebGLFramebuffer>();

export const drawsToHeadset = (context: object): boolean => drawing.has(context);

const textures = new WeakSet<object>();

/** A framebuffer that this texture is attached to stands for the canvas from then on. */
export function standForCanvas(texture: WebGLTexture): WebGLTexture {
  textures.add(texture);
  return texture;
}

/** Gives each context one that stands for its canvas. */
export function giveLayersFramebuffers(): void {
  const own = new WeakMap<object, WebGLFramebuffer>();
  defineGetter(iwer.XRWebGLLayer.prototype, "framebuffer", function () {
    const { context } = this;
    // An inline session does draw to the canvas.
    if (this[iwer.P_WEBGL_LAYER].session[iwer.P_SESSION].mode === "inline") return null;
    if (!own.has(context)) own.set(context, context.createFramebuffer());
    const framebuffer = own.get(context);
    if (framebuffer) framebuffers.add(framebuffer);
    return framebuffer;
  });
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    wrap(
      prototype,
      "bindFramebuffer",
      (original) =>
        function (target, framebuffer) {
          const isOwn = framebuffers.has(framebuffer);
          if (target !== READ_FRAMEBUFFER) void (isOwn ? drawing.set(this, framebuffer) : drawing.delete(this));
          original.call(this, target, isOwn ? null : framebuffer);
        },
    );
    wrap(
      prototype,
      "getParameter",
      (original) =>
        function (name) {
          return (name === FRAMEBUFFER_BINDING && drawing.get(this)) || original.call(this, name);
        },
    );
  }
  wrap(
    WebGL2RenderingContext.prototype,
    "framebufferTexture2D",
    (original) =>
      function (target, attachment, kind, texture, level) {
        if (!textures.has(texture)) return original.call(this, target, attachment, kind, texture, level);
        const bound = this.getParameter(this.FRAMEBUFFER_BINDING);
        if (bound) this.bindFramebuffer(target, framebuffers.add(bound) && bound);
      },
  );
  wrap(
    WebGL2RenderingContext.prototype,
    "drawBuffers",
    (original) =>
      function (buffers) {
        original.call(this, drawing.has(this) && buffers[0] === COLOR_ATTACHMENT0 ? [BACK] : buffers);
      },
  );
}

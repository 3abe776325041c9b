// Projection layers, which Babylon's layers feature cannot start without. Other engines draw to a base layer as long as
// these are absent, which is quicker, so they are offered only on request.
import * as iwer from "iwer";
import { afterConstructing, wrap } from "../native.ts";
import { standForCanvas } from "./framebuffer.ts";

/** Its texture holds nothing: what is drawn to it goes to the canvas. */
class ProjectionLayer extends EventTarget {
  readonly textureArrayLength = 1;
  readonly ignoreDepthValues = true;
  readonly texture: WebGLTexture;
  fixedFoveation = 0;

  constructor(readonly base: iwer.XRWebGLLayer) {
    super();
    this.texture = standForCanvas(base.context.createTexture());
  }

  get textureWidth(): number {
    return this.base.framebufferWidth;
  }

  get textureHeight(): number {
    return this.base.framebufferHeight;
  }

  destroy(): void {}
}

let isOffered = false;

export function offerProjectionLayers(): void {
  if (isOffered) return;
  isOffered = true;
  const owners = new WeakMap<object, [iwer.XRSession, WebGL2RenderingContext]>();
  afterConstructing<object>("XRWebGLBinding", (binding, parameters) => owners.set(binding, parameters as never));
  Object.assign(iwer.XRWebGLBinding.prototype, {
    createProjectionLayer(this: object) {
      return new ProjectionLayer(new iwer.XRWebGLLayer(...owners.get(this)!));
    },
    getViewSubImage: ({ base, texture, textureWidth, textureHeight }: ProjectionLayer, view: iwer.XRView) => ({
      viewport: base.getViewport(view),
      colorTexture: texture,
      colorTextureWidth: textureWidth,
      colorTextureHeight: textureHeight,
      textureWidth,
      textureHeight,
      imageIndex: 0,
    }),
  });
  wrap(
    iwer.XRSession.prototype,
    "updateRenderState",
    (original) =>
      function ({ layers, ...state } = {}) {
        const projection = layers?.find((layer: unknown) => layer instanceof ProjectionLayer);
        original.call(this, projection ? { ...state, baseLayer: projection.base } : state);
      },
  );
}

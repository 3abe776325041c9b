// Spares engines the preparation of draws that would be skipped anyway, which is most of what their frames cost.
import type { Scene } from "@babylonjs/core";
import type { Material, WebGLRenderer } from "three";
import { wrap } from "../native.ts";
import type { Drawing } from "./index.ts";

/**
 * A material is still prepared when it is new or changed, when it has uniforms of the app's, and whenever
 * `isThorough`, so that its hooks run and its mistakes throw.
 */
export function spareThree(renderer: WebGLRenderer, drawing: Drawing, isThorough: () => boolean): void {
  const prepared = new WeakMap<Material, number>();
  wrap(
    renderer,
    "renderBufferDirect",
    (original) =>
      function (camera, scene, geometry, material, object, group) {
        if (drawing.tally) return original.call(this, camera, scene, geometry, material, object, group);
        // The second eye has no width.
        if (camera.viewport?.z === 0 && prepared.has(material)) return;
        // Until r112 a material had a flag in place of a version.
        const version = material.version ?? (material.needsUpdate ? NaN : 0);
        if (prepared.get(material) === version && !material.uniforms && !isThorough()) return;
        prepared.set(material, version);
        original.call(this, camera, scene, geometry, material, object, group);
      },
  );
}

/** Babylon goes through the whole scene once for each eye. With multiview, as on a headset, it does so only once. */
export function spareBabylon(scene: Scene, drawing: Drawing): void {
  wrap<Scene>(
    Object.getPrototypeOf(scene),
    "_renderForCamera",
    (original) =>
      function (camera, rigParent, bindFramebuffer) {
        if (drawing.tally || !(camera?.isRightCamera && camera.viewport.width === 0))
          original.call(this, camera, rigParent, bindFramebuffer);
      },
  );
}

// Finds what three.js shows, through the hook that it offers its developer tools.
import type { Camera, Object3D, Scene, WebGLRenderer, WebXRManager } from "three";
import { before, wrap } from "../../native.ts";

/** It was `vr` until r112. */
const managerOf = (renderer: WebGLRenderer): WebXRManager => renderer.xr ?? (renderer as { vr?: WebXRManager }).vr;

/** It was a method until r113. */
function isPresenting(manager: WebXRManager): boolean {
  const value: unknown = manager.isPresenting;
  return typeof value === "function" ? value.call(manager) : value === true;
}

/** Each eye adds a layer of its own, and old versions always draw layer 0. */
const EYE_LAYERS = 0b111;

export class ThreeWatch {
  revision: string | undefined;
  renderer: WebGLRenderer | undefined;
  camera: Camera | undefined;
  /** The groups that three.js moves with the controllers and hands. */
  readonly inputGroups = new WeakSet<Object3D>();
  /** The page has a renderer. */
  isFollowing = false;
  /** The mask of the layers that those scenes were drawn with. */
  layers = EYE_LAYERS;
  private renderedLayers = EYE_LAYERS;
  private shown: Scene[] = [];
  private rendered: Scene[] = [];

  constructor(private readonly onRenderer: (renderer: WebGLRenderer) => void) {
    const host = window as { __THREE_DEVTOOLS__?: EventTarget };
    const hook = (host.__THREE_DEVTOOLS__ ??= new EventTarget());
    hook.addEventListener("register", (event) => (this.revision ??= (event as CustomEvent).detail?.revision));
    hook.addEventListener("observe", (event) => {
      const { detail } = event as CustomEvent;
      if (detail?.domElement && managerOf(detail)) this.follow(detail);
    });
  }

  get manager(): WebXRManager | undefined {
    return this.renderer && managerOf(this.renderer);
  }

  /** For a renderer that the hook missed. It asks each object that it draws for `isLOD`, and the scene first. */
  attachLate(): void {
    if (this.isFollowing || !("__THREE__" in window)) return;
    const catchRenderer = (scene: Scene) => {
      Reflect.deleteProperty(Object.prototype, "isLOD");
      before(scene, "onBeforeRender", (renderer) => this.isFollowing || this.follow(renderer));
    };
    Object.defineProperty(Object.prototype, "isLOD", {
      configurable: true,
      get(this: Scene) {
        if (this.isScene) catchRenderer(this);
        return undefined;
      },
      set(value) {
        Object.defineProperty(this, "isLOD", { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }

  private follow(renderer: WebGLRenderer): void {
    this.isFollowing = true;
    this.onRenderer(renderer);
    before(renderer, "render", (scene, camera) => this.noteRender(renderer, scene, camera));
    const manager = managerOf(renderer);
    for (const name of ["getController", "getControllerGrip", "getHand"]) {
      wrap(manager, name, (original) => (index) => {
        const group = original.call(manager, index);
        this.inputGroups.add(group);
        return group;
      });
    }
  }

  /** Those that were last taken. */
  get scenes(): readonly Scene[] {
    return this.shown;
  }

  /** The scenes drawn in the headset since the last call, or else those before. */
  takeScenes(): readonly Scene[] {
    const { rendered, shown } = this;
    if (rendered.length === 0) return shown;
    shown.length = 0;
    this.layers = this.renderedLayers;
    this.renderedLayers = EYE_LAYERS;
    this.rendered = shown;
    return (this.shown = rendered);
  }

  private noteRender(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const manager = managerOf(renderer);
    // Full-screen passes have a flat camera, and mirrors and cube maps are drawn with XR turned off.
    if (!isPresenting(manager) || !scene?.isScene || !(camera && "isPerspectiveCamera" in camera)) return;
    // An app may draw a scene in several passes, each with its own layers.
    this.renderedLayers |= camera.layers.mask;
    if ((!manager.enabled && this.renderer) || this.rendered.includes(scene)) return;
    const isMain = this.rendered.length === 0 || scene.children.length > this.rendered[0].children.length;
    if (!isMain) return void this.rendered.push(scene);
    this.rendered.unshift(scene);
    this.renderer = renderer;
    this.camera = camera;
  }
}

// Finds what three.js shows, through the hook that it offers its developer tools.
import type { Camera, Object3D, Scene, WebGLRenderer } from "three";
import { before, wrap } from "../../native.ts";

export class ThreeWatch {
  revision: string | undefined;
  renderer: WebGLRenderer | undefined;
  camera: Camera | undefined;
  /** The groups that three.js moves with the controllers and hands. */
  readonly inputGroups = new WeakSet<Object3D>();
  /** The page has a renderer. */
  isFollowing = false;
  private shown: Scene[] = [];
  private rendered: Scene[] = [];

  constructor(private readonly onRenderer: (renderer: WebGLRenderer) => void) {
    const host = window as { __THREE_DEVTOOLS__?: EventTarget };
    const hook = (host.__THREE_DEVTOOLS__ ??= new EventTarget());
    hook.addEventListener("register", (event) => (this.revision ??= (event as CustomEvent).detail?.revision));
    hook.addEventListener("observe", (event) => {
      const { detail } = event as CustomEvent;
      if (detail?.xr && detail.domElement) this.follow(detail);
    });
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
    for (const name of ["getController", "getControllerGrip", "getHand"]) {
      wrap(renderer.xr, name, (original) => (index) => {
        const group = original.call(renderer.xr, index);
        this.inputGroups.add(group);
        return group;
      });
    }
  }

  /** The scenes drawn in the headset since the last call, or else those before. */
  takeScenes(): readonly Scene[] {
    const { rendered, shown } = this;
    if (rendered.length === 0) return shown;
    shown.length = 0;
    this.rendered = shown;
    return (this.shown = rendered);
  }

  private noteRender(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    // Full-screen passes have a flat camera, and mirrors and cube maps are drawn with XR turned off.
    if (!renderer.xr.isPresenting || !scene?.isScene || !(camera && "isPerspectiveCamera" in camera)) return;
    if ((!renderer.xr.enabled && this.renderer) || this.rendered.includes(scene)) return;
    const isMain = this.rendered.length === 0 || scene.children.length > this.rendered[0].children.length;
    if (!isMain) return void this.rendered.push(scene);
    this.rendered.unshift(scene);
    this.renderer = renderer;
    this.camera = camera;
  }
}

// Watches for every engine, and picks the adapter for the one that draws the session.
import { spareBabylon, spareThree } from "../drawing/engines.ts";
import type { Drawing } from "../drawing/index.ts";
import { offerProjectionLayers } from "../emulator/layers.ts";
import type { Adapter } from "../scene/adapter.ts";
import { BabylonAdapter } from "./babylon/adapter.ts";
import { BabylonWatch } from "./babylon/watch.ts";
import { CustomAdapter, findUserAdapter } from "./custom.ts";
import { Tap } from "./draws/tap.ts";
import { PlayCanvasAdapter } from "./playcanvas/adapter.ts";
import { PlayCanvasWatch } from "./playcanvas/watch.ts";
import { ThreeAdapter } from "./three/adapter.ts";
import { AFrameAdapter, isAFrameCamera } from "./three/aframe.ts";
import { Handles } from "./three/handles.ts";
import { IwsdkAdapter, IwsdkWatch } from "./three/iwsdk.ts";
import { PmndrsAdapter, usesPmndrs } from "./three/pmndrs.ts";
import { ThreeWatch } from "./three/watch.ts";
import { WonderlandAdapter, findWonderland } from "./wonderland/adapter.ts";

/** Make it before the app's scripts run. */
export class Engines {
  /** It must hear a page from the start, before it is known whether an engine's adapter will serve. */
  readonly tap = new Tap();
  private three = new ThreeWatch((renderer) =>
    spareThree(renderer, this.drawing, () => this.tap.onDraw !== undefined || this.isThorough()),
  );
  private handles = new Handles();
  private iwsdk = new IwsdkWatch();
  private babylon = new BabylonWatch(offerProjectionLayers);
  private playCanvas = new PlayCanvasWatch();

  /** `isThorough` tells whether an engine must prepare all of the current frame's draws. */
  constructor(
    private readonly drawing: Drawing,
    private readonly isThorough: () => boolean,
  ) {}

  /** Looks, in the frames that follow, for an engine that did not show itself as it started. */
  attachLate(): void {
    this.three.attachLate();
  }

  /** The page has an engine that has yet to show a scene, as behind a loading screen. */
  get isStarting(): boolean {
    const isFound = this.three.camera ?? findUserAdapter() ?? this.babylon.find() ?? this.playCanvas.find();
    return this.three.isFollowing && !isFound;
  }

  /** Call it once the app has drawn a frame in its session. With none, the draws are all there is to go by. */
  findAdapter(): Adapter | undefined {
    const user = findUserAdapter();
    if (user) return user === "webgl" ? undefined : new CustomAdapter(user);
    const experience = this.babylon.find();
    if (experience) {
      spareBabylon(experience.manager.scene, this.drawing);
      return new BabylonAdapter(this.babylon, experience);
    }
    const wonderland = findWonderland();
    if (wonderland) {
      this.drawing.ignoreReading();
      return new WonderlandAdapter(wonderland);
    }
    const app = this.playCanvas.find();
    if (app) return new PlayCanvasAdapter(app);
    const [scene] = this.three.takeScenes();
    if (!scene || !this.three.camera) return undefined;
    if (isAFrameCamera(this.three.camera)) return new AFrameAdapter(this.three);
    const world = this.iwsdk.find(scene);
    if (world) return new IwsdkAdapter(this.three, this.handles, world);
    return usesPmndrs(scene) ? new PmndrsAdapter(this.three, this.handles, scene) : new ThreeAdapter(this.three);
  }
}

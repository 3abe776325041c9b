// What the core is told after each frame.
import { mat4, vec3 } from "gl-matrix";
import type { Hand, Introductions, Look, PageFacts } from "../../../pkg/protocol.d.ts";
import { withOverlay } from "../adapters/overlay.ts";
import type { Emulator } from "../emulator/index.ts";
import { describeError } from "../native.ts";
import { type Adapter, IDENTITY, type Triangles } from "./adapter.ts";
import { Differ } from "./differ.ts";

/** Places in the `view` array, after the matrix. */
const VIEW = { left: 16, right: 22, appRan: 28, length: 29 };

export interface Observation {
  introductions: Introductions | undefined;
  view: Float32Array;
  states: Uint32Array;
  poses: Float32Array;
}

const rig = mat4.create();
const rayFromWorld = mat4.create();
const origin = vec3.create();
const tip = vec3.create();

export class Observer {
  private adapter: Adapter | undefined;
  private differ = new Differ();
  private view = new Float32Array(VIEW.length);
  private worldFromTracking = this.view.subarray(0, 16);
  private observation: Observation;
  private isFresh = true;
  /** The core has been shown objects, and can no longer be. */
  private isBlinded = false;

  constructor(
    findAdapter: () => Adapter | undefined,
    private readonly emulator: Emulator,
    private readonly notice: (text: string) => void,
  ) {
    const { states, poses } = this.differ;
    this.observation = { introductions: undefined, view: this.view, states: states.used, poses: poses.used };
    mat4.identity(this.worldFromTracking);
    this.view[VIEW.left + 5] = this.view[VIEW.right + 5] = -1;
    const adapter = this.guard(findAdapter);
    this.adapter = adapter && emulator.overlay ? withOverlay(adapter, emulator) : adapter;
    // The first walk is made now, so that the facts name no engine whose scene cannot be read.
    this.look(true);
  }

  get hasAdapter(): boolean {
    return this.adapter !== undefined;
  }

  facts(): PageFacts {
    const gazeCursor = this.guard(() => this.adapter?.hasGazeCursor?.()) ?? false;
    return { engine: this.adapter?.engine ?? "none", version: this.adapter?.version, gazeCursor };
  }

  countListeners(): number {
    return this.guard(() => this.adapter?.countListeners?.()) ?? 0;
  }

  readonly triangles = (geometry: number): Triangles | undefined => {
    try {
      return this.differ.triangles(geometry);
    } catch {
      // The app may have disposed of it. The core then uses its bounds.
      return undefined;
    }
  };

  readonly looks = (handle: number): Look => {
    try {
      return this.differ.look(handle);
    } catch {
      // The app may have disposed of its material. The core still has the hashes.
      return {};
    }
  };

  /** The arrays are good until the next call. */
  observe(appRan: boolean): Observation {
    const { differ, observation } = this;
    if (!this.isFresh) this.look(appRan);
    this.isFresh = false;
    this.view[VIEW.appRan] = Number(appRan && !this.isBlinded);
    observation.introductions = differ.introductions;
    observation.states = differ.states.used;
    observation.poses = differ.poses.used;
    return observation;
  }

  private look(appRan: boolean): void {
    this.differ.begin();
    try {
      if (this.adapter) this.differ.walk(this.adapter);
      // Outside a session the engine's camera and rays say nothing about the player.
      if (appRan) this.locatePlayer();
    } catch (error) {
      this.giveUp(error);
    }
  }

  private locatePlayer(): void {
    const { adapter, worldFromTracking } = this;
    this.emulator.referenceFromTracking(worldFromTracking, adapter?.referenceSpace?.());
    const worldFromReference = adapter?.worldFromReference() ?? IDENTITY;
    for (let index = 0; index < 16; index++) rig[index] = worldFromReference[index];
    mat4.multiply(worldFromTracking, rig, worldFromTracking);
    this.locatePointer("left");
    this.locatePointer("right");
  }

  private locatePointer(hand: Hand): void {
    const trackingFromRay = this.emulator.trackingFromRay(hand);
    if (!trackingFromRay) return;
    const ray = this.adapter?.pointer?.(hand);
    vec3.set(origin, 0, 0, 0);
    vec3.set(tip, 0, 0, -1);
    if (ray && mat4.invert(rayFromWorld, mat4.multiply(rayFromWorld, this.worldFromTracking, trackingFromRay))) {
      vec3.set(origin, ray.origin.x, ray.origin.y, ray.origin.z);
      vec3.add(tip, origin, vec3.set(tip, ray.direction.x, ray.direction.y, ray.direction.z));
      vec3.transformMat4(origin, origin, rayFromWorld);
      vec3.normalize(tip, vec3.subtract(tip, vec3.transformMat4(tip, tip, rayFromWorld), origin));
    }
    this.view.set(origin, VIEW[hand]);
    this.view.set(tip, VIEW[hand] + 3);
  }

  private guard<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.giveUp(error);
      return undefined;
    }
  }

  /**
   * Before the first frame another adapter can take over. Later, a scene that froze or vanished would blame the app,
   * so the core is told that no frames come, and ends the episode without a verdict.
   */
  private giveUp(error: unknown): void {
    const name = this.adapter ? `The ${this.adapter.engine} adapter` : "The adapter";
    const outcome = this.isFresh ? "its draw calls were read instead" : "objects were not visible from then on";
    this.notice(`${name} could not read the scene, so ${outcome}: ${describeError(error)}`);
    this.isBlinded = !this.isFresh;
    this.adapter = undefined;
    this.differ.begin();
  }
}

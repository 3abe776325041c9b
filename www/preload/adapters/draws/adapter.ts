// The adapter for any engine: the scene as its WebGL draws give it.
import { mat4, quat, vec3 } from "gl-matrix";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { wordsOn } from "../../drawing/canvas/words.ts";
import type { Emulator } from "../../emulator/index.ts";
import {
  type Adapter,
  type Description,
  FLAG,
  type Matrix,
  type Report,
  isSky,
  newReading,
} from "../../scene/adapter.ts";
import { mix } from "../../scene/hash.ts";
import { hexOf } from "../../scene/values.ts";
import type { Routine } from "../../time/pump.ts";
import { Passes } from "./passes.ts";
import { Rig } from "./rig.ts";
import type { Tap } from "./tap.ts";
import { type Thing, Things } from "./things.ts";

/** The head goes once round in this many frames, swaying by this much. */
const LOOKING = { frames: 12, metres: 0.02 };
/** An engine may show its logo for this long before its scene. */
const SPLASH_FRAMES = 600;
/** Nearer to the edge of the view than this share, or to the eye than these metres, an engine may have culled a thing. */
const WELL_IN_VIEW = { share: 0.9, metres: 0.3 };

type Node = Thing | { seen?: undefined };

const point = vec3.create();

export class DrawAdapter implements Adapter<Node> {
  readonly version = undefined;
  private root: Node = {};
  private passes = new Passes();
  private things = new Things();
  private rig = new Rig();
  private lastHead = mat4.create();

  constructor(
    private readonly tap: Tap,
    private readonly emulator: Emulator,
  ) {
    tap.onDraw = (state, draw) => {
      if (state.context.canvas === emulator.canvas) this.passes.note(state, draw, emulator.projection!);
    };
  }

  get engine(): string {
    return this.things.byMesh.size > 0 ? "webgl" : "none";
  }

  /** Engines draw only what is in view, so the view is made as wide as can be, and the head is turned once round. */
  *lookAround(frame: () => Routine): Routine {
    const { emulator } = this;
    const home = emulator.controls.slice(0, 7);
    emulator.seesWide = true;
    for (let waited = 0; waited < (this.tap.hasPrograms ? SPLASH_FRAMES : 1) && this.engine === "none"; waited++) {
      yield* frame();
      this.update();
    }
    for (let step = 1; step <= LOOKING.frames && this.engine !== "none"; step++) {
      const angle = (2 * Math.PI * step) / LOOKING.frames;
      const sway = [Math.sin(angle), 0, Math.cos(angle) - 1].map((share, axis) => home[axis] + share * LOOKING.metres);
      emulator.controls.set(
        step < LOOKING.frames ? [...sway, ...quat.rotateY(quat.create(), home.slice(3), angle)] : home,
      );
      yield* frame();
      this.update();
    }
  }

  private update(): void {
    const { emulator, lastHead, rig, things } = this;
    const { trackingFromHead: head, projection } = emulator;
    const differs = (index: number) => head[index] !== lastHead[index];
    const sightings = this.passes.take([0, 2, 6].some(differs) && [12, 13, 14].some(differs));
    mat4.copy(lastHead, head);
    if (!sightings || !projection || emulator.trackingLost) return;
    const eye = mat4.create();
    emulator.referenceFromTracking(eye);
    mat4.multiply(eye, eye, head);
    for (const { matrix } of sightings) mat4.multiply(matrix, eye, matrix);
    rig.follow(sightings);
    for (const { matrix } of sightings) mat4.multiply(matrix, rig.worldFromReference, matrix);
    const headAt = mat4.getTranslation(vec3.create(), mat4.multiply(eye, rig.worldFromReference, eye));
    mat4.invert(eye, eye);
    things.follow(sightings, (centre) => {
      const [x, y, z] = vec3.transformMat4(point, centre, eye);
      const widest = Math.max(Math.abs(x) * projection[0], Math.abs(y) * projection[5]);
      return -z > WELL_IN_VIEW.metres && widest < -z * WELL_IN_VIEW.share;
    });
    rig.remember(things.still(), headAt);
  }

  walk(report: Report<Node>): void {
    this.update();
    const reading = { ...newReading(), flags: FLAG.visible };
    report(this.root, undefined, reading);
    for (const [mesh, things] of this.things.byMesh) {
      for (const thing of things) {
        if (thing.isGone) continue;
        const { matrix, material, content } = thing.seen;
        // A laser is a line whose ends are sent afresh whenever the hand moves.
        const vertices = mesh.isSolid ? mesh.hash : 0;
        Object.assign(reading, { matrix, material, content: mix(content, vertices), shape: mesh.shape });
        reading.flags = FLAG.visible | (!mesh.isSolid || isSky(reading) ? FLAG.intangible : 0);
        report(thing, 0, reading);
      }
    }
  }

  describe({ seen }: Node): Description<Node> {
    return { name: "", kind: !seen ? "scene" : seen.mesh.isSolid ? "mesh" : "line", declares: [] };
  }

  look({ seen }: Node): Look {
    return { text: wordsOn(seen?.canvas), colour: hexOf(seen?.colour) };
  }

  isAvatar(): boolean {
    return false;
  }

  worldFromReference(): Matrix {
    return this.rig.worldFromReference;
  }
}

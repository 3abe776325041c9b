// Where the app has put the player. Draws only say where things are from the eye, so the world is taken to be whatever
// keeps the most of the scene still.
import { mat4, vec3 } from "gl-matrix";
import type { Sighting } from "./passes.ts";
import { type Thing, centreOf, isSamePose, sidesOf } from "./things.ts";

/** So many of the largest things are asked, each as this many of the sightings of its mesh. */
const MOST_WITNESSES = 12;
const MOST_GUESSES = 8;
/** A wider thing counts no more. */
const WIDEST_METRES = 10;
/** A sky or a curtain for fades is round the head, and goes wherever that does. */
const ROUND_HEAD_METRES = 0.1;

const product = mat4.create();

export class Rig {
  readonly worldFromReference = mat4.create();
  private witnesses: { seen: Sighting; weight: number }[] = [];

  /** Takes a frame's sightings in the reference space. */
  follow(sightings: Sighting[]): void {
    const alike = this.witnesses.map(({ seen }) => sightings.filter(({ mesh }) => mesh === seen.mesh));
    const support = (rig: mat4) =>
      this.witnesses.reduce((sum, { seen, weight }, index) => {
        const isThere = alike[index].some(({ matrix }) => isSamePose(seen.matrix, mat4.multiply(product, rig, matrix)));
        return isThere ? sum + weight : sum;
      }, 0);
    // What is not drawn now, having been culled, has no say.
    const half =
      this.witnesses.reduce((sum, { weight }, index) => (alike[index].length > 0 ? sum + weight : sum), 0) / 2;
    let best = support(this.worldFromReference);
    if (best >= half) return;
    this.witnesses.forEach(({ seen }, index) => {
      for (const { matrix } of alike[index].slice(0, MOST_GUESSES)) {
        const rig = mat4.create();
        if (!mat4.invert(rig, matrix) || !isRigid(mat4.multiply(rig, seen.matrix, rig))) continue;
        const weight = support(rig);
        if (weight > Math.max(best, half)) [best] = [weight, mat4.copy(this.worldFromReference, rig)];
      }
    });
  }

  /** Chooses, of what stood still in this frame, those that the next will be held against. */
  remember(still: Iterable<Thing>, head: vec3): void {
    const all = Array.from(still, ({ seen }) => ({ seen, weight: Math.min(sidesOf(seen)[1], WIDEST_METRES) ** 2 }));
    const apart = all.filter(({ seen }) => vec3.distance(centreOf(seen), head) > ROUND_HEAD_METRES);
    this.witnesses = apart.sort((one, other) => other.weight - one.weight).slice(0, MOST_WITNESSES);
  }
}

/** It neither stretches nor turns the player over. */
const isRigid = (matrix: mat4) =>
  matrix[5] > 0.7 &&
  [0, 4, 8].every((at) => Math.abs(Math.hypot(matrix[at], matrix[at + 1], matrix[at + 2]) - 1) < 0.01);

// Follows what is drawn from frame to frame. A draw has no name, so an object is known by its mesh and by where it was.
import { type mat4, vec3 } from "gl-matrix";
import type { Mesh } from "./meshes.ts";
import type { Sighting } from "./passes.ts";

/** The arithmetic of a draw moves a thing by less than this, and by as much again for each ten metres away. */
const NOISE_METRES = 0.0004;
/** A thing that was out of sight is taken for one that turns up within this distance, in much the same size. */
const NEAR = 0.5;
/** What leaves the view faster than this, for each frame, has not stayed where it was last seen. */
const FLYING_METRES = 0.01;
const MOST_ALIKE = 600;

export interface Thing {
  /** With its matrix to the world. */
  seen: Sighting;
  /** The last frames in which it was drawn, and had moved. */
  drawnIn: number;
  movedIn: number;
  isFlying: boolean;
  /** It was not drawn where it would have been seen. */
  isGone: boolean;
}

const point = vec3.create();
const axisLength = (matrix: mat4, axis: number) =>
  Math.hypot(matrix[4 * axis], matrix[4 * axis + 1], matrix[4 * axis + 2]);

export function centreOf({ mesh: { shape }, matrix }: Sighting, out = vec3.create()): vec3 {
  return vec3.transformMat4(out, shape ? vec3.lerp(out, shape.min, shape.max, 0.5) : vec3.zero(out), matrix);
}

/** From the shortest to the longest. */
export function sidesOf({ mesh: { shape }, matrix }: Sighting): number[] {
  const side = (axis: number) => (shape ? (shape.max[axis] - shape.min[axis]) * axisLength(matrix, axis) : 0);
  return [0, 1, 2].map(side).sort((one, other) => one - other);
}

export function isSamePose(one: mat4, other: mat4): boolean {
  const noise = NOISE_METRES * (1 + (Math.abs(one[12]) + Math.abs(one[13]) + Math.abs(one[14])) / 10);
  for (let index = 12; index < 15; index++) if (!(Math.abs(one[index] - other[index]) < noise)) return false;
  for (let index = 0; index < 11; index++) {
    if (!(Math.abs(one[index] - other[index]) <= NOISE_METRES * axisLength(one, index >> 2))) return false;
  }
  return true;
}

/** Metres between two places, and about as much for each doubling of a side and for another look. */
function difference(one: Sighting, other: Sighting): number {
  let sum = vec3.distance(centreOf(one, point), centreOf(other)) + (one.material === other.material ? 0 : 0.1);
  for (let axis = 0; axis < 3; axis++) {
    sum += Math.abs(Math.log2((axisLength(one.matrix, axis) + 1e-6) / (axisLength(other.matrix, axis) + 1e-6))) / 4;
  }
  return sum;
}

const isSameSize = (one: Sighting, other: Sighting) =>
  [0, 1, 2].every((axis) => Math.abs(axisLength(one.matrix, axis) / axisLength(other.matrix, axis) - 1) < 0.1);

export class Things {
  frame = 0;
  /** In the order they were first seen. */
  readonly byMesh = new Map<Mesh, Thing[]>();

  /** Takes a frame's sightings, in the world. `isInView` says whether a point would have been drawn. */
  follow(sightings: Sighting[], isInView: (point: vec3) => boolean): void {
    this.frame++;
    const moved = sightings.filter((sighting) => !this.findInPlace(sighting));
    // A second pass draws each thing again.
    for (const sighting of moved) if (!this.findInPlace(sighting)) this.findMoved(sighting);
    for (const things of this.byMesh.values()) {
      for (const thing of things) {
        if (thing.drawnIn < this.frame) thing.isGone ||= thing.isFlying || isInView(centreOf(thing.seen, point));
      }
    }
  }

  /** Those that have just been drawn where they had been. */
  *still(): Generator<Thing> {
    for (const things of this.byMesh.values()) {
      yield* things.filter(({ drawnIn, movedIn }) => drawnIn === this.frame && movedIn < this.frame);
    }
  }

  private findInPlace(sighting: Sighting): boolean {
    const thing = this.byMesh.get(sighting.mesh)?.find(({ seen }) => isSamePose(seen.matrix, sighting.matrix));
    if (thing && thing.drawnIn < this.frame) {
      sighting.matrix = thing.seen.matrix;
      Object.assign(thing, { seen: sighting, drawnIn: this.frame, isFlying: false, isGone: false });
    }
    return thing !== undefined;
  }

  private findMoved(sighting: Sighting): void {
    const { frame } = this;
    const alike = this.byMesh.get(sighting.mesh) ?? this.byMesh.set(sighting.mesh, []).get(sighting.mesh)!;
    let [best, least]: [Thing | undefined, number] = [undefined, Infinity];
    for (const thing of alike.filter(({ drawnIn }) => drawnIn < frame)) {
      const [gap, wasDrawn] = [difference(thing.seen, sighting), thing.drawnIn === frame - 1];
      const hasLeapt = wasDrawn && (thing.seen.material === sighting.material || isSameSize(thing.seen, sighting));
      // What is only out of view is no spare for one that appears elsewhere, unless it is the only one of its kind.
      const mayBe = gap < NEAR || hasLeapt || thing.isGone || alike.length === 1;
      const cost = gap + (wasDrawn ? 0 : NEAR);
      if (mayBe && cost < least) [best, least] = [thing, cost];
    }
    best ??= this.takeOver(sighting);
    const way = best?.drawnIn === frame - 1 ? vec3.distance(centreOf(best.seen, point), centreOf(sighting)) : 0;
    const now = { seen: sighting, drawnIn: frame, movedIn: frame, isFlying: way > FLYING_METRES, isGone: false };
    if (best) Object.assign(best, now);
    else if (alike.length < MOST_ALIKE) alike.push(now);
  }

  /** What an engine bends by itself, as it does skinned hands, it sends through several buffers in turn. */
  private takeOver(sighting: Sighting): Thing | undefined {
    const twins = [...this.byMesh].filter(([mesh]) => mesh !== sighting.mesh && mesh.isTwinOf(sighting.mesh));
    const all = twins.flatMap(([, things]) => things);
    const isIt = ({ seen, drawnIn }: Thing) =>
      drawnIn < this.frame && (all.length === 1 || difference(seen, sighting) < NEAR / 2);
    const thing = all.find(isIt);
    if (!thing) return undefined;
    const [, things] = twins.find(([, things]) => things.includes(thing))!;
    this.byMesh.get(sighting.mesh)!.push(...things.splice(things.indexOf(thing), 1));
    return thing;
  }
}

// A BatchedMesh is reported as a holder with no geometry, and a child for each instance with its own part of the geometry.
import { mat4 } from "gl-matrix";
import type { BufferGeometry } from "three";
import type { Reading, Report, Triangles } from "../../scene/adapter.ts";
import { mix, mixNumbers } from "../../scene/hash.ts";
import { Instance, MOST_INSTANCES, WHITE } from "../../scene/instances.ts";
import { Shapes } from "../../scene/shapes.ts";
import { type Colour, colourAt } from "../../scene/values.ts";
import type { Node, Thing } from "./things.ts";
import { revisionOf } from "./geometry.ts";

interface Slot {
  active: boolean;
  visible: boolean;
  geometryIndex: number;
}

interface Range {
  start: number;
  count: number;
}

type Table = { image: { data: Float32Array } } | null;

/** The second of each pair of lists is its name from r166 to r169. */
export type Batch = Thing & {
  geometry: BufferGeometry;
  _instanceInfo?: Slot[];
  _drawInfo?: Slot[];
  _geometryInfo?: Range[];
  _drawRanges?: Range[];
  _matricesTexture: Table;
  _colorsTexture?: Table;
};

const slotsOf = (batch: Batch) => batch._instanceInfo ?? batch._drawInfo;

export const isBatch = (object: Thing): object is Batch =>
  "isBatchedMesh" in object && slotsOf(object as unknown as Batch) !== undefined;

export function tintInBatch({ _colorsTexture: colours }: Batch, index: number): Colour | undefined {
  return colours ? colourAt(colours.image.data, 4 * index) : undefined;
}

function trianglesIn({ attributes: { position }, index }: BufferGeometry, { start, count }: Range): Triangles {
  const positions = new Float32Array(3 * Math.max(0, count));
  for (let corner = 0; corner < count; corner++) {
    const vertex = index ? index.getX(start + corner) : start + corner;
    positions.set([position.getX(vertex), position.getY(vertex), position.getZ(vertex)], 3 * corner);
  }
  return { positions };
}

const worldFromBatch = new Float64Array(16);
const matrix = new Float64Array(16);

export class Batches {
  /** By slot, which is a new object whenever an instance is added, even under a number that was used before. */
  private instances = new WeakMap<Slot, Instance<Thing>>();
  private shapes = new WeakMap<Batch, Shapes<Range>>();

  /** `reading` is the batch's, as if it were a plain mesh. Returns its handle. */
  report(batch: Batch, parent: number | undefined, reading: Reading, report: Report<Node>): number {
    const { material, content, flags } = reading;
    reading.material = reading.content = 0;
    const handle = report(batch, parent, reading);
    if (!this.shapes.has(batch)) this.shapes.set(batch, new Shapes((range) => trianglesIn(batch.geometry, range)));
    const [shapes, slots, ranges] = [
      this.shapes.get(batch)!,
      slotsOf(batch)!,
      (batch._geometryInfo ?? batch._drawRanges)!,
    ];
    const [matrices, colours] = [batch._matricesTexture?.image.data, batch._colorsTexture?.image.data];
    const revision = revisionOf(batch.geometry.attributes, batch.geometry.drawRange);
    worldFromBatch.set(reading.matrix);
    reading.matrix = matrix;
    reading.content = content;
    for (let index = 0; matrices && index < Math.min(slots.length, MOST_INSTANCES); index++) {
      const slot = slots[index];
      const range = ranges[slot.geometryIndex];
      if (!slot.active || !range) continue;
      for (let at = 0; at < 16; at++) matrix[at] = matrices[index * 16 + at];
      mat4.multiply(matrix, worldFromBatch, matrix);
      reading.flags = slot.visible ? flags : 0;
      reading.shape = shapes.get(range, mix(mix(revision, range.start), range.count));
      // The table of colours is made, all white, when the first is set.
      reading.material = colours
        ? mixNumbers(material, colours, 4 * index, 4 * index + 4)
        : mixNumbers(material, WHITE);
      if (!this.instances.has(slot)) this.instances.set(slot, new Instance(batch, index));
      report(this.instances.get(slot)!, handle, reading);
    }
    return handle;
  }
}

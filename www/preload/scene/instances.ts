// An instanced mesh is reported as a holder with no geometry, and a child for each instance.
import { mat4 } from "gl-matrix";
import type { Reading, Report } from "./adapter.ts";
import { mixNumbers } from "./hash.ts";
import { type Colour, colourAt } from "./values.ts";

export const MOST_INSTANCES = 2000;

export const WHITE = [1, 1, 1, 1];

export class Instance<Holder> {
  constructor(
    readonly holder: Holder,
    readonly index: number,
  ) {}
}

export interface InstanceData {
  count: number;
  /** 16 numbers for each instance, relative to the holder. */
  matrices: ArrayLike<number>;
  colours: ArrayLike<number> | undefined;
  numbersPerColour: number;
}

/** One instance's own colour, if it has one. */
export function tintOf({ colours, numbersPerColour }: InstanceData, index: number): Colour | undefined {
  return colours && colourAt(colours, index * numbersPerColour);
}

const instances = new WeakMap<object, Instance<object>[]>();
const worldFromHolder = new Float64Array(16);
const matrix = new Float64Array(16);

/** `reading` is the holder's, as if it were a plain mesh. Returns the holder's handle. */
export function reportInstances<Holder extends object>(
  holder: Holder,
  parent: number | undefined,
  reading: Reading,
  { count, matrices, colours, numbersPerColour }: InstanceData,
  report: Report<Holder | Instance<Holder>>,
): number {
  const { shape, material, content } = reading;
  reading.shape = undefined;
  reading.material = reading.content = 0;
  const handle = report(holder, parent, reading);
  if (!instances.has(holder)) instances.set(holder, []);
  const known = instances.get(holder) as Instance<Holder>[];
  worldFromHolder.set(reading.matrix);
  reading.shape = shape;
  reading.content = content;
  reading.matrix = matrix;
  // The list of colours is made, all white, when the first is set.
  const untinted = mixNumbers(material, WHITE, 0, numbersPerColour);
  const reported = Math.min(count, Math.floor(matrices.length / 16), MOST_INSTANCES);
  for (let index = 0; index < reported; index++) {
    for (let at = 0; at < 16; at++) matrix[at] = matrices[index * 16 + at];
    mat4.multiply(matrix, worldFromHolder, matrix);
    const colour = index * numbersPerColour;
    reading.material = colours ? mixNumbers(material, colours, colour, colour + numbersPerColour) : untinted;
    report((known[index] ??= new Instance(holder, index)), handle, reading);
  }
  return handle;
}

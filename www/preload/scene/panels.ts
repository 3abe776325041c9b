// A mesh that shows a canvas with controls on it is reported with a child for each, where that is drawn.
import { mat4, vec3 } from "gl-matrix";
import { type Box, heartOf, overlaps } from "../drawing/canvas/box.ts";
import { type Control, controlsOn, middleOf } from "../drawing/canvas/controls.ts";
import type { Drawn } from "../drawing/canvas/sheet.ts";
import { FLAG, type Reading, type Report, type Shape, type Triangles } from "./adapter.ts";
import { mixText } from "./hash.ts";
import { measure } from "./shapes.ts";

/** A log has new lines without end. */
const MOST_REGIONS = 200;

/** How a canvas lies on a mesh. */
export interface Face extends Triangles {
  /** For each vertex, its place on the canvas as shares of the width and height, from the top left. */
  shares: ArrayLike<number>;
}

/** A control of a panel. It stays the same node while its plate is redrawn or its value changes. */
export class Region {
  middle = vec3.create();
  content = 0;

  constructor(
    public control: Control,
    readonly shape: Shape | undefined,
  ) {}

  /** Without the marker that a list puts before its chosen row. */
  get text(): string | undefined {
    const { kind, text } = this.control;
    return kind === "row" ? text?.replace(/^[^\p{L}\p{N}]+\s/u, "") : text;
  }
}

/** What a text is about, without its value: the same for "Sound: on" and "Sound: off". */
const topicOf = (text = ""): string =>
  (
    text
      .split(":")[0]
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? []
  )
    .filter((word) => !/^(on|off)$/.test(word))
    .join(" ");

interface Panel {
  drawn: Drawn | undefined;
  known: Region[];
  showing: Region[];
}

const panels = new WeakMap<object, Panel>();
const worldFromMesh = new Float64Array(16);
const matrix = new Float64Array(16);

/** `reading` is that of the mesh, which has been reported as `handle`. */
export function reportControls(
  mesh: object,
  handle: number,
  reading: Reading,
  drawn: Drawn,
  faceOf: () => Face | undefined,
  report: Report<Region>,
): void {
  let panel = panels.get(mesh);
  if (!panel) panels.set(mesh, (panel = { drawn: undefined, known: [], showing: [] }));
  if (panel.drawn?.hash !== drawn.hash) layOut(panel, drawn, faceOf);
  worldFromMesh.set(reading.matrix);
  reading.matrix = matrix;
  reading.flags = (reading.flags & FLAG.visible) | FLAG.aimedAt;
  for (const region of panel.showing) {
    mat4.translate(matrix, worldFromMesh, region.middle);
    reading.shape = region.shape;
    reading.material = region.control.paint;
    reading.content = region.content;
    report(region, handle, reading);
  }
}

function layOut(panel: Panel, drawn: Drawn, faceOf: () => Face | undefined): void {
  const controls = controlsOn(drawn);
  const face = controls.length > 0 ? faceOf() : undefined;
  const placeOf = ([x, y]: number[]) => face && placeOn(face, x / drawn.width, y / drawn.height);
  panel.drawn = drawn;
  panel.showing = [];
  for (const control of controls) {
    const isSame = (known: Region) =>
      !panel.showing.includes(known) &&
      topicOf(known.control.text) === topicOf(control.text) &&
      overlaps(heartOf(known.control.anchor), control.anchor);
    const middle = placeOf(middleOf(control.box));
    let region = panel.known.find(isSame);
    if (!middle || (!region && panel.known.length >= MOST_REGIONS)) continue;
    // Only a knob moves. Other boxes shift with their words, or as a hover draws a plate under them.
    const moves = !region || control.anchor !== control.box;
    if (!region) panel.known.push((region = new Region(control, shapeOf(control.box, middle, placeOf))));
    if (moves) region.middle = middle;
    region.control = { ...control, kind: region.control.kind };
    region.content = mixText(1, region.text ?? "");
    panel.showing.push(region);
  }
}

function shapeOf(
  { left, top, right, bottom }: Box,
  middle: vec3,
  placeOf: (pixel: number[]) => vec3 | undefined,
): Shape | undefined {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => placeOf([x, y]) ?? middle));
  const positions = Float32Array.from(corners.flatMap((corner) => [...vec3.subtract(vec3.create(), corner, middle)]));
  return measure(() => ({ positions, indices: Uint32Array.of(0, 1, 2, 2, 1, 3) }));
}

/** A box shows its texture on every side, so of several places the one on the largest triangle counts. */
function placeOn({ positions, indices, shares }: Face, across: number, down: number): vec3 | undefined {
  let [best, largest] = [undefined as vec3 | undefined, 0];
  for (let at = 0; at + 2 < (indices?.length ?? positions.length / 3); at += 3) {
    const vertices = [at, at + 1, at + 2].map((corner) => indices?.[corner] ?? corner);
    const [a, b, c] = vertices.map((vertex) => [shares[2 * vertex] - across, shares[2 * vertex + 1] - down]);
    const weights = [b[0] * c[1] - b[1] * c[0], c[0] * a[1] - c[1] * a[0], a[0] * b[1] - a[1] * b[0]];
    const whole = weights[0] + weights[1] + weights[2];
    if (!weights.every((weight) => weight / whole >= -1e-4)) continue;
    const [first, ...others] = vertices.map((vertex) => positions.subarray(3 * vertex, 3 * vertex + 3));
    const [one, other] = others.map((corner) => vec3.subtract(vec3.create(), corner, first));
    const area = vec3.length(vec3.cross(vec3.create(), one, other));
    if (area <= largest * 1.01) continue;
    best = vec3.scaleAndAdd(vec3.create(), first, one, weights[1] / whole);
    vec3.scaleAndAdd(best, best, other, weights[2] / whole);
    largest = area;
  }
  return best;
}

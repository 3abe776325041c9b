// Finds what looks like a control on a canvas: words on a plate, a knob on a track, a row of a list, a board's square,
// an icon.
import { mix } from "../../scene/hash.ts";
import { type Box, contains, heartOf, overlaps } from "./box.ts";
import type { Drawn, Mark, Run } from "./sheet.ts";
import { wordsOn } from "./words.ts";

const MOST_CONTROLS = 64;
/** A plate with more runs than this is a section of the panel, and fewer bare runs are its title. */
const MOST_RUNS = 3;
/** A track is this many times as long as it is thick, and as its knob is long. */
const TRACK_RATIO = 5;
/** A square is at least this share of the canvas's shorter side, and has this many of its size. */
const SQUARE = { share: 0.05, count: 3 };
/** An icon's sides are between these shares of the canvas's shorter side. More icons than this are a drawing. */
const ICON = { shares: [0.04, 0.25], count: 6 };

export interface Control {
  /** A `row` is words with no plate, which may well be only words. */
  kind: "control" | "row";
  box: Box;
  /** What stays put while it is worked: its own box, or a knob's track. */
  anchor: Box;
  text: string | undefined;
  /** A hash of the plates that it is drawn with. */
  paint: number;
}

const widthOf = ({ left, right }: Box) => right - left;
const heightOf = ({ top, bottom }: Box) => bottom - top;
const areaOf = (box: Box) => widthOf(box) * heightOf(box);
export const middleOf = ({ left, top, right, bottom }: Box): [number, number] => [
  (left + right) / 2,
  (top + bottom) / 2,
];

/** There are none where the whole canvas is one button or sign. */
export function controlsOn(drawn: Drawn): Control[] {
  const plates = drawn.plates.filter(({ box }) => areaOf(box) > 0 && areaOf(box) < (drawn.width * drawn.height) / 2);
  plates.sort((one, other) => areaOf(one.box) - areaOf(other.box));
  const written = new Map<Mark | undefined, Run[]>();
  for (const run of drawn.runs) {
    const plate = plates.find(({ box }) => contains(box, heartOf(run.box)));
    written.set(plate, [...(written.get(plate) ?? []), run]);
  }
  const bare = plates.filter(({ box }) => !drawn.runs.some((run) => overlaps(box, heartOf(run.box))));
  const knobs = knobsAmong(bare, drawn.runs);
  const paintIn = (area: Box) =>
    plates.reduce((hash, each) => (contains(area, each.box) ? mix(hash, each.hash) : hash), 0);
  const plated = (box: Box, runs: Run[]): Control => ({
    kind: "control",
    box,
    anchor: box,
    text: wordsOn({ ...drawn, runs }),
    paint: paintIn(box),
  });

  const [controls, rows] = [[...knobs], [] as Run[]];
  for (const [plate, runs] of written) {
    const others = [...written.keys(), ...knobs].filter((other) => other && other !== plate);
    const isButton = plate && runs.length <= MOST_RUNS && !others.some((other) => contains(plate.box, other!.box));
    if (isButton) controls.push(plated(plate.box, runs));
    else rows.push(...runs.filter(({ text }) => !knobs.some((knob) => knob.text === text)));
  }
  for (const { box } of squaresAmong(bare, Math.min(drawn.width, drawn.height))) {
    if (!controls.some(({ anchor }) => overlaps(anchor, heartOf(box)))) controls.push(plated(box, []));
  }
  if (rows.length >= MOST_RUNS) {
    controls.push(...rows.map(({ text, box }): Control => ({ kind: "row", box, anchor: box, text, paint: 0 })));
  }
  // Beside words or controls, a shape on its own may be an arrow or a cross. With none, it is a picture.
  const icons = controls.length > 1 ? iconsAmong(bare, controls, Math.min(drawn.width, drawn.height)) : [];
  controls.push(...icons.map((box) => plated(box, [])));
  return controls.length > 1 ? controls.slice(0, MOST_CONTROLS) : [];
}

/** Each is called by the words nearest to its track. */
function knobsAmong(plates: Mark[], runs: readonly Run[]): Control[] {
  const knobs: Control[] = [];
  // The longest first, since the filled part of a track looks like a track too.
  for (const { box: track } of [...plates].reverse()) {
    const [along, across] = widthOf(track) > heightOf(track) ? [widthOf, heightOf] : [heightOf, widthOf];
    const knob = plates.find(
      ({ box }) => overlaps(box, track) && across(box) > across(track) && along(box) * TRACK_RATIO < along(track),
    );
    if (!knob || along(track) < across(track) * TRACK_RATIO || knobs.some(({ box }) => overlaps(box, knob.box)))
      continue;
    const [x, y] = middleOf(track);
    const gap = ({ box }: Run) => Math.hypot((middleOf(box)[0] - x) / TRACK_RATIO, middleOf(box)[1] - y);
    const [caption] = runs.filter(({ text }) => /\p{L}/u.test(text)).sort((one, other) => gap(one) - gap(other));
    knobs.push({ kind: "control", box: knob.box, anchor: track, text: caption?.text, paint: 0 });
  }
  return knobs;
}

function squaresAmong(plates: Mark[], side: number): Mark[] {
  const sizeOf = ({ box }: Mark) => `${Math.round(widthOf(box))} ${Math.round(heightOf(box))}`;
  return plates.filter(
    (plate) =>
      Math.min(widthOf(plate.box), heightOf(plate.box)) >= side * SQUARE.share &&
      plates.filter((other) => sizeOf(other) === sizeOf(plate)).length >= SQUARE.count,
  );
}

/** `plates` come smallest first. The strokes of one icon overlap, and the largest stands for them all. */
function iconsAmong(plates: Mark[], controls: Control[], side: number): Box[] {
  const fits = (length: number) => length >= side * ICON.shares[0] && length <= side * ICON.shares[1];
  const icons: Box[] = [];
  for (const { box } of [...plates].reverse()) {
    const isTaken = [...controls.map(({ anchor }) => anchor), ...icons].some((taken) => overlaps(taken, heartOf(box)));
    if (!isTaken && fits(widthOf(box)) && fits(heightOf(box))) icons.push(box);
  }
  return icons.length <= ICON.count ? icons : [];
}

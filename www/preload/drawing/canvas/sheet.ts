// What is still showing on a 2D canvas: the marks that nothing has since cleared or painted over.
import { mix } from "../../scene/hash.ts";
import { type Box, NOWHERE, contains, heartOf, overlaps, union } from "./box.ts";

/** Each new mark is compared with all that show, so older ones are merged beyond this many. */
const MOST_MARKS = 96;
const MOST_RUNS = 512;

/** The text of one `fillText` or `strokeText`, and where it is. */
export interface Run {
  text: string;
  box: Box;
}

/** A canvas at one moment. */
export interface Drawn {
  /** The same whenever the same calls are what shows. */
  hash: number;
  width: number;
  height: number;
  runs: readonly Run[];
  /** The shapes and pictures among the marks, in the order they were drawn. */
  plates: readonly Mark[];
}

export interface Mark {
  box: Box;
  /** A hash of its outline and place. */
  shape: number;
  /** A hash of that and its paint. */
  hash: number;
  /** It is a shape or a picture, and neither text nor a clearing. */
  isPlate?: boolean;
}

export interface Cover {
  /** Nothing shows through it. */
  isOpaque: boolean;
  /** It is dense enough that an app may draw it again to wipe what it wrote on it. */
  isBackdrop: boolean;
  /** It fills its box. */
  isBox: boolean;
  /** For any other outline: whether a box that is within its own is inside it. */
  holds?: (box: Box) => boolean;
}

interface Written extends Run {
  heart: Box;
}

export class Sheet {
  private marks: Mark[] = [];
  private runs: Written[] = [];
  private cached: Drawn | undefined;

  constructor(private readonly canvas: { width: number; height: number }) {}

  get drawn(): Drawn {
    const { width, height } = this.canvas;
    return (this.cached ??= {
      hash: this.marks.reduce((hash, mark) => mix(hash, mark.hash), mix(mix(4, width), height)),
      width,
      height,
      runs: this.runs.map(({ text, box }) => ({ text, box })),
      plates: this.marks.filter(({ isPlate }) => isPlate),
    });
  }

  wipe(): void {
    this.marks = [];
    this.runs = [];
    this.cached = undefined;
  }

  /** Clearing where nothing is left to clear makes no mark. */
  clear(mark: Mark, isBox: boolean): void {
    this.paint(mark, { isOpaque: true, isBackdrop: true, isBox });
    this.marks.pop();
    if (this.marks.some(({ box }) => overlaps(box, mark.box))) this.marks.push(mark);
  }

  paint(mark: Mark, cover?: Cover): void {
    const { box, shape, hash } = mark;
    const isOpaque = cover?.isOpaque === true;
    const hidesBox = isOpaque && cover.isBox;
    let isRepeat = false;
    this.marks = this.marks.filter((earlier) => {
      if (earlier.shape !== shape) return !(hidesBox && contains(box, earlier.box));
      isRepeat = true;
      return !isOpaque && earlier.hash !== hash;
    });
    if (cover && (isOpaque || (isRepeat && cover.isBackdrop))) {
      this.runs = this.runs.filter(({ heart }) => !(contains(box, heart) && (cover.isBox || cover.holds?.(heart))));
    }
    if (this.marks.length >= MOST_MARKS) this.marks.unshift(merged(this.marks.splice(0, MOST_MARKS / 2)));
    this.marks.push(mark);
    this.cached = undefined;
  }

  /** Call it after painting the mark that shows the run. An outline or a shadow is the same text again. */
  write({ text, box }: Run): void {
    const heart = heartOf(box);
    this.runs = this.runs.filter((earlier) => earlier.text !== text || !overlaps(earlier.heart, heart));
    if (this.runs.length >= MOST_RUNS) this.runs.shift();
    this.runs.push({ text, box, heart });
    this.cached = undefined;
  }
}

function merged(marks: Mark[]): Mark {
  const hash = marks.reduce((all, mark) => mix(all, mark.hash), 5);
  return { box: marks.reduce((all, mark) => union(all, mark.box), NOWHERE), shape: hash, hash };
}

/** By canvas. */
export const sheets = new WeakMap<object, Sheet>();

/** Nothing, unless it is a canvas that has been drawn on in 2D. */
export const drawnOn = (source: unknown): Drawn | undefined => sheets.get(source as object)?.drawn;

// Turns the calls of one 2D context into marks on its canvas's sheet.
import { mix, mixNumber, mixNumbers, mixText, serialOf } from "../../scene/hash.ts";
import {
  type Box,
  EVERYWHERE,
  type Transform,
  boxOf,
  contains,
  heartOf,
  intersection,
  isEmpty,
  overlaps,
} from "./box.ts";
import { Outline, isUpright, mixTransform } from "./outline.ts";
import { type Cover, type Mark, Sheet, drawnOn, sheets } from "./sheet.ts";
import { type Paint, paintOf } from "./styles.ts";

export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Text under paint this dense cannot be read. */
const OPAQUE = 0.95;
const BACKDROP = 0.4;
const MOST_MEASURES = 2000;

interface Clip {
  box: Box;
  hash: number;
  isBox: boolean;
}

const UNCLIPPED: Clip = { box: EVERYWHERE, hash: 0, isBox: true };

/** By `Path2D`. */
export const outlines = new WeakMap<object, Outline>();
const measures = new Map<string, { width: number; above: number; below: number }>();
/** Stands for pixels that cannot be read cheaply, and so may always be new. */
let unknowns = 0;

export class Pen {
  private readonly sheet: Sheet;
  private path = new Outline();
  private clip = UNCLIPPED;
  private saved: Clip[] = [];
  private knownTransform: Transform | undefined;

  constructor(private readonly context: Context) {
    sheets.set(context.canvas, (this.sheet = new Sheet(context.canvas)));
  }

  moved(): void {
    this.knownTransform = undefined;
  }

  save(): void {
    this.saved.push(this.clip);
    // Some apps never restore.
    if (this.saved.length > 1000) this.saved.splice(0, 500);
  }

  restore(): void {
    this.clip = this.saved.pop() ?? this.clip;
    this.moved();
  }

  reset(): void {
    this.sheet.wipe();
    this.clip = UNCLIPPED;
    this.saved = [];
    this.beginPath();
    this.moved();
  }

  beginPath(): void {
    this.path = new Outline();
  }

  extendPath(segment: string, parameters: unknown[]): void {
    this.path.add(segment, parameters, this.transform);
  }

  clipTo(given: unknown): void {
    const { box, hash, isBox } = this.outlineOf(given);
    this.clip = {
      box: intersection(this.clip.box, box),
      hash: mix(this.clip.hash, hash),
      isBox: isBox && this.clip.isBox,
    };
  }

  clearRect(rectangle: number[]): void {
    const { box, hash, isBox } = this.rectangle(rectangle);
    const mark = this.mark(box, hash, 0);
    if (mark) this.sheet.clear(mark, isBox);
  }

  fillRect(rectangle: number[]): void {
    const { box, hash, isBox } = this.rectangle(rectangle);
    this.cover(box, hash, paintOf(this.context.fillStyle), isBox);
  }

  strokeRect(rectangle: number[]): void {
    this.strokeAlong(this.rectangle(rectangle));
  }

  fill(first: unknown, second: unknown): void {
    const { context } = this;
    const { box, hash, isBox } = this.outlineOf(first);
    const isInside = (x: number, y: number) =>
      typeof first === "object"
        ? context.isPointInPath(first as Path2D, x, y, second as CanvasFillRule)
        : context.isPointInPath(x, y, first as CanvasFillRule);
    const holds = ({ left, top, right, bottom }: Box) =>
      isInside((left + right) / 2, (top + bottom) / 2) &&
      [left, right].every((x) => isInside(x, top) && isInside(x, bottom));
    this.cover(box, hash, paintOf(context.fillStyle), isBox, holds);
  }

  stroke(given: unknown): void {
    this.strokeAlong(this.outlineOf(given));
  }

  write(text: string, x: number, y: number, widest: number | undefined, isStroke: boolean): void {
    const { context, transform } = this;
    const { font, textAlign, textBaseline } = context;
    const key = `${font} ${textBaseline} ${text}`;
    const { width: natural, above, below } = measures.get(key) ?? this.measure(key, text);
    const width = Math.min(natural, widest ?? Infinity);
    const endsAtX = textAlign === "right" || textAlign === (context.direction === "rtl" ? "start" : "end");
    const left = x - (textAlign === "center" ? width / 2 : endsAtX ? width : 0);
    const box = boxOf(transform, left, y - above, width, above + below);
    const shape = mixNumbers(mixText(mixText(Number(isStroke), key), textAlign), [x, y, widest ?? 0]);
    const paint = paintOf(isStroke ? context.strokeStyle : context.fillStyle);
    const mark = this.mark(box, mixTransform(shape, transform), this.blended(paint.hash));
    const isInvisible = context.globalAlpha === 0 || (paint.alpha === 0 && typeof context.fillStyle === "string");
    if (!mark || isInvisible || !text.trim()) return;
    this.sheet.paint(mark);
    if (overlaps(mark.box, heartOf(box))) this.sheet.write({ text: text.trim(), box });
  }

  drawImage(source: CanvasImageSource, numbers: number[]): void {
    const { naturalWidth, naturalHeight, videoWidth, videoHeight, width, height, src } = source as Partial<
      HTMLImageElement & HTMLVideoElement
    >;
    const whole = [0, 0, naturalWidth ?? videoWidth ?? Number(width), naturalHeight ?? videoHeight ?? Number(height)];
    const from = numbers.length === 8 ? numbers.slice(0, 4) : whole;
    const to = numbers.length === 2 ? [...numbers, whole[2], whole[3]] : numbers.slice(-4);
    const drawn = drawnOn(source);
    const { box, hash, isBox } = this.rectangle(to);
    const identity = src && src.length < 1000 ? mixText(0, src) : mix(serialOf(source), src?.length ?? 0);
    // A video's frames come in real time, so they count as one picture. A WebGL canvas may hold anything.
    const pixels = drawn?.hash ?? ("getContext" in source ? ++unknowns : identity);
    const isOpaque = videoWidth !== undefined || /\.jpe?g($|\?)/i.test(src?.slice(0, 1000) ?? "");
    const paint = { hash: mixNumbers(pixels, from), alpha: isOpaque ? 1 : BACKDROP };
    const mark = this.cover(box, mix(hash, identity), paint, isBox);
    if (!mark || !drawn || this.context.globalAlpha === 0) return;
    const part = { left: from[0], top: from[1], right: from[0] + from[2], bottom: from[1] + from[3] };
    const [across, down] = [to[2] / from[2], to[3] / from[3]];
    for (const {
      text,
      box: { left, top, right, bottom },
    } of drawn.runs.filter((run) => overlaps(part, heartOf(run.box)))) {
      const [x, y] = [to[0] + (left - from[0]) * across, to[1] + (top - from[1]) * down];
      const copy = boxOf(this.transform, x, y, (right - left) * across, (bottom - top) * down);
      if (overlaps(mark.box, heartOf(copy))) this.sheet.write({ text, box: copy });
    }
  }

  /** It takes no notice of the transform, the clip or the blending. */
  putImageData({ width, height }: ImageData, x: number, y: number): void {
    const box = intersection(this.bounds, { left: x, top: y, right: x + width, bottom: y + height });
    const mark = { box, shape: mixNumbers(6, [x, y, width, height]), hash: mix(6, ++unknowns) };
    this.sheet.paint(mark, { isOpaque: true, isBackdrop: true, isBox: true });
  }

  private get transform(): Transform {
    if (this.knownTransform) return this.knownTransform;
    const { a, b, c, d, e, f } = this.context.getTransform();
    return (this.knownTransform = { a, b, c, d, e, f });
  }

  private get bounds(): Box {
    const { width, height } = this.context.canvas;
    return { left: 0, top: 0, right: width, bottom: height };
  }

  private measure(key: string, text: string): { width: number; above: number; below: number } {
    const { width, fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = this.context.measureText(text);
    if (measures.size >= MOST_MEASURES) measures.clear();
    return measures.set(key, { width, above, below }).get(key)!;
  }

  private rectangle(numbers: number[]): Outline {
    const outline = new Outline();
    outline.add("rect", numbers, this.transform);
    return outline;
  }

  /** The current path, unless a `Path2D` is given. */
  private outlineOf(given: unknown): Pick<Outline, "box" | "hash" | "isBox"> {
    if (typeof given !== "object" || given === null) return this.path;
    const { transform } = this;
    const { box, hash, isBox } = outlines.get(given) ?? { box: EVERYWHERE, hash: serialOf(given), isBox: false };
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    return {
      box: Number.isFinite(width) ? boxOf(transform, box.left, box.top, width, height) : box,
      hash: mixTransform(hash, transform),
      isBox: isBox && isUpright(transform),
    };
  }

  private strokeAlong({ box, hash }: Pick<Outline, "box" | "hash">): void {
    const { lineWidth, lineDashOffset, strokeStyle } = this.context;
    const half = lineWidth / 2;
    const wider = { left: box.left - half, top: box.top - half, right: box.right + half, bottom: box.bottom + half };
    const shape = mixNumber(mixNumber(hash, lineWidth), lineDashOffset);
    const mark = this.mark(
      wider,
      mixNumbers(shape, this.context.getLineDash()),
      this.blended(paintOf(strokeStyle).hash),
    );
    if (mark) this.sheet.paint({ ...mark, isPlate: true });
  }

  private cover(box: Box, shape: number, paint: Paint, isBox: boolean, holds?: Cover["holds"]): Mark | undefined {
    const { globalAlpha, globalCompositeOperation: blend } = this.context;
    const mark = this.mark(box, shape, this.blended(paint.hash));
    if (!mark) return undefined;
    if (blend === "copy" && contains(this.clip.box, this.bounds)) this.sheet.wipe();
    const alpha = blend === "source-over" || blend === "destination-out" ? paint.alpha * globalAlpha : 0;
    // Under a rounded clip, only the corners of what is within its box escape.
    const isWhole = isBox && this.clip.isBox;
    mark.isPlate = true;
    this.sheet.paint(mark, {
      isOpaque: alpha >= OPAQUE,
      isBackdrop: alpha >= BACKDROP,
      isBox: isWhole,
      holds: holds ?? (() => isBox),
    });
    return mark;
  }

  /** Adds the context's settings that change how any paint looks. */
  private blended(paint: number): number {
    const { globalAlpha, globalCompositeOperation, shadowBlur, filter } = this.context;
    const hash = mixText(mixText(mixNumber(paint, globalAlpha), globalCompositeOperation), filter ?? "");
    return shadowBlur ? mixText(mixNumber(hash, shadowBlur), this.context.shadowColor) : hash;
  }

  /** There is none where nothing of it lands on the canvas. */
  private mark(whole: Box, outline: number, paint: number): Mark | undefined {
    const box = intersection(intersection(whole, this.clip.box), this.bounds);
    const shape = this.clip.isBox && contains(this.clip.box, whole) ? outline : mix(outline, this.clip.hash);
    return isEmpty(box) ? undefined : { box, shape, hash: mix(shape, paint) };
  }
}

// A path of a 2D context, kept as a hash and the box around it.
import { mix, mixNumber, mixNumbers, mixText } from "../../scene/hash.ts";
import { type Box, NOWHERE, type Transform, boxOf, union } from "./box.ts";

/** The methods that add to a path. */
export const SEGMENTS = [
  "moveTo",
  "lineTo",
  "quadraticCurveTo",
  "bezierCurveTo",
  "arcTo",
  "arc",
  "ellipse",
  "rect",
  "roundRect",
  "closePath",
];

export const UNMOVED: Transform = { a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 };

export const mixTransform = (hash: number, { a, b, c, d, e, f }: Transform): number =>
  mixNumbers(hash, [a, b, c, d, e, f]);

export const isUpright = ({ b, c }: Transform): boolean => b === 0 && c === 0;

export class Outline {
  hash = 0;
  box: Box = NOWHERE;
  /** It is one upright rectangle. */
  isBox = false;

  add(segment: string, parameters: unknown[], transform: Transform): void {
    const numbers = parameters as number[];
    const [x, y, third, fourth] = numbers;
    const include = (left: number, top: number, width: number, height: number) => {
      // A context ignores a segment that is not finite.
      if (Number.isFinite(left + top + width + height))
        this.box = union(this.box, boxOf(transform, left, top, width, height));
    };
    if (segment !== "closePath") this.isBox = segment === "rect" && this.hash === 0 && isUpright(transform);
    this.hash = mixTransform(mix(this.hash, SEGMENTS.indexOf(segment) + 1), transform);
    for (const value of parameters) {
      this.hash =
        typeof value === "object" ? mixText(this.hash, JSON.stringify(value)) : mixNumber(this.hash, Number(value));
    }
    if (segment === "rect" || segment === "roundRect") include(+x, +y, +third, +fourth);
    else if (segment === "arc" || segment === "ellipse") {
      const radius = segment === "arc" ? +third : Math.max(third, fourth);
      include(x - radius, y - radius, 2 * radius, 2 * radius);
    } else for (let at = 0; at + 1 < numbers.length; at += 2) include(+numbers[at], +numbers[at + 1], 0, 0);
  }
}

// The paints of a 2D context: colours, gradients and patterns.
import { before, wrap } from "../../native.ts";
import { mixNumber, mixNumbers, mixText, serialOf } from "../../scene/hash.ts";
import { hexOf } from "../../scene/values.ts";

export interface Paint {
  hash: number;
  /** The least anywhere in it. */
  alpha: number;
}

const gradients = new WeakMap<object, Paint>();
let scratch: OffscreenCanvasRenderingContext2D | undefined;

/** Of a colour as a context gives it back: `#rrggbb`, `rgba(r, g, b, a)` or `color(space r g b / a)`. */
const alphaOf = (colour: string) => (colour[0] === "#" ? 1 : Number(/(?:,| \/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1));

/** Any CSS colour. One that the browser does not know is black. */
export function parseColour(css: string): { hex: string; alpha: number } {
  scratch ??= new OffscreenCanvas(1, 1).getContext("2d")!;
  scratch.fillStyle = "#000000";
  scratch.fillStyle = css;
  const colour = scratch.fillStyle;
  if (colour[0] === "#") return { hex: colour, alpha: 1 };
  const [r, g, b] = (colour.match(/[\d.]+/g) ?? []).map((channel) => Number(channel) / 255);
  return { hex: hexOf({ r, g, b })!, alpha: alphaOf(colour) };
}

export function paintOf(style: string | CanvasGradient | CanvasPattern): Paint {
  if (typeof style === "string") return { hash: mixText(0, style), alpha: alphaOf(style) };
  // A pattern may have holes, but is more often a background.
  return gradients.get(style) ?? { hash: serialOf(style), alpha: 0.5 };
}

/** Apps make a gradient anew for each drawing, so it is known by its numbers and stops. */
export function watchGradients(contexts: object[]): void {
  for (const prototype of contexts) {
    for (const name of ["createLinearGradient", "createRadialGradient", "createConicGradient"]) {
      wrap(
        prototype,
        name,
        (original) =>
          function (...numbers) {
            const gradient = original.apply(this, numbers);
            gradients.set(gradient, { hash: mixNumbers(numbers.length, numbers), alpha: 1 });
            return gradient;
          },
      );
    }
  }
  before(window.CanvasGradient?.prototype, "addColorStop", function (offset, colour) {
    const paint = gradients.get(this);
    if (!paint || typeof colour !== "string") return;
    paint.hash = mixText(mixNumber(paint.hash, Number(offset)), colour);
    paint.alpha = Math.min(paint.alpha, parseColour(colour).alpha);
  });
}

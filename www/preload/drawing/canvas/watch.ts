// Follows what the app draws on 2D canvases, so that their text can be read and an unchanged redraw told from a change.
import { wrap } from "../../native.ts";
import { mix, mixText, serialOf } from "../../scene/hash.ts";
import { EVERYWHERE } from "./box.ts";
import { Outline, SEGMENTS, UNMOVED } from "./outline.ts";
import { type Context, Pen, outlines } from "./pen.ts";
import { watchGradients } from "./styles.ts";

const MOVES = ["translate", "rotate", "scale", "transform", "setTransform", "resetTransform"];

/** By canvas. */
const pens = new WeakMap<object, Pen>();

function penOf(context: Context): Pen {
  const { canvas } = context;
  return pens.get(canvas) ?? pens.set(canvas, new Pen(context)).get(canvas)!;
}

/** Calls `listener` after each call that the browser has accepted. */
function after<Owner extends object>(
  prototype: Owner,
  name: string,
  listener: (owner: Owner, parameters: unknown[]) => void,
): void {
  wrap(
    prototype,
    name,
    (original) =>
      function (...parameters) {
        const result = original.apply(this, parameters);
        try {
          listener(this, parameters);
        } catch {
          // A mark that cannot be recorded is no fault of the app's.
        }
        return result;
      },
  );
}

function watchContext(prototype: Context): void {
  const on = (name: string, listener: (pen: Pen, parameters: unknown[]) => void) =>
    after(prototype, name, (context, parameters) => listener(penOf(context), parameters));
  for (const name of MOVES) on(name, (pen) => pen.moved());
  for (const name of SEGMENTS) on(name, (pen, parameters) => pen.extendPath(name, parameters));
  for (const name of ["save", "restore", "reset", "beginPath"] as const) on(name, (pen) => pen[name]());
  for (const name of ["clearRect", "fillRect", "strokeRect"] as const)
    on(name, (pen, numbers) => pen[name](numbers.map(Number)));
  for (const name of ["fillText", "strokeText"]) {
    on(name, (pen, [text, x, y, widest]) =>
      pen.write(
        String(text),
        Number(x),
        Number(y),
        widest === undefined ? undefined : Number(widest),
        name === "strokeText",
      ),
    );
  }
  on("clip", (pen, [path]) => pen.clipTo(path));
  on("fill", (pen, [first, second]) => pen.fill(first, second));
  on("stroke", (pen, [path]) => pen.stroke(path));
  on("drawImage", (pen, [source, ...numbers]) => pen.drawImage(source as CanvasImageSource, numbers.map(Number)));
  on("putImageData", (pen, [image, x, y]) => pen.putImageData(image as ImageData, Number(x), Number(y)));
}

/** Setting a canvas's size wipes it, even to the size that it has. */
function watchSize(prototype: object): void {
  for (const name of ["width", "height"]) {
    const size = Object.getOwnPropertyDescriptor(prototype, name)!;
    Object.defineProperty(prototype, name, {
      ...size,
      set(this: object, value: unknown) {
        size.set!.call(this, value);
        pens.get(this)?.reset();
      },
    });
  }
}

function watchPaths(): void {
  const outlineOf = (path: object) => outlines.get(path) ?? outlines.set(path, new Outline()).get(path)!;
  const include = (path: object, other: unknown) => {
    const outline = outlineOf(path);
    const hash =
      typeof other === "string"
        ? mixText(0, other)
        : (outlines.get(other as object)?.hash ?? serialOf(other as object));
    Object.assign(outline, { hash: mix(outline.hash, hash), box: EVERYWHERE, isBox: false });
  };
  for (const name of SEGMENTS)
    after(Path2D.prototype, name, (path, parameters) => outlineOf(path).add(name, parameters, UNMOVED));
  after(Path2D.prototype, "addPath", (path, [other]) => include(path, other));
  window.Path2D = new Proxy(Path2D, {
    construct(target, parameters, newTarget) {
      const path = Reflect.construct(target, parameters, newTarget);
      if (parameters[0]) include(path, parameters[0] instanceof target ? parameters[0] : String(parameters[0]));
      return path;
    },
  });
}

export function watchCanvases(): void {
  const contexts = [CanvasRenderingContext2D.prototype, OffscreenCanvasRenderingContext2D.prototype];
  contexts.forEach(watchContext);
  [HTMLCanvasElement.prototype, OffscreenCanvas.prototype].forEach(watchSize);
  after(
    HTMLCanvasElement.prototype,
    "setAttribute",
    (canvas, [name]) => /^(width|height)$/.test(String(name)) && pens.get(canvas)?.reset(),
  );
  watchGradients(contexts);
  watchPaths();
}

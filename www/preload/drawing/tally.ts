// Counts what the app asks of WebGL: the draws of one frame, and the textures and buffers that it holds.
import { wrap } from "../native.ts";

const [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN] = [4, 5, 6];

const trianglesIn = (mode: number, count: number): number =>
  mode === TRIANGLES
    ? Math.floor(count / 3)
    : mode === TRIANGLE_STRIP || mode === TRIANGLE_FAN
      ? Math.max(0, count - 2)
      : 0;

/** A multi-draw has a list of counts and one of instances, each followed by where in it to begin. */
function trianglesOf(name: string, parameters: unknown[]): number {
  const mode = Number(parameters[0]);
  const [isArrays, isInstanced] = [name.includes("Arrays"), name.includes("Instanced")];
  if (!name.startsWith("multi")) {
    const count = parameters[isArrays ? 2 : name.includes("Range") ? 3 : 1];
    return trianglesIn(mode, Number(count)) * (isInstanced ? Number(parameters[isArrays ? 3 : 4]) : 1);
  }
  const listed = (at: number, draw: number) => (parameters[at] as number[])[Number(parameters[at + 1]) + draw];
  let sum = 0;
  for (let draw = 0; draw < Number(parameters.at(-1)); draw++)
    sum += trianglesIn(mode, listed(isArrays ? 3 : 1, draw)) * (isInstanced ? listed(isArrays ? 5 : 6, draw) : 1);
  return sum;
}

export class DrawTally {
  drawCalls = 0;
  triangles = 0;
  canvasCalls = 0;

  /** `name` is the method's, which may also be one that clears or copies. */
  add(name: string, parameters: unknown[], isToCanvas: boolean): void {
    if (!/^(draw|multiDraw)/.test(name)) return;
    this.drawCalls++;
    this.triangles += Math.max(0, trianglesOf(name, parameters) || 0);
    this.canvasCalls += Number(isToCanvas);
  }
}

/** How many of one kind of WebGL object have been made and not deleted. */
export class Holdings {
  count = 0;
  private live = new WeakSet<object>();

  installOn(prototype: object, kind: "Texture" | "Buffer"): void {
    const made = (object: object | null) => object && this.live.add(object) && this.count++;
    const deleted = (object: object) => this.live.delete(object) && this.count--;
    wrap(
      prototype,
      `create${kind}`,
      (original) =>
        function () {
          const object = original.call(this);
          made(object);
          return object;
        },
    );
    wrap(
      prototype,
      `delete${kind}`,
      (original) =>
        function (object) {
          deleted(object);
          original.call(this, object);
        },
    );
  }
}

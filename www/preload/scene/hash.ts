// Hashes of how things look. They stay below 2^30, which V8 holds without allocating.

export function mix(hash: number, integer: number): number {
  const mixed = Math.imul(hash ^ integer, 0x2c1b3c6d) + 0x297a2d39;
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

/** To about a thousandth, so that the tail of a fade comes to an end. `Math.round` costs several times as much. */
const steps = (value: number): number => (value * 1024 + 0.5) | 0;

export const mixNumber = (hash: number, value: number): number => mix(hash, steps(value));

export function mixColour(hash: number, colour: { r: number; g: number; b: number } | null | undefined): number {
  return colour ? mix(mix(mix(hash, steps(colour.r)), steps(colour.g)), steps(colour.b)) : hash;
}

export function mixNumbers(hash: number, values: ArrayLike<number>, start = 0, end = values.length): number {
  for (let index = start; index < end; index++) hash = mixNumber(hash, values[index]);
  return hash;
}

export function mixText(hash: number, text: string): number {
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

const timeNames = new Map<string, boolean>();

/** Whether a shader's uniform is a clock, going by its name. */
export function isTime(name: string): boolean {
  let known = timeNames.get(name);
  if (known === undefined)
    timeNames.set(name, (known = /time|elapsed|clock|^[ui]?_?(t|frame|delta|tick)$/i.test(name)));
  return known;
}

/** A uniform's value, if it is a number, a colour, a vector or a short list of numbers. */
export function mixValue(hash: number, value: unknown): number {
  if (typeof value === "number" || typeof value === "boolean") return mixNumber(hash, Number(value));
  if (typeof value !== "object" || value === null) return hash;
  const parts = value as Partial<Record<"r" | "x" | "y" | "z" | "w" | "length" | 0, number>>;
  if (typeof parts.r === "number") return mixColour(hash, value as { r: number; g: number; b: number });
  if (typeof parts[0] === "number" && parts.length! <= 4) return mixNumbers(hash, value as number[]);
  if (typeof parts.x !== "number") return hash;
  return mixNumber(mixNumber(mixNumber(mixNumber(hash, parts.x), parts.y ?? 0), parts.z ?? 0), parts.w ?? 0);
}

const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** Stands for a thing whose contents cannot be read. */
export function serialOf(thing: object): number {
  if (!serials.has(thing)) serials.set(thing, ++lastSerial);
  return serials.get(thing)!;
}

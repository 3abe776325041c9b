// three.js's colours as the developer wrote them.
import type { Color } from "three";
import { parseColour } from "../../drawing/canvas/styles.ts";
import { mix, mixText, mixValue } from "../../scene/hash.ts";
import { type Colour, clamped, colourAt, hexOf } from "../../scene/values.ts";

/** `channels` go through the app's own class, which knows whether its version and settings keep colours linear. */
export function hexLike(colour: Color, channels: Colour = colour): string {
  const copy = colour.clone();
  // Old versions round down.
  for (const channel of ["r", "g", "b"] as const) copy[channel] = clamped(channels[channel] + 1e-6);
  return `#${copy.getHexString()}`;
}

/** For what toolkits take as a colour: a CSS string, a number, a `Color`, a vector or a list of channels. */
export function hexOfAny(value: unknown): string | undefined {
  if (typeof value === "string") return parseColour(value).hex;
  if (typeof value === "number") return `#${(value & 0xffffff).toString(16).padStart(6, "0")}`;
  if (Array.isArray(value)) return typeof value[2] === "number" ? hexOf(colourAt(value, 0)) : undefined;
  const { isColor, x, y, z } = (value ?? {}) as { isColor?: boolean; x: number; y: number; z?: number };
  if (isColor) return hexLike(value as Color);
  return z === undefined ? undefined : hexOf({ r: x, g: y, b: z });
}

export function mixAnyColour(hash: number, value: unknown): number {
  if (typeof value === "string") return mixText(hash, value);
  return typeof value === "number" ? mix(hash, value) : mixValue(hash, value);
}

// Troika's text, which drei and A-Frame's troika-text also use. Its material is brought up to date only while it is in
// view, and its atlas grows with every other text, so it is read from its own properties.
import type { Look } from "../../../../pkg/protocol.d.ts";
import type { Reading, Triangles } from "../../scene/adapter.ts";
import { mixNumber, mixNumbers, mixText } from "../../scene/hash.ts";
import { Shapes } from "../../scene/shapes.ts";
import { opacityOf } from "../../scene/values.ts";
import { hexOfAny, mixAnyColour } from "./colours.ts";
import { type Material, readMaterial } from "./hashes.ts";
import { lookOfMaterials } from "./looks.ts";

export interface TroikaText {
  name: string;
  text: unknown;
  fontSize?: number;
  anchorX?: unknown;
  anchorY?: unknown;
  curveRadius?: number;
  textRenderInfo: { blockBounds: number[] } | null;
  color: unknown;
  fillOpacity?: number;
  outlineColor?: unknown;
  outlineWidth?: number | string;
  _baseMaterial?: Material;
}

export const isTroikaText = (object: object): object is TroikaText =>
  (object as Partial<TroikaText>).textRenderInfo !== undefined;

/** Left, bottom, right and top. Until it is laid out, which needs its font and a first sight, they are estimated. */
function boundsOf({ textRenderInfo, text, fontSize = 0.1, anchorX, anchorY }: TroikaText): number[] {
  if (textRenderInfo) return textRenderInfo.blockBounds;
  const lines = String(text ?? "").split("\n");
  const width = 0.5 * fontSize * lines.reduce((longest, line) => Math.max(longest, line.length), 0);
  const height = 1.2 * fontSize * lines.length;
  const left = -width * (anchorX === "center" ? 0.5 : Number(anchorX === "right"));
  const top = height * (anchorY === "middle" ? 0.5 : Number(String(anchorY).startsWith("bottom")));
  return [left, top - height, left + width, top];
}

/** What its own `raycast` meets. Its geometry is only the unit square that each glyph is made from. */
function blockOf(object: TroikaText): Triangles {
  const [left, bottom, right, top] = boundsOf(object);
  const radius = object.curveRadius;
  const strips = radius ? 16 : 1;
  const positions: number[] = [];
  const indices: number[] = [];
  for (let edge = 0; edge <= strips; edge++) {
    const along = left + ((right - left) * edge) / strips;
    const [x, z] = radius
      ? [Math.sin(along / radius) * radius, radius - Math.cos(along / radius) * radius]
      : [along, 0];
    positions.push(x, bottom, z, x, top, z);
    if (edge > 0) indices.push(...[-2, 0, 1, -2, 1, -1].map((corner) => 2 * edge + corner));
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

const blocks = new Shapes(blockOf);

/** Tells whether it draws anything. */
export function readTroikaText(object: TroikaText, reading: Reading): boolean {
  const base = object._baseMaterial;
  const isDrawn = !base || readMaterial(base, reading);
  const hash = mixNumber(
    mixAnyColour(reading.material, object.color),
    (object.fillOpacity ?? 1) * (base?.opacity ?? 1),
  );
  reading.material = object.outlineWidth
    ? mixAnyColour(mixAnyColour(hash, object.outlineColor), String(object.outlineWidth))
    : hash;
  reading.content = mixText(reading.content, String(object.text ?? ""));
  const revision = object.textRenderInfo ? mixNumbers(0, boundsOf(object)) : reading.content;
  // Stored files know a nameless object by its size and place, which were those of the unit square.
  if (object.name) reading.shape = blocks.get(object, mixNumber(revision, object.curveRadius ?? 0));
  return isDrawn;
}

export function lookOfTroikaText({ text, color, fillOpacity, _baseMaterial: base }: TroikaText): Look {
  const look = lookOfMaterials(base);
  return {
    ...look,
    text: String(text ?? ""),
    colour: hexOfAny(color) ?? look.colour ?? "#ffffff",
    opacity: opacityOf((fillOpacity ?? 1) * (base?.opacity ?? 1)),
  };
}

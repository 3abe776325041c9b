// Troika's text, which drei and A-Frame's troika-text also use. Its material is brought up to date only while it is in
// view, and its atlas grows with every other text, so it is read from its own properties.
import type { Look } from "../../../../pkg/protocol.d.ts";
import type { Reading } from "../../scene/adapter.ts";
import { mixNumber, mixText } from "../../scene/hash.ts";
import { opacityOf } from "../../scene/values.ts";
import { hexOfAny, mixAnyColour } from "./colours.ts";
import { type Material, readMaterial } from "./hashes.ts";
import { lookOfMaterials } from "./looks.ts";

export interface TroikaText {
  text: unknown;
  textRenderInfo: { blockBounds: number[] } | null;
  color: unknown;
  fillOpacity?: number;
  outlineColor?: unknown;
  outlineWidth?: number | string;
  _baseMaterial?: Material;
}

export const isTroikaText = (object: object): object is TroikaText =>
  (object as Partial<TroikaText>).textRenderInfo !== undefined;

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

// The readable values of PlayCanvas's mesh instances, interface elements and lights.
import type * as pc from "playcanvas";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { wordsOn } from "../../drawing/canvas/words.ts";
import { isCanvas } from "../../scene/adapter.ts";
import {
  type Colour,
  colourAt,
  hexOf,
  isOpacityName,
  joinTexts,
  mainColourIn,
  opacityOf,
  pictureName,
  scaled,
  unlessBlack,
} from "../../scene/values.ts";
import { type Material, type Parameters, uploads } from "./hashes.ts";

export function lookOfMeshInstance(instance: pc.MeshInstance): Look {
  const material = (instance.material ?? {}) as Material;
  // A standard material's parameters are copies of its fields. An instance's own take their place.
  const values = { ...(!material._diffuse && valuesOf(material.parameters)), ...valuesOf(instance.parameters) };
  const names = Object.keys(values);
  const colourIn = (name = ""): Colour | undefined => {
    const value = values[name] as ArrayLike<number> | undefined;
    return typeof value?.[2] === "number" ? colourAt(value, 0) : undefined;
  };
  const emissive = material._emissive && scaled(material._emissive, material._emissiveIntensity ?? 1);
  const textures = [material._diffuseMap, material._emissiveMap, material._opacityMap].filter(
    (texture) => texture != null,
  );
  const opacity = values.material_opacity ?? material._opacity ?? values[names.find(isOpacityName) ?? ""];
  return {
    text: joinTexts(textures.map((texture) => wordsOn(uploads.drawn(texture)))),
    colour: hexOf(colourIn("material_diffuse") ?? material._diffuse ?? colourIn(mainColourIn(names.filter(colourIn)))),
    glow: unlessBlack(hexOf(colourIn("material_emissive") ?? emissive)),
    opacity: instance.material?.transparent ? opacityOf(opacity) : undefined,
    texture: textures.map(nameOf).find(Boolean),
  };
}

export function lookOfElement(element: pc.ElementComponent): Look {
  // With markup, the symbols are the text without its tags.
  const symbols = element.enableMarkup ? (element as { _text?: { _symbols?: string[] } })._text?._symbols : undefined;
  return {
    text: symbols?.join("") ?? element.text ?? wordsOn(uploads.drawn(element.texture)),
    colour: hexOf(element.color),
    opacity: opacityOf(element.opacity),
    texture: element.texture ? nameOf(element.texture) : undefined,
  };
}

export const lookOfLight = ({ color, intensity, enabled }: pc.LightComponent): Look => ({
  colour: hexOf(color),
  glow: unlessBlack(hexOf(scaled(color, enabled ? intensity : 0))),
});

function valuesOf(parameters: Parameters | Map<string, Parameters[string]> | undefined): Record<string, unknown> {
  const entries = parameters instanceof Map ? [...parameters] : Object.entries(parameters ?? {});
  return Object.fromEntries(entries.map(([name, parameter]) => [name, parameter?.data]));
}

/** A texture that no file or picture was loaded into is the engine's own, or is drawn into. */
function nameOf(texture: pc.Texture): string | undefined {
  const source = texture.getSource() as Partial<HTMLImageElement> | null;
  return !source || isCanvas(source) || "videoWidth" in source ? undefined : pictureName(source.src, texture.name);
}

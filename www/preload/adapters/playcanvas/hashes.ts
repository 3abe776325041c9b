// Hashes of how PlayCanvas's mesh instances and interface elements look.
import type * as pc from "playcanvas";
import { FLAG, type Reading } from "../../scene/adapter.ts";
import { isTime, mix, mixColour, mixNumber, mixText, mixValue } from "../../scene/hash.ts";
import { Revisions } from "../../scene/revisions.ts";
import { Uploads } from "../../scene/textures.ts";

/** The public getters of a standard material mark it as changed, so its own fields are read. */
export interface Material {
  _diffuse?: pc.Color;
  _emissive?: pc.Color;
  _emissiveIntensity?: number;
  _opacity?: number;
  _diffuseMap?: pc.Texture | null;
  _emissiveMap?: pc.Texture | null;
  _opacityMap?: pc.Texture | null;
  _diffuseMapOffset?: pc.Vec2;
  parameters?: Parameters;
}

export type Parameters = Record<string, { data?: unknown } | undefined>;

const textureRevisions = new Revisions(["upload"]);
export const uploads = new Uploads<pc.Texture>((texture) => texture.getSource());

export function readMeshInstance(instance: pc.MeshInstance, reading: Reading): void {
  const material = (instance.material ?? {}) as Material;
  let hash = mixColour(mixColour(0, material._diffuse), material._emissive);
  hash = mixNumber(mixNumber(hash, material._emissiveIntensity ?? 1), material._opacity ?? 1);
  // A standard material's parameters are copies of the above, made when it is first drawn.
  if (!material._diffuse) hash = mixParameters(hash, material.parameters);
  reading.material = mixParameters(hash, instance.parameters);
  addTexture(material._diffuseMap, reading);
  addTexture(material._emissiveMap, reading);
  addTexture(material._opacityMap, reading);
  reading.content = mixValue(reading.content, material._diffuseMapOffset);
  const weights = instance.morphInstance;
  for (let index = 0; weights && index < weights.morph.targets.length; index++) {
    reading.content = mixNumber(reading.content, weights.getWeight(index));
  }
}

export function readElement(element: pc.ElementComponent, reading: Reading): void {
  reading.material = mixNumber(mixColour(0, element.color), element.opacity ?? 1);
  reading.content = mixText(mix(0, element.spriteFrame ?? 0), element.text ?? "");
  addTexture(element.texture, reading);
}

function mixParameters(hash: number, parameters: Parameters | Map<string, Parameters[string]> | undefined): number {
  if (parameters instanceof Map) {
    if (parameters.size === 0) return hash;
    for (const [name, parameter] of parameters) if (!isTime(name)) hash = mixValue(hash, parameter?.data);
  } else {
    for (const name in parameters) if (!isTime(name)) hash = mixValue(hash, parameters[name]?.data);
  }
  return hash;
}

function addTexture(texture: pc.Texture | null | undefined, reading: Reading): void {
  if (!texture) return;
  const isShown = (reading.flags & FLAG.visible) !== 0;
  reading.content = mix(reading.content, uploads.hash(texture, textureRevisions.of(texture), isShown));
}

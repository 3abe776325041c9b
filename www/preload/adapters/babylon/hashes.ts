// Hashes of how Babylon's meshes, materials and scenes look.
import type * as BABYLON from "@babylonjs/core";
import { FLAG, type Reading } from "../../scene/adapter.ts";
import { isTime, mix, mixColour, mixNumber, mixValue } from "../../scene/hash.ts";
import { Revisions } from "../../scene/revisions.ts";
import { Uploads } from "../../scene/textures.ts";

export type Texture = BABYLON.BaseTexture & {
  uOffset?: number;
  vOffset?: number;
  url?: string | null;
  _canvas?: unknown;
  element?: unknown;
};
type Colours = Record<`${"diffuse" | "albedo" | "base" | "emissive"}Color`, BABYLON.Color3>;
type Textures = Record<`${"diffuse" | "albedo" | "base" | "emissive" | "opacity"}Texture`, Texture | null>;
type Uniforms = Record<(typeof UNIFORMS)[number], Record<string, unknown>>;

/** Any of the built-in materials. */
export type Material = BABYLON.Material &
  Partial<Colours & Textures & Uniforms & Pick<BABYLON.MultiMaterial, "subMaterials">> &
  Partial<Pick<BABYLON.NodeMaterial, "attachedBlocks"> & Pick<BABYLON.PBRMaterial, "emissiveIntensity">>;

/** Where a shader material keeps its uniforms. */
const UNIFORMS = ["_floats", "_ints", "_colors3", "_colors4", "_vectors2", "_vectors3", "_vectors4"] as const;

/** A dynamic texture, which is also what Babylon's GUI draws on, is changed by `update`. */
const textureRevisions = new Revisions(["update", "updateURL"]);

/** A texture that was made from a buffer has a `data:` address that need not be its own. */
export const uploads = new Uploads<Texture>(
  ({ _canvas, element, url }) => _canvas ?? element ?? (url?.startsWith("data:") ? undefined : url || undefined),
);

export const mainTextureOf = (material: Material) =>
  material.diffuseTexture ?? material.albedoTexture ?? material.baseTexture;

export function readMesh(mesh: BABYLON.AbstractMesh, reading: Reading): void {
  let hash = mixNumber(0, mesh.visibility);
  if (mesh.renderOverlay) hash = mixColour(mix(hash, 1), mesh.overlayColor);
  if (mesh.renderOutline) hash = mixColour(mix(hash, 2), mesh.outlineColor);
  if (mesh.edgesRenderer) hash = mixColour(mix(hash, 3), mesh.edgesColor);
  hash = mixColour(hash, mesh.instancedBuffers?.color ?? mesh.instancedBuffers?.instanceColor);
  for (const layer of mesh.getScene().effectLayers ?? NONE) {
    if ("isStroke" in layer || "innerGlow" in layer) hash = mix(hash, Number(layer.hasMesh(mesh)));
  }
  reading.material = hash;
  const morphs = (mesh as BABYLON.Mesh).morphTargetManager;
  for (let index = 0; morphs && index < morphs.numTargets; index++) {
    reading.content = mixNumber(reading.content, morphs.getTarget(index).influence);
  }
  readMaterial(mesh.material, reading);
}

const NONE: never[] = [];

function readMaterial(material: Material | null, reading: Reading): void {
  if (!material) return;
  let hash = mixColour(reading.material, material.diffuseColor ?? material.albedoColor ?? material.baseColor);
  hash = mixNumber(mixColour(hash, material.emissiveColor), material.emissiveIntensity ?? 1);
  hash = mix(mixNumber(hash, material.alpha), Number(material.wireframe));
  if (material._floats) {
    for (const group of UNIFORMS) {
      for (const name in material[group]) if (!isTime(name)) hash = mixValue(hash, material[group][name]);
    }
  }
  for (const block of (material.attachedBlocks ?? NONE) as BABYLON.InputBlock[]) {
    if (block.isInput && !block.animationType && !block.isSystemValue) hash = mixValue(hash, block.value);
  }
  reading.material = hash;
  addTexture(mainTextureOf(material), reading);
  addTexture(material.emissiveTexture, reading);
  addTexture(material.opacityTexture, reading);
  for (const part of material.subMaterials ?? NONE) readMaterial(part, reading);
}

function addTexture(texture: Texture | null | undefined, reading: Reading): void {
  if (!texture) return;
  // A video is updated as the browser decodes it, in real time.
  const revision = "video" in texture ? 0 : textureRevisions.of(texture);
  const hash = mix(reading.content, uploads.hash(texture, revision, (reading.flags & FLAG.visible) !== 0));
  reading.content = mixNumber(mixNumber(hash, texture.uOffset ?? 0), texture.vOffset ?? 0);
}

export const hashLight = (light: BABYLON.Light) => mixNumber(mixColour(0, light.diffuse), light.intensity);

export function hashScene(scene: BABYLON.Scene): number {
  let hash = mixColour(0, scene.clearColor);
  // Particles are no nodes, and a burst of them may be all that a press does.
  for (const system of scene.particleSystems) hash = mix(hash, Number(system.isStarted() && !system.isStopping()));
  return scene.fogMode ? mixNumber(mixNumber(mixColour(hash, scene.fogColor), scene.fogDensity), scene.fogEnd) : hash;
}

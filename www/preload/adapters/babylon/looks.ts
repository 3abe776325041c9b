// The readable values of Babylon's meshes, lights and scenes. Its GUI draws on canvases, and is read from those.
import type * as BABYLON from "@babylonjs/core";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { wordsOn } from "../../drawing/canvas/words.ts";
import {
  type Colour,
  hexOf,
  isOpacityName,
  joinTexts,
  mainColourIn,
  opacityOf,
  pictureName,
  scaled,
  tinted,
  unlessBlack,
} from "../../scene/values.ts";
import { type Material, type Texture, mainTextureOf, uploads } from "./hashes.ts";

export function lookOfMesh(mesh: BABYLON.AbstractMesh, tint?: Colour): Look {
  const own = mesh.material as Material | null;
  const materials = (own?.subMaterials ?? [own]).filter((material) => material !== null) as Material[];
  const [material] = materials;
  if (!material) return { opacity: opacityOf(mesh.visibility) };
  const textures = materials
    .flatMap((part) => [mainTextureOf(part), part.emissiveTexture, part.opacityTexture])
    .filter((texture) => texture != null);
  const colour =
    material.diffuseColor ??
    material.albedoColor ??
    material.baseColor ??
    (mesh as BABYLON.LinesMesh).color ??
    uniformColour(material);
  const alphaName = Object.keys(material._floats ?? {}).find(isOpacityName);
  const { emissiveColor, emissiveIntensity = 1 } = material;
  return {
    text: joinTexts(textures.map((texture) => wordsOn(uploads.drawn(texture)))),
    colour: hexOf(
      colour && tinted(colour, tint ?? mesh.instancedBuffers?.color ?? mesh.instancedBuffers?.instanceColor),
    ),
    glow: unlessBlack(hexOf(emissiveColor && scaled(emissiveColor, emissiveIntensity))),
    opacity: opacityOf(mesh.visibility * Number(alphaName ? material._floats![alphaName] : material.alpha)),
    texture: textures.map(nameOf).find(Boolean),
  };
}

export const lookOfLight = ({ diffuse, intensity }: BABYLON.Light): Look => ({
  colour: hexOf(diffuse),
  glow: unlessBlack(hexOf(scaled(diffuse, intensity))),
});

export const lookOfScene = (scene: BABYLON.Scene): Look => ({ colour: hexOf(scene.clearColor) });

/** Of a shader material or a node material. */
function uniformColour(material: Material): Colour | undefined {
  const inputs = ((material.attachedBlocks ?? []) as BABYLON.InputBlock[]).filter(
    (block) => block.isInput && typeof block.value?.r === "number",
  );
  const colours = {
    ...material._colors3,
    ...material._colors4,
    ...Object.fromEntries(inputs.map(({ name, value }) => [name, value])),
  };
  const name = mainColourIn(Object.keys(colours));
  return name === undefined ? undefined : (colours[name] as Colour);
}

function nameOf(texture: Texture): string | undefined {
  const isLive = texture.isRenderTarget || "video" in texture || texture._canvas || texture.element;
  return isLive ? undefined : pictureName(texture.url, texture.name);
}

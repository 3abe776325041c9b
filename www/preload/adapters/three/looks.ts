// The readable values of three.js's materials, lights and scenes.
import type * as THREE from "three";
import type { Look } from "../../../../pkg/protocol.d.ts";
import type { Box } from "../../drawing/canvas/box.ts";
import type { Drawn } from "../../drawing/canvas/sheet.ts";
import { wordsOn } from "../../drawing/canvas/words.ts";
import { isCanvas } from "../../scene/adapter.ts";
import {
  type Colour,
  isOpacityName,
  joinTexts,
  mainColourIn,
  opacityOf,
  pictureName,
  scaled,
  tinted,
  unlessBlack,
} from "../../scene/values.ts";
import { hexLike, hexOfAny } from "./colours.ts";
import { type Material, showsAlpha, uploads } from "./hashes.ts";

/** Of several materials, the first that has a value gives it. */
export function lookOfMaterials(
  given: Material | Material[] | undefined,
  geometry?: THREE.BufferGeometry,
  tint?: Colour,
): Look {
  const materials = [given ?? []].flat().filter((material) => material?.visible);
  const looks = materials.map((material) => lookOfMaterial(material, geometry, tint));
  const first = <Key extends keyof Look>(key: Key) => looks.find((look) => look[key] !== undefined)?.[key];
  const text = joinTexts(looks.map((look) => look.text ?? undefined));
  return { text, colour: first("colour"), glow: first("glow"), opacity: first("opacity"), texture: first("texture") };
}

function lookOfMaterial(
  material: Material,
  geometry: THREE.BufferGeometry | undefined,
  tint: Colour | undefined,
): Look {
  const { color, emissive, uniforms = {} } = material;
  const names = Object.keys(uniforms);
  const valueOf = (name: string | undefined) => (name === undefined ? undefined : uniforms[name]?.value);
  const colourName = mainColourIn(names.filter((name) => typeof valueOf(name) === "object" && hexOfAny(valueOf(name))));
  const textures: THREE.Texture[] = [
    material.map,
    emissive && emissive.r + emissive.g + emissive.b > 0 && material.emissiveMap,
    showsAlpha(material) && material.alphaMap,
    ...names.map(valueOf),
  ].filter((texture) => texture?.isTexture);
  return {
    text: joinTexts(textures.map((texture) => wordsOf(texture, geometry))),
    colour: color?.isColor ? hexLike(color, tinted(color, tint)) : hexOfAny(valueOf(colourName)),
    glow: emissive?.isColor
      ? unlessBlack(hexLike(emissive, scaled(emissive, material.emissiveIntensity ?? 1)))
      : undefined,
    opacity: material.transparent ? opacityOf(valueOf(names.find(isOpacityName)) ?? material.opacity) : undefined,
    texture: textures.map(nameOf).find(Boolean),
  };
}

export function lookOfLight({ color, intensity }: THREE.Light): Look {
  return { colour: hexLike(color), glow: unlessBlack(hexLike(color, scaled(color, intensity))) };
}

export function lookOfScene({ background }: THREE.Scene): Look {
  if (!background) return {};
  return "isColor" in background ? { colour: hexLike(background) } : { texture: nameOf(background) };
}

function nameOf(texture: THREE.Texture): string | undefined {
  // A cube has six images.
  const image = [texture.image].flat()[0] as Partial<HTMLImageElement> | undefined;
  const isLive = isCanvas(image) || (image && "videoWidth" in image) || texture.isRenderTargetTexture;
  return isLive ? undefined : pictureName(image?.src, texture.name);
}

function wordsOf(texture: THREE.Texture, geometry: THREE.BufferGeometry | undefined): string | undefined {
  const drawn = uploads.drawn(texture);
  return drawn && wordsOn(drawn, partShown(drawn, texture, geometry?.attributes?.uv));
}

/** The part of a canvas that a mesh shows, unless the texture is turned or wraps around. */
function partShown(
  { width, height }: Drawn,
  { offset, repeat, rotation, flipY }: THREE.Texture,
  uv: THREE.BufferAttribute | THREE.InterleavedBufferAttribute | undefined,
): Box | undefined {
  if (rotation || !uv?.array) return undefined;
  const part = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (let vertex = 0; vertex < uv.count; vertex++) {
    const [u, v] = [offset.x + repeat.x * uv.getX(vertex), offset.y + repeat.y * uv.getY(vertex)];
    if (!(Math.min(u, v) > -0.01 && Math.max(u, v) < 1.01)) return undefined;
    const [x, y] = [u * width, (flipY ? 1 - v : v) * height];
    [part.left, part.right] = [Math.min(part.left, x), Math.max(part.right, x)];
    [part.top, part.bottom] = [Math.min(part.top, y), Math.max(part.bottom, y)];
  }
  return part;
}

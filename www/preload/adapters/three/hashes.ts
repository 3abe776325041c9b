// Hashes of how three.js's materials, lights and scenes look.
import type * as THREE from "three";
import { FLAG, type Reading } from "../../scene/adapter.ts";
import { isTime, mix, mixColour, mixNumber, mixValue } from "../../scene/hash.ts";
import { Uploads } from "../../scene/textures.ts";
import { uniformsOf } from "./nodes.ts";

/** Any of the built-in materials. */
export type Material = THREE.Material &
  Partial<Omit<THREE.MeshStandardMaterial & THREE.ShaderMaterial, keyof THREE.Material>>;

export const uploads = new Uploads<THREE.Texture>((texture) => texture.image);

/** An opaque material may still cut out what its alpha map hides, as labels drawn on a canvas often do. */
export const showsAlpha = (material: Material): boolean =>
  material.transparent || material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage;

/** Adds a material's look to a reading, and tells whether it draws anything. */
export function readMaterial(material: Material | undefined, reading: Reading): boolean {
  if (!material) return false;
  const { transparent, map, alphaMap } = material;
  let hash = mixColour(reading.material, material.color);
  if (transparent && material.opacity < 1) hash = mixNumber(hash, material.opacity);
  hash = mix(hash, (material.wireframe ? 1 : 0) + material.type.length * 2);
  const isShown = (reading.flags & FLAG.visible) !== 0;
  let content = map ? mixTexture(reading.content, map, isShown) : reading.content;
  if (alphaMap && showsAlpha(material)) content = mixTexture(content, alphaMap, isShown);
  const { emissive, uniforms } = material;
  if (emissive) {
    const { r, g, b } = emissive;
    // Most glow black, which neither an intensity nor a map changes.
    if (r + g + b !== 0) {
      const glow = material.emissiveIntensity ?? 1;
      hash = mixNumber(mixNumber(mixNumber(hash, r * glow), g * glow), b * glow);
      content = mixTexture(content, material.emissiveMap, isShown);
    }
    hash = mixNumber(mixNumber(hash, material.roughness ?? 0), material.metalness ?? 0);
  }
  if (uniforms) {
    hash = mix(hash, material.fragmentShader?.length ?? 0);
    for (const name in uniforms) {
      const value = uniforms[name]?.value;
      if (value?.isTexture) content = mixTexture(content, value, isShown);
      else if (!isTime(name)) hash = mixValue(hash, value);
    }
  }
  if ((material as { isNodeMaterial?: boolean }).isNodeMaterial) {
    for (const { value } of uniformsOf(material)) {
      if ((value as THREE.Texture)?.isTexture) content = mixTexture(content, value as THREE.Texture, isShown);
      else hash = mixValue(hash, value);
    }
  }
  reading.material = hash;
  reading.content = content;
  return material.visible;
}

function mixTexture(hash: number, texture: THREE.Texture | null | undefined, isShown: boolean): number {
  if (!texture) return hash;
  // A video's version counts the frames that the browser has decoded, in real time.
  hash = mix(hash, uploads.hash(texture, "isVideoTexture" in texture ? 0 : texture.version, isShown));
  const { offset, repeat } = texture;
  hash = mixNumber(mixNumber(mixNumber(mixNumber(hash, offset.x), offset.y), repeat.x), repeat.y);
  return mixNumber(hash, texture.rotation);
}

export function readLight(light: THREE.Light, reading: Reading): void {
  reading.material = mixNumber(mixColour(0, light.color), light.intensity);
}

export function readScene(scene: THREE.Scene, reading: Reading): void {
  const { background } = scene;
  const fog = scene.fog as Partial<THREE.Fog & THREE.FogExp2> | null;
  let hash = background && "isColor" in background ? mixColour(0, background) : mixTexture(0, background, true);
  if (fog) hash = mixNumber(mixNumber(mixColour(hash, fog.color), fog.density ?? fog.near ?? 0), fog.far ?? 0);
  reading.material = hash;
}

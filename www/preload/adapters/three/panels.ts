// Where a three.js mesh shows the canvas that is its texture.
import type { BufferGeometry, MeshBasicMaterial, Texture } from "three";
import type { Reading, Report } from "../../scene/adapter.ts";
import { type Face, reportControls } from "../../scene/panels.ts";
import { trianglesOf } from "./geometry.ts";
import { uploads } from "./hashes.ts";
import type { Node, Thing } from "./things.ts";

export function reportPanel(mesh: Thing, handle: number, reading: Reading, report: Report<Node>): void {
  const { map } = mesh.material as MeshBasicMaterial;
  const drawn = uploads.drawn(map);
  if (drawn && mesh.isMesh) reportControls(mesh, handle, reading, drawn, () => faceOf(mesh.geometry!, map!), report);
}

function faceOf(geometry: BufferGeometry, { offset, repeat, rotation, flipY }: Texture): Face | undefined {
  const uv = geometry.attributes?.uv;
  const triangles = uv && !rotation && trianglesOf(geometry);
  if (!triangles) return undefined;
  const shares = Array.from({ length: uv.count }, (_, vertex) => {
    const up = offset.y + repeat.y * uv.getY(vertex);
    return [offset.x + repeat.x * uv.getX(vertex), flipY ? 1 - up : up];
  });
  return { ...triangles, shares: shares.flat() };
}

// A sprite faces whoever looks at it. A flat shape would turn with every move of the head, so it gets a solid one that
// stays within its picture from any side.
import type { Sprite } from "three";
import type { Reading } from "../../scene/adapter.ts";
import { mixNumber } from "../../scene/hash.ts";
import { measure } from "../../scene/shapes.ts";

const OCTAHEDRON = measure(() => ({
  positions: Float32Array.of(0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5),
  indices: Uint32Array.of(0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5),
}));

const matrix = new Float64Array(16);

export function readSprite({ center, material, matrixWorld: { elements } }: Sprite, reading: Reading): void {
  const width = Math.hypot(elements[0], elements[1], elements[2]);
  const height = Math.hypot(elements[4], elements[5], elements[6]);
  matrix[0] = width;
  matrix[5] = height;
  matrix[10] = Math.min(width, height);
  matrix[12] = elements[12] + (0.5 - center.x) * width;
  matrix[13] = elements[13] + (0.5 - center.y) * height;
  matrix[14] = elements[14];
  reading.matrix = matrix;
  reading.shape = OCTAHEDRON;
  reading.material = mixNumber(reading.material, material?.rotation ?? 0);
}

import type { Shape, Triangles } from "./adapter.ts";

/** A large geometry that changes in every frame, as water does, is measured at about this rate. */
const VERTICES_PER_CALL = 2000;
const LONGEST_REST = 60;

/** Keeps one shape for each of an engine's geometries, for as long as its bounds stay the same. */
export class Shapes<Geometry extends object> {
  private known = new WeakMap<Geometry, { revision: number; shape: Shape | undefined; rest: number }>();

  constructor(private readonly read: (geometry: Geometry) => Triangles | undefined) {}

  /** The vertices are read again only when `revision` differs from the last one given. */
  get(geometry: Geometry, revision: number): Shape | undefined {
    const known = this.known.get(geometry);
    if (known?.revision === revision) return known.shape;
    if (known && known.rest-- > 0) return known.shape;
    const fresh = measure(() => this.read(geometry));
    const shape = known?.shape && fresh && hasSameBounds(known.shape, fresh) ? known.shape : fresh;
    this.known.set(geometry, {
      revision,
      shape,
      rest: Math.min(Math.floor((shape?.vertices ?? 0) / VERTICES_PER_CALL), LONGEST_REST),
    });
    return shape;
  }
}

/** There is no shape where there is no finite vertex. */
export function measure(triangles: () => Triangles | undefined): Shape | undefined {
  const positions = triangles()?.positions ?? [];
  const min: Shape["min"] = [Infinity, Infinity, Infinity];
  const max: Shape["max"] = [-Infinity, -Infinity, -Infinity];
  for (let index = 0; index < positions.length; index++) {
    const value = positions[index];
    if (value < min[index % 3]) min[index % 3] = value;
    if (value > max[index % 3]) max[index % 3] = value;
  }
  if (![...min, ...max].every(Number.isFinite)) return undefined;
  return { min, max, vertices: Math.floor(positions.length / 3), triangles, id: undefined };
}

const hasSameBounds = (one: Shape, other: Shape) =>
  one.min.every((low, axis) => low === other.min[axis] && one.max[axis] === other.max[axis]);

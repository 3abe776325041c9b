// The room that an AR session finds itself in: a floor, four walls and a table. IWER's own module for this brings a copy
// of three.js and draws on a second canvas, so only its types are used.
import { mat4, quat, vec3 } from "gl-matrix";
import * as iwer from "iwer";
import type { SyntheticEnvironmentModule } from "iwer/lib/device/XRDevice.js";

type Point = [number, number, number];

const ROOM = { half: 2.5, height: 2.6 };
const TABLE = { at: [1.6, 0.75, -1.2] as Point, half: [0.6, 0.4] };

/** A rectangle in the plane of its x and z axes. Its y axis is the normal. */
interface Surface {
  label: string;
  pose: mat4;
  half: number[];
}

const level = (at: Point) => mat4.fromTranslation(mat4.create(), at);

/** Its -z axis points up. */
function wall(quarters: number): Surface {
  const turn = quat.fromEuler(quat.create(), 0, 90 * quarters, 0);
  const at = vec3.transformQuat(vec3.create(), [0, ROOM.height / 2, -ROOM.half], turn);
  const pose = mat4.fromRotationTranslation(mat4.create(), quat.rotateX(turn, turn, Math.PI / 2), at);
  return { label: "wall", pose, half: [ROOM.half, ROOM.height / 2] };
}

const SURFACES: Surface[] = [
  { label: "floor", pose: level([0, 0, 0]), half: [ROOM.half, ROOM.half] },
  { label: "table", pose: level(TABLE.at), half: TABLE.half },
  ...[0, 1, 2, 3].map(wall),
];

/** A place on each kind of surface for the player to put things, in tracking space. */
export const SPOTS: Point[] = [[0, 0, -1.3], TABLE.at, [0, 1.4, -ROOM.half]];

/** Where a ray along a pose's -z meets the room, nearest first. */
export function hitsOf(ray: mat4): mat4[] {
  const hits = SURFACES.flatMap(({ pose, half }) => {
    const own = mat4.create();
    mat4.multiply(own, mat4.invert(own, pose)!, ray);
    const distance = own[13] / own[9];
    const [x, z] = [own[12] - own[8] * distance, own[14] - own[10] * distance];
    const isMet = own[13] > 0 && distance > 0 && Math.abs(x) <= half[0] && Math.abs(z) <= half[1];
    return isMet ? { distance, pose: mat4.translate(own, pose, [x, 0, z]) } : [];
  });
  return hits.sort((one, other) => one.distance - other.distance).map(({ pose }) => pose);
}

const cornersOf = ({ half: [x, z] }: Surface): Point[] => [[-x, 0, -z], [-x, 0, z], [x, 0, z], [x, 0, -z]]; // prettier-ignore
const asTransform = (matrix: mat4) => ({ matrix }) as iwer.XRRigidTransform;

function meshOf(label: string, surfaces: Surface[]): iwer.NativeMesh {
  const corners = surfaces.flatMap((surface) =>
    cornersOf(surface).flatMap((corner) => [...vec3.transformMat4(vec3.create(), corner, surface.pose)]),
  );
  const indices = surfaces.flatMap((_, index) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * index + corner));
  return new iwer.NativeMesh(
    asTransform(mat4.create()),
    Float32Array.from(corners),
    Uint32Array.from(indices),
    label as never,
  );
}

export function furnishedRoom(): Pick<SyntheticEnvironmentModule, "trackedPlanes" | "trackedMeshes"> {
  const planeOf = (surface: Surface) => {
    const polygon = [...cornersOf(surface), cornersOf(surface)[0]].map((corner) => new DOMPointReadOnly(...corner));
    return new iwer.NativePlane(asTransform(surface.pose), polygon, surface.label as never);
  };
  const table = SURFACES.filter(({ label }) => label === "table");
  return {
    trackedPlanes: new Set(SURFACES.map(planeOf)),
    trackedMeshes: new Set([meshOf("global mesh", SURFACES), meshOf("table", table)]),
  };
}

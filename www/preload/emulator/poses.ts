// Corrects IWER's transforms, spaces and poses.
import { mat4, quat, vec3 } from "gl-matrix";
import * as iwer from "iwer";
import { P_FRAME, P_JOINT_SPACE, P_REF_SPACE, P_SESSION, P_SPACE } from "iwer";
import { defineGetter, wrap } from "../native.ts";

/** IWER makes two DOM points for every pose, and gives NaN for a position that leaves a coordinate out. */
export class XRRigidTransform {
  #matrix: Float32Array;
  #position: DOMPointReadOnly | undefined;
  #orientation: DOMPointReadOnly | undefined;
  #inverse: XRRigidTransform | undefined;

  constructor(position?: DOMPointInit | null, orientation?: DOMPointInit | null) {
    this.#matrix = newMatrix();
    if (position == null && orientation == null) return;
    const { x = 0, y = 0, z = 0, w = 1 } = position ?? {};
    const turn = quat.fromValues(orientation?.x ?? 0, orientation?.y ?? 0, orientation?.z ?? 0, orientation?.w ?? 1);
    const length = quat.length(turn);
    if (w !== 1) throw new TypeError("Failed to construct 'XRRigidTransform': w of the position must be 1.");
    if (![x, y, z, length].every((value) => Number.isFinite(Number(value)))) {
      throw new TypeError("Failed to construct 'XRRigidTransform': the values must be finite.");
    }
    if (length === 0) throw invalidState("The orientation's length cannot be 0.");
    quat.normalize(turn, turn);
    mat4.fromRotationTranslation(this.#matrix, turn, [x, y, z]);
    this.#orientation = new DOMPointReadOnly(turn[0], turn[1], turn[2], turn[3]);
  }

  get matrix(): Float32Array {
    return this.#matrix;
  }

  get position(): DOMPointReadOnly {
    return (this.#position ??= point(this.#matrix[12], this.#matrix[13], this.#matrix[14], 1));
  }

  get orientation(): DOMPointReadOnly {
    if (this.#orientation) return this.#orientation;
    const turn = mat4.getRotation(scratchTurn, this.#matrix);
    return (this.#orientation = point(turn[0], turn[1], turn[2], turn[3]));
  }

  get inverse(): XRRigidTransform {
    if (this.#inverse) return this.#inverse;
    this.#inverse = new XRRigidTransform();
    this.#inverse.#inverse = this;
    mat4.invert(this.#inverse.#matrix, this.#matrix);
    return this.#inverse;
  }
}

const point = (x: number, y: number, z: number, w: number) => new DOMPointReadOnly(x, y, z, w);
const scratchTurn = quat.create();
const baseFromTracking = mat4.create();
const scratch = mat4.create();

const newMatrix = () => mat4.create() as Float32Array;

export function invalidState(message: string): DOMException {
  return new DOMException(message, "InvalidStateError");
}

/** What IWER does not know about a space. Offset spaces and joints share their parent's. */
export interface Origin {
  session: iwer.XRSession;
  /** False once its input source is gone. */
  isLocated(): boolean;
  followsViewer?: boolean;
}

const origins = new WeakMap<iwer.XRSpace, Origin>();

export function adopt<Space extends iwer.XRSpace>(space: Space, origin: Origin): Space {
  origins.set(space, origin);
  return space;
}

/** Writes the matrix that takes a point in `space` to tracking space. */
export function trackingFromSpace(out: mat4, space: iwer.XRSpace): mat4 {
  mat4.copy(out, space[P_SPACE].offsetMatrix);
  // The last space in the chain is tracking space itself.
  for (let above = space[P_SPACE].parentSpace; above?.[P_SPACE].parentSpace; above = above[P_SPACE].parentSpace) {
    mat4.multiply(out, above[P_SPACE].offsetMatrix, out);
  }
  return out;
}

export function isLocated(frame: iwer.XRFrame, space: iwer.XRSpace): boolean {
  if (!(space instanceof iwer.XRSpace)) throw new TypeError("The parameter is not of type 'XRSpace'.");
  const origin = origins.get(space);
  if (origin && origin.session !== frame.session) throw invalidState("XRSpace and XRFrame sessions do not match.");
  return origin?.isLocated() ?? true;
}

/** Writes the pose of `space` in `base`, if both have one. */
function locate(out: mat4, frame: iwer.XRFrame, space: iwer.XRSpace, base: iwer.XRSpace): boolean {
  if (!frame[P_FRAME].active) throw invalidState("XRFrame access outside the callback that produced it is invalid.");
  const isBaseLocated = isLocated(frame, base);
  if (!isLocated(frame, space) || !isBaseLocated) return false;
  mat4.invert(baseFromTracking, trackingFromSpace(baseFromTracking, base));
  mat4.multiply(out, baseFromTracking, trackingFromSpace(out, space));
  return true;
}

function transformOf(frame: iwer.XRFrame, space: iwer.XRSpace, base: iwer.XRSpace): iwer.XRRigidTransform | null {
  const transform = new XRRigidTransform();
  return locate(transform.matrix, frame, space, base) ? (transform as unknown as iwer.XRRigidTransform) : null;
}

export interface Viewer {
  space: iwer.XRSpace;
  isTracked(): boolean;
  /** The app has asked where the viewer is in a space that is fixed to the room. */
  seenFrom(space: iwer.XRSpace): void;
}

export function correctPoses(viewer: Viewer): void {
  Object.assign(window, { XRRigidTransform, XRRay: iwer.XRRay });
  correctFrames(viewer);
  correctReferenceSpaces(viewer);
}

/** IWER always has a pose: with tracking lost, for a source that is gone, and across sessions. */
function correctFrames(viewer: Viewer): void {
  const frames = iwer.XRFrame.prototype;
  type Space = iwer.XRSpace;
  Object.assign(frames, {
    getPose(this: iwer.XRFrame, space: Space, base: Space) {
      const transform = transformOf(this, space, base);
      return transform && new iwer.XRPose(transform);
    },
    getJointPose(this: iwer.XRFrame, joint: iwer.XRJointSpace, base: Space) {
      const transform = transformOf(this, joint, base);
      return transform && new iwer.XRJointPose(transform, joint[P_JOINT_SPACE].radius);
    },
    fillPoses(this: iwer.XRFrame, spaces: Iterable<Space>, base: Space, matrices: Float32Array) {
      let offset = 0;
      let allLocated = true;
      for (const space of spaces) {
        if (offset + 16 > matrices.length) throw new TypeError("The array is too short for that many spaces.");
        const located = locate(scratch, this, space, base);
        if (located) matrices.set(scratch, offset);
        else matrices.fill(NaN, offset, offset + 16);
        allLocated &&= located;
        offset += 16;
      }
      return allLocated;
    },
    getViewerPose(this: iwer.XRFrame, base: Space) {
      if (!this[P_FRAME].animationFrame) throw invalidState("getViewerPose needs the XRFrame of a frame callback.");
      const { session } = this;
      const { mode, projectionMatrices } = session[P_SESSION];
      const transform = transformOf(this, viewer.space, base);
      if (mode !== "inline" && !origins.get(base)?.followsViewer) viewer.seenFrom(base);
      if (!transform || !viewer.isTracked()) return null;
      // Both eyes are at the middle of the head, so that a picture is centred on what the head faces.
      const views = (mode === "inline" ? MONO : STEREO).map(
        (eye) => new iwer.XRView(eye, projectionMatrices[eye] as Float32Array, transform, session),
      );
      return new iwer.XRViewerPose(transform, views);
    },
  });
}

type Eye = iwer.XRView["eye"];
const MONO = ["none"] as Eye[];
const STEREO = ["left", "right"] as Eye[];
const STANDING_HEAD = mat4.fromTranslation(mat4.create(), vec3.fromValues(0, 1.6, 0));
const BOUNDS = [[-2, -2], [2, -2], [2, 2], [-2, 2]]; // prettier-ignore

function correctReferenceSpaces(viewer: Viewer): void {
  // IWER takes the transform for a bare matrix. It also chains offsets, and some apps add one every frame.
  iwer.XRReferenceSpace.prototype.getOffsetReferenceSpace = function (offset: unknown) {
    if (!(offset instanceof XRRigidTransform)) throw new TypeError("The parameter is not of type 'XRRigidTransform'.");
    const { parentSpace, offsetMatrix } = this[P_SPACE];
    const matrix = mat4.multiply(scratch, offsetMatrix, offset.matrix);
    return adopt(new iwer.XRReferenceSpace(this[P_REF_SPACE].type, parentSpace!, matrix), origins.get(this)!);
  };
  defineGetter(iwer.XRReferenceSpace.prototype, "boundsGeometry", function () {
    return this[P_REF_SPACE].type === "bounded-floor" ? BOUNDS.map(([x, z]) => point(x, 0, z, 1)) : undefined;
  });
  wrap(
    iwer.XRSession.prototype,
    "requestReferenceSpace",
    (original) =>
      async function (type) {
        const space: iwer.XRReferenceSpace = await original.call(this, type);
        // IWER has one viewer space for all sessions, and tilts `local` as the head is tilted.
        if (type === "viewer") {
          const origin = { session: this, isLocated: viewer.isTracked, followsViewer: true };
          return adopt(new iwer.XRReferenceSpace(type, viewer.space), origin);
        }
        if (type === "local") mat4.copy(space[P_SPACE].offsetMatrix, STANDING_HEAD);
        return adopt(space, { session: this, isLocated: () => true });
      },
  );
}

// Hit tests against the room. IWER has none for transient input, and none in the frame of an event.
import { mat4 } from "gl-matrix";
import * as iwer from "iwer";
import { P_DEVICE, P_FRAME, P_SESSION } from "iwer";
import { XRHitTestResult, type XRHitTestSource } from "iwer/lib/hittest/XRHitTest.js";
import { P_HIT_TEST } from "iwer/lib/private.js";
import { defineGetter } from "../native.ts";
import { invalidState, isLocated, trackingFromSpace } from "./poses.ts";
import { hitsOf } from "./room.ts";

export const TOUCHSCREEN = "generic-touchscreen";

class TransientSource {
  isCancelled = false;

  constructor(
    readonly profile: string,
    readonly offsetRay = new iwer.XRRay(),
  ) {}

  cancel(): void {
    this.isCancelled = true;
  }
}

const transients = new WeakMap<iwer.XRSession, TransientSource[]>();

/** The app finds surfaces only under a finger on a phone's screen, so that is the input it must be given. */
export const wantsScreen = (session: iwer.XRSession): boolean =>
  session[P_SESSION].hitTestSources.size === 0 &&
  (transients.get(session)?.some(({ profile }) => profile === TOUCHSCREEN) ?? false);

function resultsOf(frame: iwer.XRFrame, space: iwer.XRSpace, offset: iwer.XRRay): XRHitTestResult[] {
  if (!frame[P_FRAME].active) throw invalidState("XRFrame access outside the callback that produced it is invalid.");
  const ray = trackingFromSpace(mat4.create(), space);
  const hits = isLocated(frame, space) ? hitsOf(mat4.multiply(ray, ray, offset.matrix as mat4)) : [];
  const tracking = frame.session[P_SESSION].device[P_DEVICE].globalSpace;
  return hits.map((pose) => new XRHitTestResult(frame, new iwer.XRSpace(tracking, pose)));
}

export function correctHitTests(): void {
  Object.assign(iwer.XRSession.prototype, {
    async requestHitTestSourceForTransientInput(
      this: iwer.XRSession,
      options: { profile: string; offsetRay?: iwer.XRRay },
    ) {
      if (!this.enabledFeatures.includes("hit-test")) {
        throw new DOMException('The session lacks the feature "hit-test".', "NotSupportedError");
      }
      const source = new TransientSource(options.profile, options.offsetRay);
      transients.set(this, [...(transients.get(this) ?? []), source]);
      return source;
    },
  });
  Object.assign(iwer.XRFrame.prototype, {
    getHitTestResults(this: iwer.XRFrame, source: XRHitTestSource) {
      if (!this.session[P_SESSION].hitTestSources.has(source)) {
        throw invalidState("Unable to obtain hit test results for specified hit test source.");
      }
      return resultsOf(this, source[P_HIT_TEST].space, source[P_HIT_TEST].offsetRay);
    },
    getHitTestResultsForTransientInput(this: iwer.XRFrame, { profile, offsetRay, isCancelled }: TransientSource) {
      const inputs = [...this.session.inputSources].filter(
        ({ targetRayMode, profiles }) => /screen|transient/.test(targetRayMode) && profiles.includes(profile),
      );
      const resultFor = (inputSource: iwer.XRInputSource) => ({
        inputSource,
        results: resultsOf(this, inputSource.targetRaySpace, offsetRay),
      });
      return isCancelled ? [] : inputs.map(resultFor);
    },
  });
  // The room never changes. IWER says that it does in every frame, and apps then build it anew.
  for (const { prototype } of [iwer.XRPlane, iwer.XRMesh]) defineGetter(prototype, "lastChangedTime", () => 1);
}

// Corrects how IWER grants sessions, runs their frames and ends them.
import { mat4 } from "gl-matrix";
import * as iwer from "iwer";
import { P_DEVICE, P_FRAME, P_SESSION, P_SYSTEM } from "iwer";
import type { Session } from "../../../pkg/protocol.d.ts";
import { defineGetter, native, wrap } from "../native.ts";
import type { Clock } from "../time/clock.ts";
import { invalidState } from "./poses.ts";
import { furnishedRoom } from "./room.ts";

const EMULATED = ["viewer", "local", "local-floor", "bounded-floor", "unbounded", "hand-tracking", "anchors"];
/** A VR session gets these only if it cannot do without them, as in a browser. */
const OF_THE_ROOM = ["hit-test", "plane-detection", "mesh-detection", "dom-overlay"];
/** Granted only when required, since only what is projected is shown. */
const ROUGHLY_EMULATED = ["layers"];
const WIDE_RADIANS = 2.8;

export interface SessionListener {
  /** The app has used `navigator.xr`. */
  asked(): void;
  /** Whether this page may have the headset. */
  claim(): boolean;
  /** Whether a person has just pressed something on the page. */
  isActivated(): boolean;
  /** `overlay` is the root of its DOM overlay, if it has one. */
  started(session: iwer.XRSession, overlay: Element | undefined): void;
  ending(session: iwer.XRSession): void;
  /** The app's listeners have heard of it. */
  ended(): void;
  refused(reason: string): void;
  notice(text: string): void;
}

type Mode = Parameters<iwer.XRSystem["requestSession"]>[0];
type Options =
  { requiredFeatures?: string[]; optionalFeatures?: string[]; domOverlay?: { root?: Element } } | undefined;

/** With a `wanted` kind of session, the headset has no other. */
export function correctSessions(
  device: iwer.XRDevice,
  clock: Clock,
  wanted: Session | undefined,
  listener: SessionListener,
): void {
  const isRuledOut = (mode: Mode) => wanted !== undefined && mode !== "inline" && mode !== `immersive-${wanted}`;
  const system = device[P_DEVICE].xrSystem!;
  const state = system[P_SYSTEM];
  const later = () => new native.Promise<void>((resolve) => clock.post(resolve));

  // Its frame is put right by `runFrame`. The canvas stays where the app put it, and covers no button.
  Object.assign(device[P_DEVICE], { onSessionEnd() {}, sem: furnishedRoom() });

  const isSupported = system.isSessionSupported.bind(system);
  system.isSessionSupported = async (mode) => {
    listener.asked();
    await later();
    // This button of three.js takes AR wherever it is offered, though the app has VR too.
    const isSecondChoice = !wanted && mode === "immersive-ar" && document.getElementById("XRButton");
    return !isRuledOut(mode) && !isSecondChoice && isSupported(mode);
  };

  const refuse = (error: DOMException) => {
    listener.refused(error.message);
    return error;
  };
  system.requestSession = async (mode, options?: Options) => {
    listener.asked();
    const isActivated = listener.isActivated();
    await later();
    const isImmersive = mode !== "inline";
    const required = [...(options?.requiredFeatures ?? [])];
    const lacking = required.filter((name) => !EMULATED.includes(name) && !OF_THE_ROOM.includes(name));
    const missing = lacking.find((name) => !ROUGHLY_EMULATED.includes(name));
    if (!device.supportedSessionModes.includes(mode)) throw new TypeError(`"${mode}" is no session mode.`);
    if (isRuledOut(mode))
      throw refuse(new DOMException(`The app asked for ${mode}, and --session is ${wanted}.`, "NotSupportedError"));
    if (isImmersive && !isActivated) {
      throw refuse(new DOMException("The requested session requires user activation.", "SecurityError"));
    }
    if (missing) throw refuse(new DOMException(`The emulator lacks the feature "${missing}".`, "NotSupportedError"));
    if (isImmersive && (state.activeSession || !listener.claim())) {
      throw invalidState("There is already an active, immersive XRSession.");
    }
    for (const name of lacking) listener.notice(`The app requires "${name}", which is only roughly emulated.`);
    const optional = [...(options?.optionalFeatures ?? [])].filter(
      (name) => EMULATED.includes(name) || (mode === "immersive-ar" && OF_THE_ROOM.includes(name)),
    );
    const features = new Set([...required, ...optional, "viewer", ...(isImmersive ? ["local"] : [])]);
    const overlay = features.has("dom-overlay") ? (options?.domOverlay?.root ?? undefined) : undefined;
    if (!overlay) features.delete("dom-overlay");
    const session = new iwer.XRSession(device, mode, [...features]);
    if (overlay) Object.defineProperty(session, "domOverlayState", { value: { type: "head-locked" } });
    cancelAnimationFrame(session[P_SESSION].deviceFrameHandle!);
    // IWER counts an inline session as the one active session, and then refuses the immersive one.
    if (isImmersive) state.activeSession = session;
    listener.started(session, overlay);
    return session;
  };

  // IWER ends a session within the call, which may be in the middle of the engine's frame.
  const ending = new WeakSet<iwer.XRSession>();
  wrap(
    iwer.XRSession.prototype,
    "end",
    (original) =>
      async function () {
        if (ending.has(this)) throw invalidState("XRSession has already ended.");
        ending.add(this);
        await later();
        listener.ending(this);
        if (state.activeSession === this) state.activeSession = undefined;
        const result = original.call(this);
        listener.ended();
        return result;
      },
  );
  defineGetter(iwer.XRSession.prototype, "inputSources", function () {
    return this[P_SESSION].inputSourceArray;
  });
}

/** Applies what `updateRenderState` asked for, and returns the context to draw with, if the app has given one. */
export function prepareFrame(
  session: iwer.XRSession,
  isWide = false,
): WebGLRenderingContext | WebGL2RenderingContext | undefined {
  const state = session[P_SESSION];
  const isChanged = state.pendingRenderState !== null;
  state.renderState = state.pendingRenderState ?? state.renderState;
  state.pendingRenderState = null;
  const { baseLayer, depthNear, depthFar, inlineVerticalFieldOfView } = state.renderState;
  if (!baseLayer) return undefined;
  const { canvas } = baseLayer.context;
  if (isChanged && state.mode !== "inline" && canvas instanceof HTMLCanvasElement && !canvas.isConnected) {
    if (canvas.width !== innerWidth) Object.assign(canvas, { width: innerWidth, height: innerHeight });
  }
  const fieldOfView = isWide ? WIDE_RADIANS : (inlineVerticalFieldOfView ?? state.device.fovy);
  const { left, right, none } = state.projectionMatrices;
  mat4.perspective(left, fieldOfView, canvas.width / canvas.height || 1, depthNear, depthFar);
  mat4.copy(right, left);
  mat4.copy(none, left);
  return baseLayer.context;
}

/**
 * Runs the app's frame callbacks, and tells whether there were any. IWER's own frame logs their exceptions instead of
 * reporting them, and waits for the GPU three times to read the clear values.
 */
export function runFrame(session: iwer.XRSession, now: number, onThrow: (error: unknown) => void): boolean {
  const state = session[P_SESSION];
  const callbacks = state.frameCallbacks;
  if (callbacks.length === 0) return false;
  const frame = new iwer.XRFrame(session, state.frameHandle, true, true, now);
  if (state.hasAnchors) state.updateTrackedAnchors();
  if (state.hasPlanes) state.updateTrackedPlanes(frame);
  if (state.hasMeshes) state.updateTrackedMeshes(frame);
  state.activeFrame = frame;
  state.currentFrameCallbacks = callbacks;
  state.frameCallbacks = [];
  for (const { callback, cancelled } of callbacks) {
    try {
      if (!cancelled) callback(now, frame);
    } catch (error) {
      onThrow(error);
    }
  }
  state.currentFrameCallbacks = state.activeFrame = null;
  frame[P_FRAME].active = false;
  return true;
}

/** A headset hands the app a clear framebuffer for each frame. */
export function clearLayer({ context, framebuffer: own }: iwer.XRWebGLLayer): void {
  const framebuffer = context.getParameter(context.FRAMEBUFFER_BINDING);
  const [red, green, blue, alpha] = context.getParameter(context.COLOR_CLEAR_VALUE);
  context.bindFramebuffer(context.FRAMEBUFFER, own);
  context.clearColor(0, 0, 0, 0);
  context.clear(context.COLOR_BUFFER_BIT | context.DEPTH_BUFFER_BIT | context.STENCIL_BUFFER_BIT);
  context.clearColor(red, green, blue, alpha);
  context.bindFramebuffer(context.FRAMEBUFFER, framebuffer);
}

/**
 * The browser hides the details of an exception that comes from a script of another origin, which an engine from a
 * CDN is, and so is the emulator. One that we catch has them all.
 */
export function guardListeners(onThrow: (error: unknown) => void): void {
  const guards = new WeakMap<object, EventListener>();
  const guard = (listener: EventListenerOrEventListenerObject) => {
    function guarded(this: unknown, event: Event) {
      try {
        if (typeof listener === "function") listener.call(this, event);
        else listener.handleEvent(event);
      } catch (error) {
        onThrow(error);
      }
    }
    if (!guards.has(listener)) guards.set(listener, guarded);
    return guards.get(listener);
  };
  for (const name of ["addEventListener", "removeEventListener"]) {
    wrap(
      iwer.XRSession.prototype,
      name,
      (original) =>
        function (type, listener, options) {
          original.call(this, type, listener && guard(listener), options);
        },
    );
  }
}

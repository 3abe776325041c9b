// The emulated headset: IWER as a Quest 2, with its departures from the standard corrected. Nothing outside this
// folder touches IWER.
import { mat4 } from "gl-matrix";
import * as iwer from "iwer";
import { P_DEVICE, P_SESSION, P_SPACE, P_SYSTEM } from "iwer";
import type { Hand, PageFacts, Session, Sources, Visibility } from "../../../pkg/protocol.d.ts";
import type { Outbox } from "../events/outbox.ts";
import type { Clock } from "../time/clock.ts";
import { drawsToHeadset, giveLayersFramebuffers } from "./framebuffer.ts";
import { correctHitTests } from "./hit-tests.ts";
import { type Equipment, Inputs } from "./inputs.ts";
import { Overlay } from "./overlay.ts";
import { correctPoses, trackingFromSpace } from "./poses.ts";
import { SPOTS } from "./room.ts";
import { clearLayer, correctSessions, guardListeners, prepareFrame, runFrame } from "./sessions.ts";
import { readPose } from "./source.ts";

/** An app may restore a lost context. This must be less than the core waits for a frame, so that the step gets the blame. */
const LOST_FRAMES = 60;

export interface EmulatorOptions {
  sources: Sources;
  session?: Session | null;
  /** Whether a button of the page has just been pressed. */
  isActivated(): boolean;
  clock: Clock;
  outbox: Outbox;
  onThrow(error: unknown): void;
  /** A session has ended, and the app has been told. */
  onEnd(): void;
  /** Called before an immersive session is granted, which it is only if this returns true. */
  claim(): boolean;
}

export class Emulator {
  /** The poses and buttons for the next frame, laid out as the core gives them. */
  controls: Float32Array = Float32Array.from(
    { length: 37 },
    (_, index) => ({ 1: 1.6, 6: 1, 13: 1, 28: 1 })[index] ?? 0,
  );
  /** While lost, the viewer and the input sources have no pose. */
  trackingLost = false;
  /** Frames that nobody will look at have nearly half of all directions in view. */
  seesWide = false;
  /** The app has used `navigator.xr`. */
  asked = false;
  /** Why the app's last request for a session was refused. */
  refusal: string | undefined;
  /** That of the immersive session, if it has one. */
  overlay: Overlay | undefined;
  private isAcceptingOffer = false;
  private readonly device = new iwer.XRDevice(iwer.metaQuest2);
  private readonly equipment: Equipment;
  private inputs: Inputs | undefined;
  private inlineSessions: iwer.XRSession[] = [];
  private lostFrames = 0;
  private viewedFrom: iwer.XRSpace | undefined;

  constructor(private readonly options: EmulatorOptions) {
    const { sources, clock, outbox, claim } = options;
    this.equipment = { kind: sources, connected: { left: true, right: true } };
    this.device.installRuntime({ forceInstall: true });
    correctPoses({
      space: this.device.viewerSpace,
      isTracked: () => !this.trackingLost,
      seenFrom: (space) => (this.viewedFrom = space),
    });
    giveLayersFramebuffers();
    correctHitTests();
    guardListeners(options.onThrow);
    correctSessions(this.device, clock, options.session ?? undefined, {
      isActivated: () => this.isAcceptingOffer || options.isActivated() || navigator.userActivation?.isActive,
      asked: () => (this.asked = true),
      claim,
      started: (session, overlay) => this.start(session, overlay),
      ending: (session) => this.finish(session),
      ended: options.onEnd,
      refused: (reason) => (this.refusal = reason),
      notice: outbox.notice,
    });
  }

  /** The immersive session, if there is one. */
  get session(): { mode: string; features: string[] } | undefined {
    const state = this.device.activeSession?.[P_SESSION];
    return state && { mode: state.mode, features: state.enabledFeatures };
  }

  /** Where things can be put, in a session that is told of the room. */
  get room(): Pick<PageFacts, "surfaces"> {
    const isTold = this.session?.features.some((name) => /^(hit-test|(plane|mesh)-detection)$/.test(name));
    return { surfaces: isTold ? SPOTS : [] };
  }

  get inSession(): boolean {
    return this.inputs !== undefined;
  }

  get canvas(): HTMLCanvasElement | OffscreenCanvas | undefined {
    return this.device.activeSession?.renderState.baseLayer?.context.canvas;
  }

  /** What the app listens to for the session's events. */
  get sessionEvents(): EventTarget | undefined {
    return this.device.activeSession;
  }

  /** Whether the session's context draws to its canvas now, which a headset does not show. */
  readonly missesHeadset = (context: unknown): boolean =>
    context === this.device.activeSession?.renderState.baseLayer?.context && !drawsToHeadset(context!);

  /** That of both eyes, in this frame. */
  get projection(): mat4 | undefined {
    return this.device.activeSession?.[P_SESSION].projectionMatrices.left;
  }

  get trackingFromHead(): mat4 {
    return this.device.viewerSpace[P_SPACE].offsetMatrix;
  }

  get isContextLost(): boolean {
    return this.lostFrames > 0;
  }

  /** The mode that the app has offered through `offerSession`. */
  get offer(): string | undefined {
    return this.device[P_DEVICE].xrSystem![P_SYSTEM].offeredSessionConfig?.mode;
  }

  acceptOffer(): void {
    this.isAcceptingOffer = true;
    this.device.grantOfferedSession();
    this.isAcceptingOffer = false;
  }

  endSession(): void {
    // It rejects only if the app has just ended the session itself.
    this.device.activeSession?.end().catch(() => {});
  }

  use(sources: Sources): void {
    this.equipment.kind = sources;
  }

  connect(hand: Hand, connected: boolean): void {
    this.equipment.connected[hand] = connected;
    if (!connected) this.inputs?.drop(hand);
  }

  /** IWER removes the input sources on a blur. They stay, with no pose and nothing pressed. */
  setVisibility(state: Visibility): void {
    const session = this.device.activeSession;
    if (!session || state === this.device.visibilityState) return;
    if (state !== "visible") this.inputs?.cancelPresses();
    this.device[P_DEVICE].visibilityState = state;
    session.dispatchEvent(new iwer.XRSessionEvent("visibilitychange", { session }));
  }

  /** The first half of a frame: poses, sources and their events. Tells whether there were events. */
  updateInputs(isDrawn: boolean): boolean {
    readPose(this.device.viewerSpace[P_SPACE].offsetMatrix, this.controls, 0);
    const session = this.device.activeSession;
    if (!session || !this.inputs || !prepareFrame(session, this.seesWide && !isDrawn)) return false;
    return this.inputs.update(this.controls, this.device.visibilityState === "visible", this.options.clock.now);
  }

  /** The second half: the app's frame callbacks. Tells whether an immersive session's ran. */
  animate(isDrawn: boolean): boolean {
    const { clock, onThrow } = this.options;
    const session = this.device.activeSession;
    if (!session) {
      for (const inline of this.inlineSessions) if (prepareFrame(inline)) runFrame(inline, clock.now, onThrow);
      return false;
    }
    const context = session.renderState.baseLayer?.context;
    if (!context || this.device.visibilityState === "hidden") return false;
    // Nothing can be drawn, and whatever an engine threw in trying would only be a consequence.
    this.lostFrames = context.isContextLost() ? this.lostFrames + 1 : 0;
    if (this.lostFrames === LOST_FRAMES) this.options.outbox.add({ type: "context-lost" });
    if (this.isContextLost) return false;
    if (isDrawn) clearLayer(session.renderState.baseLayer!);
    return runFrame(session, clock.now, onThrow);
  }

  /**
   * Writes the matrix from tracking space to a reference space: the one given, else the one in which the app last
   * asked for the viewer's pose.
   */
  referenceFromTracking(out: mat4, preferred?: unknown): void {
    const space = preferred instanceof iwer.XRSpace ? preferred : this.viewedFrom;
    if (space) mat4.invert(out, trackingFromSpace(out, space));
    else mat4.identity(out);
  }

  /** The matrix from a hand's target-ray space to tracking space, while the hand has a source with a pose. */
  trackingFromRay(hand: Hand): mat4 | undefined {
    if (!this.inputsAreTracked()) return undefined;
    return this.inputs?.find(hand)?.input.targetRaySpace[P_SPACE].offsetMatrix;
  }

  private readonly inputsAreTracked = () => !this.trackingLost && this.device.visibilityState === "visible";

  private start(session: iwer.XRSession, overlay: Element | undefined): void {
    if (session[P_SESSION].mode === "inline") return void this.inlineSessions.push(session);
    const { device } = this;
    const { outbox } = this.options;
    device[P_DEVICE].visibilityState = "visible";
    this.overlay = overlay && new Overlay(overlay);
    this.inputs = new Inputs(this.equipment, {
      device,
      session,
      overlay: this.overlay,
      inputsAreTracked: this.inputsAreTracked,
      onHaptic: () => outbox.add({ type: "haptic" }),
    });
  }

  private finish(session: iwer.XRSession): void {
    this.inlineSessions = this.inlineSessions.filter((inline) => inline !== session);
    if (session !== this.device.activeSession) return;
    this.inputs?.close();
    this.overlay?.close();
    this.inputs = this.overlay = undefined;
  }
}

// The page made ready for a test: virtual time, the emulator, and what listens for events. It knows no core.
import type { Census, Session, Sources } from "../../pkg/protocol.d.ts";
import { standInForProfiles } from "./adapters/profiles.ts";
import { Drawing } from "./drawing/index.ts";
import { detailOf, photograph } from "./drawing/picture.ts";
import { DrawTally } from "./drawing/tally.ts";
import { Emulator } from "./emulator/index.ts";
import type { Family } from "./entering/family.ts";
import { answerDialogs } from "./events/dialogs.ts";
import { Exceptions } from "./events/exceptions.ts";
import { countListeners, watchListeners } from "./events/listeners.ts";
import { Outbox } from "./events/outbox.ts";
import { watchSounds } from "./events/sounds.ts";
import { keepCallers } from "./events/stacks.ts";
import { native } from "./native.ts";
import { Clock } from "./time/clock.ts";
import { paceDecoders } from "./time/decoders.ts";
import { installClock } from "./time/globals.ts";
import { Loads } from "./time/loads.ts";
import { paceNetwork } from "./time/network.ts";
import { Pace } from "./time/pace.ts";
import { type Routine, TASK } from "./time/pump.ts";
import { type Random, installRandom } from "./time/random.ts";

/** The browser reports unhandled rejections only between tasks, so they reach the core at most this late. */
const FRAMES_PER_TASK = 6;
/** A task that always posts another must not stop time. */
const MOST_TASKS = 200;
/** Wall milliseconds between the frames drawn for someone who watches a run at full speed. */
const WATCHED_INTERVAL = 50;
/** And the fewest frames, since a slow graphics card takes longer than that over each. */
const WATCHED_FRAMES = 30;

export interface StageOptions {
  seed: number;
  sources: Sources;
  session?: Session | null;
  /** Pictures may be asked for. */
  pictures: boolean;
  /** Someone is watching. */
  headed: boolean;
  /** Frames are drawn, 60 to a second of wall time. */
  realTime: boolean;
}

export class Stage {
  readonly outbox = new Outbox();
  readonly exceptions: Exceptions = new Exceptions(this.outbox, () => this.clock.frame);
  readonly clock = new Clock(this.exceptions.thrown);
  readonly random: Random;
  readonly loads = new Loads(this.exceptions.requestFailed, this.outbox.notice);
  readonly drawing: Drawing;
  readonly emulator: Emulator;
  readonly pace: Pace;
  /** A frame callback of the app's immersive session ran in the last frame. */
  appRan = false;
  /** Draw the next frame, and answer with a `picture` event. */
  wantsPicture = false;
  /** Count the next frame, and answer with a `census` event. */
  wantedCensus: { pixels: boolean; engineListeners: number } | undefined;
  private wasInSession = false;
  private lastShown = { at: 0, frame: 0 };
  private taskAllowance = MOST_TASKS;

  /** Replaces the page's globals, so it must come before the app's scripts. */
  constructor(
    private readonly options: StageOptions,
    readonly family: Family,
  ) {
    const { clock, exceptions, loads, outbox } = this;
    const { seed, sources, session, pictures, headed, realTime } = options;
    this.random = installRandom(seed);
    installClock(clock);
    standInForProfiles(outbox.notice);
    paceNetwork(loads, exceptions.scriptFailed);
    paceDecoders(loads, outbox.notice);
    exceptions.install();
    watchSounds(clock, outbox);
    watchListeners();
    answerDialogs(outbox.notice);
    this.pace = new Pace(realTime ? 1 : Infinity);
    this.drawing = new Drawing(pictures || headed || realTime);
    this.drawing.install();
    const claim = () => {
      // However many numbers the app drew while it loaded, it draws the same ones in VR.
      if (!family.owner) this.random.restart(~seed);
      family.owner ??= window;
      return family.owner === window;
    };
    const onEnd = () => this.wasInSession && this.noteSession();
    const isActivated = () => Boolean(family.activations);
    this.emulator = new Emulator({
      sources,
      session,
      isActivated,
      clock,
      outbox,
      onThrow: exceptions.thrown,
      onEnd,
      claim,
    });
    this.drawing.missesHeadset = this.emulator.missesHeadset;
    keepCallers();
  }

  /** One step of virtual time: timers, animation frames, input events, then the app's frame in its session. */
  *frame(): Routine {
    const { clock, drawing, emulator } = this;
    const wait = this.pace.wait();
    if (wait) yield wait;
    else if (clock.frame % FRAMES_PER_TASK === 0) yield TASK;
    this.taskAllowance = MOST_TASKS;
    if (this.isBusy) yield* this.settle();

    clock.beginFrame();
    this.loads.renewPatience();
    drawing.shown = this.isShown();
    drawing.tally = this.wantedCensus && new DrawTally();
    while (clock.runTimer()) {
      yield;
      if (this.isBusy) yield* this.settle();
    }
    clock.reachFrame();
    while (clock.runAnimation()) yield;
    if (emulator.updateInputs(drawing.shown)) {
      yield;
      if (this.isBusy) yield* this.settle();
    }
    this.appRan = emulator.animate(drawing.shown);
    if (this.wantsPicture) this.takePicture();
    if (drawing.tally) this.outbox.add({ type: "census", census: this.takeCensus(drawing.tally) });
    this.noteSession();
    yield;
  }

  private get isBusy(): boolean {
    return this.loads.pending || (this.clock.hasTasks && this.taskAllowance > 0);
  }

  /** Runs everything that takes no virtual time. Before the first frame tasks wait too, for the document's load. */
  private *settle(): Routine {
    while (this.isBusy) {
      if (this.clock.hasTasks && this.taskAllowance > 0 && this.clock.frame > 0) {
        this.taskAllowance--;
        this.clock.runTask();
        yield;
      } else if (this.loads.pending) {
        yield* this.loads.advance();
      } else {
        return;
      }
    }
  }

  private isShown(): boolean {
    const { headed, realTime, pictures } = this.options;
    if (realTime || (pictures && (this.wantsPicture || this.wantedCensus?.pixels))) return true;
    const { speed } = this.pace;
    const isTooSoon =
      native.now() - this.lastShown.at < WATCHED_INTERVAL ||
      this.clock.frame - this.lastShown.frame < Math.min(speed, WATCHED_FRAMES);
    if (!headed || (speed > 1 && isTooSoon)) return false;
    this.lastShown = { at: native.now(), frame: this.clock.frame };
    return true;
  }

  private takePicture(): void {
    const canvas = this.emulator.canvas ?? document.createElement("canvas");
    this.wantsPicture = false;
    this.outbox.add({ type: "picture", data: this.appRan && this.drawing.shown ? photograph(canvas) : "" });
  }

  private takeCensus({ drawCalls, triangles, canvasCalls }: DrawTally): Census {
    const { clock, drawing, emulator } = this;
    const { pixels, engineListeners } = this.wantedCensus!;
    this.wantedCensus = drawing.tally = undefined;
    return {
      cost: { drawCalls, triangles: Math.min(triangles, 2 ** 32 - 1) },
      canvasCalls,
      detail: pixels && drawing.shown && emulator.canvas ? detailOf(emulator.canvas) : undefined,
      listeners: countListeners(emulator.sessionEvents) + engineListeners,
      textures: drawing.textures.count,
      buffers: drawing.buffers.count,
      waiting: clock.windowFrames.waiting,
    };
  }

  /** A session has started, for the core, once the app draws in it. */
  private noteSession(): void {
    if (this.wasInSession ? this.emulator.inSession : !this.appRan) return;
    this.wasInSession = !this.wasInSession;
    this.drawing.preparing = false;
    this.outbox.add({ type: this.wasInSession ? "session-started" : "session-ended" });
  }
}

// One episode: enter VR, then pass frames to the core and its answers to the emulator, until it is over.
import type { Assignment, Command, PageMessage } from "../../pkg/protocol.d.ts";
import { DrawAdapter } from "./adapters/draws/adapter.ts";
import { Engines } from "./adapters/index.ts";
import { type Core, type Episode, WAITING } from "./core.ts";
import { Entrance, type Failure, type Search } from "./entering/entrance.ts";
import { joinFamily } from "./entering/family.ts";
import { describeError, native } from "./native.ts";
import { Observer } from "./scene/observer.ts";
import { Stage } from "./stage.ts";
import { FRAME_MILLISECONDS } from "./time/clock.ts";
import { type Routine, pump } from "./time/pump.ts";

const ALIVE_MILLISECONDS = 250;
/** Engines place their camera and make their controllers in a session's first frames. */
export const WARM_UP_FRAMES = 3;
/** An engine prepares all its draws this often, though none is made. */
export const THOROUGH_FRAMES = 30;
export const MOST_STARTING_FRAMES = 600;

export interface Options {
  assignment: Assignment;
  headed: boolean;
  realTime: boolean;
  /** A user's test directs the episode. */
  scripted?: boolean;
  /** The page under test, where that is not the top one. */
  root?: Window;
}

export type Send = (message: PageMessage) => void;

/** Starts an episode in this window, unless it is a frame that cannot run one. Call it before the app's scripts. */
export function play(options: Options, send: Send, loadCore: () => Promise<Core>): Loop | undefined {
  const family = joinFamily(options.root);
  if (!family || location.href === "about:blank") return undefined;
  // The core must be compiled before a Content-Security-Policy in the markup takes effect.
  const core = loadCore();
  const { assignment, headed, realTime } = options;
  return new Loop(new Stage({ ...assignment, headed, realTime }, family), assignment, core, send);
}

export class Loop {
  /** There is one from the app's first frames in VR. */
  episode: Episode | undefined;
  private readonly engines: Engines;
  private readonly entrance: Entrance;
  private returning: Search<undefined> | undefined;
  private readonly heartbeat: number;
  /** The milliseconds by which the app's frames lag behind the core's, while they come at another rate. */
  private lag = 0;

  constructor(
    readonly stage: Stage,
    private readonly assignment: Assignment,
    core: Promise<Core>,
    private readonly send: Send,
  ) {
    this.engines = new Engines(
      stage.drawing,
      () => stage.drawing.isNeeded || stage.clock.frame % THOROUGH_FRAMES === 0,
    );
    this.entrance = new Entrance(stage, assignment.enter ?? undefined, assignment.session ?? undefined);
    const beat = () => this.isInCharge && send({ type: "alive", frames: stage.clock.frame });
    this.heartbeat = native.setInterval(beat, ALIVE_MILLISECONDS);
    const fail = (cause: Failure["cause"]) => (error: unknown) =>
      this.stop({
        cause,
        details: [describeError(error), ...((error as Error)?.stack?.split("\n").slice(1, 8) ?? [])],
      });
    core.then((loaded) => pump(this.run(loaded), fail("internal")), fail("no-wasm"));
  }

  /** Of a page's frames, only one speaks to the driver. */
  private get isInCharge(): boolean {
    return (this.stage.family.owner ?? this.stage.family.root) === window;
  }

  private stop(failure?: Failure): void {
    native.clearInterval(this.heartbeat);
    if (failure && this.isInCharge) this.send({ type: "unable", ...failure });
  }

  private *run(core: Core): Routine {
    const { stage } = this;
    stage.emulator.controls = core.initialControls();
    const failure = yield* this.enter();
    if (!this.isInCharge) yield* this.standBy();
    if (failure) return this.stop(failure);

    const { session } = stage.emulator;
    this.engines.attachLate();
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) yield* stage.frame();
    for (let frame = 0; frame < MOST_STARTING_FRAMES && this.engines.isStarting; frame++) yield* stage.frame();
    const observer = yield* this.startObserving();
    const facts = { ...observer.facts(), ...session, ...stage.emulator.room, title: document.title };
    const episode = (this.episode = new core.Episode(this.assignment.brief, facts, observer.triangles, observer.looks));
    for (;;) {
      const waiting = this.step(episode, observer);
      if (waiting & WAITING.entries) this.send({ type: "entries", entries: JSON.parse(episode.takeEntries()) });
      if (waiting & WAITING.over) return this.stop();
      if (waiting & WAITING.commands) {
        for (const command of JSON.parse(episode.takeCommands()) as Command[]) this.carryOut(command, observer);
        yield;
      }
      if (this.returning?.next().done) this.returning = undefined;
      episode.writeControls(stage.emulator.controls);
      for (this.lag += FRAME_MILLISECONDS; this.lag >= stage.clock.frameMilliseconds;) {
        this.lag -= stage.clock.frameMilliseconds;
        yield* stage.frame();
      }
    }
  }

  private *startObserving(): Routine<Observer> {
    const { engines, stage } = this;
    const observer = new Observer(() => engines.findAdapter(), stage.emulator, stage.outbox.notice);
    if (observer.hasAdapter) {
      engines.tap.remove();
      return observer;
    }
    const draws = new DrawAdapter(engines.tap, stage.emulator);
    yield* draws.lookAround(() => stage.frame());
    return new Observer(() => draws, stage.emulator, stage.outbox.notice);
  }

  private *enter(): Routine<Failure | undefined> {
    const { stage } = this;
    const search = this.entrance.enter(this.assignment.loadTimeout);
    while ((stage.family.owner ?? window) === window) {
      const { done, value } = search.next();
      if (done) return value;
      // The promises that a press starts must settle before time moves.
      yield value;
      if (!value) yield* stage.frame();
    }
    return undefined;
  }

  /** Keeps a frame alive while another runs the episode. */
  private *standBy(): Routine {
    this.stage.pace.speed = 1;
    for (;;) yield* this.stage.frame();
  }

  private step(episode: Episode, observer: Observer): number {
    const { outbox, appRan } = this.stage;
    const { introductions, view, states, poses } = observer.observe(appRan);
    if (introductions) episode.introduce(introductions);
    for (let event = outbox.take(); event; event = outbox.take()) episode.notify(event);
    return episode.step(view, states, poses);
  }

  private carryOut(command: Command, observer: Observer): void {
    const { clock, emulator } = this.stage;
    switch (command.type) {
      case "use":
        return emulator.use(command.sources);
      case "connect":
        return emulator.connect(command.hand, command.connected);
      case "visibility":
        return emulator.setVisibility(command.state);
      case "tracking":
        emulator.trackingLost = command.lost;
        return;
      case "end-session":
        return emulator.endSession();
      case "enter-session":
        this.returning = this.entrance.enterAgain();
        return;
      case "reseed":
        return this.stage.random.divert(command.seed ?? undefined);
      case "hold-window-frames":
        return clock.windowFrames.hold(command.except);
      case "run-window-frames":
        return clock.windowFrames.release();
      case "rate":
        clock.frameMilliseconds = 1000 / command.hertz;
        this.lag = 0;
        return;
      case "census":
        this.stage.wantedCensus = { pixels: command.pixels, engineListeners: observer.countListeners() };
        return;
      case "picture":
        this.stage.wantsPicture = true;
    }
  }
}

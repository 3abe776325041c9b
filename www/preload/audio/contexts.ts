// The state and the time of each audio context. The real ones follow the wall clock.
import { defineGetter, native, wrap } from "../native.ts";
import type { Clock } from "../time/clock.ts";

/** An app that goes on playing into a suspended context must not fill the memory. */
const MOST_WAITING = 200;

interface Course {
  state: AudioContextState;
  /** The virtual milliseconds that it has spent not running, and when it last stopped. */
  missed: number;
  stoppedAt: number;
  waiting: (() => void)[];
}

export class Contexts {
  private courses = new WeakMap<BaseAudioContext, Course>();
  private latest: BaseAudioContext | undefined;

  constructor(private readonly clock: Clock) {
    const [courseOf, timeOf, change] = [this.courseOf.bind(this), this.timeOf.bind(this), this.change.bind(this)];
    defineGetter(AudioContext.prototype, "currentTime", function () {
      return timeOf(this);
    });
    defineGetter(AudioContext.prototype, "state", function () {
      return courseOf(this).state;
    });
    for (const [name, state] of [
      ["suspend", "suspended"],
      ["resume", "running"],
      ["close", "closed"],
    ] as const) {
      wrap(
        AudioContext.prototype,
        name,
        (original) =>
          function () {
            // A page may have only so many that are open.
            if (state === "closed") original.call(this).catch(() => {});
            return change(this, name, state);
          },
      );
    }
  }

  /** A parameter does not say whose it is, and its times come from the context whose time was read last. */
  get latestTime(): number {
    return this.latest ? this.timeOf(this.latest) : this.clock.now / 1000;
  }

  /** What is started on a suspended context is silent until that is resumed. */
  whenRunning(context: BaseAudioContext, action: () => void): void {
    const { state, waiting } = this.courseOf(context);
    if (state === "running") action();
    else if (waiting.length < MOST_WAITING) waiting.push(action);
  }

  private courseOf(context: BaseAudioContext): Course {
    const { courses } = this;
    return (
      courses.get(context) ??
      courses.set(context, { state: "running", missed: 0, stoppedAt: 0, waiting: [] }).get(context)!
    );
  }

  private timeOf(context: BaseAudioContext): number {
    const { state, missed, stoppedAt } = this.courseOf((this.latest = context));
    return ((state === "running" ? this.clock.now : stoppedAt) - missed) / 1000;
  }

  private async change(context: AudioContext, method: string, state: AudioContextState): Promise<void> {
    const refusal = new DOMException(`Cannot ${method} a closed AudioContext.`, "InvalidStateError");
    await new native.Promise<void>((resolve) => this.clock.post(resolve));
    const course = this.courseOf(context);
    if (course.state === "closed") throw refusal;
    if (course.state === state) return;
    if (course.state === "running") course.stoppedAt = this.clock.now;
    if (state === "running") course.missed += this.clock.now - course.stoppedAt;
    course.state = state;
    if (state === "running") for (const action of course.waiting.splice(0)) action();
    context.dispatchEvent(new Event("statechange"));
  }
}

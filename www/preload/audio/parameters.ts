// Automation of volumes and the like. Virtual times lie far ahead for the audio thread, which would keep every change
// that a listener's pose makes, so the changes are kept here and worked out when a value is read.
import { wrap } from "../native.ts";

/** A sequencer schedules far ahead, and what it reads back hardly matters. */
const MOST_CHANGES = 64;

const KINDS = {
  setValueAtTime: "step",
  linearRampToValueAtTime: "linear",
  exponentialRampToValueAtTime: "exponential",
  setTargetAtTime: "approach",
} as const;

interface Change {
  kind: (typeof KINDS)[keyof typeof KINDS];
  value: number;
  time: number;
  /** For an approach: the seconds in which it goes 63% of the way. */
  constant: number;
}

class Timeline {
  /** In order of time. */
  changes: Change[] = [];
  private approach: Change | undefined;

  constructor(
    private value: number,
    private time: number,
  ) {}

  add(change: Change): void {
    const later = this.changes.findIndex(({ time }) => time > change.time);
    if (this.changes.length < MOST_CHANGES) this.changes.splice(later < 0 ? this.changes.length : later, 0, change);
  }

  /** Forgets the changes that are past. */
  valueAt(now: number): number {
    while (this.changes.length > 0 && this.changes[0].time <= now) {
      const change = this.changes.shift()!;
      this.value = change.kind === "approach" ? this.approached(change.time) : change.value;
      [this.time, this.approach] = [change.time, change.kind === "approach" ? change : undefined];
    }
    const [next] = this.changes;
    const share = next ? (now - this.time) / (next.time - this.time) : 0;
    if (next?.kind === "linear") return this.value + (next.value - this.value) * share;
    if (next?.kind === "exponential" && next.value * this.value > 0)
      return this.value * (next.value / this.value) ** share;
    return this.approached(now);
  }

  private approached(now: number): number {
    const { approach, value, time } = this;
    if (!approach) return value;
    return (
      approach.value +
      (value - approach.value) * (approach.constant > 0 ? Math.exp((time - now) / approach.constant) : 0)
    );
  }
}

/** Throws what the browser does for a time that is no number, or is before the context began. */
export function checkTimes(method: string, ...times: (number | undefined)[]): void {
  for (const time of times.filter((given) => given !== undefined)) {
    if (!Number.isFinite(Number(time))) throw new TypeError(`Failed to execute '${method}': ${time} is not finite.`);
    if (time < 0) throw new RangeError(`Failed to execute '${method}': the time ${time} is less than 0.`);
  }
}

export function automateParameters(now: () => number): void {
  const timelines = new WeakMap<AudioParam, Timeline>();
  const own = Object.getOwnPropertyDescriptor(AudioParam.prototype, "value")!;
  Object.defineProperty(AudioParam.prototype, "value", {
    ...own,
    get(this: AudioParam) {
      return Math.fround(timelines.get(this)?.valueAt(now()) ?? own.get!.call(this));
    },
    set(this: AudioParam, value: number) {
      own.set!.call(this, value);
      timelines.get(this)?.add({ kind: "step", value: Number(value), time: now(), constant: 0 });
    },
  });
  for (const [name, kind] of Object.entries(KINDS)) {
    wrap(
      AudioParam.prototype,
      name,
      () =>
        function (given, time = NaN, constant = 0) {
          const value = Number(given);
          if (!Number.isFinite(value)) throw new TypeError(`Failed to execute '${name}': ${given} is not finite.`);
          if (kind === "exponential" && value === 0)
            throw new RangeError(`Failed to execute '${name}': it cannot reach 0.`);
          checkTimes(name, time, constant);
          const timeline = timelines.get(this) ?? timelines.set(this, new Timeline(this.value, now())).get(this)!;
          timeline.valueAt(now());
          timeline.add({ kind, value, time: Math.max(time, now()), constant });
          return this;
        },
    );
  }
  for (const name of ["cancelScheduledValues", "cancelAndHoldAtTime"]) {
    wrap(
      AudioParam.prototype,
      name,
      () =>
        function (time) {
          const timeline = timelines.get(this);
          if (!timeline) return this;
          const held: Change = { kind: "step", value: timeline.valueAt(now()), time: now(), constant: 0 };
          timeline.changes = timeline.changes.filter((change) => change.time < time);
          if (name === "cancelAndHoldAtTime" && time <= now()) timeline.add(held);
          return this;
        },
    );
  }
}

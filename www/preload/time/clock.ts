// Virtual time, and the callbacks that wait for it. Nothing here runs until the loop asks.
import { WindowFrames } from "./window-frames.ts";

export const FRAME_MILLISECONDS = 1000 / 60;

/** A script that spins until the clock moves would never end, so after this many reads in a frame each read takes time. */
const FREE_READS = 5000;
const READ_MILLISECONDS = 0.01;

interface Timer {
  id: number;
  due: number;
  /** For an interval. */
  period: number | undefined;
  nesting: number;
  callback: () => void;
}

export class Clock {
  /** Milliseconds since the page began to load. Not 0 at first, which libraries take for "not started". */
  now = 6 * FRAME_MILLISECONDS;
  frame = 0;
  frameMilliseconds = FRAME_MILLISECONDS;
  readonly windowFrames = new WindowFrames();
  private frameEnd = this.now;
  private reads = 0;
  private lastId = 0;
  private nesting = 0;
  /** In the order they will fire. */
  private timers: Timer[] = [];
  private tasks: (() => void)[] = [];
  private lastDueAnimation = 0;

  constructor(private readonly onThrow: (error: unknown) => void) {}

  /** The time, as the app reads it. */
  read(): number {
    if (++this.reads > FREE_READS) this.now += READ_MILLISECONDS;
    return this.now;
  }

  setTimer(callback: () => void, delay: number, repeats = false): number {
    const timer = { id: ++this.lastId, due: 0, period: repeats ? delay : undefined, nesting: 0, callback };
    this.schedule(timer, delay);
    return timer.id;
  }

  clearTimer(id: number): void {
    const index = this.timers.findIndex((timer) => timer.id === id);
    if (index >= 0) this.timers.splice(index, 1);
  }

  requestAnimation(callback: FrameRequestCallback): number {
    this.windowFrames.request(++this.lastId, callback);
    return this.lastId;
  }

  cancelAnimation(id: number): void {
    this.windowFrames.cancel(id);
  }

  /** Queues a callback that takes no time. */
  post(task: () => void): void {
    this.tasks.push(task);
  }

  get hasTasks(): boolean {
    return this.tasks.length > 0;
  }

  runTask(): void {
    const task = this.tasks.shift();
    if (task) this.call(task);
  }

  /** A frame is `beginFrame`, `runTimer` until false, `reachFrame`, then `runAnimation` until false. */
  beginFrame(): void {
    this.frame++;
    this.reads = 0;
    this.frameEnd = Math.max(this.frameEnd, this.now) + this.frameMilliseconds;
  }

  runTimer(): boolean {
    const timer = this.timers[0];
    if (!timer || timer.due > this.frameEnd) return false;
    this.timers.shift();
    this.now = Math.max(this.now, timer.due);
    this.nesting = timer.nesting;
    if (timer.period !== undefined) this.schedule(timer, timer.period);
    this.call(timer.callback);
    return true;
  }

  reachFrame(): void {
    this.nesting = 0;
    this.now = Math.max(this.now, this.frameEnd);
    this.lastDueAnimation = this.lastId;
  }

  runAnimation(): boolean {
    const callback = this.windowFrames.take(this.lastDueAnimation);
    if (!callback) return false;
    try {
      callback(this.frameEnd);
    } catch (error) {
      this.onThrow(error);
    }
    return true;
  }

  private schedule(timer: Timer, delay: number): void {
    // HTML's clamp on nested timers is also what lets time pass a timer that sets itself again with no delay.
    timer.nesting = this.nesting + 1;
    timer.due = this.now + Math.max(delay, this.nesting > 5 ? 4 : 0);
    let index = this.timers.length;
    while (index > 0 && this.timers[index - 1].due > timer.due) index--;
    this.timers.splice(index, 0, timer);
  }

  private call(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.onThrow(error);
    }
  }
}

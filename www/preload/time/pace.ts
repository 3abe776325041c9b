import { native, sleep } from "../native.ts";
import { FRAME_MILLISECONDS } from "./clock.ts";

/** How fast virtual frames follow one another in wall time. It has no effect on what happens in them. */
export class Pace {
  private due = 0;
  private isPaused = false;
  private release: (() => void) | undefined;

  /** `speed` is a multiple of real time. `Infinity` runs frames back to back. */
  constructor(public speed: number) {}

  get paused(): boolean {
    return this.isPaused;
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    if (!paused) this.step();
  }

  /** While paused, lets one frame run. */
  step(): void {
    this.release?.();
    this.release = undefined;
  }

  /** What to wait for before the next frame, if anything. */
  wait(): Promise<void> | undefined {
    if (this.isPaused) return new native.Promise((resolve) => (this.release = resolve));
    if (this.speed === Infinity) return undefined;
    const now = native.now();
    // A little lateness is made up for, since timers are coarse. A long wait is not.
    this.due = Math.max(this.due, now - 2 * FRAME_MILLISECONDS) + FRAME_MILLISECONDS / this.speed;
    return this.due > now ? sleep(this.due - now) : undefined;
  }
}

// Work that takes wall time. Virtual time stands still until it is done, and the app hears the results in the order
// it asked for them, so that a run does not depend on which load was quicker.
import { native } from "../native.ts";
import { type Routine, TASK } from "./pump.ts";

export interface LoadOptions {
  /** Loads with one key share their patience, which ends a chain that has no end: a polled URL, an endless stream. */
  key: unknown;
  /** How long, in wall milliseconds, the key may hold one instant of virtual time. After that it never holds again. */
  patience: number;
  /** Completes the notice "Time went on without waiting for …". With none, running out of patience is normal. */
  what?: string;
  /** It comes over the network. */
  isDownload?: boolean;
  /** It goes ahead of the other loads, which may be waiting for it. */
  urgent?: boolean;
}

/** Says that a load is done. `deliver` tells the app, and is called when the load's turn comes. */
export type Finish = (deliver?: () => void, failed?: boolean) => void;

interface Load extends LoadOptions {
  done: boolean;
  late: boolean;
  failed: boolean;
  deliver?: () => void;
}

export class Loads {
  /** Loads that time no longer waits for, and that are still going on. */
  late = 0;
  /** Wall milliseconds for which time has waited for downloads, and the last that it waited for. */
  waited = 0;
  lastDownload = "";
  private lateDownloads = new Set<Load>();
  private queue: Load[] = [];
  private held = new Map<unknown, number>();
  private unpaced = new Set<unknown>();
  private wake: (() => void) | undefined;

  constructor(
    private readonly onFailure: () => void,
    private readonly notice: (text: string) => void,
  ) {}

  get pending(): boolean {
    return this.queue.length > 0;
  }

  /** The names of the downloads that time no longer waits for. */
  get downloads(): string[] {
    return [...this.lateDownloads].map(({ what }) => what ?? "");
  }

  begin(options: LoadOptions): Finish {
    const load: Load = { ...options, done: false, late: false, failed: false };
    if (this.unpaced.has(load.key)) this.abandon(load);
    else if (load.urgent) this.queue.unshift(load);
    else this.queue.push(load);
    this.wake?.();
    return (deliver, failed = false) => {
      if (load.done) return;
      Object.assign(load, { done: true, deliver, failed });
      if (!load.late) return this.wake?.();
      if (load.what) this.late--;
      this.lateDownloads.delete(load);
      this.deliver(load);
    };
  }

  /** The same result as `promise`, in its turn. `hasFailed` tells whether a result or a rejection is a failed request. */
  pace<Value>(promise: Promise<Value>, options: LoadOptions, hasFailed?: (value?: Value) => boolean): Promise<Value> {
    const finish = this.begin(options);
    return new native.Promise((resolve, reject) => {
      promise.then(
        (value) => finish(() => resolve(value), hasFailed?.(value)),
        (error) => finish(() => reject(error), hasFailed?.()),
      );
    });
  }

  /** Delivers the oldest load, or waits a while for it. */
  *advance(): Routine {
    const [load] = this.queue;
    const started = native.now();
    const held = this.held.get(load.key) ?? 0;
    if (held >= load.patience) {
      this.unpaced.add(load.key);
      if (load.what) this.notice(`Time went on without waiting for ${load.what}, so runs with one seed may differ.`);
    }
    if (load.done) {
      this.queue.shift();
      this.deliver(load);
      // The browser reports an unhandled rejection in a task, which must come while the failure is still fresh.
      yield load.failed ? TASK : undefined;
    } else if (held >= load.patience) {
      this.queue.shift();
      this.abandon(load);
    } else {
      yield new native.Promise<void>((resolve) => {
        const timer = native.setTimeout(() => this.wake?.(), load.patience - held);
        this.wake = () => {
          this.wake = undefined;
          native.clearTimeout(timer);
          resolve();
        };
      });
    }
    const taken = native.now() - started;
    this.held.set(load.key, held + taken);
    if (load.isDownload) [this.waited, this.lastDownload] = [this.waited + taken, load.what ?? ""];
  }

  /** Virtual time has moved. */
  renewPatience(): void {
    if (this.held.size > 0) this.held.clear();
  }

  private abandon(load: Load): void {
    load.late = true;
    if (load.what) this.late++;
    if (load.isDownload) this.lateDownloads.add(load);
  }

  private deliver(load: Load): void {
    if (load.failed) this.onFailure();
    load.deliver?.();
  }
}

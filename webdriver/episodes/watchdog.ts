// Tells a page that will never answer from one that is slow.
//
// Silence alone proves little: the machine may be loaded, or the page may be waiting for a picture to be drawn in
// software. So a hang is silence during which the page's own thread burns processor time.

export interface Patience {
  /** Processor seconds that the page may use without a word. */
  busy: number;
  /** Wall seconds of silence, whatever the page is doing. */
  silent: number;
  /** The same, in a browser that does not tell processor time. */
  unmeasured: number;
}

export const IN_VR: Patience = { busy: 4, silent: 60, unmeasured: 20 };
export const LOADING: Patience = { busy: 25, silent: 45, unmeasured: 45 };

export const TICK_SECONDS = 0.25;
const QUIET_SECONDS = 1;

export interface Subject {
  /** Undefined where it cannot be known. */
  busySeconds(): Promise<number | undefined>;
  /** Makes a browser that has died show it. */
  check(): Promise<void>;
}

export class Watchdog {
  patience = LOADING;
  private silentSeconds = 0;
  private silence = 0;
  private busyAtFirst?: number;
  private busySince = 0;
  private measured = true;
  private asking = false;

  constructor(private readonly subject: Subject) {}

  heard(): void {
    this.silentSeconds = this.busySince = 0;
    this.busyAtFirst = undefined;
    this.silence++;
  }

  /** Returns whether the page has hung. Ticks are counted rather than timed, so a suspended laptop is no silence. */
  tick(): boolean {
    this.silentSeconds += TICK_SECONDS;
    if (this.silentSeconds >= QUIET_SECONDS && !this.asking) void this.ask();
    const { busy, silent, unmeasured } = this.patience;
    return this.busySince >= busy || this.silentSeconds >= (this.measured ? silent : unmeasured);
  }

  private async ask(): Promise<void> {
    const { silence } = this;
    this.asking = true;
    try {
      const [busy] = await Promise.all([this.subject.busySeconds(), this.subject.check()]);
      this.measured = busy !== undefined;
      if (busy !== undefined && silence === this.silence) this.busySince = busy - (this.busyAtFirst ??= busy);
    } catch {
      // A page that is between documents, or inside a long native call, does not answer. Wall time still counts.
    }
    this.asking = false;
  }
}

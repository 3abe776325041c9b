// How long the search for a way into VR goes on. Time spent downloading does not count, up to the user's limit.
import { native } from "../native.ts";
import type { Stage } from "../stage.ts";

const SEARCH_MILLISECONDS = 36_000;

export class Patience {
  private readonly began = native.now();
  private renewed = 0;

  constructor(
    private readonly stage: Stage,
    private readonly limitSeconds: number,
  ) {}

  get isDownloading(): boolean {
    return this.stage.loads.downloads.length > 0 || this.stage.family.downloading === true;
  }

  hasRunOut(): boolean {
    const elapsed = native.now() - this.began;
    const searched = elapsed - this.stage.loads.waited;
    if (this.isDownloading) this.renewed = searched;
    return searched - this.renewed > SEARCH_MILLISECONDS || elapsed > this.limitSeconds * 1000;
  }

  /** What the time went on, if that was downloads. */
  awaited(): string[] {
    const { downloads, lastDownload, waited } = this.stage.loads;
    const names = downloads.length === 0 && waited > (this.limitSeconds * 1000) / 2 ? [lastDownload] : downloads;
    return names.map((name) => `After ${this.limitSeconds} s it was still waiting for ${name}.`);
  }
}

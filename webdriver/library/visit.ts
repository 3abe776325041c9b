// One load of the app in a browser of our own, under the same watchdog as an episode of a run.
import type { App } from "../app/app.ts";
import type { Tab } from "../browser/tab.ts";
import { explain } from "../episodes/causes.ts";
import { Episode, type EpisodeResult } from "../episodes/episode.ts";
import { within } from "../time.ts";
import { XrError } from "./error.ts";

/** When a page goes, the command in flight fails a moment before we hear why. */
const CAUSE_LIMIT_MS = 2000;

export class Visit {
  private readonly leaving = new AbortController();
  private readonly episode: Episode;
  private readonly entered: Promise<void>;
  /** Rejects with what ended the visit. */
  private readonly ended: Promise<never>;
  private isOver = false;

  constructor(
    private readonly tab: Tab,
    private readonly app: App,
    loadTimeout: number,
  ) {
    let enter: () => void;
    this.entered = new Promise((resolve) => (enter = resolve));
    this.episode = new Episode(tab, loadTimeout, (entry) => entry.type === "entered" && enter());
    this.ended = this.episode.run(app.url, this.leaving.signal).then((result) => {
      this.isOver = true;
      throw this.errorFor(result);
    });
    this.ended.catch(() => undefined);
  }

  readonly evaluate = async (expression: string): Promise<unknown> => {
    const { tab, episode, ended } = this;
    await Promise.race([ended, this.entered]);
    tab.responsive = episode.isPaused = false;
    const evaluated = tab.evaluate(expression).catch(async (error) => {
      await within(CAUSE_LIMIT_MS, ended);
      throw error;
    });
    const value = await Promise.race([ended, evaluated]).finally(() => (episode.isPaused = true));
    tab.responsive = !this.isOver;
    return value;
  };

  leave(): void {
    this.leaving.abort();
  }

  private errorFor({ ending, failure, failedRequests }: EpisodeResult): Error {
    if (failure) return explain(failure, this.app.label, failedRequests);
    if (ending === "hung") return new XrError("The app stopped responding: look for an endless loop.", "hang");
    if (ending === "crashed") return new XrError("The browser crashed.", "crash");
    if (ending === "navigated") return new XrError("The app left its page. Call reload() to start again.");
    return new XrError("The app has been closed.");
  }
}

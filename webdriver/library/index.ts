// The package's main export: scripted tests in a browser of our own, for any test runner.
import type { Answer, Request } from "../../pkg/protocol.js";
import { type App, openApp } from "../app/app.ts";
import { parseRoute } from "../app/routes.ts";
import type { Tab } from "../browser/tab.ts";
import { Worker } from "../browser/worker.ts";
import { explain } from "../episodes/causes.ts";
import { Episode, type EpisodeResult } from "../episodes/episode.ts";
import { Scripts } from "../sources/scripts.ts";
import { within } from "../time.ts";
import { XrError, calledFrom } from "./error.ts";
import { ask, assignmentFor, startScript } from "./page.ts";
import type * as Public from "./types/index.js";
import { xrOver } from "./xr.ts";

export { XrError };

/** When a page goes, the command in flight fails a moment before we hear why. */
const CAUSE_LIMIT_MS = 2000;

export const open: typeof Public.open = (target, options = {}) =>
  calledFrom(open, async () => {
    const { browser = "chrome", headed = false, offline } = options;
    const assignment = assignmentFor(options);
    const script = startScript(assignment, { realTime: options.realTime ?? headed });
    const routes = Object.entries(options.routes ?? {}).map((route) => parseRoute(route.join("=")));
    const app = await openApp(target);
    const worker = new Worker({ browser, headed, onlyHost: offline ? app.url.hostname : undefined }, routes);
    const scripts = new Scripts(app.url, routes, []);

    let visit: Visit | undefined;
    const leave = (): void => visit?.leave();
    const load = async (): Promise<void> => {
      leave();
      const tab = await worker.take();
      await tab.prepare(script, [], app.url);
      visit = new Visit(tab, app, scripts, assignment.loadTimeout);
      await visit.ask();
    };
    const close = async (): Promise<void> => {
      leave();
      await worker.close();
      app.close();
    };
    const reload = (): Promise<void> => calledFrom(reload, load);
    try {
      await load();
    } catch (error) {
      await close();
      throw error;
    }
    return { ...xrOver((request) => visit!.ask(request)), reload, close };
  });

/** One load of the app, under the same watchdog as an episode of a run. */
class Visit {
  private readonly leaving = new AbortController();
  private readonly entered: Promise<void>;
  /** Rejects with what ended the visit. */
  private readonly ended: Promise<never>;
  private isOver = false;

  constructor(
    private readonly tab: Tab,
    private readonly app: App,
    private readonly scripts: Scripts,
    loadTimeout: number,
  ) {
    let enter: () => void;
    this.entered = new Promise((resolve) => (enter = resolve));
    const episode = new Episode(tab, loadTimeout, (entry) => entry.type === "entered" && enter());
    this.ended = episode.run(app.url, this.leaving.signal).then((result) => {
      this.isOver = true;
      throw this.errorFor(result);
    });
    this.ended.catch(() => undefined);
  }

  async ask(request?: Request): Promise<Answer> {
    const { tab, app, scripts, ended } = this;
    await Promise.race([ended, this.entered]);
    const evaluate = async (expression: string): Promise<unknown> => {
      tab.responsive = false;
      const evaluated = tab.evaluate(expression).catch(async (error) => {
        await within(CAUSE_LIMIT_MS, ended);
        throw error;
      });
      const value = await Promise.race([ended, evaluated]);
      tab.responsive = !this.isOver;
      return value;
    };
    return ask({ label: app.label, scripts, evaluate }, request);
  }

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

// Runs a campaign's assignments in browsers until it has no more.
import type { Campaign } from "../../pkg/ghosthand.js";
import type { Assignment, Entry } from "../../pkg/protocol.js";
import type { App } from "../app/app.ts";
import type { Route } from "../app/routes.ts";
import { type StoredItems, episodeScript } from "../browser/bridge.ts";
import type { Launch } from "../browser/capabilities.ts";
import type { Cookie, Tab } from "../browser/tab.ts";
import { Worker } from "../browser/worker.ts";
import { debug, debugging } from "../debug.ts";
import { UserError, messageOf } from "../errors.ts";
import { Coverage } from "../sources/coverage.ts";
import { Scripts } from "../sources/scripts.ts";
import { framesOf } from "../sources/stack.ts";
import { oneLine, redactUrlsIn, wellFormed } from "../text.ts";
import { unlessAborted, within } from "../time.ts";
import { explain } from "./causes.ts";
import { DRIVER_ENDINGS, Episode, type EpisodeResult } from "./episode.ts";

export interface RunnerOptions extends Omit<Launch, "onlyHost"> {
  offline: boolean;
  routes: Route[];
  workers: number;
  realTime: boolean;
  coverage: boolean;
  cookies: Cookie[];
  storage: StoredItems[];
}

/** A longer timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const COVERAGE_LIMIT_MS = 10_000;
/** A page that offers no VR is still told so within a minute. */
const QUICK_REFUSAL_MS = 20_000;
/** Loads in a row that fail before we conclude that the app has gone. */
const MOST_FAILED_LOADS = 3;

export class Runner {
  readonly coverage: Coverage;
  /** Whether any episode got into VR, so that there is something to report. */
  entered = false;
  private readonly workers: Worker[];
  private readonly scripts: Scripts;
  private failedLoads = 0;
  private readonly started = performance.now();

  /** Starts the first browser at once, so that it comes up while the core loads. */
  constructor(
    private readonly app: App,
    private readonly options: RunnerOptions,
  ) {
    const { browser, headed, remote, offline } = options;
    if (options.coverage && browser !== "chrome") console.error("Line coverage is measured in Chrome only.");
    const launch = { browser, headed, remote, onlyHost: offline ? app.url.hostname : undefined };
    // A Grid's browser cannot reach our server, so it is handed the folder's files as a route.
    const own = remote && app.root ? [{ prefix: new URL("/", app.url), path: app.root, isFolder: true }] : [];
    this.workers = Array.from({ length: options.workers }, () => new Worker(launch, [...options.routes, ...own]));
    void this.workers[0].warmUp();
    this.scripts = new Scripts(app.url, options.routes, options.cookies);
    this.coverage = new Coverage(this.scripts);
  }

  get browser(): string {
    return this.workers[0].title;
  }

  /** Throws a `UserError` when it cannot go on. Every episode that was started has then been ended in the journal. */
  async run(campaign: Campaign, interrupt: AbortSignal): Promise<void> {
    const giveUp = new AbortController();
    const stop = AbortSignal.any([interrupt, giveUp.signal]);
    while (!stop.aborted) {
      const batch = JSON.parse(campaign.next()) as Assignment[];
      if (batch.length === 0) break;
      const work = async (worker: Worker): Promise<void> => {
        for (let assignment; (assignment = batch.shift());) {
          await this.runAssignment(campaign, worker, assignment, stop).catch((error) => giveUp.abort(error));
        }
      };
      await Promise.all(this.workers.map(work));
    }
    if (giveUp.signal.aborted && !interrupt.aborted) throw giveUp.signal.reason;
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  private async runAssignment(
    campaign: Campaign,
    worker: Worker,
    assignment: Assignment,
    interrupt: AbortSignal,
  ): Promise<void> {
    const { episode, purpose } = assignment;
    const stop = AbortSignal.any([interrupt, this.timeUp(assignment)]);
    // Source maps take a while to fetch, and entries must keep their order.
    let recorded = Promise.resolve();
    const record = (entry: Entry): void => {
      debug(`#${episode}`, entry);
      recorded = recorded
        .then(async () => campaign.record(episode, JSON.stringify(await this.located(entry), wellFormed)))
        .catch((error) => debug(`#${episode} refused`, messageOf(error)));
    };

    let result: EpisodeResult | undefined;
    try {
      debug(`#${episode} begins`, purpose);
      const started = Date.now();
      if (!stop.aborted) result = await this.play(worker, assignment, record, stop);
      if (result && this.deservesSecondLoad(result, Date.now() - started)) {
        await worker.discardSession();
        result = await this.play(worker, assignment, record, stop);
      }
    } finally {
      for (const request of result?.failedRequests ?? []) record({ type: "failed-request", request });
      if (result?.failure) record({ type: "notice", text: this.noticeOf(result) });
      const ending = result?.ending ?? "interrupted";
      const isOutOfTime = ending === "interrupted" && stop.aborted && !interrupt.aborted;
      record({ type: "ended", at: result?.at ?? 0, ending: isOutOfTime ? "out-of-time" : ending });
      await recorded;
    }
    if (result) this.judge(result);
  }

  private timeUp({ deadline }: Assignment): AbortSignal {
    const left = (deadline ?? Infinity) * 1000 - (performance.now() - this.started);
    if (left <= 0) return AbortSignal.abort();
    const timer = new AbortController();
    if (left < LONGEST_TIMER_MS) setTimeout(() => timer.abort(), left).unref();
    return timer.signal;
  }

  /**
   * Nothing was tried yet, so a browser that died or is still busy with the last page costs only another load. So does
   * a page that has lost a race in its own start-up, as A-Frame 1.3 can on a busy machine.
   */
  private deservesSecondLoad({ ending, failure }: EpisodeResult, milliseconds: number): boolean {
    const isQuickRefusal = failure?.cause === "no-vr" && milliseconds < QUICK_REFUSAL_MS;
    return ending === "never-entered" && (this.entered || isQuickRefusal || failure?.cause === "load-crashed");
  }

  private async play(
    worker: Worker,
    assignment: Assignment,
    record: (entry: Entry) => void,
    stop: AbortSignal,
  ): Promise<EpisodeResult | undefined> {
    const tab = await unlessAborted(stop, worker.take());
    if (!tab) return undefined;
    try {
      await this.prepare(tab, assignment);
    } catch (error) {
      if (/cookie/i.test(messageOf(error)))
        throw new UserError("The browser refused a cookie.", "Check `cookies` in the config file.", [messageOf(error)]);
      return {
        ending: "never-entered",
        at: 0,
        entered: false,
        failedRequests: [],
        failure: { cause: "load-crashed", details: [messageOf(error)] },
      };
    }
    debug(`#${assignment.episode} loads`);
    const note = (entry: Entry): void => {
      this.entered ||= entry.type === "entered";
      record(entry);
    };
    const result = await new Episode(tab, assignment.loadTimeout, note).run(this.app.url, stop);
    tab.responsive = !result.failure && !DRIVER_ENDINGS.includes(result.ending);
    if (tab.responsive) await this.collectCoverage(tab);
    return result;
  }

  private async prepare(tab: Tab, assignment: Assignment): Promise<void> {
    const { headed, realTime, cookies, coverage } = this.options;
    const storage = this.options.storage.map((stored) => ({ origin: this.app.url.origin, ...stored }));
    const script = episodeScript({ assignment, headed, realTime }, storage, !debugging && !headed);
    await Promise.all([tab.prepare(script, cookies, this.app.url), coverage && tab.startCoverage()]);
  }

  private async collectCoverage(tab: Tab): Promise<void> {
    try {
      this.coverage.add((await within(COVERAGE_LIMIT_MS, tab.takeCoverage())) ?? []);
    } catch (error) {
      debug("no coverage", messageOf(error));
    }
  }

  private async located(entry: Entry): Promise<Entry> {
    if (entry.type === "notice") return { ...entry, text: redactUrlsIn(entry.text) };
    if (entry.type !== "symptom") return entry;
    const { stack, message } = entry.symptom;
    const frames = typeof stack === "string" ? await framesOf(stack, this.scripts) : [];
    return { ...entry, symptom: { ...entry.symptom, message: redactUrlsIn(message), stack: null, frames } };
  }

  private noticeOf({ failure, failedRequests }: EpisodeResult): string {
    const { message, details } = explain(failure ?? { cause: "internal", details: [] }, "The app", failedRequests);
    return oneLine(`One page load was lost. ${message} ${details[0] ?? ""}`.trim(), 500);
  }

  /** One bad load among good ones is noted and passed over; a first one, or a series, ends the run. */
  private judge({ failure, failedRequests }: EpisodeResult): void {
    this.failedLoads = failure ? this.failedLoads + 1 : 0;
    if (failure && (!this.entered || this.failedLoads >= MOST_FAILED_LOADS))
      throw explain(failure, this.app.label, failedRequests);
  }
}

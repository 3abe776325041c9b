// Does in the developer's own browser what the command line does from outside one.
import { Campaign, type Overlay } from "../../pkg/ghosthand.js";
import type { Assignment, Entry, Progress, Results } from "../../pkg/protocol.d.ts";
import { wellFormed } from "../../webdriver/text.ts";
import type { Loop } from "../preload/loop.ts";
import { REFRESH_MILLISECONDS, Remote } from "../preload/overlay.ts";
import { type Outcome, runEpisode } from "./frame.ts";
import { forgetResults, keepResults, keptResults, offerResults } from "./results.ts";
import { addressOfApp, settingsFrom, speedFrom } from "./settings.ts";
import { Sources } from "./sources.ts";
import { rememberSessionStorage } from "./storage.ts";

/** Loads in a row that fail before we conclude that the app has gone. */
const MOST_FAILED_LOADS = 3;

const CAUSES: Record<NonNullable<Outcome["failure"]>["cause"], string> = {
  "no-frame":
    "The page did not load in a frame. Let it be framed by its own origin (X-Frame-Options, frame-ancestors).",
  "no-vr": "The page never asked to enter VR. If its button is unusual, name it in the script’s data-enter.",
  "no-such-button": "Nothing matches the script’s data-enter. Check the selector, or leave it out.",
  "session-failed": "The app asked for a VR session, but never drew a frame in it. Check the features it requires.",
  "still-loading": "The page was still downloading when its time was up. Raise the script’s data-load-timeout.",
  "no-webgl": "This browser has no WebGL. Turn on hardware acceleration, or use another browser.",
  "no-wasm": "The page does not let WebAssembly be compiled. Add 'wasm-unsafe-eval' to its script-src.",
  internal: "ghosthand itself failed. This is no fault of the app; please report it.",
};

class Run {
  readonly stop = new AbortController();
  private readonly restoreStorage = rememberSessionStorage();
  private loop: Loop | undefined;
  private entered = false;
  private failedLoads = 0;

  constructor(
    private readonly campaign: Campaign,
    private readonly remote: Remote,
    private readonly sources: Sources,
  ) {}

  /** The totals are the campaign's. Only the episode knows what a hand is on. */
  progress(): string {
    const { contact } = JSON.parse(this.loop?.episode?.progress() ?? "{}") as Partial<Progress>;
    return JSON.stringify({ ...JSON.parse(this.campaign.progress()), contact });
  }

  async play(): Promise<Results> {
    const [startedAt, began] = [new Date().toISOString(), performance.now()];
    addEventListener("pagehide", this.restoreStorage);
    try {
      for (
        let batch: Assignment[];
        !this.stop.signal.aborted && (batch = JSON.parse(this.campaign.next())).length > 0;
      ) {
        for (const assignment of batch) await this.playEpisode(assignment);
      }
    } finally {
      removeEventListener("pagehide", this.restoreStorage);
    }
    const browser = /(Firefox|Chrome|Version)\/\d+/
      .exec(navigator.userAgent)?.[0]
      .replace("Version", "Safari")
      .replace("/", " ");
    const closing = {
      browser,
      startedAt,
      wallSeconds: (performance.now() - began) / 1000,
      interrupted: this.stop.signal.aborted,
    };
    return JSON.parse(this.campaign.finish(JSON.stringify(closing)));
  }

  private async playEpisode(assignment: Assignment): Promise<void> {
    // Source maps take a while to fetch, and entries must keep their order.
    let recorded = Promise.resolve();
    const entry = (next: Entry): void => {
      recorded = recorded
        .then(async () =>
          this.campaign.record(assignment.episode, JSON.stringify(await this.sources.locate(next), wellFormed)),
        )
        .catch((error) => console.warn("ghosthand left out an entry:", error));
    };
    const loop = (started: Loop): void => this.remote.control((this.loop = started).stage.pace);
    const watcher = { entry, loop, message: this.remote.overhear.bind(this.remote) };
    const { ending, at, entered, failure }: Outcome = this.stop.signal.aborted
      ? { ending: "interrupted", at: 0, entered: false }
      : await runEpisode(addressOfApp(), assignment, watcher, this.stop.signal);
    this.loop = undefined;
    // The app may write to storage as it unloads.
    document.body.replaceChildren();
    this.restoreStorage();

    if (failure) entry({ type: "notice", text: `One page load was lost. ${CAUSES[failure.cause]}` });
    entry({ type: "ended", at, ending });
    await recorded;
    this.entered ||= entered;
    this.failedLoads = failure ? this.failedLoads + 1 : 0;
    if (failure && !this.entered) throw new Error([CAUSES[failure.cause], ...failure.details.slice(0, 4)].join("\n"));
    if (this.failedLoads >= MOST_FAILED_LOADS) this.stop.abort();
  }
}

async function test(overlay: Overlay, { dataset: attributes, src }: HTMLScriptElement): Promise<void> {
  let refreshing: number | undefined;
  try {
    const remote = new Remote(speedFrom(attributes));
    const run = new Run(new Campaign(JSON.stringify(await settingsFrom(attributes))), remote, new Sources(src));
    overlay.watch(remote, remote.speed);
    overlay.offer("Stop", () => run.stop.abort());
    refreshing = window.setInterval(() => overlay.update(run.progress()), REFRESH_MILLISECONDS);
    const results = await run.play();
    offerResults(overlay, results, keepResults(results));
  } catch (error) {
    overlay.say(
      "bad",
      "The page could not be tested",
      String(error instanceof Error ? error.message : error).split("\n"),
    );
  } finally {
    clearInterval(refreshing);
  }
}

/** Tests the page, unless this entry of the history already has a report. */
export async function runCampaign(overlay: Overlay, script: HTMLScriptElement): Promise<void> {
  const kept = keptResults();
  if (kept) offerResults(overlay, kept, true);
  else await test(overlay, script);
  overlay.offer("Run again", () => {
    forgetResults();
    location.reload();
  });
  overlay.offer("Back to the app", () => {
    overlay.say("", "Loading", []);
    // The browser may keep this page as it now is, and show it again on Back.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    location.assign(addressOfApp());
  });
}

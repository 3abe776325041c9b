// Watches one page load from navigation to its end, and passes on what the page reports.
import type { Ending, Entry, FailedRequest } from "../../pkg/protocol.js";
import { type Message, unframe } from "../browser/bridge.ts";
import { type RequestEvent, failureOf } from "../browser/network.ts";
import type { Tab } from "../browser/tab.ts";
import { messageOf } from "../errors.ts";
import type { Cause, Failure } from "./causes.ts";
import { Downloads } from "./downloads.ts";
import { IN_VR, TICK_SECONDS, Watchdog } from "./watchdog.ts";

export interface EpisodeResult {
  ending: Ending;
  /** Simulated seconds. */
  at: number;
  entered: boolean;
  /** Why it could not be run. */
  failure?: Failure;
  failedRequests: FailedRequest[];
}

/** How long a page may get nothing on its way into VR: this, or a share of its limit if that is more. */
const SILENCE_SECONDS = 50;
const SILENT_SHARE = 1 / 4;
/** For a page that still answers, but whose frames have stopped. */
const STANDSTILL_LIMIT_SECONDS = 120;
// The page is not trusted to be brief.
const MOST_FAILED_REQUESTS = 50;
const MOST_CHARACTERS = 256 * 1024 * 1024;

/** These are ours to record; a page may claim any other. */
export const DRIVER_ENDINGS: Ending[] = ["hung", "crashed", "navigated", "never-entered", "interrupted", "out-of-time"];

export class Episode {
  /** A scripted test is between two calls, however long that takes. */
  isPaused = false;
  private readonly watchdog: Watchdog;
  private readonly downloads: Downloads;
  private toldOfDownloads = false;
  private readonly failedRequests = new Map<string, FailedRequest>();
  /** The document that entered VR. Every frame runs our script, but only this one is listened to from then on. */
  private player?: string;
  private at = 0;
  private characters = 0;
  private loadingSeconds = 0;
  private secondsSinceResponse = 0;
  private frames = 0;
  private standstillSeconds = 0;
  private over = false;
  private settle: (result: EpisodeResult) => void = () => undefined;

  /** `pass` gets every entry but the last, `ended`, which the result stands for. */
  constructor(
    private readonly tab: Tab,
    private readonly loadTimeout: number,
    private readonly pass: (entry: Entry) => void,
  ) {
    this.downloads = new Downloads(tab.session.isChrome);
    this.watchdog = new Watchdog({ busySeconds: () => tab.busySeconds(), check: () => tab.session.check() });
  }

  async run(url: URL, interrupt: AbortSignal): Promise<EpisodeResult> {
    const result = new Promise<EpisodeResult>((resolve) => (this.settle = resolve));
    const interrupted = (): void => this.end("interrupted");
    const ticking = setInterval(() => this.tick(), TICK_SECONDS * 1000);
    interrupt.addEventListener("abort", interrupted);
    this.tab.listen({
      text: (text) => this.onText(text),
      requestBegan: (event) => this.downloads.begin(event, this.loadingSeconds),
      received: (request, bytes) => {
        this.secondsSinceResponse = 0;
        this.downloads.receive(request, bytes, this.loadingSeconds);
      },
      request: (event, isPage) => this.onRequest(event, isPage),
      closed: () => void this.tab.session.check().then(() => this.lose("navigated", "load-crashed")),
      crashed: () => this.lose("crashed", "load-crashed"),
    });
    if (interrupt.aborted) interrupted();
    else this.tab.navigate(url).catch((error) => this.onNavigationError(messageOf(error)));
    try {
      return await result;
    } finally {
      clearInterval(ticking);
      interrupt.removeEventListener("abort", interrupted);
    }
  }

  private onText(text: string): void {
    const framed = this.over ? undefined : unframe(text);
    if (!framed || (this.player && framed.sender !== this.player)) return;
    this.watchdog.heard();
    this.characters += text.length;
    if (this.characters > MOST_CHARACTERS) return this.fail("internal", ["the page sent more than a journal can hold"]);
    this.onMessage(framed.sender, framed.message);
  }

  private onMessage(sender: string, message: Message): void {
    if (message.type === "alive" && message.frames !== this.frames)
      [this.frames, this.standstillSeconds] = [message.frames, 0];
    if (message.type === "left" && this.player) this.end("navigated");
    if (message.type === "unable")
      this.fail(message.cause, [
        ...(Array.isArray(message.details) ? message.details.map(String) : []),
        ...(message.cause === "no-vr" ? this.downloads.inWords(this.loadingSeconds) : []),
      ]);
    if (message.type !== "entries" || !Array.isArray(message.entries)) return;
    for (const entry of message.entries) if (!this.over && typeof entry?.type === "string") this.onEntry(sender, entry);
  }

  private onEntry(sender: string, entry: Entry): void {
    if ("at" in entry && Number.isFinite(entry.at)) this.at = Math.max(this.at, entry.at);
    if (entry.type === "entered") {
      this.player = sender;
      this.watchdog.patience = IN_VR;
    }
    if (entry.type !== "ended") this.pass(entry);
    else this.end(DRIVER_ENDINGS.includes(entry.ending) ? "spoiled" : entry.ending);
  }

  private onRequest(event: RequestEvent, isPage: boolean): void {
    this.secondsSinceResponse = 0;
    this.downloads.end(event);
    const failure = failureOf(event, this.tab.session.launch.onlyHost);
    if (!failure) return;
    if (this.failedRequests.size < MOST_FAILED_REQUESTS) this.failedRequests.set(failure.url, failure);
    if (!isPage || this.player) return;
    if (event.errorText === undefined) this.fail("http-status", [`HTTP ${failure.reason} for ${failure.url}`]);
    else this.fail("unreachable", [`${failure.reason} for ${failure.url}`]);
  }

  /** A page that redirects itself also makes the command fail, and is none the worse for it. */
  private onNavigationError(message: string): void {
    const reason = /net::ERR_\w+|NS_ERROR_\w+|deniedPortAccess/.exec(message)?.[0];
    if (reason && !/ABORT/.test(reason) && !this.player) this.fail("unreachable", [reason]);
  }

  private tick(): void {
    const answered = this.characters > 0;
    if (this.watchdog.tick())
      return answered ? this.lose("hung", "load-hung") : this.fail("unreachable", ["it did not answer"]);
    if (this.player) this.tickInVr();
    else this.tickLoading();
  }

  private tickInVr(): void {
    // Someone who watches may have paused it.
    if (!this.tab.session.launch.headed && !this.isPaused) this.standstillSeconds += TICK_SECONDS;
    if (this.standstillSeconds > STANDSTILL_LIMIT_SECONDS) this.fail("internal", ["the virtual clock stood still"]);
  }

  private tickLoading(): void {
    this.loadingSeconds += TICK_SECONDS;
    this.secondsSinceResponse += TICK_SECONDS;
    const { downloads, loadingSeconds: now, loadTimeout } = this;
    const isFlowing = downloads.isFlowing(now);
    if (now > loadTimeout) {
      const awaited = downloads.inWords(now);
      this.fail(awaited.length > 0 ? "still-loading" : "load-slow", [`The limit is ${loadTimeout} s.`, ...awaited]);
    } else if (!isFlowing && this.secondsSinceResponse > Math.max(SILENCE_SECONDS, loadTimeout * SILENT_SHARE)) {
      const awaited = downloads.inWords(now);
      this.fail(awaited.length > 0 ? "load-stalled" : "load-slow", awaited);
    } else if (Number.isInteger(now) && (isFlowing || this.toldOfDownloads)) {
      this.tellOfDownloads(isFlowing);
    }
  }

  /** A page cannot see all that it downloads, such as an `import()`, and would give up looking for its button. */
  private tellOfDownloads(downloading: boolean): void {
    this.toldOfDownloads = downloading;
    const family = 'globalThis[Symbol.for("ghosthand.family")]';
    // It fails between two documents, and the next is told a second later.
    this.tab.evaluate(`void (${family}.downloading = ${downloading})`).catch(() => undefined);
  }

  private lose(inVr: Ending, whileLoading: Cause): void {
    if (this.player) this.end(inVr);
    else this.fail(whileLoading);
  }

  private fail(cause: Cause, details: string[] = []): void {
    this.end(this.player ? "spoiled" : "never-entered", { cause, details });
  }

  private end(ending: Ending, failure?: Failure): void {
    if (this.over) return;
    this.over = true;
    const failedRequests = [...this.failedRequests.values()].sort((one, other) => one.url.localeCompare(other.url));
    this.settle({ ending, at: this.at, entered: this.player !== undefined, failure, failedRequests });
  }
}

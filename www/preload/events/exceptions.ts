// Tells the app's own uncaught exceptions from those that the test's circumstances cause.
import { describeError, native } from "../native.ts";
import type { Outbox } from "./outbox.ts";
import { stackOf } from "./stacks.ts";

/** What browsers and the engines' loaders say when a request fails. */
const FAILED_REQUEST =
  /Failed to fetch|NetworkError|Load failed|dynamically imported module|responded with \d|Unable to load|Could not load|Failed to load|LoadFileError|RequestFileError|Loading (CSS )?chunk|no supported source/i;
/** What needs a person's gesture or permission, a device, or a part of WebXR that is not emulated. */
const NOT_EMULATED =
  /^NotAllowedError|user (gesture|activation)|Requested device not found|play\(\) request was interrupted|create(Quad|Cylinder|Equirect|Cube|Projection)Layer|XRMediaBinding/i;
/** React Three Fiber's answer to a button pressed before its canvas is up. */
const TOO_EARLY = /not connected to three\.js/;
const HIDDEN = "An exception in a script from another origin. Add crossorigin to its script tag to see the details.";

/** An exception that comes every frame is passed on this often. */
const REPEAT_FRAMES = 20;
/** How long after a failed request an exception is put down to it. */
const AFTERMATH_FRAMES = 2;

interface Thrown {
  message: string;
  stack: string;
}

export class Exceptions {
  /** The first few messages, to explain a page that never enters VR. */
  readonly messages = new Set<string>();
  private lastSeen = new Map<string, number>();
  /** What came right after a failed request may come again, from a cached rejection or for want of the asset. */
  private aftermath = new Set<string>();
  private failedAt = -Infinity;
  private scriptMissing = false;
  private held: Thrown[] | undefined;

  constructor(
    private readonly outbox: Outbox,
    private readonly frame: () => number,
  ) {}

  install(): void {
    // V8 keeps 10 frames, and an engine's own often fill those.
    Error.stackTraceLimit = 40;
    native.addEventListener.call(window, "error", (event) => {
      if (!(event instanceof ErrorEvent) || event.message.startsWith("ResizeObserver loop")) return;
      const place = event.filename ? `    at ${event.filename}:${event.lineno}:${event.colno}` : "";
      this.record(event.error ?? (event.message === "Script error." ? HIDDEN : event.message), place);
    });
    native.addEventListener.call(window, "unhandledrejection", (event) =>
      this.record((event as PromiseRejectionEvent).reason, ""),
    );
  }

  /** Does for a callback that we ran what the browser does for one that it ran. */
  readonly thrown = (error: unknown): void => {
    window.dispatchEvent(new ErrorEvent("error", { error, message: `Uncaught ${wording(error)}`, cancelable: true }));
  };

  readonly requestFailed = (): void => {
    this.failedAt = this.frame();
  };

  readonly scriptFailed = (): void => {
    this.scriptMissing = true;
  };

  /** Keeps exceptions back while a button is tried that may be the wrong one, or not ready. */
  hold(): void {
    this.held ??= [];
  }

  release(report: boolean): void {
    const held = this.held ?? [];
    this.held = undefined;
    if (report) for (const thrown of held) this.outbox.add({ type: "exception", ...thrown });
  }

  private record(error: unknown, place: string): void {
    const message = wording(error).slice(0, 2000);
    if (this.messages.size < 5) this.messages.add(message);
    if (TOO_EARLY.test(message)) return;
    const thrown = { message, stack: stackOf(error) || place };
    const key = message + thrown.stack;
    const isAfterFailure = this.frame() - this.failedAt < AFTERMATH_FRAMES;
    if (isAfterFailure && !this.lastSeen.has(key) && this.aftermath.size < 100) this.aftermath.add(key);
    const excuse = this.excuse(error, message, this.aftermath.has(key));
    if (excuse) return this.outbox.notice(`Not counted, since ${excuse}: ${withoutQueries(message).slice(0, 200)}`);
    if (this.frame() - (this.lastSeen.get(key) ?? -Infinity) < REPEAT_FRAMES) return;
    if (this.lastSeen.size > 1000) this.lastSeen.clear();
    this.lastSeen.set(key, this.frame());
    if (this.held) this.held.push(thrown);
    else this.outbox.add({ type: "exception", ...thrown });
  }

  private excuse(error: unknown, message: string, isAftermath: boolean): string | undefined {
    const isLoadError = error instanceof Event || error instanceof Response || error instanceof XMLHttpRequest;
    if (isLoadError || FAILED_REQUEST.test(message)) return "a request failed";
    if (isAftermath) return "it came right after a failed request";
    if (this.scriptMissing && (error instanceof ReferenceError || this.frame() === 0)) return "a script did not load";
    return NOT_EMULATED.test(message) ? "it needs something that the emulator lacks" : undefined;
  }
}

function wording(error: unknown): string {
  try {
    const isPlain = typeof error === "object" && error !== null && !(error instanceof Error);
    if (error instanceof Event) return `${error.type} event`;
    return isPlain ? String((error as Error).message ?? JSON.stringify(error)) : describeError(error);
  } catch {
    return "a value that cannot be printed";
  }
}

const withoutQueries = (text: string) => text.replace(/\/\/[^\s/]*@/g, "//").replace(/\?[^\s"']+/g, "");

// Runs one episode in a fresh frame of the same origin.
import type { Assignment, Ending, Entry, Inability, PageMessage } from "../../pkg/protocol.d.ts";
import type { Loop, Send } from "../preload/loop.ts";

const SEAT = Symbol.for("ghosthand.seat");

/** What the holding page leaves on a frame's element, for the script inside to find. */
interface Seat {
  assignment: Assignment;
  send: Send;
  take(loop: Loop): void;
}

export interface Watcher {
  loop(loop: Loop): void;
  message(message: PageMessage): void;
  /** Every entry but the last, `ended`. */
  entry(entry: Entry): void;
}

export interface Outcome {
  ending: Ending;
  at: number;
  entered: boolean;
  failure?: { cause: Inability | "no-frame"; details: string[] };
}

export const seatOf = (inner: Window): Seat | undefined =>
  inner.frameElement ? Reflect.get(inner.frameElement, SEAT) : undefined;

/** Fills the window with a frame, in place of the one before it. */
export function showFrame(address: string, title: string): HTMLIFrameElement {
  const frame = Object.assign(document.createElement("iframe"), { title, src: address });
  Object.assign(frame.style, { position: "fixed", inset: "0", width: "100%", height: "100%", border: "0" });
  document.body.replaceChildren(frame);
  return frame;
}

export function runEpisode(
  address: string,
  assignment: Assignment,
  watcher: Watcher,
  stop: AbortSignal,
): Promise<Outcome> {
  return new Promise((resolve) => {
    let [at, entered, seated, over] = [0, false, false, false];
    const end = (ending: Ending, failure?: Outcome["failure"]): void => {
      over = true;
      resolve({ ending, at, entered, failure });
    };
    const send: Send = (message) => {
      if (over) return;
      watcher.message(message);
      if (message.type === "unable") end(entered ? "spoiled" : "never-entered", message);
      for (const entry of message.type === "entries" ? message.entries : []) {
        if ("at" in entry) at = Math.max(at, entry.at);
        entered ||= entry.type === "entered";
        if (entry.type === "ended") end(entry.ending);
        else watcher.entry(entry);
      }
    };
    const frame = showFrame(address, "The app under test");
    // A watcher's own click or key would pass for the effect of whatever is being tried.
    frame.inert = true;
    const take = (loop: Loop): void => {
      seated = true;
      watcher.loop(loop);
      // Before VR, a page may pass on to another that has the script too.
      frame.contentWindow?.addEventListener("pagehide", () => (entered ? end("navigated") : (seated = false)));
    };
    Reflect.set(frame, SEAT, { assignment, send, take } satisfies Seat);
    frame.addEventListener("load", () => seated || end("never-entered", { cause: "no-frame", details: [] }));
    stop.addEventListener("abort", () => end("interrupted"));
  });
}

// The scripts that run in each frame before the app's own, and the framing of what they send back.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import type { Assignment, PageMessage } from "../../pkg/protocol.js";

export interface PageOptions {
  assignment: Assignment;
  headed: boolean;
  realTime: boolean;
  scripted?: boolean;
}

/** `localStorage` or `sessionStorage` items that an episode starts with. Without an origin they are the app's. */
export interface StoredItems {
  origin?: string;
  area: "localStorage" | "sessionStorage";
  items: Record<string, string>;
}

/** `left` says that the document is being navigated away from. */
export type Message = PageMessage | { type: "left" };

interface Setup {
  key: string;
  options: PageOptions;
  storage: StoredItems[];
  quiet: boolean;
}

interface Preload {
  start(options: PageOptions, send: (message: Message) => void): void;
}

/** Names the two globals that exist until `connect` has taken them, and marks our console messages. */
export const KEY = `ghosthand_${randomUUID().slice(0, 8)}`;
export const BINDING = `${KEY}_send`;
const MESSAGE_LIMIT = 16 * 1024 * 1024;

/** The emulator, the adapters and the core: megabytes, and the same for every episode. */
export function testerScript(): string {
  const bundle = fs.readFileSync(new URL("preload.js", import.meta.url), "utf8");
  return `() => { globalThis.${KEY} = () => { ${bundle}\nreturn ghosthandPreload; }; }`;
}

/** Starts the tester on one assignment. */
export function episodeScript(options: PageOptions, storage: StoredItems[], quiet: boolean): string {
  const setup: Setup = { key: KEY, options, storage, quiet };
  return `() => (${connect.toString()})(${JSON.stringify(setup)})`;
}

/** Runs in the page, so it may use nothing from this module. */
function connect({ key, options, storage, quiet }: Setup): void {
  const globals = globalThis as unknown as Record<string, unknown>;
  const load = globals[key] as () => Preload;
  // Unlike a BiDi channel, both of these leave the page at once, even if its script never returns.
  const emit = (globals[`${key}_send`] as ((text: string) => void) | undefined) ?? console.debug.bind(console);
  delete globals[key];
  delete globals[`${key}_send`];
  if (window === window.top && location.protocol === "about:") return;

  const { stringify } = JSON;
  const sender = `${key} ${Math.random().toString(36).slice(2)} `;
  const send = (message: Message): void => emit(sender + stringify(message));
  for (const event of ["beforeunload", "pagehide"])
    addEventListener(event, (fired) => fired.isTrusted && send({ type: "left" }));

  for (const { origin, area, items } of storage) {
    if (origin !== location.origin) continue;
    for (const [name, value] of Object.entries(items))
      if (window[area].getItem(name) === null) window[area].setItem(name, value);
  }
  // An app that logs once a frame would, at thousands of frames a second, swamp the driver.
  const logging = [
    "log",
    "info",
    "debug",
    "warn",
    "error",
    "trace",
    "table",
    "dir",
    "assert",
    "count",
    "group",
    "groupCollapsed",
    "groupEnd",
    "timeEnd",
  ] as const;
  if (quiet) for (const method of logging) console[method] = () => undefined;

  try {
    load().start(options, send);
  } catch (error) {
    send({ type: "unable", cause: "internal", details: [String((error as Error)?.stack ?? error)] });
  }
}

/** Undefined for text that is not a message of ours. `sender` tells one document from another. */
export function unframe(text: string): { sender: string; message: Message } | undefined {
  if (!text.startsWith(`${KEY} `) || text.length > MESSAGE_LIMIT) return undefined;
  const end = text.indexOf(" ", KEY.length + 1);
  try {
    const message = JSON.parse(text.slice(end + 1)) as Message | null;
    return typeof message?.type === "string" ? { sender: text.slice(KEY.length + 1, end), message } : undefined;
  } catch {
    return undefined;
  }
}

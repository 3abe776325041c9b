import type { Xr, XrOptions } from "./xr.js";

export * from "./xr.js";

export interface OpenOptions extends XrOptions {
  browser?: "chrome" | "firefox";
  headed?: boolean;
  /** Refuses every connection but to the app's host and the routes. */
  offline?: boolean;
  /** From a URL prefix to the folder or file that answers it. */
  routes?: Record<string, string>;
}

export interface OpenXr extends Xr {
  /** Loads the app afresh, with empty storage, and enters VR. This is quicker than opening another browser. */
  reload(): Promise<void>;
  /** Ends the browser. Node does not exit until this is called. */
  close(): Promise<void>;
}

/** Starts a browser, loads the app (a URL, a folder or an HTML file) and enters VR. */
export function open(app: string, options?: OpenOptions): Promise<OpenXr>;

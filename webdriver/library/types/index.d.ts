import type { Xr, XrOptions } from "./xr.js";

export * from "./xr.js";

export interface OpenOptions extends XrOptions {
  browser?: "chrome" | "firefox";
  headed?: boolean;
  /** Refuses every connection but to the app's host and the routes. */
  offline?: boolean;
  /** From a URL prefix to the folder or file that answers it. */
  routes?: Record<string, string>;
  /** Serves a folder cross-origin isolated. */
  isolate?: boolean;
  /** The config file, or `true` for the nearest. The other options win over it. */
  config?: string | boolean;
  /** Where a test that ends on a failed call leaves its report. The default is `ghosthand-report/tests`. */
  evidence?: string | false;
}

export interface OpenXr extends Xr {
  /** Loads the app afresh, with empty storage, and enters VR. This is quicker than opening another browser. */
  reload(): Promise<void>;
  /** Ends the browser. Node does not exit until this is called. */
  close(): Promise<void>;
}

/** Starts a browser, loads the app (a URL, a folder, an HTML file or a page of the config file) and enters VR. */
export function open(app: string | undefined, options?: OpenOptions): Promise<OpenXr>;

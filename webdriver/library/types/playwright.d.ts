import type {
  Page,
  PlaywrightTestArgs,
  PlaywrightTestOptions,
  PlaywrightWorkerArgs,
  PlaywrightWorkerOptions,
  TestType,
} from "@playwright/test";
import type { Xr, XrOptions } from "./xr.js";

export { expect } from "@playwright/test";
export * from "./xr.js";

export interface PageXr extends Xr {
  /** Like `page.goto`, and then enters VR. */
  goto(url: string): Promise<void>;
}

export interface XrFixtures {
  xr: PageXr;
  /** Set it with `test.use`, or under `use` in Playwright's config. */
  xrOptions: XrOptions;
}

/** Playwright's `test`, with the `xr` fixture. */
export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & XrFixtures,
  PlaywrightWorkerArgs & PlaywrightWorkerOptions
>;

/** Puts the emulator and the virtual clock in every document that a page loads from now on. Call it once for a page. */
export function attach(page: Page, options?: XrOptions): Promise<PageXr>;

// `ghosthand/playwright`: scripted tests in Playwright Test's own page.
import { test as base, type Page } from "@playwright/test";
import { BINDING, testerScript } from "../browser/bridge.ts";
import { messageOf } from "../errors.ts";
import { Scripts } from "../sources/scripts.ts";
import { redactUrl } from "../text.ts";
import { XrError, calledFrom } from "./error.ts";
import { Host, assignmentFor, startScript } from "./page.ts";
import type * as Public from "./types/playwright.js";
import { type Stepper, xrOver } from "./xr.ts";

export { expect } from "@playwright/test";
export { XrError };

const MOST_REDIRECTS = 5;

async function attachTo(page: Page, options: Public.XrOptions, step?: Stepper): Promise<Public.PageXr> {
  // Answers come back through `evaluate`, so the tester's running messages go nowhere.
  await page.addInitScript(
    `globalThis.${BINDING} = () => {}; (${testerScript()})(); (${startScript(assignmentFor(options), options)})();`,
  );
  let host: Host | undefined;

  const enter = async (url: string): Promise<void> => {
    host = undefined;
    const response = await page.goto(url, { waitUntil: "commit" });
    if (response && !response.ok())
      throw new XrError(`${redactUrl(page.url())} answered with HTTP ${response.status()}.`);
    for (let redirects = 0; ; redirects++) {
      const loading = hostIn(page);
      try {
        await loading.ask("Enter VR");
        host = loading;
        return;
      } catch (error) {
        if (redirects === MOST_REDIRECTS || !/context was destroyed/i.test(messageOf(error))) throw error;
      }
    }
  };
  const inVr = (): Host => {
    if (!host) throw new XrError("The app is not in VR. Call xr.goto(url) first.");
    return host;
  };
  const goto = (url: string): Promise<void> => calledFrom(goto, () => enter(url));
  page.on("domcontentloaded", () => (host = undefined));
  return { ...xrOver(inVr, step), goto };
}

function hostIn(page: Page): Host {
  const url = new URL(page.url());
  return new Host(redactUrl(url.href), new Scripts(url, [], []), (text) => page.evaluate(text));
}

export const attach: typeof Public.attach = (page, options = {}) => calledFrom(attach, () => attachTo(page, options));

export const test: typeof Public.test = base.extend<Public.XrFixtures>({
  xrOptions: [{}, { option: true }],
  xr: async ({ page, headless, xrOptions }, use, testInfo) => {
    const step: Stepper = (title, work) => base.step(title, work);
    const options = { ...xrOptions, realTime: xrOptions.realTime ?? !headless };
    const xr = await calledFrom(attachTo, () => attachTo(page, options, step));
    await use(xr);
    if (testInfo.status !== "failed") return;
    // A test may fail before there is an app to trace.
    const path = await xr.trace(testInfo.outputPath("ghosthand")).catch(() => undefined);
    if (path) await testInfo.attach("ghosthand", { path, contentType: "text/html" });
  },
});

// The package's main export: scripted tests in a browser of our own, for any test runner.
import path from "node:path";
import { openApp } from "../app/app.ts";
import { startServerFor } from "../app/web-server.ts";
import { Worker } from "../browser/worker.ts";
import { messageOf } from "../errors.ts";
import { DEFAULT_OUT } from "../output/folder.ts";
import { hashOf } from "../output/ownership.ts";
import { Scripts } from "../sources/scripts.ts";
import { oneLine } from "../text.ts";
import { XrError, calledFrom } from "./error.ts";
import { openingOf } from "./options.ts";
import { Host, assignmentFor, startScript } from "./page.ts";
import type { Trace } from "./trace.ts";
import type * as Public from "./types/index.js";
import { Visit } from "./visit.ts";
import { xrOver } from "./xr.ts";

export { XrError };

/** No test runner tells us its verdict, but a test that stops at a failed call has failed. */
async function leaveEvidence(trace: Trace | undefined, folder: string | false): Promise<void> {
  if (!folder || !trace?.hasFailed) return;
  const told = await trace.write(path.join(folder, hashOf(trace.story).slice(0, 8))).then(
    (page) => `the evidence for the failed call is in ${page}`,
    (error) => `no evidence was written for the failed call. ${messageOf(error)}`,
  );
  console.error(oneLine(`ghosthand: ${told}`, 1000));
}

export const open: typeof Public.open = (given, givenOptions = {}) =>
  calledFrom(open, async () => {
    const { target, routes, config, ...options } = await openingOf(given, givenOptions);
    const {
      browser = "chrome",
      headed = false,
      offline,
      evidence = path.join(config.out ?? DEFAULT_OUT, "tests"),
    } = options;
    const assignment = assignmentFor(options);
    const server = await startServerFor([target], config, new AbortController().signal);
    const app = await openApp(target, options.isolate);
    const storage = config.storage.map((stored) => ({ origin: app.url.origin, ...stored }));
    const script = startScript(assignment, { realTime: options.realTime ?? headed }, storage);
    const worker = new Worker({ browser, headed, onlyHost: offline ? app.url.hostname : undefined }, routes);
    const scripts = new Scripts(app.url, routes, config.cookies);

    let visit: Visit | undefined;
    let host: Host | undefined;
    let leaving: Promise<void> | undefined;
    const leave = () => (leaving ??= leaveEvidence(host?.trace, evidence).then(() => visit?.leave()));
    const load = async (): Promise<void> => {
      await leave();
      const tab = await worker.take();
      await tab.prepare(script, config.cookies, app.url);
      visit = new Visit(tab, app, assignment.loadTimeout);
      [host, leaving] = [new Host(app.label, scripts, visit.evaluate), undefined];
      await host.ask("Enter VR");
    };
    const close = async (): Promise<void> => {
      await leave();
      await worker.close();
      app.close();
      server?.stop();
    };
    const reload = (): Promise<void> => calledFrom(reload, load);
    try {
      await load();
    } catch (error) {
      await close();
      throw error;
    }
    return { ...xrOver(() => host!), reload, close };
  });

// `ghosthand doctor`
import { fileURLToPath } from "node:url";
import { type Command, Option } from "commander";
import type { Assignment, Entry } from "../../pkg/protocol.js";
import { openApp } from "../app/app.ts";
import { episodeScript } from "../browser/bridge.ts";
import { BROWSERS, locate } from "../browser/locate.ts";
import { Worker } from "../browser/worker.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { loadCore } from "../core.ts";
import { explain } from "../episodes/causes.ts";
import { Episode } from "../episodes/episode.ts";
import { EXIT } from "../errors.ts";
import { listenForInterrupt } from "../interrupt.ts";
import { printError } from "../output/errors.ts";
import { type BrowserFlags, runnerOptions } from "./options.ts";

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check that this machine can run tests")
    .addOption(new Option("--browser <name>", "the browser (default: chrome)").choices(BROWSERS))
    .option("--remote <grid_url>", "check a Selenium Grid instead")
    .option("--config <file>", "the config file (default: the nearest ghosthand.config.json)")
    .option("--quick", "only look for the programs; start none")
    .action(doctor);
}

async function doctor(flags: BrowserFlags & { quick?: boolean }): Promise<void> {
  const interrupt = listenForInterrupt();
  const check = async (name: string, look: () => string | Promise<string>): Promise<boolean> => {
    try {
      console.log(`ok      ${name.padEnd(8)} ${await look()}`);
      return true;
    } catch (error) {
      console.log(`failed  ${name}`);
      printError(error);
      process.exitCode = EXIT.cannotTest;
      return false;
    }
  };

  let config: Config = { cookies: [], storage: [] };
  await check("node", () => process.version);
  await check("config", async () => (config = await loadConfig(flags.config)).file ?? "none");
  const { browser, remote } = runnerOptions(flags, config, []);
  const found = remote || (await check("programs", () => Object.values(locate(browser)).join(", ")));
  if (found && !flags.quick) await check("vr", () => enterVr(flags, config, interrupt));
  if (interrupt.aborted) process.exitCode = EXIT.interrupted;
}

/** Takes a small page of our own into VR, which needs the browser, WebGL, the emulator and the core. */
async function enterVr(flags: BrowserFlags, config: Config, interrupt: AbortSignal): Promise<string> {
  const { browser, remote } = runnerOptions(flags, config, []);
  const app = await openApp(fileURLToPath(new URL("doctor.html", import.meta.url)));
  const routes = remote ? [{ prefix: new URL("/", app.url), path: app.root ?? "", isFolder: true }] : [];
  const worker = new Worker({ browser, remote, headed: false, onlyHost: app.url.hostname }, routes);
  try {
    const { Campaign } = loadCore();
    const [assignment] = JSON.parse(new Campaign(JSON.stringify({ app: "doctor", budget: 1 })).next()) as Assignment[];
    const tab = await worker.take();
    await tab.prepare(episodeScript({ assignment, headed: false, realTime: false }, [], true), [], app.url);
    const entered = new AbortController();
    const pass = (entry: Entry): void => void (entry.type === "entered" && entered.abort());
    const result = await new Episode(tab, assignment.loadTimeout, pass).run(
      app.url,
      AbortSignal.any([interrupt, entered.signal]),
    );
    if (result.failure) throw explain(result.failure, "The test page", result.failedRequests);
    return result.entered ? `${worker.title} entered VR on the emulated headset` : "not checked";
  } finally {
    await worker.close();
    app.close();
  }
}

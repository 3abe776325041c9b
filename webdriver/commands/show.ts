// `ghosthand show`
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { serve } from "../app/server.ts";
import { loadConfig } from "../config/config.ts";
import { UserError, messageOf } from "../errors.ts";
import { listenForInterrupt } from "../interrupt.ts";
import { DEFAULT_OUT } from "../output/folder.ts";
import { wholeNumber } from "./options.ts";

export function addShow(program: Command): void {
  program
    .command("show")
    .description("serve a report and open it")
    .argument("[dir]", `the report's folder (default: ${DEFAULT_OUT})`)
    .option("--port <n>", "the port on this machine (default: any free one)", wholeNumber(0, 65535))
    .option("--no-open", "only print the address")
    .action(show);
}

async function show(given: string | undefined, { port, open }: { port?: number; open: boolean }): Promise<void> {
  const interrupt = listenForInterrupt();
  const folder =
    (given ?? (await loadConfig()).out ?? DEFAULT_OUT).replace(/(^|[\\/])(index\.html|report\.json)$/, "") || ".";
  const pages = reportsIn(folder);
  if (pages.length === 0)
    throw new UserError(
      `There is no report in ${folder}.`,
      "Make one with `ghosthand run`, or give the folder that its --out named.",
    );
  const server = await serve(folder, { port }).catch((error) => {
    throw new UserError(`Cannot serve on port ${port}.`, "Choose another with --port, or leave it out.", [
      messageOf(error),
    ]);
  });
  const addresses = pages.map((page) => `${server.origin}/${page}`);
  console.log(`${addresses.join("\n")}\nPress Ctrl-C to stop.`);
  if (open && process.stdout.isTTY && !process.env.CI) openInBrowser(addresses[0]);
  if (!interrupt.aborted) await once(interrupt, "abort");
  server.close();
}

/** A run of several pages has a report in a folder for each. */
function reportsIn(folder: string): string[] {
  const isReport = (name: string): boolean =>
    ["index.html", "report.json"].every((file) => fs.existsSync(path.join(folder, name, file)));
  if (isReport("")) return [""];
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(folder)
    .filter(isReport)
    .map((name) => `${encodeURIComponent(name)}/`);
}

function openInBrowser(address: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  // Without an opener, the printed address will do.
  spawn(opener, [address], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}

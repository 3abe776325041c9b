// Options that several commands share, and the parsers of their values.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Phase, Shard } from "../../pkg/protocol.js";
import { parseRoute } from "../app/routes.ts";
import { BROWSERS, type BrowserName } from "../browser/locate.ts";
import { PHASES } from "../config/choices.ts";
import type { Config } from "../config/config.ts";
import type { RunnerOptions } from "../episodes/runner.ts";

export interface BrowserFlags {
  route?: string[];
  offline?: boolean;
  isolate?: boolean;
  browser?: BrowserName;
  remote?: string;
  headed?: boolean;
  config?: string | false;
}

export function withBrowserFlags(command: Command): Command {
  return command
    .option(
      "--route <url_prefix=path>",
      "answer a URL prefix from a folder, or a URL from a file (repeatable)",
      (route, routes: string[] = []) => [...routes, route],
    )
    .option("--offline", "refuse every connection but to the app's host and the routes")
    .option("--isolate", "serve the folder cross-origin isolated, as an engine with threads needs")
    .addOption(new Option("--browser <name>", "the browser (default: chrome)").choices(BROWSERS))
    .option("--remote <grid_url>", "run the browsers on a Selenium Grid", httpUrl)
    .option("--headed", "show the browser, with the live overlay")
    .option("--config <file>", "the config file (default: the nearest ghosthand.config.json)")
    .option("--no-config", "use no config file");
}

/** A flag wins over the config file. */
export function runnerOptions(flags: BrowserFlags, config: Config, routes: string[]): RunnerOptions {
  return {
    browser: flags.browser ?? config.browser ?? "chrome",
    remote: flags.remote ?? config.remote,
    offline: flags.offline ?? config.offline ?? false,
    headed: flags.headed ?? false,
    routes: routes.map(parseRoute),
    cookies: config.cookies,
    storage: config.storage,
    workers: 1,
    realTime: false,
    coverage: false,
  };
}

export const routeArguments = (routes: Record<string, string> = {}): string[] =>
  Object.entries(routes).map((route) => route.join("="));

function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give a URL such as http://localhost:4444.");
}

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export const seconds =
  (kind: string) =>
  (text: string): number => {
    if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError(`Give a number of ${kind} above 0.`);
  };

export function phases(text: string): Phase[] {
  const words = text.split(",").map((word) => word.trim().toLowerCase() as Phase);
  if (words.every((word) => PHASES.includes(word))) return words;
  throw new InvalidArgumentError(`Give one or more of ${PHASES.join(", ")}, with commas between.`);
}

export function shard(text: string): Shard {
  const [index, total] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError("Give I/N, such as 2/4, with I from 1 to N.");
}

// Lays the options of `open` over the config file.
import { type Route, parseRoute } from "../app/routes.ts";
import { jobsFor } from "../commands/jobs.ts";
import { routeArguments } from "../commands/options.ts";
import { type Config, CONFIG_NAME, loadConfig } from "../config/config.ts";
import { UserError } from "../errors.ts";
import type { OpenOptions } from "./types/index.js";

export interface Opening extends Omit<OpenOptions, "routes" | "config"> {
  target: string;
  routes: Route[];
  config: Config;
}

export async function openingOf(app: string | undefined, { config: wanted, ...given }: OpenOptions): Promise<Opening> {
  const config = await loadConfig(wanted === true ? undefined : (wanted ?? false));
  if (wanted && !config.file)
    throw new UserError(
      `There is no ${CONFIG_NAME} here.`,
      "Give its path as `config`, or write one with `ghosthand init`.",
    );
  const [job, ...others] = jobsFor(app, { route: routeArguments(given.routes) }, config);
  if (others.length > 0)
    throw new UserError(`${config.file} has several pages.`, `Name one to open, such as ${job.name}.`);
  const { seed, input, session, enter, loadTimeout, frameBudgets, ignore = [], routes } = job.settings;
  const { browser, offline, isolate } = config;
  const all = { seed, input, session, enter, loadTimeout, frameBudgets, browser, offline, isolate };
  const defined = [{ ...all, scene: job.sceneFile, agents: job.agentsFile }, given].flatMap((each) =>
    Object.entries(each),
  );
  return {
    ...Object.fromEntries(defined.filter(([, value]) => value !== undefined)),
    // A test's calls can only tell findings apart by their words.
    ignore: [...ignore.flatMap(({ message }) => message ?? []), ...(given.ignore ?? [])],
    target: job.target,
    routes: routes.map(parseRoute),
    config,
  };
}

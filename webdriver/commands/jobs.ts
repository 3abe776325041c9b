// What `run` is to test: the flags laid over the config file, once for each page.
import path from "node:path";
import type { Input, Phase, Session, Settings, Shard, Strategy } from "../../pkg/protocol.js";
import type { Config } from "../config/config.ts";
import type { PageConfig } from "../config/schema.ts";
import { askCore, readInput } from "../core.ts";
import { UserError } from "../errors.ts";
import { DEFAULT_OUT } from "../output/folder.ts";
import { type BrowserFlags, routeArguments } from "./options.ts";

export interface RunFlags extends BrowserFlags {
  out?: string;
  scene?: string;
  update?: boolean;
  agents?: string;
  seed?: number;
  budget?: number;
  time?: number;
  headed?: boolean;
  strategy?: Strategy;
  input?: Input;
  session?: Session;
  only?: Phase[];
  enter?: string;
  loadTimeout?: number;
  workers?: number;
  shard?: Shard;
  coverage?: boolean;
}

export interface Job {
  /** Given when there are several. */
  name?: string;
  target: string;
  out: string;
  sceneFile?: string;
  agentsFile?: string;
  settings: Settings & { routes: string[] };
}

export function jobsFor(argument: string | undefined, flags: RunFlags, config: Config): Job[] {
  const out = flags.out ?? config.out ?? DEFAULT_OUT;
  const named = config.pages?.filter(({ name }) => !argument || name === argument) ?? [];
  if (named.length === 0) return [jobFor({ url: argument ?? config.url ?? config.webServer?.url }, out, flags, config)];

  const names = named.map(({ name = "" }) => name.toLowerCase());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new UserError(`Two pages in ${config.file} are both called ${repeated}.`, "Give each its own `name`.");
  if (named.length > 1 && (flags.scene ?? config.scene))
    throw new UserError(
      "One scene file cannot describe several pages.",
      "Give each page its own `scene` in the config file.",
    );
  return named.map((page) => jobFor(page, path.join(out, page.name ?? ""), flags, config));
}

function jobFor(page: PageConfig, out: string, flags: RunFlags, config: Config): Job {
  if (!page.url)
    throw new UserError(
      "There is no app to test.",
      "Give its URL, folder or HTML file, or write a config file with `ghosthand init`.",
    );
  const { scene, agents, seed, budget, time, strategy, input, session, only, enter, loadTimeout } = {
    ...config,
    ...page,
    ...flags,
  };
  if (flags.shard && !scene)
    throw new UserError("--shard needs --scene.", "Run once without shards, and pass the scene.json that it writes.");
  if (flags.update && !scene) throw new UserError("--update needs --scene.", "Name the scene file to rewrite.");
  if (flags.update && flags.shard)
    throw new UserError(
      "--update cannot be used with --shard, which sees only part of the scene.",
      "Use the scene.json that `ghosthand merge` writes.",
    );
  if (flags.update && strategy === "random")
    throw new UserError("--update cannot be used with --strategy random.", "Leave one of them out.");
  // The first of two equal routes wins.
  const routes = [...(flags.route ?? []), ...routeArguments({ ...config.routes, ...page.routes })];
  const ignore = [...(config.ignore ?? []), ...(page.ignore ?? [])];
  const settings = {
    seed,
    budget,
    time,
    headed: flags.headed,
    strategy,
    input,
    session,
    only,
    enter,
    loadTimeout,
    routes,
    ignore,
    frameBudgets: [...(config.frameBudgets ?? []), ...(page.frameBudgets ?? [])],
    shard: flags.shard,
  };
  return { name: page.name, target: page.url, out, sceneFile: scene, agentsFile: agents, settings };
}

/** The job's settings with its files read. */
export function settingsOf({ settings, sceneFile, agentsFile }: Job, app: string, update: boolean): Settings {
  const remedy = "Check the path. A run without --scene writes a scene.json to start from.";
  const sceneBytes = sceneFile === undefined ? undefined : readInput(sceneFile, "scene file", remedy);
  const scene = sceneBytes && JSON.parse(askCore((core) => core.readScene(sceneFile ?? "", sceneBytes)));
  const agents =
    agentsFile && JSON.parse(askCore((core) => core.readAgents(agentsFile, readInput(agentsFile, "agents file"))));
  if (update && sceneBytes && !isOurs(sceneFile ?? "", sceneBytes)) {
    throw new UserError(
      `--update would replace ${sceneFile}, which is an export and not a scene.json.`,
      "Leave --update out, and commit the scene.json from the report's folder.",
    );
  }
  return { ...settings, app, scene, update, agents: agents || undefined };
}

/** glTF has `flows` too, but also an `asset`; three.js exports have `metadata`. */
function isOurs(file: string, bytes: Buffer): boolean {
  const text = bytes.toString("latin1").replaceAll("\0", "");
  return /\.json[c5]?$/i.test(file) && /"flows"\s*:/i.test(text) && !/"(metadata|asset)"\s*:/.test(text);
}

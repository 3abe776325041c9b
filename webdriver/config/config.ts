// Finds and loads the config file. Its paths are relative to it, and come out relative to the working folder.
import fs from "node:fs";
import path from "node:path";
import type { StoredItems } from "../browser/bridge.ts";
import type { Cookie } from "../browser/tab.ts";
import type { ConfigFile, PageConfig } from "./schema.ts";

export const CONFIG_NAME = "ghosthand.config.json";

export interface Config extends Omit<ConfigFile, "localStorage" | "sessionStorage" | "storageState"> {
  file?: string;
  cookies: Cookie[];
  storage: StoredItems[];
}

/** In the working folder or above it, but not above the project's own root. */
function findConfig(folder = process.cwd()): string | undefined {
  const has = (name: string): boolean => fs.existsSync(path.join(folder, name));
  if (has(CONFIG_NAME)) return path.relative(".", path.join(folder, CONFIG_NAME));
  return has("package.json") || has(".git") || folder === path.dirname(folder)
    ? undefined
    : findConfig(path.dirname(folder));
}

/** `chosen` is false for `--no-config`. */
export async function loadConfig(chosen?: string | false): Promise<Config> {
  const file = chosen ?? findConfig();
  if (!file) return { cookies: [], storage: [] };
  // Loaded only now, since most runs have no config file and the validator is slow to import.
  const [{ readJson }, { configSchema, storageStateSchema }] = await Promise.all([
    import("./json.ts"),
    import("./schema.ts"),
  ]);
  const { localStorage, sessionStorage, storageState, ...config } = readJson(file, "config file", configSchema, true);
  const beside = (place: string): string => (path.isAbsolute(place) ? place : path.join(path.dirname(file), place));
  const state = storageState
    ? readJson(beside(storageState), "storage state", storageStateSchema)
    : { cookies: [], origins: [] };
  const { webServer } = config;

  const address = (url: string): string => {
    if (webServer) return new URL(url, webServer.url).href;
    return /^[a-z][\w+.-]+:\/\/|^localhost:\d/i.test(url) ? url : beside(url);
  };
  const located = <Page extends PageConfig>(page: Page): Page => ({
    ...page,
    ...(page.url && { url: address(page.url) }),
    ...(page.scene && { scene: beside(page.scene) }),
    ...(page.agents && { agents: beside(page.agents) }),
    ...(page.routes && {
      routes: Object.fromEntries(Object.entries(page.routes).map(([prefix, place]) => [prefix, beside(place)])),
    }),
  });

  return {
    ...located(config),
    file,
    out: config.out && beside(config.out),
    pages: config.pages?.map((page) => ({ name: nameFor(page.url), ...located(page) })),
    webServer: webServer && { ...webServer, cwd: beside(webServer.cwd ?? ".") },
    cookies: [...state.cookies, ...(config.cookies ?? [])],
    storage: [
      ...(localStorage ? [{ area: "localStorage" as const, items: localStorage }] : []),
      ...(sessionStorage ? [{ area: "sessionStorage" as const, items: sessionStorage }] : []),
      ...state.origins.map(({ origin, localStorage: items }) => ({
        origin,
        area: "localStorage" as const,
        items: Object.fromEntries(items.map(({ name, value }) => [name, value])),
      })),
    ],
  };
}

function nameFor(url: string): string {
  const place = url.replace(/^\w+:\/\/[^/]*|[?#].*/g, "").replace(/(index)?\.html?$/, "");
  return place.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "index";
}

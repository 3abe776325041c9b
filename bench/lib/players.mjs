// Plays an app with one of the scripts in ../page in place of the product's.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import * as core from "../../pkg/ghosthand.js";
import { packedWasm } from "../../scripts/lib/packed-wasm.mjs";
import { inRoot, say } from "../../scripts/lib/shell.mjs";
import { spending } from "./profile.mjs";

export const FRAMES_PER_SECOND = 60;

// The driver injects the `preload.js` that lies beside it.
const BUILT = inRoot("target/bench");
const driver = path.join(BUILT, "driver.mjs");
const forNode = { bundle: true, platform: "node", format: "esm", packages: "external" };
await build({ ...forNode, entryPoints: [inRoot("bench/lib/driver.ts")], outfile: driver });
const { Episode, Worker, episodeScript, parseRoute } = await import(pathToFileURL(driver).href);
core.initSync({ module: fs.readFileSync(inRoot("pkg/ghosthand_bg.wasm")) });

const secondsSince = (start) => (performance.now() - start) / 1000;

/** Starts a browser, and gives `work` a function that plays one page load in it. */
async function withPlayer(script, app, work) {
  say(`${app.name} ${script}`);
  await build({
    entryPoints: [inRoot(`bench/page/${script}.ts`)],
    outfile: path.join(BUILT, "preload.js"),
    bundle: true,
    globalName: "ghosthandPreload",
    plugins: [packedWasm("episode.wasm")],
    define: { "import.meta.url": "undefined" },
    minifyWhitespace: true,
    minifySyntax: true,
  });
  const url = new URL(await app.url());
  const started = performance.now();
  const worker = new Worker({ browser: "chrome", headed: false, onlyHost: url.hostname }, (app.routes ?? []).map(parseRoute));
  try {
    await worker.warmUp();
    const browserSeconds = secondsSince(started);
    return { browserSeconds, episodes: await work((options, hear) => play(worker, url, options, hear)) };
  } finally {
    await worker.close();
  }
}

async function play(worker, url, { profiled, ...options }, hear = () => undefined) {
  const started = performance.now();
  const tab = await worker.take();
  await tab.prepare(episodeScript({ headed: false, realTime: false, ...options }, [], true), [], url);
  let enterSeconds, profiling;
  const episode = new Episode(tab, options.assignment.loadTimeout, (entry) => {
    if (entry.type === "entered") enterSeconds = secondsSince(started);
    if (entry.type === "entered" && profiled) profiling = tab.devTools("Profiler.enable").then(() => tab.devTools("Profiler.start"));
    hear(entry);
  });
  const { ending, at, failure } = await episode.run(url, new AbortController().signal);
  const text = failure ? undefined : await tab.evaluate("JSON.stringify(globalThis.benchResult)");
  if (!text) throw new Error(`a page load ended early: ${failure ? JSON.stringify(failure) : ending}`);
  hear({ type: "ended", at, ending });
  tab.responsive = true;
  const spent = await profiling?.then(async () => spending((await tab.devTools("Profiler.stop")).profile));
  const { coreBytes = 0, ...result } = JSON.parse(text);
  await tab.devTools("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize = 0 } = await tab.devTools("Runtime.getHeapUsage");
  return { ...result, assignment: options.assignment, enterSeconds, spent, bytes: usedSize + backingStorageSize + coreBytes };
}

/** (c) ghosthand, with its inputs written down. Each episode also has the number of `flows` that it activated. */
export const record = (app, settings, { profiled = false } = {}) =>
  withPlayer("recorded", app, async (playOne) => {
    const campaign = new core.Campaign(JSON.stringify({ app: app.name, ...settings }));
    const episodes = [];
    for (let batch; (batch = JSON.parse(campaign.next())).length > 0;) {
      for (const assignment of batch) {
        const entries = [];
        const episode = await playOne({ assignment, profiled }, (entry) => entries.push(entry));
        for (const entry of entries) campaign.record(assignment.episode, JSON.stringify(entry));
        episodes.push({ ...episode, flows: entries.filter(({ type }) => type === "activated").length });
      }
    }
    return episodes;
  });

/** (b) The app alone on the virtual clock, given each episode's inputs up to `mostFrames`. */
export const playAlone = (app, episodes, mostFrames) => playAll("alone", app, episodes, mostFrames);

/** (a) The same through plain IWER, at real time. */
export const playPlain = (app, episodes, mostFrames) => playAll("plain", app, episodes, mostFrames);

const playAll = (script, app, episodes, mostFrames = Infinity) =>
  withPlayer(script, app, async (playOne) => {
    const played = [];
    for (const { assignment, tape, frames } of episodes)
      played.push(
        await playOne({ assignment: { ...assignment, brief: "" }, tape, frames: Math.min(frames, mostFrames) }),
      );
    return played;
  });

/** Measures `rounds` times, and gives the median of each figure. A machine's speed drifts, so what is compared shares a round. */
export async function medians(rounds, measureOnce) {
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await measureOnce());
  const median = (field) => results.map((result) => result[field]).sort((one, other) => one - other)[rounds >> 1];
  return Object.fromEntries(Object.keys(results[0]).map((field) => [field, median(field)]));
}

export const total = (items, field) => items.reduce((sum, item) => sum + item[field], 0);

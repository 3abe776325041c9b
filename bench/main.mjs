// `npm run bench [-- PART... APP... --quick]`: measures ghosthand against its targets. docs/performance.md is the method.
import { parseArgs } from "node:util";
import { build } from "../scripts/lib/build.mjs";
import { ensureChrome } from "../scripts/lib/setup.mjs";
import { say, stop } from "../scripts/lib/shell.mjs";

const PARTS = ["generated", "draws", "exploration", "regression", "frames", "scale", "corpus", "strategies", "twins", "targets"];
const EFFORT = {
  full: { rounds: 3, sample: 5, seeds: 3, budget: 600, generated: 10_000, meshes: "100,1000,10000" },
  quick: { rounds: 1, sample: 2, seeds: 2, budget: 300, generated: 500, meshes: "100,1000,10000" },
};
const USAGE = `Give any of ${PARTS.join(", ")} and of the apps in tests/benchmark/apps, with --quick, --no-write, --rounds N, --sample SECONDS, --seeds N, --budget SECONDS, --generated N, --meshes N,N, --corpus FILE or --pair FOLDER,FOLDER.`;

function readArguments() {
  const valued = Object.fromEntries(Object.keys(EFFORT.full).map((name) => [name, { type: "string" }]));
  const options = { quick: { type: "boolean" }, "no-write": { type: "boolean" }, corpus: { type: "string" }, pair: { type: "string", multiple: true }, ...valued };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return stop(error.message, USAGE);
  }
}

const { values, positionals } = readArguments();
const { rounds, sample, seeds, budget, generated, meshes } = { ...EFFORT[values.quick ? "quick" : "full"], ...values };
const effort = {
  rounds: Math.floor(Number(rounds)),
  sample: Number(sample),
  seeds: Number(seeds),
  budget: Number(budget),
  generated: Number(generated),
  meshes: meshes.split(",").map(Number),
};
for (const [name, value] of Object.entries(effort))
  if (![value].flat().every((number) => number >= 1)) stop(`--${name} takes a number from 1.`, USAGE);

await build();
ensureChrome();
// These need the packages that the build installs.
const { APP_NAMES, App } = await import("./lib/apps.mjs");
const { publish } = await import("./lib/tables.mjs");

const unknown = positionals.find((name) => !PARTS.includes(name) && !APP_NAMES.includes(name));
if (unknown) stop(`${unknown} is neither a part nor an app.`, USAGE);
const chosen = (all) =>
  all.some((name) => positionals.includes(name)) ? all.filter((name) => positionals.includes(name)) : all;

const apps = chosen(APP_NAMES).map((name) => new App(name));
const write = !values["no-write"];
if (positionals.includes("corpus") && !values.corpus) stop("the corpus part needs a list of pages.", "Give --corpus FILE.");
for (const part of chosen(PARTS).filter((name) => name !== "corpus" || values.corpus)) {
  const { measure } = await import(`./parts/${part}.mjs`);
  try {
    await publish(part, await measure({ apps, ...effort, pairs: values.pair ?? [], corpus: values.corpus, write }), write);
  } catch (error) {
    // One part that cannot be measured must not cost the others their figures.
    say(`${part} was not measured: ${error.message}`);
    process.exitCode = 1;
  }
}
process.exit();

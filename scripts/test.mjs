// `npm test [-- FILTER...]`: sets up, builds and runs every test, or the Node tests whose paths contain a filter.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { build } from "./lib/build.mjs";
import { ensureChrome, ensureRust, offerFirefox, offerGrid } from "./lib/setup.mjs";
import { attempt, inRoot, root, stop } from "./lib/shell.mjs";

// A test file runs one browser at a time, unless it is in a folder named `alone`.
const BROWSERS_AT_ONCE = 2;

const filters = process.argv.slice(2);
const files = fs
  .readdirSync(inRoot("tests"), { recursive: true })
  .map((file) => path.join("tests", file))
  .filter(
    (file) => file.endsWith(".test.mjs") && (filters.length === 0 || filters.some((filter) => file.includes(filter))),
  )
  .sort();
if (files.length === 0) stop(`no test file's path contains ${filters.join(" or ")}.`);

// Much of the wasm build uses one core, so the native tests are compiled meanwhile. Their errors show when they are run.
ensureRust();
if (filters.length === 0) spawn("cargo", ["test", "--no-run", "--quiet"], { cwd: root, stdio: "ignore" });
await build();
ensureChrome();
if (files.some((file) => file.includes("firefox"))) offerFirefox();
if (files.some((file) => file.includes("grid"))) offerGrid();

const passes = (command, commandArguments) => attempt(command, commandArguments, { stdio: "inherit" }) === 0;
const rustPasses = filters.length > 0 || passes("cargo", ["test", "--quiet"]);
const pass = (group, atOnce) =>
  group.length === 0 ||
  passes(process.execPath, ["--test", `--test-concurrency=${atOnce}`, "--test-reporter=spec", ...group]);
const alone = files.filter((file) => file.split(path.sep).includes("alone"));
const others = files.filter((file) => !alone.includes(file));
const nodePasses = [pass(others, BROWSERS_AT_ONCE), pass(alone, 1)].every(Boolean);
if (!rustPasses) stop("the Rust tests failed.");
if (!nodePasses) stop("the Node tests failed.");

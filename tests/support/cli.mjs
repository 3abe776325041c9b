// Runs the built CLI as a user would, and reads what it wrote.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root, scratch } from "./site.mjs";

/** So that a test sees the same output on a laptop and in CI. */
const NEUTRAL = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined, FORCE_COLOR: undefined, CI: undefined };

/** Starts `ghosthand ...commandArguments`. `ended` resolves to its status and output. */
export function start(commandArguments, { env, cwd = scratch(), bin = path.join(root, "dist/cli.js") } = {}) {
  const child = spawn(process.execPath, [bin, ...commandArguments], {
    cwd,
    env: { ...process.env, ...NEUTRAL, ...env },
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  const stop = () => child.kill("SIGKILL");
  process.once("exit", stop);
  const ended = new Promise((resolve) =>
    child.on("close", (status) => {
      process.off("exit", stop);
      resolve({ status, ...printed, output: printed.stderr + printed.stdout });
    }),
  );
  return { child, ended };
}

export const ghosthand = (commandArguments, options) => start(commandArguments, options).ended;

/** Starts `ghosthand run app --offline`. `ended` also gives `out`, `report` and `read(name)` for a file in `out`. */
export function startRun(app, flags = [], { offline = true, ...options } = {}) {
  const out = path.join(scratch(), "report");
  const { child, ended } = start(["run", app, "--out", out, ...(offline ? ["--offline"] : []), ...flags], options);
  return { child, out, ended: ended.then((result) => ({ ...result, ...reportIn(out) })) };
}

export const run = (app, flags, options) => startRun(app, flags, options).ended;

export function reportIn(out) {
  const read = (name) => fs.readFileSync(path.join(out, name), "utf8");
  return {
    out,
    read,
    report: fs.existsSync(path.join(out, "report.json")) ? JSON.parse(read("report.json")) : undefined,
  };
}

/** The sorted ids of a report's flows that worked. */
export const activated = (report) =>
  report.flows
    .filter(({ status }) => status === "activated")
    .map(({ id }) => id)
    .sort();

export const errors = (report) => report.findings.filter(({ severity }) => severity === "error");

// What every script shares. These run before `npm ci`, so they use Node's own modules only.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const inRoot = (...parts) => path.join(root, ...parts);

// On stderr, because `npm pack --json` runs the build and is read from stdout.
export const say = (text) => console.error(`ghosthand: ${text}`);

export function stop(cause, remedy) {
  say(cause);
  if (remedy) console.error(`  ${remedy}`);
  process.exit(1);
}

/** Runs a command in the checkout and returns its exit status, or null if it did not finish. */
export function attempt(command, commandArguments, options = {}) {
  const shell = process.platform === "win32" && command === "npm";
  return spawnSync(command, commandArguments, { cwd: root, stdio: ["ignore", 2, 2], shell, ...options }).status;
}

export function run(command, commandArguments, options) {
  if (attempt(command, commandArguments, options) !== 0)
    stop(`\`${path.basename(command)} ${commandArguments.join(" ")}\` failed.`);
}

/** What a command prints, or undefined if it fails or is absent. */
export function output(command, commandArguments) {
  const result = spawnSync(command, commandArguments, { cwd: root, encoding: "utf8", timeout: 20_000 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

export function prependToPath(folder) {
  process.env.PATH = `${folder}${path.delimiter}${process.env.PATH}`;
}

export function onPath(name) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  return process.env.PATH.split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, name + suffix)));
}

function changedAt(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...fs.readdirSync(file).map((name) => changedAt(path.join(file, name))));
}

/** Whether `product` is at least as new as every one of `sources`, which may be folders. */
export function upToDate(product, sources) {
  const made = changedAt(path.resolve(root, product));
  return made > 0 && sources.every((source) => changedAt(path.resolve(root, source)) <= made);
}

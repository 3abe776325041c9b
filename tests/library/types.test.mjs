// The tarball's own files are enough to import the library and to check a test's types.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root, scratch } from "../support/site.mjs";

const USE = `
import { open, XrError, type Effect } from "ghosthand";
import { test } from "ghosthand/playwright";

const xr = await open("dist", { input: "hands" });
export const effects: Effect[] = await xr.select("lamp", { hand: "left" });
export const kindOf = (error: unknown) => error instanceof XrError && error.kind;
test("door", ({ xr }) => xr.expect("door").not.toBeNear([0, 1, 0], { metres: 1 }));
// @ts-expect-error There is no such hand.
await xr.grab("key", { hand: "middle" });
// @ts-expect-error There is no such matcher.
test("door", ({ xr }) => xr.expect("door").toOpen());
`;

test("the packed files hold the library and its types", () => {
  const project = scratch({ "package.json": '{ "type": "module" }', "use.ts": USE });
  const packing = ["pack", "--dry-run", "--json", "--ignore-scripts"];
  const shell = process.platform === "win32";
  const [{ files }] = JSON.parse(execFileSync("npm", packing, { cwd: root, encoding: "utf8", stdio: "pipe", shell }));
  for (const file of files)
    fs.cpSync(path.join(root, file.path), path.join(project, "node_modules/ghosthand", file.path));
  for (const name of fs.readdirSync(path.join(root, "node_modules")))
    fs.symlinkSync(path.join(root, "node_modules", name), path.join(project, "node_modules", name), "junction");
  const node = (...rest) => spawnSync(process.execPath, rest, { cwd: project, encoding: "utf8" });

  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--types", "node"];
  const checked = node("node_modules/typescript/bin/tsc", ...flags, "use.ts");
  assert.equal(checked.status, 0, checked.stdout);
  const imported = node("--eval", 'import("ghosthand").then((all) => console.log(Object.keys(all).join()))');
  assert.equal(imported.stdout.trim(), "XrError,open", imported.stderr);
});

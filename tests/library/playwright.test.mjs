// The fixture, under the real Playwright Test runner and the browser that is already installed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root, scratch, serve } from "../support/site.mjs";
import { vault } from "./fixtures/vault.mjs";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
  BROWSERS.map((name) => path.join(folder, name)),
);
const browser = process.env.GHOSTHAND_CHROME ?? onPath.find((file) => fs.existsSync(file));

test("Playwright Test runs a spec", { skip: !browser && "no Chromium on PATH" }, async (context) => {
  const { url } = await serve(context, await vault());
  const env = { ...process.env, APP_URL: url, BROWSER_PATH: browser, OUTPUT: scratch() };
  const runner = path.join(root, "node_modules/@playwright/test/cli.js");
  const cwd = path.join(root, "tests/library/fixtures");
  const printed = await new Promise((resolve) =>
    execFile(process.execPath, [runner, "test"], { cwd, env }, (_, stdout) => resolve(stdout)),
  );
  const { suites, errors } = JSON.parse(printed);
  assert.deepEqual(errors, []);
  const specsOf = (suite) => [...suite.specs, ...(suite.suites ?? []).flatMap(specsOf)];
  const [passing, failing] = suites.flatMap(specsOf).map((spec) => spec.tests[0].results[0]);

  assert.equal(passing.status, "passed", passing.error?.message);
  assert.ok(passing.steps.some(({ title }) => title === 'xr.placeIn("lock")'));
  assert.match(failing.error.message, /Nothing in the scene is called "lmap". The nearest names are "lamp"/);
  assert.match(failing.error.location.file, /vault\.spec\.mjs$/);
});

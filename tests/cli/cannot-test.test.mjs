// Each way of being unable to test exits 2 with its own cause and remedy, and writes no report.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { ghosthand } from "../support/cli.mjs";
import { freePort, root, scratch, serve } from "../support/site.mjs";

const FILES = {
  "app/index.html": "<!doctype html><h1>No VR here</h1><script src='absent.js'></script>",
  "empty/notes.txt": "",
  "broken.json": "{ nonsense",
  "conflict.json": '{\n<<<<<<< HEAD\n"seed": 1\n=======\n"seed": 2\n>>>>>>> theirs\n}',
};

async function refuses(commandArguments, expected, env) {
  const cwd = scratch(FILES);
  const { status, stderr } = await ghosthand(commandArguments, { cwd, env });
  assert.equal(status, 2, stderr);
  assert.match(stderr, expected);
  assert.doesNotMatch(stderr, /bug in ghosthand/);
  assert.equal(fs.existsSync(`${cwd}/ghosthand-report`), false);
}

const MISTAKES = {
  run: /no app to test[^]*ghosthand init/,
  "rnu app": /Did you mean run/,
  "run app --sede 1": /Did you mean --seed/,
  "run nowhere": /nowhere does not exist[^]*Give the app's URL/,
  "run empty": /has no index.html[^]*Build the app/,
  "run broken.json": /not an HTML file/,
  "run ftp://localhost/app": /not an http or https URL/,
  "run app --seed -1": /whole number/,
  "run app --budget soon": /simulated seconds above 0/,
  "run app --input feet": /controllers, hands, gaze/,
  "run app --only flows,tea": /flows, inspections, agents, disturbances/,
  "run app --workers 0": /from 1 to/,
  "run app --shard 3/2": /I from 1 to N/,
  "run app --shard 1/2": /--shard needs --scene/,
  "run app --update": /--update needs --scene/,
  "run app --route cdn": /URL_PREFIX=PATH/,
  "run app --route https://cdn.test/=nowhere": /nowhere, which does not exist/,
  "run app --scene nowhere.json": /scene file nowhere.json: it does not exist/,
  "run app --scene broken.json": /broken.json/,
  "run app --agents broken.json": /broken.json/,
  "run app --out broken.json/report": /a file is in the way[^]*--out/,
  "run app --config conflict.json": /line 2, column 1: this is a merge conflict/,
  "run app --load-timeout 0": /seconds above 0/,
  "replay nowhere.json": /replay file nowhere.json: it does not exist/,
  "replay broken.json app": /broken.json[^]*replays folder/,
  "merge empty": /journal.json: it does not exist[^]*--shard/,
  "show empty": /no report in empty/,
};
for (const [command, expected] of Object.entries(MISTAKES)) {
  test(`ghosthand ${command}`, () => refuses(command.split(" "), expected));
}

test("an --out that links to nowhere is refused before the run", () => {
  const link = `${scratch({})}/report`;
  fs.symlinkSync("gone", link);
  return refuses(["run", "app", "--out", link], /Cannot write the report to[^]*does not exist[^]*--out/);
});

test("a temporary folder that cannot be written to", () =>
  refuses(["run", "app"], /temporary folder broken.json: a file is in the way[^]*TMPDIR/, { TMPDIR: "broken.json" }));

test("too little memory", () => {
  const limited = ["--wasm-max-mem-pages=1", `${root}/dist/cli.js`, "graph", "broken.json"];
  const { status, stderr } = spawnSync(process.execPath, limited, { cwd: scratch(FILES), encoding: "utf8" });
  assert.equal(status, 2, stderr);
  assert.match(stderr, /^ghosthand: There is too little memory/);
});

test("no browser", () =>
  refuses(["run", "app"], /GHOSTHAND_CHROME is nowhere[^]*unset it/, { GHOSTHAND_CHROME: "nowhere" }));

test("no driver", () =>
  refuses(["run", "app"], /chromedriver was not found[^]*Install/, {
    PATH: "",
    GHOSTHAND_CHROME: process.execPath,
    GHOSTHAND_CHROMEDRIVER: undefined,
    CHROMEWEBDRIVER: undefined,
  }));

test("a driver that does not start", () =>
  refuses(["run", "app"], /did not start[^]*by hand/, { GHOSTHAND_CHROMEDRIVER: process.execPath }));

test("a dead URL, told without its secrets", async () => {
  const port = await freePort();
  const expected = new RegExp(
    `http://localhost:${port}/\\?key= could not be opened[^]*CONNECTION_REFUSED[^]*Start the app's server`,
  );
  await refuses(["run", `http://user:secret@localhost:${port}/?key=secret`, "--offline"], expected);
});

test("a URL that is not found", async (context) => {
  const { url } = await serve(context, scratch());
  await refuses(["run", `${url}absent.html`, "--offline"], /answered with an error[^]*404[^]*Check the URL/);
});

test("a dead Grid", async () =>
  refuses(
    ["run", "app", "--remote", `http://localhost:${await freePort()}`],
    /gave no chrome session[^]*Grid is running/,
  ));

test("a page that never offers VR, with the requests that failed", () =>
  refuses(["run", "app", "--offline"], /never asked to enter VR[^]*\(404\).*absent\.js[^]*--enter/));

test("an --enter that is no selector", () =>
  refuses(["run", "app", "--offline", "--enter", "##"], /--enter selector[^]*not a CSS selector/));

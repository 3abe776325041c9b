// The user's files are never lost, and a report's folder never mixes two runs. No page is loaded here.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ghosthand, reportIn, start } from "../support/cli.mjs";
import { root, scratch, serve } from "../support/site.mjs";

const CLI = path.join(root, "dist/cli.js");
const SCENE = '{ "flows": [{ "kind": "select", "object": "lamp" }, { "kind": "select", "object": "bell" }] }';
const project = (files) => scratch({ "app/index.html": "<h1>Mine</h1>", "flows.json": SCENE, ...files });

/** This budget ends the run before its first page load, and a report is written all the same. */
const runIn = (cwd, ...flags) => ghosthand(["run", "app", "--offline", "--budget", "0.5", ...flags], { cwd });

function snapshot(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).sort();
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

async function refuses(cwd, command, expected) {
  const before = snapshot(cwd);
  const { status, stderr } = await command();
  assert.equal(status, 2, stderr);
  assert.match(stderr, expected);
  assert.deepEqual(snapshot(cwd), before);
}

async function succeeds(running) {
  const result = await running;
  assert.equal(result.status, 0, result.output);
  return result;
}

const whole = project();
const first = await succeeds(runIn(whole, "--out", "out"));
const withReport = (files) => {
  const report = Object.entries(snapshot(path.join(whole, "out"))).map(([name, text]) => [`out/${name}`, text]);
  return project({ ...Object.fromEntries(report), ...files });
};

test("a run that never loads the page says so", () => {
  assert.match(first.stdout, /^\? Incomplete: the whole app left untried because the page was never loaded/);
  assert.equal(reportIn(path.join(whole, "out")).report.verdict, "incomplete");
});

test("the app's own folder is refused as --out", async () => {
  const cwd = project();
  await refuses(cwd, () => runIn(cwd, "--out", "app"), /did not write[^]*app.index\.html[^]*--out/);
  await refuses(cwd, () => ghosthand(["run", ".", "--out", ""], { cwd: path.join(cwd, "app") }), /index\.html/);
});

for (const name of ["index.html", "report.json", "scene.json", "junit.xml", "journal.json", "replays/7.json"]) {
  test(`the user's own ${name} is refused, even among a report's files`, async () => {
    const cwd = withReport({ [`out/${name}`]: '{ "format": 1 }' });
    await refuses(cwd, () => runIn(cwd, "--out", "out"), new RegExp(path.basename(name)));
  });
}

test("merge refuses the user's files, and so does a run a scene.json that was copied or edited", async () => {
  const written = fs.readFileSync(path.join(whole, "out/scene.json"), "utf8");
  const cwd = withReport({ "scene.json": written, "out/scene.json": written.replace('"seed": 1', '"seed": 2') });
  await refuses(cwd, () => ghosthand(["merge", "out", "--out", "app"], { cwd }), /app.index\.html/);
  await refuses(cwd, () => runIn(cwd, "--out", "out"), /out.scene\.json/);
  await refuses(cwd, () => runIn(cwd, "--out", "."), /scene\.json/);
  await succeeds(runIn(cwd, "--out", ".", "--scene", "scene.json"));
  await refuses(cwd, () => runIn(cwd, "--out", "."), /scene\.json/);
});

test("a report's folder is used again, also one from before verdicts, and another tool's coverage stays", async () => {
  const { report } = reportIn(path.join(whole, "out"));
  const old = { ...report, verdict: undefined, gaps: undefined, run: { ...report.run, sceneHash: undefined } };
  const cwd = withReport({
    "out/report.json": JSON.stringify(old),
    "out/replays/1.json": '{\n  "format": 1,\n  "told": []\n}',
    "out/lcov.info": "SF:theirs.js\n",
  });
  await succeeds(runIn(cwd, "--out", "out"));
  await succeeds(runIn(cwd, "--out", "out", "--scene", "out/scene.json"));
  await succeeds(runIn(cwd, "--out", "out"));
  const names = ["index.html", "journal.json", "junit.xml", "lcov.info", "report.json", "scene.json"];
  assert.deepEqual(Object.keys(snapshot(path.join(cwd, "out"))), names);
  await refuses(cwd, () => runIn(cwd, "--out", "out", "--coverage"), /lcov\.info/);
});

test("the stored folder of format 1 is used again", async () => {
  const stored = (name) => fs.readFileSync(path.join(root, "tests/formats/1", name), "utf8");
  const files = ["journal.json", "report.json", "scene.json"].map((name) => [`out/${name}`, stored(name)]);
  const cwd = withReport({ ...Object.fromEntries(files), "out/replays/1.json": stored("replay.json") });
  await succeeds(runIn(cwd, "--out", "out"));
  assert.deepEqual(Object.keys(snapshot(path.join(cwd, "out"))), Object.keys(snapshot(path.join(whole, "out"))));
});

test("a write that fails leaves the last report whole", { skip: process.platform === "win32" }, async () => {
  const cwd = withReport();
  await succeeds(runIn(cwd, "--out", "other", "--scene", "flows.json"));
  // In blocks of 512 or 1024 bytes: only the page is larger.
  const limited = ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, CLI, "merge", "other", "--out", "out"];
  await refuses(cwd, () => spawnSync("sh", limited, { cwd, encoding: "utf8" }), /Cannot write out.index\.html/);
});

test("Ctrl-C before VR leaves the last report", async (context) => {
  const cwd = withReport();
  const { url } = await serve(context, scratch(), () => cli.child.kill("SIGINT"));
  const before = snapshot(cwd);
  const cli = start(["run", url, "--offline", "--out", "out"], { cwd });
  const { status, output } = await cli.ended;
  assert.equal(status, 130, output);
  assert.deepEqual(snapshot(cwd), before);
});

test("--update keeps a link, $schema and comments", async () => {
  const text = `{ "$schema": "x.json", "flows": [\n// The lamp matters.\n{ "kind": "select", "object": "lamp" }] }`;
  const cwd = project({ "real/scene.json": text });
  fs.symlinkSync("real/scene.json", path.join(cwd, "link.json"));
  const { stdout } = await succeeds(runIn(cwd, "--scene", "link.json", "--update"));
  assert.match(stdout, /Updated link\.json, with the same flows/);
  assert.ok(fs.lstatSync(path.join(cwd, "link.json")).isSymbolicLink());
  assert.match(
    snapshot(cwd)[path.join("real", "scene.json")],
    /"\$schema": "x.json"[^]*matters\.\n +\{ "id": "select:lamp"/,
  );
});

test("merge names a shard that is missing, and a journal that was cut off", async () => {
  const cwd = project();
  await succeeds(runIn(cwd, "--scene", "flows.json", "--shard", "1/2", "--out", "one"));
  await refuses(cwd, () => ghosthand(["merge", "one"], { cwd }), /shard 2\/2 is missing/);
  fs.truncateSync(path.join(cwd, "one/journal.json"), 100);
  await refuses(cwd, () => ghosthand(["merge", "one"], { cwd }), /one.journal\.json ends too soon/);
});

test("the server gives out packages, but nothing hidden inside one", async (context) => {
  const served = ["x/a.js", ".vite/deps/a.js", ".pnpm/x@1/node_modules/x/a.js", "linked/a.js"];
  const hidden = ["x/.env", ".env", ".git/config", "x/.git/config", ".pnpm/x@1/node_modules/x/.npmrc", "linked/.env"];
  const inPackages = [...served, ...hidden].map((name) => [
    name.startsWith("linked") ? name : `out/node_modules/${name}`,
    "text",
  ]);
  const cwd = withReport(Object.fromEntries(inPackages));
  fs.symlinkSync(path.join(cwd, "linked"), path.join(cwd, "out/node_modules/linked"), "junction");
  const { child } = start(["show", "out", "--no-open"], { cwd });
  context.after(() => child.kill());
  const [origin] = (await new Promise((printed) => child.stdout.once("data", printed))).split("\n");
  for (const name of [...served, ...hidden, "x/%2Eenv"])
    assert.equal((await fetch(`${origin}node_modules/${name}`)).status, served.includes(name) ? 200 : 404, name);
});

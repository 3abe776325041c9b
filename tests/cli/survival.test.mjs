// Nothing that the app or the browser does ends a campaign, and nothing outlives the CLI.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { activated, errors, reportIn, run, startRun } from "../support/cli.mjs";
import { descendants, eventually, stillAlive } from "../support/processes.mjs";
import { scratch } from "../support/site.mjs";
import { BOTH, FLOWS_ONLY, pausedAtBell, switches } from "./fixtures/switches.mjs";

const app = await switches();

/** Runs the app, and calls `act` with the CLI, its descendants and its report folder at the first press of the bell. */
async function runAnd(context, act) {
  const temporary = scratch();
  let family;
  const url = await pausedAtBell(context, () => act(cli.child, (family = descendants(cli.child.pid)), cli.out));
  const cli = startRun(url, FLOWS_ONLY, { env: { TMPDIR: temporary } });
  const result = await cli.ended;
  await eventually("its processes have ended", () => stillAlive(family).length === 0);
  await eventually("its temporary files are gone", () => fs.readdirSync(temporary).length === 0);
  return result;
}

test("an endless loop is a hang of the object that was being tried", async () => {
  const { status, output, report } = await run(`${app}?bell=spins`, FLOWS_ONLY);
  assert.equal(status, 1, output);
  assert.deepEqual(
    errors(report).map(({ kind, object }) => [kind, object]),
    [["hang", "bell"]],
  );
  assert.deepEqual(activated(report), ["select:lamp"]);
});

test("a page that waits without computing has not hung, and the report so far is written meanwhile", async (context) => {
  let interim;
  const { status, output, report } = await runAnd(context, async (_cli, _family, out) => {
    await sleep(7000);
    await eventually("a report is written", () => (interim = reportIn(out).report));
  });
  assert.equal(status, 0, output);
  assert.deepEqual([interim.verdict, interim.run.episodes, activated(interim)], ["incomplete", 1, ["select:lamp"]]);
  assert.deepEqual([activated(report), report.findings], [BOTH, []]);
});

test("a navigation starts a fresh episode", async () => {
  const { status, output, report, read } = await run(`${app}?bell=navigates`, FLOWS_ONLY);
  assert.equal(status, 0, output);
  assert.ok(activated(report).includes("select:lamp"));
  assert.match(read("journal.json"), /"ending": ?"navigated"/);
});

test("an alert is answered and noted", async () => {
  const { status, output, report } = await run(`${app}?bell=alerts`, FLOWS_ONLY);
  assert.equal(status, 0, output);
  assert.deepEqual(activated(report), BOTH);
  assert.match(report.notices.join("\n"), /alert.*ding/);
});

test("a lost WebGL context is a finding of the step that caused it, and hides no other flow", async () => {
  const { status, output, report } = await run(`${app}?bell=loses-context`, FLOWS_ONLY);
  assert.equal(status, 1, output);
  assert.deepEqual(
    report.findings.map(({ kind, object, confirmed }) => [kind, object, confirmed]),
    [["context-lost", "bell", true]],
  );
  assert.match(report.findings[0].steps.at(-1), /bell/);
  assert.ok(activated(report).includes("select:lamp"));
});

test("a context that is restored is no finding, and a download reaches no folder of the user's", async () => {
  const home = scratch({ "Downloads/mine.txt": "" });
  const { output, report } = await run(`${app}?bell=recovers`, FLOWS_ONLY, { env: { HOME: home } });
  assert.deepEqual([report.verdict, report.findings, activated(report)], ["passed", [], BOTH], output);
  assert.deepEqual(fs.readdirSync(`${home}/Downloads`), ["mine.txt"]);
});

test("a page that keeps reloading does not pass its scene file", async () => {
  const scene = `${scratch({ "scene.json": '{ "flows": [{ "kind": "select", "object": "lamp" }] }' })}/scene.json`;
  const { status, stdout, stderr, report } = await run(`${app}?reloads`, [...FLOWS_ONLY, "--scene", scene]);
  assert.deepEqual([status, report.verdict], [2, "incomplete"], stderr);
  assert.match(stdout, /^\? Incomplete: 1 of 1 described interaction.* reloaded/);
  assert.match(stderr, /not tested in full/);
});

const victims = {
  browser: (family) => family.filter(({ command }) => command.includes("--user-data-dir")).slice(0, 1),
  tab: (family) => family.filter(({ command }) => command.includes("--type=renderer")).slice(1),
};
for (const [name, choose] of Object.entries(victims)) {
  test(`a killed ${name} loses one attempt and is no error of the app`, async (context) => {
    const kill = (_cli, family) => choose(family).forEach(({ pid }) => process.kill(pid, "SIGKILL"));
    const { status, output, report, read } = await runAnd(context, kill);
    assert.equal(status, 0, output);
    assert.match(read("journal.json"), /"ending": ?"crashed"/);
    assert.ok(activated(report).includes("select:lamp"));
  });
}

test("Ctrl-C writes the report so far", async (context) => {
  const { status, output, report, read } = await runAnd(context, async (cli) => {
    // Messages pass through the browser and its driver; the request that told us came directly.
    await sleep(1000);
    cli.kill("SIGINT");
    await new Promise((exited) => cli.on("exit", exited));
  });
  assert.equal(status, 130, output);
  assert.equal(report.run.interrupted, true);
  assert.deepEqual(activated(report), ["select:lamp"]);
  assert.match(read("index.html"), /select:lamp/);
});

test("even SIGKILL leaves no browser and no temporary folder", async (context) => {
  const { status } = await runAnd(context, (cli) => void cli.kill("SIGKILL"));
  assert.equal(status, null);
});

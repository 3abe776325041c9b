import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { activated, errors, ghosthand, run } from "../support/cli.mjs";
import { scratch } from "../support/site.mjs";
import { BOTH, FLOWS_ONLY, THROW_LINE, lineOf, switches } from "./fixtures/switches.mjs";

const app = await switches();

describe("a healthy app", () => {
  const temporary = scratch();
  let result;
  before(async () => (result = await run(app, [...FLOWS_ONLY, "--coverage"], { env: { TMPDIR: temporary } })));

  test("passes, with its flows found", () => {
    assert.equal(result.status, 0, result.output);
    assert.deepEqual([result.report.verdict, activated(result.report)], ["passed", BOTH]);
    assert.match(result.report.run.browser, /^chrome \d+/);
  });

  test("gets every file, and leaves nothing temporary", () => {
    const files = ["index.html", "journal.json", "junit.xml", "lcov.info", "report.json", "scene.json"];
    assert.deepEqual(fs.readdirSync(result.out).sort(), files);
    assert.deepEqual(fs.readdirSync(temporary), []);
  });

  test("prints plain lines when not in a terminal", () => {
    assert.match(result.stderr, /works +select:lamp\n/);
    assert.match(result.stdout, /index\.html/);
    assert.ok(!result.output.includes("\u001b") && !result.output.includes("\r"));
  });

  test("has line coverage of its own source only", () => {
    const lcov = result.read("lcov.info");
    assert.deepEqual(lcov.match(/^SF:.*/gm), ["SF:src/main.js"]);
    assert.ok(lcov.includes(`DA:${lineOf("offsetHSL")},1\n`), lcov);
    assert.ok(lcov.includes(`DA:${THROW_LINE},0\n`), lcov);
    assert.ok(!lcov.includes(`DA:${lineOf("// The test's server")},`), lcov);
    assert.equal(result.report.lines[0].covered, Number(lcov.match(/^LH:(\d+)/m)[1]));
  });

  test("--update names the flow that a failing run drops", async () => {
    const file = path.join(scratch({ "scene.json": result.read("scene.json") }), "scene.json");
    const { status, stdout } = await run(`${app}?bell=is-dead`, [...FLOWS_ONLY, "--scene", file, "--update"]);
    assert.equal(status, 1, stdout);
    assert.match(stdout, /dropped +select:bell: “bell” does not respond\nLater runs will not check/);
  });

  test("--update rewrites the scene file", async () => {
    const outdated = result.read("scene.json").replaceAll('"name": "lamp"', '"name": "old lamp"');
    assert.notEqual(outdated, result.read("scene.json"));
    const file = path.join(scratch({ "scene.json": outdated }), "scene.json");
    const updated = await run(app, [...FLOWS_ONLY, "--scene", file, "--update"]);
    assert.equal(updated.status, 0, updated.output);
    assert.equal(fs.readFileSync(file, "utf8"), updated.read("scene.json"));
    assert.doesNotMatch(updated.read("scene.json"), /old lamp/);
  });
});

test("a run that passed over most of the scene gets no tick", async () => {
  const { status, stdout, output, report } = await run(`${app}?crowd`, FLOWS_ONLY);
  assert.deepEqual([status, report.verdict, activated(report)], [0, "incomplete", BOTH], output);
  assert.match(stdout, /^\? Incomplete: 28 of 42 objects left untried because .* look like others/);
});

describe("an app that throws", () => {
  const broken = `${app}?bell=throws`;
  const summary = path.join(scratch(), "summary.md");
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary, GITHUB_WORKSPACE: path.dirname(app) };
  let result;
  before(async () => (result = await run(broken, FLOWS_ONLY, { env })));

  test("fails, at the line of its source", () => {
    assert.equal(result.status, 1, result.output);
    const [finding, ...others] = errors(result.report);
    assert.deepEqual(
      [finding.kind, finding.source.file, finding.source.line, others],
      ["exception", "src/main.js", THROW_LINE, []],
    );
    const { firstLine, lines } = finding.source.excerpt;
    assert.match(lines[THROW_LINE - firstLine], /the bell cracked/);
  });

  test("keeps query values out of what it writes", () => {
    assert.match(result.report.run.app, /\?bell=$/);
    assert.match(errors(result.report)[0].message, /\/api\?token=$/);
  });

  test("annotates the line in GitHub Actions", () => {
    assert.match(
      result.stdout,
      new RegExp(`^::error .*file=${path.basename(app)}/src/main.js,line=${THROW_LINE}`, "m"),
    );
    assert.match(fs.readFileSync(summary, "utf8"), /the bell cracked/);
    assert.ok(fs.readFileSync(summary, "utf8").includes(`replay ${result.out}/replays/1.json`));
  });

  test("has a replay that fails until the bug is mended", async () => {
    const file = path.join(result.out, errors(result.report)[0].replay);
    assert.equal((await ghosthand(["replay", file, broken, "--offline"])).status, 1);
    assert.equal((await ghosthand(["replay", file, app, "--offline"])).status, 0);
    const withoutApp = await ghosthand(["replay", file]);
    assert.equal(withoutApp.status, 2);
    assert.match(withoutApp.stderr, /whole URL/);
  });
});

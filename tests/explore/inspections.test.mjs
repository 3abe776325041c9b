// Each inspection meets a broken page and its healthy twin.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { errors } from "../support/cli.mjs";
import { file, lineOf, playroom } from "./fixtures/playroom.mjs";

const app = await playroom({ after }, "lift,cannon,poster,gravel,brick,teleport");
const good = await app.run("", "--only", "flows,inspections");
const inspect = (faults, ...flags) => app.run(faults, "--only", "inspections", ...flags);
const kinds = (findings) => findings.map(({ kind }) => kind).sort();

test("the healthy twin passes every check, and its scene file says so", () => {
  assert.deepEqual([good.status, good.report.findings], [0, []]);
  const { inspections } = JSON.parse(good.read("scene.json"));
  assert.deepEqual([...new Set(inspections.flatMap(({ passed }) => passed))].sort(), [
    "jump",
    "landing",
    "later-view",
    "leak",
    "off-centre",
    "rate",
    "view",
    "window-frames",
  ]);
  const { cost } = inspections.find(({ flow }) => !flow);
  assert.ok(cost.drawCalls >= 12 && cost.triangles >= 12 * cost.drawCalls, JSON.stringify(cost));
});

test("what a scene file promised is an error once it breaks, with a cause and a replay", async () => {
  const faults = "lift-counts-frames,poster-is-kept,gravel-is-loose,brick-leaps,head-is-forgotten,blank-on-return";
  const broken = await inspect(faults, ...good.scene);
  const found = errors(broken.report);
  assert.deepEqual(kinds(found), ["blank-view", "jumps", "leak", "over-budget", "rate-dependent", "teleport-misses"]);
  assert.ok(found.every(({ likelyCause, replay }) => likelyCause && replay));
  const leak = found.find(({ kind }) => kind === "leak");
  assert.match(leak.message, /textures grow steadily/);
  assert.deepEqual([await app.replay(broken, leak, faults), await app.replay(broken, leak, "")], [1, 0]);
});

test("a flow that hangs on the window's frames is unresponsive, at the line that asked for one", async () => {
  const { report } = await inspect("lift-ticks-itself,shell-ticks-itself", ...good.scene);
  assert.deepEqual(
    errors(report)
      .map(({ kind, flow, source }) => [kind, flow, source.file, source.line])
      .sort(),
    [
      ["unresponsive", "select:cannon", "src/headset.js", lineOf("shell-ticks-itself", "src/headset.js")],
      ["unresponsive", "select:lift", "src/headset.js", lineOf("requestAnimationFrame", "src/headset.js")],
    ],
  );
});

test("with an older scene file they are warnings, but the config's budget holds", async () => {
  const older = file("scene.json", { ...JSON.parse(good.read("scene.json")), inspections: undefined });
  const config = file("ghosthand.config.json", { frameBudgets: [{ place: "start", triangles: 10 }] });
  const { report } = await inspect("lift-ticks-itself,brick-leaps", "--scene", older, "--config", config);
  const warnings = report.findings.filter(({ severity }) => severity === "warning");
  assert.deepEqual([kinds(errors(report)), kinds(warnings)], [["over-budget"], ["jumps", "unresponsive"]]);
});

test("an app that never draws in its session has a blank view", async () => {
  const { report } = await inspect("blank-from-the-start");
  assert.deepEqual(kinds(report.findings), ["blank-view"]);
  assert.match(report.findings[0].likelyCause, /make no draw call/);
});

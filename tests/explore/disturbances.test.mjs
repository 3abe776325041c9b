import assert from "node:assert/strict";
import { test } from "node:test";
import { activated, errors } from "../support/cli.mjs";
import { complaints, lineOf, playroom } from "./fixtures/playroom.mjs";

test("each disturbance is named when it breaks a flow, and a sound app survives them all", async (t) => {
  const app = await playroom(t, "brick,bell,teleport");
  const good = await app.run("", "--only", "flows,disturbances");
  assert.deepEqual(good.report.findings, []);
  assert.equal(good.report.disturbances.length, 6);
  assert.ok(good.report.disturbances.every(({ repeated, worked }) => repeated >= 2 && worked === repeated));
  const disturbed = (faults) => app.run(faults, "--only", "disturbances", ...good.scene);

  await t.test("stops-working", async () => {
    const faults = "second-hand-wedges,never-resumes,bell-wired-once,rig-is-forgotten";
    const broken = await disturbed(faults);
    const expected = ["blur", "displaced", "re-enter", "two-hands"].map((name) => `stops-working after ${name}`);
    assert.deepEqual(complaints(broken.report), expected);
    const [finding] = errors(broken.report);
    assert.deepEqual([await app.replay(broken, finding, faults), await app.replay(broken, finding, "")], [1, 0]);
  });

  await t.test("a controller that is greeted only once", async () => {
    assert.ok(complaints((await disturbed("greeted-once")).report).includes("stops-working after reconnect"));
  });

  await t.test("two effects for one press, and a throw under another input", async () => {
    const { report } = await disturbed("bell-wired-again,stick-is-assumed");
    assert.deepEqual(complaints(report), ["exception after input-kind", "stops-working after re-enter"]);
    assert.match(errors(report).find(({ kind }) => kind === "stops-working").message, /two effects/);
    assert.equal(
      errors(report).find(({ kind }) => kind === "exception").source.line,
      lineOf("stick-is-assumed", "src/main.js"),
    );
  });
});

test("a press that makes more the second time, disturbed or not, has no doubled effect", async (t) => {
  const { report } = await (await playroom(t, "printer")).run("", "--only", "flows,disturbances");
  assert.deepEqual([report.flows.map(({ id }) => id), report.findings], [["select:printer"], []]);
});

test("a game may pause or start again, as long as it can be resumed", async (t) => {
  const app = await playroom(t, "game");
  const good = await app.run("", "--only", "flows,disturbances");
  assert.deepEqual([activated(good.report), good.report.findings], [["select:begin", "select:gong"], []]);
  const disturbed = async (faults) =>
    complaints((await app.run(faults, "--only", "disturbances", ...good.scene)).report);
  assert.deepEqual(await disturbed("menu-follows-the-head"), []);
  assert.deepEqual(await disturbed("game-stays-paused"), ["stops-working after blur"]);
});

test("a need that runs out during a disturbance is done again", async (t) => {
  const app = await playroom(t, "primer");
  const { scene } = await app.run("", "--only", "flows");
  const { report } = await app.run("primer-is-brief", "--only", "disturbances", ...scene);
  assert.deepEqual([activated(report), report.findings], [["select:primer", "select:pump"], []]);
  assert.ok(report.disturbances.every(({ repeated, worked }) => repeated > 0 && worked === repeated));
});

test("a last page that the disturbance's own presses reach is no fault", async (t) => {
  const { report } = await (await playroom(t, "book")).run("", "--only", "flows,disturbances");
  assert.deepEqual([activated(report), report.findings], [["select:next"], []]);
});

test("a pause that a button ends and a slow return are no faults", async (t) => {
  const { report } = await (await playroom(t, "kiosk")).run("", "--only", "flows,disturbances");
  assert.deepEqual([activated(report), report.findings], [["select:kiosk"], []]);
  assert.ok(report.disturbances.every(({ repeated, worked }) => repeated > 0 && worked === repeated));
});

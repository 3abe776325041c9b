// Each oracle meets a broken page and its healthy twin.
import assert from "node:assert/strict";
import { test } from "node:test";
import { errors } from "../support/cli.mjs";
import { complaints, file, lineOf, playroom } from "./fixtures/playroom.mjs";

const find = (report, kind) => errors(report).find((finding) => finding.kind === kind);

test("a scene file shows what is unresponsive, missing and blocked", async (t) => {
  const app = await playroom(t, "bell,slider,power");
  const good = await app.run("", "--only", "flows");
  const check = (faults) => app.run(faults, "--only", "flows", "--seed", "7", ...good.scene);
  const twin = await check("");
  assert.deepEqual([twin.status, twin.report.findings], [0, []]);
  assert.equal(twin.read("scene.json"), good.read("scene.json"));
  assert.ok(twin.report.run.simulatedSeconds < good.report.run.simulatedSeconds / 3);

  const broken = await check("bell-is-dead,slider-left-out,cube-stays-put");
  assert.equal(broken.status, 1);
  assert.deepEqual(complaints(broken.report), ["missing knob", "no-follow cube", "unresponsive bell"]);
  assert.equal(broken.report.flows.find(({ kind }) => kind === "socket").status, "blocked");
  const finding = find(broken.report, "unresponsive");
  assert.ok(finding.proof.length > 2 && finding.proof.every(({ met }) => met));
  assert.match(finding.picture.data, /^data:image\/jpeg/);
  assert.deepEqual([await app.replay(broken, finding, "bell-is-dead"), await app.replay(broken, finding, "")], [1, 0]);

  const refusing = await check("cradle-refuses");
  assert.deepEqual(complaints(refusing.report), ["unresponsive cube"]);
  assert.match(errors(refusing.report)[0].steps.join(), /power.*cube.*cradle/);
  assert.deepEqual(complaints((await check("cube-sticks")).report), ["stuck cube"]);
});

test("the agents find what sticks, sinks, falls and lets the player through", async (t) => {
  const app = await playroom(t, "brick,cup,jar,lantern,teleport");
  const good = await app.run("", "--only", "flows,agents");
  assert.deepEqual(good.report.findings, []);
  const faults = "brick-sticks,lantern-sticks,cup-misses-table,jar-misses-all,pillar-is-hollow,floor-is-endless";
  const broken = await app.run(faults, "--only", "agents", ...good.scene);
  assert.deepEqual(complaints(broken.report), [
    "fell-through jar",
    "no-collision cup",
    "stuck brick",
    "stuck lantern",
    "teleport-into-object pillar",
    "teleport-out-of-bounds floor",
  ]);
  const finding = find(broken.report, "no-collision");
  assert.deepEqual([await app.replay(broken, finding, faults), await app.replay(broken, finding, "")], [1, 0]);

  const quick = await app.run("brick-sticks", "--only", "flows", ...good.scene);
  assert.deepEqual(complaints(quick.report), ["stuck brick"]);

  const early = await app.run(
    "gravity-from-the-start,cup-misses-table,jar-misses-all",
    "--only",
    "flows,agents",
    ...good.scene,
  );
  assert.deepEqual(complaints(early.report), ["fell-through jar", "no-collision cup"]);
  const sunk = find(early.report, "no-collision");
  assert.equal(await app.replay(early, sunk, "gravity-from-the-start,cup-misses-table"), 1);
  const placeOf = ({ report }) => report.objects.find(({ id }) => id === "jar").position;
  assert.deepEqual(placeOf(early), placeOf(good));
});

test("a first press that only takes the pointer is no fault", async (t) => {
  const app = await playroom(t, "bell");
  const good = await app.run("", "--only", "flows");
  const { report } = await app.run("first-press-is-lost", "--only", "agents", ...good.scene);
  const [press] = report.agents.find(({ name }) => name === "select").transitions;
  assert.deepEqual([report.findings, press.passed, press.failed], [[], 1, 0]);
});

test("with nothing to contradict, odd behaviour is only a warning", async (t) => {
  const { status, report } = await (await playroom(t, "brick")).run("brick-sticks", "--only", "flows,agents");
  assert.deepEqual(
    [status, report.findings.map(({ kind, severity }) => [kind, severity])],
    [0, [["stuck", "warning"]]],
  );
});

test("what is NaN from its first frame is an error", async (t) => {
  const app = await playroom(t, "statuette");
  const kinds = async (faults) => (await app.run(faults, "--only", "flows")).report.findings.map(({ kind }) => kind);
  assert.deepEqual([await kinds("statuette-is-nowhere"), await kinds("")], [["invalid-transform"], []]);
});

test("a throw and a NaN are errors with no scene file, and the run goes on", async (t) => {
  const app = await playroom(t, "bell,slider,brick");
  const broken = await app.run("bell-throws,slider-has-no-top", "--only", "flows");
  assert.deepEqual(complaints(broken.report), ["exception bell", "invalid-transform knob"]);
  const thrown = find(broken.report, "exception");
  assert.deepEqual(
    [thrown.source.file, thrown.source.line, thrown.class],
    ["src/parts.js", lineOf("clapper", "src/parts.js"), "app"],
  );
  assert.equal(thrown.steps.length, 2);
  assert.ok(broken.report.flows.some(({ id }) => id === "manipulate:brick"));
  assert.deepEqual([await app.replay(broken, thrown, "bell-throws"), await app.replay(broken, thrown, "")], [1, 0]);
});

test("a throw that comes with every press does not hide a control that has died", async (t) => {
  const app = await playroom(t, "keypad");
  const good = await app.run("every-press-throws", "--only", "flows");
  const last = JSON.parse(good.read("scene.json")).flows.length;
  const kinds = async (dead) => {
    const { report } = await app.run(`every-press-throws,${dead}`, "--only", "flows", ...good.scene);
    return errors(report)
      .map(({ kind }) => kind)
      .sort()
      .join();
  };
  assert.deepEqual(
    [last, await kinds("lamp-is-dead"), await kinds("fan-is-dead")],
    [2, "exception,unresponsive", "exception,unresponsive"],
  );
});

test("a user's agent holds the app to its own rule", async (t) => {
  const app = await playroom(t, "power");
  const agent = (name, within) => ({
    name,
    action: { do: "perform", flows: ["select:power"] },
    transitions: [{ sensor: { is: "pressed", object: "power" }, effector: { is: "changed", object: "sign" }, within }],
  });
  const agents = file("agents.json", {
    format: 1,
    order: ["patient", "hasty"],
    agents: [agent("patient", 2), agent("hasty", 0.3)],
  });
  const { report } = await app.run("", "--only", "flows,agents", "--agents", agents);
  assert.deepEqual(
    errors(report).map(({ kind, agent, object }) => [kind, agent, object]),
    [["assertion", "hasty", "sign"]],
  );
  assert.deepEqual(
    report.agents.map(({ name, transitions: [{ passed, failed }] }) => [name, passed, failed]),
    [
      ["patient", 1, 0],
      ["hasty", 0, 1],
    ],
  );
});

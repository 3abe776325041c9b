import assert from "node:assert/strict";
import { test } from "node:test";
import { activated } from "../support/cli.mjs";
import { complaints, file, playroom } from "./fixtures/playroom.mjs";

const FLOWS = ["--only", "flows"];
const needs = (report, id) => report.flows.find((flow) => flow.id === id).needs.toSorted();
const timings = (report) => report.flows.map(({ id, activatedAt }) => [id, activatedAt]);

test("finds each kind of flow in a turned rig, and none among the decoys", async (t) => {
  const app = await playroom(t, "ball,wand,power,slider,mount,decoys,teleport");
  const { status, report, read } = await app.run("", ...FLOWS);
  assert.deepEqual(activated(report), [
    "custom:knob",
    "fire:wand",
    "manipulate:ball",
    "manipulate:cube",
    "manipulate:wand",
    "select:power",
    "socket:cube>cradle",
    "teleport:floor",
  ]);
  assert.deepEqual(needs(report, "socket:cube>cradle"), ["select:power"]);
  assert.deepEqual(needs(report, "manipulate:cube"), []);
  assert.deepEqual([status, report.findings], [0, []]);

  const objects = Object.fromEntries(JSON.parse(read("scene.json")).objects.map((object) => [object.id, object]));
  assert.deepEqual([objects.ball.release, objects.ball.rest, objects.wand.release], ["toggle", "lands", "hold"]);
  assert.deepEqual(objects.ball.position, [1.1, 0.95, 2.2]);
});

test("learns that a flow needs two others, and repeats itself exactly", async (t) => {
  const app = await playroom(t, "pads");
  const [{ report }, again] = [await app.run("", ...FLOWS), await app.run("", ...FLOWS)];
  assert.deepEqual(activated(report), ["poke:leftPad", "poke:rightPad", "select:hatch"]);
  assert.deepEqual(needs(report, "select:hatch"), ["poke:leftPad", "poke:rightPad"]);
  assert.deepEqual(timings(again.report), timings(report));
});

test("tells a touch whose effect passes from a hover, and misses it when it is gone", async (t) => {
  const app = await playroom(t, "percussion,glows");
  const { status, report, read } = await app.run("");
  assert.deepEqual([status, report.findings, activated(report)], [0, [], ["poke:chime", "poke:drum"]]);
  const scene = file("scene.json", JSON.parse(read("scene.json")));
  assert.deepEqual(complaints((await app.run("drum-is-numb", "--scene", scene, ...FLOWS)).report), [
    "unresponsive drum",
  ]);
});

test("credits no object with what a timer does", async (t) => {
  const app = await playroom(t, "timers,ornaments");
  const good = await app.run("", ...FLOWS);
  assert.deepEqual(activated(good.report), ["select:baker", "select:bonus", "select:opener"]);
  assert.deepEqual(
    good.report.flows.flatMap((flow) => flow.needs),
    [],
  );
  assert.deepEqual(complaints((await app.run("", ...good.scene)).report), []);
  assert.deepEqual(complaints((await app.run("opener-is-dead", ...FLOWS, ...good.scene)).report), [
    "unresponsive opener",
  ]);
});

test("takes no stop of a guided tour for a teleport", async (t) => {
  const { report } = await (await playroom(t, "tour,statues,brick")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["manipulate:brick"]);
});

test("tells a teleport pad that gives no hint from the floor under it", async (t) => {
  const app = await playroom(t, "marker");
  const { report, read } = await app.run("", ...FLOWS);
  assert.deepEqual(activated(report), ["teleport:marker"]);
  const described = ["--scene", file("scene.json", JSON.parse(read("scene.json"))), ...FLOWS];
  assert.deepEqual(complaints((await app.run("", ...described)).report), []);
  assert.deepEqual(complaints((await app.run("marker-is-dead", ...described)).report), ["unresponsive marker"]);
});

test("tells a key that sinks under a press from a slider", async (t) => {
  const { report } = await (await playroom(t, "plunger,slider")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["custom:knob", "select:plunger"]);
});

test("tells what rides in a drawer from the drawer", async (t) => {
  const { report } = await (await playroom(t, "drawer")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["custom:drawer", "manipulate:coin"]);
  assert.deepEqual(needs(report, "manipulate:coin"), ["custom:drawer"]);
});

test("leaves a door open to find what is behind it", async (t) => {
  const { report } = await (await playroom(t, "cupboard")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["custom:door", "manipulate:bottle"]);
  assert.deepEqual(needs(report, "manipulate:bottle"), ["custom:door"]);
});

test("fires an item that trails the hand, and drops one into an open pot", async (t) => {
  const { report } = await (await playroom(t, "lantern,pot")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["fire:lantern", "manipulate:bean", "manipulate:lantern", "socket:bean>soup"]);
});

test("counts an item that is hidden by a receptacle, and not one that is hidden anywhere", async (t) => {
  const app = await playroom(t, "hamper");
  const good = await app.run("", ...FLOWS);
  assert.deepEqual(activated(good.report), ["manipulate:soap", "manipulate:towel", "socket:towel>hamper"]);
  assert.deepEqual(complaints((await app.run("", ...good.scene)).report), []);
  assert.deepEqual(complaints((await app.run("hamper-is-full", ...FLOWS, ...good.scene)).report), [
    "unresponsive towel",
  ]);
});

test("takes an item that shatters on another for no socket", async (t) => {
  const { report } = await (await playroom(t, "glass,brick")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["manipulate:brick", "manipulate:glass"]);
});

test("goes on exploring when an item cannot be had again", async (t) => {
  const { report } = await (await playroom(t, "relic,mount,teleport")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["manipulate:relic", "teleport:floor"]);
});

test("loads one item into another", async (t) => {
  const { report } = await (await playroom(t, "torch")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["fire:torch", "manipulate:cell", "manipulate:torch", "socket:cell>torch"]);
  assert.deepEqual(needs(report, "fire:torch"), ["socket:cell>torch"]);
});

test("tells what a press sets going from what drifts and glows by itself", async (t) => {
  const { report } = await (await playroom(t, "fan,swarm")).run("", ...FLOWS);
  assert.deepEqual(activated(report), ["select:fan"]);
  assert.ok(report.probing.untried.some(({ reason, count }) => reason.includes("look like") && count > 10));
});

test("finds a key that is drawn on a panel, also once it has moved, and a menu on the wrist", async (t) => {
  const app = await playroom(t, "panel,watch");
  const good = await app.run("", ...FLOWS);
  assert.deepEqual([good.status, activated(good.report)], [0, ["select:panel", "select:watch"]]);
  assert.ok(!good.report.objects.some(({ name }) => name === "glove"));
  const moved = await app.run("key-is-moved", ...FLOWS, ...good.scene);
  assert.deepEqual([moved.status, activated(moved.report)], [0, activated(good.report)]);
  const broken = await app.run("key-is-dead,watch-is-dead", ...FLOWS, ...good.scene);
  assert.deepEqual(complaints(broken.report), ["unresponsive watch", "wrong-effect panel"]);
});

test("knows each key of a panel by its words, and finds menus on the head and the right wrist", async (t) => {
  const app = await playroom(t, "keypad,visor,bracelet");
  const good = await app.run("", ...FLOWS);
  const names = good.report.flows.map(({ label, object }) => label ?? object);
  assert.deepEqual([good.status, names.sort()], [0, ["Fan", "Lamp", "bracelet", "visor"]]);
  const { report } = await app.run("fan-is-dead", ...FLOWS, ...good.scene);
  assert.deepEqual(
    report.findings.map(({ kind, label }) => [kind, label]),
    [["unresponsive", "Fan"]],
  );
});

test("keeps up one flow with the other hand while a hand-written one is done", async (t) => {
  const app = await playroom(t, "horn");
  const scene = (horn) => ({
    format: 1,
    flows: [
      { kind: "select", object: "pedal" },
      { kind: "select", object: "horn", ...horn },
    ],
  });
  const held = await app.run("", ...FLOWS, "--scene", file("scene.json", scene({ while: ["select:pedal"] })));
  assert.deepEqual([held.status, activated(held.report)], [0, ["select:horn", "select:pedal"]]);
  const alone = await app.run("", ...FLOWS, "--scene", file("scene.json", scene()));
  assert.deepEqual(complaints(alone.report), ["unresponsive horn"]);
});

test("stops at the budget, and says what it left", async (t) => {
  const { status, report } = await (await playroom(t, "ball,wand,power,decoys")).run("", "--budget", "20");
  assert.equal(status, 0);
  assert.ok(report.run.outOfBudget);
  assert.ok(report.probing.untried.some(({ reason, count }) => reason.includes("budget") && count > 0));
});

test("stops when its time is up, and says so", async (t) => {
  const { status, report } = await (await playroom(t, "ball,wand,power,decoys")).run("", "--time", "0.01");
  assert.deepEqual([status, report.verdict], [0, "incomplete"]);
  assert.equal(report.gaps[0].reason, "the time ran out");
});

test("the random baseline spends its budget and reaches less than the graph", async (t) => {
  const app = await playroom(t, "ball,wand,slider");
  const good = await app.run("", ...FLOWS);
  const { report } = await app.run("", ...good.scene, "--strategy", "random", "--budget", "60");
  assert.ok(Math.abs(report.run.simulatedSeconds - 60) < 6, `${report.run.simulatedSeconds} s`);
  assert.ok(activated(report).length < activated(good.report).length);
  assert.deepEqual(report.findings, []);
});

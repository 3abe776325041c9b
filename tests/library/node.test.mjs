// The library from node:test, through the package's own export.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { XrError, open } from "ghosthand";
import { FLOWS_ONLY, switches } from "../cli/fixtures/switches.mjs";
import { ghosthand, reportIn, run } from "../support/cli.mjs";
import { root, scratch } from "../support/site.mjs";
import { THROW_LINE, vault } from "./fixtures/vault.mjs";

describe("in one room", () => {
  let xr;
  before(async () => (xr = await open(await vault(), { offline: true })));
  after(() => xr.close());
  const placeOf = async (id) => (await xr.objects()).find((object) => object.id === id).position;

  test("a key made of two meshes opens the door, a second later", async () => {
    await xr.expect("Grand Prize").not.toBeVisible();
    await xr.grab("key");
    await xr.expect("door").not.toMove({ within: 1 });
    await xr.placeIn("lock");
    await xr.expect("door").toMove();
    await xr.expect("key").toBeNear("lock");
    await xr.expect("Grand Prize").toBeVisible();
  });

  test("select, poke and press give what the app did", async () => {
    assert.deepEqual(await xr.select("lamp"), [{ object: "lamp", change: "material" }]);
    await xr.expect("lamp").toChange();
    await xr.poke("buzzer");
    await xr.expect("buzzer").toChange();
    await xr.expect("lamp").not.toChange();
    assert.deepEqual(await xr.press("secondary"), [{ object: "door", change: "material" }]);
    await xr.select("Pop me", { hand: "left" });
    await xr.expect("balloon").toBeGone();
    await assert.rejects(xr.select("balloon"), { kind: "missing", message: /is not in the scene now/ });
  });

  test("a control is driven to the end of its range", async () => {
    await xr.operate("slider");
    assert.ok([0.85, 1.25].includes((await placeOf("slider"))[0]));
  });

  test("an item stays in one hand while the other acts", async () => {
    await xr.grab("pistol");
    await xr.select("lamp");
    await assert.rejects(xr.select("lamp", { hand: "right" }), /The right hand is holding pistol/);
    assert.deepEqual(await xr.fire(), [{ object: "bullet", change: "spawn" }]);
    await xr.moveTo([-1.5, 1.4, 0]);
    await xr.release();
    await xr.expect("pistol").toBeNear([-1.5, 1.4, 0], { metres: 0.01 });
    await assert.rejects(xr.fire(), /Nothing is in the hand/);
  });

  test("a gesture that is not answered gives the collision proof", async () => {
    await assert.rejects(xr.select("statue"), { kind: "unresponsive", message: /trigger: the ray hit “statue”/ });
    await assert.rejects(xr.grab("statue", { reach: "near" }), /cannot be picked up[^]*touched “statue”/);
    await xr.grab("coin");
    await assert.rejects(xr.placeIn("statue"), /statue does not take coin[^]*touched “statue”/);
  });

  test("an exception fails each call in which it is thrown, with its place and the test's", async () => {
    for (let round = 0; round < 2; round++) {
      const error = await xr.select("bell").catch((thrown) => thrown);
      assert.ok(error instanceof XrError);
      assert.equal(error.kind, "exception");
      assert.match(error.message, new RegExp(`the bell cracked\n  in src/main.js:${THROW_LINE}:`));
      assert.match(error.stack.slice(error.message.length).match(/ {4}at .*/)[0], /node\.test\.mjs/);
    }
  });

  test("a failed expectation says what is the case", async () => {
    await assert.rejects(xr.expect("statue").toMove(), {
      kind: "assertion",
      message: /"statue" to move.*has not moved/,
    });
    await assert.rejects(xr.expect("statue").not.toBeVisible(), /not to be visible.*but it is visible/);
    await assert.rejects(xr.expect("lamp").toBeNear("statue"), /they are 1.00 m apart/);
  });

  test("a wrong name lists the nearest right ones, and never passes as gone", async () => {
    await assert.rejects(xr.grab("kye"), { kind: "missing", message: /nearest names are "key"/ });
    await assert.rejects(xr.expect("prize").toBeGone(), /nearest names are "Grand-Prize"/);
  });

  test("a mistake in the test is named, and the next call works", async () => {
    await assert.rejects(xr.press("start"), /unknown variant `start`, expected one of `trigger`/);
    await assert.rejects(xr.wait(-1), /simulated seconds/);
    const waiting = xr.wait(1);
    await assert.rejects(xr.objects(), /xr.wait\(1\) was still running/);
    await waiting;
    assert.deepEqual(await placeOf("lock"), [0.4, 1.2, -1]);
  });

  test("a test reads words and colours, runs code in the page and takes a picture", async () => {
    await xr.expect("statue").toHaveColor("#ff0000");
    await assert.rejects(xr.expect("statue").toHaveColor("#00ff00", { within: 0 }), /#ff0000/);
    assert.deepEqual([(await xr.read("Grand Prize")).visible, (await xr.read("lamp")).interactive], [true, true]);
    assert.equal(await xr.evaluate((suffix) => document.title + suffix, "!"), "Lit!");
    const frames = await xr.evaluate("framesDrawn");
    assert.equal(await xr.evaluate("framesDrawn"), frames, "time stands still between calls");
    assert.deepEqual([...(await xr.screenshot({ of: "lamp" })).slice(0, 2)], [0xff, 0xd8]);
  });

  test("the player walks, and leaves VR and comes back", async () => {
    await xr.walkTo("statue");
    await xr.leaveVr();
    await xr.enterVr();
    await xr.select("lamp");
  });

  test("a teleport moves the player, and a reload starts afresh", async () => {
    assert.deepEqual(await xr.teleport("floor"), [{ object: "player", change: "viewer" }]);
    await xr.select("lamp");
    await xr.reload();
    await xr.expect("balloon").toBeVisible({ within: 0 });
    await xr.expect("balloon").toHaveText("Pop me");
    await xr.expect("balloon").not.toContainText("Push");
  });
});

test("a scene file lends its ids, and an ignored exception fails nothing", async (context) => {
  const objects = [{ id: "reading-light", name: "lamp" }, { id: "unborn" }];
  const scene = path.join(scratch({ "scene.json": JSON.stringify({ format: 1, objects, flows: [] }) }), "scene.json");
  const xr = await open(await vault(), { offline: true, scene, ignore: ["bell cracked"], evidence: false });
  context.after(() => xr.close());
  assert.deepEqual(await xr.select("reading-light"), [{ object: "reading-light", change: "material" }]);
  await xr.expect("unborn").not.toBeVisible();
  await assert.rejects(xr.select("bell", { button: "trigger", reach: "ray" }), { kind: "unresponsive" });
});

test("a test that ends on a failed call leaves a report, and the config file is read", async () => {
  const evidence = scratch();
  const settings = JSON.stringify({ url: await vault(), offline: true });
  const config = path.join(scratch({ "ghosthand.config.json": settings }), "ghosthand.config.json");
  const xr = await open(undefined, { config, evidence });
  await xr.select("lamp");
  await assert.rejects(xr.select("bell"), { kind: "exception" });
  await xr.close();
  const [folder] = fs.readdirSync(evidence);
  const [{ kind, source, steps, picture }] = reportIn(path.join(evidence, folder)).report.findings;
  assert.deepEqual([kind, source.line], ["exception", THROW_LINE]);
  assert.match(steps.join(), /lamp.*bell/);
  assert.match(picture.data, /^data:image\/jpeg/);
});

test("a replay, printed as a test, fails while the fault is there and passes once it is mended", async () => {
  const app = await switches();
  const { out, report } = await run(`${app}?bell=throws`, FLOWS_ONLY);
  const passes = async (target) => {
    const { stdout } = await ghosthand([
      "replay",
      path.join(out, report.findings[0].replay),
      target,
      "--offline",
      "--as-test",
    ]);
    const project = scratch({ "replay.test.mjs": stdout });
    fs.mkdirSync(path.join(project, "node_modules"));
    fs.symlinkSync(root, path.join(project, "node_modules/ghosthand"), "junction");
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
    return spawnSync(process.execPath, ["replay.test.mjs"], { cwd: project, env }).status === 0;
  };
  assert.deepEqual([await passes(`${app}?bell=throws`), await passes(app)], [false, true]);
});

test("an endless loop fails the call", async (context) => {
  const xr = await open(`${await switches()}?bell=spins`, { offline: true, evidence: false });
  context.after(() => xr.close());
  await assert.rejects(xr.select("bell"), { kind: "hang" });
});

test("an app that cannot be opened gives the cause and a remedy", async () => {
  await assert.rejects(open("no-such-folder"), { name: "XrError", message: /does not exist.\nGive the app's URL/ });
  await assert.rejects(open(scratch({ "index.html": "<p>Not VR." }), { offline: true }), /never asked to enter VR/);
});

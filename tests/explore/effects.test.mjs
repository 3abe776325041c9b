// What a flow does is promised with its values, and each verdict has its reasons.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { activated, errors, ghosthand } from "../support/cli.mjs";
import { complaints, file, playroom } from "./fixtures/playroom.mjs";

const FLOWS = ["--only", "flows"];

test("a flow that responds with another value is an error, until the file is updated", async (t) => {
  const app = await playroom(t, "signal");
  const good = await app.run("", ...FLOWS);
  const broken = await app.run("light-is-blue", ...FLOWS, ...good.scene);
  const [finding] = errors(broken.report);
  assert.deepEqual([broken.status, complaints(broken.report)], [1, ["wrong-effect go"]]);
  assert.equal(finding.message, "Pressing “go” should set “light” to #00ff00, but it gets #0000ff.");
  assert.notEqual(finding.pictureBefore.data, finding.picture.data);
  assert.deepEqual([await app.replay(broken, finding, "light-is-blue"), await app.replay(broken, finding, "")], [1, 0]);

  const scene = file("scene.json", JSON.parse(good.read("scene.json")));
  const updated = await app.run("light-is-blue", ...FLOWS, "--scene", scene, "--update");
  assert.equal(updated.status, 0);
  assert.match(updated.stdout, /changed +select:go: it must now set “light” to #0000ff/);
  assert.equal(fs.readFileSync(scene, "utf8"), good.read("scene.json").replaceAll("#00ff00", "#0000ff"));

  const explained = await ghosthand(["explain", "table", good.out]);
  assert.match(explained.stdout, /No interaction with it was found[^]*Tried:[^]*Nothing changed/);
  const mistyped = await ghosthand(["explain", "tabel", good.out]);
  assert.deepEqual([mistyped.status, /Did you mean "table"/.test(mistyped.stderr)], [2, true]);
});

test("an object that a hover gives another shape, material or mesh is one object", async (t) => {
  const app = await playroom(t, "hoverers");
  const good = await app.run("", ...FLOWS);
  assert.deepEqual([activated(good.report), good.report.findings], [["select:remount", "select:swell"], []]);
  assert.equal(good.report.objects.length, 6);
  const again = await app.run("", ...FLOWS, ...good.scene);
  assert.deepEqual([again.report.findings, again.read("scene.json")], [[], good.read("scene.json")]);
});

// Stored files of format 1 still hold the demo to what they did. main.rs says where they come from.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { activated, errors, ghosthand, run } from "../support/cli.mjs";
import { root } from "../support/site.mjs";

const demo = path.join(root, "dist/site/demo");
const stored = (name) => path.join(root, "tests/formats/1", name);

test("the demo does every flow of a stored scene file, and fails only by its one bug", async () => {
  const before = JSON.parse(fs.readFileSync(stored("report.json"), "utf8"));
  const { status, report, output } = await run(demo, ["--scene", stored("scene.json"), "--only", "flows"]);
  assert.equal(status, 1, output);
  assert.deepEqual(activated(report), activated(before));
  const gist = ({ kind, object, message, source }) => ({ kind, object, message, file: source?.file });
  assert.deepEqual(errors(report).map(gist), errors(before).map(gist));
});

test("a stored replay shows that bug again", async () => {
  const { status, output } = await ghosthand(["replay", stored("replay.json"), demo, "--offline"]);
  assert.equal(status, 1, output);
  assert.match(output, /The finding is still there \(exception\): .*reading 'pitch'/);
});

// Placing things in an AR session's room.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { errors, run } from "../support/cli.mjs";
import { bundledSite, serve } from "../support/site.mjs";

test("placing is a flow, what was placed is played with, and both are guarded", async (t) => {
  const source = fs.readFileSync(new URL("fixtures/garden.js", import.meta.url), "utf8");
  const { url } = await serve(t, await bundledSite({ "src/main.js": source }));
  const good = await run(url, ["--only", "flows"]);
  const { flows } = JSON.parse(good.read("scene.json"));
  assert.deepEqual([good.status, flows.map(({ kind }) => kind).sort()], [0, ["place", "select"]]);
  const check = (query) => run(url + query, ["--only", "flows", "--scene", path.join(good.out, "scene.json")]);
  assert.equal((await check("")).status, 0);
  assert.match(errors((await check("?barren")).report)[0].flow, /^place/);
});

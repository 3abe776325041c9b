import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { activated, errors, ghosthand, reportIn, run } from "../support/cli.mjs";
import { scratch } from "../support/site.mjs";
import { FLOWS_ONLY, lineOf, switches } from "./fixtures/switches.mjs";

test("shards split a scene, and merge gives one report with every flow and finding", async () => {
  const app = await switches();
  const scene = path.join((await run(app, FLOWS_ONLY)).out, "scene.json");
  const shards = [];
  for (const shard of ["1/2", "2/2"])
    shards.push(await run(`${app}?bell=is-dead`, [...FLOWS_ONLY, "--scene", scene, "--shard", shard, "--coverage"]));
  assert.deepEqual(shards.map(({ status }) => status).sort(), [0, 1], shards.map(({ output }) => output).join("\n"));

  const out = scratch();
  const merged = await ghosthand(["merge", ...shards.map((shard) => shard.out), "--out", out]);
  assert.equal(merged.status, 1, merged.output);
  const { report, read } = reportIn(out);
  assert.deepEqual(activated(report), ["select:lamp"]);
  assert.deepEqual(
    errors(report).map(({ kind, object }) => [kind, object]),
    [["unresponsive", "bell"]],
  );
  assert.doesNotThrow(() => JSON.parse(read(errors(report)[0].replay)));
  assert.ok(read("lcov.info").includes(`DA:${lineOf("offsetHSL")},1\n`));
});

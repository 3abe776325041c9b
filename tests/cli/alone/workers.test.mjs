import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { run } from "../../support/cli.mjs";
import { scratch } from "../../support/site.mjs";
import { switches } from "../fixtures/switches.mjs";

const verdicts = ({ status, report, read }) => ({
  status,
  flows: report.flows.map(({ id, status, activatedAt }) => [id, status, activatedAt]),
  findings: report.findings.map(({ kind, severity, object, source }) => [kind, severity, object, source?.line]),
  scene: read("scene.json"),
});

test("two workers use two browsers, and reach the verdicts of one", async () => {
  const app = `${await switches()}?bell=throws`;
  // Each of a user's agents gets a scene of its own, so two of them are work for two browsers.
  const agent = (name) => ({
    name,
    action: { do: "perform", flows: ["select:lamp"] },
    transitions: [
      { sensor: { is: "pressed", object: "lamp" }, effector: { is: "changed", object: "lamp" }, within: 1 },
    ],
  });
  const folder = scratch({ "agents.json": JSON.stringify({ agents: [agent("first"), agent("second")] }) });
  const agents = ["--agents", path.join(folder, "agents.json")];
  const one = await run(app, agents);
  const two = await run(app, [...agents, "--workers", "2"], { env: { GHOSTHAND_DEBUG: "1" } });
  assert.equal(one.status, 1, one.output);
  assert.deepEqual(verdicts(two), verdicts(one));
  assert.equal(two.stderr.match(/browser started/g).length, 2);
});

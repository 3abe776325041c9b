// XRintTest's experiment: the graph strategy against random input, from the same scene file.
import fs from "node:fs";
import { inRoot } from "../../scripts/lib/shell.mjs";
import { mean, plot } from "../lib/plot.mjs";
import { percent, table } from "../lib/tables.mjs";

const STRATEGIES = { graph: ["--only", "flows"], random: [] };

/** The share of some flows that had been activated by a simulated time. */
const coverageOf = (flows) => (time) =>
  flows.filter(({ status, activatedAt }) => status === "activated" && activatedAt <= time).length / flows.length;

async function flowsOf(app, strategy, seed, budget) {
  const flags = [
    "--scene",
    await app.sceneFile(),
    "--strategy",
    strategy,
    "--seed",
    `${seed}`,
    "--budget",
    `${budget}`,
  ];
  const { report } = await app.run([...flags, ...STRATEGIES[strategy]]);
  return report.flows.filter(({ origin }) => origin === "described").map((flow) => ({ ...flow, app }));
}

export async function measure({ apps, seeds, budget, write }) {
  /** For each strategy, for each seed, the flows of every app. */
  const runs = {};
  for (const strategy of Object.keys(STRATEGIES)) {
    runs[strategy] = Array.from({ length: seeds }, () => []);
    for (const [index, flows] of runs[strategy].entries())
      for (const app of apps) flows.push(...(await flowsOf(app, strategy, index + 1, budget)));
  }
  const series = Object.entries(runs).map(([name, each]) => ({ name, seeds: each.map(coverageOf) }));
  if (write) fs.writeFileSync(inRoot("docs/coverage.svg"), plot(series, budget));

  const row = (name, counts) => {
    const cell = (each) => {
      const shares = each.map((flows) => coverageOf(flows.filter(counts))(budget));
      return `${percent(mean(shares))} (${percent(Math.min(...shares))} to ${percent(Math.max(...shares))})`;
    };
    return {
      App: name,
      Flows: runs.graph[0].filter(counts).length,
      Graph: cell(runs.graph),
      Random: cell(runs.random),
    };
  };
  return [
    table([...apps.map((app) => row(app.name, (flow) => flow.app === app)), row("**All**", () => true)]),
    `The mean and range over ${seeds} seeds, after ${budget} simulated seconds.`,
    "![Coverage over simulated time, for each strategy](coverage.svg)",
  ];
}

// How often two identical runs differ, and what a twin for each new flow would cost.
import fs from "node:fs";
import path from "node:path";
import { number, seconds, table } from "../lib/tables.mjs";

/** Each attempt of a run's explorations: its entries as text, its simulated seconds, and whether it found a flow. */
function attemptsIn(folder) {
  const { episodes } = JSON.parse(fs.readFileSync(path.join(folder, "journal.json"), "utf8"));
  const attempts = [];
  for (const entry of episodes.filter(({ job }) => job.job === "explore").flatMap(({ entries }) => entries)) {
    if (entry.type === "attempt") attempts.push({ text: "", from: entry.at, to: entry.at, step: entry.step });
    const attempt = attempts.at(-1) ?? {};
    attempt.text += JSON.stringify(entry);
    if (entry.type === "outcome") attempt.to = entry.at;
    attempt.found ||= entry.type === "activated" && !attempt.step.flow;
  }
  return attempts;
}

function row(name, folders) {
  const [one, other] = folders.map(attemptsIn);
  const found = one.filter((attempt) => attempt.found);
  return {
    App: name,
    Attempts: number(one.length),
    "Differing": one.filter(({ text }, index) => text !== other[index]?.text).length,
    Trials: seconds(found.reduce((sum, { from, to }) => sum + to - from, 0)),
    Twins: `${seconds(found.reduce((sum, { to }) => sum + to, 0))} and ${found.length} loads`,
  };
}

export async function measure({ apps, pairs }) {
  const rows = [];
  for (const app of apps) rows.push(row(app.name, [(await app.run(["--only", "flows"])).out, (await app.run(["--only", "flows"])).out]));
  for (const folders of pairs.map((pair) => pair.split(","))) rows.push(row(path.basename(folders[0]), folders));
  return [table(rows)];
}

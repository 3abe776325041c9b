// What the draw-call adapter finds by itself, on apps whose engines have an adapter of their own.
import fs from "node:fs";
import path from "node:path";
import { say } from "../../scripts/lib/shell.mjs";
import { build } from "../../tests/benchmark/lib/build.mjs";
import { run } from "../../tests/benchmark/lib/cli.mjs";
import { falseAlarms, judgeFlows } from "../../tests/benchmark/lib/judge.mjs";
import { serve } from "../../tests/benchmark/lib/serve.mjs";
import { scratch } from "../lib/apps.mjs";
import { total } from "../lib/players.mjs";
import { percent, table, verdict } from "../lib/tables.mjs";

const TARGET = 0.8;
const SAME_METRES = 0.1;

/** Draws tell neither where an app puts the player at first nor which way its z runs, so the best fit is taken. */
function inTheAppsWorld(objects, truth) {
  const known = Object.values(truth.objects).map(({ at }) => at);
  const isNear = (one, other) => Math.hypot(...one.map((metres, axis) => metres - other[axis])) < SAME_METRES;
  const fits = [1, -1].flatMap((z) => {
    const mirrored = objects.map(({ position = [] }) => position?.map((metres, axis) => (axis === 2 ? z : 1) * metres) ?? []);
    const shifts = mirrored.filter(({ length }) => length).flatMap((from) => known.map((to) => to.map((metres, axis) => metres - from[axis])));
    return shifts.map((shift) => mirrored.map((at) => at.map((metres, axis) => metres + shift[axis])));
  });
  const matches = (places) => known.filter((at) => places.some((place) => place.length && isNear(place, at))).length;
  const best = fits.reduce((one, other) => (matches(other) > matches(one) ? other : one), []);
  return objects.map((object, index) => ({ ...object, position: best[index]?.length ? best[index] : undefined }));
}

async function measureApp({ name, folder }) {
  say(`${name} by its draws`);
  const [site, truth] = [await build(folder), JSON.parse(fs.readFileSync(path.join(folder, "truth.json"), "utf8"))];
  const page = path.join(site, "index.html");
  const markup = fs.readFileSync(page, "utf8");
  fs.writeFileSync(page, markup.replace("<script", '<script>ghosthandAdapter = "webgl"</script><script'));
  const { url, happened, close } = await serve(site, { recording: true });
  const result = await run(url, scratch(), ["--no-config"]).finally(close);
  const report = { ...result.report, objects: inTheAppsWorld(result.report.objects, truth) };
  const { found, invented, missed } = judgeFlows(report, truth, happened);
  const alarms = falseAlarms(result, truth);
  for (const line of [...missed.map((id) => `missed ${id}`), ...invented.map((id) => `invented ${id}`), ...alarms]) say(`  ${line}`);
  return { name, flows: truth.flows.length, found: found.length, invented: invented.length, alarms: alarms.length };
}

export async function measure({ apps }) {
  const measured = [];
  for (const app of apps) measured.push(await measureApp(app));
  const fields = ["flows", "found", "invented", "alarms"];
  const all = { name: "**All**", ...Object.fromEntries(fields.map((field) => [field, total(measured, field)])) };
  const rows = [...measured, all].map(({ name, flows, found, invented, alarms }) => ({
    App: name,
    Flows: flows,
    Found: found,
    Invented: invented,
    "False alarms": alarms,
  }));
  const share = all.found / all.flows;
  const target = `at least ${percent(TARGET)} found, and no false alarm`;
  return [table(rows), verdict(target, share >= TARGET && all.alarms === 0, `${percent(share)}, and ${all.alarms}`)];
}

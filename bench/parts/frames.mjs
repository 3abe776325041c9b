// (c) ghosthand's frame rate against (b) that of the app alone on the virtual clock.
import { medians, playAlone, record, total } from "../lib/players.mjs";
import { number, percent, table, verdict } from "../lib/tables.mjs";

const TARGET = 0.7;
const EXPLORED_SECONDS = 180;
const FIELDS = ["frames", "ours", "alone"];

const share = ({ ours, alone }) => alone / ours;

async function time(app, { episodes }) {
  const alone = total((await playAlone(app, episodes)).episodes, "seconds");
  return { frames: total(episodes, "frames"), ours: total(episodes, "seconds"), alone };
}

function paragraphs(kind, measured) {
  const all = { name: "**All**", ...Object.fromEntries(FIELDS.map((field) => [field, total(measured, field)])) };
  const rows = [...measured, all].map((row) => ({
    [kind]: row.name,
    Frames: number(row.frames),
    "(b) frames/s": number(row.frames / row.alone),
    "(c) frames/s": number(row.frames / row.ours),
    Share: percent(share(row)),
  }));
  return [table(rows), verdict(`at least ${percent(TARGET)} over all apps`, share(all) >= TARGET, percent(share(all)))];
}

export async function measure({ apps, rounds }) {
  const [regressions, explorations] = [[], []];
  for (const app of apps) {
    const { name } = app;
    regressions.push({ name, ...(await medians(rounds, async () => time(app, await app.recording()))) });
    explorations.push({ name, ...(await time(app, await record(app, { only: ["flows"], budget: EXPLORED_SECONDS }))) });
  }
  return [...paragraphs("Regression run", regressions), ...paragraphs("Exploration", explorations)];
}

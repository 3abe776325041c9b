// (c) ghosthand's frame rate against (b) that of the app alone on the virtual clock.
import { medians, playAlone, record, total } from "../lib/players.mjs";
import { profileOf } from "../lib/profile.mjs";
import { number, percent, table } from "../lib/tables.mjs";
import { hold } from "../lib/targets.mjs";

const EXPLORED_SECONDS = 180;
const FIELDS = ["frames", "ours", "alone"];

const share = ({ ours, alone }) => alone / ours;

async function time(app, { episodes }) {
  const alone = total((await playAlone(app, episodes)).episodes, "seconds");
  return { frames: total(episodes, "frames"), ours: total(episodes, "seconds"), alone };
}

const sum = (measured) => ({ name: "**All**", ...Object.fromEntries(FIELDS.map((field) => [field, total(measured, field)])) });

function tableOf(kind, measured) {
  const rows = [...measured, sum(measured)].map((row) => ({
    [kind]: row.name,
    Frames: number(row.frames),
    "(b) frames/s": number(row.frames / row.alone),
    "(c) frames/s": number(row.frames / row.ours),
    Share: percent(share(row)),
  }));
  return table(rows);
}

export async function measure({ apps, rounds }) {
  const [regressions, explorations] = [[], []];
  for (const app of apps) {
    const { name } = app;
    regressions.push({ name, ...(await medians(rounds, async () => time(app, await app.recording()))) });
    explorations.push({ name, ...(await time(app, await record(app, { only: ["flows"], budget: EXPLORED_SECONDS }))) });
  }
  const profile = async () => {
    const episodes = [];
    for (const app of apps) episodes.push(...(await app.recording({ profiled: true })).episodes);
    return profileOf(episodes);
  };
  return [
    tableOf("Regression run", regressions),
    await hold("frames", share(sum(regressions)), profile),
    tableOf("Exploration", explorations),
  ];
}

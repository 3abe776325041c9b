// (c) ghosthand's frame rate against (b) that of the app alone on the virtual clock.
import { playAlone, total } from "../lib/players.mjs";
import { number, percent, table, verdict } from "../lib/tables.mjs";

const TARGET = 0.7;

const rate = (episodes) => total(episodes, "frames") / total(episodes, "seconds");
const share = ({ ours, alone }) => rate(ours) / rate(alone);

export async function measure({ apps }) {
  const measured = [];
  for (const app of apps) {
    const { episodes: ours } = await app.recording();
    measured.push({ name: app.name, ours, alone: (await playAlone(app, ours)).episodes });
  }
  const all = {
    name: "**All**",
    ours: measured.flatMap(({ ours }) => ours),
    alone: measured.flatMap(({ alone }) => alone),
  };
  const rows = [...measured, all].map((row) => ({
    App: row.name,
    "(b) frames/s": number(rate(row.alone)),
    "(c) frames/s": number(rate(row.ours)),
    Share: percent(share(row)),
  }));
  return [table(rows), verdict(`at least ${percent(TARGET)} over all apps`, share(all) >= TARGET, percent(share(all)))];
}

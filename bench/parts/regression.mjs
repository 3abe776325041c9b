// (c) A regression run against (a) the same inputs through plain IWER at real time.
import { FRAMES_PER_SECOND, medians, playPlain, total } from "../lib/players.mjs";
import { number, percent, seconds, table, times } from "../lib/tables.mjs";
import { hold } from "../lib/targets.mjs";

async function measureApp(app, { rounds, sample }) {
  const { episodes } = await app.recording();
  const flags = ["--scene", await app.sceneFile(), "--only", "flows"];
  const { ours } = await medians(rounds, async () => ({ ours: (await app.run(flags)).seconds }));
  const plain = await playPlain(app, episodes.slice(0, 1), sample * FRAMES_PER_SECOND);
  const [played] = plain.episodes;
  const [frames, startUp] = [total(episodes, "frames"), plain.browserSeconds + played.enterSeconds * episodes.length];
  return {
    name: app.name,
    frames,
    ours,
    inVr: total(episodes, "seconds"),
    asPlayed: startUp + (frames * played.seconds) / played.frames,
    atFullRate: startUp + frames / FRAMES_PER_SECOND,
  };
}

export async function measure({ apps, rounds, sample }) {
  const measured = [];
  for (const app of apps) measured.push(await measureApp(app, { rounds, sample }));
  const fields = ["frames", "ours", "inVr", "asPlayed", "atFullRate"];
  const all = { name: "**All**", ...Object.fromEntries(fields.map((field) => [field, total(measured, field)])) };
  const ratioOf = ({ asPlayed, atFullRate, ours }) => Math.min(asPlayed, atFullRate) / ours;
  const rows = [...measured, all].map((row) => ({
    App: row.name,
    Frames: number(row.frames),
    "(a) as played": seconds(row.asPlayed),
    "(a) at 60 frames/s": seconds(row.atFullRate),
    "(c) ghosthand": seconds(row.ours),
    Ratio: times(ratioOf(row)),
  }));
  return [
    table(rows),
    await hold("regression", ratioOf(all), () => `starting Node and the browser, and loading the app, ${percent(1 - all.inVr / all.ours)}`),
    `Against (a) as played, drawn in software, it is ${times(all.asPlayed / all.ours)}. (a) is scaled from the first ${sample} simulated seconds of each recording.`,
  ];
}

// A first exploration, with every phase, against merely loading the app and entering VR.
import { medians, playAlone } from "../lib/players.mjs";
import { seconds, table, times, verdict } from "../lib/tables.mjs";

const TARGET = 20;
const NO_INPUT = { assignment: { seed: 1, sources: "controllers" }, tape: { controls: "", commands: {} }, frames: 0 };

async function enterOnce(app) {
  const { browserSeconds, episodes } = await playAlone(app, [NO_INPUT]);
  const page = episodes[0].enterSeconds;
  return { page, entering: browserSeconds + page };
}

export async function measure({ apps, rounds }) {
  const measured = [];
  for (const app of apps) {
    const { page, entering } = await medians(rounds, () => enterOnce(app));
    const run = await app.run();
    measured.push({ app, page, entering, run, ratio: run.seconds / entering });
  }
  const rows = measured.map(({ app, page, entering, run, ratio }) => ({
    App: app.name,
    "Into VR": seconds(entering),
    "Without the browser's start": seconds(page),
    Exploration: seconds(run.seconds),
    Simulated: seconds(run.report.run.simulatedSeconds),
    "Page loads": run.report.run.episodes,
    Ratio: times(ratio),
  }));
  const worst = Math.max(...measured.map(({ ratio }) => ratio));
  return [table(rows), verdict(`at most ${TARGET}× on every app`, worst <= TARGET, `${times(worst)} at worst`)];
}

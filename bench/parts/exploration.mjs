// A first exploration, with every phase, against merely loading the app and entering VR.
import { medians, playAlone } from "../lib/players.mjs";
import { percent, seconds, table, times } from "../lib/tables.mjs";
import { hold } from "../lib/targets.mjs";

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
  const { app, page, run, ratio } = measured.reduce((one, other) => (other.ratio > one.ratio ? other : one));
  const { episodes, simulatedSeconds } = run.report.run;
  const explain = () =>
    `${app.name}: ${episodes} page loads ${percent((episodes * page) / run.seconds)}, and ${seconds(simulatedSeconds)} of play the rest`;
  return [table(rows), await hold("exploration", ratio, explain)];
}

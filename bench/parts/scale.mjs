// How time per flow and memory grow with the scene, for (c) ghosthand and for (b) the app alone.
import { inRoot } from "../../scripts/lib/shell.mjs";
import { App } from "../lib/apps.mjs";
import { playAlone, record, total } from "../lib/players.mjs";
import { number, table, times, verdict } from "../lib/tables.mjs";

/** Simulated seconds. Every size then performs about as many flows. */
const BUDGET = 15;

function sceneOf(meshes) {
  const ids = Array.from({ length: Math.ceil(meshes / 10) }, (_, index) => `box-${index * 10}`);
  const flowOn = (object) => ({ id: `select:${object}`, kind: "select", object, recipe: { button: "trigger" } });
  return { format: 1, objects: ids.map((id) => ({ id })), flows: ids.map(flowOn) };
}

async function measureSize(url, meshes) {
  const app = { name: `${meshes} meshes`, url: () => `${url}?meshes=${meshes}` };
  const { episodes } = await record(app, { scene: sceneOf(meshes), only: ["flows"], budget: BUDGET });
  const flows = total(episodes, "flows");
  if (flows === 0) throw new Error(`no flow was activated among ${app.name}`);
  const cost = (played) => ({
    time: (total(played, "seconds") * 1000) / flows,
    memory: Math.max(...played.map(({ bytes }) => bytes)) / 1e6,
  });
  return { meshes, flows, ours: cost(episodes), alone: cost((await playAlone(app, episodes)).episodes) };
}

export async function measure({ meshes: sizes }) {
  const url = await new App("field", inRoot("bench/field")).url();
  const measured = [];
  for (const meshes of sizes) measured.push(await measureSize(url, meshes));
  const rows = measured.map(({ meshes, flows, ours, alone }) => ({
    Meshes: number(meshes),
    Flows: flows,
    "(b) ms/flow": number(alone.time),
    "(c) ms/flow": number(ours.time),
    "(b) MB": number(alone.memory, 1),
    "(c) MB": number(ours.memory, 1),
  }));
  const verdicts = Object.entries({ time: "time per flow", memory: "memory" }).map(([cost, words]) => {
    const [ours, alone] = ["ours", "alone"].map((who) => measured.at(-1)[who][cost] / measured[0][who][cost]);
    return verdict(
      `${words} grows no faster than the app's own`,
      ours <= alone,
      `${times(ours)} against ${times(alone)}`,
    );
  });
  return [table(rows), ...(measured.length > 1 ? verdicts : [])];
}

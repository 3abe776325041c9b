// How time per flow and memory grow with the scene, for (c) ghosthand and for (b) the app alone.
import { inRoot } from "../../scripts/lib/shell.mjs";
import { App } from "../lib/apps.mjs";
import { medians, playAlone, record, total } from "../lib/players.mjs";
import { profileOf } from "../lib/profile.mjs";
import { number, table, times, verdict } from "../lib/tables.mjs";
import { hold } from "../lib/targets.mjs";

/** Simulated seconds. Every size then performs about as many flows. */
const BUDGET = 15;

function sceneOf(meshes) {
  const ids = Array.from({ length: Math.ceil(meshes / 10) }, (_, index) => `box-${index * 10}`);
  const flowOn = (object) => ({ id: `select:${object}`, kind: "select", object, recipe: { button: "trigger" } });
  return { format: 1, objects: ids.map((id) => ({ id })), flows: ids.map(flowOn) };
}

const fieldOf = (url, meshes) => ({ name: `${meshes} meshes`, url: () => `${url}?meshes=${meshes}` });
const play = (url, meshes, options) => record(fieldOf(url, meshes), { scene: sceneOf(meshes), only: ["flows"], budget: BUDGET }, options);

async function measureSize(url, meshes) {
  const [app, { episodes }] = [fieldOf(url, meshes), await play(url, meshes)];
  const flows = total(episodes, "flows");
  if (flows === 0) throw new Error(`no flow was activated among ${app.name}`);
  const time = (played) => (total(played, "seconds") * 1000) / flows;
  const memory = (played) => Math.max(...played.map(({ bytes }) => bytes)) / 1e6;
  const { episodes: alone } = await playAlone(app, episodes);
  return { meshes, flows, ourTime: time(episodes), ourMemory: memory(episodes), appTime: time(alone), appMemory: memory(alone) };
}

export async function measure({ meshes: sizes, rounds }) {
  const url = await new App("field", inRoot("bench/field")).url();
  const measured = [];
  for (const meshes of sizes) measured.push(await medians(rounds, () => measureSize(url, meshes)));
  const rows = measured.map(({ meshes, flows, ourTime, ourMemory, appTime, appMemory }) => ({
    Meshes: number(meshes),
    Flows: flows,
    "(b) ms/flow": number(appTime),
    "(c) ms/flow": number(ourTime),
    "(b) MB": number(appMemory, 1),
    "(c) MB": number(ourMemory, 1),
  }));
  const costs = { "time per flow": ["ourTime", "appTime"], memory: ["ourMemory", "appMemory"] };
  const verdicts = Object.entries(costs).map(([words, fields]) => {
    const [ours, alone] = fields.map((field) => measured.at(-1)[field] / measured[0][field]);
    return verdict(
      `${words} grows no faster than the app's own`,
      ours <= alone,
      `${times(ours)} against ${times(alone)}`,
    );
  });
  const { meshes, appTime, ourTime } = measured.at(-1);
  const profile = async () => profileOf((await play(url, meshes, { profiled: true })).episodes);
  const share = `The share of (b)'s frame rate in the largest. ${await hold("largestScene", appTime / ourTime, profile)}`;
  return [table(rows), share, ...(measured.length > 1 ? verdicts : [])];
}

// Shares a page's processor time out among those who spent it.
import { percent } from "./tables.mjs";

/** By the whole stack, since the adapter calls the engine, and the app calls the emulator. */
function spenderOf(stack) {
  if (stack.some(({ functionName }) => functionName === "walk")) return "reading the scene";
  if (stack.some(({ url }) => url.startsWith("wasm"))) return "the core";
  if (stack.some(({ url }) => url.startsWith("http"))) return "the app";
  return stack[0].functionName.startsWith("(") ? "the browser" : "the emulator and the loop";
}

/** From a DevTools profile to the microseconds of each spender. */
export function spending({ nodes, samples, timeDeltas }) {
  const stacks = new Map([[nodes[0].id, [nodes[0].callFrame]]]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const [id, stack] of stacks)
    for (const child of byId.get(id).children ?? []) stacks.set(child, [byId.get(child).callFrame, ...stack]);
  const spent = {};
  samples.forEach((id, index) => {
    const spender = spenderOf(stacks.get(id));
    spent[spender] = (spent[spender] ?? 0) + timeDeltas[index];
  });
  return spent;
}

/** The shares over some profiled episodes, largest first. */
export function profileOf(episodes) {
  const sums = new Map();
  for (const [spender, time] of episodes.flatMap(({ spent }) => Object.entries(spent)))
    sums.set(spender, (sums.get(spender) ?? 0) + time);
  const all = [...sums.values()].reduce((sum, time) => sum + time, 0);
  return [...sums].sort(([, one], [, other]) => other - one).map(([spender, time]) => `${spender} ${percent(time / all)}`).join(", ");
}

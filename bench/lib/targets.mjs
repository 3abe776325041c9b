// The targets for speed. Each part that measures one notes its figure here, and the `targets` part prints them.
import { percent, times, verdict } from "./tables.mjs";

export const TARGETS = {
  regression: { words: "A regression run against plain IWER at 60 frames a second", least: 15, shown: times },
  frames: { words: "Frames against the app alone, in regression runs", least: 0.8, shown: percent },
  slowestPage: { words: "The same on the slowest public page", least: 0.7, shown: percent },
  largestScene: { words: "The same in the largest scene", least: 0.7, shown: percent },
  exploration: { words: "A first exploration over the time to enter VR, at worst", most: 15, shown: times },
  early: { words: "Flows of public pages that are known in a run's first quarter", least: 0.9, shown: percent },
};

/** Gives the sentence for the part's own section. `explain` is asked where the time went only if the target is missed. */
export async function hold(name, figure, explain) {
  const target = TARGETS[name];
  const { least = 0, most = Infinity, shown } = target;
  const met = least <= figure && figure <= most;
  Object.assign(target, { figure, met, reason: met ? "" : await explain() });
  return verdict(`${target.most ? "at most" : "at least"} ${shown(target.most ?? least)}`, met, shown(figure));
}

// The figures of the parts before it, side by side.
import { table } from "../lib/tables.mjs";
import { TARGETS } from "../lib/targets.mjs";

export function measure() {
  const rows = Object.values(TARGETS).map(({ words, least, most, shown, figure, met, reason = "" }) => ({
    Figure: words,
    Target: shown(least ?? most),
    Now: figure === undefined ? "not measured" : `${shown(figure)}${met ? "" : ", missed"}`,
    "Where the time goes": reason,
  }));
  return [table(rows)];
}

// Line coverage in lcov's format.
import { oneLine } from "../text.ts";
import { type Lines, mark, totals } from "./coverage.ts";

export function toLcov(lines: Lines): string {
  const records = totals(lines).map(({ file, lines: found, covered }) => {
    const ordered = [...(lines.get(file) ?? [])].sort(([one], [other]) => one - other);
    const counts = ordered.map(([line, ran]) => `DA:${line},${Number(ran)}`);
    return ["TN:", `SF:${oneLine(file, 1000)}`, ...counts, `LF:${found}`, `LH:${covered}`, "end_of_record\n"].join(
      "\n",
    );
  });
  return records.join("");
}

/** Adds what `toLcov` wrote to `lines`. */
export function addLcov(lines: Lines, text: string): void {
  let file = "";
  for (const row of text.split(/\r?\n/)) {
    if (row.startsWith("SF:")) file = row.slice("SF:".length);
    const [, line, count] = /^DA:(\d+),(\d+)/.exec(row) ?? [];
    if (line) mark(lines, file, Number(line), Number(count) > 0);
  }
}

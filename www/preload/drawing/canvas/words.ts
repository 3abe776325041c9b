// Reads the runs of text on a canvas as a person would: line by line, from the left.
import { type Box, EVERYWHERE, heartOf, overlaps } from "./box.ts";
import type { Drawn, Run } from "./sheet.ts";

const middleOf = ({ box }: Run) => (box.top + box.bottom) / 2;
const heightOf = ({ box }: Run) => box.bottom - box.top;

/** `part` is the region of the canvas that is seen, as when it is an atlas of labels. */
export function wordsOn(drawn: Drawn | undefined, part: Box = EVERYWHERE): string | undefined {
  const runs = drawn?.runs.filter(({ box }) => overlaps(heartOf(box), part)) ?? [];
  const lines: Run[][] = [];
  for (const run of runs.sort((one, other) => middleOf(one) - middleOf(other))) {
    const line = lines.at(-1);
    if (line && middleOf(run) - middleOf(line[0]) < 0.4 * Math.min(heightOf(run), heightOf(line[0]))) line.push(run);
    else lines.push([run]);
  }
  return lines.map(readLine).join(" ") || undefined;
}

function readLine(line: Run[]): string {
  line.sort((one, other) => one.box.left + one.box.right - other.box.left - other.box.right);
  return line.map((run, index) => (index === 0 || spells(line[index - 1], run) ? "" : " ") + run.text).join("");
}

/** Some apps draw a word one letter at a time. Longer runs are never joined, since their gaps depend on the machine's fonts. */
const spells = (one: Run, next: Run) =>
  one.text.length === 1 && next.text.length === 1 && next.box.left - one.box.right < 0.15 * heightOf(one);

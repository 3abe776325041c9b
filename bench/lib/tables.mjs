// Prints a part's results, and puts them between that part's markers in docs/performance.md.
import fs from "node:fs";
import os from "node:os";
import { format } from "prettier";
import { inRoot } from "../../scripts/lib/shell.mjs";

const DOCUMENT = inRoot("docs/performance.md");

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const seconds = (value) => `${number(value, 1)} s`;
export const times = (value) => `${number(value, 1)}×`;
export const percent = (share) => `${Math.floor(share * 100)}%`;
export const verdict = (target, met, figure) => `Target: ${target}. **${met ? "Met" : "Missed"}: ${figure}.**`;

/** Each row is an object, whose keys are the headings. */
export function table(rows) {
  const headings = Object.keys(rows[0]);
  const lines = [headings, headings.map((_, column) => (column ? "--:" : ":--")), ...rows.map(Object.values)];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export async function publish(part, paragraphs, write) {
  const machine = `_${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}, ${new Date().toISOString().slice(0, 10)}._`;
  const text = await format([...paragraphs, machine].join("\n\n"), { parser: "markdown" });
  console.log(`\n## ${part}\n\n${text}`);
  if (!write) return;
  const [opening, closing] = [`<!-- bench:${part} -->`, `<!-- /bench:${part} -->`];
  const document = fs.readFileSync(DOCUMENT, "utf8");
  const [from, to] = [document.indexOf(opening), document.indexOf(closing)];
  if (from < 0 || to < from) throw new Error(`docs/performance.md lacks ${opening} and ${closing}`);
  fs.writeFileSync(DOCUMENT, `${document.slice(0, from)}${opening}\n\n${text}\n${document.slice(to)}`);
}

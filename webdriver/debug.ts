import { oneLine } from "./text.ts";

/** GHOSTHAND_DEBUG=1 prints each journal entry and the page's console, for work on ghosthand itself. */
export const debugging = Boolean(process.env.GHOSTHAND_DEBUG) && process.env.GHOSTHAND_DEBUG !== "0";

export function debug(topic: string, detail: unknown = ""): void {
  if (!debugging) return;
  const text = typeof detail === "string" ? detail : JSON.stringify(detail, withoutBulk);
  console.error(`${(performance.now() / 1000).toFixed(3).padStart(8)} ${topic} ${oneLine(text, 4000)}`);
}

function withoutBulk(key: string, value: unknown): unknown {
  return (key === "path" || key === "data") && value && typeof value === "object" ? "…" : key === "data" ? "…" : value;
}

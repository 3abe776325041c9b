// Shows a run as it goes: a live line in a terminal, plain lines anywhere else.

import colours from "picocolors";
import type { News, Progress } from "../../pkg/protocol.js";
import { debugging } from "../debug.ts";
import { oneLine, plural } from "../text.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const LIVE_INTERVAL_MS = 120;
const PLAIN_INTERVAL_MS = 500;
const PLAIN_STATUS_EVERY_MS = 15_000;
const MOST_NEWS = 200;

const live =
  process.stderr.isTTY && process.stderr.rows > 0 && !process.env.CI && process.env.TERM !== "dumb" && !debugging;
const terminal = live ? await import("log-update") : undefined;
const paint = colours.createColors(live && !process.env.NO_COLOR);

function statusOf({ activated, flows, probed, objects, findings, simulatedSeconds }: Progress): string {
  const parts = [
    `${flows > activated ? `${activated} of ` : ""}${plural(flows, "flow")}`,
    `${probed} of ${plural(objects, "object")} probed`,
    `${simulatedSeconds.toFixed(0)} s simulated`,
  ];
  return [...parts, ...(findings > 0 ? [`${findings} to look into`] : [])].join(", ");
}

/** Too early a guess would be wild. */
const LEAST_DONE = 0.1;

function timeLeft({ done = 0 }: Progress, elapsed: number, limit = Infinity): string {
  const seconds = Math.min(done < LEAST_DONE ? Infinity : (elapsed * (1 - done)) / done, limit - elapsed);
  if (!(seconds < Infinity)) return "";
  return `, about ${seconds < 90 ? `${Math.max(5, Math.round(seconds / 5) * 5)} s` : `${Math.round(seconds / 60)} min`} left`;
}

function lineOf(news: News): string {
  if (news.type === "flow") return `  ${paint.green("works")}    ${oneLine(news.id, 100)}`;
  return `  ${paint.yellow("suspect")}  ${news.kind}: ${oneLine(news.message, 160)}`;
}

/** `limit` is the run's, in wall seconds. Returns the function that ends the display. */
export function showProgress(heading: string, read: () => Progress, limit?: number): () => void {
  const started = performance.now();
  const update = terminal?.createLogUpdate(process.stderr, { showCursor: true });
  const told = new Set<string>();
  let turn = 0;

  const tellNews = (progress: Progress): void => {
    for (const line of progress.news.map(lineOf)) {
      if (told.has(line) || told.size >= MOST_NEWS) continue;
      told.add(line);
      update?.clear();
      console.error(line);
    }
  };
  const refresh = (): void => {
    const progress = read();
    tellNews(progress);
    turn++;
    const status = statusOf(progress) + timeLeft(progress, (performance.now() - started) / 1000, limit);
    const doing = oneLine(progress.doing || "loading the app", Math.max(20, (process.stderr.columns || 80) - 4));
    if (update) update(`${paint.cyan(SPINNER[turn % SPINNER.length])} ${status}\n  ${paint.dim(doing)}`);
    else if (turn % (PLAIN_STATUS_EVERY_MS / PLAIN_INTERVAL_MS) === 0) console.error(`  so far   ${status}`);
  };

  console.error(paint.bold(oneLine(heading)));
  const timer = setInterval(refresh, live ? LIVE_INTERVAL_MS : PLAIN_INTERVAL_MS);
  return () => {
    clearInterval(timer);
    tellNews(read());
    update?.clear();
  };
}

// `ghosthand merge`
import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import type { Report, Run } from "../../pkg/protocol.js";
import { askCore, readText } from "../core.ts";
import { EXIT, UserError } from "../errors.ts";
import { realFile } from "../output/files.ts";
import { DEFAULT_OUT, claimFolder, exitStatusOf, publish } from "../output/folder.ts";
import type { Lines } from "../sources/coverage.ts";
import { addLcov } from "../sources/lcov.ts";

const WHERE = "Give the --out folder of each `ghosthand run --shard`, all from one scene file.";

export function addMerge(program: Command): void {
  program
    .command("merge")
    .description("make one report from those of shards")
    .argument("<dir...>", "the shards' report folders")
    .option("--out <dir>", "where the report goes", DEFAULT_OUT)
    .action((places: string[], { out }: { out: string }) => {
      process.exitCode = merge(places, out);
    });
}

function merge(places: string[], out: string): number {
  const folders = places.map((place) => (path.basename(place) === "journal.json" ? path.dirname(place) : place));
  if (folders.some((folder) => realFile(folder) === realFile(out))) {
    throw new UserError(`The merged report would replace the shard in ${out}.`, "Give another folder with --out.");
  }
  claimFolder({ out }, false);
  const files = folders.map((folder) => path.join(folder, "journal.json"));
  const journals = files.map((file) => readText(file, "journal", WHERE));
  const campaign = askCore((core) => core.Campaign.merge(journals, files), WHERE);

  const runs = folders.map(runIn);
  const lines: Lines = new Map();
  for (const file of folders.map((folder) => path.join(folder, "lcov.info")).filter(fs.existsSync))
    addLcov(lines, readText(file, "coverage file"));
  const closing = {
    browser: [...new Set(runs.map(({ browser }) => browser))].join(", "),
    startedAt: runs.map(({ startedAt }) => startedAt).sort()[0],
    // Shards run side by side.
    wallSeconds: Math.max(...runs.map(({ wallSeconds = 0 }) => wallSeconds)),
    interrupted: runs.some(({ interrupted }) => interrupted),
  };
  const results = publish(campaign, { out, closing, lines });
  if (closing.interrupted) return EXIT.interrupted;
  return exitStatusOf(results);
}

function runIn(folder: string): Run {
  const file = path.join(folder, "report.json");
  const text = readText(file, "report", WHERE);
  try {
    const { run } = JSON.parse(text) as Report;
    if (typeof run?.wallSeconds === "number") return run;
  } catch {
    // Refused below.
  }
  throw new UserError(`${file} is not a ghosthand report.`, WHERE);
}

// Writes a run's folder. Every name in it is ours; none comes from the page.
import fs from "node:fs";
import path from "node:path";
import colours from "picocolors";
import type { Campaign } from "../../pkg/ghosthand.js";
import type { Closing, Results } from "../../pkg/protocol.js";
import { loadCore } from "../core.ts";
import { UserError, fileProblem } from "../errors.ts";
import { type Lines, totals } from "../sources/coverage.ts";
import { toLcov } from "../sources/lcov.ts";
import { tellGitHub } from "./github.ts";

export const DEFAULT_OUT = "ghosthand-report";

/** Called before a run too, so that a bad folder does not cost its results. */
export function checkWritable(out: string): void {
  try {
    let existing = path.resolve(out);
    while (!fs.existsSync(existing)) existing = path.dirname(existing);
    fs.opendirSync(existing).closeSync();
    fs.accessSync(existing, fs.constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write the report to ${out}: ${fileProblem(error)}.`, "Give another folder with --out.");
  }
}

/** Replaces a file whole or not at all. */
export function writeWhole(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new UserError(`Cannot write ${file}: ${fileProblem(error)}.`, "Make room for it, or write somewhere else.");
  }
}

/** An earlier run's replays and coverage would pass for this one's. */
function removeStale(out: string): void {
  const replays = path.join(out, "replays");
  const numbered = fs.existsSync(replays) ? fs.readdirSync(replays).filter((name) => /^\d+\.json$/.test(name)) : [];
  for (const name of numbered) fs.rmSync(path.join(replays, name));
  // Another tool's lcov.info may share the folder.
  if (fs.existsSync(path.join(out, "journal.json"))) fs.rmSync(path.join(out, "lcov.info"), { force: true });
}

export interface Publication {
  out: string;
  closing: Omit<Closing, "lines">;
  lines: Lines;
  /** The folder that paths of sources start from, if known. */
  sourceRoot?: string;
  /** A scene file that is an input of this run, and so must not be replaced by its output. */
  keep?: string;
}

/** Writes the folder, and prints the summary. */
export function publish(campaign: Campaign, { out, closing, lines, sourceRoot, keep }: Publication): Results {
  const core = loadCore();
  const write = (name: string, text: string): void => writeWhole(path.join(out, name), text);
  removeStale(out);
  write("journal.json", campaign.save());

  const results = JSON.parse(campaign.finish(JSON.stringify({ ...closing, lines: totals(lines) }))) as Results;
  const report = JSON.stringify(results.report);
  write("report.json", `${report}\n`);
  if (!keep || path.resolve(keep) !== path.resolve(out, "scene.json")) write("scene.json", results.scene);
  results.replays.forEach((replay, index) => write(`replays/${index + 1}.json`, replay));
  if (lines.size > 0) write("lcov.info", toLcov(lines));
  write("junit.xml", core.renderJunit(report));
  write("index.html", core.renderHtml(report));

  tellGitHub(report, sourceRoot);
  console.log(
    core
      .renderSummary(
        report,
        out,
        colours.isColorSupported && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR)),
      )
      .trimEnd(),
  );
  return results;
}

export const hasErrors = ({ report: { findings = [] } }: Results): boolean =>
  findings.some(({ severity }) => severity === "error");

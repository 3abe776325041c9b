// Writes a run's folder. Every name in it is ours; none comes from the page.
import fs from "node:fs";
import path from "node:path";
import colours from "picocolors";
import type { Campaign } from "../../pkg/ghosthand.js";
import type { Closing, Results } from "../../pkg/protocol.js";
import { loadCore } from "../core.ts";
import { debug } from "../debug.ts";
import { EXIT, UserError, fileProblem, messageOf } from "../errors.ts";
import { type Lines, totals } from "../sources/coverage.ts";
import { toLcov } from "../sources/lcov.ts";
import { probeFolder, realFile, writeTogether } from "./files.ts";
import { tellGitHub } from "./github.ts";
import { contentsOf, hashOf } from "./ownership.ts";
import { fromRepository, pathPrefix, sourcesOf, withPrefix } from "./repository.ts";

export const DEFAULT_OUT = "ghosthand-report";

const OTHER_FOLDER = "Give another folder with --out.";
const MOST_NAMED = 8;
/** A report is written this often during a run, or so seldom that it takes no more than this share of the time. */
const [INTERIM_MS, INTERIM_SHARE] = [15_000, 0.02];

export interface Destination {
  out: string;
  /** A scene file that is an input of this run, and so must not be replaced by its output. */
  sceneFile?: string;
}

const holdsInput = ({ out, sceneFile }: Destination): boolean =>
  sceneFile !== undefined && realFile(sceneFile) === realFile(path.join(out, "scene.json"));

/** Called before a run too, so that a bad folder does not cost its results. Returns what an earlier run left there. */
export function claimFolder(destination: Destination, coverage: boolean): string[] {
  const { out } = destination;
  const isSpared = (name: string): boolean =>
    name === "lcov.info" ? !coverage : name === "scene.json" && holdsInput(destination);
  let others: string[];
  try {
    const contents = contentsOf(out);
    others = contents.others.filter((name) => !isSpared(name));
    if (others.length === 0) {
      for (const folder of [out, path.join(out, "replays")]) probeFolder(folder);
      return contents.ours;
    }
  } catch (error) {
    throw new UserError(`Cannot write the report to ${out || "."}: ${fileProblem(error)}.`, OTHER_FOLDER);
  }
  throw new UserError(
    `A report in ${out || "."} would replace files that ghosthand did not write, or that have been edited since.`,
    "Nothing was written. Give another folder with --out, or move these files.",
    others.slice(0, MOST_NAMED).map((name) => path.join(out, name)),
  );
}

export interface Publication extends Destination {
  closing: Omit<Closing, "lines">;
  lines: Lines;
  /** The folder that paths of sources start from, if known. */
  sourceRoot?: string;
  /** The scene file is about to be rewritten from this run, if it turns out whole. */
  update?: boolean;
}

/** Writes the folder, and prints the summary. */
export function publish(campaign: Campaign, publication: Publication): Results {
  const { results, report, prefix } = writeFolder(campaign, publication);
  tellGitHub(report, publication.out, prefix);
  const isColoured = colours.isColorSupported && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR));
  console.log(loadCore().renderSummary(report, publication.out, isColoured).trimEnd());
  return results;
}

/** Writes the folder again and again while a run goes on, so that one which is killed leaves what it had found. */
export function keepWriting(campaign: Campaign, publication: () => Publication | undefined): () => void {
  let timer: NodeJS.Timeout;
  const write = (): void => {
    const [began, due] = [performance.now(), publication()];
    try {
      if (due) writeFolder(campaign, due);
    } catch (error) {
      // The last writing meets the same trouble, and tells of it.
      debug("no interim report", messageOf(error));
    }
    timer = setTimeout(write, Math.max(INTERIM_MS, (performance.now() - began) / INTERIM_SHARE));
  };
  timer = setTimeout(write, INTERIM_MS);
  return () => clearTimeout(timer);
}

function writeFolder(
  campaign: Campaign,
  publication: Publication,
): { results: Results; report: string; prefix: string } {
  const { out, closing, lines, sourceRoot, update } = publication;
  const core = loadCore();
  const inOut = (name: string): string => path.join(out, name);
  const earlier = claimFolder(publication, lines.size > 0);
  const results = JSON.parse(campaign.finish(JSON.stringify({ ...closing, lines: totals(lines) }))) as Results;

  const keepsScene = holdsInput(publication);
  const staysAsItIs = keepsScene && !(update && !results.shortfall);
  const scene = staysAsItIs ? fs.readFileSync(inOut("scene.json"), "utf8") : results.scene;
  const sceneHash = keepsScene && !earlier.includes("scene.json") ? "" : hashOf(scene);
  const report = JSON.stringify({ ...results.report, run: { ...results.report.run, sceneHash } });
  const prefix = pathPrefix([...sourcesOf(results.report), ...lines.keys()], sourceRoot);
  const covered = new Map([...lines].map(([file, ran]) => [fromRepository(prefix, file), ran]));
  const texts = Object.entries({
    "journal.json": campaign.save(),
    "report.json": `${report}\n`,
    ...(!keepsScene && { "scene.json": scene }),
    ...Object.fromEntries(results.replays.map((replay, index) => [`replays/${index + 1}.json`, replay])),
    ...(lines.size > 0 && { "lcov.info": toLcov(covered) }),
    "junit.xml": core.renderJunit(JSON.stringify(withPrefix(results.report, prefix)), out),
    "index.html": core.renderHtml(report, out),
  });
  // An earlier run's page, replays or coverage would pass for this one's.
  const stale = earlier.filter((name) => !(keepsScene && name === "scene.json"));
  writeTogether(new Map(texts.map(([name, text]) => [inOut(name), text])), stale.map(inOut));
  return { results, report, prefix };
}

/** Throws for a run that has no error, but did not test what its scene file describes. */
export function exitStatusOf({ report, shortfall }: Results): number {
  if (shortfall) {
    throw new UserError(
      `The scene file was not tested in full: ${shortfall}.`,
      'The report lists them under "Left untried". Watch the run with --headed to see what gets in their way.',
    );
  }
  return report.verdict === "failed" ? EXIT.failed : EXIT.passed;
}

// Annotations and a job summary, when running in GitHub Actions.
import fs from "node:fs";
import path from "node:path";
import type { Report } from "../../pkg/protocol.js";
import { loadCore } from "../core.ts";
import { fileProblem } from "../errors.ts";

export function tellGitHub(report: string, out: string, sourceRoot?: string): void {
  if (process.env.GITHUB_ACTIONS !== "true") return;
  const annotations = loadCore()
    .renderAnnotations(report, pathPrefix(JSON.parse(report) as Report, sourceRoot), out)
    .trimEnd();
  if (annotations) console.log(annotations);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (summary) fs.appendFileSync(summary, `${loadCore().renderMarkdown(report, out)}\n`);
  } catch (error) {
    console.error(`The job summary was not written: ${fileProblem(error)}.`);
  }
}

/** GitHub wants paths from the workspace. A built app's sources lie in the served folder, beside it, or where we were run. */
function pathPrefix({ findings = [] }: Report, sourceRoot = "."): string {
  const files = findings.flatMap(({ source }) => (source ? [source.file] : []));
  const holdsSources = (folder: string): boolean => files.some((file) => fs.existsSync(path.join(folder, file)));
  const folder = [sourceRoot, path.join(sourceRoot, "..")].find(holdsSources) ?? ".";
  const prefix = path
    .relative(process.env.GITHUB_WORKSPACE ?? ".", folder)
    .split(path.sep)
    .join("/");
  return prefix && !prefix.startsWith("..") ? `${prefix}/` : "";
}

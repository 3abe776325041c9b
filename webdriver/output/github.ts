// Annotations and a job summary, when running in GitHub Actions.
import fs from "node:fs";
import { loadCore } from "../core.ts";
import { fileProblem } from "../errors.ts";

/** `prefix` leads from the repository to the sources. */
export function tellGitHub(report: string, out: string, prefix: string): void {
  if (process.env.GITHUB_ACTIONS !== "true") return;
  const annotations = loadCore().renderAnnotations(report, prefix, out).trimEnd();
  if (annotations) console.log(annotations);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (summary) fs.appendFileSync(summary, `${loadCore().renderMarkdown(report, out)}\n`);
  } catch (error) {
    console.error(`The job summary was not written: ${fileProblem(error)}.`);
  }
}

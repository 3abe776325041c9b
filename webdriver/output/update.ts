// `--update`: rewrites the user's scene file, and says what that changes.
import path from "node:path";
import type { Results } from "../../pkg/protocol.js";
import { askCore, readInput } from "../core.ts";
import { UserError, fileProblem } from "../errors.ts";
import { oneLine } from "../text.ts";
import { probeFolder, realFile, writeWhole } from "./files.ts";

/** Called before the run, so that it is not made in vain. */
export function checkUpdatable(file: string): void {
  try {
    probeFolder(path.dirname(realFile(file)));
  } catch (error) {
    throw new UserError(`--update cannot write ${file}: ${fileProblem(error)}.`, "Move it, or leave --update out.");
  }
}

export function updateScene(file: string, { scene, changes, report }: Results): void {
  const old = readInput(file, "scene file");
  const text = askCore((core) => core.keepNotes(file, old, scene), "It has been left as it was.");
  writeWhole(file, text);
  console.log(`\nUpdated ${oneLine(file)}${changes.length === 0 ? ", with the same flows as before" : ""}`);
  for (const change of changes) console.log(`  ${oneLine(change, 600)}`);
  if (report.verdict === "failed" && changes.some((change) => change.startsWith("dropped")))
    console.log("Later runs will not check a dropped flow. Unless it is meant to be gone, restore the file.");
}

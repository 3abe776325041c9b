// Writes files whole or not at all.
import fs from "node:fs";
import path from "node:path";
import { UserError, fileProblem } from "../errors.ts";

const draftOf = (file: string): string => path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}.tmp`);

/** Throws unless files can be made in the folder, which need not exist yet. */
export function probeFolder(folder: string): void {
  let existing = path.resolve(folder);
  // A link to nowhere is in the way too, though `existsSync` denies that it is there.
  while (!fs.lstatSync(existing, { throwIfNoEntry: false })) existing = path.dirname(existing);
  // Permission bits do not tell of a read-only mount, or of what root may not do.
  const probe = draftOf(path.join(existing, "ghosthand"));
  fs.writeFileSync(probe, "");
  fs.rmSync(probe);
}

/** Nothing is touched until every text is on the disk. Then the `stale` files go, and only then do the new ones come. */
export function writeTogether(texts: Map<string, string>, stale: string[] = []): void {
  let current = "";
  try {
    for (const [file, text] of texts) {
      current = file;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(draftOf(file), text);
      const replaced = fs.statSync(file, { throwIfNoEntry: false });
      if (replaced) fs.chmodSync(draftOf(file), replaced.mode);
    }
    for (current of stale) fs.rmSync(current);
    for (current of texts.keys()) fs.renameSync(draftOf(current), current);
  } catch (error) {
    for (const draft of [...texts.keys()].map(draftOf).filter(fs.existsSync)) fs.rmSync(draft);
    throw new UserError(
      `Cannot write ${current}: ${fileProblem(error)}.`,
      "Make room for it, or write somewhere else.",
    );
  }
}

/** The file that a path stands for, through any links. */
export const realFile = (file: string): string =>
  fs.existsSync(file) ? fs.realpathSync.native(file) : path.resolve(file);

/** A link stays a link, and what it points to is replaced. */
export function writeWhole(file: string, text: string): void {
  writeTogether(new Map([[realFile(file), text]]));
}

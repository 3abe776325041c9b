// The Rust core, as Node sees it.
import fs from "node:fs";
import * as core from "../pkg/ghosthand.js";
import { UserError, fileProblem, machineProblem, messageOf } from "./errors.ts";

export type Core = typeof core;

let loaded = false;

export function loadCore(): Core {
  // Relative to dist/, where this is bundled.
  if (!loaded) core.initSync({ module: fs.readFileSync(new URL("../pkg/ghosthand_bg.wasm", import.meta.url)) });
  loaded = true;
  return core;
}

/** Calls the core with something that the user gave. Its errors are already worded for them. */
export function askCore<Answer>(question: (core: Core) => Answer, remedy = ""): Answer {
  const ready = loadCore();
  try {
    return question(ready);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof TypeError || error instanceof UserError)
      throw error;
    throw machineProblem(error) ?? new UserError(messageOf(error), remedy);
  }
}

export function readInput(file: string, what: string, remedy = "Check the path."): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new UserError(`Cannot read the ${what} ${file}: ${fileProblem(error)}.`, remedy);
  }
}

/** Reads text as editors save it: UTF-8, or what a byte-order mark names. */
export function readText(file: string, what: string, remedy?: string): string {
  const text = loadCore().textOf(readInput(file, what, remedy));
  if (text.includes("\0"))
    throw new UserError(
      `The ${what} ${file} is not UTF-8 text, nor UTF-16 with a byte-order mark.`,
      "Save it as UTF-8.",
    );
  return text;
}

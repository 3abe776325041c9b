import type { Refusal } from "../../pkg/protocol.js";
import { UserError } from "../errors.ts";
import type { Scripts } from "../sources/scripts.ts";
import { framesOf } from "../sources/stack.ts";
import { redactUrlsIn } from "../text.ts";
import type * as Public from "./types/xr.js";

const FRAMES_SHOWN = 5;

export class XrError extends Error implements Public.XrError {
  override readonly name = "XrError";

  constructor(
    message: string,
    readonly kind?: string,
  ) {
    super(message);
  }
}

/** An exception is placed in the app's own source. */
export async function refusalError({ kind, message, stack }: Refusal, scripts: Scripts): Promise<XrError> {
  const frames = stack ? await framesOf(stack, scripts) : [];
  const places = frames.slice(0, FRAMES_SHOWN).map(({ file, line, column }) => `  in ${file}:${line}:${column}`);
  return new XrError([redactUrlsIn(message), ...places].join("\n"), kind ?? undefined);
}

/** Runs one call of the test's. If it fails, the error's stack starts at the line of the test that made it. */
export async function calledFrom<Result>(method: (...parameters: never[]) => unknown, work: () => Promise<Result>) {
  const origin = { stack: "" };
  Error.captureStackTrace(origin, method);
  try {
    return await work();
  } catch (thrown) {
    const error =
      thrown instanceof UserError
        ? new XrError([thrown.message, ...thrown.details.map((line) => `  ${line}`), thrown.remedy].join("\n").trim())
        : thrown;
    if (error instanceof XrError) error.stack = origin.stack.replace(/^.*/, () => `${error.name}: ${error.message}`);
    throw error;
  }
}

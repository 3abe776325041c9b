// Stacks that lead to the app's own call.
import { afterConstructing, wrap } from "../native.ts";

/** Without our own frames, which have no URL. */
export function stackOf(error: unknown): string {
  if (!(error instanceof Error) || typeof error.stack !== "string") return "";
  const lines = error.stack.split("\n").filter((line) => /:\/\/.*:\d+:\d+\)?$/.test(line));
  return lines.join("\n").slice(0, 8000);
}

export const stackHere = (): string => stackOf(new Error());

function giveStack(error: unknown, stack: string | undefined): void {
  if (!(error instanceof Error) || error.stack?.includes("://")) return;
  Object.defineProperty(error, "stack", { value: stack, writable: true, configurable: true });
}

/** A DOMException that a script makes has no stack, and the emulator is a script. Call it once that is in place. */
export function keepCallers(): void {
  afterConstructing<DOMException>("DOMException", (error) => giveStack(error, new Error(error.message).stack));
  // It refuses in a later task, when the caller is no longer on the stack.
  wrap(
    navigator.xr,
    "requestSession",
    (original) =>
      function (...parameters) {
        const { stack } = new Error();
        return original.apply(this, parameters).catch((error: unknown) => {
          giveStack(error, stack);
          throw error;
        });
      },
  );
}

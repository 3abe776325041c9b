// A DOMException that a script makes has no stack, and the emulator is a script. The report needs the app's call.
import { afterConstructing, wrap } from "../native.ts";

function giveStack(error: unknown, stack: string | undefined): void {
  if (!(error instanceof Error) || error.stack?.includes("://")) return;
  Object.defineProperty(error, "stack", { value: stack, writable: true, configurable: true });
}

/** Call it once the emulator is in place. */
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

import { EXIT } from "./errors.ts";

/** A terminal and `npm` may each pass on the same Ctrl-C. */
const ECHO_MS = 1000;

/** Aborted by the first Ctrl-C, so that the report can be written. A later one ends the process at once. */
export function listenForInterrupt(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      if (controller.signal.aborted && performance.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
      firstAt ||= performance.now();
      controller.abort();
    });
  }
  return controller.signal;
}

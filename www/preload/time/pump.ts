// Runs a generator so that the page's promises settle wherever it yields.
import { native } from "../native.ts";

/** Yield this to let the browser's event loop run its other tasks. */
export const TASK = Symbol("task");

/** A bare `yield` only drains the promise queue. A promise is waited for. */
export type Pause = undefined | typeof TASK | Promise<unknown>;
export type Routine<Result = void> = Generator<Pause, Result, undefined>;

const TURNS_PER_TASK = 48;

/**
 * The browser drains the promise queue after each listener of an event, so one message with many listeners gives many
 * complete drains for the price of one task. No number of `await`s would, since a chain of promises has no bound.
 */
export function pump(routine: Routine, onError: (error: unknown) => void): void {
  const { port1, port2 } = new native.MessageChannel();
  const post = () => native.postToPort.call(port2, 0);
  const turn = (event: Event, isLast: boolean) => {
    try {
      const { done, value } = routine.next();
      if (!done && value === undefined && !isLast) return;
      event.stopImmediatePropagation();
      if (done) port1.close();
      else if (typeof value === "object") value.then(post, onError);
      else post();
    } catch (error) {
      event.stopImmediatePropagation();
      onError(error);
    }
  };
  for (let index = 1; index <= TURNS_PER_TASK; index++) {
    native.addEventListener.call(port1, "message", (event) => turn(event, index === TURNS_PER_TASK));
  }
  port1.start();
  post();
}

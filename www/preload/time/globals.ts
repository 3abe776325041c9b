// Puts the page's clocks, timers and message channels on the virtual clock.
import { afterConstructing, defineGetter, wrap } from "../native.ts";
import type { Clock } from "./clock.ts";
import { installDates } from "./dates.ts";

/** Every load starts at this date, so that what an app derives from `Date` repeats. */
const EPOCH = Date.UTC(2026, 0, 15, 12);

const stamps = new WeakMap<Event, number>();

/** Fixes an event's `timeStamp`. An event that nobody stamps has the time at which it is first asked. */
export function stamp<Stamped extends Event>(event: Stamped, time: number): Stamped {
  stamps.set(event, time);
  return event;
}

export function installClock(clock: Clock): void {
  installReadings(clock);
  installTimers(clock);
  installChannels(clock);
}

function installReadings(clock: Clock): void {
  wrap(Performance.prototype, "now", () => () => clock.read());
  installDates(() => EPOCH + Math.floor(clock.read()));
  defineGetter(Performance.prototype, "timeOrigin", () => EPOCH);
  defineGetter(document.timeline, "currentTime", () => clock.now);
  defineGetter(Event.prototype, "timeStamp", function () {
    return stamps.get(this) ?? stamps.get(stamp(this, clock.now));
  });
}

function installTimers(clock: Clock): void {
  const setter =
    (repeats: boolean) =>
    (handler: TimerHandler, delay?: number, ...parameters: unknown[]) => {
      const callback = () =>
        typeof handler === "function" ? handler.apply(window, parameters) : window.eval(String(handler));
      return clock.setTimer(callback, Number(delay) | 0, repeats);
    };
  const clear = (id: number) => clock.clearTimer(Number(id));
  const requestIdleCallback = (callback: IdleRequestCallback) =>
    clock.setTimer(() => {
      const end = clock.now + 5;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - clock.read()) });
    }, 10);
  Object.assign(window, {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestIdleCallback,
    cancelIdleCallback: clear,
    requestAnimationFrame: (callback: FrameRequestCallback) => {
      if (typeof callback !== "function") throw new TypeError("requestAnimationFrame needs a function.");
      return clock.requestAnimation(callback);
    },
    cancelAnimationFrame: (id: number) => clock.cancelAnimation(id),
  });
}

/** React's scheduler and `setImmediate` shims post an empty message to their own channel to get a task. */
function installChannels(clock: Clock): void {
  const peers = new WeakMap<MessagePort, MessagePort>();
  afterConstructing<MessageChannel>("MessageChannel", ({ port1, port2 }) => peers.set(port1, port2).set(port2, port1));
  wrap(
    MessagePort.prototype,
    "postMessage",
    (original) =>
      function (data, ...rest) {
        const peer = peers.get(this);
        if (!peer?.onmessage || Object(data) === data || rest.length > 0) return original.call(this, data, ...rest);
        clock.post(() => peer.dispatchEvent(new MessageEvent("message", { data })));
      },
  );
}

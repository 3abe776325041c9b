// Web Audio, kept silent and put on the virtual clock. Offline contexts are left as they are.
import { wrap } from "../native.ts";
import type { Clock } from "../time/clock.ts";
import { Contexts } from "./contexts.ts";
import { automateParameters, checkTimes } from "./parameters.ts";

const toneName = (node: AudioNode) => (node instanceof OscillatorNode ? `${node.type} tone` : "tone");

const wrongState = (method: string, reason: string) =>
  new DOMException(`Failed to execute '${method}' on 'AudioScheduledSourceNode': ${reason}.`, "InvalidStateError");

export function emulateWebAudio(clock: Clock, sound: (name: string) => void): void {
  const contexts = new Contexts(clock);
  /** By each source that has been started: the timer that will end it, if any. It is absent once that has happened. */
  const endings = new WeakMap<AudioNode, number | undefined>();
  const isLive = (node: AudioNode) => node.context instanceof AudioContext;
  const endAt = (node: AudioNode, seconds: number) => {
    clock.clearTimer(endings.get(node) ?? 0);
    const end = () => {
      endings.set(node, undefined);
      node.dispatchEvent(new Event("ended"));
    };
    endings.set(node, seconds < Infinity ? clock.setTimer(end, (seconds - node.context.currentTime) * 1000) : 0);
  };
  const play = (node: AudioScheduledSourceNode, when: number, offset: number, duration?: number) => {
    const isClip = node instanceof AudioBufferSourceNode;
    const seconds = isClip ? (node.buffer?.duration ?? 0) : Infinity;
    // Libraries play an empty clip to unlock audio.
    if (seconds > 0.002) sound(isClip ? `clip of ${seconds.toFixed(3)} s` : toneName(node));
    const left = isClip && !node.loop ? (seconds - offset) / (node.playbackRate.value || 1) : Infinity;
    endAt(node, Math.max(when, node.context.currentTime) + (duration ?? left));
  };
  for (const prototype of [AudioScheduledSourceNode.prototype, AudioBufferSourceNode.prototype]) {
    wrap(
      prototype,
      "start",
      (original) =>
        function (when = 0, offset = 0, duration = undefined) {
          if (!isLive(this)) return original.call(this, when, offset, duration);
          if (endings.has(this)) throw wrongState("start", "cannot call start more than once");
          checkTimes("start", when, offset, duration);
          endings.set(this, 0);
          contexts.whenRunning(this.context, () => play(this, when, offset, duration));
        },
    );
  }
  wrap(
    AudioScheduledSourceNode.prototype,
    "stop",
    (original) =>
      function (when = 0) {
        if (!isLive(this)) return original.call(this, when);
        if (!endings.has(this)) throw wrongState("stop", "cannot call stop without calling start first");
        checkTimes("stop", when);
        contexts.whenRunning(this.context, () => endings.get(this) !== undefined && endAt(this, when));
      },
  );
  automateParameters(() => contexts.latestTime);
}

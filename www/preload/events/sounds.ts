// Notices sounds as they begin. Web Audio is kept silent and put on the virtual clock.
import { before, defineGetter, wrap } from "../native.ts";
import type { Clock } from "../time/clock.ts";
import type { Outbox } from "./outbox.ts";

const AUTOMATION = ["setValueAtTime", "linearRampToValueAtTime", "exponentialRampToValueAtTime", "setTargetAtTime"];

export function watchSounds(clock: Clock, outbox: Outbox): void {
  const sound = (name: string) => outbox.add({ type: "sound", name });
  watchWebAudio(clock, sound);
  before(HTMLMediaElement.prototype, "play", function () {
    outbox.notice("The app plays audio or video elements, which run in real time, so runs with one seed may differ.");
    const address = this.currentSrc || this.src;
    if (!this.muted) sound(/^(data|blob):|^$/.test(address) ? "media" : address.split(/[?#]/)[0].split("/").pop()!);
  });
  before(window.speechSynthesis, "speak", (utterance) => sound(`speech: ${String(utterance?.text).slice(0, 40)}`));
}

function watchWebAudio(clock: Clock, sound: (name: string) => void): void {
  const endings = new WeakMap<AudioNode, number>();
  const isLive = (node: AudioNode) => node.context instanceof AudioContext;
  const endAt = (node: AudioNode, seconds: number) => {
    clock.clearTimer(endings.get(node) ?? 0);
    const end = () => {
      endings.delete(node);
      node.dispatchEvent(new Event("ended"));
    };
    endings.set(node, seconds < Infinity ? clock.setTimer(end, seconds * 1000 - clock.now) : 0);
  };
  defineGetter(AudioContext.prototype, "currentTime", () => clock.now / 1000);
  for (const prototype of [AudioScheduledSourceNode.prototype, AudioBufferSourceNode.prototype]) {
    wrap(
      prototype,
      "start",
      (original) =>
        function (when = 0, offset = 0, duration = undefined) {
          if (!isLive(this)) return original.call(this, when, offset, duration);
          const isClip = this instanceof AudioBufferSourceNode;
          const seconds = isClip ? (this.buffer?.duration ?? 0) : Infinity;
          // Libraries play an empty clip to unlock audio.
          if (seconds > 0.002) sound(isClip ? `clip of ${seconds.toFixed(3)} s` : toneName(this));
          const left = isClip && !this.loop ? (seconds - offset) / (this.playbackRate.value || 1) : Infinity;
          endAt(this, Math.max(when, clock.now / 1000) + (duration ?? left));
        },
    );
  }
  wrap(
    AudioScheduledSourceNode.prototype,
    "stop",
    (original) =>
      function (when = 0) {
        if (!isLive(this)) original.call(this, when);
        else if (endings.has(this)) endAt(this, when);
      },
  );
  // Virtual times lie far ahead for the audio thread, which would keep every change that a listener's pose makes.
  for (const name of AUTOMATION) {
    wrap(
      AudioParam.prototype,
      name,
      () =>
        function () {
          return this;
        },
    );
  }
}

const toneName = (node: AudioNode) => (node instanceof OscillatorNode ? `${node.type} tone` : "tone");

// Notices sounds as they begin.
import { emulateWebAudio } from "../audio/index.ts";
import { before } from "../native.ts";
import type { Clock } from "../time/clock.ts";
import type { Outbox } from "./outbox.ts";

export function watchSounds(clock: Clock, outbox: Outbox): void {
  const sound = (name: string) => outbox.add({ type: "sound", name });
  emulateWebAudio(clock, sound);
  before(HTMLMediaElement.prototype, "play", function () {
    outbox.notice("The app plays audio or video elements, which run in real time, so runs with one seed may differ.");
    const address = this.currentSrc || this.src;
    if (!this.muted) sound(/^(data|blob):|^$/.test(address) ? "media" : address.split(/[?#]/)[0].split("/").pop()!);
  });
  before(window.speechSynthesis, "speak", (utterance) => sound(`speech: ${String(utterance?.text).slice(0, 40)}`));
}

// Connects the overlay, which the core draws, to the loop that it shows and paces.
import { Overlay, type Pacing } from "../../pkg/ghosthand.js";
import type { PageMessage } from "../../pkg/protocol.d.ts";
import type { Loop, Send } from "./loop.ts";
import { native } from "./native.ts";
import type { Pace } from "./time/pace.ts";

export const REFRESH_MILLISECONDS = 100;

/** What the overlay's buttons ask for. It can outlast a page load, and be handed the next one's pace. */
export class Remote implements Pacing {
  private pace: Pace | undefined;
  private paused = false;
  private stepping = false;

  constructor(public speed: number) {}

  control(pace: Pace): void {
    this.pace = pace;
    this.apply();
  }

  pause(paused: boolean): void {
    this.paused = paused;
    this.stepping = false;
    this.apply();
  }

  step(): void {
    this.paused = false;
    this.stepping = true;
    this.apply();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.apply();
  }

  /** An attempt is announced before its first frame, which is where a step ends. */
  overhear(message: PageMessage): void {
    const announces = message.type === "entries" && message.entries.some((entry) => entry.type === "attempt");
    if (this.stepping && announces) this.pause(true);
  }

  private apply(): void {
    if (this.pace) Object.assign(this.pace, { speed: this.speed, paused: this.paused });
  }
}

/** Starts a loop with the overlay on it. The overlay appears once the app is in VR, so that it covers no button. */
export function withOverlay(start: (send: Send) => Loop | undefined, send: Send): Loop | undefined {
  const remote = new Remote(Infinity);
  const loop = start((message) => {
    remote.overhear(message);
    send(message);
  });
  if (!loop) return undefined;
  remote.speed = loop.stage.pace.speed;
  remote.control(loop.stage.pace);
  let overlay: Overlay | undefined;
  native.setInterval(() => {
    if (!loop.episode) return;
    if (!overlay) (overlay = new Overlay()).watch(remote, remote.speed);
    overlay.update(loop.episode.progress());
  }, REFRESH_MILLISECONDS);
  return loop;
}

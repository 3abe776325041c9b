// The inputs of one episode, and what the three players have in common.
import type { Command } from "../../pkg/protocol.d.ts";
import type { Options, Send } from "../../www/preload/loop.ts";
import { native } from "../../www/preload/native.ts";

/** Numbers for each frame, laid out as the core gives them. */
const ROW = 37;

export interface Tape {
  /** Base64 of every frame's controls. */
  controls: string;
  /** By the frame that they come before. */
  commands: Record<number, Command[]>;
}

export interface Playback extends Options {
  tape: Tape;
  frames: number;
}

const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/** Collects each frame's controls with no allocation, which would be counted against ghosthand. */
export class Reel {
  frames = 0;
  private values = new Float32Array(4096 * ROW);

  add(row: Float32Array): void {
    if (this.frames * ROW === this.values.length) {
      const longer = new Float32Array(2 * this.values.length);
      longer.set(this.values);
      this.values = longer;
    }
    this.values.set(row, this.frames++ * ROW);
  }

  /** Gives `Tape.controls`, and frees the memory before that is measured. */
  take(): string {
    const { buffer } = this.values;
    this.values = new Float32Array();
    const textOf = (frame: number) => String.fromCharCode(...new Uint8Array(buffer, frame * ROW * 4, ROW * 4));
    return btoa(Array.from({ length: this.frames }, (_, frame) => textOf(frame)).join(""));
  }
}

export function decode({ tape, frames }: Playback): Float32Array[] {
  const all = new Float32Array(bytesOf(tape.controls.slice(0, frames * ROW * 8)).buffer);
  return Array.from({ length: frames }, (_, frame) => all.subarray(frame * ROW, (frame + 1) * ROW));
}

/** Leaves the result where the bench reads it. */
export function publish(result: object): void {
  Object.assign(globalThis, { benchResult: result });
}

/** Speaks to the driver as an episode does. */
export class Stopwatch {
  private started = 0;
  private frames = 0;

  constructor(private readonly send: Send) {
    native.setInterval(() => send({ type: "alive", frames: this.frames }), 250);
  }

  entered(): void {
    this.send({ type: "entries", entries: [{ type: "entered", page: {} }] });
  }

  start(): void {
    this.started = native.now();
  }

  /** The driver gives up on a page whose count of frames stands still. */
  countFrame(): void {
    this.frames++;
  }

  stop(): void {
    publish({ frames: this.frames, seconds: (native.now() - this.started) / 1000 });
    this.send({ type: "entries", entries: [{ type: "ended", at: 0, ending: "finished" }] });
  }
}

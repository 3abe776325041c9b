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

export const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

export const encode = (rows: Float32Array[]): string =>
  btoa(rows.map((row) => String.fromCharCode(...new Uint8Array(row.buffer))).join(""));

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

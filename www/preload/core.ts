import type { Introductions, Look, PageEvent, PageFacts } from "../../pkg/protocol.d.ts";
import type { Triangles } from "./scene/adapter.ts";

/** Bits of what `Episode.step` returns. */
export const WAITING = { entries: 1, commands: 2, over: 4 };

/** The wasm core's side of one episode. */
export interface Episode {
  introduce(introductions: Introductions): void;
  notify(event: PageEvent): void;
  step(view: Float32Array, states: Uint32Array, poses: Float32Array): number;
  writeControls(into: Float32Array): void;
  /** JSON of `Entry[]`. */
  takeEntries(): string;
  /** JSON of `Command[]`. */
  takeCommands(): string;
  /** JSON of `Progress`. */
  progress(): string;
}

/** What the loop needs of the wasm. */
export interface Core {
  Episode: new (
    brief: string,
    facts: PageFacts,
    triangles: (geometry: number) => Triangles | undefined,
    looks: (handle: number) => Look,
  ) => Episode;
  initialControls(): Float32Array;
}

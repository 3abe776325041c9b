// (c) The product's own loop and core, timed, with each frame's inputs written down.
import * as bindings from "../../pkg/ghosthand.js";

import { type Core, WAITING } from "../../www/preload/core.ts";
import { loadCore } from "../../www/preload/index.ts";
import { type Options, type Send, play } from "../../www/preload/loop.ts";
import { native } from "../../www/preload/native.ts";
import { Reel, type Tape, publish } from "./tape.ts";

async function loadTimedCore(): Promise<Core> {
  await loadCore();
  // Once it is loaded, this only gives its exports.
  const { memory } = await bindings.default();

  class Episode extends bindings.Episode {
    private readonly reel = new Reel();
    private readonly commands: Tape["commands"] = {};
    private readonly started = native.now();

    override writeControls(into: Float32Array): void {
      super.writeControls(into);
      this.reel.add(into);
    }

    override takeCommands(): string {
      const text = super.takeCommands();
      this.commands[this.reel.frames] = JSON.parse(text);
      return text;
    }

    override step(view: Float32Array, states: Uint32Array, poses: Float32Array): number {
      const waiting = super.step(view, states, poses);
      if (waiting & WAITING.over) {
        const seconds = (native.now() - this.started) / 1000;
        const tape: Tape = { controls: this.reel.take(), commands: this.commands };
        publish({ seconds, frames: this.reel.frames, tape, coreBytes: memory.buffer.byteLength });
        
      }
      return waiting;
    }
  }
  return { Episode, initialControls: bindings.initialControls };
}

export const start = (options: Options, send: Send) => play(options, send, loadTimedCore);

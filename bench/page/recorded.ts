// (c) The product's own loop and core, timed, with each frame's inputs written down.
import * as bindings from "../../pkg/ghosthand.js";
import wasm from "../../pkg/ghosthand_bg.wasm";
import { type Core, WAITING } from "../../www/preload/core.ts";
import { type Options, type Send, play } from "../../www/preload/loop.ts";
import { native } from "../../www/preload/native.ts";
import { type Tape, bytesOf, encode, publish } from "./tape.ts";

async function loadCore(): Promise<Core> {
  const { memory } = bindings.initSync({ module: await WebAssembly.compile(bytesOf(wasm as unknown as string)) });

  class Episode extends bindings.Episode {
    private rows: Float32Array[] = [];
    private readonly commands: Tape["commands"] = {};
    private readonly started = native.now();

    override controls(): Float32Array {
      const row = super.controls();
      this.rows.push(row);
      return row;
    }

    override takeCommands(): string {
      const text = super.takeCommands();
      this.commands[this.rows.length] = JSON.parse(text);
      return text;
    }

    override step(view: Float32Array, states: Uint32Array, poses: Float32Array): number {
      const waiting = super.step(view, states, poses);
      if (waiting & WAITING.over) {
        const seconds = (native.now() - this.started) / 1000;
        const tape: Tape = { controls: encode(this.rows), commands: this.commands };
        publish({ seconds, frames: this.rows.length, tape, coreBytes: memory.buffer.byteLength });
        this.rows = [];
      }
      return waiting;
    }
  }
  return { Episode, initialControls: bindings.initialControls };
}

export const start = (options: Options, send: Send) => play(options, send, loadCore);

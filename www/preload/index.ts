// The script that the driver runs in every frame, before the page's own.
import * as bindings from "../../pkg/ghosthand.js";
import gzipped from "../../pkg/ghosthand_bg.wasm";
import type { Core } from "./core.ts";
import { type Loop, type Options, type Send, play } from "./loop.ts";
import { withOverlay } from "./overlay.ts";
import { playScripted } from "./scripted.ts";

export async function loadCore(): Promise<Core> {
  const bytes = new Response(gzipped as unknown as BufferSource).body!.pipeThrough(new DecompressionStream("gzip"));
  const response = new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
  bindings.initSync({ module: await WebAssembly.compileStreaming(response) });
  return bindings;
}

/** Runs one episode. It ends with an `ended` entry or an `unable` message. */
export function start(options: Options, send: Send): Loop | undefined {
  if (options.scripted) return playScripted(options, send, loadCore);
  return options.headed ? withOverlay((heard) => play(options, heard, loadCore), send) : play(options, send, loadCore);
}

// (b) The app on the virtual clock and the emulator, with no observer, core or journal.
import { Engines } from "../../www/preload/adapters/index.ts";
import { Entrance } from "../../www/preload/entering/entrance.ts";
import { joinFamily } from "../../www/preload/entering/family.ts";
import { MOST_STARTING_FRAMES, type Send, THOROUGH_FRAMES, WARM_UP_FRAMES } from "../../www/preload/loop.ts";
import { Stage } from "../../www/preload/stage.ts";
import { type Routine, pump } from "../../www/preload/time/pump.ts";
import { type Playback, Stopwatch, decode } from "./tape.ts";

function* run(stage: Stage, engines: Engines, playback: Playback, stopwatch: Stopwatch): Routine {
  const search = new Entrance(stage, undefined, undefined).enter();
  for (;;) {
    const { done, value } = search.next();
    if (done && value) throw new Error(`${value.cause}: ${value.details.join(" ")}`);
    if (done) break;
    yield value;
    if (!value) yield* stage.frame();
  }
  engines.attachLate();
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) yield* stage.frame();
  for (let frame = 0; frame < MOST_STARTING_FRAMES && engines.isStarting; frame++) yield* stage.frame();
  // Babylon is spared only once it has been found.
  engines.findAdapter();
  engines.tap.remove();
  stopwatch.entered();
  const rows = decode(playback);
  stopwatch.start();
  for (const [frame, controls] of rows.entries()) {
    for (const command of playback.tape.commands[frame] ?? [])
      if (command.type === "use") stage.emulator.use(command.sources);
    stage.emulator.controls = controls;
    yield* stage.frame();
    stopwatch.countFrame();
  }
  stopwatch.stop();
}

export function start(playback: Playback, send: Send): void {
  if (window !== window.top) return;
  const stage = new Stage({ ...playback.assignment, headed: false, realTime: false }, joinFamily()!);
  // These spare the engine the work of drawing. Without them this would not be the limit.
  const engines = new Engines(stage.drawing, () => stage.drawing.isNeeded || stage.clock.frame % THOROUGH_FRAMES === 0);
  const fail = (error: unknown) => send({ type: "unable", cause: "internal", details: [String(error)] });
  pump(run(stage, engines, playback, new Stopwatch(send)), fail);
}

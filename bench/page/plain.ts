// (a) What a hand-written test does: IWER as it is published, on the browser's own clock, with every frame drawn.
import { XRDevice, metaQuest2 } from "iwer";
import { findButtons, press } from "../../www/preload/entering/buttons.ts";
import { watchListeners } from "../../www/preload/events/listeners.ts";
import type { Send } from "../../www/preload/loop.ts";
import { sleep } from "../../www/preload/native.ts";
import { type Playback, Stopwatch, decode } from "./tape.ts";

const HANDS = [
  { side: "left", at: 7, buttons: ["trigger", "squeeze", "x-button", "y-button", "thumbstick"] },
  { side: "right", at: 22, buttons: ["trigger", "squeeze", "a-button", "b-button", "thumbstick"] },
] as const;

function place(thing: Pick<XRDevice, "position" | "quaternion">, [x, y, z, i, j, k, w]: Float32Array): void {
  thing.position.set(x, y, z);
  thing.quaternion.set(i, j, k, w);
}

function apply(device: XRDevice, controls: Float32Array): void {
  place(device, controls);
  for (const { side, at, buttons } of HANDS) {
    const [controller, row] = [device.controllers[side]!, controls.subarray(at)];
    place(controller, row);
    buttons.forEach((button, index) => controller.updateButtonValue(button, row[7 + index]));
    controller.updateAxes("thumbstick", row[12], row[13]);
  }
}

async function enter(device: XRDevice): Promise<void> {
  while (!device.activeSession) {
    const [button] = document.readyState === "complete" ? findButtons() : [];
    if (device.sessionOffered) device.grantOfferedSession();
    else if (button) press(button.element);
    for (let looks = button ? 20 : 1; looks > 0 && !device.activeSession; looks--) await sleep(25);
  }
}

async function run(device: XRDevice, playback: Playback, stopwatch: Stopwatch): Promise<void> {
  await enter(device);
  await new Promise((drawn) => device.activeSession!.requestAnimationFrame(drawn));
  // PlayCanvas cancels its handle in the window as well as the session. If we went on taking the session's handles,
  // they would catch up with the window's, and it would cancel IWER's own loop.
  const frame = () => new Promise((drawn) => requestAnimationFrame(drawn));
  stopwatch.entered();
  const rows = decode(playback);
  stopwatch.start();
  for (const controls of rows) {
    apply(device, controls);
    await frame();
    stopwatch.countFrame();
  }
  stopwatch.stop();
}

export function start(playback: Playback, send: Send): void {
  if (window !== window.top) return;
  watchListeners();
  const device = new XRDevice(metaQuest2);
  device.installRuntime({ forceInstall: true });
  const fail = (error: unknown) => send({ type: "unable", cause: "internal", details: [String(error)] });
  run(device, playback, new Stopwatch(send)).catch(fail);
}

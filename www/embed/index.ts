// The script-tag mode. The same script has three parts to play, depending on where it finds itself.
import { Overlay } from "../../pkg/ghosthand.js";
import { loadCore } from "../preload/index.ts";
import { play } from "../preload/loop.ts";
import { runCampaign } from "./campaign.ts";
import { seatOf } from "./frame.ts";
import { addressToStart, isStarted } from "./settings.ts";
import { copyLocalStorage } from "./storage.ts";

const script = document.currentScript;
// The clock and the emulator must be in place before any of the app runs.
const isEarly =
  script instanceof HTMLScriptElement && document.readyState === "loading" && !script.async && !script.defer;
const seat = seatOf(window);

async function showOverlay(): Promise<Overlay> {
  await loadCore();
  return new Overlay();
}

function offerToStart(overlay: Overlay): void {
  if (!isEarly) {
    return overlay.say("bad", "The script came too late", [
      "Put its tag first in the page’s head, without async, defer or type=module.",
    ]);
  }
  overlay.say("", "Test this page in VR", ["It is played on an emulated headset, here in your browser."]);
  overlay.offer("Start", () => {
    overlay.say("", "Loading", []);
    // The browser may keep this page as it now is, and show it again on Back.
    addEventListener("pageshow", ({ persisted }) => persisted && offerToStart(overlay));
    location.assign(addressToStart());
  });
}

if (seat && isEarly) {
  // In the frame of an episode.
  copyLocalStorage();
  const loop = play({ assignment: seat.assignment, headed: true, realTime: false, root: window }, seat.send, loadCore);
  if (loop) seat.take(loop);
} else if (isEarly && isStarted()) {
  // In the page that holds those frames. Its own copy of the app would only compete with them, so the rest of
  // its markup is turned into text. After `window.stop()` in the head, Chrome would never paint.
  document.write("<body><plaintext hidden>");
  void showOverlay().then((overlay) => runCampaign(overlay, script));
} else if (!seat) {
  // In the app as usual.
  void showOverlay().then(offerToStart);
}

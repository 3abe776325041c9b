// Finding the way into VR, and saying why there is none.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.mjs";
import { ENTER_BUTTON, rawPage, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());

/** Runs in the page. */
function* summary(page) {
  yield;
  return {
    mode: page.facts.mode,
    pressed: app.log.filter((line) => !line.startsWith("+")),
    exceptions: page.eventsOf("exception"),
  };
}

const logging = (name, rest = "") => `onclick="app.log.push('${name}'); ${rest}"`;

const PAGES = {
  "a button with only a class and a listener": {
    body: `<div class="enterVrIcon" style="height: 40px"></div><script>document.querySelector("div").addEventListener("pointerup", () => app.enter())</script>`,
  },
  "a button in a shadow root": {
    body: `<div></div><script>document.querySelector("div").attachShadow({ mode: "open" }).innerHTML = '${ENTER_BUTTON}'</script>`,
  },
  "a button under a start screen": {
    body: `${ENTER_BUTTON}<div style="position: fixed; inset: 0"><button ${logging("play", "this.parentNode.remove()")}>Play</button></div>`,
    pressed: ["play"],
  },
  "a game mode that is asked for after the VR button": {
    body: `<button ${logging("VR", "modes.hidden = false; this.remove()")}>Enter VR</button><div id="modes" hidden>${'<button onclick="app.enter()">Easy</button>'.repeat(5)}</div>`,
    pressed: ["VR"],
  },
  "a start screen that takes a click anywhere": {
    body: `<script>addEventListener("click", () => (document.body.innerHTML = '${ENTER_BUTTON}'), { once: true })</script>`,
  },
  "a button that comes after a splash screen": {
    body: `<script>setTimeout(() => (document.body.innerHTML = '${ENTER_BUTTON}'), 5000)</script>`,
  },
  "a late button, past others that load the page again": {
    body: `<button onclick="location.reload()">Again</button><a href="#" onclick="this.href = '?hand=left'">Left</a><script>setTimeout(() => (document.body.innerHTML = '${ENTER_BUTTON}'), 5000)</script>`,
  },
  "a start screen in another language": {
    body: `${"<button>説明</button>".repeat(4)}<button onclick="app.enter()">ゲーム開始</button>`,
  },
  "a button that throws until the app is ready": {
    body: `<button onclick="ready(); app.enter()">Enter VR</button><script>setTimeout(() => (window.ready = () => {}), 1000)</script>`,
  },
  "VR rather than AR, and nothing that looks risky": {
    body: `<button ${logging("AR")}>Start AR</button><button ${logging("delete")}>Delete VR world</button><a href="/away">VR news</a>${ENTER_BUTTON}`,
  },
  "AR where there is no VR": {
    body: `<button onclick="app.enter('immersive-ar')">View in AR</button>`,
    mode: "immersive-ar",
  },
  "an offered session": {
    body: `<script>navigator.xr.offerSession("immersive-vr", { requiredFeatures: ["local-floor"] }).then((session) => app.begin(session))</script>`,
  },
  "a page with an inline session": {
    body: `${ENTER_BUTTON}<script>navigator.xr.requestSession("inline")</script>`,
  },
  "the button that --enter names": {
    body: `<button ${logging("decoy")}>Enter VR</button><span id="door" onclick="app.enter()">?</span>`,
    enter: "#door",
  },
  "an app in an iframe": {
    body: `<iframe src="inner.html"></iframe>`,
    files: { "inner.html": rawPage(`${ENTER_BUTTON}<script>navigator.xr.isSessionSupported("immersive-vr")</script>`) },
  },
};

for (const [title, { body, files, enter, mode = "immersive-vr", pressed = [] }] of Object.entries(PAGES)) {
  test(`enters by ${title}`, async (t) => {
    assert.deepEqual(await browser.play(await serveRaw(t, body, files), summary, { enter }), {
      mode,
      pressed,
      exceptions: [],
    });
  });
}

test("a page with no way in is given up, with what was tried and thrown", async (t) => {
  const { unable } = await browser.attempt(
    await serveRaw(t, '<button id="go" onclick="begin()">Start</button>'),
    summary,
  );
  assert.equal(unable.cause, "no-vr");
  assert.deepEqual(unable.details, [
    'Tried <button#go> "Start"',
    "The page threw ReferenceError: begin is not defined",
  ]);
});

test("a selector that is none is refused", async (t) => {
  const { unable } = await browser.attempt(await serveRaw(t), summary, { enter: "##" });
  assert.deepEqual(unable, { type: "unable", cause: "no-such-button", details: ["## is not a CSS selector."] });
});

test("a required feature that the emulator lacks is named", async (t) => {
  const body = `<button onclick="app.enter('immersive-vr', { requiredFeatures: ['camera-access'] })">VR</button>`;
  const { unable } = await browser.attempt(await serveRaw(t, body), summary);
  assert.equal(unable.cause, "session-failed");
  assert.match(unable.details[0], /lacks the feature "camera-access"/);
});

test("a page that is still downloading at its limit says what it waits for", async (t) => {
  const url = await serveRaw(t, '<script>fetch("world.glb")</script>', {}, (request) => request.url === "/world.glb");
  const { unable } = await browser.attempt(url, summary, { loadTimeout: 1 });
  assert.deepEqual(unable, {
    type: "unable",
    cause: "still-loading",
    details: [`After 1 s it was still waiting for ${url}world.glb.`],
  });
});

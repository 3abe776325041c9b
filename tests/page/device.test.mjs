// Where the emulated headset and its browser behave as a real one does, and IWER or a virtual clock would not.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.mjs";
import { rounded, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());
const url = await serveRaw({ after });
const ar = await serveRaw(
  { after },
  `<button onclick="app.enter('immersive-ar', {
     optionalFeatures: ['hit-test', 'plane-detection', 'mesh-detection', 'anchors', 'dom-overlay'],
     domOverlay: { root: menu },
   })">Start AR</button>
   <div id="menu"><button style="position: fixed; inset: 40%" onclick="app.log.push('undo')">Undo</button></div>`,
);

test("an AR session has a room for hit tests, planes, meshes and anchors", async () => {
  const seen = await browser.play(ar, function* (page) {
    const [{ session }, got] = [app, {}];
    const placeOf = (pose) => [...pose.transform.matrix.slice(12, 15)];
    session
      .requestReferenceSpace("viewer")
      .then(async (space) => (got.gaze = await session.requestHitTestSource({ space })));
    session
      .requestHitTestSourceForTransientInput({ profile: "generic-touchscreen" })
      .then((source) => (got.touch = source));
    page.place("head", [0, 1.5, 0], [-Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8)]);
    yield* page.frames(4);
    const seen = {};
    app.onFrame = (frame) => {
      const [hit] = frame.getHitTestResults(got.gaze);
      got.asked ??= hit.createAnchor().then((anchor) => (got.anchor = anchor));
      seen.hit = placeOf(hit.getPose(app.space));
      seen.anchor = got.anchor && placeOf(frame.getPose(got.anchor.anchorSpace, app.space));
      seen.touches = frame.getHitTestResultsForTransientInput(got.touch).length;
      seen.planes = [...frame.detectedPlanes].map(({ semanticLabel }) => semanticLabel);
      seen.meshes = frame.detectedMeshes.size;
    };
    yield* page.frames(5);
    return { ...seen, thrown: page.eventsOf("exception") };
  });
  assert.deepEqual(seen.thrown, []);
  assert.deepEqual([rounded(seen.hit), rounded(seen.anchor), seen.touches], [[0, 0, -1.5], [0, 0, -1.5], 0]);
  assert.deepEqual([seen.planes, seen.meshes], [["floor", "table", "wall", "wall", "wall", "wall"], 2]);
});

test("a button of the DOM overlay is an object that the ray presses", async () => {
  const log = await browser.play(ar, function* (page) {
    yield* page.frames(3);
    const [x, y] = page.nodes.findLast(({ geometry }) => geometry).position;
    page.place("right", [x, y, 0.1]);
    for (const value of [0, 1, 0]) {
      page.set("right", "trigger", value);
      yield* page.frames(2);
    }
    return app.log;
  });
  assert.ok(log.includes("undo"), log.join());
});

test("the kind of session can be chosen", async (t) => {
  const both = await serveRaw(
    t,
    `<button onclick="app.enter()">Enter VR</button><button onclick="app.enter('immersive-ar')">Enter AR</button>`,
  );
  const mode = (session) =>
    browser.play(
      both,
      function* (page) {
        yield;
        return page.facts.mode;
      },
      { session },
    );
  assert.deepEqual([await mode(undefined), await mode("ar")], ["immersive-vr", "immersive-ar"]);
});

test("a session is refused without a press", async (t) => {
  const eager = await serveRaw(
    t,
    `<script>app.enter().catch((error) => (app.refusal = error.name))</script><button onclick="app.enter()">Enter VR</button>`,
  );
  assert.equal(
    await browser.play(eager, function* () {
      yield;
      return app.refusal;
    }),
    "SecurityError",
  );
});

test("a layer has a framebuffer of its own", async () => {
  const seen = await browser.play(url, function* () {
    yield;
    const { framebuffer } = app.session.renderState.baseLayer;
    return [framebuffer instanceof WebGLFramebuffer, app.gl.getParameter(app.gl.FRAMEBUFFER_BINDING) === framebuffer];
  });
  assert.deepEqual(seen, [true, true]);
});

test("the left controller has a menu button, and a hand has more buttons than its pinch", async (t) => {
  const hands = await serveRaw(
    t,
    `<button onclick="app.enter('immersive-vr', { optionalFeatures: ['hand-tracking'] })">VR</button>`,
  );
  const counts = (sources) =>
    browser.play(
      hands,
      function* () {
        yield;
        return ["left", "right"].map((side) => app.source(side).gamepad.buttons.length);
      },
      { sources },
    );
  const [[left, right], [hand]] = [await counts("controllers"), await counts("hands")];
  assert.ok(left > right && hand > 4, `${left}, ${right}, ${hand}`);
});

test("every way of asking gives one date, and a cookie that lives for an hour is kept", async () => {
  const seen = await browser.play(url, function* () {
    yield;
    document.cookie = `token=1; expires=${new Date(Date.now() + 3_600_000).toUTCString()}`;
    document.cookie = `old=1; expires=${new Date(Date.now() - 3_600_000).toUTCString()}`;
    const format = new Intl.DateTimeFormat("en", { dateStyle: "full" });
    const instant = window.Temporal?.Now.instant().epochMilliseconds ?? Date.now();
    return [document.cookie, format.format() === format.format(new Date()), instant - Date.now()];
  });
  assert.deepEqual(seen, ["token=1", true, 0]);
});

test("Web Audio throws as it does in a browser, is silent while suspended, and reads a volume back", async () => {
  const seen = await browser.play(url, function* (page) {
    const context = new AudioContext();
    const [tone, { gain }] = [context.createOscillator(), context.createGain()];
    const seen = {};
    context.suspend();
    yield* page.frames(2);
    tone.start();
    try {
      tone.start();
    } catch (error) {
      seen.again = error.name;
    }
    yield* page.frames(2);
    seen.heard = [page.eventsOf("sound").length];
    context.resume();
    yield* page.frames(2);
    seen.heard.push(page.eventsOf("sound").length);
    gain.setValueAtTime(1, context.currentTime).linearRampToValueAtTime(0, context.currentTime + 1);
    yield* page.frames(30);
    return { ...seen, volume: gain.value };
  });
  assert.deepEqual([seen.again, seen.heard, rounded([seen.volume])], ["InvalidStateError", [0, 1], [0.5]]);
});

// Exceptions, dialogs and pictures.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { lineIn } from "../support/site.mjs";
import { openBrowser } from "./support/browser.mjs";
import { ENTER_BUTTON, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());

const TROUBLE = `const fail = (where) => { throw new RangeError(where); };
app.trouble = {
  frame: () => app.session.requestAnimationFrame(() => fail("frame")),
  timer: () => setTimeout(() => fail("timer")),
  animation: () => requestAnimationFrame(() => fail("animation")),
  listener: () => app.session.addEventListener("selectstart", () => fail("listener")),
  rejection: () => setTimeout(async () => fail("rejection")),
  misuse: () => app.session.addEventListener("selectstart", ({ frame }) => frame.getViewerPose(app.space)),
  unsupported: () => app.session.requestReferenceSpace("bounded-floor"),
  twice: () => navigator.xr.requestSession("immersive-vr"),
  always: () => (app.onFrame = () => fail("always")),
  logged: () => console.error(new Error("logged")),
  handled: () => setTimeout(() => Promise.reject(new Error("handled")).catch(() => {})),
  refused: () => fetch("https://refused.invalid/model.glb?key=secret"),
  missing: () => fetch("/missing.json").then((response) => response.json()).then((model) => model.scene.children),
  knockOn: () => fetch("/missing.glb").then(() => (app.onFrame = () => app.model.rotate())),
  image: () => Object.assign(new Image(), { onerror: () => fail("image"), src: "/missing.png" }),
};`;
const url = await serveRaw({ after }, `${ENTER_BUTTON}<script src="trouble.js"></script>`, { "trouble.js": TROUBLE });

/** Runs in the page: the events that each kind of trouble brings within a few frames. */
function* makeTrouble(page, { kinds, frames = 10 }) {
  const seen = {};
  for (const kind of kinds) {
    page.events.length = 0;
    app.trouble[kind]();
    page.set("right", "trigger", Number(kind === "listener" || kind === "misuse"));
    yield* page.frames(frames);
    seen[kind] = [...page.events];
  }
  return { seen, appRan: page.appRan };
}

test("an exception is reported once wherever it is thrown, with the app's frames only", async () => {
  const kinds = ["frame", "timer", "animation", "listener", "rejection"];
  const { seen, appRan } = await browser.play(url, makeTrouble, { parameter: { kinds } });
  for (const kind of kinds) {
    assert.deepEqual(
      seen[kind].map(({ type, message }) => [type, message]),
      [["exception", `RangeError: ${kind}`]],
    );
    for (const line of seen[kind][0].stack.split("\n")) assert.match(line, /trouble\.js:\d+:\d+/);
  }
  assert.ok(appRan);
});

test("what the emulator throws at a listener keeps its message and the app's line", async () => {
  const { seen } = await browser.play(url, makeTrouble, { parameter: { kinds: ["misuse"] } });
  assert.match(seen.misuse[0].message, /^InvalidStateError: getViewerPose needs/);
  assert.match(seen.misuse[0].stack, /^\s*at .*trouble\.js:\d+:\d+/);
});

test("a promise that the emulator rejects names the app's call", async () => {
  const kinds = ["unsupported", "twice"];
  const { seen } = await browser.play(url, makeTrouble, { parameter: { kinds } });
  for (const kind of kinds)
    assert.match(seen[kind][0].stack, new RegExp(`^.*trouble\\.js:${lineIn(TROUBLE, `${kind}:`)}:`));
});

test("an exception in every frame is passed on three times a second", async () => {
  const { seen } = await browser.play(url, makeTrouble, { parameter: { kinds: ["always"], frames: 60 } });
  assert.equal(seen.always.length, 3);
});

test("logged errors, handled rejections and the results of failed requests are no exceptions", async () => {
  const kinds = ["logged", "handled", "refused", "missing", "image", "timer"];
  const { seen } = await browser.play(url, makeTrouble, { parameter: { kinds } });
  const blamed = kinds.filter((kind) => seen[kind].some(({ type }) => type === "exception"));
  assert.deepEqual(blamed, ["timer"]);
  assert.match(seen.refused[0].text, /^Not counted, since a request failed/);
  assert.match(seen.image[0].text, /^Not counted, since it came right after a failed request/);
});

test("a failed request's exception is still excused when it comes again later", async () => {
  const seen = await browser.play(url, function* (page) {
    app.trouble.knockOn();
    yield* page.frames(60);
    return page.events.map(({ type }) => type);
  });
  assert.deepEqual(seen, ["session-started", "notice"]);
});

test("an exception while the page loads is kept, unless a script is missing", async (t) => {
  function* firstEvents(page) {
    yield;
    return page.events.map(({ type }) => type);
  }
  const throwing = `${ENTER_BUTTON}<script>library.start()</script>`;
  assert.deepEqual(await browser.play(await serveRaw(t, throwing), firstEvents), ["exception", "session-started"]);
  const bereft = await serveRaw(t, `<script src="https://refused.invalid/library.js"></script>${throwing}`);
  assert.deepEqual(await browser.play(bereft, firstEvents), ["notice", "session-started"]);
});

test("dialogs are answered at once, with a notice", async () => {
  const seen = await browser.play(url, function* (page) {
    const answers = [alert("Hello"), confirm("Sure?"), prompt("Name?", "Ada")];
    yield;
    return { answers, notices: page.eventsOf("notice").map(({ text }) => text.split(": ").pop()) };
  });
  assert.deepEqual(seen, { answers: [null, true, "Ada"], notices: ["Hello", "Sure?", "Name?"] });
});

/** Runs in the page: the picture's data, and the colour at its centre. */
function* takePicture(page) {
  yield* page.command("picture");
  const [{ data }] = page.eventsOf("picture");
  if (!data) return { data };
  const image = Object.assign(new Image(), { src: data });
  yield;
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage(image, 0, 0, 1, 1);
  return { data, colour: [...context.getImageData(0, 0, 1, 1).data].map((value) => Math.round(value / 128)) };
}

test("a picture shows what the app draws, where pictures are allowed", async () => {
  const { data, colour } = await browser.play(url, takePicture, { pictures: true });
  assert.match(data, /^data:image\/jpeg;base64,/);
  assert.deepEqual(colour, [2, 1, 0, 2]);
  assert.deepEqual(await browser.play(url, takePicture), { data: "" });
});

test("nothing is drawn, except in real time and in textures that the app reads back", async () => {
  function* readBack() {
    const { gl } = app;
    const red = () => {
      const pixel = new Uint8Array(4);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return pixel[0];
    };
    yield;
    const screen = red();
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, 1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, buffer);
    return [screen, red()];
  }
  assert.deepEqual(await browser.play(url, readBack), [0, 255]);
  assert.deepEqual(await browser.play(url, readBack, { realTime: true }), [255, 255]);
});

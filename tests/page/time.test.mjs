// Virtual time, and what it waits for.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openBrowser } from "./support/browser.mjs";
import { ENTER_BUTTON, rounded, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());
const url = await serveRaw({ after });

test("every clock advances by a sixtieth of a second a frame", async () => {
  const elapsed = await browser.play(url, function* (page) {
    let sessionTime, windowTime;
    const animate = (time) => requestAnimationFrame(animate) && (windowTime = time);
    animate();
    app.onFrame = (_, time) => (sessionTime = time);
    const read = () => [
      performance.now(),
      Date.now(),
      +new Date(),
      new Event("now").timeStamp,
      sessionTime,
      windowTime,
    ];
    yield;
    const start = read();
    yield* page.frames(600);
    return read().map((time, index) => time - start[index]);
  });
  for (const time of elapsed) assert.ok(Math.abs(time - 10_000) <= 1, `${elapsed}`);
});

test("timers fire at their own times, each followed by its promises and messages", async () => {
  const log = await browser.play(url, function* (page) {
    const log = [];
    const start = performance.now();
    const note = (name) => log.push(`${name} ${Math.round(performance.now() - start)}`);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => note("message");
    setTimeout(note, 6, "second");
    setTimeout(async () => {
      port2.postMessage(null);
      for (let hop = 0; hop < 500; hop++) await null;
      note("first");
    }, 5);
    clearTimeout(setTimeout(note, 7, "cleared"));
    const interval = setInterval(() => note("interval") > 5 && clearInterval(interval), 40);
    requestIdleCallback(() => note("idle"));
    yield* page.frames(30);
    return log;
  });
  assert.deepEqual(log, ["first 5", "message 5", "second 6", "idle 10", "interval 40", "interval 80"]);
});

test("time passes code that never rests", async () => {
  const counts = await browser.play(url, function* (page) {
    const counts = [0, 0, 0];
    const again = () => ++counts[0] && setTimeout(again);
    again();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => ++counts[1] && port2.postMessage(0);
    port2.postMessage(0);
    app.onFrame = () => {
      for (const start = performance.now(); performance.now() - start < 2;);
      counts[2]++;
    };
    yield* page.frames(20);
    return counts;
  });
  assert.ok(counts[0] > 20 && counts[1] > 20);
  assert.equal(counts[2], 20);
});

const LOADER = `
  const note = (name) => app.log.push([name, performance.now(), Math.random()]);
  const loadAll = () => Promise.all([
    fetch("/slow/a.json").then((response) => response.json()).then(() => note("fetch")),
    fetch("/slow/b.json").then((response) => response.body.getReader().read()).then(() => note("stream")),
    new Promise((onload) => { const xhr = Object.assign(new XMLHttpRequest(), { onload }); xhr.open("GET", "/slow/c.json"); xhr.send(); }).then(() => note("xhr")),
    new Promise((onload) => Object.assign(new Image(), { onload, src: "/slow/d.svg?" + app.frames })).then(() => note("image")),
    WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(() => note("wasm")),
  ]);
  loadAll().then(() => document.body.insertAdjacentHTML("beforeend", '${ENTER_BUTTON}'));`;

test("one seed gives one run, however the loads are timed", async (t) => {
  const run = async (delays, seed) => {
    const slowly = async (request, response) => {
      const [, letter, type] = request.url.match(/^\/slow\/(\w)\.(\w+)/) ?? [];
      if (!letter) return false;
      await sleep(delays["abcd".indexOf(letter)]);
      const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';
      response
        .setHeader("content-type", type === "svg" ? "image/svg+xml" : "application/json")
        .end(type === "svg" ? svg : "{}");
      return true;
    };
    function* loadAgain(page) {
      app.log.push(["in VR", Date.now(), Math.random()]);
      window.eval("loadAll()");
      yield* page.frames(2);
      return app.log.filter(Array.isArray);
    }
    return browser.play(await serveRaw(t, `<script>${LOADER}</script>`, {}, slowly), loadAgain, { seed });
  };
  const first = await run([0, 60, 120, 180], 7);
  assert.equal(first.length, 11);
  assert.deepEqual(await run([180, 120, 60, 0], 7), first);
  assert.notDeepEqual(await run([0, 0, 0, 0], 8), first);
});

test("time stands still for a script that the app adds, and for a worker's answer", async (t) => {
  const page = await serveRaw(
    t,
    ENTER_BUTTON,
    { "late.js": "app.log.push('script')", "echo.js": "onmessage = () => postMessage(1)" },
    (request) => sleep(/late|echo/.test(request.url) ? 150 : 0),
  );
  const seen = await browser.play(page, function* (page) {
    document.head.append(Object.assign(document.createElement("script"), { src: "late.js" }));
    Object.assign(new Worker("echo.js"), { onmessage: () => app.log.push("worker") }).postMessage(1);
    yield* page.frames(2);
    return { log: app.log.slice(2).sort(), notices: page.eventsOf("notice") };
  });
  assert.deepEqual(seen.log, ["script", "worker"]);
  assert.match(seen.notices[0].text, /uses a worker/);
});

test("a request that never ends holds time only once, and is named without its query", async (t) => {
  const page = await serveRaw(t, ENTER_BUTTON, {}, (request) => request.url.startsWith("/poll"));
  const notices = await browser.play(page, function* (page) {
    for (let poll = 0; poll < 20; poll++) {
      if (poll % 5 === 0) fetch(`/poll?token=secret${poll}`);
      yield;
    }
    return page.eventsOf("notice");
  });
  assert.equal(notices.length, 1);
  assert.match(notices[0].text, /without waiting for http:\/\/localhost:\d+\/poll, so/);
});

test("a sound ends in virtual time", async () => {
  const seen = await browser.play(url, function* (page) {
    const context = new AudioContext();
    const source = new AudioBufferSourceNode(context, { buffer: context.createBuffer(1, 2 * 8000, 8000) });
    const start = context.currentTime;
    let length;
    source.onended = () => (length = context.currentTime - start);
    source.start();
    yield* page.frames(150);
    return { length, sounds: page.eventsOf("sound").map(({ name }) => name) };
  });
  assert.deepEqual([rounded([seen.length]), seen.sounds], [[2], ["clip of 2.000 s"]]);
});

test("a paused loop runs one frame for each step", async () => {
  const framesAtSteps = await browser.play(url, function* (page) {
    const { pace } = page.loop.stage;
    const start = app.frames;
    const seen = [];
    // A worker's timer is the only real one in the page.
    const ticker = new Worker(URL.createObjectURL(new Blob(["setInterval(() => postMessage(0), 20)"])));
    let last;
    ticker.onmessage = () => {
      if (last !== app.frames) seen.push((last = app.frames) - start);
      pace.step();
    };
    pace.paused = true;
    yield* page.frames(3);
    ticker.terminate();
    return seen;
  });
  assert.deepEqual(framesAtSteps, [0, 1, 2]);
});

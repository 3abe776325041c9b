// The emulator behaves as the WebXR specification says. upstream.test.mjs shows that IWER alone does not.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.mjs";
import { rounded, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());
const url = await serveRaw({ after });
const withHands = await serveRaw(
  { after },
  `<button onclick="app.enter('immersive-vr', { optionalFeatures: ['hand-tracking', 'hit-test', 'depth-sensing'] })">VR</button>`,
);

test("with nothing drawn there is only the root, and the player's place follows an offset reference space", async () => {
  const seen = await browser.play(url, function* (page) {
    app.space = app.space.getOffsetReferenceSpace(new XRRigidTransform({ x: -2 }));
    app.space = app.space.getOffsetReferenceSpace(new XRRigidTransform({ z: 3 }));
    yield;
    return {
      engine: page.facts.engine,
      nodes: page.nodes.map(({ kind }) => kind),
      origin: [...page.view.slice(12, 15)],
      viewer: [...app.viewer.transform.matrix.slice(12, 15)],
    };
  });
  assert.deepEqual([seen.engine, seen.nodes], ["none", ["scene"]]);
  assert.deepEqual(
    [rounded(seen.origin), rounded(seen.viewer)],
    [
      [2, 0, -3],
      [2, 1.6, -3],
    ],
  );
});

test("select and squeeze fire on release, between the start and the end", async () => {
  const log = await browser.play(url, function* (page) {
    for (const button of ["trigger", "squeeze"]) {
      for (const value of [1, 0]) {
        page.set("right", button, value);
        yield;
        app.log.push(app.source("right").gamepad.buttons.some(({ pressed }) => pressed));
      }
    }
    return app.log;
  });
  const press = (action) => [`${action}start`, true, action, `${action}end`, false];
  assert.deepEqual(log, ["+left", "+right", ...press("select"), ...press("squeeze")]);
});

test("a source lost in mid-press ends the press, and comes back as a new source before its buttons speak", async () => {
  const seen = await browser.play(url, function* (page) {
    const first = app.source("right");
    let oldPose;
    app.onFrame = (frame) => (oldPose = frame.getPose(first.gripSpace, app.space));
    page.set("right", "trigger", 1);
    yield;
    yield* page.command("connect", { hand: "right", connected: false });
    yield* page.command("connect", { hand: "right", connected: true });
    return { log: app.log.slice(2), isNew: app.source("right") !== first, oldPose, connected: first.gamepad.connected };
  });
  const log = ["selectstart", "selectend", "-right", "+right", "selectstart"];
  assert.deepEqual(seen, { log, isNew: true, oldPose: null, connected: false });
});

test("a blur keeps the sources, ends their presses and hides their poses; a hidden session has no frames", async () => {
  const seen = await browser.play(url, function* (page) {
    const states = [];
    let pose;
    app.onFrame = (frame) => (pose = frame.getPose(app.source("left").targetRaySpace, app.space));
    page.set("left", "squeeze", 1);
    yield;
    for (const state of ["visible-blurred", "hidden", "visible"]) {
      yield* page.command("visibility", { state });
      page.set("left", "squeeze", 0);
      states.push([app.session.visibilityState, app.session.inputSources.length, pose !== null, page.appRan]);
    }
    return { states, log: app.log.slice(2) };
  });
  assert.deepEqual(seen.states, [
    ["visible-blurred", 2, false, true],
    ["hidden", 2, false, false],
    ["visible", 2, true, true],
  ]);
  assert.deepEqual(seen.log, ["squeezestart", "squeezeend", ...Array(3).fill("visibilitychange")]);
});

test("while tracking is lost nothing has a pose", async () => {
  const seen = await browser.play(url, function* (page) {
    const poses = [];
    app.onFrame = (frame) =>
      poses.push([app.viewer, frame.getPose(app.source("left").gripSpace, app.space)].map(Boolean));
    for (const lost of [true, false]) yield* page.command("tracking", { lost });
    return poses;
  });
  assert.deepEqual(seen, [
    [false, false],
    [true, true],
  ]);
});

test("a space from an earlier session is refused, at the app's own line", async (t) => {
  const stale = await serveRaw(t, '<button onclick="app.enter()">VR</button><script src="stale.js"></script>', {
    "stale.js": "let first;\napp.onFrame = (frame) =>\n  frame.getViewerPose((first ??= app.space));",
  });
  const events = await browser.play(stale, function* (page) {
    yield* page.command("end-session");
    yield* page.command("enter-session");
    yield* page.frames(5);
    return page.eventsOf("exception");
  });
  assert.equal(events.length, 1);
  assert.match(events[0].message, /^InvalidStateError/);
  assert.match(events[0].stack.split("\n")[0], /stale\.js:3:/);
});

test("a session ends after the frame that ends it, and cancels presses", async () => {
  const log = await browser.play(url, function* (page) {
    page.set("left", "trigger", 1);
    app.onFrame = () => {
      app.session.end();
      app.log.push("frame over");
    };
    yield* page.frames(3);
    return [...app.log.slice(2), app.session.inputSources.length, page.events.at(-1).type];
  });
  assert.deepEqual(log, ["selectstart", "frame over", "selectend", "end", 0, "session-ended"]);
});

test("the gamepad has numbers for all axes, and the buttons of xr-standard", async () => {
  const seen = await browser.play(url, function* (page) {
    for (const [control, value] of Object.entries({ x: 1, y: -1, primary: 1, stick: 1 }))
      page.set("left", control, value);
    yield;
    const { axes, buttons, connected, hapticActuators } = app.source("left").gamepad;
    hapticActuators[0].pulse(1, 50);
    yield;
    return { axes, buttons: buttons.map(({ value }) => value), connected, haptics: page.eventsOf("haptic").length };
  });
  assert.deepEqual(seen, { axes: [0, 0, 1, -1], buttons: [0, 0, 0, 1, 1, 0, 0, 0], connected: true, haptics: 1 });
});

/** Runs in the page: what the sources of each kind have, while the right trigger is down. */
function* tryEveryKind(page, kinds) {
  const seen = {};
  for (const sources of kinds) {
    page.set("right", "trigger", 0);
    yield* page.command("use", { sources });
    app.log.length = 0;
    page.set("right", "trigger", 1);
    yield;
    const { targetRayMode, hand, gamepad, gripSpace } = app.session.inputSources.at(-1);
    const parts = { hand, gamepad, gripSpace, haptics: gamepad?.hapticActuators[0] ?? null };
    const has = Object.keys(parts).filter((part) => parts[part] !== null);
    const count = app.session.inputSources.length;
    page.set("right", "trigger", 0);
    yield;
    seen[sources] = `${count} ${targetRayMode} with ${has.join(" ")}: ${app.log.join(" ")}`;
  }
  return seen;
}

test("every kind of source selects", async () => {
  const press = "selectstart select selectend";
  const expected = {
    controllers: `2 tracked-pointer with gamepad gripSpace haptics: ${press}`,
    "controllers-without-haptics": `2 tracked-pointer with gamepad gripSpace: ${press}`,
    hands: `2 tracked-pointer with hand gamepad gripSpace: ${press}`,
    "hands-without-gamepad": `2 tracked-pointer with hand gripSpace: ${press}`,
    gaze: `1 gaze with : ${press}`,
    "transient-pointer": `1 transient-pointer with gripSpace: +none ${press} -none`,
  };
  assert.deepEqual(await browser.play(withHands, tryEveryKind, { parameter: Object.keys(expected) }), expected);
});

test("hands pose as controllers for an app that did not ask for hand tracking", async () => {
  const { hands } = await browser.play(url, tryEveryKind, { parameter: ["hands"] });
  assert.match(hands, /^2 tracked-pointer with gamepad gripSpace: selectstart/);
});

test("the trigger pinches a hand, also one with no gamepad, and the hand opens gradually", async () => {
  function* measureGaps(page) {
    const gaps = [];
    app.onFrame = (frame) => {
      const { hand } = app.source("right");
      const { x, y, z } = frame.getJointPose(hand.get("thumb-tip"), hand.get("index-finger-tip")).transform.position;
      gaps.push(Math.hypot(x, y, z));
    };
    yield;
    page.set("right", "trigger", 1);
    yield;
    page.set("right", "trigger", 0);
    for (let frame = 0; frame < 4; frame++) yield;
    return gaps;
  }
  const [open, pinched, ...opening] = await browser.play(withHands, measureGaps, { sources: "hands-without-gamepad" });
  assert.ok(open > 0.05 && pinched < 0.005, `${open} then ${pinched}`);
  assert.ok(opening[0] < 0.025 && Math.abs(opening[3] - open) < 0.001, opening.join());
});

test("the grip closes a hand to a fist, which is no pinch", async () => {
  const seen = await browser.play(
    withHands,
    function* (page) {
      const gaps = {};
      app.onFrame = (frame) => {
        const { hand } = app.source("right");
        for (const [from, to] of [
          ["wrist", "index-finger-tip"],
          ["wrist", "ring-finger-tip"],
          ["thumb-tip", "index-finger-tip"],
        ]) {
          const { x, y, z } = frame.getJointPose(hand.get(from), hand.get(to)).transform.position;
          gaps[`${from} ${to}`] = Math.hypot(x, y, z);
        }
      };
      page.set("right", "squeeze", 1);
      yield* page.frames(2);
      return { gaps: Object.values(gaps), log: app.log };
    },
    { sources: "hands" },
  );
  assert.ok(seen.gaps[0] < 0.1 && seen.gaps[1] < 0.1 && seen.gaps[2] > 0.025, seen.gaps.join());
  assert.ok(!seen.log.some((type) => /select|squeeze/.test(type)));
});

test("optional features that are not emulated are not granted", async () => {
  const features = await browser.play(withHands, function* (page) {
    yield;
    return page.facts.features.sort();
  });
  assert.deepEqual(features, ["hand-tracking", "local", "local-floor", "viewer"]);
});

test("a required hit test meets the floor, and `local` is level however the head is tilted", async (t) => {
  const features = "{ requiredFeatures: ['local-floor', 'hit-test'] }";
  const ar = await serveRaw(t, `<button onclick="app.enter('immersive-ar', ${features})">Start AR</button>`);
  const seen = await browser.play(ar, function* (page) {
    const found = { mode: page.facts.mode };
    page.place("head", [0, 1, 0], [Math.sin(-Math.PI / 8), 0, 0, Math.cos(Math.PI / 8)]);
    yield;
    (async () => {
      const local = await app.session.requestReferenceSpace("local");
      const source = await app.session.requestHitTestSource({
        space: await app.session.requestReferenceSpace("viewer"),
      });
      app.onFrame = (frame) => {
        found.hit = [...frame.getHitTestResults(source)[0].getPose(app.space).transform.matrix.slice(12, 15)];
        found.up = [...frame.getPose(local, app.space).transform.matrix.slice(4, 7)];
      };
    })();
    yield* page.frames(2);
    return found;
  });
  assert.deepEqual([seen.mode, rounded(seen.hit), rounded(seen.up)], ["immersive-ar", [0, 0, -1], [0, 1, 0]]);
});

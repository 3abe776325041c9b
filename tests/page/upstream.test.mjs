// Each departure of plain IWER from the standard that www/preload/emulator corrects. When one of these fails after an
// upgrade, IWER has fixed it and our correction can go.
/* global app, IWER, device, soon */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.mjs";
import { serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());
const url = await serveRaw(
  { after },
  `<script src="/node_modules/iwer/build/iwer.js"></script>
  <script>
    window.device = new IWER.XRDevice(IWER.metaQuest2);
    device.installRuntime({ forceInstall: true });
    // Resolves with what \`look\` finds in the third frame from now.
    window.soon = async (look = () => {}) => {
      const next = (callback) => new Promise((done) => app.session.requestAnimationFrame((_, frame) => done(callback?.(frame))));
      await next();
      await next();
      return next(look);
    };
  </script>`,
);

/** Each runs in the page, in a session, and resolves with true while IWER still departs. */
const DEPARTURES = {
  "an offset reference space ignores its transform": async () => {
    const space = app.space.getOffsetReferenceSpace(new XRRigidTransform({ x: 2, y: 0, z: 0 }));
    return (await soon((frame) => frame.getPose(space, app.space).transform.position.x)) !== 2;
  },
  "a position that leaves a coordinate out is NaN": async () => Number.isNaN(new XRRigidTransform({ x: 2 }).position.y),
  "select fires on the press, before selectstart": async () => {
    device.controllers.right.updateButtonValue("trigger", 1);
    await soon();
    return app.log.slice(2).join() === "select,selectstart";
  },
  "buttons speak before their source is announced": async () => {
    device.controllers.right.connected = false;
    await soon();
    device.controllers.right.connected = true;
    device.controllers.right.updateButtonValue("trigger", 1);
    await soon();
    return app.log.at(-1) === "+right";
  },
  "a source lost in mid-press gets no selectend": async () => {
    device.controllers.right.updateButtonValue("trigger", 1);
    await soon();
    device.controllers.right.connected = false;
    await soon();
    return app.log.includes("-right") && !app.log.includes("selectend");
  },
  "a reconnected source is the old object": async () => {
    const first = app.source("right");
    for (const connected of [false, true]) {
      device.controllers.right.connected = connected;
      await soon();
    }
    return app.source("right") === first;
  },
  "a blur removes the sources": async () => {
    device.updateVisibilityState("visible-blurred");
    return (await soon(() => app.session.inputSources.length)) === 0;
  },
  "an exception in a frame callback is only logged": async () => {
    let isReported = false;
    addEventListener("error", () => (isReported = true));
    app.session.requestAnimationFrame(() => app.missing());
    await soon();
    return !isReported;
  },
  "a source that is gone still has a pose": async () => {
    const { gripSpace } = app.source("right");
    device.controllers.right.connected = false;
    return soon((frame) => frame.getPose(gripSpace, app.space) !== null);
  },
  "a space from an ended session is accepted": async () => {
    const { space } = app;
    await app.session.end();
    await app.enter();
    return soon((frame) => frame.getViewerPose(space) !== null);
  },
  "a session ends within the call": async () => {
    app.session.end();
    return app.log.includes("end");
  },
  "hands vanish unless the app asked for hand tracking": async () => {
    device.primaryInputMode = "hand";
    return (await soon(() => app.session.inputSources.length)) === 0;
  },
  "hands always have a gamepad, and nothing is a transient pointer": async () =>
    device.hands.left.inputSource.gamepad !== null && !Object.keys(IWER).some((name) => /transient/i.test(name)),
  "unused axes are null, and a missing hand is undefined": async () =>
    app.source("left").gamepad.axes[0] === null && app.source("left").hand === undefined,
  "`local` is tilted as the head is": async () => {
    device.quaternion.set(Math.sin(0.3), 0, 0, Math.cos(0.3));
    await soon();
    const local = await app.session.requestReferenceSpace("local");
    return soon((frame) => Math.abs(frame.getPose(local, app.space).transform.orientation.x) > 0.1);
  },
  "an inline session blocks the immersive one": async () => {
    await app.session.end();
    await navigator.xr.requestSession("inline");
    return app.enter().then(
      () => false,
      ({ name }) => name === "InvalidStateError",
    );
  },
  "hit tests are granted and then refused": async () => {
    await app.session.end();
    await app.enter("immersive-ar", { optionalFeatures: ["hit-test"] });
    return app.session.requestHitTestSource({ space: app.space }).then(
      () => false,
      ({ name }) => name === "OperationError",
    );
  },
  "the canvas is moved over the page": async () => app.gl.canvas.parentElement === device.canvasContainer,
};

for (const [departure, check] of Object.entries(DEPARTURES)) {
  test(`in plain IWER, ${departure}`, async () => {
    await browser.driver.get(url);
    assert.equal(await browser.driver.executeScript(`return app.enter().then(() => soon()).then(${check})`), true);
  });
}

// Engines that have no adapter of their own are read from their draw calls, and Wonderland from its API.
/* global app */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { openBrowser } from "./support/browser.mjs";
import { ENTER_BUTTON, bundled, rounded, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());
const script = fs.readFileSync(path.join(await bundled("webgl.js")(), "main.js"));
const boxes = (test, more = "") =>
  serveRaw(test, `${ENTER_BUTTON}<script type="module" src="boxes.js"></script>${more}`, { "boxes.js": script });

/** Runs in the page. */
function* survey(page) {
  const meshes = () => page.nodes.filter(({ geometry, present }) => geometry && present);
  const places = () =>
    meshes()
      .sort((one, other) => one.scale - other.scale)
      .map(({ position, scale }) => [...position, scale]);
  yield* page.frames(5);
  const seen = { engine: page.facts.engine, first: places(), idle: [] };
  const cube = meshes().find(({ scale }) => scale < 0.3);
  for (let step = 0; step <= 20; step++) {
    page.place("head", [step / 50, 1.6, 0], [0, Math.sin((step * Math.PI) / 20), 0, Math.cos((step * Math.PI) / 20)]);
    yield;
    seen.idle.push(...page.changed, ...page.moved);
  }
  Object.assign(app.boxes.cube, { at: [0.8, 1, -1], colour: [0, 1, 0, 1] });
  const { material } = cube;
  yield* page.frames(2);
  seen.cube = {
    position: cube.position,
    isPainted: cube.material !== material,
    corners: page.triangles(cube.geometry).indices.length,
  };
  app.boxes.cube.shown = false;
  yield* page.frames(2);
  return { ...seen, last: places() };
}

const ALL = [[0.5, 1, -1, 0.2], [0, 1, 3, 0.4], [0, 2, -6, 4]]; // prettier-ignore
const WAYS = {
  product: "one product of all the matrices, in WebGL 1",
  apart: "a uniform for each matrix",
  block: "a uniform block",
  instances: "instance attributes",
};

for (const [way, words] of Object.entries(WAYS)) {
  test(`the scene is recovered from ${words}, whatever is culled or drawn for shadows`, async (t) => {
    const seen = await browser.play(`${await boxes(t)}?way=${way}`, survey);
    assert.deepEqual([seen.engine, seen.first.map(rounded), seen.idle], ["webgl", ALL, []]);
    assert.deepEqual([rounded(seen.cube.position), seen.cube.isPainted, seen.cube.corners], [[0.8, 1, -1], true, 36]);
    assert.deepEqual(seen.last.map(rounded), ALL.slice(1));
  });
}

test("the draws stand in for an adapter that fails", async (t) => {
  const failing = "<script>ghosthandAdapter = { objects() { throw new Error('no scene'); } }</script>";
  const seen = await browser.play(`${await boxes(t, failing)}?way=apart`, function* (page) {
    yield* page.frames(30);
    return [page.nodes.filter(({ geometry, present }) => geometry && present).length, page.eventsOf("notice")];
  });
  assert.ok(seen[0] >= 2);
  assert.match(seen[1][0].text, /draw/);
});

test("Wonderland's objects are read with their names, meshes, texts and targets", async (t) => {
  const engine = () => {
    const filling = (numbers) => (out) => (out.set(numbers), out);
    const object = (name, at, components = []) => ({
      name,
      children: [],
      getComponents: () => components,
      getPositionWorld: filling(at),
      getRotationWorld: filling([0, 0, 0, 1]),
      getScalingWorld: filling([1, 1, 1]),
    });
    const corners = filling([0, 0, 0, 0.2, 0, 0, 0, 0.2, 0]);
    const mesh = { vertexCount: 3, indexData: null, attribute: () => ({ get: (_, out) => corners(out) }) };
    window.face = { type: "mesh", active: true, mesh, material: { color: [1, 0, 0, 1] } };
    const words = { type: "text", active: true, text: "Play", getBoundingBox: () => [-1, 0, 1, 1] };
    const children = [
      object("button", [0.5, 1, -1], [window.face, { type: "cursor-target" }]),
      object("object_7", [0, 2, -2], [words]),
    ];
    window.WL = { xr: {}, scene: { children, activeViews: [{ object: { parent: object("player", [1, 0, 2]) } }] } };
  };
  const seen = await browser.play(await serveRaw(t, `${ENTER_BUTTON}<script>(${engine})()</script>`), function* (page) {
    yield;
    const [button, sign] = [page.named("button"), page.nodes.find(({ kind }) => kind === "text")];
    window.face.active = false;
    yield;
    const { position, visible } = page.meshOf(button);
    return [
      page.facts.engine,
      button.declares[0].by,
      position,
      visible,
      page.nodes[sign.parent].name,
      [...page.view.slice(12, 15)],
    ];
  });
  assert.deepEqual(seen, ["wonderland", "cursor-target", [0.5, 1, -1], false, "", [1, 0, 2]]);
});

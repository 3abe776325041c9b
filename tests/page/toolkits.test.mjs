// The libraries and versions that the adapters know by their insides, each on a small page of its own.
/* global app */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../support/site.mjs";
import { openBrowser } from "./support/browser.mjs";
import { bundled, rounded } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());

async function play(context, name, script) {
  const { url } = await serve(context, await bundled(name)());
  return browser.play(url, script);
}

test("troika and uikit texts are one node each, with their words and true bounds", async (t) => {
  const seen = await play(t, "texts.js", function* (page) {
    yield* page.frames(30);
    const [sign, button, label] = ["sign", "button", "label"].map((name) => page.named(name));
    const looks = () => [sign, button, label].map(({ handle }) => page.looks(handle));
    const { min, max } = page.geometries[sign.geometry];
    const first = {
      looks: looks(),
      bounds: [min[0], min[1], max[0], max[1]],
      block: [...app.sign.textRenderInfo.blockBounds],
      drawn: page.nodes.filter(({ geometry, visible }) => geometry && visible).map(({ name }) => name),
      button: [...button.position, button.scale],
    };
    app.write("Quit");
    yield;
    return { ...first, changed: page.changed.map((handle) => page.nodes[handle].name), later: looks() };
  });
  assert.deepEqual(seen.drawn, ["sign", "button", "label"]);
  assert.deepEqual(seen.looks, [
    { text: "Exit", colour: "#ffe08a" },
    { colour: "#2563eb" },
    { text: "Start", colour: "#ffffff" },
  ]);
  assert.deepEqual(rounded(seen.bounds), rounded(seen.block));
  assert.deepEqual(rounded(seen.button), [-0.5, 1, 0, 1]);
  assert.deepEqual(seen.changed, ["sign", "label"]);
  assert.deepEqual(
    seen.later.map(({ text }) => text),
    ["Quit", undefined, "Quit"],
  );
});

test("three.js r111 is followed, with its geometry of vertices and faces", async (t) => {
  const seen = await play(t, "three-r111.js", function* (page) {
    const cube = page.named("cube");
    const corners = page.triangles(cube.geometry).indices.length;
    app.grow();
    yield;
    const { colour } = page.looks(cube.handle);
    return {
      version: page.facts.version,
      corners,
      colour,
      numbers: [page.geometries[cube.geometry].max[0], page.view[14]],
    };
  });
  assert.deepEqual(
    { ...seen, numbers: rounded(seen.numbers) },
    { version: "r111", corners: 36, colour: "#881122", numbers: [0.2, 2] },
  );
});

test("an opaque material's alpha map is a change only where it cuts something out", async (t) => {
  const changes = await play(t, "three-r111.js", function* (page) {
    const cube = page.named("cube");
    const changes = [];
    for (const alphaTest of [0, 0.5]) {
      app.cutOut(alphaTest);
      yield;
      changes.push(page.changed.includes(cube.handle));
    }
    return changes;
  });
  assert.deepEqual(changes, [false, true]);
});

test("the Immersive Web SDK's components are declarations, and all that it draws is the player", async (t) => {
  const seen = await play(t, "iwsdk.js", function* (page) {
    yield* page.frames(10);
    yield* page.command("use", { sources: "hands" });
    yield* page.frames(30);
    const isPlayer = (node) => node.avatar || (node.handle > 0 && isPlayer(page.nodes[node.parent]));
    const things = page.nodes.filter((node) => node.geometry && !node.intangible && !isPlayer(node));
    const roles = things.map(({ name, declares }) => `${name}: ${declares.map(({ role }) => role)}`);
    return { roles, exceptions: page.eventsOf("exception") };
  });
  assert.deepEqual(seen, {
    roles: [
      "floor: teleport",
      "cube: manipulate",
      "balloon: manipulate",
      "dial: custom",
      "book: listener",
      "bell: poke",
    ],
    exceptions: [],
  });
});

test("three.js's WebGPURenderer throws nothing, and a change to a TSL uniform is seen", async (t) => {
  const seen = await play(t, "three-webgpu.js", function* (page) {
    yield* page.frames(10);
    const { material } = page.named("cube");
    app.paint("green");
    yield* page.frames(10);
    return [page.eventsOf("exception"), page.named("cube").material !== material];
  });
  assert.deepEqual(seen, [[], true]);
});

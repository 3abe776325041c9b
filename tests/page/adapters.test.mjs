// One suite for every adapter, on minified bundles of the scene that apps/README.md describes.
/* global app */
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { serve, site } from "../support/site.mjs";
import { openBrowser } from "./support/browser.mjs";
import { ENTER_BUTTON, appSource, bundled, rawPage, rounded, serveRaw } from "./support/pages.mjs";

const browser = await openBrowser();
after(() => browser.close());

const three = bundled("three.js");
const r3f = bundled("r3f.jsx");
const babylon = bundled("babylon.js");
const playcanvas = bundled("playcanvas.js");
const aframe = () => site({ "index.html": appSource("aframe.html") });
const custom = () =>
  site({
    "index.html": rawPage(`${ENTER_BUTTON}<script type="module" src="custom.js"></script>`),
    "raw.js": appSource("raw.js"),
    "custom.js": appSource("custom.js"),
  });

const APPS = {
  "three.js": { engine: "three", folder: three },
  "A-Frame": { engine: "aframe", folder: aframe, declares: true },
  "React Three Fiber": { engine: "r3f", folder: r3f, declares: true },
  Babylon: { engine: "babylon", folder: babylon, declares: true, mirrored: true },
  "Babylon, right-handed": { engine: "babylon", folder: babylon, query: "?right-handed", declares: true },
  "Babylon with layers": { engine: "babylon", folder: babylon, query: "?layers", declares: true, mirrored: true },
  PlayCanvas: { engine: "playcanvas", folder: playcanvas },
  "PlayCanvas without its hook": { engine: "playcanvas", folder: playcanvas, query: "?no-hook" },
  "a user's adapter": { engine: "home-made", folder: custom, declares: true },
};

/** Runs in the page. */
function* survey(page) {
  page.place("head", [0.3, 1.2, -0.4]);
  yield* page.frames(40);
  const cube = page.named("cube");
  const mesh = page.meshOf(cube);
  const seen = { facts: page.facts, view: [...page.view], head: app.head(), nodes: structuredClone(page.nodes) };
  seen.geometry = page.geometries[mesh.geometry];
  const { positions, indices } = page.triangles(mesh.geometry);
  seen.triangles = { largest: Math.max(...positions), corners: indices.length };
  seen.idle = [];
  for (let frame = 0; frame < 35; frame++) {
    yield;
    seen.idle.push(
      ...[...page.changed, ...page.moved].filter((handle) => page.nodes[handle].geometry && !page.nodes[handle].avatar),
    );
  }
  seen.cube = { first: structuredClone(mesh) };
  const write = (text) => {
    if (app.write) return app.write(text);
    app.pen().clearRect(0, 0, 300, 150);
    app.pen().fillText(text, 10, 20);
    app.redraw();
  };
  const changes = {
    moved: () => app.move(0.8),
    painted: () => app.paint("#00ff00"),
    paintedBack: () => app.paint("#ff0000"),
    redrawn: () => app.redraw(),
    tinted: () => app.paint("#3366c9"),
    faded: () => app.fade(0.456),
    written: () => write("Open"),
    writtenAgain: () => write("Open"),
    rewritten: () => write("Shut"),
    hidden: () => app.show(false),
    shown: () => app.show(true),
    removed: () => app.attach(false),
    returned: () => app.attach(true),
    lost: () => app.move(NaN),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    yield;
    seen.cube[name] = {
      ...structuredClone(mesh),
      look: page.looks(mesh.handle),
      isNaN: Number.isNaN(mesh.position[0]),
    };
  }
  app.move(0.5);
  yield* page.command("end-session");
  yield* page.frames(20);
  yield* page.command("enter-session");
  yield* page.frames(120);
  return { ...seen, headAgain: app.head(), viewAgain: [...page.view], events: page.events, cubeAgain: mesh };
}

const transform = (matrix, [x, y, z]) =>
  [0, 1, 2].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);

for (const [title, { engine, folder, query = "", declares, mirrored }] of Object.entries(APPS)) {
  describe(title, () => {
    let seen;
    const named = (name) => seen.nodes.find((node) => node.name === name);
    const childrenOf = (node) => seen.nodes.filter((child) => child.handle > 0 && child.parent === node.handle);
    const meshOf = (node) => (node.geometry ? node : childrenOf(node).find((child) => child.geometry));
    const closers = [];
    before(async () => {
      const { url } = await serve({ after: (close) => closers.push(close) }, await folder());
      seen = await browser.play(url + query, survey);
    });
    after(() => closers.forEach((close) => close()));

    test("is recognised, enters VR and throws nothing", () => {
      assert.equal(seen.facts.engine, engine);
      assert.equal(seen.facts.mode, "immersive-vr");
      assert.deepEqual(
        seen.events.filter(({ type }) => type === "exception"),
        [],
      );
    });

    test("reports names, parents and world positions", () => {
      assert.equal(seen.nodes[0].kind, "scene");
      assert.equal(named("book").parent, named("shelf").handle);
      assert.deepEqual(rounded(named("book").position), [-1, 1.5, -1]);
      assert.deepEqual(rounded(named("cube").position), [0.5, 1, -1]);
      assert.equal(named("shelf").geometry, 0);
    });

    test("gives bounds and triangles", () => {
      assert.deepEqual(rounded([...seen.geometry.min, ...seen.geometry.max]), [-0.1, -0.1, -0.1, 0.1, 0.1, 0.1]);
      assert.deepEqual(rounded([seen.triangles.largest, seen.triangles.corners]), [0.1, 36]);
    });

    test("reports an invisible mesh as such", () => {
      const { present, visible } = meshOf(named("ghost"));
      assert.deepEqual({ present, visible }, { present: true, visible: false });
    });

    test("reports each instance as a child of a holder with no geometry", () => {
      const bricks = childrenOf(named("bricks"));
      assert.equal(named("bricks").geometry, 0);
      assert.deepEqual(
        bricks.map(({ position }) => rounded(position)),
        [0, 1, 2].map((x) => [x, 2, -3]),
      );
      assert.ok(bricks.every(({ geometry, visible }) => geometry > 0 && visible));
    });

    test("marks all that the toolkit draws as avatar, and nothing of the app's", () => {
      const own = ["cube", "book", "ghost"].map((name) => meshOf(named(name))).concat(childrenOf(named("bricks")));
      const handles = (nodes) => nodes.map(({ handle }) => handle).sort();
      assert.deepEqual(handles(seen.nodes.filter(({ geometry, avatar }) => geometry && !avatar)), handles(own));
    });

    test("sends no rows for objects at rest", () => assert.deepEqual(seen.idle, []));

    test("shows each change in the next frame", () => {
      const { first, moved, painted, paintedBack, redrawn, hidden, shown } = seen.cube;
      assert.deepEqual(rounded(moved.position), [0.8, 1, -1]);
      assert.deepEqual([moved.material, moved.content], [first.material, first.content]);
      assert.notEqual(painted.material, first.material);
      assert.equal(paintedBack.material, first.material);
      assert.notDeepEqual([redrawn.material, redrawn.content], [first.material, first.content]);
      assert.deepEqual([hidden.present, hidden.visible, shown.visible], [true, false, true]);
    });

    test("gives colour, opacity and text as the app wrote them", () => {
      const { moved, tinted, faded, written, rewritten, removed } = seen.cube;
      // Babylon's and PlayCanvas's cubes are lit by their own glow.
      const key = ["babylon", "playcanvas"].includes(engine) ? "glow" : "colour";
      assert.deepEqual([moved.look[key], tinted.look[key]], ["#ff0000", "#3366c9"]);
      assert.deepEqual([tinted.look.opacity, faded.look.opacity], [undefined, 0.46]);
      assert.deepEqual([faded.look.text, written.look.text, rewritten.look.text], [undefined, "Open", "Shut"]);
      assert.equal(written.look.texture, undefined);
      assert.deepEqual(removed.look, {});
    });

    test("takes new text for a change, and the same text drawn again for none", () => {
      const { faded, written, writtenAgain, rewritten } = seen.cube;
      assert.notEqual(written.content, faded.content);
      assert.equal(writtenAgain.content, written.content);
      assert.notEqual(rewritten.content, written.content);
    });

    test("keeps the handle of a node that leaves and returns", () => {
      assert.deepEqual([seen.cube.removed.present, seen.cube.returned.present], [false, true]);
    });

    test("passes NaN through", () => assert.deepEqual([seen.cube.returned.isNaN, seen.cube.lost.isNaN], [false, true]));

    test("places tracking space where the engine does", () => {
      assert.deepEqual(rounded(seen.view.slice(12, 15)), [1, 0, 2]);
      assert.deepEqual(rounded(transform(seen.view, [0.3, 1.2, -0.4])), rounded(seen.head));
      assert.equal(seen.view[0] * seen.view[10] < 0, Boolean(mirrored));
    });

    test("follows the app into a second session", () => {
      const sessions = seen.events.map(({ type }) => type).filter((type) => type.startsWith("session"));
      assert.deepEqual(sessions, ["session-started", "session-ended", "session-started"]);
      assert.deepEqual(rounded(transform(seen.viewAgain, [0.3, 1.2, -0.4])), rounded(seen.headAgain));
      assert.ok(seen.cubeAgain.present);
    });

    test("reports what the toolkit declares", () => {
      const roles = ["cube", "book", "ghost"].map((name) => named(name).declares.map(({ role }) => role));
      assert.deepEqual(roles, declares ? [["manipulate"], ["select"], []] : [[], [], []]);
    });
  });
}

test("A-Frame's pointer is the ray that its raycaster casts", async (t) => {
  const { url } = await serve(t, aframe());
  const { pointer, cast } = await browser.play(url, function* (page) {
    page.place("left", [0, 1, 0]);
    yield* page.frames(40);
    const { origin, direction } = document.querySelector("[laser-controls]").components.raycaster.raycaster.ray;
    return {
      pointer: [...page.view.slice(16, 22)],
      cast: [origin.x - 1, origin.y - 1, origin.z - 2, ...direction.toArray()],
    };
  });
  assert.deepEqual(rounded(pointer), rounded(cast));
  assert.notDeepEqual(rounded(pointer.slice(3)), [0, 0, -1]);
});

test("three.js: rays, hands, skies, uniforms and the scene's own look", async (t) => {
  const { url } = await serve(t, await three());
  const seen = await browser.play(url, function* (page) {
    const { THREE, scene, controllers } = app;
    const add = (name, geometry, material) => scene.add(Object.assign(new THREE.Mesh(geometry, material), { name }));
    const uniforms = { uTime: { value: 0 }, level: { value: 0 } };
    add("sky", new THREE.SphereGeometry(100), new THREE.MeshBasicMaterial({ side: THREE.BackSide }));
    add("meter", new THREE.PlaneGeometry(), new THREE.ShaderMaterial({ uniforms }));
    new THREE.Raycaster().intersectObject(scene.getObjectByName("book"));
    controllers[0].attach(scene.getObjectByName("cube"));
    yield;
    const changes = {};
    const edits = {
      time: () => uniforms.uTime.value++,
      level: () => uniforms.level.value++,
      fog: () => (scene.fog = new THREE.Fog("#ffffff")),
      grow: () => scene.getObjectByName("meter").geometry.scale(2, 2, 2),
    };
    for (const [name, edit] of Object.entries(edits)) {
      edit();
      yield;
      changes[name] = page.changed.map((handle) => page.nodes[handle].name || page.nodes[handle].kind);
    }
    const [book, cube, sky, meter] = ["book", "cube", "sky", "meter"].map((name) => page.named(name));
    const flags = [
      book.aimedAt,
      cube.aimedAt,
      cube.avatar,
      page.nodes[cube.parent].avatar,
      sky.intangible,
      cube.intangible,
    ];
    return { changes, flags, width: page.geometries[meter.geometry].max[0], features: page.facts.features };
  });
  assert.deepEqual(seen.changes, { time: [], level: ["meter"], fog: ["scene"], grow: ["meter"] });
  assert.deepEqual(seen.flags, [true, false, false, true, true, false]);
  assert.equal(seen.width, 1);
  assert.ok(!seen.features.includes("depth-sensing"));
});

test("A-Frame's text is read from its entity, also without its font", async (t) => {
  const { url } = await serve(t, aframe());
  const seen = await browser.play(url, function* (page) {
    const shelf = page.named("shelf");
    const before = shelf.content;
    document.getElementById("shelf").setAttribute("text", { value: "Top\\nshelf" });
    document.getElementById("shelf").setAttribute("text__price", { value: "3 coins" });
    yield* page.frames(35);
    return [page.looks(shelf.handle).text, shelf.content !== before];
  });
  assert.deepEqual(seen, ["Top shelf 3 coins", true]);
});

test("three.js: the looks of lights, backgrounds, instances, shaders and pictures", async (t) => {
  const { url } = await serve(t, await three(), (request, response) => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>';
    return request.url.startsWith("/art/") && Boolean(response.setHeader("content-type", "image/svg+xml").end(svg));
  });
  const seen = await browser.play(url, function* (page) {
    const { THREE, scene } = app;
    const add = (name, object) => scene.add(Object.assign(object, { name })) && object;
    const plane = (name, material) => add(name, new THREE.Mesh(new THREE.PlaneGeometry(), material));
    const picture = () => new THREE.MeshBasicMaterial({ map: new THREE.TextureLoader().load("/art/oak.svg?v=2") });
    scene.background = new THREE.Color("skyblue");
    add("lamp", new THREE.PointLight("#ffcc55", 0));
    scene.getObjectByName("bricks").setColorAt(1, new THREE.Color("#881122"));
    plane("ember", new THREE.MeshStandardMaterial({ color: "#123456", emissive: "#ff0000", emissiveIntensity: 0.5 }));
    plane("shader", new THREE.ShaderMaterial({ uniforms: { uColor: { value: new THREE.Color("#2f6fb5") } } }));
    const poster = plane("poster", picture());
    yield* page.frames(3);
    poster.material = picture();
    const swapped = [];
    for (let frame = 0; frame < 3; frame++) {
      yield;
      swapped.push(...page.changed);
    }
    const nodes = [page.nodes[0], page.childrenOf(page.named("bricks"))[1]];
    nodes.push(...["lamp", "ember", "shader", "poster"].map((name) => page.named(name)));
    return { looks: nodes.map(({ handle }) => page.looks(handle)), swapped };
  });
  assert.deepEqual(seen.looks, [
    { colour: "#87ceeb" },
    { colour: "#881122" },
    { colour: "#ffcc55" },
    { colour: "#123456", glow: "#bc0000" },
    { colour: "#2f6fb5" },
    { colour: "#ffffff", texture: "oak.svg" },
  ]);
  assert.deepEqual(seen.swapped, []);
});

test("a canvas's text is what still shows on it, in reading order", async (t) => {
  const { url } = await serve(t, await three());
  const seen = await browser.play(url, function* (page) {
    const pen = app.pen();
    const cube = page.named("cube");
    const fill = (fillStyle, ...box) => Object.assign(pen, { fillStyle }).fillRect(...box);
    const write = (...run) => Object.assign(pen, { fillStyle: "white", font: "16px sans-serif" }).fillText(...run);
    const card = (text) => {
      pen.fillStyle = pen.createLinearGradient(0, 0, 0, 150);
      pen.fillStyle.addColorStop(0, "navy");
      pen.beginPath();
      pen.roundRect(5, 5, 290, 140, 12);
      pen.fill();
      write(text, 100, 80);
    };
    const steps = {
      ordered() {
        write("Quit", 20, 120);
        write("12", 200, 30);
        pen.strokeText("Score", 21, 31);
        write("Score", 20, 30);
      },
      shaded: () => fill("rgba(0, 0, 0, 0.2)", 0, 0, 300, 150),
      paintedOver: () => fill("black", 190, 10, 60, 30),
      cleared: () => pen.clearRect(0, 100, 300, 50),
      clipped() {
        pen.save();
        pen.beginPath();
        pen.rect(150, 0, 150, 150);
        pen.clip();
        fill("black", 0, 0, 300, 150);
        write("Outside", 20, 80);
        pen.restore();
      },
      copied() {
        const other = new OffscreenCanvas(100, 40);
        other.getContext("2d").fillText("Best", 10, 20);
        pen.translate(0, -100);
        pen.drawImage(other, 160, 190);
        pen.resetTransform();
      },
      card: () => card("Level 1"),
      sameCard: () => card("Level 1"),
      nextCard: () => card("Level 2"),
      resized: () => (pen.canvas.width = 300),
      spelled: () => [..."Go"].reduce((x, letter) => (write(letter, x, 30), x + pen.measureText(letter).width), 20),
    };
    const results = {};
    for (const [name, step] of Object.entries(steps)) {
      step();
      app.redraw();
      yield;
      results[name] = [page.looks(cube.handle).text ?? "", page.changed.includes(cube.handle)];
    }
    write("Never uploaded", 20, 80);
    yield;
    return { ...results, kept: [page.looks(cube.handle).text, page.changed.includes(cube.handle)] };
  });
  assert.deepEqual(seen, {
    ordered: ["Score 12 Quit", true],
    shaded: ["Score 12 Quit", true],
    paintedOver: ["Score Quit", true],
    cleared: ["Score", true],
    clipped: ["Score", true],
    copied: ["Score Best", true],
    card: ["Level 1", true],
    sameCard: ["Level 1", false],
    nextCard: ["Level 2", true],
    resized: ["", true],
    spelled: ["Go", true],
    kept: ["Go", false],
  });
});

test("an icon beside a canvas's controls is one too, but not a shape on a picture or many shapes", async (t) => {
  const { url } = await serve(t, await three());
  const seen = await browser.play(url, function* (page) {
    const pen = app.pen();
    const counts = [];
    yield;
    new app.THREE.Raycaster().intersectObject(app.scene.getObjectByName("cube"));
    for (const [words, icons] of [
      [["Play", "Quit"], 1],
      [[], 2],
      [["Play", "Quit"], 7],
    ]) {
      pen.clearRect(0, 0, 300, 150);
      for (const [index, word] of words.entries()) {
        pen.fillRect(10 + 100 * index, 10, 80, 30);
        pen.fillText(word, 20 + 100 * index, 30);
      }
      for (let index = 0; index < icons; index++) pen.fillRect(10 + 40 * index, 100, 20, 15 + index);
      app.redraw();
      yield;
      counts.push(page.childrenOf(page.named("cube")).length);
    }
    return counts;
  });
  assert.deepEqual(seen, [3, 0, 2]);
});

test("Babylon: an unseen mesh that a finger can pick is aimed at, and another is not", async (t) => {
  const { url } = await serve(t, await babylon());
  const seen = await browser.play(`${url}?collider`, function* (page) {
    yield;
    return ["pad", "ghost"].map((name) => page.named(name).aimedAt);
  });
  assert.deepEqual(seen, [true, false]);
});

test("three.js: sprites, skins and batches are where they are drawn, and an undrawn layer is not seen", async (t) => {
  const { url } = await serve(t, await three());
  const seen = await browser.play(url, function* (page) {
    const { THREE, scene } = app;
    const add = (name, object) => scene.add(Object.assign(object, { name })) && object;
    const star = add("star", new THREE.Sprite());
    star.scale.set(0.4, 0.2, 1);
    add("halo", new THREE.Sprite());
    const geometry = new THREE.BoxGeometry();
    const forEachVertex = (...four) => new THREE.Float32BufferAttribute(Array(24).fill(four).flat(), 4);
    geometry.setAttribute("skinIndex", forEachVertex(0, 0, 0, 0)).setAttribute("skinWeight", forEachVertex(1, 0, 0, 0));
    const bone = new THREE.Bone();
    add("snake", new THREE.SkinnedMesh(geometry))
      .add(bone)
      .bind(new THREE.Skeleton([bone]));
    const batch = add("gems", new THREE.BatchedMesh(2, 48, 72, new THREE.MeshBasicMaterial()));
    for (const size of [1, 2]) {
      const instance = batch.addInstance(batch.addGeometry(new THREE.BoxGeometry(size, size, size)));
      batch.setMatrixAt(instance, new THREE.Matrix4().makeTranslation(size, 0, 0));
    }
    scene.getObjectByName("cube").layers.set(5);
    scene.getObjectByName("shelf").layers.set(5);
    yield;
    Object.assign(new THREE.Raycaster(), { camera: new THREE.PerspectiveCamera() }).intersectObject(star);
    bone.position.y = 2;
    yield* page.frames(20);
    batch.setColorAt(1, new THREE.Color("#881122"));
    yield;
    const gems = page.childrenOf(page.named("gems"));
    const top = ({ geometry }) => page.geometries[geometry].max[1];
    return {
      sprites: [page.named("star").intangible, page.named("halo").intangible],
      snake: [top(page.named("snake")), Math.max(...page.triangles(page.named("snake").geometry).positions)],
      gems: gems.map((gem) => [
        gem.position[0],
        top(gem),
        page.looks(gem.handle).colour,
        page.changed.includes(gem.handle),
      ]),
      visible: [page.named("cube").visible, page.named("book").visible],
    };
  });
  assert.deepEqual(seen, {
    sprites: [false, true],
    snake: [2.5, 2.5],
    gems: [
      [1, 0.5, "#ffffff", false],
      [2, 1, "#881122", true],
    ],
    visible: [false, true],
  });
});

test("React Three Fiber's default controllers and hands work without their files", async (t) => {
  const { url } = await serve(t, await r3f());
  const seen = await browser.play(`${url}?default-assets`, function* (page) {
    yield* page.frames(10);
    page.place("right", [-2, 1.5, -2]);
    for (const value of [0, 1, 0]) {
      page.set("right", "trigger", value);
      yield* page.frames(5);
    }
    const clicks = window.clicks;
    yield* page.command("use", { sources: "hands" });
    yield* page.frames(30);
    const own = page.nodes.filter((node) => node.present && node.geometry && !node.avatar).length;
    return {
      clicks,
      own,
      joint: page.named("index-finger-tip")?.present,
      events: page.events.map(({ type, text }) => text ?? type).sort(),
    };
  });
  assert.deepEqual(seen, {
    clicks: 1,
    own: 6,
    joint: true,
    events: [
      "The models of the controllers and hands could not be fetched, so invisible ones stood in.",
      "session-started",
    ],
  });
});

test("three.js is found late on a page that replaces its hook", async (t) => {
  const { url } = await serve(t, await three(), (request, response) => {
    const html =
      '<body><script>__THREE_DEVTOOLS__ = new EventTarget()</script><script type="module" src="main.js"></script>';
    return request.url === "/" && Boolean(response.setHeader("content-type", "text/html").end(html));
  });
  const seen = await browser.play(url, function* (page) {
    yield;
    return [page.facts.engine, page.named("book").position];
  });
  assert.deepEqual(seen, ["three", [-1, 1.5, -1]]);
});

test("an adapter that fails in an episode gives a notice, and stalls it with the scene as it was", async (t) => {
  const { url } = await serve(t, custom());
  const seen = await browser.play(url, function* (page) {
    window.ghosthandAdapter.objects = () => [{ key: 1, name: "lamp", matrix: [1] }];
    yield* page.frames(10);
    return { events: page.events.slice(1), appRan: page.appRan, stillThere: page.named("cube").present };
  });
  assert.equal(seen.events.length, 1);
  assert.match(
    seen.events[0].text,
    /home-made adapter could not read the scene.*matrix of "lamp" must have 16 numbers/,
  );
  assert.deepEqual([seen.appRan, seen.stillThere], [false, true]);
});

test("an adapter that fails from the start leaves an engine-less run", async (t) => {
  const url = await serveRaw(t, `${ENTER_BUTTON}<script>ghosthandAdapter = { objects: () => missing() }</script>`);
  const seen = await browser.play(url, function* (page) {
    yield;
    return [page.facts.engine, page.nodes.length, page.appRan, page.events.map(({ type }) => type)];
  });
  assert.deepEqual(seen, ["none", 1, true, ["session-started", "notice"]]);
});

test("three.js still compiles a new material and throws on a bad uniform, though nothing is drawn", async (t) => {
  const { url } = await serve(t, await three());
  const seen = await browser.play(url, function* (page) {
    const { THREE, scene } = app;
    const [cube, book] = ["cube", "book"].map((name) =>
      Object.assign(scene.getObjectByName(name), { frustumCulled: false }),
    );
    let isCompiled = false;
    cube.material = Object.assign(new THREE.MeshNormalMaterial(), { onBeforeCompile: () => (isCompiled = true) });
    const fragmentShader = "uniform vec4 tint; void main() { gl_FragColor = tint; }";
    book.material = new THREE.ShaderMaterial({ fragmentShader, uniforms: { tint: { value: new THREE.Vector4() } } });
    yield;
    const wasCompiled = isCompiled;
    book.material.uniforms.tint.value = null;
    yield;
    return [wasCompiled, page.eventsOf("exception").length];
  });
  assert.deepEqual(seen, [true, 1]);
});

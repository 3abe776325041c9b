import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { activated, run } from "../support/cli.mjs";
import { page, root, scratch, serve, site } from "../support/site.mjs";
import { BOTH, FLOWS_ONLY, SOURCE, switches } from "./fixtures/switches.mjs";

test("an app under a strict Content-Security-Policy is tested", async (context) => {
  const policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'";
  const { url } = await serve(
    context,
    await switches(),
    (_request, response) => void response.setHeader("content-security-policy", policy),
  );
  const { status, output, report } = await run(url, FLOWS_ONLY);
  assert.equal(status, 0, output);
  assert.deepEqual(activated(report), BOTH);
});

test("--isolate serves a folder as a threaded engine needs it, and Chrome takes flags of the user's", async () => {
  const check = `throw new Error([crossOriginIsolated, typeof gc].join(" "));`;
  const app = await switches(undefined, { "src/main.js": SOURCE + check });
  const env = { GHOSTHAND_CHROME_FLAGS: "--js-flags=--expose-gc" };
  const { report } = await run(app, [...FLOWS_ONLY, "--isolate"], { env });
  assert.match(report.findings[0].message, /true function/);
});

test("routes answer for a CDN, and --offline refuses every other host", async (context) => {
  const reached = [];
  const other = await serve(context, scratch(), (request) => void reached.push(request.url));
  const elsewhere = `127.0.0.1:${other.port}`;
  const requests = `
    new WebSocket("ws://${elsewhere}/socket");
    await Promise.allSettled([fetch("http://${elsewhere}/track?user=secret"), fetch("absent.glb"), fetch("https://cdn.test/own/.env"), fetch("https://cdn.test/three/..%2fiwer%2fpackage.json")]);`;
  const app = site({
    "index.html": page('<script type="module" src="https://app.test/latest?v=1"></script>', "https://cdn.test/three/"),
  });
  const script = path.join(scratch({ "app.js": SOURCE + requests }), "app.js");
  const routes = [
    "--route",
    `https://cdn.test/own/=${scratch({ ".env": "" })}`,
    "--route",
    `https://cdn.test/three/=${path.join(root, "node_modules/three")}`,
    "--route",
    `https://app.test/latest?v=1=${script}`,
  ];

  const { status, output, report } = await run(app, [...FLOWS_ONLY, ...routes]);
  assert.equal(status, 0, output);
  assert.deepEqual(activated(report), BOTH);
  assert.deepEqual(reached, []);
  const reasonFor = (end) => report.failedRequests.find(({ url }) => url.endsWith(end))?.reason;
  assert.deepEqual(["/track", "/absent.glb", "package.json", ".env"].map(reasonFor), [
    "refused by --offline",
    "404",
    "404",
    "404",
  ]);
});

test("an HTML file may reach above its folder, and every episode starts with empty storage", async () => {
  const guard = `if (localStorage.seen || document.cookie) throw new Error("storage was kept");\nlocalStorage.seen = document.cookie = "seen=1";\n`;
  const html = page('<script type="module" src="../shared/app.js"></script>', "../node_modules/three/");
  const folder = site({ "examples/a room.html": html, "shared/app.js": guard + SOURCE });
  const { output, report } = await run(path.join(folder, "examples/a room.html?bell=throws"), FLOWS_ONLY);
  assert.ok(report.run.episodes > 1, output);
  assert.deepEqual(
    report.findings.map(({ source }) => source.file),
    ["shared/app.js"],
  );
  assert.match(report.findings[0].message, /the bell cracked/);
});

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { errors, run } from "../support/cli.mjs";
import { page, scratch, serve, site } from "../support/site.mjs";
import { FLOWS_ONLY, SOURCE, THROW_LINE, lineOf, switches } from "./fixtures/switches.mjs";

async function thrownIn(app, options) {
  const result = await run(`${app}?bell=throws`, [...FLOWS_ONLY, "--coverage"], options);
  assert.equal(result.status, 1, result.output);
  return { ...result, ...errors(result.report)[0] };
}

test("an inline source map without contents gets its excerpt from the server, and restores names", async () => {
  const main = `${SOURCE.replace("bellAlso?.()", "ringBell()")}
    function ringBell() { return swingClapper(); }
    const swingClapper = () => bellAlso?.();`;
  const { source, stack } = await thrownIn(
    await switches({ sourcemap: "inline", sourcesContent: false }, { "src/main.js": main }),
  );
  assert.deepEqual([source.file, source.line], ["src/main.js", THROW_LINE]);
  assert.deepEqual(
    stack.slice(0, 3).map((frame) => frame.function),
    ["throws", "swingClapper", "ringBell"],
  );
  assert.match(source.excerpt.lines.join("\n"), /the bell cracked/);
  assert.deepEqual(
    stack.filter(({ file }) => !/^(src|node_modules)\//.test(file)),
    [],
  );
});

test("a script inside a page with CRLF line ends is located and covered by the page's lines", async () => {
  const html = page(`<script type="module">\n${SOURCE}</script>`);
  const { source, read } = await thrownIn(site({ "index.html": html.replaceAll("\n", "\r\n") }));
  assert.deepEqual([source.file, source.line], ["index.html", lineOf("the bell cracked", html)]);
  assert.ok(read("lcov.info").includes(`DA:${source.line},1\n`));
  assert.ok(read("lcov.info").includes(`DA:${lineOf('alert("ding")', html)},0\n`));
});

test("a source map on another host is not fetched, and the place in the bundle is given", async (context) => {
  const asked = [];
  const other = await serve(context, scratch(), (request) => void asked.push(request.url));
  const app = await switches({ sourcemap: false });
  fs.appendFileSync(path.join(app, "main.js"), `//# sourceMappingURL=http://127.0.0.1:${other.port}/main.js.map`);
  const { source } = await thrownIn(app, { offline: false });
  assert.equal(source.file, "main.js");
  assert.equal(source.excerpt ?? null, null);
  assert.deepEqual(asked, []);
});

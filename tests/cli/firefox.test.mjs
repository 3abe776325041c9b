import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { activated, errors, ghosthand, run } from "../support/cli.mjs";
import { scratch, serve } from "../support/site.mjs";
import { BOTH, FLOWS_ONLY, SOURCE, THROW_LINE, switches } from "./fixtures/switches.mjs";

const FIREFOX = ["--browser", "firefox"];
const skip =
  (await ghosthand(["doctor", "--quick", ...FIREFOX])).status !== 0 && "Firefox or geckodriver is not installed";

test("Firefox finds the same flows, with routes and --offline", { skip }, async (context) => {
  const reached = [];
  const other = await serve(context, scratch(), (request) => void reached.push(request.url));
  const source = `import "https://cdn.test/empty.js";\nfetch("http://127.0.0.1:${other.port}/track").catch(() => {});\n${SOURCE}`;
  const app = await switches({}, { "src/main.js": source, "cdn/empty.js": "export {};" });
  const { status, output, report } = await run(app, [
    ...FLOWS_ONLY,
    ...FIREFOX,
    "--route",
    `https://cdn.test/=${path.join(app, "cdn")}`,
  ]);
  assert.equal(status, 0, output);
  assert.match(report.run.browser, /^firefox \d+/);
  assert.deepEqual(activated(report), BOTH);
  assert.deepEqual(reached, []);
});

test("Firefox's stacks lead to the source too", { skip }, async () => {
  const { status, output, report } = await run(`${await switches()}?bell=throws`, [...FLOWS_ONLY, ...FIREFOX]);
  assert.equal(status, 1, output);
  assert.deepEqual(
    errors(report).map(({ source }) => [source.file, source.line]),
    [["src/main.js", THROW_LINE]],
  );
});

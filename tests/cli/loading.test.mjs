// A page that is slow to download is waited for, and named when it is too slow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { appSource, rawPage } from "../page/support/pages.mjs";
import { run } from "../support/cli.mjs";
import { scratch, serve } from "../support/site.mjs";

/** Longer than the search for a button lasts on a page that is doing nothing. */
const TRICKLES = 20;

/** The page's button comes with a file that `load` asks for, of which a little arrives every second. */
async function slowPage(context, load, trickles) {
  const body = `<script>onload = () => ${load}</script>`;
  const folder = scratch({ "index.html": rawPage(body), "raw.js": appSource("raw.js") });
  const { url } = await serve(context, folder, (request, response) => {
    if (request.url !== "/world.js") return false;
    response.writeHead(200, { "content-type": "text/javascript" });
    let left = trickles;
    const timer = setInterval(() => {
      if (left-- > 0) response.write(`// ${"more ".repeat(400)}\n`);
      else response.end(`document.body.innerHTML = '<button onclick="app.enter()">Enter VR</button>';`);
    }, 1000);
    response.on("close", () => clearInterval(timer));
    return true;
  });
  return url;
}

test("a page is waited for while its bytes arrive", async (context) => {
  const { status, output, report } = await run(await slowPage(context, 'import("./world.js")', TRICKLES), [
    "--budget",
    "1",
  ]);
  assert.equal(status, 0, output);
  assert.equal(report.run.episodes, 1);
});

test("at the limit, what it was waiting for is named", async (context) => {
  const { status, stderr } = await run(await slowPage(context, 'fetch("world.js")', Infinity), ["--load-timeout", "8"]);
  assert.equal(status, 2, stderr);
  assert.match(stderr, /still downloading[^]*limit is 8 s[^]*world\.js, and got [1-9]\d* kB[^]*--load-timeout/);
});

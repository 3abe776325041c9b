// A coding agent's view of an app.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { switches } from "../cli/fixtures/switches.mjs";
import { connect } from "../support/mcp.mjs";
import { bundledSite } from "../support/site.mjs";

const { client, call } = await connect();
after(() => client.close());

test("there is a handful of tools, and each mistake gets its remedy", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["open", "snapshot", "act", "screenshot", "run", "explain"],
  );
  assert.deepEqual(await call("snapshot"), {
    type: "text",
    text: "No app is open.\nCall `open` first.",
    isError: true,
  });
  assert.match((await call("open", { app: "no-such-folder" })).text, /does not exist/);
});

test("a keypad puzzle is solved from the text alone", async () => {
  const source = fs.readFileSync(new URL("fixtures/keypad.js", import.meta.url), "utf8");
  const { text } = await call("open", { app: await bundledSite({ "src/main.js": source }) });
  const [, code] = text.match(/"note", reads "The code is (\d+)"/);
  let answer;
  for (const target of code) answer = await call("act", { gesture: "select", target });
  assert.match(answer.text, /^now: "display", reads "Open"/m);
  assert.match((await call("snapshot", { containing: "open" })).text, /^"display"[^\n]*$/);
  assert.equal((await call("screenshot", { target: "display" })).mimeType, "image/jpeg");
  const idle = await call("act", { gesture: "select", target: "note" });
  assert.ok(idle.isError && /does not respond/.test(idle.text), idle.text);
});

test("a throw is told with its line, and a run can be explained", async () => {
  await call("open", { app: `${await switches()}?bell=throws` });
  assert.match(
    (await call("act", { gesture: "select", target: "bell" })).text,
    /the bell cracked.*\s+in src\/main.js:\d+/,
  );
  assert.match((await call("run", { only: ["flows"], time: 200 })).text, /1 error found/);
  assert.match((await call("explain", { target: "lamp" })).text, /select:lamp|worked/);
});

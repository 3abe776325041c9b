// `ghosthand graph` as users run it. What each reader makes of a file is tested in Rust, beside this.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ghosthand-graph-"));
after(() => fs.rmSync(scratch, { recursive: true }));

const graph = (...words) =>
  spawnSync(process.execPath, [CLI, "graph", ...words], { cwd: FIXTURES, encoding: "utf8", maxBuffer: Infinity });

function saved(name, contents) {
  fs.writeFileSync(path.join(scratch, name), contents);
  return path.join(scratch, name);
}

test("prints a summary, DOT or SVG", () => {
  assert.match(graph("shop.html").stdout, /^shop\.html: 7 objects \(6 interactive\), 6 flows\n/);
  assert.match(graph("shop.html", "--dot").stdout, /^digraph \{/);
  assert.match(graph("shop.html", "--svg").stdout, /^<svg [^]*<\/svg>\n$/);
});

test("--json has the shape of report.json, whatever the file is called and however it was saved", () => {
  const text = fs.readFileSync(path.join(FIXTURES, "vault.scene.json"), "utf8");
  const { status, stdout } = graph(saved("MY SCENE.TXT", Buffer.from(`\ufeff${text}`, "utf16le")), "--json");
  assert.equal(status, 0);
  const { objects, flows } = JSON.parse(stdout);
  assert.deepEqual(objects[2], { id: "key", name: "clé", position: [0.4, 1, -0.6], size: [0.1, 0.02, 0.04] });
  assert.deepEqual(flows[3], {
    id: "socket:key>lock",
    object: "key",
    target: "lock",
    needs: [],
    while: [],
    kind: "socket",
    origin: "described",
    status: "untried",
    activatedAt: null,
  });
});

test("bad input exits 2 with its cause, and prints nothing else", () => {
  const cases = [
    [["nowhere.json"], /nowhere\.json: it does not exist/],
    [["."], /it is a folder/],
    [["shop.html", "--json", "--dot"], /cannot be used with/],
    [[saved("typo.json", '{"flows": [{"kind": "pok"}]}')], /typo\.json:1:21: flows\[0\]\.kind: .*Did you mean "poke"/],
    [[saved("deep.json", "[".repeat(100_000))], /limit of 256 levels/],
  ];
  for (const [words, cause] of cases) {
    const { status, stdout, stderr } = graph(...words);
    assert.match(stderr, cause);
    assert.deepEqual([status, stdout], [2, ""]);
  }
});

// WebAssembly has a far smaller stack than the native tests.
test("a long chain of needs and the deepest hierarchy fit the stack", () => {
  const link = (_, index) => ({ kind: "select", object: `o${index}`, needs: index ? [`select:o${index - 1}`] : [] });
  for (const length of [600, 20_000]) {
    const chain = saved("chain.json", JSON.stringify({ flows: Array.from({ length }, link) }));
    assert.ok(graph(chain).stdout.includes(`${length} flows`));
    assert.equal(graph(chain, "--svg").stdout.match(/data-flow=/g)?.length, length);
  }
  const nested = `{"object": ${'{"children": ['.repeat(127)}{"geometry": "g"}${"]}".repeat(127)}}`;
  assert.match(graph(saved("nested.json", nested)).stdout, /: 1 object /);
});

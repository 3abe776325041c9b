import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { once } from "node:events";
import { test } from "node:test";
import { activated, errors, ghosthand, reportIn, start } from "../support/cli.mjs";
import { eventually } from "../support/processes.mjs";
import { freePort, scratch } from "../support/site.mjs";
import { BOTH, SOURCE, switches } from "./fixtures/switches.mjs";

const NAME = "ghosthand.config.json";

const SERVER = `
import http from "node:http";
import sirv from "sirv";
const files = sirv(".", { dev: true });
const signedIn = ({ headers }) => /session=open-sesame/.test(headers.cookie) && /theme=dark/.test(headers.cookie);
http.createServer((request, response) => (signedIn(request) ? files(request, response) : response.writeHead(401).end("Sign in")))
  .listen(process.env.PORT, "127.0.0.1");`;

test("a config file starts a server, signs in, tests several pages and ignores a known finding", async () => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const config = {
    webServer: { command: "node server.mjs", url, env: { PORT: String(port) } },
    pages: [
      "/",
      {
        name: "cracked",
        url: "/?bell=throws",
        ignore: [{ message: "bell cracked", reason: "A new bell is on order." }],
      },
    ],
    cookies: [{ name: "session", value: "${SESSION}", httpOnly: true }],
    sessionStorage: { room: "hall" },
    storageState: "state.json",
    only: ["flows"],
    offline: true,
    coverage: true,
    out: "reports",
  };
  const state = {
    cookies: [{ name: "theme", value: "dark", domain: "localhost", path: "/", expires: -1, sameSite: "Lax" }],
    origins: [{ origin: url, localStorage: [{ name: "user", value: "ada" }] }],
  };
  const guard = `if (localStorage.user !== "ada" || sessionStorage.room !== "hall") throw new Error("not signed in");\n`;
  const files = {
    [NAME]: JSON.stringify(config),
    "state.json": JSON.stringify(state),
    "server.mjs": SERVER,
    "src/main.js": guard + SOURCE,
  };
  const project = await switches({}, files);

  const { status, output } = await ghosthand(["run"], {
    cwd: path.join(project, "src"),
    env: { SESSION: "open-sesame" },
  });
  assert.equal(status, 0, output);
  assert.deepEqual(activated(reportIn(path.join(project, "reports/index")).report), BOTH);
  const cracked = reportIn(path.join(project, "reports/cracked"));
  assert.deepEqual(errors(cracked.report), []);
  assert.match(cracked.read("report.json"), /A new bell is on order/);
  assert.match(cracked.read("lcov.info"), /SF:src\/main.js/);
  assert.doesNotMatch(cracked.read("journal.json") + cracked.read("report.json") + output, /open-sesame/);
  await eventually("the server has been stopped", () =>
    fetch(url).then(
      () => false,
      () => true,
    ),
  );
});

test("a server that ends is reported with what it printed", async () => {
  const webServer = {
    command: `node -e "console.error('no such script')"`,
    url: `http://localhost:${await freePort()}`,
  };
  const { status, stderr } = await ghosthand(["run"], { cwd: scratch({ [NAME]: JSON.stringify({ webServer }) }) });
  assert.equal(status, 2);
  assert.match(stderr, /ended before[^]*- no such script/);
});

const MISTAKES = {
  '{\n  "ofline": true }': /line 2, column \d+: ofline is no setting; did you mean offline\?/,
  '{ "input": "feet" }': /input must be one of controllers, hands, gaze/,
  '{ "ignore": [{ "kind": "stuck" }] }': /ignore\[0\]\.reason is missing/,
  '{ "ignore": [{ "reason": "all" }] }': /would hide every finding/,
  '{ "url": "${NOT_SET_ANYWHERE}" }': /url needs the environment variable NOT_SET_ANYWHERE/,
  '{ "pages": [{ "url": "a", "name": "../up" }] }': /pages\[0\]\.name names a folder/,
  '{ "pages": ["a.html", "a.html?b"] }': /both called a/,
  '{ "seed": 1, "seed": 2 }': /seed is given twice/,
  '{ "seed": 1 "url": "a" }': /line 1, column 13: not JSON \(comma expected\)/,
};
for (const [text, expected] of Object.entries(MISTAKES)) {
  test(`a mistake is placed and named: ${text.replace(/\s+/g, " ")}`, async () => {
    const { status, stderr } = await ghosthand(["run"], { cwd: scratch({ [NAME]: text }) });
    assert.equal(status, 2);
    assert.match(stderr, expected);
  });
}

test("the file is read as editors save it", async () => {
  const text = '\ufeff{\r\n  // A comment.\r\n  "url": "the-app", "input": "Hands", "seed": null,\r\n}';
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    assert.match((await ghosthand(["run"], { cwd: scratch({ [NAME]: bytes }) })).stderr, /the-app does not exist/);
  }
});

test("init finds a Vite server, writes a file that loads, and never replaces one", async () => {
  const cwd = scratch({
    "package.json": '{ "scripts": { "dev": "vite" } }',
    "vite.config.js": "export default { server: { port: 4100 } }",
  });
  assert.equal((await ghosthand(["init"], { cwd })).status, 0);
  const written = fs.readFileSync(path.join(cwd, NAME), "utf8");
  assert.match(written, /"command": "npm run dev", "url": "http:\/\/localhost:4100\/"/);
  assert.match((await ghosthand(["doctor", "--quick"], { cwd })).stdout, /ok +config +ghosthand.config.json/);
  assert.equal((await ghosthand(["init", "dist"], { cwd })).status, 2);
  assert.equal(fs.readFileSync(path.join(cwd, NAME), "utf8"), written);
});

test("doctor enters VR, and fails without a browser", async () => {
  const healthy = await ghosthand(["doctor"]);
  assert.equal(healthy.status, 0, healthy.output);
  assert.match(healthy.stdout, /ok +vr +chrome [\d.]+ entered VR/);
  const without = await ghosthand(["doctor"], { env: { GHOSTHAND_CHROME: "nowhere" } });
  assert.equal(without.status, 2);
  assert.match(without.stdout, /failed +programs/);
});

test("show serves a report, but no hidden file, nothing above it, and under no other name", async () => {
  const cwd = scratch({
    "ghosthand-report/index.html": "the report",
    "ghosthand-report/report.json": "{}",
    "ghosthand-report/.env": "",
    "above.txt": "",
  });
  const { child, ended } = start(["show"], { cwd });
  const { port } = new URL(String(await once(child.stdout, "data")).split("\n")[0]);
  const statusOf = async (file, host = "localhost") => {
    const [response] = await once(http.get({ host: "127.0.0.1", port, path: file, headers: { host } }), "response");
    return response.resume().statusCode;
  };
  const statuses = await Promise.all([
    statusOf("/"),
    statusOf("/.env"),
    statusOf("/%2e%2e/above.txt"),
    statusOf("/", "other.test"),
  ]);
  child.kill("SIGINT");
  assert.deepEqual(statuses, [200, 404, 404, 403]);
  assert.equal((await ended).status, 0);
});

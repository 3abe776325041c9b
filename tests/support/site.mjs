// Makes small sites for the CLI to test. Everything is removed when the test file ends.
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import sirv from "sirv";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gh-test-")));
process.on("exit", () => fs.rmSync(home, { recursive: true, force: true }));

/** A new folder that holds `files`, given as path and contents. */
export function scratch(files = {}) {
  const folder = fs.mkdtempSync(home + path.sep);
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** The number, from 1, of the first line that holds `text`. */
export const lineIn = (source, text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;

/** A page in which `three` and `three/addons/` can be imported from `base`. */
export function page(body = '<script type="module" src="main.js"></script>', base = "/node_modules/three/") {
  const imports = { three: `${base}build/three.module.js`, "three/addons/": `${base}examples/jsm/` };
  return `<!doctype html>\n<title>Fixture</title>\n<script type="importmap">${JSON.stringify({ imports })}</script>\n<body>\n${body}`;
}

/** A folder with `files`, our node_modules and, unless one is given, an index.html that loads `main.js`. */
export function site(files) {
  const folder = scratch({ "index.html": page(), ...files });
  fs.symlinkSync(path.join(root, "node_modules"), path.join(folder, "node_modules"), "junction");
  return folder;
}

/** The same with `src/main.js` bundled and minified into `main.js`, as an app is deployed. */
export async function bundledSite(files, options = {}) {
  const folder = site({ "index.html": '<!doctype html><body><script type="module" src="main.js"></script>', ...files });
  const usual = {
    entryPoints: ["src/main.js"],
    outfile: "main.js",
    bundle: true,
    format: "esm",
    minify: true,
    sourcemap: true,
  };
  await build({ ...usual, absWorkingDir: folder, preserveSymlinks: true, ...options });
  return folder;
}

/** Serves a folder until the test ends. `intercept(request, response)` sees each request first, and returns true to take it. */
export async function serve(test, folder, intercept = () => false) {
  const files = sirv(folder, { dev: true });
  const server = http.createServer(
    async (request, response) => (await intercept(request, response)) === true || files(request, response),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  test.after(close);
  const { port } = server.address();
  return { url: `http://localhost:${port}/`, port, close };
}

export async function freePort() {
  const server = http.createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

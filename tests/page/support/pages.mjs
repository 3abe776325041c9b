// Small pages around the raw WebGL app.
import fs from "node:fs";
import { bundledSite, serve, site } from "../../support/site.mjs";

export const appSource = (name) => fs.readFileSync(new URL(`../apps/${name}`, import.meta.url), "utf8");

/** A function that gives a folder with the app minified, which is built on the first call. */
export function bundled(name) {
  let folder;
  const options = {
    entryPoints: [`src/${name}`],
    jsx: "automatic",
    external: ["node:*"],
    sourcemap: false,
    logLevel: "error",
  };
  return () => (folder ??= bundledSite({ [`src/${name}`]: appSource(name) }, options));
}

export const ENTER_BUTTON = '<button onclick="app.enter()">Enter VR</button>';

/** A document in which `app` exists before `body` is read. */
export const rawPage = (body = ENTER_BUTTON) => `<!doctype html><body><script src="/raw.js"></script>${body}`;

/** Serves `rawPage(body)` until the test ends, and resolves with its URL. */
export async function serveRaw(test, body, files = {}, intercept = undefined) {
  const folder = site({ "index.html": rawPage(body), "raw.js": appSource("raw.js"), ...files });
  return (await serve(test, folder, intercept)).url;
}

export const rounded = (numbers) => Array.from(numbers, (number) => Math.round(number * 100) / 100 + 0);

// Small pages around the raw WebGL app.
import fs from "node:fs";
import { serve, site } from "../../support/site.mjs";

export const appSource = (name) => fs.readFileSync(new URL(`../apps/${name}`, import.meta.url), "utf8");

export const ENTER_BUTTON = '<button onclick="app.enter()">Enter VR</button>';

/** A document in which `app` exists before `body` is read. */
export const rawPage = (body = ENTER_BUTTON) => `<!doctype html><body><script src="/raw.js"></script>${body}`;

/** Serves `rawPage(body)` until the test ends, and resolves with its URL. */
export async function serveRaw(test, body, files = {}, intercept = undefined) {
  const folder = site({ "index.html": rawPage(body), "raw.js": appSource("raw.js"), ...files });
  return (await serve(test, folder, intercept)).url;
}

export const rounded = (numbers) => Array.from(numbers, (number) => Math.round(number * 100) / 100 + 0);

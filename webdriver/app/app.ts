// Turns the `<url|folder|file.html>` argument into an address that a browser can open.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../errors.ts";
import { redactUrl } from "../text.ts";
import { serve } from "./server.ts";

export interface App {
  url: URL;
  /** As reports may show it. */
  label: string;
  /** The folder that we serve it from, if we do. */
  root?: string;
  close(): void;
}

const USAGE = "Give the app's URL, the folder that holds its index.html, or an HTML file.";
const BARE_HOST = /^(localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])(:\d+)?(\/|$)/i;

/** `isolate` is for an app that we serve. */
export async function openApp(target: string, isolate = false): Promise<App> {
  const address = BARE_HOST.test(target) && !fs.existsSync(target) ? `http://${target}` : target;
  if (/^file:\/\//i.test(address) && URL.canParse(address)) {
    const url = new URL(address);
    return openLocal(fileURLToPath(url) + url.search + url.hash, isolate);
  }
  if (!/^[a-z][\w+.-]+:\/\//i.test(address)) return openLocal(address, isolate);
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new UserError(`${redactUrl(target)} is not an http or https URL.`, USAGE);
  const url = new URL(address);
  return { url, label: redactUrl(url.href), close: () => undefined };
}

async function openLocal(target: string, isolate: boolean): Promise<App> {
  const place = fs.existsSync(target) ? target : target.replace(/[?#].*/s, "");
  const parameters = target.slice(place.length);
  if (!fs.existsSync(place)) throw new UserError(`${place} does not exist.`, USAGE);
  const page = path.resolve(fs.statSync(place).isDirectory() ? pageIn(place) : place);
  if (!/\.x?html?$/i.test(page)) throw new UserError(`${place} is not an HTML file.`, USAGE);
  const root = rootFor(page);
  const server = await serve(root, { isolate });
  const pathname = path
    .relative(root, page)
    .split(path.sep)
    .map(encodeURIComponent)
    .join("/")
    .replace(/(^|\/)index\.html$/, "$1");
  const url = new URL(`${server.origin}/${pathname}${parameters}`);
  return { url, label: place + redactUrl(parameters), root, close: server.close };
}

function pageIn(folder: string): string {
  const pages = fs.readdirSync(folder).filter((name) => /\.html?$/i.test(name));
  const page = pages.find((name) => /^index\.html?$/i.test(name)) ?? (pages.length === 1 ? pages[0] : undefined);
  if (page) return path.join(folder, page);
  const remedy =
    pages.length > 0
      ? `Name one of its pages, such as ${path.join(folder, pages[0])}.`
      : "Build the app first, and give the folder that the build writes.";
  throw new UserError(`${folder} has no index.html.`, remedy);
}

/** The page's folder, or the one as far above it as the page's own links reach, such as `../build/three.js`. */
function rootFor(page: string): string {
  const html = fs.readFileSync(page, "utf8").replace(/<a\s[^>]*>/gi, "");
  let root = path.dirname(page);
  for (const [, climb, name] of html.matchAll(/["'`(](?:\.\/)?((?:\.\.\/)+)([^"'`)/?#\s]+)/g)) {
    const above = path.resolve(path.dirname(page), climb);
    if (above.length < root.length && fs.existsSync(path.join(above, name))) root = above;
  }
  return root;
}

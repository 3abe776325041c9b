// Builds dist/site: the static site, with the demo app and the script for the script-tag mode.
import fs from "node:fs";
import path from "node:path";
import { packedWasm } from "./packed-wasm.mjs";
import { inRoot, root, stop, upToDate } from "./shell.mjs";

const SITE = "dist/site";

// `import.meta.url` is only for the bindings' default URL, which is never used.
const withCore = { format: "iife", loader: { ".wasm": "binary" }, define: { "import.meta.url": "undefined" } };

/** Each has an `entry` in www/, an `outfile` in the site and esbuild's own options. */
const BUNDLES = [
  { entry: "demo/src/main.ts", outfile: "demo/main.js", format: "esm", sourcemap: true },
  { entry: "embed/index.ts", outfile: "ghosthand.js", ...withCore, plugins: [packedWasm("ghosthand_bg.wasm")] },
  { entry: "viewer/main.ts", outfile: "viewer.js", ...withCore },
  { entry: "viewer/site.css", outfile: "site.css", target: "chrome123" },
];

const PAGES = ["index.html", "demo/index.html"];

export async function buildSite() {
  const esbuild = await import("esbuild");
  const stale = ({ outfile }) =>
    !upToDate(path.join(SITE, outfile), ["www", "webdriver", "pkg", "scripts", "package-lock.json"]);
  const bundle = ({ entry, outfile, ...options }) =>
    esbuild.build({
      absWorkingDir: root,
      entryPoints: [path.join("www", entry)],
      outfile: path.join(SITE, outfile),
      bundle: true,
      minify: true,
      target: "es2022",
      logLevel: "warning",
      ...options,
    });
  await Promise.all(BUNDLES.filter(stale).map(bundle)).catch(() => stop("bundling the site failed."));
  for (const page of PAGES) fs.cpSync(inRoot("www", page), inRoot(SITE, page));
  // The demo knows nothing of ghosthand, so its live copy gets the tag that a developer would add.
  const tag = '<script src="../ghosthand.js" data-speed="4"></script>';
  const demo = fs.readFileSync(inRoot("www/demo/index.html"), "utf8");
  fs.writeFileSync(inRoot(SITE, "demo/live.html"), demo.replace("<title>", `${tag}\n    <title>`));
}

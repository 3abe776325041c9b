// Builds dist/: everything that esbuild makes.
import fs from "node:fs";
import path from "node:path";
import { packedWasm } from "./packed-wasm.mjs";
import { inRoot, root, stop, upToDate } from "./shell.mjs";

const browser = { platform: "browser", target: "es2022" };
const node = { platform: "node", format: "esm", target: "node20", packages: "external" };
const copied = { loader: { ".html": "copy" } };

/** Each has an `entry`, an `outfile` and esbuild's own options. */
const BUNDLES = [
  // Split, so that what a command imports late is also loaded late.
  { ...node, entry: "webdriver/cli.ts", outfile: "dist/cli.js", splitting: true, chunkNames: "cli-[name]-[hash]" },
  { ...node, entry: "webdriver/library/index.ts", outfile: "dist/index.js" },
  { ...node, entry: "webdriver/library/playwright.ts", outfile: "dist/playwright.js" },
  { entry: "webdriver/commands/doctor.html", outfile: "dist/doctor.html", ...copied },
  {
    ...browser,
    entry: "www/demo/src/main.ts",
    outfile: "dist/site/demo/main.js",
    format: "esm",
    minify: true,
    sourcemap: true,
  },
  { entry: "www/demo/index.html", outfile: "dist/site/demo/index.html", ...copied },
  {
    ...browser,
    entry: "www/preload/index.ts",
    outfile: "dist/preload.js",
    format: "iife",
    globalName: "ghosthandPreload",
    plugins: [packedWasm("episode.wasm")],
    // Only for the bindings' default URL, which is never used.
    define: { "import.meta.url": "undefined" },
    minifyWhitespace: true,
    minifySyntax: true,
  },
];

const SOURCES = ["webdriver", "www", "pkg", "scripts", "package.json", "package-lock.json"];

export async function buildBundles() {
  const esbuild = await import("esbuild");
  const bundle = ({ entry, outfile, ...options }) => {
    if (options.splitting) removeChunks(outfile);
    const output = options.splitting ? { outdir: path.dirname(outfile) } : { outfile };
    return esbuild.build({
      absWorkingDir: root,
      entryPoints: [entry],
      bundle: true,
      logLevel: "warning",
      ...output,
      ...options,
    });
  };
  const stale = BUNDLES.filter(({ outfile }) => !upToDate(outfile, SOURCES));
  await Promise.all(stale.map(bundle)).catch(() => stop("bundling failed."));
}

/** Chunks are named by their contents, so old ones would pile up. */
function removeChunks(outfile) {
  const { dir, name } = path.parse(inRoot(outfile));
  const chunks = fs.existsSync(dir) ? fs.readdirSync(dir).filter((file) => file.startsWith(`${name}-`)) : [];
  for (const chunk of chunks) fs.rmSync(path.join(dir, chunk));
}

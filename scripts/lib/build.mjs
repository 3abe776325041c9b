import { buildBundles } from "./bundles.mjs";
import { ensurePackages } from "./setup.mjs";
import { buildSite } from "./site.mjs";
import { buildWasm } from "./wasm.mjs";

export const PARTS = { wasm: buildWasm, js: buildBundles, site: buildSite };

export async function build(parts = Object.keys(PARTS)) {
  ensurePackages();
  for (const part of parts) await PARTS[part]();
}

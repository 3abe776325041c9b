// Builds pkg/: the Rust core as wasm, its bindings, and the TypeScript types of its messages.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { WASM_TARGET, ensureRust } from "./setup.mjs";
import { inRoot, root, run, say, upToDate } from "./shell.mjs";

const TYPES = "pkg/protocol.d.ts";

export async function buildWasm() {
  ensureRust();
  // Cargo alone knows every input, such as templates, so it decides what is stale.
  const compiled = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, "release/ghosthand.wasm");
  if (!fs.existsSync(compiled)) say("compiling the core to wasm; the first time takes a few minutes");
  run("cargo", ["build", "--quiet", "--release", "--lib", "--target", WASM_TARGET]);
  if (upToDate(TYPES, [compiled, "scripts/lib/wasm.mjs", "scripts/bindgen"])) return;
  run("cargo", ["run", "--quiet", "--package", "bindgen-step", "--", compiled, "pkg"]);
  await writeProtocolTypes();
}

async function writeProtocolTypes() {
  const { compile } = await import("json-schema-to-typescript");
  const core = await import(pathToFileURL(inRoot("pkg/ghosthand.js")).href);
  core.initSync({ module: fs.readFileSync(inRoot("pkg/ghosthand_bg.wasm")) });
  // A `$ref` with siblings would become a numbered copy of the type that it names.
  const bareReferences = (_key, value) => (value?.$ref && !value.properties ? { $ref: value.$ref } : value);
  const schema = JSON.parse(core.protocolSchema(), bareReferences);
  const bannerComment = "// Generated from src/run/protocol.rs by `npm run build`.";
  fs.writeFileSync(inRoot(TYPES), await compile(schema, "Protocol", { bannerComment, additionalProperties: false }));
}

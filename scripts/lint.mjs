// `npm run lint [-- --only rust|js]`: every static check. The build comes first, since it generates types.
import { parseArgs } from "node:util";
import { build } from "./lib/build.mjs";
import { WASM_TARGET, ensureRust } from "./lib/setup.mjs";
import { attempt, say, stop } from "./lib/shell.mjs";

const CHECKS = {
  rust: {
    rustfmt: ["cargo", "fmt", "--all", "--check"],
    clippy: ["cargo", "clippy", "--quiet", "--workspace", "--all-targets", "--", "--deny", "warnings"],
    "clippy for wasm": ["cargo", "clippy", "--quiet", "--target", WASM_TARGET, "--", "--deny", "warnings"],
  },
  js: {
    tsc: [process.execPath, "node_modules/typescript/bin/tsc"],
    eslint: [process.execPath, "node_modules/eslint/bin/eslint.js", "--max-warnings", "0"],
  },
};

const { only } = parseArgs({ options: { only: { type: "string" } } }).values;
if (only && !Object.hasOwn(CHECKS, only)) stop(`--only takes ${Object.keys(CHECKS).join(" or ")}.`);
await build();
ensureRust();
const checks = (only ? [CHECKS[only]] : Object.values(CHECKS)).flatMap(Object.entries);
const failed = checks.filter(([name, [command, ...commandArguments]]) => {
  say(name);
  return attempt(command, commandArguments) !== 0;
});
if (failed.length > 0) stop(`failed: ${failed.map(([name]) => name).join(", ")}.`);

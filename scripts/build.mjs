// `npm run build [-- --only wasm|js]`
import { parseArgs } from "node:util";
import { PARTS, build } from "./lib/build.mjs";
import { stop } from "./lib/shell.mjs";

const { only } = parseArgs({ options: { only: { type: "string" } } }).values;
if (only && !Object.hasOwn(PARTS, only)) stop(`--only takes ${Object.keys(PARTS).join(" or ")}.`);
await build(only && [only]);

// `npm start`: sets up, builds, and tests the demo app.
import { build } from "./lib/build.mjs";
import { ensureChrome } from "./lib/setup.mjs";
import { attempt, say, stop } from "./lib/shell.mjs";

await build();
ensureChrome();
const command = ["run", "dist/site/demo", "--offline", ...process.argv.slice(2)];
say(`testing the demo app, as \`npx ghosthand ${command.join(" ")}\` would`);
const status = attempt(process.execPath, ["dist/cli.js", ...command], { stdio: "inherit" });
if (status !== 0 && status !== 1) stop("the demo could not be tested.");
if (status === 1)
  say("the demo has one deliberate bug, so that error is meant. Open the report with `npx ghosthand show`.");

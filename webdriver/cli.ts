#!/usr/bin/env node
// The `ghosthand` command. docs/cli.md is its manual.
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { addDoctor } from "./commands/doctor.ts";
import { addExplain } from "./commands/explain.ts";
import { addGraph } from "./commands/graph.ts";
import { addInit } from "./commands/init.ts";
import { addMcp } from "./commands/mcp.ts";
import { addMerge } from "./commands/merge.ts";
import { addReplay } from "./commands/replay.ts";
import { addRun } from "./commands/run.ts";
import { addShow } from "./commands/show.ts";
import { EXIT } from "./errors.ts";
import { printError } from "./output/errors.ts";

const program = new Command("ghosthand")
  .description("Tests an unmodified WebXR app on an emulated headset.")
  .version(version)
  .showHelpAfterError("  Add --help to see the options.")
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "ghosthand:")) })
  .exitOverride();
for (const add of [addRun, addExplain, addGraph, addReplay, addMerge, addShow, addMcp, addInit, addDoctor])
  add(program);

// Node's own status for these is 1, which would say that the app has an error.
process.on("uncaughtException", (error) => {
  printError(error);
  process.exit(EXIT.cannotTest);
});
// A reader that has gone, such as `head`, must not cost the report.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) printError(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.passed : EXIT.cannotTest;
}

// Exiting ends every program that we started, but would cut off what a pipe has not yet taken.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
);
process.exit();

// `ghosthand replay`
import type { Command } from "commander";
import type { ReplayResult, Settings } from "../../pkg/protocol.js";
import { openApp } from "../app/app.ts";
import { startServerFor } from "../app/web-server.ts";
import { loadConfig } from "../config/config.ts";
import { askCore, readText } from "../core.ts";
import { Runner } from "../episodes/runner.ts";
import { EXIT, UserError } from "../errors.ts";
import { listenForInterrupt } from "../interrupt.ts";
import { oneLine } from "../text.ts";
import { type BrowserFlags, routeArguments, runnerOptions, withBrowserFlags } from "./options.ts";

const WHERE = "Replay files are in the replays folder of a report.";

interface ReplayFlags extends BrowserFlags {
  asTest?: boolean;
}

export function addReplay(program: Command): void {
  const command = program
    .command("replay")
    .description("repeat the steps of one finding; exits 1 if it shows again")
    .argument("<replay_file>", "such as ghosthand-report/replays/1.json")
    .argument("[url|folder]", "the app (default: the one that was tested)")
    .option("--as-test", "play nothing, and print the steps as a test for the library");
  withBrowserFlags(command).action(async (file: string, target: string | undefined, flags: ReplayFlags) => {
    process.exitCode = await replay(file, target, flags);
  });
}

async function replay(file: string, given: string | undefined, flags: ReplayFlags): Promise<number> {
  const interrupt = listenForInterrupt();
  const config = await loadConfig(flags.config);
  const text = readText(file, "replay file", WHERE);
  const campaign = askCore((core) => core.Campaign.replay(text, file), WHERE);
  const { app: tested = "", routes = [] } = JSON.parse(campaign.settings()) as Settings;
  if (!given && /[?#].*=/.test(tested)) {
    throw new UserError(
      `The replay file does not keep the values in ${tested}.`,
      "Give the app's whole URL after the replay file.",
    );
  }
  const target = given ?? tested;
  if (flags.asTest) {
    process.stdout.write(askCore(() => campaign.asTest(target)));
    return EXIT.passed;
  }
  await startServerFor([target], config, interrupt);

  // Routes that are given replace the recorded ones, whose paths may be another machine's.
  const options = runnerOptions(
    flags,
    config,
    flags.route ?? (routes.length > 0 ? routes : routeArguments(config.routes)),
  );
  const app = await openApp(target, flags.isolate ?? config.isolate);
  const runner = new Runner(app, { ...options, realTime: options.headed });
  try {
    console.error(oneLine(`Replaying ${file} on ${app.label}`));
    await runner.run(campaign, interrupt);
  } finally {
    await runner.close();
    app.close();
  }
  if (interrupt.aborted) return EXIT.interrupted;

  const { reproduced, conclusive, lines } = JSON.parse(campaign.replayResult()) as ReplayResult;
  for (const line of lines) console.log(oneLine(line, 1000));
  if (reproduced) return EXIT.failed;
  if (conclusive) return EXIT.passed;
  throw new UserError(
    "The replay did not reach its end, so it shows nothing either way.",
    "If the app has changed much, run it again for a new replay.",
  );
}

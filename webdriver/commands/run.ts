// `ghosthand run`
import os from "node:os";
import { type Command, Option } from "commander";
import type { Progress } from "../../pkg/protocol.js";
import { openApp } from "../app/app.ts";
import { startServerFor } from "../app/web-server.ts";
import { INPUTS, LARGEST_SEED, MOST_WORKERS, SESSIONS, STRATEGIES } from "../config/choices.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { askCore } from "../core.ts";
import { Runner, type RunnerOptions } from "../episodes/runner.ts";
import { EXIT, UserError } from "../errors.ts";
import { listenForInterrupt } from "../interrupt.ts";
import { printError } from "../output/errors.ts";
import { DEFAULT_OUT, claimFolder, exitStatusOf, keepWriting, publish } from "../output/folder.ts";
import { showProgress } from "../output/progress.ts";
import { checkUpdatable, updateScene } from "../output/update.ts";
import { oneLine } from "../text.ts";
import { within } from "../time.ts";
import { type Job, type RunFlags, jobsFor, settingsOf } from "./jobs.ts";
import { phases, runnerOptions, seconds, shard, wholeNumber, withBrowserFlags } from "./options.ts";

const SOURCES_LIMIT_MS = 20_000;

interface Outcome {
  status: number;
  isIncomplete?: boolean;
}

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("test an app and write a report")
    .argument("[url|folder|file.html]", "the app, or the name of a page in the config file")
    .option("--out <dir>", `where the report goes (default: ${DEFAULT_OUT})`)
    .option("--scene <file>", "hold the app against a scene.json or an exported scene")
    .option("--update", "rewrite the --scene file from this run")
    .option("--agents <file>", "also run the agents that this file defines")
    .option(
      "--seed <n>",
      "the same seed gives the same run (default: the scene file's, or 1)",
      wholeNumber(0, LARGEST_SEED),
    )
    .option("--budget <seconds>", "stop after this much simulated time", seconds("simulated seconds"))
    .option(
      "--time <seconds>",
      "finish within this much time on the clock (default: 720 for a first run)",
      seconds("seconds"),
    )
    .addOption(new Option("--strategy <name>", "how to explore (default: graph)").choices(STRATEGIES))
    .addOption(new Option("--input <kind>", "what the player uses (default: controllers)").choices(INPUTS))
    .addOption(
      new Option("--session <kind>", "for an app that offers both (default: vr, or else ar)").choices(SESSIONS),
    )
    .option("--only <phases>", "some of flows,inspections,agents,disturbances", phases)
    .option("--enter <css_selector>", "the button that enters VR, if it is not found")
    .option(
      "--load-timeout <seconds>",
      "how long a page that is downloading may take to enter VR (default: 180)",
      seconds("seconds"),
    )
    .option(
      "--workers <n>",
      "browsers to run side by side (default: 2 from four cores, or else 1)",
      wholeNumber(1, MOST_WORKERS),
    )
    .option("--shard <i/n>", "run one of n parts of the --scene file", shard)
    .option("--coverage", "also measure line coverage of the app's sources, into lcov.info (Chrome; slower)");
  withBrowserFlags(command).action(async (target: string | undefined, flags: RunFlags) => {
    process.exitCode = await run(target, flags);
  });
}

async function run(target: string | undefined, flags: RunFlags): Promise<number> {
  const interrupt = listenForInterrupt();
  const config = await loadConfig(flags.config);
  const jobs = jobsFor(target, flags, config);
  for (const job of jobs) {
    claimFolder(job, flags.coverage ?? config.coverage ?? false);
    if (flags.update && job.sceneFile) checkUpdatable(job.sceneFile);
  }
  await startServerFor(
    jobs.map((job) => job.target),
    config,
    interrupt,
  );

  const outcomes: Outcome[] = [];
  for (const job of jobs) {
    if (interrupt.aborted) return EXIT.interrupted;
    // A page that cannot be tested must not cost the others their reports.
    outcomes.push(
      await runJob(job, flags, config, interrupt).catch((error) => (printError(error), { status: EXIT.cannotTest })),
    );
  }
  if (jobs.length > 1) printOverview(jobs, outcomes);
  return Math.max(...outcomes.map(({ status }) => status));
}

/** A browser keeps two cores busy: one with the page, and one with its graphics and the driver. */
const defaultWorkers = ({ headed, remote }: RunnerOptions): number =>
  !headed && !remote && os.availableParallelism() >= 4 ? 2 : 1;

async function runJob(job: Job, flags: RunFlags, config: Config, interrupt: AbortSignal): Promise<Outcome> {
  const startedAt = new Date();
  const options = runnerOptions(flags, config, job.settings.routes);
  const app = await openApp(job.target, flags.isolate ?? config.isolate);
  const runner = new Runner(app, {
    ...options,
    workers: flags.workers ?? config.workers ?? defaultWorkers(options),
    coverage: flags.coverage ?? config.coverage ?? false,
  });
  try {
    const settings = settingsOf(job, app.label, flags.update ?? false);
    const campaign = askCore((core) => new core.Campaign(JSON.stringify(settings)));
    const progress = () => JSON.parse(campaign.progress()) as Progress;
    const endProgress = showProgress(`Testing ${app.label}`, progress, settings.time ?? undefined);
    const { out, sceneFile } = job;
    const publication = (interrupted: boolean) => {
      const wallSeconds = (Date.now() - startedAt.getTime()) / 1000;
      const closing = { browser: runner.browser, startedAt: startedAt.toISOString(), wallSeconds, interrupted };
      return { out, sceneFile, closing, lines: new Map(), sourceRoot: app.root };
    };
    const endWriting = keepWriting(campaign, () => (runner.entered ? publication(true) : undefined));
    const failure: unknown = await runner.run(campaign, interrupt).catch((error) => error);
    endProgress();
    endWriting();
    if (failure && !runner.entered) throw failure;
    if (interrupt.aborted && !runner.entered) {
      console.error("Interrupted before the app entered VR, so no report was written.");
      return { status: EXIT.interrupted };
    }

    const lines = (await within(SOURCES_LIMIT_MS, runner.coverage.lines())) ?? new Map();
    const interrupted = interrupt.aborted || Boolean(failure);
    const update = flags.update && !interrupted;
    const results = publish(campaign, { ...publication(interrupted), update, lines });
    if (flags.update && (interrupted || results.shortfall))
      console.error(oneLine(`${sceneFile} was not updated, since the run is not whole.`));
    else if (update && sceneFile) updateScene(sceneFile, results);
    if (failure)
      throw failure instanceof UserError
        ? new UserError(`The run was cut short: ${failure.message}`, failure.remedy, failure.details)
        : failure;
    const status = interrupted ? EXIT.interrupted : exitStatusOf(results);
    return { status, isIncomplete: results.report.verdict === "incomplete" };
  } finally {
    await runner.close();
    app.close();
  }
}

function printOverview(jobs: Job[], outcomes: Outcome[]): void {
  const words: Record<number, string> = { 0: "passed", 1: "has errors", 2: "not tested", 130: "interrupted" };
  const wordFor = ({ status, isIncomplete }: Outcome): string =>
    status === EXIT.passed && isIncomplete ? "incomplete" : words[status];
  const width = Math.max(...jobs.map(({ name = "" }) => name.length));
  console.log();
  jobs.forEach(({ name = "", out }, index) =>
    console.log(`${name.padEnd(width)}  ${wordFor(outcomes[index]).padEnd(11)}  ${out}`),
  );
}

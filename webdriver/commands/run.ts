// `ghosthand run`
import { type Command, Option } from "commander";
import type { Progress } from "../../pkg/protocol.js";
import { openApp } from "../app/app.ts";
import { startWebServer } from "../app/web-server.ts";
import { INPUTS, LARGEST_SEED, MOST_WORKERS, STRATEGIES } from "../config/choices.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { askCore } from "../core.ts";
import { Runner } from "../episodes/runner.ts";
import { EXIT, UserError } from "../errors.ts";
import { listenForInterrupt } from "../interrupt.ts";
import { printError } from "../output/errors.ts";
import { DEFAULT_OUT, checkWritable, hasErrors, publish, writeWhole } from "../output/files.ts";
import { showProgress } from "../output/progress.ts";
import { within } from "../time.ts";
import { type Job, type RunFlags, jobsFor, settingsOf } from "./jobs.ts";
import { phases, runnerOptions, seconds, shard, wholeNumber, withBrowserFlags } from "./options.ts";

const SOURCES_LIMIT_MS = 20_000;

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
    .option("--budget <seconds>", "stop after this much simulated time", seconds)
    .addOption(new Option("--strategy <name>", "how to explore (default: graph)").choices(STRATEGIES))
    .addOption(new Option("--input <kind>", "what the player uses (default: controllers)").choices(INPUTS))
    .option("--only <phases>", "some of flows,agents,disturbances", phases)
    .option("--enter <css_selector>", "the button that enters VR, if it is not found")
    .option("--workers <n>", "browsers to run side by side (default: 1)", wholeNumber(1, MOST_WORKERS))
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
  for (const { out } of jobs) checkWritable(out);
  await startServerFor(
    jobs.map((job) => job.target),
    config,
    interrupt,
  );

  const statuses: number[] = [];
  for (const job of jobs) {
    if (interrupt.aborted) return EXIT.interrupted;
    // A page that cannot be tested must not cost the others their reports.
    statuses.push(await runJob(job, flags, config, interrupt).catch((error) => (printError(error), EXIT.cannotTest)));
  }
  if (jobs.length > 1) printOverview(jobs, statuses);
  return Math.max(...statuses);
}

/** The config file's server is left alone when some other app is being tested. */
export async function startServerFor(targets: string[], { webServer }: Config, interrupt: AbortSignal): Promise<void> {
  const isServed = (target: string): boolean =>
    URL.canParse(target) && new URL(target).origin === new URL(webServer?.url ?? "").origin;
  if (webServer && targets.some(isServed)) await startWebServer(webServer, interrupt);
}

async function runJob(job: Job, flags: RunFlags, config: Config, interrupt: AbortSignal): Promise<number> {
  const startedAt = new Date();
  const options = runnerOptions(flags, config, job.settings.routes);
  const app = await openApp(job.target);
  const runner = new Runner(app, {
    ...options,
    workers: flags.workers ?? config.workers ?? 1,
    coverage: flags.coverage ?? config.coverage ?? false,
  });
  try {
    const settings = settingsOf(job, app.label, flags.update ?? false);
    const campaign = askCore((core) => new core.Campaign(JSON.stringify(settings)));
    const endProgress = showProgress(`Testing ${app.label}`, () => JSON.parse(campaign.progress()) as Progress);
    const failure: unknown = await runner.run(campaign, interrupt).catch((error) => error);
    endProgress();
    if (failure && !runner.entered) throw failure;

    const lines = (await within(SOURCES_LIMIT_MS, runner.coverage.lines())) ?? new Map();
    const interrupted = interrupt.aborted || Boolean(failure);
    const closing = {
      browser: runner.browser,
      startedAt: startedAt.toISOString(),
      wallSeconds: (Date.now() - startedAt.getTime()) / 1000,
      interrupted,
    };
    const keep = flags.update && !interrupted ? undefined : job.sceneFile;
    const results = publish(campaign, { out: job.out, closing, lines, sourceRoot: app.root, keep });
    if (failure)
      throw failure instanceof UserError
        ? new UserError(`The run was cut short: ${failure.message}`, failure.remedy, failure.details)
        : failure;
    if (interrupted) return EXIT.interrupted;
    if (flags.update && job.sceneFile) {
      writeWhole(job.sceneFile, results.scene);
      console.log(`Updated ${job.sceneFile}`);
    }
    return hasErrors(results) ? EXIT.failed : EXIT.passed;
  } finally {
    await runner.close();
    app.close();
  }
}

function printOverview(jobs: Job[], statuses: number[]): void {
  const words: Record<number, string> = { 0: "passed", 1: "has errors", 2: "not tested", 130: "interrupted" };
  const width = Math.max(...jobs.map(({ name = "" }) => name.length));
  console.log();
  jobs.forEach(({ name = "", out }, index) =>
    console.log(`${name.padEnd(width)}  ${words[statuses[index]].padEnd(11)}  ${out}`),
  );
}

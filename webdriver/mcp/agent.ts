// What a coding agent has open, and what each of its tools does with that.
import { execFile } from "node:child_process";
import type { Phase } from "../../pkg/protocol.js";
import type { BrowserFlags } from "../commands/options.ts";
import { loadConfig } from "../config/config.ts";
import { EXIT, UserError } from "../errors.ts";
import { open } from "../library/index.ts";
import type { OpenOptions, OpenXr } from "../library/types/index.js";
import { type Gesture, make } from "./gestures.ts";
import { changesOf, snapshotOf } from "./wording.ts";

type Choices = Pick<OpenOptions, "input" | "session" | "enter"> & { scene?: string };

/** Each is one word with its value, so that no value can pass for a flag. */
const flagsOf = (values: Record<string, unknown>): string[] =>
  Object.entries(values).flatMap(([name, value]) =>
    [value ?? []]
      .flat()
      .map((each) => (each === true ? `--${name}` : each === false ? `--no-${name}` : `--${name}=${each}`)),
  );

/** In a process of its own, since a command prints to standard output. Gives that. */
function ghosthand(commandArguments: string[], signal: AbortSignal): Promise<string> {
  const env = { ...process.env, FORCE_COLOR: undefined, GITHUB_ACTIONS: undefined };
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [process.argv[1], ...commandArguments], { signal, env }, (error, stdout, stderr) => {
      if (!error || error.code === EXIT.failed) resolve(stdout.trim());
      else
        reject(
          new UserError(
            `${stdout}${stderr.slice(Math.max(0, stderr.lastIndexOf("ghosthand:")))}`.trim() || error.message,
            "",
          ),
        );
    }),
  );
}

export class Agent {
  private opened: { xr: OpenXr; app: string; choices: Choices } | undefined;

  constructor(private readonly flags: BrowserFlags) {
    if (flags.remote) throw new UserError("mcp plays in a browser on this machine.", "Leave --remote out.");
  }

  async open(app: string, choices: Choices): Promise<string> {
    await this.close();
    const { browser, headed, offline, isolate, route = [] } = this.flags;
    const routes = Object.fromEntries(
      route.map((each) => [each.slice(0, each.lastIndexOf("=")), each.slice(each.lastIndexOf("=") + 1)]),
    );
    const { file: config } = await loadConfig(this.flags.config);
    const xr = await open(app, { ...choices, browser, headed, offline, isolate, routes, config, evidence: false });
    this.opened = { xr, app, choices };
    return `In VR.\n${await this.snapshot()}`;
  }

  async snapshot(containing?: string): Promise<string> {
    return snapshotOf(await this.xr.objects(), containing);
  }

  async act(gesture: Gesture): Promise<string> {
    const before = await this.xr.objects();
    return changesOf(await make(this.xr, gesture), before, await this.xr.objects());
  }

  screenshot(of?: string): Promise<Uint8Array> {
    return this.xr.screenshot({ of });
  }

  run(
    { app, only, ...rest }: { app?: string; scene?: string; only?: Phase[]; time: number },
    signal: AbortSignal,
  ): Promise<string> {
    const { app: target = app, choices = {} } = (app === undefined && this.opened) || {};
    const flags = flagsOf({ ...this.flags, ...choices, ...rest, only: only?.join() });
    return ghosthand(["run", ...flags, "--", ...(target === undefined ? [] : [target])], signal);
  }

  async explain(target: string, signal: AbortSignal): Promise<string> {
    const { out } = await loadConfig(this.flags.config);
    return ghosthand(["explain", "--", target, ...(out ? [out] : [])], signal);
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.xr.close();
  }

  private get xr(): OpenXr {
    if (!this.opened) throw new UserError("No app is open.", "Call `open` first.");
    return this.opened.xr;
  }
}

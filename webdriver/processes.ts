// Starts programs so that none of them, nor their children or temporary files, outlives the CLI.
import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { debug } from "./debug.ts";

const WINDOWS = process.platform === "win32";
const OUTPUT_KEPT = 4000;

// Its input closes when the CLI ends, even by SIGKILL, which no handler of ours would see.
const GUARDIAN = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || { sleep 1; rm -rf -- "$2"; }';

const living = new Set<Program>();
process.on("exit", () => living.forEach((program) => program.stop()));

export class Program {
  /** The end of what it has printed. */
  output = "";
  readonly ended: Promise<void>;
  readonly child: ChildProcess;
  private readonly guardian?: ChildProcess;

  /** `scratch` is a folder to remove with it. */
  constructor(
    command: string,
    commandArguments: string[],
    options: SpawnOptions,
    private readonly scratch = "",
  ) {
    // In a group of its own, so that Ctrl-C reaches us first and one signal ends all of it.
    this.child = spawn(command, commandArguments, {
      stdio: ["ignore", "pipe", "pipe"],
      detached: !WINDOWS,
      ...options,
    });
    const keep = (chunk: unknown): void => void (this.output = (this.output + String(chunk)).slice(-OUTPUT_KEPT));
    this.child.stdout?.on("data", keep);
    this.child.stderr?.on("data", keep);
    this.ended = new Promise((resolve) =>
      this.child
        .on("error", keep)
        .on("error", () => resolve())
        .on("exit", () => resolve()),
    );
    if (!WINDOWS && this.child.pid) {
      const guardianArguments = ["-c", GUARDIAN, "ghosthand-guardian", String(this.child.pid), scratch];
      this.guardian = spawn("/bin/sh", guardianArguments, { stdio: ["pipe", "ignore", "ignore"], detached: true });
    }
    living.add(this);
  }

  /** The first match of `pattern` in its output, or undefined if it ends without one. */
  prints(pattern: RegExp): Promise<RegExpExecArray | undefined> {
    return new Promise((resolve) => {
      const look = (): void => {
        const match = pattern.exec(this.output);
        if (match) resolve(match);
      };
      this.child.stdout?.on("data", look);
      this.child.stderr?.on("data", look);
      void this.ended.then(() => resolve(undefined));
      look();
    });
  }

  lastLines(count = 5): string[] {
    return this.output
      .split(/\r?\n/)
      .filter((line) => line.trim())
      .slice(-count);
  }

  stop(): void {
    if (!living.delete(this)) return;
    const { pid } = this.child;
    try {
      if (pid && WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
      else if (pid) process.kill(-pid, "SIGKILL");
    } catch (error) {
      debug("already ended", String(error));
    }
    try {
      if (this.scratch) fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 8, retryDelay: 25 });
      this.guardian?.kill("SIGKILL");
    } catch (error) {
      debug("left to the guardian", String(error));
    }
  }
}

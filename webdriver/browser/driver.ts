// Starts chromedriver or geckodriver on this machine.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { UserError, fileProblem } from "../errors.ts";
import { Program } from "../processes.ts";
import { within } from "../time.ts";
import { type Launch, firefoxNeedsDisplay } from "./capabilities.ts";
import { locate, which } from "./locate.ts";

export interface LocalDriver {
  url: string;
  browserPath: string;
  /** A folder that is removed with the browser. */
  scratch: string;
  /** Ends the browser too, and removes its profile. */
  stop(): void;
}

const START_LIMIT_MS = 20_000;
const hasDisplay = (): boolean =>
  process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export async function startDriver(launch: Launch, triesLeft = 3): Promise<LocalDriver> {
  const paths = locate(launch.browser);
  if (launch.headed && !hasDisplay())
    throw new UserError("--headed needs a display, and there is none.", "Leave --headed out, or run under xvfb-run.");
  const display =
    launch.browser === "firefox" && firefoxNeedsDisplay && !launch.headed ? await startDisplay() : undefined;

  // The driver and the browser put the profile and all else that is temporary in here.
  const scratch = makeScratch(paths.browser);
  const env = {
    ...process.env,
    TMPDIR: scratch,
    TMP: scratch,
    TEMP: scratch,
    MAC_CHROMIUM_TMPDIR: scratch,
    ...display?.env,
  };
  const flags = launch.browser === "chrome" ? ["--port=0"] : ["--port=0", "--websocket-port=0"];
  const program = new Program(paths.driver, flags, { env }, scratch);
  const stop = (): void => {
    program.stop();
    display?.program.stop();
  };
  const port = await within(START_LIMIT_MS, program.prints(/(?:successfully on port |Listening on [\d.]+:)(\d+)\D/));
  if (port) return { url: `http://127.0.0.1:${port[1]}`, browserPath: paths.browser, scratch, stop };
  stop();
  // chromedriver picks a port that is free for IPv6, and gives up if the same one is taken for IPv4.
  if (triesLeft > 1 && program.lastLines().some((line) => line.includes("port not available")))
    return startDriver(launch, triesLeft - 1);
  throw new UserError(
    `${paths.driver} did not start.`,
    "Run it by hand to see why, or install it again.",
    program.lastLines(),
  );
}

/** A snap has a temporary folder of its own, and sees only its part of the home folder as we do. */
export function scratchRoot(browser: string): string {
  const snap = /^\/snap\/(?:bin\/)?([^/]+)/.exec(browser)?.[1];
  return snap ? path.join(os.homedir(), "snap", snap, "common") : os.tmpdir();
}

function makeScratch(browser: string): string {
  const root = scratchRoot(browser);
  try {
    if (root !== os.tmpdir()) fs.mkdirSync(root, { recursive: true });
    return fs.mkdtempSync(path.join(root, "ghosthand-"));
  } catch (error) {
    throw new UserError(
      `Cannot write to the temporary folder ${root}: ${fileProblem(error)}.`,
      "Set TMPDIR (on Windows, TEMP) to a folder that can be written to.",
    );
  }
}

async function startDisplay(): Promise<{ program: Program; env: NodeJS.ProcessEnv } | undefined> {
  const xvfb = which("Xvfb");
  if (!xvfb && hasDisplay()) return undefined;
  const remedy = "Install it (Debian: sudo apt-get install xvfb libgl1-mesa-dri).";
  if (!xvfb) throw new UserError("Firefox has no WebGL without a display, and Xvfb was not found.", remedy);
  const program = new Program(
    xvfb,
    ["-displayfd", "1", "-screen", "0", "1280x960x24", "-nolisten", "tcp", "-nolisten", "unix", "-nolock"],
    {},
  );
  const number = await within(START_LIMIT_MS, program.prints(/^(\d+)\n/m));
  if (number)
    return { program, env: { DISPLAY: `:${number[1]}`, WAYLAND_DISPLAY: undefined, MOZ_ENABLE_WAYLAND: "0" } };
  program.stop();
  throw new UserError("Xvfb did not start.", remedy, program.lastLines());
}

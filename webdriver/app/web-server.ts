// `webServer` in the config file: starts the project's own server, and waits for it.
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { WebServer } from "../config/schema.ts";
import { UserError } from "../errors.ts";
import { Program } from "../processes.ts";
import { oneLine, redactUrl } from "../text.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const POLL_MS = 100;

function listening({ hostname, port, protocol }: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect({
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port) || (protocol === "https:" ? 443 : 80),
      timeout: 2000,
    });
    const settle = (answer: boolean) => (): void => {
      socket.destroy();
      resolve(answer);
    };
    socket.on("connect", settle(true)).on("error", settle(false)).on("timeout", settle(false));
  });
}

/** The config file's server is left alone when some other app is being tested. Gives it, if it was started. */
export async function startServerFor(
  targets: string[],
  { webServer }: { webServer?: WebServer },
  interrupt: AbortSignal,
): Promise<Program | undefined> {
  const isServed = (target: string): boolean =>
    URL.canParse(target) && new URL(target).origin === new URL(webServer?.url ?? "").origin;
  return webServer && targets.some(isServed) ? startWebServer(webServer, interrupt) : undefined;
}

/** The server is ended when the process exits. */
async function startWebServer(server: WebServer, interrupt: AbortSignal): Promise<Program | undefined> {
  const { command, cwd, env, timeout = DEFAULT_TIMEOUT_MS, reuseExistingServer = !process.env.CI } = server;
  const url = new URL(server.url);
  const shown = redactUrl(server.url);
  if (await listening(url)) {
    if (reuseExistingServer) return undefined;
    throw new UserError(
      `Something already listens at ${shown}.`,
      "Stop it, or set webServer.reuseExistingServer to true.",
    );
  }
  console.error(`Starting ${oneLine(command)}`);
  // BROWSER=none keeps development servers from opening a window.
  const program = new Program(command, [], { shell: true, cwd, env: { ...process.env, BROWSER: "none", ...env } });
  let ended = false;
  void program.ended.then(() => (ended = true));
  for (const started = performance.now(); !interrupt.aborted; await sleep(POLL_MS)) {
    if (await listening(url)) break;
    if (ended)
      throw new UserError(
        `\`${command}\` ended before ${shown} answered.`,
        "Run it by hand, and check webServer in the config file.",
        program.lastLines(),
      );
    if (performance.now() - started > timeout) {
      const remedy = "Check that webServer.url has the server's port, or raise webServer.timeout (milliseconds).";
      throw new UserError(
        `${shown} did not answer within ${timeout / 1000} s of starting \`${command}\`.`,
        remedy,
        program.lastLines(),
      );
    }
  }
  return program;
}

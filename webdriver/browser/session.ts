// One browser, here or on a Grid, spoken to over WebDriver BiDi.
import { EventEmitter } from "node:events";
import type { WebDriver } from "selenium-webdriver";
import { debug } from "../debug.ts";
import { UserError, messageOf } from "../errors.ts";
import { redactUrl } from "../text.ts";
import { within } from "../time.ts";
import { type Launch, capabilities } from "./capabilities.ts";
import { type LocalDriver, startDriver } from "./driver.ts";
import { loadSockets } from "./sockets.ts";

/** The part of Selenium's BiDi connection that we use; its published types lack it. */
interface Connection extends EventEmitter {
  socket: EventEmitter;
  send(command: { method: string; params: object }): Promise<{ result?: unknown; error?: string; message?: string }>;
}

const START_LIMIT_MS = 45_000;
const QUIT_LIMIT_MS = 3000;

export class Session {
  /** Emits `lost` once, when the browser has gone. */
  private readonly events = new EventEmitter();
  lost = false;

  private constructor(
    readonly launch: Launch,
    /** Such as `chrome 156.0`. */
    readonly title: string,
    /** The host and port of a local Chrome's DevTools. */
    readonly devToolsAddress: string | undefined,
    private readonly driver: WebDriver,
    private readonly connection: Connection,
    private readonly local?: LocalDriver,
  ) {
    connection.setMaxListeners(0).on("error", (error) => debug("bidi", messageOf(error)));
    connection.socket.on("close", () => this.markLost());
  }

  static async start(launch: Launch): Promise<Session> {
    const [local, selenium, http] = await Promise.all([
      launch.remote ? undefined : startDriver(launch),
      import("selenium-webdriver/lib/webdriver.js"),
      import("selenium-webdriver/http/index.js"),
    ]);
    const connect = async (): Promise<Session> => {
      const executor = new http.Executor(new http.HttpClient(local?.url ?? launch.remote ?? ""));
      const { Capabilities } = await import("selenium-webdriver/lib/capabilities.js");
      const driver: WebDriver = selenium.WebDriver.createSession(
        executor,
        new Capabilities(capabilities(launch, local?.browserPath, local?.scratch)),
      );
      const [granted] = await Promise.all([driver.getCapabilities(), loadSockets()]);
      const connection = await (driver as unknown as { getBidi(): Promise<Connection> }).getBidi();
      const title = `${launch.browser} ${granted.getBrowserVersion()}`;
      const devToolsAddress = local && granted.get("goog:chromeOptions")?.debuggerAddress;
      return new Session(launch, title, devToolsAddress, driver, connection, local);
    };
    try {
      const session = await within(START_LIMIT_MS, connect());
      if (session) return session;
      throw new Error(`no answer in ${START_LIMIT_MS / 1000} s`);
    } catch (error) {
      local?.stop();
      throw startFailure(launch, messageOf(error));
    }
  }

  get isChrome(): boolean {
    return this.launch.browser === "chrome";
  }

  async send<Result = unknown>(method: string, params: object = {}): Promise<Result> {
    const { result, error, message } = await this.connection.send({ method, params });
    if (error) throw new Error(`${error}: ${message}`);
    return result as Result;
  }

  /** Returns the function that stops listening. */
  on<Event>(method: string, listener: (event: Event) => void): () => void {
    const emitter = method === "lost" ? this.events : this.connection;
    emitter.on(method, listener);
    return () => emitter.off(method, listener);
  }

  /** A driver may keep its socket open after its browser has died; only a command shows that. */
  async check(): Promise<void> {
    await this.send("browser.getUserContexts").catch(() => this.markLost());
  }

  private markLost(): void {
    this.lost = true;
    this.events.emit("lost");
    this.events.removeAllListeners();
  }

  async close(): Promise<void> {
    this.lost = true;
    if (this.local) return this.local.stop();
    await within(QUIT_LIMIT_MS, this.driver.quit()).catch((error) => debug("quit", messageOf(error)));
  }
}

function startFailure({ browser, remote }: Launch, message: string): UserError {
  const details = message.split("\n").slice(0, 3);
  if (remote) {
    const remedy = `Check that the Grid is running, and that it has a free node with ${browser} and WebDriver BiDi.`;
    return new UserError(`The Grid at ${redactUrl(remote)} gave no ${browser} session.`, remedy, details);
  }
  if (/only supports Chrome version/.test(message)) {
    return new UserError(
      "chromedriver does not match Chrome.",
      "Install the chromedriver of your Chrome's version, and name it in GHOSTHAND_CHROMEDRIVER.",
      details,
    );
  }
  return new UserError(
    `The browser (${browser}) did not start.`,
    "Start it by hand to see why; `ghosthand doctor` shows which programs are used." +
      (browser === "chrome" ? " In a container with no sandbox, set GHOSTHAND_CHROME_FLAGS=--no-sandbox." : ""),
    details,
  );
}

// A browser that gives out one clean tab after another, and is replaced when it dies.
import type { Route } from "../app/routes.ts";
import { debug } from "../debug.ts";
import { UserError, messageOf } from "../errors.ts";
import { within } from "../time.ts";
import type { Launch } from "./capabilities.ts";
import { installRoutes } from "./network.ts";
import { Session } from "./session.ts";
import { Tab, tabEvents } from "./tab.ts";

const TRIES = 3;
const TAB_LIMIT_MS = 25_000;
const QUIT_LIMIT_MS = 10_000;

export class Worker {
  /** The browser's name and version, once it has started. */
  title = "";
  private session?: Promise<Session>;
  private tab?: Tab;

  constructor(
    readonly launch: Launch,
    private readonly routes: Route[],
  ) {}

  /** Starts the browser in the background. `take` reports a failure. */
  warmUp(): Promise<Session> {
    this.session ??= this.startSession();
    this.session.catch(() => undefined);
    return this.session;
  }

  /** The tab that was taken before must no longer be in use. */
  async take(): Promise<Tab> {
    for (let tries = 1; ; tries++) {
      try {
        const session = await this.warmUp();
        this.tab = session.lost ? undefined : await within(TAB_LIMIT_MS, this.nextTab(session));
        if (this.tab) return this.tab;
        throw new Error("the browser does not answer");
      } catch (error) {
        debug("no tab", messageOf(error));
        await this.discardSession();
        // A Grid may need a moment to notice that a node has died, but a browser that never started will not start now.
        if (error instanceof UserError && (!this.title || tries === TRIES)) throw error;
        const remedy = "Run `ghosthand doctor`, and check that the machine has memory to spare.";
        if (tries === TRIES) throw new UserError("The browser keeps failing.", remedy, [messageOf(error)]);
      }
    }
  }

  /** One that is still starting here is ended when the process exits; a Grid has to be told. */
  async close(): Promise<void> {
    await within(this.launch.remote ? QUIT_LIMIT_MS : 0, this.discardSession());
  }

  private async nextTab(session: Session): Promise<Tab> {
    const { tab: used } = this;
    if (!used) return Tab.first(session);
    if (await used.wipe()) return used;
    // In this order, since a browser quits with its last tab.
    const fresh = await Tab.open(session);
    await used.close();
    return fresh;
  }

  private async startSession(): Promise<Session> {
    const session = await Session.start(this.launch);
    debug("browser started", session.title);
    this.title = session.title;
    try {
      await Promise.all([
        session.send("session.subscribe", { events: tabEvents(session) }),
        installRoutes(session, this.routes),
      ]);
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  /** The next tab is in a new browser. */
  async discardSession(): Promise<void> {
    const { session } = this;
    this.session = this.tab = undefined;
    await (await session?.catch(() => undefined))?.close();
  }
}

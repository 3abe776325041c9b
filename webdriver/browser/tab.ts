// A tab with storage of its own, in which episodes are played.
import { debug, debugging } from "../debug.ts";
import { messageOf } from "../errors.ts";
import { within } from "../time.ts";
import { BINDING, KEY, testerScript } from "./bridge.ts";
import { VIEWPORT } from "./capabilities.ts";
import { type Injector, injectorFor } from "./injector.ts";
import type { RequestEvent } from "./network.ts";
import type { Session } from "./session.ts";

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

export interface ScriptCoverage {
  url: string;
  functions: { ranges: Range[] }[];
}

export interface Cookie {
  name: string;
  value: string;
  domain?: string;
  path?: string;
  secure?: boolean;
  httpOnly?: boolean;
  sameSite?: "strict" | "lax" | "none";
}

export interface TabListener {
  text(text: string): void;
  requestBegan(event: RequestEvent): void;
  /** Only Chrome tells this. */
  received(request: string, bytes: number): void;
  /** It has ended, well or badly. */
  request(event: RequestEvent, isPage: boolean): void;
  /** The page closed its own window. */
  closed(): void;
  crashed(): void;
}

interface DevToolsEvent<Parameters> {
  session: string;
  params: Parameters;
}

const DEFAULT_USER_CONTEXT = "default";
/** A renderer's memory grows with each load. */
const MOST_EPISODES = 16;
const WIPE_LIMIT_MS = 5000;
/** All but compiled shaders. */
const STORAGE_TYPES = "cookies,local_storage,indexeddb,file_systems,cache_storage,service_workers,storage_buckets";

/** The events that tabs listen to. They are subscribed to once for a session. */
export function tabEvents(session: Session): string[] {
  const common = [
    "network.beforeRequestSent",
    "network.responseCompleted",
    "network.fetchError",
    "browsingContext.contextDestroyed",
    "browsingContext.load",
  ];
  const chrome = [
    "goog:cdp.Runtime.bindingCalled",
    "goog:cdp.Inspector.targetCrashed",
    "goog:cdp.Network.dataReceived",
  ];
  return [
    ...common,
    ...(session.isChrome ? chrome : []),
    ...(debugging || !session.isChrome ? ["log.entryAdded"] : []),
  ];
}

export class Tab {
  private devToolsSession?: string;
  private covering = false;
  private stopListening: (() => void)[] = [];
  private episodeScript = "";
  private episodes = 0;
  /** Of the documents that it has shown since it was last clean. */
  private readonly origins = new Set<string>();
  /** Set once an episode has ended in good order, so that the page can be expected to answer. */
  responsive = false;

  private constructor(
    readonly session: Session,
    private readonly userContext: string,
    private readonly context: string,
    private readonly injector: Injector,
  ) {}

  /** A new browser's own tab is as clean as any. */
  static async first(session: Session): Promise<Tab> {
    const { contexts } = await session.send<{ contexts: { context: string }[] }>("browsingContext.getTree", {
      maxDepth: 0,
    });
    return Tab.equip(session, DEFAULT_USER_CONTEXT, contexts[0].context);
  }

  static async open(session: Session): Promise<Tab> {
    const { userContext } = await session.send<{ userContext: string }>("browser.createUserContext");
    const { context } = await session.send<{ context: string }>("browsingContext.create", { type: "tab", userContext });
    return Tab.equip(session, userContext, context);
  }

  private static async equip(session: Session, userContext: string, context: string): Promise<Tab> {
    const tab = new Tab(session, userContext, context, await injectorFor(session, context));
    await Promise.all([
      session.launch.headed || session.send("browsingContext.setViewport", { context, viewport: VIEWPORT }),
      session.isChrome && tab.attachDevTools(),
      tab.injector.add(testerScript()),
    ]);
    return tab;
  }

  private async attachDevTools(): Promise<void> {
    this.devToolsSession = (
      await this.session.send<{ session: string }>("goog:cdp.getSession", { context: this.context })
    ).session;
    await Promise.all([
      // A policy without `wasm-unsafe-eval` would keep the core from compiling.
      this.devTools("Page.setBypassCSP", { enabled: true }),
      this.devTools("Runtime.addBinding", { name: BINDING }),
      this.devTools("Performance.enable"),
    ]);
  }

  private async devTools<Result>(method: string, params: object = {}): Promise<Result> {
    return (
      await this.session.send<{ result: Result }>("goog:cdp.sendCommand", {
        method,
        params,
        session: this.devToolsSession,
      })
    ).result;
  }

  /** A session has one tab with a page in it at a time, so events from frames and workers are this tab's too. */
  listen(listener: TabListener): void {
    const { session, context } = this;
    const request = (event: RequestEvent): void => {
      if (event.navigation && URL.canParse(event.request.url)) this.origins.add(new URL(event.request.url).origin);
      listener.request(event, event.context === context && event.navigation !== null);
    };
    this.stopListening = [
      session.on<DevToolsEvent<{ name: string; payload: string }>>("goog:cdp.Runtime.bindingCalled", (event) => {
        if (event.session === this.devToolsSession && event.params.name === BINDING)
          listener.text(event.params.payload);
      }),
      session.on<{ text: string | null; level: string }>("log.entryAdded", ({ text, level }) => {
        if (text?.startsWith(KEY)) listener.text(text);
        else debug(`console.${level}`, text);
      }),
      session.on("network.beforeRequestSent", listener.requestBegan),
      session.on<DevToolsEvent<{ requestId: string; dataLength: number }>>(
        "goog:cdp.Network.dataReceived",
        ({ params }) => listener.received(params.requestId, params.dataLength),
      ),
      session.on("network.responseCompleted", request),
      session.on("network.fetchError", request),
      session.on<{ context: string }>(
        "browsingContext.contextDestroyed",
        (event) => event.context === context && listener.closed(),
      ),
      session.on<DevToolsEvent<unknown>>(
        "goog:cdp.Inspector.targetCrashed",
        (event) => event.session === this.devToolsSession && listener.crashed(),
      ),
      session.on("lost", () => listener.crashed()),
    ];
  }

  async prepare(script: string, cookies: Cookie[], url: URL): Promise<void> {
    const partition = { type: "storageKey", userContext: this.userContext };
    const setCookie = ({ value, ...cookie }: Cookie): Promise<unknown> =>
      this.session.send("storage.setCookie", {
        cookie: { domain: url.hostname, path: "/", ...cookie, value: { type: "string", value } },
        partition,
      });
    [this.episodeScript] = await Promise.all([this.injector.add(script), ...cookies.map(setCookie)]);
    this.origins.add(url.origin);
    this.responsive = false;
    this.episodes++;
  }

  async navigate(url: URL): Promise<void> {
    await this.session.send("browsingContext.navigate", { context: this.context, url: url.href, wait: "none" });
  }

  /** The primitive value that an expression resolves to in the top document. */
  async evaluate(expression: string): Promise<unknown> {
    const { result, exceptionDetails } = await this.session.send<{
      result?: { value?: unknown };
      exceptionDetails?: { text: string };
    }>("script.evaluate", { expression, target: { context: this.context }, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result?.value;
  }

  /** Processor time that the page's main thread has used. Chrome answers this even from inside an endless loop. */
  async busySeconds(): Promise<number | undefined> {
    if (!this.devToolsSession) return undefined;
    const { metrics } = await this.devTools<{ metrics: { name: string; value: number }[] }>("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")?.value;
  }

  async startCoverage(): Promise<void> {
    if (!this.devToolsSession || this.covering) return;
    await this.devTools("Profiler.enable");
    await this.devTools("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    this.covering = true;
  }

  async takeCoverage(): Promise<ScriptCoverage[]> {
    return this.covering
      ? (await this.devTools<{ result: ScriptCoverage[] }>("Profiler.takePreciseCoverage")).result
      : [];
  }

  /**
   * Empties the tab for another episode, which costs a fraction of opening one and keeps the HTTP cache. Resolves to
   * false wherever that might leave something behind; a new user context is then the way.
   */
  async wipe(): Promise<boolean> {
    this.deafen();
    if (!this.devToolsSession || !this.responsive || this.origins.size !== 1 || this.episodes >= MOST_EPISODES)
      return false;
    try {
      return (await within(WIPE_LIMIT_MS, this.unloadAndClear())) ?? false;
    } catch (error) {
      debug("wiping a tab", messageOf(error));
      return false;
    }
  }

  private async unloadAndClear(): Promise<boolean> {
    const evaluate = async (expression: string): Promise<unknown> =>
      (await this.devTools<{ result: { value?: unknown } }>("Runtime.evaluate", { expression })).result.value;
    const [origin] = this.origins;
    // The app goes first, since it may save as it unloads. Sent by the page itself, the blank one keeps its origin.
    const unloaded = new Promise<void>((resolve) =>
      this.stopListening.push(
        this.session.on<{ url: string }>("browsingContext.load", ({ url }) => url === "about:blank" && resolve()),
      ),
    );
    await this.injector.remove(this.episodeScript);
    await Promise.all([evaluate('location.replace("about:blank")'), unloaded]);
    this.deafen();
    const [clearedOrigin] = await Promise.all([
      evaluate('sessionStorage.clear(), (name = ""), origin'),
      this.devTools("Storage.clearDataForOrigin", { origin, storageTypes: STORAGE_TYPES }),
      this.devTools("Network.clearBrowserCookies"),
      this.devTools("Page.resetNavigationHistory"),
    ]);
    return clearedOrigin === origin;
  }

  async close(): Promise<void> {
    const { session, context, userContext } = this;
    this.deafen();
    if (userContext === DEFAULT_USER_CONTEXT) await session.send("browsingContext.close", { context });
    else await session.send("browser.removeUserContext", { userContext });
  }

  private deafen(): void {
    for (const stop of this.stopListening.splice(0)) stop();
  }
}

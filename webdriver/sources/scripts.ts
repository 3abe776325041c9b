// The app's scripts and their source maps. Only the app's own host and the routes are ever asked for them.
import http from "node:http";
import https from "node:https";
import { AnyMap, type TraceMap, sourceContentFor } from "@jridgewell/trace-mapping";
import { type Route, decoded, routedAnswer } from "../app/routes.ts";
import type { Cookie } from "../browser/tab.ts";
import { debug } from "../debug.ts";
import { messageOf } from "../errors.ts";
import { withoutQuery } from "../text.ts";

export interface Script {
  text: string;
  /** It is an HTML page, whose scripts are inline. */
  isPage: boolean;
  map?: TraceMap;
}

interface Download {
  text: string;
  headers: http.IncomingHttpHeaders;
}

const FETCH_LIMIT_MS = 15_000;
const MOST_BYTES = 128 * 1024 * 1024;
const MOST_FILES = 2000;
const MAP_COMMENT = /\/[/*][#@]\s*sourceMappingURL=([^\s'"`*]+)/g;

export class Scripts {
  private readonly downloads = new Map<string, Promise<Download | undefined>>();
  private readonly scripts = new Map<string, Promise<Script | undefined>>();

  constructor(
    private readonly app: URL,
    private readonly routes: Route[],
    private readonly cookies: Cookie[],
  ) {}

  isOwn(address: string): boolean {
    return URL.canParse(address) && new URL(address).origin === this.app.origin;
  }

  /** A path from the app's root, or another site's URL. */
  nameOf(address: string): string {
    if (this.isOwn(address))
      return decoded(new URL(address).pathname)
        .replace(/^\/(@fs\/)?/, "")
        .replace(/(^|\/)$/, "$1index.html");
    if (/^https?:/.test(address)) return withoutQuery(address);
    // Such as webpack://app/./src/gun.js
    return decoded(withoutQuery(address)).replace(/^[\w+-]+:\/\/[^/]*\/(\([\w-]+\)\/)?(\.\.?\/)*/, "");
  }

  get(address: string): Promise<Script | undefined> {
    return remembered(this.scripts, address, async () => {
      const download = await this.download(address);
      if (!download) return undefined;
      const isPage = download.headers["content-type"]?.includes("html") ?? false;
      return { text: download.text, isPage, map: isPage ? undefined : await this.mapOf(address, download) };
    });
  }

  /** The text of one of a map's sources. */
  async original(map: TraceMap, source: string): Promise<string | undefined> {
    const text = sourceContentFor(map, source);
    if (typeof text === "string") return text;
    const download = await this.download(source);
    // A server for a single-page app answers every unknown path with its page.
    return download?.headers["content-type"]?.includes("html") ? undefined : download?.text;
  }

  private async mapOf(address: string, { text, headers }: Download): Promise<TraceMap | undefined> {
    const reference = String(
      headers.sourcemap ?? headers["x-sourcemap"] ?? [...text.matchAll(MAP_COMMENT)].at(-1)?.[1] ?? "",
    );
    if (!reference) return undefined;
    try {
      if (reference.startsWith("data:")) return AnyMap(await (await fetch(reference)).text(), address);
      const mapAddress = new URL(reference, address).href;
      const download = await this.download(mapAddress);
      return download && AnyMap(download.text.replace(/^\)\]\}'.*/, ""), mapAddress);
    } catch (error) {
      debug("unreadable source map", `${address}: ${messageOf(error)}`);
      return undefined;
    }
  }

  private download(address: string): Promise<Download | undefined> {
    return remembered(this.downloads, address, async () => {
      const routed = await routedAnswer(this.routes, address);
      if (!routed) return this.isOwn(address) ? this.request(new URL(address)) : undefined;
      const { status, type, body } = routed;
      return status === 200 ? { text: new TextDecoder().decode(body), headers: { "content-type": type } } : undefined;
    });
  }

  /** Follows no redirect, since one could lead off the app's host. */
  private async request(url: URL): Promise<Download | undefined> {
    const forHost = ({ domain = url.hostname }: Cookie): boolean =>
      `.${url.hostname}`.endsWith(domain.replace(/^\.?/, "."));
    const cookie = this.cookies
      .filter(forHost)
      .map(({ name, value }) => `${name}=${value}`)
      .join("; ");
    const options = {
      headers: { accept: "*/*", ...(cookie && { cookie }) },
      auth: this.app.username ? `${decoded(this.app.username)}:${decoded(this.app.password)}` : undefined,
      // As in the browser: development servers sign their own certificates.
      rejectUnauthorized: false,
      signal: AbortSignal.timeout(FETCH_LIMIT_MS),
    };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      (url.protocol === "https:" ? https : http).get(url, options, resolve).on("error", reject);
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response) {
      if ((size += chunk.length) > MOST_BYTES) return undefined;
      chunks.push(chunk);
    }
    return response.statusCode === 200
      ? { text: new TextDecoder().decode(Buffer.concat(chunks)), headers: response.headers }
      : undefined;
  }
}

/** A source that cannot be had only makes a report plainer, so a failure counts as absence. */
function remembered<Value>(
  cache: Map<string, Promise<Value | undefined>>,
  address: string,
  make: () => Promise<Value | undefined>,
): Promise<Value | undefined> {
  if (!cache.has(address) && cache.size < MOST_FILES) {
    cache.set(
      address,
      make().catch((error) => void debug("no source", `${address}: ${messageOf(error)}`)),
    );
  }
  return cache.get(address) ?? Promise.resolve(undefined);
}

// The app's scripts and source maps, fetched by the browser, for the same mapping of stacks as the command line's.
import { AnyMap, type TraceMap, sourceContentFor } from "@jridgewell/trace-mapping";
import type { Entry } from "../../pkg/protocol.d.ts";
import type { Script } from "../../webdriver/sources/scripts.ts";
import { framesOf } from "../../webdriver/sources/stack.ts";
import { redactUrlsIn, withoutQuery } from "../../webdriver/text.ts";

const MAP_COMMENT = /\/[/*][#@]\s*sourceMappingURL=([^\s'"`*]+)/g;

export class Sources {
  private readonly scripts = new Map<string, Promise<Script | undefined>>();

  /** `tester` is the address of this script, whose frames are no part of the app's stack. */
  constructor(private readonly tester: string) {}

  async locate(entry: Entry): Promise<Entry> {
    if (entry.type === "notice") return { ...entry, text: redactUrlsIn(entry.text) };
    if (entry.type !== "symptom") return entry;
    const lines = entry.symptom.stack?.split("\n").filter((line) => !line.includes(this.tester)) ?? [];
    const frames = await framesOf(lines.join("\n"), this);
    return {
      ...entry,
      symptom: { ...entry.symptom, message: redactUrlsIn(entry.symptom.message), stack: null, frames },
    };
  }

  isOwn(address: string): boolean {
    return address.startsWith(`${location.origin}/`);
  }

  nameOf(address: string): string {
    const path = withoutQuery(address);
    if (this.isOwn(address)) return path.slice(location.origin.length + 1).replace(/(^|\/)$/, "$1index.html");
    return /^https?:/.test(path) ? path : path.replace(/^[\w+-]+:\/\/[^/]*\/(\.\.?\/)*/, "");
  }

  /** A source that cannot be had only makes the report plainer. */
  get(address: string): Promise<Script | undefined> {
    if (!this.scripts.has(address))
      this.scripts.set(
        address,
        this.load(address).catch(() => undefined),
      );
    return this.scripts.get(address)!;
  }

  async original(map: TraceMap, source: string): Promise<string | undefined> {
    return sourceContentFor(map, source) ?? undefined;
  }

  private async load(address: string): Promise<Script | undefined> {
    const response = this.isOwn(address) ? await fetch(address) : undefined;
    if (!response?.ok) return undefined;
    const text = await response.text();
    const isPage = response.headers.get("content-type")?.includes("html") ?? false;
    const reference = isPage ? undefined : [...text.matchAll(MAP_COMMENT)].at(-1)?.[1];
    return {
      text,
      isPage,
      map: reference ? await this.mapAt(new URL(reference, address), address).catch(() => undefined) : undefined,
    };
  }

  private async mapAt({ href, protocol }: URL, script: string): Promise<TraceMap | undefined> {
    const isInline = protocol === "data:";
    return isInline || this.isOwn(href)
      ? AnyMap(await (await fetch(href)).text(), isInline ? script : href)
      : undefined;
  }
}

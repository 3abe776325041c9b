// What a page is still downloading on its way into VR.
import type { RequestEvent } from "../browser/network.ts";
import { withoutQuery } from "../text.ts";

/** A quicker request is the page's own to wait for, and may be a poll that never stops. */
const SLOW_SECONDS = 1;
const FLOWING_SECONDS = 10;
const MOST_TRACKED = 1000;

interface Download {
  url: string;
  began: number;
  heard: number;
  /** Unknown where the browser does not count them. It is then taken to be arriving. */
  bytes?: number;
}

/** Its times are ticks of the episode's clock, in seconds. */
export class Downloads {
  private readonly open = new Map<string, Download>();

  constructor(private readonly countsBytes: boolean) {}

  begin({ request }: RequestEvent, now: number): void {
    // These are meant to stay open.
    const isStream =
      ["audio", "video"].includes(request.destination ?? "") ||
      request.headers.some(({ value }) => value.value === "text/event-stream");
    if (isStream || !/^https?:/.test(request.url) || this.open.size >= MOST_TRACKED) return;
    // Chrome parses a script as it comes, on another thread, and tells of its bytes only at the end.
    const bytes = this.countsBytes && request.destination !== "script" ? 0 : undefined;
    this.open.set(request.request, { url: withoutQuery(request.url).slice(0, 500), began: now, heard: now, bytes });
  }

  receive(id: string, bytes: number, now: number): void {
    const download = this.open.get(id);
    if (download) Object.assign(download, { heard: now, bytes: (download.bytes ?? 0) + bytes });
  }

  end({ request }: RequestEvent): void {
    this.open.delete(request.request);
  }

  /** Some download is taking its time, and has not come to a stop. */
  isFlowing(now: number): boolean {
    return [...this.open.values()].some(
      ({ began, heard, bytes }) =>
        now - began >= SLOW_SECONDS && (bytes === undefined || now - heard < FLOWING_SECONDS),
    );
  }

  /** The oldest first. */
  inWords(now: number): string[] {
    return [...this.open.values()].map(({ url, began, bytes }) => {
      const size = bytes === undefined ? "" : `, and got ${Math.ceil(bytes / 1000).toLocaleString("en")} kB of it`;
      return `It waited ${Math.round(now - began)} s for ${url}${size}.`;
    });
  }
}

// Line coverage of the app's own sources, from V8's block counts.
import { type TraceMap, decodedMappings, isIgnored } from "@jridgewell/trace-mapping";
import type { FileCoverage } from "../../pkg/protocol.js";
import { debug } from "../debug.ts";
import { messageOf } from "../errors.ts";
import type { ScriptCoverage } from "../browser/tab.ts";
import type { Scripts } from "./scripts.ts";

/** For each file, whether each of its lines of code ran. */
export type Lines = Map<string, Map<number, boolean>>;

const DEPENDENCY =
  /(^|\/)(node_modules|vendor|third[_-]?party|bower_components|libs?|jsm|@vite|@react-refresh)(\/|$)|\.min\.js$|(^|\/)(three|aframe|babylon|playcanvas)(\.[\w.]+)?\.m?js$/;
const MINIFIED_LINE = 1000;
const MOST_CHARACTERS = 64 * 1024 * 1024;
const NOT_CODE = /^\s*(\/\/|\/\*|\*|[\s{}()[\];,]*$)/;

export class Coverage {
  /** By URL and then length, which tells a page's inline scripts apart: for each character, whether it ran. */
  private readonly ran = new Map<string, Map<number, Uint8Array>>();

  constructor(private readonly scripts: Scripts) {}

  add(episode: ScriptCoverage[]): void {
    for (const { url, functions } of episode) {
      if (!this.scripts.isOwn(url) || DEPENDENCY.test(this.scripts.nameOf(url))) continue;
      // V8 lists the whole script first, and a range before those inside it.
      const length = functions[0]?.ranges[0]?.endOffset;
      if (functions[0]?.ranges[0]?.startOffset !== 0 || !(length > 0 && length < MOST_CHARACTERS)) continue;
      const now = new Uint8Array(length);
      for (const { ranges } of functions)
        for (const range of ranges) now.fill(range.count > 0 ? 1 : 0, range.startOffset, range.endOffset);
      const lengths = this.ran.get(url) ?? new Map<number, Uint8Array>();
      const before = lengths.get(length);
      if (before) for (let offset = 0; offset < length; offset++) now[offset] |= before[offset];
      this.ran.set(url, lengths.set(length, now));
      // Fetched now, while the browser is busy with the next episode.
      void this.scripts.get(url);
    }
  }

  async lines(): Promise<Lines> {
    const lines: Lines = new Map();
    for (const [url, lengths] of this.ran) {
      const script = await this.scripts.get(url);
      if (!script) continue;
      for (const [length, ran] of lengths) {
        const start = script.isPage
          ? inlineScriptOffset(script.text, length)
          : length === script.text.length
            ? 0
            : undefined;
        if (start === undefined) continue;
        try {
          if (script.map) this.addMapped(lines, script.text, script.map, ran);
          else
            addPlain(
              lines,
              this.scripts.nameOf(url),
              script.isPage ? script.text.replaceAll("\r\n", "\n") : script.text,
              start,
              ran,
            );
        } catch (error) {
          debug("no coverage", `${url}: ${messageOf(error)}`);
        }
      }
    }
    return lines;
  }

  /** A line counts as run when the first code on it did. */
  private addMapped(lines: Lines, text: string, map: TraceMap, ran: Uint8Array): void {
    const names = map.resolvedSources.map((source) => this.scripts.nameOf(source));
    const own = map.resolvedSources.map((source, index) => !DEPENDENCY.test(names[index]) && !isIgnored(map, source));
    const sourceLines = own.map((isOwn, index) => (isOwn ? map.sourcesContent?.[index]?.split("\n") : undefined));
    const first = new Map<string, { source: number; line: number; column: number; ran: boolean }>();
    let lineStart = 0;
    for (const segments of decodedMappings(map)) {
      for (const [generatedColumn, source, line = 0, column = 0] of segments) {
        if (source === undefined || !own[source] || NOT_CODE.test(sourceLines[source]?.[line] ?? "code")) continue;
        const key = `${source}:${line}`;
        if (column < (first.get(key)?.column ?? Infinity))
          first.set(key, { source, line, column, ran: ran[lineStart + generatedColumn] === 1 });
      }
      lineStart = text.indexOf("\n", lineStart) + 1;
    }
    for (const place of first.values()) mark(lines, names[place.source], place.line + 1, place.ran);
  }
}

/** Browsers turn CRLF into LF before they run an inline script. */
function inlineScriptOffset(html: string, length: number): number | undefined {
  for (const match of html.replaceAll("\r\n", "\n").matchAll(/(<script\b[^>]*>)([^]*?)<\/script/gi)) {
    if (match[2].length === length) return match.index + match[1].length;
  }
  return undefined;
}

function addPlain(lines: Lines, file: string, text: string, start: number, ran: Uint8Array): void {
  const code = text.slice(start, start + ran.length).split("\n");
  if (ran.length / code.length > MINIFIED_LINE) return;
  let line = text.slice(0, start).split("\n").length;
  let offset = 0;
  for (const each of code) {
    if (!NOT_CODE.test(each)) mark(lines, file, line, ran[offset + each.search(/\S/)] === 1);
    offset += each.length + 1;
    line++;
  }
}

export function mark(lines: Lines, file: string, line: number, ran: boolean): void {
  const ofFile = lines.get(file) ?? new Map<number, boolean>();
  lines.set(file, ofFile.set(line, ran || ofFile.get(line) === true));
}

export function totals(lines: Lines): FileCoverage[] {
  return [...lines.keys()].sort().map((file) => {
    const ran = [...(lines.get(file)?.values() ?? [])];
    return { file, lines: ran.length, covered: ran.filter(Boolean).length };
  });
}

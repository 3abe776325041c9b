// Turns a browser's stack into places in the app's own source.
import { isIgnored, originalPositionFor } from "@jridgewell/trace-mapping";
import { parseStack } from "error-stack-parser-es/lite";
import type { Excerpt, StackFrame } from "../../pkg/protocol.js";
import { originalName } from "./names.ts";
import type { Scripts as NodeScripts } from "./scripts.ts";

/** The script-tag mode has its own, which fetches through the browser. */
type Scripts = Pick<NodeScripts, "isOwn" | "nameOf" | "get" | "original">;

const MOST_FRAMES = 30;
const MOST_STACK_LINE = 2000;
const LINES_AROUND = 4;
/** A longer line is minified, and no use to read. */
const LONGEST_LINE = 400;

/** Frames of our own script have no address, and so are left out. */
const HAS_ADDRESS = /^(https?|webpack[\w-]*):\/\//;
const CHROME_FRAME = /^\s+at .*:\d+:\d+\)?$/;
const FIREFOX_FRAME = /^[^\s@]*(?: [^\s@]+)?@\w[\w-]*:\/\/.*:\d+:\d+$/;

export async function framesOf(stack: string, scripts: Scripts): Promise<StackFrame[]> {
  const lines = stack
    .split("\n", 500)
    .filter((line) => line.length < MOST_STACK_LINE && (CHROME_FRAME.test(line) || FIREFOX_FRAME.test(line)));
  const places = lines
    .flatMap((line) => parseStack(line.replace(/^(\s+at )async /, "$1")))
    .filter(({ file }) => HAS_ADDRESS.test(file ?? ""));
  const locate = async ({
    file = "",
    line = 1,
    col = 1,
    function: name,
  }: (typeof places)[number]): Promise<StackFrame> => ({
    ...(await frameAt(scripts, file, line, col)),
    function: name ? (await nameAt(scripts, file, line, col, name.slice(0, 200))).slice(0, 200) : null,
  });
  return Promise.all(places.slice(0, MOST_FRAMES).map(locate));
}

async function frameAt(scripts: Scripts, address: string, line: number, column: number): Promise<StackFrame> {
  const foreign = /^https?:/.test(address) && !scripts.isOwn(address);
  const script = await scripts.get(address);
  const mapped = script?.map && originalOf(script.map, line, column);
  if (!script?.map || !mapped?.source)
    return { file: scripts.nameOf(address), line, column, foreign, excerpt: excerptOf(script?.text, line) };
  return {
    file: scripts.nameOf(mapped.source),
    line: mapped.line,
    column: mapped.column + 1,
    foreign: foreign || isIgnored(script.map, mapped.source),
    excerpt: excerptOf(await scripts.original(script.map, mapped.source), mapped.line),
  };
}

async function nameAt(scripts: Scripts, address: string, line: number, column: number, name: string): Promise<string> {
  const script = await scripts.get(address);
  try {
    return script?.map ? String(originalName(name, script.text, script.map, line, column)) : name;
  } catch {
    // The map is malformed.
    return name;
  }
}

function originalOf(
  map: Parameters<typeof originalPositionFor>[0],
  line: number,
  column: number,
): ReturnType<typeof originalPositionFor> | undefined {
  try {
    return originalPositionFor(map, { line, column: column - 1 });
  } catch {
    // The map is malformed. The place in the bundle is still worth having.
    return undefined;
  }
}

function excerptOf(text: string | undefined, line: number): Excerpt | null {
  const all = text?.split(/\r?\n/, line + LINES_AROUND) ?? [];
  if (all[line - 1] === undefined || all[line - 1].length > LONGEST_LINE) return null;
  const firstLine = Math.max(1, line - LINES_AROUND);
  return { firstLine, lines: all.slice(firstLine - 1).map((each) => each.slice(0, LONGEST_LINE)) };
}

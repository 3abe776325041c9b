// Tells the files that ghosthand wrote in a report's folder from the user's, which it must never replace or remove.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Report } from "../../pkg/protocol.js";
import { oneLine } from "../text.ts";

const HEAD_BYTES = 16 * 1024;

/** How each file has begun in every release, white space aside. Its beginning also tells one that was cut off. */
const BEGINNINGS: Record<string, RegExp> = {
  "index.html": /^<!DOCTYPEhtml><htmllang="en"><head><meta[^]*·ghosthand<\/title><linkrel="icon"href="data:/,
  "junit.xml": /^<\?xml[^>]*><testsuitesname="ghosthand"/,
  "journal.json": /^\{"format":\d+,"settings":\{"app":/,
  "report.json": /^\{"format":\d+,("verdict":"\w+",)?"run":\{"app":/,
  "scene.json": /^\{"format":\d+,("engine":"[^"]*",)?"seed":\d+,"objects":\[/,
  replay: /^\{"format":\d+,"told":\[/,
};

/** Git may change the line ends of a folder that is committed. */
export const hashOf = (text: string): string => createHash("sha256").update(text.replaceAll("\r", "")).digest("hex");

export interface Contents {
  /** Those that say most about a run come first. */
  ours: string[];
  /** They have one of our names, but are the user's. */
  others: string[];
}

/** The files in a folder that have the names of a report's. */
export function contentsOf(out: string): Contents {
  const statOf = (name: string) => fs.lstatSync(path.join(out, name), { throwIfNoEntry: false });
  const read = (name: string): string => fs.readFileSync(path.join(out, name), "utf8");
  const begins = (name: string, kind = name): boolean =>
    Boolean(statOf(name)?.isFile()) && BEGINNINGS[kind].test(headOf(path.join(out, name)));
  const report = begins("report.json") ? parsed(read("report.json")) : undefined;

  const isOurs = (name: string): boolean => {
    if (!statOf(name)?.isFile()) return false;
    if (name === "lcov.info") return isCoverageOf(report, read(name));
    if (name !== "scene.json") return begins(name, name.startsWith("replays") ? "replay" : name);
    // Users commit and edit copies of it, so its looks are not enough.
    const hash = report?.run?.sceneHash;
    if (typeof hash === "string") return hash === hashOf(read(name));
    return (begins("report.json") || begins("journal.json")) && begins(name) && parsed(read(name)) !== undefined;
  };
  const names = [
    "index.html",
    "junit.xml",
    ...replaysIn(out),
    "lcov.info",
    "scene.json",
    "report.json",
    "journal.json",
  ];
  const present = names.filter(statOf);
  const ours = present.filter(isOurs);
  return { ours, others: present.filter((name) => !ours.includes(name)) };
}

function replaysIn(out: string): string[] {
  const folder = path.join(out, "replays");
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(folder)
    .filter((name) => /^[1-9]\d*\.json$/.test(name))
    .map((name) => `replays/${name}`);
}

function headOf(file: string): string {
  const [descriptor, head] = [fs.openSync(file, "r"), Buffer.alloc(HEAD_BYTES)];
  try {
    return head.toString("utf8", 0, fs.readSync(descriptor, head)).replace(/\s/g, "");
  } finally {
    fs.closeSync(descriptor);
  }
}

function parsed(text: string): Report | undefined {
  try {
    return JSON.parse(text) as Report;
  } catch {
    return undefined;
  }
}

/** The format has no place for a maker's name, but ours lists the very files and totals that its report does. */
function isCoverageOf(report: Report | undefined, lcov: string): boolean {
  const listed = Array.isArray(report?.lines) ? report.lines : [];
  const expected = listed.flatMap((each) => [`SF:${oneLine(String(each?.file), 1000)}`, `LH:${each?.covered}`]);
  return listed.length > 0 && String(lcov.match(/^(SF|LH):.*/gm)) === String(expected);
}

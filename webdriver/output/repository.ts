// CI services look for a source file from the root of its repository, and a report names it as the app does.
import fs from "node:fs";
import path from "node:path";
import type { Report } from "../../pkg/protocol.js";

function repositoryAround(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, ".git"))) return folder;
  return folder === path.dirname(folder) ? undefined : repositoryAround(path.dirname(folder));
}

/** The way from the repository to some sources. A built app's lie in the served folder, beside it, or where we were run. */
export function pathPrefix(files: string[], sourceRoot = "."): string {
  const holdsSources = (folder: string): boolean => files.some((file) => fs.existsSync(path.join(folder, file)));
  const folder = [sourceRoot, path.join(sourceRoot, "..")].find(holdsSources) ?? ".";
  const root = process.env.GITHUB_WORKSPACE ?? repositoryAround(process.cwd()) ?? ".";
  const prefix = path.relative(root, folder).split(path.sep).join("/");
  return prefix && !prefix.startsWith("..") ? `${prefix}/` : "";
}

export const fromRepository = (prefix: string, file: string): string =>
  prefix && !file.includes("://") ? path.posix.join(prefix, file) : file;

export const sourcesOf = ({ findings = [] }: Report): string[] => findings.flatMap(({ source }) => source?.file ?? []);

/** The report with each finding's file named from the repository. */
export function withPrefix(report: Report, prefix: string): Report {
  const findings = report.findings?.map(({ source, ...finding }) => ({
    ...finding,
    source: source && { ...source, file: fromRepository(prefix, source.file) },
  }));
  return { ...report, findings };
}

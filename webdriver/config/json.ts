// Reads a JSON file that a person edits, and says where a mistake is.
import { closest, distance } from "fastest-levenshtein";
import {
  type Node,
  type ParseError,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { z } from "zod";
import { readText } from "../core.ts";
import { UserError } from "../errors.ts";

type Path = (string | number)[];

const REMEDY = "Mend the file; docs/config.md lists every setting.";
const MOST_CHARACTERS = 4 * 1024 * 1024;
const MOST_SHOWN = 8;

export function readJson<Schema extends z.ZodType>(
  file: string,
  what: string,
  schema: Schema,
  expandVariables = false,
): z.infer<Schema> {
  const text = readText(file, what);
  const refuse = (problems: string[]): UserError =>
    new UserError(`The ${what} ${file} cannot be used.`, REMEDY, problems.slice(0, MOST_SHOWN));
  const at = (offset: number): string => {
    const before = text.slice(0, offset).split(/\r\n?|\n/);
    return `line ${before.length}, column ${before[before.length - 1].length + 1}`;
  };
  if (text.length > MOST_CHARACTERS) throw refuse(["it is larger than 4 MB"]);

  const mistakes: ParseError[] = [];
  const tree = parse(text, mistakes);
  const conflict = mistakes.length > 0 && /^(<{7}|={7}|>{7})(?=\s|$)/m.exec(text);
  if (conflict) throw refuse([`${at(conflict.index)}: this is a merge conflict. Resolve it.`]);
  if (mistakes.length > 0 || !tree)
    throw refuse(mistakes.slice(0, 1).map(({ error, offset }) => `${at(offset)}: not JSON (${inWords(error)})`));
  const place = (path: Path): string => {
    const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)) ?? tree;
    return `${at(node.offset)}: ${z.core.toDotPath(path) || "the file"}`;
  };

  const problems = repeatedKeys(tree).map((key) => `${at(key.offset)}: ${key.value} is given twice`);
  const missing = (path: Path, name: string): void =>
    void problems.push(`${place(path)} needs the environment variable ${name}, which is not set`);
  const value: unknown = expandVariables ? expanded(getNodeValue(tree), [], missing) : getNodeValue(tree);
  if (problems.length > 0) throw refuse(problems);

  const result = schema.safeParse(value, { error: (issue) => wordsFor(issue) });
  if (result.success) return result.data;
  throw refuse(
    result.error.issues.map(
      (issue) => `${place([...(issue.path as Path), ...("keys" in issue ? [issue.keys[0]] : [])])} ${issue.message}`,
    ),
  );
}

function parse(text: string, mistakes: ParseError[]): Node | undefined {
  try {
    return parseTree(text, mistakes, { allowTrailingComma: true });
  } catch {
    // Nested deeper than the stack.
    return undefined;
  }
}

const inWords = (error: ParseError["error"]): string =>
  printParseErrorCode(error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();

function repeatedKeys(node: Node): Node[] {
  const children = node.children ?? [];
  const keys = node.type === "object" ? children.flatMap((property) => property.children?.slice(0, 1) ?? []) : [];
  const seen = new Set<string>();
  return [...keys.filter((key) => seen.has(key.value) || !seen.add(key.value)), ...children.flatMap(repeatedKeys)];
}

/** Fills in `${NAME}`, so that secrets stay out of the file. A null counts as a setting left out. */
function expanded(value: unknown, path: Path, missing: (path: Path, name: string) => void): unknown {
  // A command's variables are the shell's to expand.
  if (typeof value === "string" && path.at(-1) !== "command") {
    return value.replace(/\$\{(\w+)\}/g, (_whole, name: string) => process.env[name] ?? (missing(path, name), ""));
  }
  if (Array.isArray(value)) return value.map((item, index) => expanded(item, [...path, index], missing));
  if (!value || typeof value !== "object") return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([key, item]) => [key, expanded(item, [...path, key], missing)]));
}

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small")
    return issue.origin === "array"
      ? "must not be empty"
      : `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  if (issue.code === "invalid_type") {
    const kinds: Record<string, string> = {
      string: "text",
      boolean: "true or false",
      array: "a list",
      int: "a whole number",
      number: "a number",
    };
    return issue.input === undefined ? "is missing" : `must be ${kinds[issue.expected] ?? "an object"}`;
  }
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = Object.keys((issue.inst as unknown as z.ZodObject).shape).filter((key) => key !== "$schema");
  const nearest = closest(issue.keys[0], known);
  const isNear = distance(issue.keys[0].toLowerCase(), nearest.toLowerCase()) <= 2;
  return isNear ? `is no setting; did you mean ${nearest}?` : `is no setting; the choices are ${known.join(", ")}`;
}

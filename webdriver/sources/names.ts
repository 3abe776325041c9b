// Gives the functions in a stack the names that they had before they were minified.
import { type TraceMap, traceSegment } from "@jridgewell/trace-mapping";

const IDENTIFIER = /[A-Za-z_$][\w$]*/g;

/**
 * `name` is as the browser gives it, such as `xe`, `new Xe` or `Xe.update`. A map names identifiers and not functions,
 * so each is looked up where it was last defined before the frame's place.
 */
export function originalName(name: string, text: string, map: TraceMap, line: number, column: number): string {
  const lines = text.split(/\r?\n/, line);
  lines[lines.length - 1] = lines[lines.length - 1].slice(0, column - 1);
  // What follows a dot is a property, which minifiers leave alone.
  return name.replace(IDENTIFIER, (identifier, at: number) =>
    name[at - 1] === "." ? identifier : (definedAs(identifier, lines, map) ?? identifier),
  );
}

function definedAs(identifier: string, lines: string[], map: TraceMap): string | undefined {
  const word = `${identifier.replaceAll("$", "\\$")}(?![\\w$])`;
  const declared = `(?<=\\b(?:function\\s*\\*\\s*|function\\s+|class\\s+))`;
  const assigned = `(?=\\s*=\\s*(?:async\\b|function\\b|class\\b|[\\w$]+\\s*=>|\\([^;]{0,200}?\\)\\s*=>))`;
  const definition = new RegExp(`(?=${word})(?:${declared}${word}|(?<![\\w$.])${word}${assigned})`, "g");
  for (let line = lines.length - 1; line >= 0; line--) {
    const column = [...lines[line].matchAll(definition)].at(-1)?.index;
    if (column === undefined) continue;
    const segment = traceSegment(map, line, column);
    return segment?.length === 5 && segment[0] === column ? map.names[segment[4]] : undefined;
  }
  return undefined;
}

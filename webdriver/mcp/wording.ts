// The scene and its changes as short text. The app's own words are always quoted.
import type { Effect, SceneObject } from "../library/types/xr.js";
import { oneLine } from "../text.ts";

const MOST_LINES = 60;

const quoted = (text: string): string => JSON.stringify(oneLine(text, 200));
const listed = (lines: string[], more: string): string[] =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `… and ${lines.length - MOST_LINES} more. ${more}`.trim()]
    : lines;

function lineOf({ id, text, color, position, interactive, visible }: SceneObject): string {
  const marks = [text && `reads ${quoted(text)}`, color, interactive && "interactive", !visible && "invisible"];
  return [quoted(id), ...marks.filter(Boolean), `at ${position.map((metres) => metres.toFixed(1)).join(" ")}`].join(
    ", ",
  );
}

/** What the app listens to comes first, and then what bears words. */
export function snapshotOf(objects: SceneObject[], containing = ""): string {
  const rank = ({ interactive, text }: SceneObject) => (interactive ? 0 : 2) + (text ? 0 : 1);
  const matching = objects.filter(({ id, text = "" }) =>
    `${id}\n${text}`.toLowerCase().includes(containing.toLowerCase()),
  );
  const lines = matching.sort((one, other) => rank(one) - rank(other)).map(lineOf);
  return listed(lines, "Narrow it down with `containing`.").join("\n") || "Nothing like that is here.";
}

/** The gesture's effects, and then how the things that are here differ from before it. */
export function changesOf(effects: Effect[], before: SceneObject[], after: SceneObject[]): string {
  const [was, is] = [before, after].map((objects) => new Map(objects.map((object) => [object.id, object])));
  const looks = (object?: SceneObject) => object && JSON.stringify([object.text, object.color, object.visible]);
  const isAffected = ({ id }: SceneObject) => effects.some(({ object, passing }) => object === id && !passing);
  const changed = after.filter((object) => isAffected(object) || looks(object) !== looks(was.get(object.id)));
  const lines = [
    ...effects.map(
      ({ object, change, passing }) => `effect: ${change} of ${quoted(object)}${passing ? ", passing" : ""}`,
    ),
    ...changed.map((object) => `${was.has(object.id) ? "now" : "new"}: ${lineOf(object)}`),
    ...before.filter(({ id }) => !is.has(id)).map(({ id }) => `gone: ${quoted(id)}`),
  ];
  return listed(lines, "").join("\n") || "Done.";
}

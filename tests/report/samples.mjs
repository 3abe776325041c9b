// Reports to draw: a typical one, an empty one, a large one and one full of hostile text.
import fs from "node:fs";

const PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const text = fs.readFileSync(new URL("typical.json", import.meta.url), "utf8");

export const HOSTILE = `"'></title></script></style><img src=x onerror="window.broken=1">\u001b[31m\u0000\u202e👻${"W".repeat(400)}`;

export function typical(picture = PIXEL) {
  const report = JSON.parse(text);
  report.picture = { data: picture, radius: null };
  report.findings[0].picture = { data: picture, radius: 0.15 };
  return report;
}

export const empty = () => ({
  format: 1,
  run: { app: "empty.html", engine: "none", simulatedSeconds: 20, wallSeconds: 1, attempts: 7 },
  findings: [],
});

/** 500 objects with two flows each, and a chain through the first few. */
export function large() {
  const report = { ...typical(), objects: [], flows: [], findings: [] };
  for (let index = 0; index < 500; index++) {
    const object = `crate#${index + 1}`;
    const position = [(index % 25) - 12, 0.3, -1 - Math.floor(index / 25)];
    report.objects.push({ id: object, position, size: [0.4, 0.6, 0.4], probed: true });
    for (const kind of ["manipulate", "fire"]) {
      const works = index % 50 !== 7;
      const needs = index > 0 && index < 5 && kind === "manipulate" ? [`fire:crate#${index}`] : [];
      const outcome = { status: works ? "activated" : "untried", activatedAt: works ? index * 0.4 : null };
      report.flows.push({
        id: `${kind}:${object}`,
        kind,
        object,
        target: null,
        needs,
        origin: "described",
        ...outcome,
      });
    }
  }
  return report;
}

/** Every text that is not one of ghosthand's own words gets markup, control characters and a long tail. */
export function hostile() {
  const ownWords = [
    "kind",
    "origin",
    "status",
    "severity",
    "class",
    "change",
    "reach",
    "button",
    "hand",
    "disturbance",
  ];
  const spoil = (key, value) => (typeof value === "string" && !ownWords.includes(key) ? value + HOSTILE : value);
  return JSON.parse(JSON.stringify(typical()), spoil);
}

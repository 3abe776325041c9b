// `ghosthand graph`
import { type Command, Option } from "commander";
import { askCore, readInput } from "../core.ts";

const FORMATS = {
  json: "print the objects, flows and smells as JSON",
  dot: "print the graph for Graphviz",
  svg: "print the graph as a picture",
} as const;

type Format = keyof typeof FORMATS;

export function addGraph(program: Command): void {
  const command = program
    .command("graph")
    .description("show a scene file's interaction flow graph and design smells")
    .argument("<file>", "scene.json, glTF, GLB, three.js JSON, .babylon, A-Frame HTML or an XRintTest graph")
    .action(graph);
  for (const [format, help] of Object.entries(FORMATS)) {
    const others = Object.keys(FORMATS).filter((other) => other !== format);
    command.addOption(new Option(`--${format}`, help).conflicts(others));
  }
}

function graph(file: string, chosen: Partial<Record<Format, true>>): void {
  const bytes = readInput(file, "scene file", "Check the path. `ghosthand run` writes a scene.json.");
  const format = (Object.keys(chosen) as Format[]).at(0) ?? "summary";
  process.stdout.write(askCore((core) => core.describeGraph(file, bytes, format)));
}

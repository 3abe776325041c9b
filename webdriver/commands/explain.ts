// `ghosthand explain`
import path from "node:path";
import type { Command } from "commander";
import { loadConfig } from "../config/config.ts";
import { askCore, readText } from "../core.ts";
import { DEFAULT_OUT } from "../output/folder.ts";

const WHERE = "Give the folder that the --out of a `ghosthand run` named. With several pages, each has one inside it.";

export function addExplain(program: Command): void {
  program
    .command("explain")
    .description("say what was tried on an object, what was seen, and why that verdict")
    .argument("<object>", "its id, its name or the words on it")
    .argument("[dir]", `the report's folder (default: ${DEFAULT_OUT})`)
    .action(async (object: string, given: string | undefined) => {
      const folder = given ?? (await loadConfig()).out ?? DEFAULT_OUT;
      const file = path.join(folder.replace(/(^|[\\/])(index\.html|(report|journal)\.json)$/, ""), "journal.json");
      const journal = readText(file, "journal", WHERE);
      const campaign = askCore((core) => core.Campaign.restore(journal), WHERE);
      console.log(askCore(() => campaign.explain(object)));
    });
}

// The benchmark's apps, and the measurements of one that several parts share.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inRoot, say } from "../../scripts/lib/shell.mjs";
import { build } from "../../tests/benchmark/lib/build.mjs";
import { run } from "../../tests/benchmark/lib/cli.mjs";
import { serve } from "../../tests/benchmark/lib/serve.mjs";
import { record } from "./players.mjs";

const APPS = inRoot("tests/benchmark/apps");
export const APP_NAMES = fs.readdirSync(APPS);

// The benchmark's builder waits for the exit once for each app.
process.setMaxListeners(0);

const home = fs.mkdtempSync(path.join(os.tmpdir(), "ghosthand-bench-"));
process.on("exit", () => fs.rmSync(home, { recursive: true, force: true }));
export const scratch = () => fs.mkdtempSync(home + path.sep);

export class App {
  #url;
  #sceneFile;
  /** As `--route` takes them. */
  routes = [];

  constructor(name, folder = path.join(APPS, name)) {
    Object.assign(this, { name, folder });
  }

  async url() {
    return (this.#url ??= (await serve(await build(this.folder))).url);
  }

  /** Runs the CLI as a user would. Gives its report, its wall time and the scene file that it wrote. */
  async run(flags = []) {
    say([this.name, "run", ...flags.map((flag) => path.basename(flag))].join(" "));
    const out = scratch();
    const routes = this.routes.flatMap((route) => ["--route", route]);
    const { status, stderr, seconds, report } = await run(await this.url(), out, ["--no-config", ...routes, ...flags]);
    if (status !== 0 && status !== 1) throw new Error(`${this.name} could not be tested: ${stderr}`);
    this.#sceneFile ??= path.join(out, "scene.json");
    return { seconds, report, out };
  }

  /** What the first exploration found. */
  async sceneFile() {
    if (!this.#sceneFile) await this.run(["--only", "flows"]);
    return this.#sceneFile;
  }

  /** The inputs of a regression run, frame by frame. */
  async recording(options) {
    const scene = JSON.parse(fs.readFileSync(await this.sceneFile(), "utf8"));
    return record(this, { scene, only: ["flows"] }, options);
  }
}

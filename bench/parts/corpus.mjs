// Other people's apps: the frame rate against the app alone, and how early in a run their flows are known.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { say } from "../../scripts/lib/shell.mjs";
import { serve } from "../../tests/benchmark/lib/serve.mjs";
import { App } from "../lib/apps.mjs";
import { playAlone, total } from "../lib/players.mjs";
import { profileOf } from "../lib/profile.mjs";
import { number, percent, seconds, table } from "../lib/tables.mjs";
import { hold } from "../lib/targets.mjs";

const FOLDER = process.env.GHOSTHAND_CORPUS ?? path.join(os.tmpdir(), "corpus");

class Page extends App {
  #server;

  constructor({ name, repo, page, routes = {} }) {
    super(name, path.join(FOLDER, repo.replace("/", "+")));
    this.page = page;
    this.routes = Object.entries(routes).map(([prefix, to]) => `${prefix}=${path.join(FOLDER, "npm", to)}`);
  }

  async url() {
    if (!fs.existsSync(this.folder)) throw new Error(`${this.folder} is missing; GHOSTHAND_CORPUS names the folder of the pages`);
    // Over http, Babylon 7 offers VR to no other host.
    return (this.#server ??= await serve(this.folder)).url.replace("127.0.0.1", "localhost") + this.page;
  }
}

async function measurePage(page) {
  const { seconds: wall, report } = await page.run();
  const whole = report.run.simulatedSeconds;
  const moments = report.flows.flatMap(({ activatedAt }) => (activatedAt ? activatedAt / whole : [])).sort((one, other) => one - other);
  const { episodes } = await page.recording();
  return {
    page,
    wall,
    flows: moments.length,
    early: moments.filter((moment) => moment <= 0.25).length,
    mostKnown: wall * (moments[Math.ceil(0.9 * moments.length) - 1] ?? 0),
    rate: total(episodes, "frames") / total(episodes, "seconds"),
    share: total((await playAlone(page, episodes)).episodes, "seconds") / total(episodes, "seconds"),
  };
}

export async function measure({ corpus }) {
  const [measured, failures] = [[], []];
  for (const page of JSON.parse(fs.readFileSync(corpus, "utf8"))) {
    await measurePage(new Page(page)).then(
      (figures) => measured.push(figures),
      (error) => {
        say(error.message);
        failures.push(`${page.name} could not be measured.`);
      },
    );
  }
  if (measured.length === 0) throw new Error("no page could be tested");
  const rows = measured.map(({ page, wall, flows, early, mostKnown, rate, share }) => ({
    Page: page.name,
    "Whole run": seconds(wall),
    Flows: flows,
    "In its first quarter": early,
    "90% known after": seconds(mostKnown),
    "(c) frames/s": number(rate),
    "Share of (b)": percent(share),
  }));
  const slowest = measured.reduce((one, other) => (other.rate < one.rate ? other : one));
  const latest = measured.reduce((one, other) => (other.flows - other.early > one.flows - one.early ? other : one));
  const profile = async () => `${slowest.page.name}: ${profileOf((await slowest.page.recording({ profiled: true })).episodes)}`;
  const lateness = () => `${latest.page.name} has 90% of its flows after ${percent(latest.mostKnown / latest.wall)} of its run`;
  return [
    table(rows),
    ...failures,
    `The share of the slowest page. ${await hold("slowestPage", slowest.share, profile)}`,
    `Flows in the first quarter. ${await hold("early", total(measured, "early") / total(measured, "flows"), lateness)}`,
  ];
}

// The share of flows found and invented in the simulator's generated apps.
import { execFileSync } from "node:child_process";
import { root } from "../../scripts/lib/shell.mjs";
import { number, table, verdict } from "../lib/tables.mjs";

const TARGET_PERCENT = 99.5;

export function measure({ generated }) {
  const printed = execFileSync("cargo", ["test", "--test", "simulator", "--", "--ignored", "--nocapture", "census"], {
    cwd: root,
    env: { ...process.env, APPS: String(generated) },
    encoding: "utf8",
  });
  const { apps, flows, found, invented, alarms } = JSON.parse(printed.match(/census (\{.*\})/)[1]);
  const share = (100 * found) / flows;
  const row = { Apps: number(apps), Flows: number(flows), Found: number(found), Invented: invented, "False alarms": alarms };
  const figure = `${number(share, 2)}% found, ${invented} invented`;
  return [table([row]), verdict(`${TARGET_PERCENT}% found and none invented`, share >= TARGET_PERCENT && invented === 0, figure)];
}

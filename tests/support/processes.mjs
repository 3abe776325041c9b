// Looks at the processes that a test has started.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

function living() {
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n");
  return rows
    .map((row) => row.match(/(\d+)\s+(\d+)\s+(\S+)\s+(.*)/))
    .filter(([, , , state]) => !state.startsWith("Z"))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

/** Parents come before their children. */
export function descendants(pid, all = living()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export const stillAlive = (processes) => living().filter((each) => processes.some(({ pid }) => pid === each.pid));

/** Waits for what another process does in its own time. The limit only keeps a failing test from waiting for ever. */
export async function eventually(what, holds) {
  for (let tries = 0; !(await holds()); tries++) {
    if (tries > 600) throw new Error(`gave up waiting until ${what}`);
    await sleep(100);
  }
}

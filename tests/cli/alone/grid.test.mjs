// A real Selenium Grid on loopback: a hub, and nodes that come and go.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { activated, run } from "../../support/cli.mjs";
import { eventually } from "../../support/processes.mjs";
import { freePort, scratch } from "../../support/site.mjs";
import { BOTH, FLOWS_ONLY, pausedAtBell, switches } from "../fixtures/switches.mjs";

const skip = !process.env.SELENIUM_JAR && "needs Java, and SELENIUM_JAR, which `npm test` sets";

async function startGrid(context) {
  const [port, publish, subscribe] = [await freePort(), await freePort(), await freePort()];
  const bus = ["--publish-events", `tcp://127.0.0.1:${publish}`, "--subscribe-events", `tcp://127.0.0.1:${subscribe}`];
  const url = `http://127.0.0.1:${port}`;
  const launch = (role, rolePort, ...flags) => {
    const address = ["--host", "127.0.0.1", "--bind-host", "true", "--port", String(rolePort)];
    const java = ["-XX:TieredStopAtLevel=1", "-jar", process.env.SELENIUM_JAR, role, ...address, ...bus, ...flags];
    const child = spawn("java", java, {
      stdio: "ignore",
      detached: true,
      env: { ...process.env, TMPDIR: scratch(), SE_OFFLINE: "true", SE_AVOID_STATS: "true" },
    });
    const kill = () => void (child.exitCode === null && !child.signalCode && process.kill(-child.pid, "SIGKILL"));
    context.after(kill);
    return kill;
  };
  const nodes = async () => {
    let status;
    const ask = async () => (status = await (await fetch(`${url}/status`)).json()).value.nodes;
    // The hub answers without nodes, or not at all, while it starts or a node is joining.
    await eventually("the hub answers", () => ask().catch(() => false));
    return status.value.nodes;
  };
  launch("hub", port, "--session-retry-interval", "1");
  await nodes();
  const addNode = async () => {
    const nodePort = await freePort();
    const kill = launch(
      "node",
      nodePort,
      "--grid-url",
      url,
      "--selenium-manager",
      "false",
      "--driver-implementation",
      "chrome",
      "--max-sessions",
      "1",
    );
    const isUp = ({ uri, availability }) => uri.endsWith(`:${nodePort}`) && availability === "UP";
    await eventually("the node is up", async () => (await nodes()).some(isUp));
    return { kill, sessions: async () => (await nodes()).find(isUp).slots.filter(({ session }) => session) };
  };
  return { url, addNode };
}

test("a Grid", { skip }, async (context) => {
  const grid = await startGrid(context);
  // One after the other, since each unpacks the same helper program on first use.
  const nodes = [await grid.addNode(), await grid.addNode()];
  const busyNode = async () => {
    const sessions = await Promise.all(nodes.map((node) => node.sessions()));
    return nodes.find((_node, index) => sessions[index].length > 0);
  };

  await context.test("tests a folder that its nodes cannot reach, and is given its session back", async () => {
    const { status, output, report } = await run(await switches(), [...FLOWS_ONLY, "--remote", grid.url]);
    assert.equal(status, 0, output);
    assert.deepEqual(activated(report), BOTH);
    await eventually("the node is free", async () => !(await busyNode()));
  });

  await context.test("goes on at another node when one dies", async () => {
    const app = await pausedAtBell(context, async () => (await busyNode()).kill());
    const { status, output, report, read } = await run(app, [...FLOWS_ONLY, "--remote", grid.url]);
    assert.equal(status, 0, output);
    assert.match(read("journal.json"), /"ending": ?"crashed"[^]*"ending": ?"finished"/);
    assert.ok(activated(report).includes("select:lamp"));
  });
});

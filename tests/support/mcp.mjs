// Talks to `ghosthand mcp` with the protocol's own client.
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { root, scratch } from "./site.mjs";

/** `call` gives a tool's first content, with `isError` beside it. */
export async function connect(bin = path.join(root, "dist/cli.js")) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [bin, "mcp", "--offline"], cwd: scratch(), env: process.env };
  await client.connect(new StdioClientTransport(server));
  const call = async (name, input = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, { timeout: 300_000 });
    return { ...content[0], isError };
  };
  return { client, call };
}

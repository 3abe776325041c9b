// `ghosthand mcp`
import type { Command } from "commander";
import { type BrowserFlags, withBrowserFlags } from "./options.ts";

export function addMcp(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve tools for a coding agent, over the Model Context Protocol on stdio");
  // Loaded only now, since the SDK is slow to import.
  withBrowserFlags(command).action(async (flags: BrowserFlags) => (await import("../mcp/server.ts")).serve(flags));
}

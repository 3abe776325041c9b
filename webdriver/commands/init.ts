// `ghosthand init`
import fs from "node:fs";
import type { Command } from "commander";
import { CONFIG_NAME } from "../config/config.ts";
import { readText } from "../core.ts";
import { UserError } from "../errors.ts";
import { writeWhole } from "../output/files.ts";
import { DEFAULT_OUT } from "../output/folder.ts";

/** By the program that a package's script runs: its usual port. */
const SERVERS: [program: RegExp, port: number][] = [
  [/\bvite\b(?! (build|preview))/, 5173],
  [/\b(next dev|react-scripts start|nuxt dev)\b/, 3000],
  [/\bparcel\b(?! build)/, 1234],
  [/\b(webpack serve|webpack-dev-server|http-server)\b/, 8080],
];

export function addInit(program: Command): void {
  program
    .command("init")
    .description(`write a ${CONFIG_NAME} for this project`)
    .argument("[url|folder|file.html]", "the app (default: guessed from the project)")
    .action(init);
}

function init(target: string | undefined): void {
  if (fs.existsSync(CONFIG_NAME)) throw new UserError(`${CONFIG_NAME} already exists.`, "Edit it, or remove it first.");
  const server = target ? undefined : developmentServer();
  const url =
    target ?? ["dist", "build", "public", "."].find((folder) => fs.existsSync(`${folder}/index.html`)) ?? "dist";
  const app = server
    ? `// Started before a run, and stopped after it.\n  "webServer": { "command": "${server.command}", "url": "${server.url}" }`
    : `// A URL, a folder or an HTML file.\n  "url": ${JSON.stringify(url)}`;
  writeWhole(
    CONFIG_NAME,
    `{
  ${app},

  // After a good run, copy ${DEFAULT_OUT}/scene.json here and commit it. A flow that breaks is then an error.
  // "scene": "scene.json",

  // Known findings that are not to fail a run, such as
  // { "kind": "stuck", "object": "torch", "reason": "It is meant to stay in the hand." }
  "ignore": []
}
`,
  );
  console.log(`Wrote ${CONFIG_NAME}, which tests ${server ? `${server.url} after \`${server.command}\`` : url}.`);
  console.log(`Add ${DEFAULT_OUT}/ to .gitignore, then run: npx ghosthand run`);
}

function developmentServer(): { command: string; url: string } | undefined {
  const scripts = packageScripts();
  for (const name of ["dev", "start", "serve"]) {
    const script = String(scripts[name] ?? "");
    const usualPort = SERVERS.find(([program]) => program.test(script))?.[1];
    if (!usualPort) continue;
    const viteConfig = fs
      .readdirSync(".")
      .filter((file) => file.startsWith("vite.config."))
      .map((file) => readText(file, "file"))
      .join("");
    const port = /(?:--port|-p)[ =](\d+)/.exec(script)?.[1] ?? /\bport:\s*(\d+)/.exec(viteConfig)?.[1] ?? usualPort;
    const secure = /--https|--ssl/.test(script) || /basic-ssl|mkcert/.test(viteConfig);
    return { command: `npm run ${name}`, url: `${secure ? "https" : "http"}://localhost:${port}/` };
  }
  return undefined;
}

function packageScripts(): Record<string, unknown> {
  try {
    return JSON.parse(readText("package.json", "file")).scripts ?? {};
  } catch {
    // Without a readable package.json, the guess falls back to folders.
    return {};
  }
}

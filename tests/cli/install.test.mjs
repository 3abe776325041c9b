// The package does its main job when installed outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { activated, reportIn } from "../support/cli.mjs";
import { connect } from "../support/mcp.mjs";
import { root, scratch } from "../support/site.mjs";
import { BOTH, FLOWS_ONLY, switches } from "./fixtures/switches.mjs";

// `npm test` passes its own settings down, the checkout's path among them.
const clean = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(name)),
);
const shell = (cwd, [command, ...rest], env) =>
  execFileSync(command, rest, {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...clean, ...env },
    shell: process.platform === "win32",
  });

async function installAndRun(specifier, env) {
  const project = scratch({ "package.json": '{ "private": true }' });
  shell(project, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", specifier], env);
  shell(project, ["npx", "--no", "ghosthand", "run", await switches(), "--offline", ...FLOWS_ONLY]);
  assert.deepEqual(activated(reportIn(path.join(project, "ghosthand-report")).report), BOTH);
  return project;
}

/** A copy of the checkout without the named entries. */
function copyOfCheckout(...without) {
  const folder = scratch();
  const left = [".git", "node_modules", "target", "ghosthand-report", ...without];
  fs.cpSync(root, folder, { recursive: true, filter: (file) => !left.includes(path.relative(root, file)) });
  return folder;
}

test("from the tarball, which needs no Rust", async () => {
  const folder = scratch();
  const [{ filename, files }] = JSON.parse(
    shell(root, ["npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder]),
  );
  assert.deepEqual(
    files.filter((file) => /^(src|tests|scripts|target)\//.test(file.path)),
    [],
  );
  const project = await installAndRun(path.join(folder, filename));
  const { client, call } = await connect(path.join(project, "node_modules/ghosthand/dist/cli.js"));
  const { text } = await call("open", { app: await switches() }).finally(() => client.close());
  assert.match(text, /^In VR[^]*"lamp"/);
});

test("from a git URL, which builds it", async () => {
  const repository = copyOfCheckout("dist");
  const git = (...rest) =>
    shell(repository, [
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.test",
      "-c",
      "commit.gpgsign=false",
      ...rest,
    ]);
  // Optimising the core would take minutes, and shows nothing about installing.
  fs.writeFileSync(
    path.join(mkdirFor(repository, ".cargo/config.toml"), "config.toml"),
    "[profile.release.package.ghosthand]\nopt-level = 0\ncodegen-units = 16\n",
  );
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "A copy");
  // With the dependencies that are already compiled, only our own crate is built.
  const target = scratch();
  const compiled = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  for (const name of ["debug/.fingerprint", "debug/build", "debug/deps", "release", "wasm32-unknown-unknown/release"])
    shell(root, ["cp", "-Rp", path.join(compiled, name), mkdirFor(target, name)]);
  await installAndRun(`git+${pathToFileURL(repository)}`, { CARGO_TARGET_DIR: target });
});

function mkdirFor(target, name) {
  const parent = path.dirname(path.join(target, name));
  fs.mkdirSync(parent, { recursive: true });
  return parent;
}

// Gets what a fresh clone lacks. Each function returns at once when there is nothing to do.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt, inRoot, onPath, output, prependToPath, run, say, stop } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const SELENIUM_SERVER = "4.20.0";
// Where rustup cannot reach its server it hangs rather than fails.
const RUSTUP_LIMIT_MS = 45_000;

const cache =
  process.env.GHOSTHAND_CACHE ??
  path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "ghosthand");
const condaPrefix = path.join(cache, `rust-${CONDA_RUST}`);
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

export function ensurePackages() {
  const { packages } = readJson(inRoot("package-lock.json"));
  const installed = ([folder, { version, optional }]) => {
    const manifest = inRoot(folder, "package.json");
    return optional || (fs.existsSync(manifest) && readJson(manifest).version === version);
  };
  if (Object.entries(packages).every(installed)) return;
  say("installing npm packages");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

function hasWasmTarget() {
  const folder = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return folder !== undefined && fs.existsSync(folder);
}

function installFromConda(prefix, packages) {
  say(`installing ${packages.join(", ")} from conda-forge into ${prefix}`);
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  prependToPath(path.join(prefix, "bin"));
}

/** Puts a Rust that can build wasm first on PATH. */
export function ensureRust() {
  if (hasWasmTarget()) return;
  if (fs.existsSync(condaPrefix)) prependToPath(path.join(condaPrefix, "bin"));
  if (hasWasmTarget()) return;
  if (onPath("rustup")) {
    say(`adding Rust's ${WASM_TARGET} target with rustup`);
    attempt("rustup", ["target", "add", WASM_TARGET], { timeout: RUSTUP_LIMIT_MS, killSignal: "SIGKILL" });
    if (hasWasmTarget()) return;
  }
  if (onPath("micromamba"))
    installFromConda(condaPrefix, [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`]);
  if (hasWasmTarget()) return;
  stop(
    `Rust with the ${WASM_TARGET} target is needed.`,
    `Install Rust from https://rustup.rs, then run: rustup target add ${WASM_TARGET}`,
  );
}

const mayInstall = () => process.getuid?.() === 0 || Boolean(process.env.CI);

function installSystemPackages(packages) {
  const install = ["install", "--yes", "--no-install-recommends", ...packages];
  if (!mayInstall()) stop(`${packages.join(" and ")} must be installed.`, `Run: sudo apt-get ${install.join(" ")}`);
  say(`installing ${packages.join(", ")} system-wide with apt-get`);
  const [command, ...prefix] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run(command, [...prefix, "update", "-qq"], { env });
  run(command, [...prefix, ...install, "-qq"], { env });
}

/** Needs the built CLI, which knows where browsers are found. */
export function ensureChrome() {
  if (output(process.execPath, [inRoot("dist/cli.js"), "doctor", "--quick"]) !== undefined) return;
  if (onPath("apt-get")) return installSystemPackages(["chromium", "chromium-driver"]);
  run(process.execPath, [inRoot("dist/cli.js"), "doctor", "--quick"]);
}

/** Only the tests need Firefox, so it is installed where that is allowed, and its tests are skipped elsewhere. */
export function offerFirefox() {
  const geckoPrefix = path.join(cache, "geckodriver");
  process.env.PATH += path.delimiter + path.join(geckoPrefix, "bin");
  if (!mayInstall() || !onPath("apt-get")) return;
  if (!(onPath("firefox") || onPath("firefox-esr")) || !onPath("Xvfb")) {
    installSystemPackages(["firefox-esr", "xvfb", "libgl1", "libegl1", "libgl1-mesa-dri"]);
  }
  if (!onPath("geckodriver") && onPath("micromamba")) installFromConda(geckoPrefix, ["geckodriver"]);
}

/** The Grid's tests need Selenium's jar. Its package is no devDependency, since it also downloads when installed. */
export function offerGrid() {
  if (process.env.SELENIUM_JAR || !onPath("java")) return;
  const prefix = path.join(cache, `selenium-${SELENIUM_SERVER}`);
  const folder = path.join(prefix, "node_modules/@nightwatch/selenium-server/lib");
  if (!fs.existsSync(folder)) {
    say(`installing Selenium Grid ${SELENIUM_SERVER} into ${prefix}`);
    run("npm", ["install", "--prefix", prefix, "--ignore-scripts", `@nightwatch/selenium-server@${SELENIUM_SERVER}`]);
  }
  const jar = fs.readdirSync(folder, { recursive: true }).find((file) => file.endsWith(".jar"));
  process.env.SELENIUM_JAR = path.join(folder, jar);
}

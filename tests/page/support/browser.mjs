// Runs pages under the preload, with a script of the test's in place of the core.
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { Capabilities } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import { root, scratch } from "../../support/site.mjs";

async function bundle(options) {
  const { outputFiles } = await esbuild.build({ bundle: true, write: false, logLevel: "error", ...options });
  return outputFiles[0].text;
}

/** Chrome as the CLI starts it with `--offline`, except that a page may download. */
async function startChrome() {
  const contents = ["capabilities", "locate"].map((name) => `export * from "./webdriver/browser/${name}.ts";`).join("");
  const source = await bundle({ stdin: { contents, resolveDir: root }, platform: "node", format: "esm" });
  const { capabilities, locate } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const paths = locate("chrome");
  const wanted = capabilities({ browser: "chrome", headed: false, onlyHost: "localhost" }, paths.browser);
  const service = new chrome.ServiceBuilder(paths.driver).setEnvironment({ ...process.env, TMPDIR: scratch() });
  const options = {
    browserName: "chrome",
    pageLoadStrategy: "eager",
    "goog:chromeOptions": { ...wanted["goog:chromeOptions"], prefs: {} },
  };
  return chrome.Driver.createSession(new Capabilities(options), service.build());
}

export async function openBrowser() {
  const driver = await startChrome();
  const entry = fileURLToPath(new URL("scripted-core.js", import.meta.url));
  const preload = await bundle({ entryPoints: [entry], format: "iife", globalName: "scripted" });

  /** Resolves with `{ value }`, which is what `script` returned, or with `{ unable }`. */
  async function attempt(url, script, { parameter, headed = false, realTime = false, ...assignment } = {}) {
    const settings = {
      headed,
      realTime,
      assignment: { seed: 1, sources: "controllers", pictures: false, brief: "", ...assignment },
    };
    const source = `(() => { ${preload}; scripted.run(${JSON.stringify(settings)}, ${script}, ${JSON.stringify(parameter)}); })()`;
    const { identifier } = await driver.sendAndGetDevToolsCommand("Page.addScriptToEvaluateOnNewDocument", { source });
    try {
      await driver.get(url);
      const waiting = { expression: "outcome", awaitPromise: true };
      return JSON.parse((await driver.sendAndGetDevToolsCommand("Runtime.evaluate", waiting)).result.value);
    } finally {
      await driver.sendDevToolsCommand("Page.removeScriptToEvaluateOnNewDocument", { identifier });
    }
  }

  return {
    driver,
    attempt,
    /** Resolves with what `script` returned, and rejects if the page never entered VR or the script threw. */
    async play(...parameters) {
      const { value, unable } = await attempt(...parameters);
      if (unable) throw new Error(`${unable.cause}: ${unable.details.join("\n")}`);
      return value;
    },
    close: () => driver.quit(),
  };
}

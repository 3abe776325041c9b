// A browser, the built core and site, and ways to look at a page as a user would.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import sirv from "sirv";
import * as core from "../../pkg/ghosthand.js";
import { openBrowser } from "../page/support/browser.mjs";

export const inRoot = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
core.initSync({ module: fs.readFileSync(inRoot("pkg/ghosthand_bg.wasm")) });

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 700 };

/** One browser and one scratch folder for a file's tests. The server has the built site, and the folder over it. */
export function useBrowser() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ghosthand-report-"));
  const [own, site] = [folder, inRoot("dist/site")].map((served) => sirv(served, { dev: true }));
  const server = http.createServer((request, response) => own(request, response, () => site(request, response)));
  let opened;
  const browser = {
    folder,
    get driver() {
      return opened.driver;
    },
    address: (page) => `http://localhost:${server.address().port}/${page}`,
    devTools: (command, parameters = {}) => opened.driver.sendAndGetDevToolsCommand(command, parameters),
    run: (script, ...parameters) => opened.driver.executeScript(script, ...parameters),
    find: (css) => opened.driver.findElement({ css }),
    until: (condition, what, limit = 30_000) =>
      opened.driver.wait(condition, limit, `gave up waiting for ${what}`, 100),

    /** WebDriver alone would scroll it to just under the page's sticky bar. */
    async click(css) {
      await browser.run((selector) => document.querySelector(selector).scrollIntoView({ block: "center" }), css);
      await browser.find(css).click();
    },

    write(name, text) {
      fs.writeFileSync(path.join(folder, name), text);
      return path.join(folder, name);
    },

    async look({ width, height }, scheme = "light") {
      await browser.devTools("Emulation.setDeviceMetricsOverride", {
        width,
        height,
        deviceScaleFactor: 1,
        mobile: false,
      });
      await browser.devTools("Emulation.setEmulatedMedia", {
        features: [{ name: "prefers-color-scheme", value: scheme }],
      });
    },

    async openReport(report, hash = "") {
      const file = browser.write("index.html", core.renderHtml(JSON.stringify(report)));
      await opened.driver.get("about:blank");
      await opened.driver.get(pathToFileURL(file).href + hash);
    },

    /** The texts of the matching elements that can be seen. */
    texts: (css) =>
      browser.run(
        (selector) =>
          [...document.querySelectorAll(selector)]
            .filter((each) => each.checkVisibility())
            .map((each) => each.textContent),
        css,
      ),

    async assertAccessible() {
      const { violations } = await browser.run(`${axe.source}; return axe.run({ resultTypes: ["violations"] });`);
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`),
        [],
      );
    },

    async assertFitsWidth() {
      assert.equal(
        await browser.run(() => document.documentElement.scrollWidth - document.documentElement.clientWidth),
        0,
      );
    },
  };
  before(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    opened = await openBrowser();
  });
  after(async () => {
    await opened?.close();
    server.close();
    fs.rmSync(folder, { recursive: true, force: true });
  });
  return browser;
}

/** No script can reach into the overlay, so it is read as a screen reader would, and pressed with the mouse. */
export function overlayIn(browser) {
  const nodes = async () => (await browser.devTools("Accessibility.getFullAXTree")).nodes;
  const overlay = {
    text: async () =>
      (await nodes())
        .filter(({ role }) => role?.value === "StaticText")
        .map(({ name }) => name.value)
        .join("\n"),
    says: (pattern, limit) =>
      browser.until(async () => pattern.test(await overlay.text()), `the overlay to say ${pattern}`, limit),
    async press(label) {
      const isControl = ({ role, name }) => ["button", "radio"].includes(role?.value) && name.value === label;
      const { backendDOMNodeId } = await browser.until(
        async () => (await nodes()).find(isControl),
        `the button ${label}`,
      );
      const { content } = (await browser.devTools("DOM.getBoxModel", { backendNodeId: backendDOMNodeId })).model;
      const press = {
        x: (content[0] + content[4]) / 2,
        y: (content[1] + content[5]) / 2,
        button: "left",
        clickCount: 1,
      };
      for (const type of ["mousePressed", "mouseReleased"])
        await browser.devTools("Input.dispatchMouseEvent", { type, ...press });
    },
  };
  return overlay;
}

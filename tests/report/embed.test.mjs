// The script-tag mode and the overlay.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as esbuild from "esbuild";
import { strFromU8, unzipSync } from "fflate";
import * as core from "../../pkg/ghosthand.js";
import { inRoot, overlayIn, useBrowser } from "./support.mjs";

const browser = useBrowser();
const overlay = overlayIn(browser);
// Drawing is done in software, so a small window is a quick one.
const SMALL = { width: 520, height: 400 };
const APP = '<script type="module" src="/main.js"></script>';

before(async () => {
  const options = { format: "esm", minify: true, sourcemap: "inline", outfile: path.join(browser.folder, "main.js") };
  await esbuild.build({ entryPoints: [inRoot("tests/report/app.js")], bundle: true, ...options });
});

async function open(attributes, body, query = "") {
  browser.write("app.html", `<!doctype html><script src="/ghosthand.js" ${attributes}></script><body>${body}`);
  await browser.look(SMALL);
  await browser.driver.get(browser.address(`app.html${query}`));
}

test("one script tag tests the page, shows the report and offers it for download", async () => {
  await open(
    'data-only="flows" data-speed="1"',
    `<script>localStorage.loads = Number(localStorage.loads ?? 0) + 1</script>${APP}`,
    "?token=secret",
  );
  await browser.devTools("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: browser.folder });
  await overlay.press("Start");
  await overlay.says(/^Target: /m);
  // The page that holds the frames shares its storage as another tab would.
  await browser.run(() => (localStorage.draft = "saved meanwhile"));
  await overlay.press("Max");
  await overlay.says(/Download the report/, 120_000);
  const shown = async () => {
    await overlay.says(/Download the report/);
    return browser.run(() => history.state.ghosthand.report.run.startedAt);
  };
  const startedAt = await shown();
  await browser.driver.navigate().refresh();
  assert.equal(await shown(), startedAt, "a reload keeps the report");
  await browser.driver.navigate().back();
  await overlay.says(/Test this page in VR/);
  const loads = await browser.run(() => localStorage.loads);
  await browser.driver.navigate().forward();
  assert.equal(await shown(), startedAt, "and so does leaving it and coming back");
  await overlay.press("Download the report");

  const archive = path.join(browser.folder, "ghosthand-report.zip");
  await browser.until(() => fs.existsSync(archive), "the download");
  const files = unzipSync(fs.readFileSync(archive));
  const read = (name) => strFromU8(files[`ghosthand-report/${name}`]);
  const { findings, flows } = JSON.parse(read("report.json"));
  assert.deepEqual(
    findings.map(({ kind, object }) => [kind, object]),
    [["exception", "bell"]],
  );
  const [{ source, replay }] = findings;
  assert.match(source.file, /tests\/report\/app\.js$/);
  assert.match(source.excerpt.lines[source.line - source.excerpt.firstLine], /tone\.play/);
  assert.ok(flows.some(({ id }) => id === "select:lamp"));
  assert.ok(JSON.parse(read("scene.json")).flows.length > 0);
  assert.doesNotMatch(read(replay) + read("report.json"), /secret/);
  assert.ok(Number(loads) <= 2, "only the loads outside the run have written to the developer's storage");
  assert.equal(await browser.run(() => localStorage.draft), "saved meanwhile");

  await browser.driver.switchTo().frame(0);
  assert.deepEqual(await browser.texts("h1"), ["1 error found"]);
});

test("the overlay pauses, steps, changes speed and stops", async () => {
  // The app's clock, which is virtual.
  const time = () => browser.run(() => frames[0].performance.now());
  const standstill = () =>
    browser.until(async () => {
      const before = await time();
      await sleep(400);
      return (await time()) - before < 1 && before;
    }, "time to stand still");
  await open('data-speed="1"', APP, "?ghosthand");
  await overlay.says(/^Target: /m);
  await overlay.press("Pause");
  const paused = await standstill();
  await overlay.press("Max");
  assert.ok((await time()) - paused < 1);

  await overlay.press("Step");
  await browser.until(async () => (await time()) > paused + 10, "the step");
  await standstill();
  await overlay.press("Resume");
  await overlay.press("Pause");
  await overlay.press("Stop");
  await overlay.says(/Download the report/);
  await browser.driver.switchTo().frame(0);
  await browser.until(async () => /interrupted/.test(await browser.texts(".caveats")), "the report");
});

test("with --headed, the preload shows the overlay with contacts and findings as they come", async () => {
  const [assignment] = JSON.parse(new core.Campaign("{}").next());
  const start = `ghosthandPreload.start(${JSON.stringify({ assignment, headed: true, realTime: true })}, () => {})`;
  const source = `(() => { ${fs.readFileSync(inRoot("dist/preload.js"), "utf8")}; ${start}; })()`;
  const { identifier } = await browser.devTools("Page.addScriptToEvaluateOnNewDocument", { source });
  try {
    browser.write("plain.html", `<!doctype html><body>${APP}`);
    await browser.driver.get(browser.address("plain.html"));
    await overlay.press("4×");
    await overlay.says(/^(The ray hit|Touched) “(lamp|bell)”/m, 60_000);
    await overlay.press("Max");
    await overlay.says(/TypeError/);
    await overlay.says(/select:lamp/);
  } finally {
    await browser.devTools("Page.removeScriptToEvaluateOnNewDocument", { identifier });
  }
});

test("the app can neither look into the overlay nor restyle it", async () => {
  const style =
    "<style>ghosthand-overlay, html > :not(body), button, details { display: none !important; color: red !important }</style>";
  await open("", style);
  await overlay.says(/Test this page in VR/);
  const seen = await browser.run(() => {
    const host = document.querySelector("ghosthand-overlay");
    return [host.shadowRoot, host.textContent, document.body.contains(host), host.offsetWidth > 0];
  });
  assert.deepEqual(seen, [null, "", false, true]);
});

test("a page that cannot be tested gets the cause and the remedy", async () => {
  await open("defer", APP);
  await overlay.says(/came too late[^]*first in the page’s head/);
  await open('data-input="feet"', APP, "?ghosthand");
  await overlay.says(/data-input takes controllers, hands, gaze, and not "feet"/);
  await open('data-only="flows,agnets"', APP, "?ghosthand");
  await overlay.says(/data-only takes .*agents.*"agnets"/);
  await open('data-enter=">>"', APP, "?ghosthand");
  await overlay.says(/could not be tested[^]*data-enter/);
  assert.ok(await browser.driver.takeScreenshot(), "a page that was kept from running is still painted");
});

test("the site's link starts a run of the demo", async () => {
  await browser.look(SMALL);
  await browser.driver.get(browser.address("index.html"));
  await browser.click(".action");
  await overlay.press("Pause");
  await browser.until(() => browser.run(() => frames[0]?.document.title === "The Signal Station"), "the demo");
});

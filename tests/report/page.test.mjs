// The report, opened from disk with the network off.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Key } from "selenium-webdriver";
import { empty, hostile, large, typical } from "./samples.mjs";
import { DESKTOP, PHONE, useBrowser } from "./support.mjs";

const browser = useBrowser();
const { click, find, run, texts } = browser;
const rows = () => texts("#flows tbody strong");

beforeEach(async () => {
  await browser.devTools("Network.enable");
  await browser.devTools("Network.emulateNetworkConditions", {
    offline: true,
    latency: 0,
    downloadThroughput: 0,
    uploadThroughput: 0,
  });
  await browser.look(DESKTOP);
});

test("the first screen gives the verdict and each finding, and nothing is fetched", async () => {
  await browser.openReport(typical());
  assert.deepEqual(await texts("h1"), ["2 errors and 1 warning"]);
  assert.equal((await texts(".headlines a")).length, 3);
  assert.ok(await run(() => document.querySelector(".tiles").getBoundingClientRect().bottom < innerHeight));
  assert.deepEqual(await run(() => [navigator.onLine, performance.getEntriesByType("resource").length]), [false, 0]);
});

test("a finding shows its picture, the line that threw, its proof and a command for this folder", async () => {
  await browser.openReport(typical());
  assert.equal(await run(() => document.querySelector(".finding img").naturalWidth), 1);
  assert.ok(await find(".finding .ring").isDisplayed());
  assert.deepEqual(await texts("mark"), ["  const frequency = tone.pitch;\n"]);
  assert.match((await texts(".proof"))[0], /ray missed “lock”, with “mug” in the way/);
  assert.equal((await texts(".command code"))[0], `npx ghosthand replay ${browser.folder}/replays/1.json`);
  await click("[data-copy]");
  await browser.until(async () => /Copied|Selected/.test(await find("[data-copy]").getText()), "the copy");
});

test("a finding's own link opens it", async () => {
  await browser.openReport(typical());
  assert.equal(await find("#finding-no-collision-mug .message").isDisplayed(), false);
  await browser.openReport(typical(), "#finding-no-collision-mug");
  assert.equal(await find("#finding-no-collision-mug .message").isDisplayed(), true);
});

test("flows are filtered by text, status, kind and origin, and the graph leads to a hidden one", async () => {
  await browser.openReport(typical());
  await find("#filters input").sendKeys("LANTERN");
  assert.deepEqual(await rows(), ["Select “button”"]);
  await click("option[value=blocked]");
  assert.deepEqual(await texts("#flow-count"), ["No interaction matches"]);

  await click('.flow-graph [data-flow="custom:lever"]');
  await browser.until(async () => (await rows()).length === 8, "the filters to clear");
  assert.deepEqual(await texts("tr:target strong"), ["Work “lever”"]);

  await click("option[value=manipulate]");
  await click("option[value=observed]");
  assert.deepEqual(await rows(), ["Pick up “mug”"]);
});

test("one box shows only what failed", async () => {
  await browser.openReport(typical());
  const all = await rows();
  await click("[name=failed]");
  const failed = await rows();
  assert.ok(failed.length > 0 && failed.length < all.length, failed.join());
  assert.ok(failed.includes("Pick up “mug”"), "it works, but has a finding");
});

test("the slider moves the hands and takes the scene back in time, by keyboard", async () => {
  await browser.openReport(typical());
  const hand = () => find(".player.right .now").getAttribute("d");
  const pending = async () => (await texts(".object.pending")).map((title) => title.split(":")[0]).sort();
  assert.deepEqual(await pending(), []);
  await find("#time").sendKeys(Key.HOME);
  const start = await hand();
  assert.deepEqual(await pending(), ["bell", "button", "floor", "key", "lever", "mug"]);
  await find("#time").sendKeys(Key.PAGE_UP);
  assert.notEqual(await hand(), start);
  assert.match((await texts("#moment"))[0], /^21\.\d s · Work “lever”$/);
  assert.ok(!(await pending()).includes("lever"));

  await find("#play").sendKeys(Key.ENTER);
  await browser.until(async () => (await find("#time").getAttribute("value")) > 22, "playback");
  await find("#play").sendKeys(Key.ENTER);
  assert.deepEqual(await texts("#play"), ["Play"]);
});

test("views switch, drawings zoom and the theme flips", async () => {
  await browser.openReport(typical());
  await click("#coverage [data-show='1']");
  assert.deepEqual(await texts("#coverage .legend li"), ["described", "declared", "observed"]);
  for (const section of ["#scene", "#graph"]) {
    const width = () =>
      run((css) => document.querySelector(css).getBoundingClientRect().width, `${section} .viewport svg`);
    const before = await width();
    await click(`${section} [data-zoom='2']`);
    assert.equal(Math.round((await width()) / before), 2);
  }
  const background = () => find("body").getCssValue("background-color");
  const light = await background();
  await click("#theme");
  assert.notEqual(await background(), light);
});

test("1,000 flows come a page at a time, with the untried first", async () => {
  await browser.openReport(large());
  assert.deepEqual(await texts("#flow-count"), ["Showing 40 of 1,000"]);
  assert.equal((await texts("#flows .badge"))[0], "Untried");
  await click("#all-flows");
  assert.equal((await rows()).length, 1000);
  const corners = await run(() =>
    [...document.querySelectorAll(".flow-graph g")].map((card) => card.getAttribute("transform")),
  );
  assert.equal(new Set(corners).size, 500);
});

test("an empty run says that it saw nothing, and has no empty sections", async () => {
  await browser.openReport(empty());
  assert.deepEqual(await texts("h1, h2"), ["No errors, but nothing responded", "This run"]);
});

test("an app's markup stays text", async () => {
  const elements = () => run(() => [...new Set([...document.querySelectorAll("*")].map((each) => each.localName))]);
  await browser.openReport(typical());
  const known = await elements();
  await browser.openReport(hostile());
  assert.deepEqual(
    (await elements()).filter((name) => !known.includes(name)),
    [],
  );
  assert.deepEqual(await run(() => [window.broken, document.images.length, document.scripts.length]), [null, 0, 1]);
  assert.match((await texts(".message"))[0], /<img src=x onerror="window.broken=1">.*👻/);
});

for (const [name, sample] of Object.entries({ typical, empty, large, hostile })) {
  test(`the ${name} report fits a desktop and a phone`, async () => {
    for (const screen of [DESKTOP, PHONE]) {
      await browser.look(screen);
      await browser.openReport(sample());
      await browser.assertFitsWidth();
    }
  });
}

for (const scheme of ["light", "dark"]) {
  test(`axe finds nothing in ${scheme}`, async () => {
    for (const [sample, screen] of [
      [typical, DESKTOP],
      [typical, PHONE],
      [empty, DESKTOP],
    ]) {
      await browser.look(screen, scheme);
      await browser.openReport(sample());
      await run(() => document.querySelectorAll("details").forEach((each) => (each.open = true)));
      await browser.assertAccessible();
    }
  });
}

// The static site's drop zone.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { typical } from "./samples.mjs";
import { DESKTOP, PHONE, useBrowser } from "./support.mjs";

const browser = useBrowser();
const { find, run, texts } = browser;

const SCENE = JSON.stringify({
  format: 1,
  objects: [{ id: "key" }, { id: "bin", accepts: ["*"] }],
  flows: [
    { kind: "manipulate", object: "key" },
    { kind: "socket", object: "key", target: "bin" },
  ],
});

/** Drags a file from the disk onto the page, as the desktop would. */
async function drop(name, text) {
  const data = { items: [], files: [browser.write(name, text)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.devTools("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}

const shown = (css) => browser.until(async () => (await texts(css))[0], css);

beforeEach(async () => {
  await browser.look(DESKTOP);
  await browser.driver.get(browser.address("index.html"));
});

test("a dropped scene shows its graph and smells", async () => {
  await drop("scene.json", SCENE);
  assert.match(await shown("#result pre"), /bin.*accepts (every|any)thing/);
  await browser.until(() => run(() => document.querySelector("#result img").naturalWidth > 0), "the graph");
});

test("a chosen report.json shows as a working report", async () => {
  await find("#file").sendKeys(browser.write("report.json", JSON.stringify(typical())));
  await shown("#result h2");
  await browser.driver.switchTo().frame(0);
  assert.equal(await shown("h1"), "2 errors and 1 warning");
  await shown("#flow-count");
  await find(".headlines li:nth-child(3) a").sendKeys("\n");
  assert.match(await shown("#finding-no-collision-mug .message"), /fell through/);
});

test("a bad file gets a reason, and takes the last drawing away", async () => {
  await drop("scene.json", SCENE);
  await shown("#result pre");
  await drop("report.json", JSON.stringify({ ...typical(), format: 2 }));
  assert.match(await shown("#problem"), /format 2.*Update ghosthand/);
  await drop("notes.txt", "hello");
  await browser.until(async () => /notes\.txt/.test(await shown("#problem")), "the second reason");
  assert.match(await shown("#problem"), /report\.json/);
  assert.deepEqual(await texts("#result h2"), []);
});

test("the site passes axe and fits, in light on a desktop and in dark on a phone", async () => {
  await drop("scene.json", SCENE);
  await shown("#result pre");
  for (const [screen, scheme] of [
    [DESKTOP, "light"],
    [PHONE, "dark"],
  ]) {
    await browser.look(screen, scheme);
    await run(() => scrollTo(0, 0));
    await browser.assertAccessible();
    await browser.assertFitsWidth();
  }
});

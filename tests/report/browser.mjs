// What the tests of the HTML report share. `ENGINE` and `CHROMIUM` name the programs; with `SCREENSHOTS`, a
// folder gets a picture of each test's end.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const DESKTOP = { viewport: { width: 1200, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
const folder = mkdtempSync(join(tmpdir(), "report-"));

/** @param {string} name @param {string} input @param {string} flags */
export function report(name, input, flags) {
  const [engine, file] = [process.env.ENGINE ?? "target/release/engine", join(folder, name)];
  // The classic evaluator does not change with the network.
  const options = ["--option", "Evaluator=classic", ...flags.split(" ")];
  const run = spawnSync(engine, ["annotate", "-", "-o", file, ...options], { input });
  assert.ok(existsSync(file), String(run.error ?? run.stderr));
  return pathToFileURL(file).href;
}

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * A test that also fails on an error, a request, or a page that is wider than the screen.
 * @param {string} name @param {string} address @param {import("playwright-core").BrowserContextOptions} device
 * @param {(page: Page) => Promise<void>} body
 */
export function visit(name, address, device, body) {
  test(name, async () => {
    const page = await browser.newPage(device);
    /** @type {string[]} */
    const faults = [];
    page.setDefaultTimeout(15_000);
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    await page.goto(address);
    await body(page);
    assert.deepEqual(faults, []);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= (device.viewport?.width ?? 0));
    const pictures = process.env.SCREENSHOTS;
    if (pictures) await page.screenshot({ path: join(pictures, `${name.replace(/\W+/g, "-")}.png`), fullPage: true });
    await page.close();
  });
}

/** @param {Page} page */
export const board = async (page) => (await page.locator(".stage .board").getAttribute("aria-label")) ?? "";
/** @param {Page} page */
export const panel = async (page) => (await page.locator(".panel").innerText()).replaceAll("\u00a0", " ");
/** @param {Page} page @param {string} name */
export const square = (page, name) => page.locator(`.stage [data-square="${name}"]`);
/** @param {Page} page @param {string} keys */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}
/** @param {Page} page */
export async function bottom(page) {
  const [first, last] = await Promise.all(["a1", "a8"].map((name) => square(page, name).boundingBox()));
  return (first?.y ?? 0) > (last?.y ?? 0) ? "White" : "Black";
}

export const DEVICES = /** @type {const} */ ([["desktop", DESKTOP], ["phone", PHONE]]);

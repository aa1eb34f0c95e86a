// The address, the user's own notes, the search and the player's pages, in Chromium.

import assert from "node:assert/strict";
import { DESKTOP, DEVICES, PHONE, board, bottom, panel, press, report, square, visit } from "./browser.mjs";

/** @typedef {import("playwright-core").Page} Page */

const NOTES = report(
  "notes.html",
  `[White "Carlsen, Magnus"][Black "Müller, Jørg"][WhiteElo "2830"][Round "7"][Date "2024.03.01"][TimeControl "300+3"][Result "1-0"]
1. e4 e6 +/= 2. Nf3 (2. Bc4 $1 {[%cal Gc4f7] [%csl Rf7] aims at <i>f7</i>} Nf6 $14 (2... d5 3. exd5)) 2... Qg5 3. d3 0-1

[White "אברהם"][Black "محمد"] 1. d4 d5 *

[White "Smith"][Black "Carlsen, Magnus"] 1. e4 e6 2. d4 Ke3 *

[White "Lost"][Black "Found"][FEN "nonsense"] 1. e4 *

[FEN "6k1/5ppp/8/8/8/8/8/Q3R1K1 w - - 0 1"] *`,
  "--nodes 5000",
);

/** Ash loses the queen in the same way three times, and wins once with White. */
const lostGame = (/** @type {number} */ month) =>
  `[White "<i>Elm</i>"][Black "Ash"][Date "2024.0${month}.01"] 1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0\n\n`;
const PLAYER = report(
  "player.html",
  `${[1, 2, 3].map(lostGame).join("")}[White "Ash"][Black "Oak"] 1. d4 d5 2. Bh6 Nc6 1-0`,
  "--nodes 5000 --player ash",
);

/** @param {Page} page @param {string | RegExp} name */
async function follow(page, name) {
  const address = page.url();
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.waitForURL((url) => url.href !== address);
  // The page is drawn in an event of its own, after the address has changed.
  await page.evaluate(() => new Promise(requestAnimationFrame));
}
/** @param {Page} page */
const text = async (page) => (await page.locator("main").innerText()).replaceAll("\u00a0", " ");

for (const [size, device] of DEVICES) {
  visit(`${size}: a variation can be stepped through, and outlasts a reload`, `${NOTES}#game1`, device, async (page) => {
    assert.match(await text(page), /2024\.03\.01 · Round 7 · 5\+3.*says 1-0, but the moves end in 0-1.*2830.*e6 ⩲.*Bc4! .*Nf6 ⩲/s);
    assert.doesNotMatch(await text(page), /\$1|\[%/);
    await page.locator(".moves button", { hasText: "Bc4" }).click();
    assert.match(await panel(page), /aims at <i>f7<\/i>/);
    assert.equal(await page.locator(".stage .arrow.G, .stage .ring.R").count(), 2);
    assert.equal(await page.locator(".bar, .score:not(:empty)").count(), 0);
    await page.locator(".moves button", { hasText: "d5" }).first().click();
    await press(page, "ArrowRight f");
    const shown = await board(page);
    assert.match(shown, /White pawn d5/);
    await page.reload();
    assert.deepEqual([await board(page), await bottom(page)], [shown, "Black"]);
    await press(page, "ArrowLeft ArrowLeft");
    assert.match(await panel(page), /2\. Bc4!/);
    await page.getByRole("button", { name: "Back to the game" }).click();
    await page.getByRole("button", { name: "Next mark" }).click();
    assert.match(await panel(page), /Qg5\?\?/);
  });

  visit(`${size}: the search takes words in any order, and leads through its games`, NOTES, device, async (page) => {
    const expected = { "Magnus Carlsen": "2 games", "Carlsen ": "2 games", "muller jorg": "1 game", "Jørg": "1 game", "Smith French": "1 game", zzz: "No games match." };
    for (const [words, count] of Object.entries(expected)) {
      await page.getByLabel("Search").fill(words);
      assert.equal(await page.getByRole("status").innerText(), count, words);
    }
    await page.getByLabel("Search").fill("carlsen");
    await follow(page, /Müller/);
    await follow(page, "Next game");
    assert.match(await text(page), /Game 3.*Damaged/s);
    await page.goBack();
    await page.goBack();
    await page.reload();
    assert.equal(await page.getByLabel("Search").inputValue(), "carlsen");
  });

  visit(`${size}: the plan leads to exercises on just its moves`, PLAYER, device, async (page) => {
    assert.match(await page.locator(".plan li").first().innerText(), /cost about 1\.\d points/);
    assert.match(await text(page), /hanging piece\s+4\s+0.*2024\.01\.01\s+1\s+0%/s);
    await page.locator("tr", { hasText: "as Black" }).getByRole("link").first().click();
    await follow(page, "Practise 3 mistakes");
    for (const place of [1, 2]) {
      assert.match(await panel(page), new RegExp(`better move than 2\\.\\.\\. Qg5.*${place} of 3`, "s"));
      await page.getByRole("button", { name: "Next mistake" }).click();
      await page.getByText(`Game ${place + 1}`).waitFor();
    }
    await page.reload();
    assert.match(await panel(page), /3 of 3/);
    assert.equal(await page.getByRole("button", { name: "Next mistake" }).count(), 0);
    await follow(page, "Back to the list");
    assert.equal(await page.getByRole("status").innerText(), "3 games");
    assert.equal(await page.locator("i").count(), 0);
  });

  visit(`${size}: the tree marks a repeated mistake`, PLAYER, device, async (page) => {
    await follow(page, "Openings as Black");
    assert.match(await text(page), /Lines to repair\s+1\. e4 e5 2\. Nf3 Qg5\s+the same mistake in 3 games/);
    await follow(page, /^1\.\se4$/);
    await page.reload();
    assert.match(await board(page), /White pawn e4/);
    assert.match(await text(page), /1\.\.\. e5\s+3\s+0%\s+C20 King's Pawn Game/);
    await follow(page, "the same mistake in 3 games");
    assert.equal(await page.getByRole("status").innerText(), "3 moves in 3 games");
  });
}

visit("the index names damaged games, and keeps each name on its side", NOTES, DESKTOP, async (page) => {
  assert.match(await text(page), /2830 – \? · 2024\.03\.01.*Smith – Carlsen, Magnus.*damaged.*Lost – Found.*damaged/s);
  const [white, black] = await Promise.all(["אברהם", "محمد"].map((name) => page.getByText(name).boundingBox()));
  assert.ok((white?.x ?? 0) < (black?.x ?? 0));
  const accuracies = (await page.locator(".index tbody td").nth(4).innerText()).split(" – ");
  await follow(page, /Müller/);
  assert.deepEqual(await page.locator("tr", { hasText: "Accuracy" }).locator("td + td").allInnerTexts(), accuracies);
});

visit("a position without moves has no score", `${NOTES}#game5`, DESKTOP, async (page) => {
  assert.doesNotMatch(await text(page), /0\.00|%/);
});

visit("under a finger the board stays in its place", `${PLAYER}#game1`, PHONE, async (page) => {
  for (const target of await page.locator(".controls button, nav a").all()) {
    const box = await target.boundingBox();
    assert.ok(box && box.width >= 44 && box.height >= 44);
  }
  await page.evaluate(() => scrollTo(0, 280));
  const place = await page.locator(".stage").boundingBox();
  assert.ok(place && place.y >= 0);
  await page.locator(".moves button", { hasText: "Qg5" }).tap();
  assert.deepEqual(await page.locator(".stage").boundingBox(), place);

  await page.evaluate(() => scrollTo(0, 120));
  await page.getByRole("button", { name: "Find a better move" }).tap();
  await page.getByRole("button", { name: "Hint" }).tap();
  const inExercise = await page.locator(".stage").boundingBox();
  await square(page, "d7").tap();
  assert.deepEqual([await page.locator(".stage").boundingBox(), await page.evaluate(() => scrollY)], [inExercise, 120]);
  await square(page, "d6").tap();
  assert.match(await panel(page), /(Right:|No, not) d6/);
});

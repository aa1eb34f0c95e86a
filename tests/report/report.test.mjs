// A game's page, its exercises and the index, in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DESKTOP, DEVICES, board, bottom, panel, press, report, square, visit } from "./browser.mjs";

const GAMES = readFileSync(new URL("games.pgn", import.meta.url), "utf8");
const FIRST_GAME = GAMES.slice(0, GAMES.indexOf('[Event "<!--'));
const ONE = report("one.html", FIRST_GAME, "--nodes 50000");
const [REVIEW] = JSON.parse(readFileSync(new URL(report("one.json", FIRST_GAME, "--nodes 50000")), "utf8"));
const MANY = report("many.html", GAMES, "--nodes 50000 --player alder");

for (const [size, device] of DEVICES) {
  visit(`${size}: the board follows keys and clicks`, ONE, device, async (page) => {
    await press(page, "ArrowRight ArrowRight ArrowRight ArrowLeft");
    assert.match(await board(page), /White knight g1.*White pawn e4, Black pawn e5/);
    assert.deepEqual(await page.locator("time").allInnerTexts(), ["0:04:58", "0:05:00"]);
    await page.getByRole("button", { name: "Flip the board" }).click();
    assert.equal(await bottom(page), "Black");
    await press(page, "f");

    const width = (await page.locator(".graph").boundingBox())?.width ?? 0;
    await page.locator(".graph").click({ position: { x: width - 2, y: 30 } });
    assert.match(await board(page), /Black knight f3/);
    assert.ok(((await page.locator(".bar div").boundingBox())?.height ?? 99) < 20);

    await page.locator(".moves button", { hasText: "Nxf7" }).click();
    const text = await panel(page);
    assert.match(text, /5\. Nxf7\?\? blunder.*Qxg2.*The fork looked too good/s);
    // The wording follows the line that the search finds, and the page must show all of it.
    assert.ok(text.includes(REVIEW.moves[8].reason), text);
    for (const arrow of ["played", "better", "threat"]) {
      assert.equal(await page.locator(`.stage .arrow.${arrow}`).count(), 1);
    }
  });

  visit(`${size}: lines can be stepped through`, `${ONE}#game1-ply9`, device, async (page) => {
    const before = await board(page);
    await page.locator("#refutation-0").click();
    assert.match(await board(page), /Black queen g2/);
    await press(page, "ArrowLeft");
    assert.equal(await board(page), before);
    await press(page, "b");
    assert.match(await board(page), /White bishop f7/);
    await press(page, "ArrowRight");
    assert.doesNotMatch(await board(page), /Black king e8/);
    await press(page, "Escape");
    assert.equal(await board(page), before);
  });

  visit(`${size}: a better move can be found`, `${ONE}#game1-ply9`, device, async (page) => {
    await page.getByRole("button", { name: "Find a better move" }).click();
    assert.doesNotMatch(await panel(page), /Bxf7/);
    for (const name of ["a2", "a3"]) await (size === "phone" ? square(page, name).tap() : square(page, name).click());
    assert.match(await panel(page), /No, not a3\. .*Qx.*You would be/);
    await page.getByLabel("Your move").fill("Ke5");
    await press(page, "Enter");
    assert.match(await panel(page), /“Ke5” is not a legal move/);
    await page.keyboard.type("nxf7\n");
    assert.match(await panel(page), /the move of the game/);
    await square(page, "c4").dragTo(square(page, "f7"));
    assert.match(await panel(page), /Right: Bxf7\+ is best.*Why not Nxf7\?/s);
  });

  visit(`${size}: the index leads to each game`, MANY, device, async (page) => {
    const text = await page.locator("main").innerText();
    assert.match(text, /alder: 2 games.*White\s+1\s+0\s+0\s+1.*Italian Game, as White/s);
    assert.match(text, /Alder, A – Birch, B\n[^\t]*\s+C50 Italian Game.*0-1\s+\d+\.\d% – \d+\.\d%/);
    await page.getByRole("link", { name: "Alder, A – Birch, B" }).click();
    assert.equal(await bottom(page), "White");
    await page.getByRole("link", { name: "Next game" }).click();
    await page.getByText("Game 2").waitFor();
    assert.equal(await bottom(page), "Black");
    await page.getByRole("link", { name: "All games" }).click();
    await page.getByLabel("Search").waitFor();
  });
}

const EXERCISES = report(
  "exercises.html",
  `1. e4 e5 2. Nf3 Nc6 3. d4 Qg5 4. Nc3 *

[FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w"] 1. h3 *

[FEN "8/2q1P1k1/8/8/8/8/P7/K7 w"] 1. a3 *

[FEN "3k4/8/8/8/8/8/1r4PP/R3K3 w Q"] 1. h3 *`,
  "--nodes 50000",
);

visit("a move can be typed in any usual way", `${EXERCISES}#game1`, DESKTOP, async (page) => {
  await press(page, "p");
  for (const text of ["Bf8-d6", "3... Bd6", "♗d6", "f8d6"]) {
    await page.getByLabel("Your move").fill(text);
    await press(page, "Enter");
    assert.match(await panel(page), /(No, not|Right:) Bd6/, text);
    await press(page, "Escape p");
  }
  await page.keyboard.type("f8d6zzz\n");
  assert.match(await panel(page), /“f8d6zzz” is not a legal move/);
  await press(page, "Escape p");
  await page.keyboard.type("Ngf6\n");
  assert.match(await panel(page), /(No, not|Right:) Nf6/);
  assert.equal(await bottom(page), "Black");
});

visit("a double click skips no mistake, and the board turns back", `${EXERCISES}#game1`, DESKTOP, async (page) => {
  await page.getByRole("button", { name: "Find a better move" }).dblclick();
  assert.match(await panel(page), /better move than 3\.\.\. Qg5/);
  assert.equal(await bottom(page), "Black");
  await page.getByRole("button", { name: "Back to the game" }).click();
  assert.equal(await bottom(page), "White");
});

visit("a mate is played out, and a dragged piece follows", `${EXERCISES}#game2`, DESKTOP, async (page) => {
  await press(page, "p");
  await square(page, "e2").hover();
  await page.mouse.down();
  await square(page, "e8").hover();
  const [piece, target] = await Promise.all([page.locator('.stage [data-piece="e2"]'), square(page, "e8")].map((it) => it.boundingBox()));
  assert.ok(Math.abs((piece?.y ?? 999) - (target?.y ?? 0)) < (target?.height ?? 0) / 2);
  await page.mouse.up();
  assert.match(await panel(page), /Right: Re8\+ is best\. The answer is Rxe8\. Play on\./);
  await page.keyboard.type("h3\n");
  assert.match(await panel(page), /No, not h3/);
  await page.keyboard.type("Rxe8\n");
  assert.match(await panel(page), /Right: Rxe8# is best.*Why not h3\?/s);
});

visit("the choice of promotions does not give the best away", `${EXERCISES}#game3`, DESKTOP, async (page) => {
  await press(page, "p");
  await page.keyboard.type("e8\n");
  assert.match(await panel(page), /Which one\?\s+e8=Q\s+e8=R\s+e8=B\s+e8=N\+/);
  await page.getByLabel("Your move").fill("e7e8n");
  await press(page, "Enter");
  assert.match(await panel(page), /Right: e8=N\+ is best/);
});

visit("a hint does not castle", `${EXERCISES}#game4`, DESKTOP, async (page) => {
  await press(page, "p");
  await square(page, "e1").click();
  for (let times = 0; times < 2; times++) await page.getByRole("button", { name: "Hint" }).click();
  assert.match(await board(page), /White rook a1, White king e1/);
});

visit("users' text stays text", `${MANY}#game2-ply1`, DESKTOP, async (page) => {
  assert.match(await page.locator("h1").innerText(), /^<\/script><script>document.title = 'run'<\/script> – /);
  assert.match(await panel(page), /<\/script><img src=x onerror="document.title = 'run'"> & "so"/);
  assert.match(await board(page), /White rook d1, White king c1/);
  await page.getByRole("link", { name: "Next game" }).click();
  assert.match(await page.locator("pre").innerText(), /<i>Damaged<\/i>.*1\. <u>/s);
  assert.equal(await page.locator("img, i, u").count(), 0);
  assert.equal(await page.title(), "Rocada: stdin");
});

visit("dark mode is dark", `${ONE}#game1-ply9`, { ...DESKTOP, colorScheme: "dark" }, async (page) => {
  const colours = await page.evaluate(() => {
    const style = getComputedStyle(document.body);
    return [style.backgroundColor, style.color].map((colour) => Number(colour.match(/\d+/)?.[0]));
  });
  assert.ok(colours[0] < 60 && colours[1] > 200, String(colours));
});

visit("paper gets a diagram of each mistake", ONE, DESKTOP, async (page) => {
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.locator(".printed .board").first().isVisible());
  assert.match(await page.locator(".printed").innerText(), /Nxf7\?\? blunder.*Better: /);
  assert.ok(await page.locator(".stage").isHidden());
});

const THOUSAND = report("thousand.html", "1. e4 e5 *\n\n".repeat(999) + "1. d4 f5 *", "--nodes 1 --option Hash=1");
visit("a long index has pages and a search", THOUSAND, DESKTOP, async (page) => {
  assert.equal(await page.locator(".index tbody tr").count(), 200);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator(".index tbody tr").count(), 1000);
  await page.getByLabel("Search").fill("dutch");
  await page.locator(".index a").click();
  await page.getByText("Game 1000").waitFor();
});

visit("the place in a long index lasts", THOUSAND, DESKTOP, async (page) => {
  await page.getByRole("button", { name: "Show more" }).click();
  const row = page.locator(".index a").nth(700);
  await row.scrollIntoViewIfNeeded();
  const place = await row.boundingBox();
  for (const goBack of [() => page.goBack(), () => page.getByRole("link", { name: "All games" }).click()]) {
    await row.click();
    await page.getByText("Game 701").waitFor();
    await goBack();
    assert.deepEqual(await row.boundingBox(), place);
  }
  await page.reload();
  assert.deepEqual(await row.boundingBox(), place);
});

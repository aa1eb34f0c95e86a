// The list of games or mistakes, and its search.

/** More rows than this are slow to lay out, so the list has pages. */
const PAGE_ROWS = 200;

/** @type {Entry[]} */
const entries = [...document.querySelectorAll("script[data-heading]")].map((block) => ({
  block,
  heading: JSON.parse(block.getAttribute("data-heading") ?? ""),
}));

/** The words of a text, whatever their case and accents. @param {string} text */
function searchWords(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  return bare.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The games that fit the address's search and `subset`. @param {Subset | undefined} subset */
function foundEntries(subset) {
  const wanted = searchWords(setting("search"));
  const fits = (/** @type {Heading} */ { players, ratings, event, date, opening, words, isDamaged }) => {
    const text = searchWords([players, ratings, event, date, opening, words, isDamaged ? "damaged" : ""].join(" ")).join(" ");
    return wanted.every((word) => text.includes(word));
  };
  return entries.filter(({ heading }) => (subset?.games.has(heading.number) ?? true) && (wanted.length === 0 || fits(heading)));
}

/** @param {Heading} heading */
function gameDetails({ ratings, event, date }) {
  const facts = [ratings.some(Boolean) && ratings.map((it) => it ?? "?").join(" – "), event, date];
  return tag("small", {}, ...facts.flatMap((fact) => (fact ? [" · ", isolated(fact)] : [])).slice(1));
}

/** @param {Entry} entry @returns {Child[]} */
function gameRow({ heading }) {
  const players = link(filteredAddress(gamePage(heading.number)), ...pairing(heading));
  // The accuracy of a few moves would pass for that of the game.
  const accuracy = heading.isDamaged ? tag("span", { class: "blunder" }, "damaged") : heading.accuracy.map(percent).join(" – ");
  return [String(heading.number), tag("div", {}, players, gameDetails(heading)), heading.error ?? heading.opening, heading.result, accuracy];
}

/** @param {Mistake} mistake @param {Heading} heading @returns {Child[]} */
function mistakeRow({ game, index, label, kind }, heading) {
  const move = tag("a", { class: kind, href: filteredAddress(gamePage(game, index + 1)) }, label);
  return [String(game), tag("div", {}, move, " ", ...pairing(heading), gameDetails(heading)), heading.opening, heading.result];
}

/** @param {Subset | undefined} subset @param {() => void} redraw @returns {Child[]} */
function listing(subset, redraw) {
  const found = foundEntries(subset);
  if (found.length === 0) return [tag("p", { role: "status" }, "No games match.")];
  const limit = Number(setting("rows")) || PAGE_ROWS;
  const headings = new Map(found.map(({ heading }) => [heading.number, heading]));
  const mistakes = subset?.isOfMoves ? subset.mistakes.filter((it) => headings.has(it.game)) : undefined;
  const rows =
    mistakes?.slice(0, limit).map((it) => mistakeRow(it, /** @type {Heading} */ (headings.get(it.game)))) ?? found.slice(0, limit).map(gameRow);
  const more = button("Show more", () => {
    remember({ rows: 5 * limit });
    redraw();
  });
  return [
    tag("p", { role: "status", class: "facts" }, mistakes && `${counted(mistakes.length, "move")} in `, counted(found.length, "game")),
    subset && practiceLinks(subset, found),
    table(mistakes ? ["", "Move", "Opening", "Result"] : ["", "Players", "Opening", "Result", "Accuracy"], rows),
    (mistakes ?? found).length > limit && more,
  ];
}

/** @param {Subset | undefined} subset @returns {Child[]} */
function indexPage(subset) {
  const list = tag("div", { class: "index" });
  const search = tag("input", { type: "search", placeholder: "Player, event or opening", "aria-label": "Search" });
  const draw = () => filled(list, {}, listing(subset, draw));
  search.value = setting("search");
  search.addEventListener("input", () => {
    remember({ search: search.value });
    draw();
  });
  draw();
  const top = subset ? [tag("nav", {}, link("#games", "Summary"))] : player ? playerPage(player) : [];
  return [...top, tag("h1", { class: "subject" }, subset?.title ?? "Games"), search, list];
}

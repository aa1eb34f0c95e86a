// The list of games, and the way between it and each game. An address ends in `#game3-ply12`.

/** More rows than this are slow to lay out, so the list has pages. */
const PAGE_ROWS = 200;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const summary = /** @type {HTMLTemplateElement | null} */ (document.getElementById("summary"));
const entries = [...document.querySelectorAll("script[data-heading]")].map((block) => ({
  block,
  heading: /** @type {Heading | DamagedHeading} */ (JSON.parse(block.getAttribute("data-heading") ?? "")),
}));
/** @type {Viewer | null} */
let viewer = null;
const listing = { filter: "", rows: PAGE_ROWS };

/** @param {Heading | DamagedHeading} heading @returns {Child[]} */
function indexRow(heading) {
  const number = String(heading.number);
  const link = (/** @type {string} */ text) => tag("a", { href: `#game${number}` }, text);
  if ("error" in heading) return [number, link("Damaged"), heading.error, "", ""];
  const accuracies = heading.accuracy.map((it) => figure(it, "%")).join(" – ");
  return [number, link(heading.players.join(" – ")), heading.opening, heading.result, accuracies];
}

function indexPage() {
  const list = tag("div", { class: "index" });
  const search = tag("input", { type: "search", placeholder: "Player or opening", "aria-label": "Search" });
  const draw = () => {
    const found = entries.filter(({ heading }) => {
      const text = "error" in heading ? "" : `${heading.players} ${heading.opening ?? ""}`;
      return text.toLowerCase().includes(listing.filter.toLowerCase());
    });
    const rows = found.slice(0, listing.rows).map(({ heading }) => indexRow(heading));
    const more = button(`Show more of the ${found.length} games`, () => {
      listing.rows *= 5;
      draw();
    });
    filled(list, {}, [table(["", "Players", "Opening", "Result", "Accuracy"], rows), found.length > rows.length && more]);
  };
  search.value = listing.filter;
  search.addEventListener("input", () => {
    listing.filter = search.value;
    draw();
  });
  draw();
  return [summary?.content.cloneNode(true), tag("h1", {}, "Games"), search, list];
}

/** @param {number} place among the entries */
function navigation(place) {
  const link = (/** @type {number} */ to, /** @type {string} */ text) =>
    entries[to] && tag("a", { href: `#game${entries[to].heading.number}` }, text);
  const links = [link(place - 1, "Previous game"), link(place + 1, "Next game")];
  return tag("nav", {}, tag("a", { href: "#games" }, "All games"), ...links);
}

function route() {
  const [, number, ply] = location.hash.match(/^#game(\d+)(?:-ply(\d+))?$/) ?? [];
  const isAlone = entries.length === 1 && !summary;
  const place = isAlone ? 0 : entries.findIndex(({ heading }) => String(heading.number) === number);
  viewer = null;
  if (place < 0) {
    filled(main, {}, indexPage());
    return;
  }
  const { heading, block } = entries[place];
  const data = JSON.parse(block.textContent ?? "");
  const content = [];
  if ("error" in heading) {
    content.push(tag("h1", {}, `Game ${heading.number} is damaged`), tag("p", { class: "blunder" }, heading.error), tag("pre", {}, data));
  } else {
    viewer = new Viewer(heading, data);
    content.push(viewer.page());
  }
  filled(main, {}, [!isAlone && navigation(place), ...content]);
  viewer?.go(Number(ply ?? 0));
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.key !== "Escape";
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  if (isTyping || isShortcut || viewer?.startsTyping(event.key)) return;
  if (viewer?.press(event.key)) event.preventDefault();
});
route();

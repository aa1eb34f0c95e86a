// Shows the page that the address names, and passes on the keys.

/** The place of the scroll bar goes into the address once it has rested for so many milliseconds. */
const SCROLL_REST = 100;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Viewer | null} */
let viewer = null;
/** @type {Map<string, string>} For each list that was shown, its last address, which has the place in it. */
const listAddresses = new Map();
/** The name of the page on the screen. */
let shownPage = "";
let scrollTimer = 0;

/** @param {Entry} entry @param {Subset | undefined} subset @param {Entry[]} found */
function navigation({ heading }, subset, found) {
  const list = filteredAddress("games", { phase: "" });
  const neighbour = (/** @type {Entry | undefined} */ entry, /** @type {string} */ text) =>
    entry && link(filteredAddress(gamePage(entry.heading.number)), text);
  return tag(
    "nav",
    {},
    link(listAddresses.get(list) ?? list, subset || setting("search") ? "Back to the list" : "All games"),
    neighbour(found.findLast((it) => it.heading.number < heading.number), "Previous game"),
    neighbour(found.find((it) => it.heading.number > heading.number), "Next game"),
  );
}

/** @param {Entry} entry @param {Subset | undefined} subset @returns {Child[]} */
function openGame(entry, subset) {
  const { heading, block } = entry;
  const found = foundEntries(subset);
  const links = (entries.length > 1 || player) && navigation(entry, subset, found);
  if (heading.error !== null) {
    const problem = tag("p", { class: "blunder" }, `Game ${heading.number} is damaged: ${heading.error}`);
    return [links, tag("h1", {}, ...pairing(heading)), problem, tag("pre", {}, dataOf(block))];
  }
  viewer = new Viewer(heading, dataOf(block), subset && exercisesOf(subset, found, setting("phase")));
  return [links, viewer.page()];
}

function route() {
  const { page } = currentAddress();
  const [, number, ply] = page.match(/^game(\d+)(?:-ply(\d+))?$/) ?? [];
  const entry = entries.length === 1 && !player ? entries[0] : entries.find(({ heading }) => String(heading.number) === number);
  const staysInTree = page === "openings" && shownPage === page;
  const top = Number(setting("top")) || (staysInTree ? scrollY : 0);
  clearTimeout(scrollTimer);
  viewer = null;
  if (entry) filled(main, {}, openGame(entry, currentSubset()));
  else filled(main, {}, page === "openings" && player ? treePage(player) : indexPage(currentSubset()));
  /** @type {Viewer | null} */ (viewer)?.restore(Number(ply ?? 0));
  shownPage = page;
  scrollTo(0, top);
}

function rememberPlace() {
  clearTimeout(scrollTimer);
  remember({ top: Math.round(scrollY) }, currentAddress().page || "games");
  if (currentAddress().page === "games") listAddresses.set(filteredAddress("games", { phase: "" }), location.hash);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = window.setTimeout(rememberPlace, SCROLL_REST);
});
addEventListener("click", rememberPlace, { capture: true });
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.key !== "Escape";
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  if (isTyping || isShortcut || viewer?.startsTyping(event.key)) return;
  if (viewer?.press(event.key)) event.preventDefault();
  else if (event.key.startsWith("Arrow")) document.getElementById(event.key)?.click();
});
route();

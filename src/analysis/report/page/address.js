// The address holds the whole state of the view, as in `#game3-ply12?line=better&made=2&flip=1`.

/** These say which games the reader is going through, and so pass from page to page. */
const FILTERS = ["search", "set", "phase"];

/** The page's name, and its settings. */
function currentAddress() {
  const [page, query] = location.hash.slice(1).split("?");
  return { page, settings: new URLSearchParams(query) };
}

/** @param {string} name */
function setting(name) {
  return currentAddress().settings.get(name) ?? "";
}

/** Settings that are empty, zero or false are left out. @param {string} page @param {Settings} settings */
function addressOf(page, settings = {}) {
  const pairs = Object.entries(settings).flatMap(([name, value]) => (value ? [[name, String(value === true ? 1 : value)]] : []));
  return `#${page}${pairs.length > 0 ? "?" : ""}${new URLSearchParams(pairs)}`;
}

/** An address that keeps the present filters. @param {string} page @param {Settings} settings */
function filteredAddress(page, settings = {}) {
  return addressOf(page, { ...Object.fromEntries(FILTERS.map((name) => [name, setting(name)])), ...settings });
}

/** @param {number} number @param {number} ply */
function gamePage(number, ply = 0) {
  return `game${number}${ply > 0 ? `-ply${ply}` : ""}`;
}

/** Changes some settings, and perhaps the page's name, without a new step for Back. @param {Settings} changes */
function remember(changes, page = currentAddress().page) {
  const address = addressOf(page, { ...Object.fromEntries(currentAddress().settings), ...changes });
  try {
    if (address !== location.hash) history.replaceState(null, "", address);
  } catch {
    // Safari refuses changes that come too fast. The next one will bring the address up to date.
  }
}

// The player's openings with one colour, as a tree on a board.

const SIDE_NAMES = ["White", "Black"];
/** No more lines than this are listed for repair. */
const MAX_WEAK_LINES = 8;

/** @param {TreeMove[]} path */
function lineText(path) {
  return path.map((move, ply) => labelOf(move, ply, false)).join(" ");
}

/** For each position of a side's tree, the shortest line to it. @param {number} side */
function pathsOf(side) {
  /** @type {TreeMove[][]} */
  const paths = [[]];
  trees().trees[side].forEach((moves, position) => {
    for (const move of moves) if (move.next !== null) paths[move.next] ??= [...paths[position], move];
  });
  return paths;
}

/** @param {number} side @param {TreeMove[]} path */
function treeAddress(side, path) {
  return addressOf("openings", { side, moves: path.map((move) => parts(move.step).san).join(" ") });
}

/** What is wrong with a move, as links to its games or mistakes. @param {TreeMove} move @param {string} place */
function warningsOf(move, place) {
  const warning = (/** @type {string} */ kind, /** @type {string} */ text) =>
    tag("a", { class: "blunder warning", href: addressOf("games", { set: `${kind}.${place}` }) }, text);
  return [
    move.isRepeatedMistake && warning("mistakes", `the same mistake in ${move.mistakes.length} games`),
    move.scoresBadly && warning("games", `only ${move.score} in ${move.games.length} games`),
  ];
}

/** The marked lines, with those of most games first. @param {number} side */
function weakLines(side) {
  const paths = pathsOf(side);
  const marked = trees().trees[side].flatMap((moves, position) =>
    moves.flatMap((move, index) => {
      // A move that all games of a bad line went on with tells nothing new.
      const isNew = paths[position].at(-1)?.games.length !== move.games.length;
      const isWeak = move.isRepeatedMistake || (move.scoresBadly && isNew);
      return isWeak ? [{ move, path: [...paths[position], move], place: `${side}.${position}.${index}` }] : [];
    }),
  );
  marked.sort((one, other) => Number(other.move.isRepeatedMistake) - Number(one.move.isRepeatedMistake) || other.move.games.length - one.move.games.length);
  const items = marked
    .slice(0, MAX_WEAK_LINES)
    .map(({ move, path, place }) => tag("li", {}, link(treeAddress(side, path), lineText(path)), ...warningsOf(move, place)));
  return items.length > 0 && tag("section", { class: "plan" }, tag("h2", {}, "Lines to repair"), tag("ul", {}, ...items));
}

/** Follows the moves of the address as far as the tree has them. @param {number} side */
function currentPath(side) {
  const path = [];
  /** @type {number | null} */
  let position = 0;
  for (const san of setting("moves").split(" ")) {
    /** @type {TreeMove | undefined} */
    const move = position === null ? undefined : trees().trees[side][position].find((it) => parts(it.step).san === san);
    if (!move) break;
    path.push(move);
    position = move.next;
  }
  return { path, position };
}

/** @param {Player} summary @returns {Child[]} */
function treePage(summary) {
  const side = setting("side") === "1" ? 1 : 0;
  const { path, position } = currentPath(side);
  const moves = position === null ? [] : trees().trees[side][position];
  const gameLink = (/** @type {TreeMove} */ move, /** @type {number} */ ply, /** @type {string} */ text) =>
    link(addressOf(gamePage(summary.games[move.games[0]], ply)), text);
  const rows = moves.map((move, index) => {
    const place = `${side}.${position}.${index}`;
    return [
      link(treeAddress(side, [...path, move]), labelOf(move, path.length)),
      figureLink(`games.${place}`, String(move.games.length)),
      move.score,
      tag("span", {}, move.opening, ...warningsOf(move, place)),
    ];
  });
  const last = path.at(-1);
  const pieces = after(changed(new Map(), trees().start), path.map((move) => move.step));
  const arrows = moves.slice(0, 4).flatMap((move) => arrowOf(move.isRepeatedMistake || move.scoresBadly ? "drawn R" : "played", move.step));
  const trail = path.flatMap((move, ply) => [link(treeAddress(side, path.slice(0, ply + 1)), labelOf(move, ply, false)), " "]);
  const controls = [
    tag("a", { href: treeAddress(side, []), "aria-label": "Start" }, "|◀"),
    tag("a", { href: treeAddress(side, path.slice(0, -1)), "aria-label": "Back", id: "ArrowLeft" }, "◀"),
    tag("a", { href: treeAddress(side, [...path, ...moves.slice(0, 1)]), "aria-label": "Forward", id: "ArrowRight" }, "▶"),
  ];
  const ending = last ? gameLink(last, path.length, "Go on in the game") : `There is no game as ${SIDE_NAMES[side]}.`;
  return [
    tag("nav", {}, link("#games", "Summary"), link(treeAddress(1 - side, []), `Openings as ${SIDE_NAMES[1 - side]}`)),
    tag("h1", {}, `Openings as ${SIDE_NAMES[side]}`),
    tag(
      "div",
      { class: "desk tree" },
      tag("div", { class: "left" }, tag("div", { class: "stage" }, tag("div"), drawBoard(pieces, side, arrows)), tag("div", { class: "controls" }, ...controls)),
      tag(
        "div",
        {},
        tag("p", { class: "trail" }, ...trail),
        tag("p", { class: "facts" }, path.map((move) => move.opening).findLast(Boolean)),
        rows.length > 0 ? table(["Move", "Games", "Score", ""], rows) : tag("p", {}, ending),
        weakLines(side),
      ),
    ),
  ];
}

// Moves and the board. The data says what each move changes, so no rule of chess is needed here.

const SQUARE_SIZE = 40;
const FILES = "abcdefgh";
/** @type {Record<string, string>} */
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** A step taken apart. @param {Step} step */
function parts(step) {
  const [san, changes] = step.split(" ");
  return { san, changes, from: changes.slice(0, 2), to: changes.slice(-3, -1) };
}

/** @param {Pieces} pieces @param {string} changes */
function changed(pieces, changes) {
  const next = new Map(pieces);
  for (const change of changes.match(/.../g) ?? []) {
    if (change[2] === "-") next.delete(change.slice(0, 2));
    else next.set(change.slice(0, 2), change[2]);
  }
  return next;
}

/** @param {Pieces} pieces @param {Step[]} steps */
function after(pieces, steps) {
  return steps.reduce((now, step) => changed(now, parts(step).changes), pieces);
}

/** `12.` or `12...`, for a half-move counted from White's first. @param {number} ply */
function moveNumber(ply) {
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? "..." : "."}`;
}

/** The top left corner of a square. @param {string} square @param {Side} bottom */
function corner(square, bottom) {
  const file = FILES.indexOf(square[0]);
  const rank = Number(square[1]) - 1;
  return bottom ? { x: SQUARE_SIZE * (7 - file), y: SQUARE_SIZE * rank } : { x: SQUARE_SIZE * file, y: SQUARE_SIZE * (7 - rank) };
}

/** @param {string} kind @param {Step | undefined} step @returns {Arrow[]} */
function arrowOf(kind, step) {
  return step && parts(step).changes ? [{ kind, from: parts(step).from, to: parts(step).to }] : [];
}

/** The user's own arrows and coloured squares. @param {Notes | null | undefined} notes @returns {Arrow[]} */
function drawingsOf(notes) {
  return (notes?.drawings ?? []).map((it) => ({ kind: `drawn ${it[0]}`, from: it.slice(1, 3), to: it.slice(-2) }));
}

/** @param {Arrow} arrow @param {Side} bottom */
function drawArrow({ kind, from, to }, bottom) {
  const start = corner(from, bottom);
  const end = corner(to, bottom);
  if (from === to) return shape("circle", { class: `ring ${kind}`, cx: start.x + SQUARE_SIZE / 2, cy: start.y + SQUARE_SIZE / 2, r: 18 });
  const across = end.x - start.x;
  const down = end.y - start.y;
  const degrees = (Math.atan2(down, across) * 180) / Math.PI;
  return shape("path", {
    class: `arrow ${kind}`,
    transform: `translate(${start.x + SQUARE_SIZE / 2} ${start.y + SQUARE_SIZE / 2}) rotate(${degrees})`,
    d: `M9 -3H${Math.max(24, Math.hypot(across, down)) - 15}v-5.5l15 8.5l-15 8.5v-5.5H9z`,
  });
}

/** @param {Pieces} pieces @param {Side} bottom @param {Arrow[]} arrows @param {string[]} lit */
function drawBoard(pieces, bottom, arrows, lit = []) {
  const squares = [...FILES].flatMap((file, column) =>
    [1, 2, 3, 4, 5, 6, 7, 8].map((rank) => {
      const { x, y } = corner(file + rank, bottom);
      const shade = `${(column + rank) % 2 ? "dark" : "light"}${lit.includes(file + rank) ? " lit" : ""}`;
      return shape(
        "g",
        { class: shade },
        shape("rect", { x, y, width: SQUARE_SIZE, height: SQUARE_SIZE, "data-square": file + rank }),
        x === 0 && shape("text", { x: 1.5, y: y + 7 }, String(rank)),
        y === 7 * SQUARE_SIZE && shape("text", { x: x + SQUARE_SIZE - 5, y: y + SQUARE_SIZE - 1.5 }, file),
      );
    }),
  );
  const drawn = [...pieces].map(([square, letter]) => {
    const color = letter < "a" ? "White" : "Black";
    const name = PIECE_NAMES[letter.toLowerCase()];
    const element = shape("use", { href: `#${name}`, class: color, "data-piece": square, ...corner(square, bottom) });
    return { element, words: `${color} ${name} ${square}` };
  });
  return shape(
    "svg",
    { class: "board", viewBox: "0 0 320 320", role: "img", "aria-label": drawn.map((piece) => piece.words).join(", ") },
    ...squares,
    ...drawn.map((piece) => piece.element),
    ...arrows.map((arrow) => drawArrow(arrow, bottom)),
  );
}

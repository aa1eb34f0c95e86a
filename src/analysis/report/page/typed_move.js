// Reading a move as a player types it, such as `Nf3`, `7... Bd6`, `Bf8-d6`, `♗d6` or `e7e8n`.

/** @type {Record<string, string>} */
const FIGURINES = { "♔": "K", "♕": "Q", "♖": "R", "♗": "B", "♘": "N", "♙": "", "♚": "K", "♛": "Q", "♜": "R", "♝": "B", "♞": "N", "♟": "" };

/** The text without a move number, signs and separators. @param {string} text */
function bareMove(text) {
  return text
    .replace(/[♔-♟]/g, (figurine) => FIGURINES[figurine])
    .replace(/^\s*\d+\s*[.…][.…\s]*/, "")
    .replace(/e\.?p\.?\s*$|\bto\b/gi, "")
    .replace(/[\s\-‐-―−x×:+#=()/!?]|\ufe0f|\ufe0e/gi, "");
}

/**
 * Every way to write a move without separators, with the piece's letter in capitals.
 * @param {Step} step
 */
function spellings(step) {
  const { san, changes, from, to } = parts(step);
  if (san.startsWith("O")) {
    const rook = changes.slice(3, 5);
    return [bareMove(san), bareMove(san).replaceAll("O", "0"), from + to, from + rook];
  }
  const piece = san.match(/^[KQRBN]/)?.[0] ?? "";
  const promotion = san.match(/=(.)/)?.[1] ?? "";
  const origins = piece ? ["", from[0], from[1], from] : [from[0] === to[0] ? "" : from[0]];
  const moves = [...origins.map((origin) => piece + origin + to), from + to];
  // A pawn's move without its piece stands for all four promotions.
  return promotion ? [...moves, ...moves.map((move) => move + promotion)] : moves;
}

/**
 * The tries that `text` may mean. Case counts only where it tells a bishop from the b-pawn.
 * @param {string} text @param {Try[]} tries
 */
function typedTries(text, tries) {
  const typed = bareMove(text);
  const matching = (/** @type {(spelling: string) => boolean} */ fits) =>
    tries.filter((attempt) => spellings(attempt.line[0]).some(fits));
  const exact = matching((spelling) => spelling === typed);
  return exact.length > 0 ? exact : matching((spelling) => spelling.toLowerCase() === typed.toLowerCase());
}

// The game's moves as buttons, with the user's comments and variations between them.

/** Such as `12... Nf6? ±`. @param {UserMove} move @param {number} ply @param {boolean} isNumbered */
function labelOf(move, ply, isNumbered = true) {
  const number = isNumbered || ply % 2 === 0 ? `${moveNumber(ply)}\u00a0` : "";
  return [number + parts(move.step).san + (move.sign ?? ""), ...(move.notes?.signs ?? [])].join("\u00a0");
}

/** @param {Notes | null | undefined} notes */
function comments(notes) {
  return (notes?.remarks ?? []).map((remark) => typeof remark === "string" && tag("q", { dir: "auto" }, remark));
}

/** @param {Place} place */
function placeKey(place) {
  return place.line ? `${place.ply} ${place.line.name} ${place.made}` : String(place.ply);
}

class MoveList {
  /** @param {Game} game @param {Pieces} start @param {string} result @param {(place: Place) => void} go */
  constructor(game, start, result, go) {
    this.go = go;
    /** @type {Line[]} The user's variations. */
    this.lines = [];
    /** @type {Map<string, HTMLElement>} */
    this.buttons = new Map();
    const moves = this.sequence(game.moves, start, game.firstPly, (made) => ({ ply: made }));
    this.element = tag("div", { class: "moves" }, ...comments(game.notes), ...moves, tag("b", {}, result));
  }

  /**
   * @param {(UserMove & {mark?: Mark})[]} moves @param {Pieces} start @param {number} firstPly
   * @param {(made: number) => Place} placeAfter
   * @returns {Child[]}
   */
  sequence(moves, start, firstPly, placeAfter) {
    let pieces = start;
    return moves.flatMap((move, index) => {
      const place = placeAfter(index + 1);
      const isNumbered = index === 0 || Boolean(moves[index - 1].notes?.remarks.length);
      // The arrow keys reach every move, so Tab need not.
      const attributes = { class: move.mark?.kind ?? "", tabindex: -1 };
      const element = button(labelOf(move, firstPly + index, isNumbered), () => this.go(place), attributes);
      this.buttons.set(placeKey(place), element);
      const remarks = (move.notes?.remarks ?? []).map((remark, number) => {
        if (typeof remark === "string") return tag("q", { dir: "auto" }, remark);
        const name = place.line ? `${place.line.name}-${index}-${number}` : `own${number}`;
        const line = { name, ply: place.ply, start: pieces, firstPly: firstPly + index, moves: remark.moves, origin: placeAfter(index) };
        return this.variation(line, remark.notes);
      });
      pieces = after(pieces, [move.step]);
      return [element, " ", ...remarks];
    });
  }

  /** @param {Line} line @param {Notes | null} notes before its first move */
  variation(line, notes) {
    this.lines.push(line);
    const placeAfter = (/** @type {number} */ made) => (made > 0 ? { ply: line.ply, line, made } : line.origin);
    const moves = this.sequence(line.moves, line.start, line.firstPly, placeAfter);
    return tag("span", { class: "variation" }, "(", ...comments(notes), ...moves, ") ");
  }

  /** Marks the current move. Where the list has a scroll bar, a move out of sight is brought back. @param {Place} place */
  show(place) {
    const current = this.buttons.get(placeKey(place)) ?? this.buttons.get(String(place.ply));
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "true");
    const top = current?.offsetTop ?? 0;
    const { scrollTop, clientHeight } = this.element;
    const isHidden = top < scrollTop || top + (current?.offsetHeight ?? 0) > scrollTop + clientHeight;
    if (isHidden) this.element.scrollTop = top - clientHeight / 2;
  }
}

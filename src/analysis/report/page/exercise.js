// "Find a better move": the reader tries a mistake again, and plays on until the gain is in hand.

class Exercise {
  /** @param {Game} game @param {number} index of the mistake @param {Pieces} pieces @param {() => void} redraw */
  constructor(game, index, pieces, redraw) {
    const move = game.moves[index];
    this.mark = /** @type {Mark} */ (move.mark);
    this.mistake = move.step;
    this.label = moveLabel(game, index);
    this.redraw = redraw;
    /** How many of the reader's moves have been played. */
    this.turn = 0;
    /** The board at this turn. */
    this.pieces = pieces;
    /** @type {Step | undefined} The defence that has led to this turn. */
    this.defence = undefined;
    /** @type {Try[]} The last try. There are several while the reader has yet to say which is meant. */
    this.tried = [];
    /** The square of the piece that the reader has picked up. */
    this.selected = "";
    this.message = "Move a piece on the board, or type a move.";
  }

  /** Every legal move of this turn, with the best one first. */
  tries() {
    return this.mark.exercise[this.turn];
  }

  isSolved() {
    return this.tried.length === 1 && !this.tried[0].objection;
  }

  /** @param {Try[]} tried @param {string} message */
  show(tried, message) {
    this.tried = tried;
    this.selected = "";
    this.message = message;
    this.redraw();
  }

  /** @param {Try[]} meant the moves that the reader may mean @param {boolean} isShown whether it is the solution */
  play(meant, isShown = false) {
    if (meant.length > 1) {
      // The best move is first among the tries, so their order would give it away.
      const rank = (/** @type {Try} */ it) => "QRBN".indexOf(parts(it.line[0]).san.match(/=(.)/)?.[1] ?? "Q") + it.line[0];
      return this.show([...meant].sort((one, other) => rank(one).localeCompare(rank(other))), "Which one?");
    }
    const [attempt] = meant;
    const [san, ...rest] = attempt.line.map((step) => parts(step).san);
    const [best] = this.tries();
    if (attempt.objection) {
      const isMistake = this.turn === 0 && attempt.line[0] === this.mistake;
      return this.show(meant, `${isMistake ? `No: ${san} is the move of the game.` : `No, not ${san}.`} ${attempt.objection}`);
    }
    const praise = `${isShown ? "" : "Right: "}${san} is ${attempt === best ? "best" : `about as good as ${parts(best.line[0]).san}`}.`;
    if (attempt !== best || this.turn + 1 === this.mark.exercise.length) {
      return this.show(meant, rest.length > 1 ? `${praise} It goes on ${rest.join(" ")}.` : praise);
    }
    this.turn += 1;
    this.pieces = after(this.pieces, attempt.line.slice(0, 2));
    this.defence = attempt.line[1];
    this.show([], `${praise} The answer is ${rest[0]}. Play on.`);
  }

  /** @param {string} from @param {string} to */
  triesBetween(from, to) {
    const starting = this.tries().filter((it) => parts(it.line[0]).from === from);
    // The king may also be put on its rook, which is the only clear way to castle in Chess960.
    const castlings = starting.filter(({ line: [step] }) => step.startsWith("O") && parts(step).changes.slice(3, 5) === to);
    return castlings.length > 0 ? castlings : starting.filter((it) => parts(it.line[0]).to === to);
  }

  /** Picks up the piece on a square, if it can move. @param {string} square */
  select(square) {
    const canMove = this.tries().some((it) => parts(it.line[0]).from === square);
    this.tried = [];
    this.selected = canMove ? square : "";
    this.redraw();
  }

  /** A click, or either end of a drag. @param {string} square */
  touch(square) {
    if (this.isSolved()) return;
    const meant = square === this.selected ? [] : this.triesBetween(this.selected, square);
    if (meant.length > 0) this.play(meant);
    else this.select(square);
  }

  /** @param {string} text */
  type(text) {
    const meant = typedTries(text, this.tries());
    if (meant.length > 0) this.play(meant);
    else this.show([], `“${text}” is not a legal move here.`);
  }

  /** The selected square, and those to which its piece can go. */
  litSquares() {
    const moves = this.tries().map((it) => parts(it.line[0]));
    return moves.filter((move) => move.from === this.selected).flatMap((move) => [move.from, move.to]);
  }

  /** The field for a move, and the buttons that help. */
  controls() {
    const field = tag("input", { id: "try", "aria-label": "Your move", placeholder: "Nf3", size: 7, autocomplete: "off" });
    const form = tag("form", {}, field, tag("button", { id: "submit" }, "Try"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.type(field.value);
    });
    const [best] = this.tries();
    return [
      form,
      this.tried.length === 1 && button("Try again", () => this.show([], "Find a better move."), { id: "again" }),
      button("Hint", () => this.select(parts(best.line[0]).from), { id: "hint" }),
      singleClickButton("Solution", () => this.play([best], true), { id: "solution" }),
    ];
  }

  /** @param {Try | undefined} attempt @returns {Arrow[]} */
  arrows(attempt) {
    if (!attempt) return this.defence ? arrowOf("threat", this.defence) : arrowOf("played", this.mistake);
    const [step, reply] = attempt.line;
    return attempt.objection ? [...arrowOf("played", step), ...arrowOf("threat", reply)] : arrowOf("better", step);
  }

  /** @param {Child[]} exits the buttons that leave this exercise @returns {Scene} */
  scene(exits) {
    const attempt = this.tried.length === 1 ? this.tried[0] : undefined;
    const isSolved = this.isSolved();
    const choices = this.tried.map((it) => button(parts(it.line[0]).san, () => this.play([it])));
    return {
      pieces: after(this.pieces, attempt?.line.slice(0, 1) ?? []),
      score: (attempt ?? this.tries()[0]).score,
      arrows: this.arrows(attempt),
      panel: [
        tag("h2", {}, "Find a better move than ", tag("span", { class: this.mark.kind }, this.label)),
        choices.length > 1
          ? tag("div", { class: "row" }, this.message, ...choices)
          : tag("p", { class: attempt ? (isSolved ? "better" : "blunder") : "" }, this.message),
        isSolved && tag("p", {}, `Why not ${parts(this.mistake).san}? ${this.mark.reason}`),
        tag("div", { class: "row" }, ...(isSolved ? [] : this.controls()), ...exits),
      ],
    };
  }
}

// "Find a better move": the reader tries one of their mistakes again.

class Drill {
  /** @param {Game} game @param {number} index of the move @param {Pieces} pieces @param {() => void} redraw */
  constructor(game, index, pieces, redraw) {
    const move = game.moves[index];
    this.mark = /** @type {Mark} */ (move.mark);
    this.index = index;
    this.pieces = pieces;
    this.redraw = redraw;
    this.label = moveLabel(game, index);
    /** @type {Attempt} */
    this.best = [this.mark.better, this.mark.bestScore, true];
    /** @type {Attempt} */
    this.played = [[move.step, ...this.mark.refutation], move.score, false];
    this.legal = [this.best, this.played, ...(this.mark.others ?? [])];
    /** @type {Attempt[]} The last try; several if a pawn has yet to choose its piece. */
    this.tried = [];
    this.selected = "";
    this.remark = "";
  }

  /** @param {Attempt[]} tried @param {string} remark */
  settle(tried, remark = "") {
    [this.tried, this.selected, this.remark] = [tried, "", remark];
    this.redraw();
  }

  /** @param {string} from @param {string} to */
  between(from, to) {
    const reaching = (/** @type {(step: Step) => boolean} */ ends) =>
      this.legal.filter(([[step]]) => parts(step).from === from && ends(step));
    // The king may also be put on its rook, which is the only clear way to castle in Chess960.
    const castles = reaching((step) => step.startsWith("O") && parts(step).changes.slice(3, 5) === to);
    return castles.length > 0 ? castles : reaching((step) => parts(step).to === to);
  }

  /** A click, or either end of a drag. @param {string} square */
  touch(square) {
    const found = this.between(this.selected, square);
    if (found.length > 0 && square !== this.selected) return this.settle(found);
    const canMove = this.legal.some(([[step]]) => parts(step).from === square);
    [this.tried, this.selected, this.remark] = [[], canMove ? square : "", ""];
    this.redraw();
  }

  /** @param {string} text in SAN or coordinates */
  type(text) {
    const bare = (/** @type {string} */ move) => move.replace(/[\s\-x+#=!?]/g, "").replaceAll("0", "O");
    const [typed, small] = [bare(text), bare(text).toLowerCase()];
    const named = (/** @type {(san: string) => boolean} */ fits) =>
      this.legal.filter(([[step]]) => fits(bare(parts(step).san)));
    const readings = [
      named((san) => san === typed),
      named((san) => san.toLowerCase() === small),
      this.between(small.slice(0, 2), small.slice(2, 4)),
    ];
    const found = readings.find((reading) => reading.length > 0) ?? [];
    this.settle(found, found.length > 0 ? "" : `“${text}” is not a legal move here.`);
  }

  /** The squares to light. */
  lit() {
    const moves = this.legal.map(([[step]]) => parts(step)).filter((move) => move.from === this.selected);
    return moves.flatMap((move) => [move.from, move.to]);
  }

  /** @param {Attempt} attempt */
  answer(attempt) {
    const [[step, reply], [score], isGood] = attempt;
    const [san, best] = [step, this.best[0][0]].map((it) => parts(it).san);
    if (attempt === this.played) return `No: ${san} is the move of the game.`;
    if (attempt === this.best) return `Right: ${san} is best.`;
    if (isGood) return `Right: ${san} is about as good as ${best}.`;
    const next = reply ? `after ${parts(reply).san} ` : "";
    return `No, not ${san}: ${next}the score is ${score}, and ${this.best[1][0]} was to be had.`;
  }

  /** @param {HTMLElement[]} exits the ways out of this drill @returns {Scene} */
  scene(exits) {
    const attempt = this.tried.length === 1 ? this.tried[0] : null;
    const isSolved = attempt?.[2];
    const field = tag("input", { id: "try", "aria-label": "Your move", placeholder: "Nf3", size: 7, autocomplete: "off" });
    const form = tag("form", {}, field, tag("button", { id: "submit" }, "Try"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.type(field.value);
    });
    const helps = [
      form,
      button("Hint", () => this.touch(parts(this.best[0][0]).from), { id: "hint" }),
      button("Solution", () => this.settle([this.best], `${parts(this.best[0][0]).san} is best.`)),
    ];
    const choices = this.tried.map((it) => button(parts(it[0][0]).san, () => this.settle([it])));
    const remark = this.remark || (attempt ? this.answer(attempt) : "Move a piece on the board, or type a move.");
    return {
      pieces: after(this.pieces, attempt?.[0].slice(0, 1) ?? []),
      score: (attempt ?? this.best)[1],
      arrows: attempt
        ? [[isSolved ? "better" : "played", attempt[0][0]], ["threat", isSolved ? undefined : attempt[0][1]]]
        : [["played", this.played[0][0]]],
      panel: [
        tag("h2", {}, "Find a better move than ", tag("span", { class: this.mark.kind }, this.label)),
        choices.length > 1
          ? tag("div", { class: "row" }, "Which one?", ...choices)
          : tag("p", { class: attempt ? (isSolved ? "better" : "blunder") : "" }, remark),
        isSolved && tag("p", {}, `Why not ${parts(this.played[0][0]).san}? ${this.mark.reason}`),
        tag("div", { class: "row" }, ...(isSolved ? [] : helps), ...exits),
      ],
    };
  }
}

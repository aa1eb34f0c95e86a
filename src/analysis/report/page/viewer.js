// One game: the board, and whatever follows it.

/** @typedef {"better" | "refutation"} LineName */

class Viewer {
  /** @param {Heading} heading @param {Game} game */
  constructor(heading, game) {
    this.heading = heading;
    this.game = game;
    /** The board before each move, and after the last. */
    this.boards = [changed(new Map(), game.start)];
    for (const move of game.moves) this.boards.push(after(this.boards[this.boards.length - 1], [move.step]));
    /** How many moves of the game have been made. */
    this.ply = 0;
    /** @type {{name: LineName, made: number} | null} A line of the last move's mark. */
    this.line = null;
    /** @type {Exercise | null} */
    this.exercise = null;
    /** The side at the bottom of the board. During an exercise it is the side to move, unless that is flipped. */
    this.bottom = /** @type {Side} */ (game.reader ?? 0);
    /** What `bottom` becomes again after the exercise. */
    this.usualBottom = this.bottom;

    this.boardArea = tag("div", { class: "stage" });
    this.nameplates = [tag("div", { class: "nameplate" }), tag("div", { class: "nameplate" })];
    this.panel = tag("section", { class: "panel", "aria-live": "polite" });
    this.cursor = shape("line", { class: "cursor", y2: "100%" });
    this.buttons = moveButtons(game, (ply) => this.go(ply));
    const moves = this.buttons.flatMap((it, index) => [it, " ", ...quotes(game.moves[index].notes)]);
    this.list = tag("div", { class: "moves" }, ...quotes(game.notes), ...moves, tag("b", {}, heading.result));
    for (const name of /** @type {const} */ (["pointerdown", "pointerup"])) {
      this.boardArea.addEventListener(name, (event) => this.point(event));
    }
    this.boardArea.addEventListener("pointermove", (event) => this.drag(event));
    this.boardArea.addEventListener("pointerleave", (event) => event.buttons && this.exercise?.selected && this.draw());
  }

  page() {
    const { heading, game } = this;
    const controls = [
      ["|◀", "Start", "Home"],
      ["◀", "Back", "ArrowLeft"],
      ["▶", "Forward", "ArrowRight"],
      ["▶|", "End", "End"],
      ["Flip", "Flip the board", "f"],
    ].map(([sign, name, key]) => button(sign, () => this.press(key), { "aria-label": name, title: `${name} (${key})` }));
    const practise = singleClickButton("Find a better move", () => this.press("p"), { class: "main", title: "Try your mistakes again (p)" });
    const row = tag("div", { class: "row" }, ...controls, this.nextMistake(0) >= 0 && practise);
    const graph = game.moves.length > 0 && drawGraph(game, this.cursor, (ply) => this.go(ply));
    const facts = [`Game ${heading.number}`, ...game.facts, heading.opening ?? []].flat();
    return tag(
      "article",
      {},
      tag("h1", {}, `${heading.players.join(" – ")} `, tag("span", { class: "result" }, heading.result)),
      tag("p", { class: "facts" }, facts.join(" · ")),
      ...game.damage.map((damage) => tag("p", { class: "blunder" }, damage)),
      tag(
        "div",
        { class: "desk" },
        tag("div", { class: "left" }, this.nameplates[0], this.boardArea, this.nameplates[1], row),
        tag("div", { class: "right" }, this.panel, graph, this.list),
      ),
      summaryTable(heading, game),
      tag("p", { class: "keys" }, "Keys: ← → moves, ↑ ↓ marks, b better line, r refutation, Esc back to the game, f flip, p find a better move."),
      printedMarks(game, this.boards),
    );
  }

  /** @param {number} index of a move */
  sideOf(index) {
    return /** @type {Side} */ ((this.game.firstPly + index) % 2);
  }

  /** The index of the reader's first mistake from `first` on, or -1. @param {number} first */
  nextMistake(first) {
    const { moves, reader } = this.game;
    const isReaders = (/** @type {number} */ index) => reader === null || reader === this.sideOf(index);
    return moves.findIndex((move, index) => index >= first && move.mark?.exercise.length && isReaders(index));
  }

  /** @param {number} ply */
  go(ply) {
    if (this.exercise) this.bottom = this.usualBottom;
    this.ply = Math.max(0, Math.min(ply, this.game.moves.length));
    this.line = null;
    this.exercise = null;
    this.draw();
  }

  /** @param {LineName} name @param {number} made */
  follow(name, made) {
    const length = this.game.moves[this.ply - 1]?.mark?.[name].length ?? 0;
    if (this.exercise) return;
    this.line = made > 0 && length > 0 ? { name, made: Math.min(made, length) } : null;
    this.draw();
  }

  /** @param {number} index */
  beginExercise(index) {
    if (index < 0) return;
    if (!this.exercise) this.usualBottom = this.bottom;
    this.ply = index;
    this.line = null;
    this.bottom = this.sideOf(index);
    this.exercise = new Exercise(this.game, index, this.boards[index], () => this.draw());
    this.draw();
  }

  /** Whether an exercise takes this key as the start of a typed move. @param {string} key */
  startsTyping(key) {
    const field = key.length === 1 && key !== " " && this.panel.querySelector("input");
    if (field) field.focus({ preventScroll: true });
    return Boolean(field);
  }

  /** Obeys a key, and returns whether it means something. @param {string} key */
  press(key) {
    const { line, ply } = this;
    const step = (/** @type {number} */ by) => (line ? this.follow(line.name, line.made + by) : this.go(ply + by));
    const marked = this.game.moves.flatMap((move, index) => (move.mark ? [index + 1] : []));
    const coming = this.nextMistake(this.exercise ? ply + 1 : ply - 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => this.go(marked.filter((it) => it < ply).pop() ?? ply),
      ArrowDown: () => this.go(marked.find((it) => it > ply) ?? ply),
      Home: () => this.go(0),
      End: () => this.go(Infinity),
      Escape: () => this.go(ply),
      b: () => this.follow("better", 1),
      r: () => this.follow("refutation", 1),
      p: () => this.beginExercise(coming >= 0 ? coming : this.nextMistake(0)),
      f: () => {
        this.bottom = this.bottom ? 0 : 1;
        this.draw();
      },
    };
    actions[key]?.();
    return key in actions;
  }

  /** @param {PointerEvent} event */
  point(event) {
    // The board is redrawn under a finger, so the event's own target may be gone.
    const square = document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-square");
    const selected = this.exercise?.selected;
    if (square && (event.type === "pointerdown" || (selected && selected !== square))) this.exercise?.touch(square);
    // A piece that was dragged a little goes back to the middle of its square.
    else if (selected) this.draw();
  }

  /** Lets the selected piece follow the pointer. @param {PointerEvent} event */
  drag(event) {
    const piece = this.boardArea.querySelector(`[data-piece="${this.exercise?.selected}"]`);
    const board = this.boardArea.querySelector(".board")?.getBoundingClientRect();
    if (!event.buttons || !piece || !board) return;
    const unitsPerPixel = (8 * SQUARE_SIZE) / board.width;
    piece.setAttribute("x", String((event.clientX - board.left) * unitsPerPixel - SQUARE_SIZE / 2));
    piece.setAttribute("y", String((event.clientY - board.top) * unitsPerPixel - SQUARE_SIZE / 2));
  }

  /** @param {Mark} mark @param {LineName} name */
  lineButtons(mark, name) {
    const first = this.game.firstPly + this.ply - (name === "better" ? 1 : 0);
    const buttons = lineLabels(mark[name], first).map((label, index) => {
      const isCurrent = this.line?.name === name && this.line.made === index + 1;
      const attributes = { id: `${name}-${index}`, "aria-current": String(isCurrent) };
      return button(label, () => this.follow(name, index + 1), attributes);
    });
    const title = name === "better" ? `Better (${mark.bestScore.text})` : "Refutation";
    const heading = tag("b", { class: name === "better" ? "better" : "threat" }, `${title} `);
    return buttons.length > 0 && tag("p", { class: "line" }, heading, ...buttons);
  }

  /** @returns {Scene} */
  scene() {
    const { game, ply, line, exercise } = this;
    if (exercise) {
      const next = this.nextMistake(ply + 1);
      const onward = next < 0 ? [] : [singleClickButton("Next mistake", () => this.beginExercise(next), { id: "onward" })];
      return exercise.scene([...onward, singleClickButton("Back to the game", () => this.go(ply + 1))]);
    }
    if (ply === 0) {
      const advice = tag("p", {}, "Step through the game with ← and →, or click a move or the graph.");
      return { pieces: this.boards[0], score: game.score, arrows: [], panel: [tag("h2", {}, "Start"), advice] };
    }
    const move = game.moves[ply - 1];
    const { mark, score } = move;
    const title = tag("span", { class: mark?.kind ?? "" }, moveLabel(game, ply - 1));
    const panel = [
      tag("h2", {}, title, " ", tag("small", {}, mark ? mark.verdict : score.text)),
      mark && tag("p", { class: "reason" }, mark.reason),
      mark?.advice && tag("p", { class: "facts" }, mark.advice),
      mark && this.lineButtons(mark, "refutation"),
      mark && this.lineButtons(mark, "better"),
      ...quotes(move.notes),
    ];
    if (!line || !mark) return { pieces: this.boards[ply], score, arrows: arrowsOf(move), panel };
    const isBetter = line.name === "better";
    const steps = mark[line.name].slice(0, line.made);
    return {
      pieces: after(this.boards[isBetter ? ply - 1 : ply], steps),
      score: isBetter ? mark.bestScore : score,
      arrows: [{ kind: isBetter ? "better" : "threat", step: steps[line.made - 1] }],
      panel,
    };
  }

  draw() {
    const { game, ply, bottom } = this;
    const { pieces, score, arrows, panel } = this.scene();
    const bar = tag(
      "div",
      { class: `bar${bottom ? " flipped" : ""}`, role: "img", "aria-label": `Evaluation ${score.text}` },
      tag("div", { style: `height: ${score.chances}%` }),
    );
    const board = drawBoard(pieces, bottom, arrows, this.exercise?.litSquares());
    filled(this.boardArea, { "data-exercise": String(this.exercise !== null) }, [bar, board]);
    [1 - bottom, bottom].forEach((side, place) => {
      const own = game.moves.slice(0, ply).filter((move, index) => move.clock && this.sideOf(index) === side);
      const name = tag("b", {}, this.heading.players[side]);
      const evaluation = place === 1 && tag("span", { class: "score" }, score.text);
      filled(this.nameplates[place], {}, [name, evaluation, tag("time", {}, own.pop()?.clock)]);
    });

    // The panel is built anew, and the keyboard's place in it must not be lost.
    const focused = this.panel.contains(document.activeElement) ? document.activeElement?.id : undefined;
    filled(this.panel, {}, panel);
    if (focused !== undefined) (document.getElementById(focused) ?? this.panel.querySelector("button"))?.focus({ preventScroll: true });

    const position = `${(100 * ply) / Math.max(1, game.moves.length)}%`;
    filled(this.cursor, { x1: position, x2: position }, []);
    this.buttons.forEach((it, index) => it.setAttribute("aria-current", String(index === ply - 1)));
    this.list.scrollTop = (this.buttons[ply - 1]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }
}

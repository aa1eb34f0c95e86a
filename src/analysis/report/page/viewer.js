// One game: the board, and whatever follows it.

/** @typedef {"better" | "refutation"} LineName */

class Viewer {
  /** @param {Heading} heading @param {Game} game */
  constructor(heading, game) {
    this.heading = heading;
    this.game = game;
    /** Before each move, and after the last. */
    this.boards = [changed(new Map(), game.start)];
    for (const move of game.moves) this.boards.push(after(this.boards[this.boards.length - 1], [move.step]));
    /** How many moves of the game have been made. */
    this.ply = 0;
    /** @type {{name: LineName, made: number} | null} A line of the last move's mark. */
    this.line = null;
    /** @type {Drill | null} */
    this.drill = null;
    /** @type {Side} */
    this.bottom = game.reader ?? 0;

    this.stage = tag("div", { class: "stage" });
    this.seats = [tag("div", { class: "seat" }), tag("div", { class: "seat" })];
    this.panel = tag("section", { class: "panel", "aria-live": "polite" });
    this.cursor = shape("line", { class: "cursor", y2: "100%" });
    this.buttons = moveButtons(game, (ply) => this.go(ply));
    const moves = this.buttons.flatMap((it, index) => [it, " ", ...quotes(game.moves[index].notes)]);
    this.list = tag("div", { class: "moves" }, ...quotes(game.notes), ...moves, tag("b", {}, heading.result));
    for (const name of /** @type {const} */ (["pointerdown", "pointerup"])) {
      this.stage.addEventListener(name, (event) => this.point(event));
    }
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
    const drill = button("Find a better move", () => this.press("p"), { class: "main", title: "Try your mistakes again (p)" });
    const row = tag("div", { class: "row" }, ...controls, this.nextMistake(0) >= 0 && drill);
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
        tag("div", { class: "left" }, this.seats[0], this.stage, this.seats[1], row),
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
    return moves.findIndex((move, index) => index >= first && move.mark?.others && isReaders(index));
  }

  /** @param {number} ply */
  go(ply) {
    [this.ply, this.line, this.drill] = [Math.max(0, Math.min(ply, this.game.moves.length)), null, null];
    this.draw();
  }

  /** @param {LineName} name @param {number} made */
  follow(name, made) {
    const length = this.game.moves[this.ply - 1]?.mark?.[name].length ?? 0;
    if (this.drill) return;
    this.line = made > 0 && length > 0 ? { name, made: Math.min(made, length) } : null;
    this.draw();
  }

  /** @param {number} index */
  beginDrill(index) {
    if (index < 0) return;
    [this.ply, this.line, this.bottom] = [index, null, this.sideOf(index)];
    this.drill = new Drill(this.game, index, this.boards[index], () => this.draw());
    this.draw();
  }

  /** Whether the key means something. @param {string} key */
  press(key) {
    const { line, ply } = this;
    const step = (/** @type {number} */ by) => (line ? this.follow(line.name, line.made + by) : this.go(ply + by));
    const marked = this.game.moves.flatMap((move, index) => (move.mark ? [index + 1] : []));
    const coming = this.nextMistake(this.drill ? ply + 1 : ply - 1);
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
      p: () => this.beginDrill(coming >= 0 ? coming : this.nextMistake(0)),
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
    const selected = this.drill?.selected;
    if (square && (event.type === "pointerdown" || (selected && selected !== square))) this.drill?.touch(square);
  }

  /** @param {Mark} mark @param {LineName} name */
  lineButtons(mark, name) {
    const first = this.game.firstPly + this.ply - (name === "better" ? 1 : 0);
    const buttons = lineLabels(mark[name], first).map((label, index) => {
      const isCurrent = this.line?.name === name && this.line.made === index + 1;
      const attributes = { id: `${name}-${index}`, "aria-current": String(isCurrent) };
      return button(label, () => this.follow(name, index + 1), attributes);
    });
    const title = name === "better" ? `Better (${mark.bestScore[0]})` : "Refutation";
    const heading = tag("b", { class: name === "better" ? "better" : "threat" }, `${title} `);
    return buttons.length > 0 && tag("p", { class: "line" }, heading, ...buttons);
  }

  /** @returns {Scene} */
  scene() {
    const { game, ply, line, drill } = this;
    if (drill) {
      const next = this.nextMistake(ply + 1);
      const onward = next < 0 ? [] : [button("Next mistake", () => this.beginDrill(next), { id: "onward" })];
      return drill.scene([...onward, button("Back to the game", () => this.go(ply + 1))]);
    }
    if (ply === 0) {
      const advice = tag("p", {}, "Step through the game with ← and →, or click a move or the graph.");
      return { pieces: this.boards[0], score: game.score, arrows: [], panel: [tag("h2", {}, "Start"), advice] };
    }
    const move = game.moves[ply - 1];
    const { mark, score } = move;
    const title = tag("span", { class: mark?.kind ?? "" }, moveLabel(game, ply - 1));
    const panel = [
      tag("h2", {}, title, " ", tag("small", {}, mark ? mark.verdict : score[0])),
      mark && tag("p", { class: "reason" }, mark.reason),
      mark && this.lineButtons(mark, "refutation"),
      mark && this.lineButtons(mark, "better"),
      ...quotes(move.notes),
    ];
    if (!line || !mark) return { pieces: this.boards[ply], score, arrows: arrowsOf(move), panel };
    const [isBetter, steps] = [line.name === "better", mark[line.name].slice(0, line.made)];
    return {
      pieces: after(this.boards[isBetter ? ply - 1 : ply], steps),
      score: isBetter ? mark.bestScore : score,
      arrows: [[isBetter ? "better" : "threat", steps[line.made - 1]]],
      panel,
    };
  }

  draw() {
    const { game, ply, bottom } = this;
    const { pieces, score, arrows, panel } = this.scene();
    const bar = tag(
      "div",
      { class: `bar${bottom ? " flipped" : ""}`, role: "img", "aria-label": `Evaluation ${score[0]}` },
      tag("div", { style: `height: ${score[1]}%` }),
    );
    const board = drawBoard(pieces, bottom, arrows, this.drill?.lit());
    filled(this.stage, { "data-drill": String(this.drill !== null) }, [bar, board]);
    [1 - bottom, bottom].forEach((side, seat) => {
      const own = game.moves.slice(0, ply).filter((move, index) => move.clock && this.sideOf(index) === side);
      const name = tag("b", {}, this.heading.players[side]);
      const evaluation = seat === 1 && tag("span", { class: "score" }, score[0]);
      filled(this.seats[seat], {}, [name, evaluation, tag("time", {}, own.pop()?.clock)]);
    });

    // The panel is built anew, and the keyboard's place in it must not be lost.
    const focused = this.panel.contains(document.activeElement) ? document.activeElement?.id : undefined;
    filled(this.panel, {}, panel);
    if (focused !== undefined) (document.getElementById(focused) ?? this.panel.querySelector("button"))?.focus();

    const place = `${(100 * ply) / Math.max(1, game.moves.length)}%`;
    filled(this.cursor, { x1: place, x2: place }, []);
    this.buttons.forEach((it, index) => it.setAttribute("aria-current", String(index === ply - 1)));
    this.list.scrollTop = (this.buttons[ply - 1]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }
}

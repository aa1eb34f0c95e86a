// One game: the board, and whatever follows it.

/** The sign, the name and the key of each button under the board. */
const CONTROLS = [
  ["|◀", "Start", "Home"],
  ["◀", "Back", "ArrowLeft"],
  ["▶", "Forward", "ArrowRight"],
  ["▶|", "End", "End"],
  ["◀?", "Previous mark", "ArrowUp"],
  ["?▶", "Next mark", "ArrowDown"],
  ["Flip", "Flip the board", "f"],
];

class Viewer {
  /** @param {Heading} heading @param {Game} game @param {Mistake[] | undefined} queue the exercises that the reader has chosen */
  constructor(heading, game, queue) {
    this.heading = heading;
    this.game = game;
    this.queue = queue;
    /** The board before each move, and after the last. */
    this.boards = [changed(new Map(), game.start)];
    for (const move of game.moves) this.boards.push(after(this.boards[this.boards.length - 1], [move.step]));
    /** @type {Place} */
    this.place = { ply: 0 };
    /** @type {Exercise | null} */
    this.exercise = null;
    /** Whether the board is turned from its usual side, which in an exercise is the side to move. */
    this.isFlipped = false;

    this.boardArea = tag("div", { class: "stage" });
    this.nameplates = [tag("div", { class: "nameplate" }), tag("div", { class: "nameplate" })];
    this.panel = tag("section", { class: "panel", "aria-live": "polite" });
    this.cursor = shape("line", { class: "cursor", y2: "100%" });
    this.list = new MoveList(game, this.boards[0], heading.result, (place) => this.visit(place));
    watchPointer(this.boardArea, () => this.exercise);
  }

  page() {
    const { heading, game } = this;
    const controls = CONTROLS.map(([sign, name, key]) => button(sign, () => this.press(key), { "aria-label": name, title: `${name} (${key})` }));
    const graph = game.moves.length > 0 && drawGraph(game, this.cursor, (ply) => this.go(ply));
    return tag(
      "article",
      {},
      ...gameHeader(heading, game),
      tag(
        "div",
        { class: "desk" },
        tag("div", { class: "left" }, this.nameplates[0], this.boardArea, this.nameplates[1], tag("div", { class: "controls" }, ...controls)),
        tag("div", { class: "right" }, this.panel, graph, this.list.element),
      ),
      game.moves.length > 0 && summaryTable(heading, game),
      tagList(game),
      tag("p", { class: "keys" }, "Keys: ← → moves, ↑ ↓ marks, b better line, r refutation, Esc back to the game, f flip, p find a better move."),
      printedMarks(game, this.boards),
    );
  }

  /** Shows what the address says. @param {number} ply */
  restore(ply) {
    this.isFlipped = setting("flip") !== "";
    const line = this.lineNamed(setting("line"), ply);
    if (setting("exercise") && this.game.moves[ply]?.mark?.exercise.length) this.beginExercise(ply);
    else if (line) this.follow(line, Number(setting("made")) || 1);
    else this.go(ply);
  }

  /** @param {number} index of a move */
  sideOf(index) {
    return /** @type {Side} */ ((this.game.firstPly + index) % 2);
  }

  /** The index of the reader's first mistake from `first` on, or -1. @param {number} first */
  nextMistake(first) {
    const { moves, reader } = this.game;
    const isWanted = (/** @type {number} */ index) =>
      this.queue?.some((it) => it.game === this.heading.number && it.index === index) ?? (reader === null || reader === this.sideOf(index));
    return moves.findIndex((move, index) => index >= first && move.mark?.exercise.length && isWanted(index));
  }

  /** A line of the move that reaches this `ply`. @param {string} name @param {number} ply @returns {Line | undefined} */
  lineNamed(name, ply) {
    if (name !== "better" && name !== "refutation") return this.list.lines.find((line) => line.name === name && line.ply === ply);
    const moves = (this.game.moves[ply - 1]?.mark?.[name] ?? []).map((step) => ({ step }));
    const made = name === "better" ? ply - 1 : ply;
    const line = { name, ply, start: this.boards[made], firstPly: this.game.firstPly + made, moves, origin: { ply } };
    return moves.length > 0 ? line : undefined;
  }

  /** @param {Place} place */
  visit(place) {
    this.place = place;
    this.exercise = null;
    this.draw();
  }

  /** @param {number} ply */
  go(ply) {
    this.visit({ ply: Math.max(0, Math.min(ply, this.game.moves.length)) });
  }

  /** @param {Line | undefined} line @param {number} made */
  follow(line, made) {
    if (line) this.visit(made > 0 ? { ply: line.ply, line, made: Math.min(Math.ceil(made), line.moves.length) } : line.origin);
  }

  /** @param {number} index */
  beginExercise(index) {
    if (index < 0) return;
    this.place = { ply: index };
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
    const { place } = this;
    const { ply } = place;
    const step = (/** @type {number} */ by) => (place.line ? this.follow(place.line, place.made + by) : this.go(ply + by));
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
      b: () => this.follow(this.lineNamed("better", ply), 1),
      r: () => this.follow(this.lineNamed("refutation", ply), 1),
      p: () => this.beginExercise(coming >= 0 ? coming : this.nextMistake(0)),
      f: () => {
        this.isFlipped = !this.isFlipped;
        this.draw();
      },
    };
    actions[key]?.();
    return key in actions;
  }

  /** @param {Mark} mark @param {"better" | "refutation"} name */
  lineButtons(mark, name) {
    const { place } = this;
    const line = this.lineNamed(name, place.ply);
    const buttons = line?.moves.map((move, index) => {
      const isCurrent = place.line !== undefined && place.line.name === name && place.made === index + 1;
      const attributes = { id: `${name}-${index}`, "aria-current": String(isCurrent) };
      return button(labelOf(move, line.firstPly + index, index === 0), () => this.follow(line, index + 1), attributes);
    });
    const title = name === "better" ? `Better (${mark.bestScore.text})` : "Refutation";
    return buttons && tag("p", { class: "line" }, tag("b", { class: name === "better" ? "better" : "threat" }, `${title} `), ...buttons);
  }

  /** The buttons that leave an exercise. @param {number} index of its mistake @returns {Child[]} */
  exits(index) {
    const next = this.nextMistake(index + 1);
    const done = this.queue?.findIndex((it) => it.game === this.heading.number && it.index === index) ?? -1;
    const inLaterGame = this.queue?.find((it) => it.game > this.heading.number);
    const goOn = () => (next < 0 && inLaterGame ? location.assign(exerciseAddress(inLaterGame)) : this.beginExercise(next));
    return [
      (next >= 0 || inLaterGame) && singleClickButton("Next mistake", goOn, { id: "onward" }),
      singleClickButton("Back to the game", () => this.go(index + 1)),
      done >= 0 && tag("small", {}, `${done + 1} of ${this.queue?.length}`),
    ];
  }

  /** A panel's heading, with the button that starts an exercise or leaves a line. @param {Child[]} title */
  panelHeading(...title) {
    const action = this.place.line
      ? singleClickButton("Back to the game", () => this.press("Escape"), { id: "leave" })
      : this.nextMistake(0) >= 0 &&
        singleClickButton("Find a better move", () => this.press("p"), { class: "main", title: "Try your mistakes again (p)" });
    return tag("header", {}, tag("h2", {}, ...title), action);
  }

  /** @param {Line} line a variation of the user's @param {number} made @returns {Scene} */
  variationScene(line, made) {
    const move = line.moves[made - 1];
    const title = labelOf(move, line.firstPly + made - 1);
    return {
      pieces: after(line.start, line.moves.slice(0, made).map((it) => it.step)),
      score: null,
      arrows: [...arrowOf("played", move.step), ...drawingsOf(move.notes)],
      panel: [this.panelHeading(title, " ", tag("small", {}, "variation")), ...comments(move.notes)],
    };
  }

  /** @returns {Scene} */
  scene() {
    const { game, place, exercise } = this;
    const { ply } = place;
    if (exercise) return exercise.scene(this.exits(ply));
    if (place.line?.name.startsWith("own")) return this.variationScene(place.line, place.made);
    if (ply === 0) {
      const advice = game.moves.length > 0 ? "Step through the game with the arrows, or choose a move." : "This game has no moves.";
      const panel = [this.panelHeading("Start"), tag("p", {}, advice), ...comments(game.notes)];
      return { pieces: this.boards[0], score: game.score, arrows: drawingsOf(game.notes), panel };
    }
    const move = game.moves[ply - 1];
    const { mark, score } = move;
    const title = tag("span", { class: mark?.kind ?? "" }, moveLabel(game, ply - 1));
    const panel = [
      this.panelHeading(title, " ", tag("small", {}, mark ? mark.verdict : score.text)),
      mark && tag("p", { class: "reason" }, mark.reason),
      mark && this.lineButtons(mark, "refutation"),
      mark && this.lineButtons(mark, "better"),
      mark?.advice && tag("p", { class: "facts" }, mark.advice),
      ...comments(move.notes),
    ];
    if (!place.line || !mark) return { pieces: this.boards[ply], score, arrows: [...arrowsOf(move), ...drawingsOf(move.notes)], panel };
    const isBetter = place.line.name === "better";
    const steps = place.line.moves.slice(0, place.made).map((it) => it.step);
    return {
      pieces: after(place.line.start, steps),
      score: isBetter ? mark.bestScore : score,
      arrows: arrowOf(isBetter ? "better" : "threat", steps[place.made - 1]),
      panel,
    };
  }

  /** @param {Side} bottom @param {Score | null} score */
  drawNameplates(bottom, score) {
    [1 - bottom, bottom].forEach((side, row) => {
      const own = this.game.moves.slice(0, this.place.ply).filter((move, index) => move.clock && this.sideOf(index) === side);
      const rating = this.heading.ratings[side];
      const name = tag("b", {}, isolated(this.heading.players[side]), rating && tag("small", {}, " ", isolated(rating)));
      const evaluation = row === 1 && tag("span", { class: "score" }, score?.text);
      filled(this.nameplates[row], {}, [name, evaluation, tag("time", {}, own.pop()?.clock)]);
    });
  }

  draw() {
    const { game, place, exercise } = this;
    const { pieces, score, arrows, panel } = this.scene();
    const usualBottom = exercise ? this.sideOf(place.ply) : (game.reader ?? 0);
    const bottom = usualBottom === Number(this.isFlipped) ? 0 : 1;
    const bar = tag("div", { class: score ? `bar${bottom ? " flipped" : ""}` : "" });
    if (score) filled(bar, { role: "img", "aria-label": `Evaluation ${score.text}` }, [tag("div", { style: `height: ${score.chances}%` })]);
    filled(this.boardArea, { "data-exercise": String(exercise !== null) }, [bar, drawBoard(pieces, bottom, arrows, exercise?.litSquares())]);
    this.drawNameplates(bottom, score);

    // The panel is built anew, and the keyboard's place in it must not be lost.
    const focused = this.panel.contains(document.activeElement) ? document.activeElement?.id : undefined;
    filled(this.panel, {}, panel);
    if (focused !== undefined) (document.getElementById(focused) ?? this.panel.querySelector("button"))?.focus({ preventScroll: true });

    const position = `${(100 * place.ply) / Math.max(1, game.moves.length)}%`;
    filled(this.cursor, { x1: position, x2: position }, []);
    this.list.show(place);
    const settings = { line: place.line?.name, made: place.line && place.made, exercise: exercise !== null, flip: this.isFlipped };
    remember(settings, gamePage(this.heading.number, place.ply));
  }
}

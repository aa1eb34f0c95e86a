// The parts of a game's page that do not change as the reader moves through it.

/** Such as `12... Nf6?`. @param {Game} game @param {number} index */
function moveLabel(game, index) {
  const move = game.moves[index];
  return `${moveNumber(game.firstPly + index)}\u00a0${parts(move.step).san}${move.sign ?? ""}`;
}

/** @param {Step[]} steps @param {number} firstPly */
function lineLabels(steps, firstPly) {
  return steps.map((step, index) => {
    const isNumbered = index === 0 || (firstPly + index) % 2 === 0;
    return (isNumbered ? `${moveNumber(firstPly + index)}\u00a0` : "") + parts(step).san;
  });
}

/** @param {Move} move @returns {Arrow[]} */
function arrowsOf(move) {
  return [
    { kind: "played", step: move.step },
    { kind: "better", step: move.mark?.better[0] },
    { kind: "threat", step: move.threat },
  ];
}

/** @param {string[] | undefined} notes */
function quotes(notes) {
  return (notes ?? []).map((note) => tag("q", {}, note));
}

/** A button for each move. @param {Game} game @param {(ply: number) => void} go */
function moveButtons(game, go) {
  return game.moves.map((move, index) => {
    const isBare = (game.firstPly + index) % 2 === 1 && index > 0;
    const label = isBare ? parts(move.step).san + (move.sign ?? "") : moveLabel(game, index);
    // The arrow keys reach every move, so Tab need not.
    return button(label, () => go(index + 1), { class: move.mark?.kind ?? "", tabindex: -1 });
  });
}

/**
 * Both axes run from 0 to 100, so the graph stretches to any width while its marks stay round.
 * @param {Game} game @param {SVGElement} cursor @param {(ply: number) => void} go
 */
function drawGraph(game, cursor, go) {
  const scores = [game.score, ...game.moves.map((move) => move.score)];
  const points = scores.map(({ chances }, ply) => [(100 * ply) / game.moves.length, 100 - chances]);
  const marks = game.moves.map(({ mark }, index) => {
    const [x, y] = points[index + 1];
    const title = shape("title", {}, moveLabel(game, index));
    return mark && shape("circle", { class: mark.kind, cx: `${x}%`, cy: `${y}%`, r: 5 }, title);
  });
  const graph = shape(
    "svg",
    { class: "graph", role: "img", "aria-label": "White's winning chances, move by move" },
    shape(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      shape("rect", { class: "black", width: 100, height: 100 }),
      shape("polygon", { class: "white", points: `0,100 ${points.join(" ")} 100,100` }),
    ),
    shape("line", { x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    ...marks,
  );
  graph.addEventListener("click", (event) => {
    const { left, width } = graph.getBoundingClientRect();
    go(Math.round(((event.clientX - left) / width) * game.moves.length));
  });
  return graph;
}

/** @param {Heading} heading @param {Game} game */
function summaryTable(heading, game) {
  /** @type {[Child, (figures: SideFigures) => string][]} */
  const rows = [
    [tag("b", {}, "Accuracy"), (it) => figure(it.accuracy, "%")],
    ["in the opening", (it) => figure(it.phase_accuracy.opening, "%")],
    ["in the middlegame", (it) => figure(it.phase_accuracy.middlegame, "%")],
    ["in the ending", (it) => figure(it.phase_accuracy.ending, "%")],
    ["Mean centipawn loss", (it) => figure(it.mean_centipawn_loss)],
    [tag("span", { class: "inaccuracy" }, "Inaccuracies"), (it) => figure(it.inaccuracies)],
    [tag("span", { class: "mistake" }, "Mistakes"), (it) => figure(it.mistakes)],
    [tag("span", { class: "blunder" }, "Blunders"), (it) => figure(it.blunders)],
  ];
  const cells = rows.map(([name, value]) => [name, ...game.summaries.map(value)]);
  return table(["", ...heading.players], cells);
}

/** Paper cannot be stepped through, so it gets every mark. @param {Game} game @param {Pieces[]} boards */
function printedMarks(game, boards) {
  const entries = game.moves.map((move, index) => {
    if (!move.mark) return null;
    const { kind, verdict, reason, better, exercise } = move.mark;
    const caption = tag(
      "figcaption",
      {},
      tag("b", { class: kind }, moveLabel(game, index)),
      ` ${verdict}. ${reason}`,
      better.length > 0 && ` Better: ${lineLabels(better, game.firstPly + index).join(" ")}`,
    );
    return tag("figure", {}, exercise.length > 0 && drawBoard(boards[index], game.reader ? 1 : 0, arrowsOf(move)), caption);
  });
  return tag("div", { class: "printed" }, ...entries);
}

// The parts of a game's page that do not change as the reader moves through it.

/** Such as `12... Nf6?`. @param {Game} game @param {number} index */
function moveLabel(game, index) {
  return labelOf(game.moves[index], game.firstPly + index);
}

/** @param {GameMove} move @returns {Arrow[]} */
function arrowsOf(move) {
  return [...arrowOf("played", move.step), ...arrowOf("better", move.mark?.better[0]), ...arrowOf("threat", move.threat)];
}

/** Both names with a dash between them. @param {Heading} heading */
function pairing({ players }) {
  return [isolated(players[0]), " – ", isolated(players[1])];
}

/** Such as `5+3` for the tag `300+3`. @param {string} value */
function timeControl(value) {
  const [, seconds, increment] = value.match(/^(\d+)(?:\+(\d+))?$/) ?? [];
  return Number(seconds) % 30 === 0 ? `${Number(seconds) / 60}+${increment ?? 0}` : `Time control ${value}`;
}

/** The title of a game, its main tags and its warnings. @param {Heading} heading @param {Game} game */
function gameHeader(heading, game) {
  const { Site, Round, TimeControl } = Object.fromEntries(game.tags);
  const round = Round && `Round ${Round}`;
  const facts = [heading.event, Site, heading.date, round, TimeControl && timeControl(TimeControl), heading.opening];
  return [
    tag("h1", {}, ...pairing(heading), " ", tag("span", { class: "result" }, heading.result)),
    tag("p", { class: "facts" }, `Game ${heading.number}`, ...facts.flatMap((fact) => (fact ? [" · ", isolated(fact)] : []))),
    ...game.warnings.map((warning) => tag("p", { class: "blunder" }, warning)),
  ];
}

/** @param {Game} game */
function tagList(game) {
  const rows = game.tags.map(([name, value]) => [name, isolated(value)]);
  return rows.length > 0 && tag("details", { class: "tags" }, tag("summary", {}, "All tags"), table(["Tag", "Value"], rows));
}

/**
 * Both axes run from 0 to 100, so the graph stretches to any width while its marks stay round.
 * @param {Game} game @param {SVGElement} cursor @param {(ply: number) => void} go
 */
function drawGraph(game, cursor, go) {
  const scores = [game.score, ...game.moves.map((move) => move.score)];
  const points = scores.map((score, ply) => [(100 * ply) / game.moves.length, 100 - (score?.chances ?? 50)]);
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
    [tag("b", {}, "Accuracy"), (it) => percent(it.accuracy)],
    ["in the opening", (it) => percent(it.phase_accuracy.opening)],
    ["in the middlegame", (it) => percent(it.phase_accuracy.middlegame)],
    ["in the ending", (it) => percent(it.phase_accuracy.ending)],
    ["Mean centipawn loss", (it) => it.mean_centipawn_loss?.toFixed(0) ?? "–"],
    [tag("span", { class: "inaccuracy" }, "Inaccuracies"), (it) => String(it.inaccuracies)],
    [tag("span", { class: "mistake" }, "Mistakes"), (it) => String(it.mistakes)],
    [tag("span", { class: "blunder" }, "Blunders"), (it) => String(it.blunders)],
  ];
  const cells = rows.map(([name, value]) => [name, ...game.summaries.map(value)]);
  return table(["", ...heading.players.map(isolated)], cells);
}

/** Paper cannot be stepped through, so it gets every mark. @param {Game} game @param {Pieces[]} boards */
function printedMarks(game, boards) {
  const entries = game.moves.map((move, index) => {
    if (!move.mark) return null;
    const { kind, verdict, reason, better } = move.mark;
    const caption = tag(
      "figcaption",
      {},
      tag("b", { class: kind }, moveLabel(game, index)),
      ` ${verdict}. ${reason}`,
      better.length > 0 && ` Better: ${better.map((step, made) => labelOf({ step }, game.firstPly + index + made, made === 0)).join(" ")}`,
    );
    return tag("figure", {}, ["mistake", "blunder"].includes(kind) && drawBoard(boards[index], game.reader ? 1 : 0, arrowsOf(move)), caption);
  });
  return tag("div", { class: "printed" }, ...entries);
}

// The games or moves behind a figure of the player's page. The address names the figure as its `set`.

/** @type {Player | null} */
const player = dataOf(document.getElementById("player"));
/** @type {Repertoires | undefined} They are read only when they are needed. */
let repertoires;

function trees() {
  repertoires ??= /** @type {Repertoires} */ (dataOf(document.getElementById("repertoires")));
  return repertoires;
}

/**
 * A figure is named by its kind and its place, as in `plan.0`, `table.2.0.1` or `games.1.4.0`.
 * @param {Player} summary @param {string} name
 * @returns {{title: string, members: Members} | undefined}
 */
function figureNamed(summary, name) {
  const [kind, ...numbers] = name.split(".");
  const [first, second, third] = numbers.map(Number);
  if (kind === "plan" || kind === "worst") {
    const weakness = kind === "plan" ? summary.plan[first] : summary.worstOpening;
    return weakness ? { title: weakness.subject, members: weakness.members } : undefined;
  }
  if (kind === "table") {
    const row = summary.tables[first]?.rows[second];
    const figure = row?.figures[third];
    return figure && { title: `${row.subject}: ${summary.tables[first].header[third + 1].toLowerCase()}`, members: figure.members };
  }
  const move = (kind === "games" || kind === "mistakes") && trees().trees[first]?.[second]?.[third];
  if (!move) return undefined;
  const members = kind === "games" ? { games: move.games } : { mistakes: move.mistakes };
  return { title: `${lineText([...pathsOf(first)[second], move])}, as ${SIDE_NAMES[first]}`, members };
}

/** @returns {Subset | undefined} */
function currentSubset() {
  const figure = player && figureNamed(player, setting("set"));
  if (!player || !figure) return undefined;
  const { title, members } = figure;
  if ("mistakes" in members) {
    const mistakes = members.mistakes.map((index) => player.mistakes[index]);
    return { title, games: new Set(mistakes.map((it) => it.game)), mistakes, isOfMoves: true };
  }
  const games = new Set(members.games.map((index) => player.games[index]));
  return { title, games, mistakes: player.mistakes.filter((it) => games.has(it.game)), isOfMoves: false };
}

/** The exercises of a `subset` within these games. @param {Subset} subset @param {Entry[]} found @param {string} phase */
function exercisesOf(subset, found, phase) {
  const numbers = new Set(found.map((entry) => entry.heading.number));
  return subset.mistakes.filter((it) => it.isExercise && numbers.has(it.game) && (!phase || it.phase === phase));
}

/** @param {Mistake} mistake @param {Settings} settings */
function exerciseAddress(mistake, settings = {}) {
  return filteredAddress(gamePage(mistake.game, mistake.index), { exercise: true, ...settings });
}

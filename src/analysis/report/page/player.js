// The player's page: what to work on, and the figures behind it.

/** @param {string} set @param {string} text */
function figureLink(set, text) {
  return link(addressOf("games", { set }), text);
}

/** @param {Table} figures @param {number} place among the tables */
function figureTable({ header, rows }, place) {
  const cells = rows.map((row, line) => [
    row.subject,
    ...row.figures.map(({ text, members }, column) =>
      Object.values(members)[0].length > 0 ? figureLink(`table.${place}.${line}.${column}`, text) : text,
    ),
  ]);
  return table(header, cells);
}

/** @param {Player} summary @returns {Child[]} */
function playerPage({ title, plan, worstOpening, tables }) {
  const advice = plan.map(({ subject, detail }, place) => tag("li", {}, figureLink(`plan.${place}`, subject), `: ${detail}.`));
  return [
    tag("h1", {}, title),
    advice.length > 0 && tag("section", { class: "plan" }, tag("h2", {}, "Work on these first"), tag("ol", {}, ...advice)),
    worstOpening && tag("p", {}, "Worst opening: ", figureLink("worst", worstOpening.subject), `, with ${worstOpening.detail}.`),
    tag("nav", {}, ...SIDE_NAMES.map((name, side) => link(addressOf("openings", { side }), `Openings as ${name}`))),
    tag("p", { class: "facts" }, "Each figure leads to its games or moves, and to exercises on them."),
    tag("div", { class: "tables" }, ...tables.map(figureTable)),
  ];
}

/** The links that start the exercises of a `subset`. @param {Subset} subset @param {Entry[]} found */
function practiceLinks(subset, found) {
  const all = exercisesOf(subset, found, "");
  const early = exercisesOf(subset, found, "opening");
  if (all.length === 0) return tag("p", { class: "facts" }, "No mistake here is large enough for an exercise.");
  const start = (/** @type {Mistake[]} */ [first], /** @type {string} */ phase, /** @type {string} */ text) =>
    tag("a", { class: "main", href: exerciseAddress(first, { phase }) }, text);
  return tag(
    "div",
    { class: "row" },
    start(all, "", `Practise ${counted(all.length, "mistake")}`),
    early.length > 0 && early.length < all.length && start(early, "opening", `Practise the ${early.length} in the opening`),
  );
}

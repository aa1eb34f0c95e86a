// The test in `declarations.rs` makes this file from the Rust types.

type Step = string;

type Score = { text: string,
/**
 * White's winning chances in percent.
 */
chances: number, };

type Heading = { number: number,
/**
 * White's name, and Black's.
 */
players: [string, string], ratings: [string | null, string | null], event: string | null, date: string | null, opening: string | null, result: string, accuracy: [number | null, number | null], isDamaged: boolean,
/**
 * Why nothing of the game could be read. Its data is then only its text.
 */
error: string | null,
/**
 * The words of the names and the event in plain ASCII, for the search.
 */
words: string, };

type ByPhase<T> = { opening: T, middlegame: T, ending: T, };

type SideFigures = { accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number, mean_centipawn_loss: number | null, phase_accuracy: ByPhase<number | null>, };

type Game = {
/**
 * The name and the value of each tag that says something.
 */
tags: Array<[string, string]>,
/**
 * What could not be read, and what disagrees.
 */
warnings: Array<string>,
/**
 * The side of `--player`: 0 for White and 1 for Black.
 */
reader: number | null,
/**
 * White's figures, and Black's.
 */
summaries: [SideFigures, SideFigures],
/**
 * The first position, in the form of a step's changes.
 */
start: string,
/**
 * How many half-moves came before the first one, by its move number.
 */
firstPly: number,
/**
 * The score before the first move. A game without moves has none.
 */
score: Score | null, notes: Notes | null, moves: Array<GameMove>, };

type GameMove = { step: Step, score: Score, sign?: string,
/**
 * The first move of the refutation.
 */
threat?: Step,
/**
 * The time left after the move.
 */
clock?: string, notes?: Notes, mark?: Mark, };

type Mark = {
/**
 * `inaccuracy`, `mistake`, `blunder`, or `only` for the only move.
 */
kind: string, verdict: string, reason: string,
/**
 * How many players of this rating would do better.
 */
advice: string | null, better: Array<Step>, bestScore: Score, refutation: Array<Step>,
/**
 * For each turn of the exercise, every legal move, with the best one first. It may be empty.
 */
exercise: Array<Array<Try>>, };

type Try = {
/**
 * The move and the reply to it. A right move that has more to show has its whole line.
 */
line: Array<Step>, score: Score,
/**
 * What is wrong with the move. A right one has none.
 */
objection?: string, };

type Notes = {
/**
 * Such as `⩲`. The move's first mark is not among them.
 */
signs: Array<string>,
/**
 * A colour's initial, and then an arrow's two squares or a single square, as in `Gc4f7`.
 */
drawings: Array<string>, remarks: Array<Remark>, };

type Remark = string | { notes: Notes | null, moves: Array<UserMove>, };

type UserMove = { step: Step, sign?: string, notes?: Notes, };

type Player = { title: string, plan: Array<Weakness>, worstOpening: Weakness | null, tables: Array<Table>,
/**
 * The number of each of the player's games.
 */
games: Array<number>, mistakes: Array<Mistake>, };

type Mistake = {
/**
 * The number of its game.
 */
game: number,
/**
 * The index of the move in the game.
 */
index: number, label: string, kind: string, phase: string, isExercise: boolean, };

type Weakness = { subject: string,
/**
 * How often it happened, and what it cost.
 */
detail: string, points: number, members: Members, };

type Table = {
/**
 * The name of the subjects, and then that of each figure.
 */
header: Array<string>, rows: Array<Row>, };

type Row = { subject: string, figures: Array<Figure>, };

type Figure = { text: string, members: Members, };

type Members = { "games": Array<number> } | { "mistakes": Array<number> };

type Repertoires = {
/**
 * The first position, in the form of a step's changes.
 */
start: string,
/**
 * The tree with White, and that with Black. Each is a list of positions with their moves.
 */
trees: [Array<Array<TreeMove>>, Array<Array<TreeMove>>], };

type TreeMove = { step: Step,
/**
 * Indices into the player's games.
 */
games: Array<number>,
/**
 * Indices into the player's mistakes.
 */
mistakes: Array<number>, score: string, opening: string | null, scoresBadly: boolean, isRepeatedMistake: boolean,
/**
 * The index of the position that it leads to.
 */
next: number | null, };

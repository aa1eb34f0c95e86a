// Made from `page_data.rs` by its test.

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
players: [string, string], opening: string | null, result: string,
/**
 * White's accuracy, and Black's.
 */
accuracy: [number | null, number | null], };

type DamagedHeading = { number: number, error: string, };

type ByPhase<T> = { opening: T, middlegame: T, ending: T, };

type SideFigures = { accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number, mean_centipawn_loss: number | null, phase_accuracy: ByPhase<number | null>, };

type Game = {
/**
 * The event, the site and the date, where they are known.
 */
facts: Array<string>, damage: Array<string>,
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
 * The score before the first move. A game without moves has that of a draw.
 */
score: Score, notes: Array<string>, moves: Array<GameMove>, };

type GameMove = { step: Step, score: Score, sign?: string,
/**
 * The first move of the refutation.
 */
threat?: Step,
/**
 * The time left after the move.
 */
clock?: string,
/**
 * The user's comments and variations.
 */
notes?: Array<string>, mark?: Mark, };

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

// What `script_data.rs` writes.

/** SAN, a space, and each changed square with its new piece or `-`: `Nf3 g1-f3N`. */
type Step = string;
/** The score as text, and White's winning chances in percent. */
type Score = [string, number];
/** 0 is White. */
type Side = 0 | 1;
/** From a square's name to the letter of its piece, as in FEN. */
type Pieces = Map<string, string>;

interface Heading {
  number: number;
  /** Only an unreadable game has this, and then nothing below. */
  error?: string;
  players: [string, string];
  opening: string | null;
  result: string;
  accuracy: [number | null, number | null];
}

interface Summary {
  accuracy: number | null;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  mean_centipawn_loss: number | null;
  phase_accuracy: Record<"opening" | "middlegame" | "ending", number | null>;
}

/** A legal move with the reply to it, its score, and whether it is about as good as the best. */
type Attempt = [Step[], Score, boolean];

interface Mark {
  kind: "inaccuracy" | "mistake" | "blunder" | "only";
  verdict: string;
  reason: string;
  better: Step[];
  bestScore: Score;
  refutation: Step[];
  /** The moves besides the played and the best one, where the reader may try them. */
  others: Attempt[] | null;
}

interface Move {
  step: Step;
  score: Score;
  sign?: string;
  threat?: Step;
  clock?: string;
  notes?: string[];
  mark?: Mark;
}

interface Game {
  facts: string[];
  damage: string[];
  reader: Side | null;
  summaries: [Summary, Summary];
  /** In the form of a step's changes. */
  start: string;
  /** Half-moves before the first one, by its move number. */
  firstPly: number;
  score: Score;
  notes: string[];
  moves: Move[];
}

/** An arrow's class, and the move that it shows. */
type Arrow = [string, Step | undefined];

/** What the board and the panel beside it show. */
interface Scene {
  pieces: Pieces;
  score: Score;
  arrows: Arrow[];
  panel: Child[];
}

type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number>;

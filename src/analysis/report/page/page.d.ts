// The script's own types. Those of the data are in `data.d.ts`.

/** 0 is White, and 1 is Black. */
type Side = 0 | 1;
/** From a square's name to the letter of its piece, as in FEN. */
type Pieces = Map<string, string>;

interface Arrow {
  /** Its class in the style sheet. */
  kind: string;
  from: string;
  /** An arrow to its own square is drawn as a ring. */
  to: string;
}

/** Moves that branch off the game: a mark's line, or a variation of the user's. */
interface Line {
  /** With the `ply`, it identifies the line in an address. */
  name: string;
  /** How many moves of the game have been made, with the one that the line belongs to. */
  ply: number;
  start: Pieces;
  /** How many half-moves came before its first move. */
  firstPly: number;
  moves: UserMove[];
  /** Where a step back from its first move leads. */
  origin: Place;
}

/** A position in the game, or after so many moves of a line. */
type Place = { ply: number; line?: undefined } | { ply: number; line: Line; made: number };

/** The games or moves behind a figure of the player's summary. */
interface Subset {
  title: string;
  games: Set<number>;
  mistakes: Mistake[];
  /** Whether the figure counts moves, and not games. */
  isOfMoves: boolean;
}

interface Entry {
  heading: Heading;
  /** The script element with the game's data. */
  block: Element;
}

/** What the board and the panel beside it show. */
interface Scene {
  pieces: Pieces;
  /** A position that was not searched has none. */
  score: Score | null;
  arrows: Arrow[];
  panel: Child[];
}

/** What may be put into an element. Whatever is falsy is left out. */
type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number>;
/** The settings of an address. Whatever is falsy is left out. */
type Settings = Record<string, string | number | boolean | undefined>;

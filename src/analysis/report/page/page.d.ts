// The script's own types. Those of the data are in `data.d.ts`.

/** 0 is White, and 1 is Black. */
type Side = 0 | 1;
/** From a square's name to the letter of its piece, as in FEN. */
type Pieces = Map<string, string>;

interface Arrow {
  /** Its class in the style sheet. */
  kind: "played" | "better" | "threat";
  step: Step | undefined;
}

/** What the board and the panel beside it show. */
interface Scene {
  pieces: Pieces;
  score: Score;
  arrows: Arrow[];
  panel: Child[];
}

/** What may be put into an element. Whatever is falsy is left out. */
type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number>;

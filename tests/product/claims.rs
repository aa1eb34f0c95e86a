//! Checks the claims of a reason on the board, from its words and the lines beside it.
//! It shares no code with the reasons themselves.

use rocada::internals::notation::looks_like_move;
use rocada::internals::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};
use serde_json::Value;

/// Moves that are played in turn, with the board before each and after the last.
struct Line {
    moves: Vec<Move>,
    boards: Vec<Position>,
}

impl Line {
    fn new<'a>(start: &Position, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut line = Self { moves: Vec::new(), boards: vec![start.clone()] };
        for name in names {
            let mv = line
                .end()
                .parse_move(name)
                .unwrap_or_else(|_| panic!("{name} in {}", line.end().fen()));
            line.boards.push(line.end().after(mv));
            line.moves.push(mv);
        }
        line
    }

    fn end(&self) -> &Position {
        self.boards.last().unwrap()
    }

    fn name(&self, ply: usize) -> String {
        self.boards[ply].san(self.moves[ply])
    }
}

/// A sentence, or the part of one that is about a threat, with the line that it speaks of.
struct Statement<'a> {
    words: Vec<&'a str>,
    line: Line,
    /// How many moves of the line the words have named by their end.
    plies: usize,
    /// The boards before and after the move that is criticised.
    before: &'a Position,
    after: &'a Position,
    played: Move,
}

fn kind(word: &str) -> Option<PieceKind> {
    let word = word.trim_end_matches("'s").trim_end_matches('s');
    PieceKind::ALL.into_iter().find(|kind| kind.to_string() == word)
}

fn square(word: &str) -> Square {
    Square::parse(word).unwrap()
}

fn points(kind: PieceKind) -> i32 {
    [1, 3, 3, 5, 9, 0][kind.index()]
}

fn lead(position: &Position, side: Color) -> i32 {
    let sign = |color| if color == side { 1 } else { -1 };
    position.placements().map(|(piece, _)| sign(piece.color()) * points(piece.kind())).sum()
}

fn reach(position: &Position, from: Square) -> Bitboard {
    let piece = position.piece_at(from).unwrap();
    attacks::of(piece.color(), piece.kind(), from, position.occupied())
}

fn is_mate(position: &Position) -> bool {
    position.in_check() && !position.has_legal_move()
}

fn with_move(position: &Position, side: Color) -> Position {
    if position.side_to_move() == side { position.clone() } else { position.after_null_move() }
}

fn can_win_piece(position: &Position, target: Square) -> bool {
    let position = with_move(position, !position.piece_at(target).unwrap().color());
    position.legal_moves().iter().any(|&mv| mv.to() == target && position.see_at_least(mv, 50))
}

fn has_safe_move(position: &Position, from: Square) -> bool {
    let position = with_move(position, position.piece_at(from).unwrap().color());
    position.legal_moves().iter().any(|&mv| mv.from() == from && position.see_at_least(mv, -50))
}

/// Whether a slider attacks `front`, and would attack `back` without it.
fn is_lined_up(position: &Position, front: Square, back: Square) -> bool {
    let attacker = !position.piece_at(front).unwrap().color();
    let through = position.attackers(attacker, back, position.occupied() ^ front.bit());
    through.into_iter().any(|slider| attacks::between(slider, back).has(front))
}

/// Whether an enemy pawn stands ahead of `square`, on a file at one of these distances.
fn has_pawn_ahead(position: &Position, square: Square, distances: &[u8]) -> bool {
    let owner = position.piece_at(square).unwrap().color();
    position.pieces(!owner, PieceKind::Pawn).into_iter().any(|pawn| {
        distances.contains(&pawn.file().abs_diff(square.file()))
            && pawn.relative_to(owner).rank() > square.relative_to(owner).rank()
    })
}

/// What words such as `the exchange and two pawns for a knight` come to. `it` is the last piece named.
fn claimed_points(words: &[&str], it: Option<PieceKind>) -> i32 {
    let mut total = 0;
    let mut sign = 1;
    let mut count = 1;
    for &word in words.iter().take_while(|word| !["after", "within", "later"].contains(word)) {
        match word {
            "for" => sign = -1,
            "a" | "the" => count = 1,
            "two" => count = 2,
            "three" => count = 3,
            "and" => {}
            "exchange" => total += 2,
            // It was a pawn.
            "new" => total -= 1,
            "it" => total += points(it.unwrap()),
            _ => match kind(word) {
                Some(kind) => total += sign * count * points(kind),
                None => count = word.parse().unwrap(),
            },
        }
    }
    total
}

impl Statement<'_> {
    /// The kind of the claim that starts at this word, and whether it is true.
    fn claim_at(&self, at: usize) -> Option<(&'static str, bool)> {
        let Self { line, before, after, played, .. } = self;
        let start = &line.boards[0];
        let side = start.side_to_move();
        let mover = before.side_to_move();
        // The board after the last move that is named before this word.
        let later_move = self.words[..at].windows(2).find(|pair| pair[0] == "later");
        let ply = match later_move {
            Some(pair) => (2..line.moves.len())
                .step_by(2)
                .find(|&ply| line.name(ply) == pair[1])
                .map_or(0, |it| it + 1),
            None => named_moves(&self.words[..at]).len().min(self.plies),
        };
        let now = &line.boards[ply];
        let landing = || line.boards[ply - 1].landing_square(line.moves[ply - 1]);
        let hits = |name| reach(now, landing()).has(square(name));
        let own_checks =
            || (1..line.boards.len()).step_by(2).filter(|&it| line.boards[it].in_check()).count();
        let count = |position: &Position, color, kind| position.pieces(color, kind).len();
        Some(match self.words[at..] {
            [name, "on", place, ..] if kind(name).is_some() && place != "the" => {
                let stands = |board: &Position| {
                    board.piece_at(square(place)).map(|it| it.kind()) == kind(name)
                };
                ("piece", [*before, start, now].into_iter().any(stands))
            }
            ["undefended", ..] => {
                ("undefended", !line.boards[1].is_attacked_by(!side, line.moves[0].to()))
            }
            ["under", "attack", ..] | ["weakly", "defended", ..] => {
                ("attacked", can_win_piece(start, line.moves[0].to()))
            }
            ["wins", "the", "pawn", "race", ..] | ["gets", "a", "pawn", "through", ..] => {
                let first = line.moves.iter().position(|mv| mv.promotion().is_some());
                ("race", first.is_some_and(|ply| ply % 2 == 0))
            }
            ["gains", "time", ..] => ("tempo", line.moves[1].from() == square(self.words[at + 7])),
            ["wins" | "gains", ref prize @ ..] => {
                let claim =
                    claimed_points(prize, self.words[..at].iter().rev().find_map(|it| kind(it)));
                // The line may be shown further than to its gain, and a threat only as far as it is named.
                let is_shown = !prize.contains(&"within") || line.moves.len() > self.plies;
                let is_won = |end| {
                    [*before, start].iter().any(|base| lead(end, side) - lead(base, side) == claim)
                };
                let is_threat = start.fen() != before.fen() && start.fen() != after.fen();
                (
                    "material",
                    claim > 0
                        && (line.boards[self.plies..].iter().any(is_won) || is_threat || !is_shown),
                )
            }
            ["evens", ..] => {
                let end = lead(&line.boards[self.plies], side);
                ("material", [*before, start].iter().any(|base| lead(base, side) == end))
            }
            ["mates", "in", moves, ..] if line.moves.len() > 1 => (
                "mate",
                is_mate(line.end()) && line.moves.len() + 1 == 2 * moves.parse::<usize>().unwrap(),
            ),
            ["checkmate", ..] => ("mate", is_mate(now)),
            ["stalemate", ..] if self.words[at - 1] == "is" => {
                ("stalemate", !now.in_check() && !now.has_legal_move())
            }
            ["perpetual", ..] | ["checks", ..] => ("checks", own_checks() >= 2),
            ["forks", _, _, _, one, _, _, _, _, other, ..] => ("fork", hits(one) && hits(other)),
            ["skewers" | "pins", _, _, _, front, _, _, _, _, back, ..]
            | ["pin", "of", _, _, _, front, _, _, _, _, back, ..]
            | [front, "pinned", _, _, _, _, back, ..] => {
                ("line", is_lined_up(now, square(front), square(back)))
            }
            ["uncovers", _, _, _, _, _, _, target, ..] => {
                let mut attackers = now.attackers(side, square(target), now.occupied()).into_iter();
                (
                    "discovery",
                    attackers.any(|it| {
                        attacks::between(it, square(target)).has(line.moves[ply - 1].from())
                    }),
                )
            }
            ["traps", _, _, _, target, ..]
            | [target, "trapped", ..]
            | [target, "is", "shut", ..] => ("trap", !has_safe_move(now, square(target))),
            ["trap", _, _, _, target, "with", name, ..] => (
                "trap",
                !has_safe_move(Line::new(&now.after_null_move(), [name]).end(), square(target)),
            ),
            ["retreat", "to", place, ..] => ("retreat", played.to() == square(place)),
            ["guarded", "the", _, "on", place, ..] | ["guarded", place, ..] => {
                let guards = |board, from| reach(board, from).has(square(place));
                ("guard", guards(before, played.from()) && !guards(after, played.to()))
            }
            ["removes", _, _, _, _, _, _, target, ..] => {
                ("defender", reach(start, line.moves[0].to()).has(square(target)))
            }
            ["overloads", _, _, _, guard, _, _, _, _, _, _, target, ..] => {
                let duties = reach(start, square(guard));
                // Of a threat, only the first move is shown.
                let is_drawn_away = line.moves.get(1).is_none_or(|mv| mv.from() == square(guard));
                let guards_both = duties.has(square(target)) && duties.has(line.moves[0].to());
                ("defender", guards_both && is_drawn_away)
            }
            ["ignores", ..] => ("threat", before.after_null_move().is_legal(line.moves[0])),
            ["attacks" | "attacking", "the", _, "on", target, ..] => {
                ("attack", hits(target) && can_win_piece(now, square(target)))
            }
            ["takes", "the", _, "on", target, ..] => {
                ("capture or outpost", line.moves[0].to() == square(target))
            }
            ["protects" | "shields", _, _, _, target, ..] => {
                ("defence", !can_win_piece(now, square(target)))
            }
            ["to", "safety", ..] => ("defence", !can_win_piece(now, landing())),
            ["prevents", name, ..] => {
                let reply = after.parse_move(name).ok();
                ("defence", reply.is_none_or(|mv| !now.is_legal(mv) || !now.see_at_least(mv, 0)))
            }
            ["passed", "pawn", "on" | "to", place, ..] => {
                ("passed pawn", !has_pawn_ahead(now, square(place), &[0, 1]))
            }
            [place, "has", "an", "outpost", ..] | ["outpost", "on", place, ..] => {
                ("outpost", !has_pawn_ahead(now, square(place), &[1]))
            }
            ["no", "longer", "castle", ..] => {
                let can_castle =
                    |board: &Position| (board.castling_rooks() & board.of_color(mover)).any();
                ("castling", can_castle(before) && !can_castle(now))
            }
            ["drives", "the", "king", "out", "to", place, ..]
            | ["drives", "the", "king", "to", place, ..] => (
                "king",
                line.boards[1].in_check()
                    && line.boards.iter().any(|it| it.king(!side) == square(place)),
            ),
            ["into", "the", "attack", _, _, _, _, place, ..] => (
                "king",
                (reach(now, landing()) & (attacks::king(square(place)) | square(place).bit()))
                    .any(),
            ),
            ["sends", "a", "pawn", _, _, _, _, place, ..] => {
                ("king", landing().file().abs_diff(square(place).file()) <= 2)
            }
            ["has", "a", "pawn", "there", ..] => {
                let pawns = now.pieces(mover, PieceKind::Pawn);
                ("centre", ["d4", "e4", "d5", "e5"].iter().all(|it| !pawns.has(square(it))))
            }
            ["to", "expose", ..] => ("king", lead(&line.boards[2], side) < lead(start, side)),
            ["its", "shelter", ..] => {
                let near = |board: &Position| {
                    board
                        .pieces(mover, PieceKind::Pawn)
                        .into_iter()
                        .filter(|it| it.distance(now.king(mover)) <= 2)
                        .count()
                };
                (
                    "king",
                    near(now) <= near(before)
                        && now.pieces(mover, PieceKind::Pawn)
                            != before.pieces(mover, PieceKind::Pawn),
                )
            }
            ["queens", "are", "off", ..] => (
                "queens",
                now.of_kind(PieceKind::Queen).is_empty()
                    && before.of_kind(PieceKind::Queen).has_several(),
            ),
            ["trades", "queens", ..] => {
                ("queens", line.boards.iter().any(|it| it.of_kind(PieceKind::Queen).is_empty()))
            }
            ["doubled", _, _, _, file, ..] => {
                let on_file = |board: &Position| {
                    board
                        .pieces(mover, PieceKind::Pawn)
                        .into_iter()
                        .filter(|it| file.starts_with(it.file_letter()))
                        .count()
                };
                ("doubled pawns", on_file(now) >= 2)
            }
            ["pair", ..] => (
                "bishops",
                count(now, mover, PieceKind::Bishop) < count(before, mover, PieceKind::Bishop),
            ),
            ["kings", "and", "pawns", ..] => {
                ("pawn ending", Color::ALL.iter().all(|&it| !now.has_non_pawn_pieces(it)))
            }
            ["opposition", ..] => {
                ("opposition", attacks::between(now.king(side), now.king(!side)).len() == 1)
            }
            ["strikes", _, _, _, _, target, ..] => ("pawn break", hits(target)),
            ["open", file, ..] => (
                "open file",
                now.of_kind(PieceKind::Pawn)
                    .into_iter()
                    .all(|it| !file.starts_with(it.file_letter())),
            ),
            ["seventh", ..] => ("seventh rank", landing().relative_to(side).rank() == 6),
            ["develops", ..] => ("development", line.moves[0].from().relative_to(side).rank() == 0),
            ["space", ..] | ["towards", ..] => {
                ("centre", landing().steps_from_centre() < line.moves[0].from().steps_from_centre())
            }
            ["out", "of", "the", "centre", ..] => ("castling", line.moves[0].is_castling()),
            ["queen", "comes", "out", ..] => {
                ("early queen", before.moved_piece(*played).kind() == PieceKind::Queen)
            }
            ["again", ..] => ("second move", played.from().relative_to(mover).rank() > 0),
            _ => return None,
        })
    }
}

/// The moves that the words name from the start of their line on. A square after words such as
/// `on` is no move, and a move after words such as `later` stands elsewhere.
fn named_moves<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let is_named = |&at: &usize| {
        let previous = if at == 0 { "" } else { words[at - 1] };
        let is_target = previous == "to" && words.get(at.wrapping_sub(6)) == Some(&"leaves");
        let is_elsewhere =
            ["on", "to", "guarded", "later", "by", "prevents", "with"].contains(&previous);
        let goes_on = previous == "on" && at >= 2 && words[at - 2] == "go";
        looks_like_move(words[at]) && (!is_elsewhere || is_target || goes_on)
    };
    (0..words.len()).filter(is_named).map(|at| words[at]).collect()
}

/// The kind of each claim of a `sentence` on a criticised move, and whether the claim is true.
pub fn checked_claims(review: &Value, sentence: &str) -> Vec<(&'static str, bool)> {
    let before = &Position::from_fen(review["fen"].as_str().unwrap()).unwrap();
    let played = before.parse_move(review["san"].as_str().unwrap()).unwrap();
    let after = &before.after(played);
    let is_about_best =
        ["misses", "was better", "gives up the checks"].iter().any(|it| sentence.contains(it));
    let (start, field) = if is_about_best { (before, "best_line") } else { (after, "refutation") };
    let line = Line::new(start, review[field].as_array().unwrap().iter().flat_map(Value::as_str));

    let mut words: Vec<_> =
        sentence.split(' ').map(|it| it.trim_end_matches([',', ':', '.'])).collect();
    let threat_start = words.windows(2).position(|pair| pair[0] == "threatens" && pair[1] != "to");
    let threat_words = threat_start.map(|at| words.split_off(at));
    let named = named_moves(&words);
    let shown: Vec<_> = (0..line.moves.len()).map(|ply| line.name(ply)).collect();
    if named.len() > shown.len() || named != shown[..named.len()] {
        return vec![("moves of the line", false)];
    }

    let mut statements = Vec::new();
    if let Some(words) = threat_words.filter(|words| !words.contains(&"later")) {
        let line = Line::new(&line.boards[1].after_null_move(), named_moves(&words));
        statements.push(Statement { words, plies: line.moves.len(), line, before, after, played });
    }
    statements.push(Statement { words, line, plies: named.len(), before, after, played });
    let claims_of = |statement: &Statement| -> Vec<_> {
        (0..statement.words.len()).filter_map(|at| statement.claim_at(at)).collect()
    };
    statements.iter().flat_map(claims_of).collect()
}

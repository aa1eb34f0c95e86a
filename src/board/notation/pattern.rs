//! Parses the text of a move into patterns, which are then matched against a position's moves. It
//! takes forms such as `e2e4`, `Nf3`, `nf3`, `Ng1-f3`, `♘f3`, `0-0` and `e8=Q`.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use super::letters::{self, PieceLetters};
use crate::board::square::{parse_file, parse_rank};
use crate::board::{Bitboard, CastlingSide, Move, PieceKind, Position, Square, castling_targets};

/// What the text of a move says about it. Any number of a position's moves may match.
#[derive(Clone, Copy)]
pub(super) enum MovePattern {
    Castle(CastlingSide),
    Piece(PieceMove),
}

/// A move that is written with its target square.
#[derive(Clone, Copy)]
pub(super) struct PieceMove {
    /// `None` for bare coordinates, which move whatever stands there.
    pub kind: Option<PieceKind>,
    /// The squares that the text allows as the origin.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<PieceKind>,
}

/// The text of a move without its decoration and its signs for capture and promotion.
pub(super) struct NormalisedMove<'a>(Cow<'a, str>);

impl<'a> NormalisedMove<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_decoration = |sign: char| {
            matches!(sign, '+' | '#' | '!' | '?' | '.' | '†' | '‡') || sign.is_whitespace()
        };
        let text = text.trim_end_matches(is_decoration);
        let text = text.strip_suffix("e.p").or(text.strip_suffix("ep")).unwrap_or(text);
        let is_kept = |sign: &char| {
            !matches!(sign, 'x' | 'X' | '-' | ':' | '=' | '(' | ')' | '/' | ' ' | '+')
        };
        if text.chars().all(|sign| sign.is_ascii() && is_kept(&sign)) {
            return Self(text.into());
        }
        Self(text.chars().map(letters::normalise_char).filter(is_kept).collect())
    }

    /// What the text may mean, likeliest first: `bxc3` is a pawn's move, or else a bishop's.
    pub fn patterns(&self, letters: &PieceLetters) -> ArrayVec<MovePattern, 2> {
        let text = &*self.0;
        if text.chars().all(|letter| matches!(letter, 'O' | '0' | 'o')) {
            let side = match text.len() {
                2 => Some(CastlingSide::King),
                3 => Some(CastlingSide::Queen),
                _ => None,
            };
            return side.map(MovePattern::Castle).into_iter().collect();
        }
        let (body, ending) = self.split();
        let promotion = read_promotion(ending, letters);
        if promotion.is_none() && !ending.is_empty() {
            return ArrayVec::new();
        }
        let pawn = || body.strip_prefix(['P', 'p']).filter(|_| *letters == PieceLetters::ENGLISH);
        let piece = letters.strip(body).or_else(|| Some((PieceKind::Pawn, pawn()?)));
        let as_piece = piece.and_then(|(kind, squares)| PieceMove::read(Some(kind), squares));
        let as_squares = PieceMove::read(None, body).filter(|_| starts_with_file(body));
        let moves = as_squares.into_iter().chain(as_piece);
        moves.map(|mv| MovePattern::Piece(PieceMove { promotion, ..mv })).collect()
    }

    /// Splits the text after its last digit, which leaves any promotion in the second part.
    fn split(&self) -> (&str, &str) {
        let last_digit = self.0.rfind(|sign: char| sign.is_ascii_digit());
        self.0.split_at(last_digit.map_or(0, |at| at + 1))
    }

    /// If the text would be a move but for a capital that is not among `letters`, returns that
    /// capital.
    pub fn foreign_letter(&self, letters: &PieceLetters) -> Option<char> {
        let (body, ending) = self.split();
        let is_foreign =
            |text: &str| text.starts_with(char::is_uppercase) && letters.strip(text).is_none();
        let squares = body.trim_start_matches(|letter: char| !letter.is_ascii());
        let squares = if squares == body { body.get(1..)? } else { squares };
        if ending.is_empty() && is_foreign(body) {
            PieceMove::read(Some(PieceKind::Knight), squares).and(body.chars().next())
        } else if ending.chars().count() == 1 && is_foreign(ending) && body.ends_with(['1', '8']) {
            PieceMove::read(None, body).and(ending.chars().next())
        } else {
            None
        }
    }

    /// `Pf3` is a pawn's move in English, but a knight's in Dutch.
    pub fn as_dutch_knight(&self) -> Option<MovePattern> {
        PieceMove::read(Some(PieceKind::Knight), self.0.strip_prefix('P')?).map(MovePattern::Piece)
    }
}

/// The piece that `text`, which follows the target square, names for a promotion.
fn read_promotion(text: &str, letters: &PieceLetters) -> Option<PieceKind> {
    let read = |letters: &PieceLetters| {
        let (kind, rest) = letters.strip(text)?;
        rest.is_empty().then_some(kind)
    };
    // Coordinates name the new piece in lower-case English letters, whatever the language.
    let english = read(&PieceLetters::ENGLISH).filter(|_| text.starts_with(char::is_lowercase));
    // If the two languages disagree, a piece that a pawn can become is preferred.
    read(letters)
        .into_iter()
        .chain(english)
        .min_by_key(|kind| !PieceKind::PROMOTIONS.contains(kind))
}

/// Whether the first letter is a file. A capital is taken for a piece of some language, unless
/// the text is only squares in capitals, as `E2E4` is.
fn starts_with_file(body: &str) -> bool {
    let is_square = |pair: &[u8]| matches!(pair, [b'A'..=b'H', b'1'..=b'8']);
    body.starts_with(char::is_lowercase) || body.as_bytes().chunks(2).all(is_square)
}

/// Whether `text` has the shape of a move, in any language.
pub fn looks_like_move(text: &str) -> bool {
    let normalised = NormalisedMove::new(text);
    let english = &PieceLetters::ENGLISH;
    !normalised.patterns(english).is_empty() || normalised.foreign_letter(english).is_some()
}

impl PieceMove {
    /// Reads `[file][rank]square`.
    fn read(kind: Option<PieceKind>, text: &str) -> Option<Self> {
        let [origin @ .., file, rank] = text.as_bytes() else { return None };
        let to = Square::new(parse_file(*file)?, parse_rank(*rank)?);
        let origins = match *origin {
            [] if kind.is_none() => Bitboard::file(to.file()),
            [] => Bitboard::FULL,
            [rank] if rank.is_ascii_digit() && kind.is_some() => Bitboard::rank(parse_rank(rank)?),
            // A pawn's file is named only when it leaves it, so `ff4` is no pawn's move.
            [file] if kind.is_none() && parse_file(file)? == to.file() => return None,
            [file] => Bitboard::file(parse_file(file)?),
            [file, rank] => Square::new(parse_file(file)?, parse_rank(rank)?).bit(),
            _ => return None,
        };
        let kind = kind.or(origins.has_several().then_some(PieceKind::Pawn));
        Some(Self { kind, origins, to, promotion: None })
    }

    /// Whether this is `castling` in coordinates. There the king takes its rook, or moves more than
    /// one square.
    fn castles(self, castling: Move) -> bool {
        let (king_target, _) = castling_targets(castling);
        let is_long_king_move = self.to == king_target && castling.from().distance(self.to) > 1;
        !self.origins.has_several() && (self.to == castling.to() || is_long_king_move)
    }
}

impl Position {
    /// Those of the `moves` that match the `pattern`.
    pub(super) fn matching_moves(&self, pattern: MovePattern, moves: &[Move]) -> Vec<Move> {
        moves.iter().copied().filter(|&mv| self.fits(pattern, mv)).collect()
    }

    /// The one legal move that matches the `pattern`, if that is an ordinary move or capture.
    /// It is found without generating all moves, which is most of the work of reading a game.
    pub(super) fn only_plain_match(&self, pattern: MovePattern) -> Option<Move> {
        let MovePattern::Piece(PieceMove { kind, origins, to, .. }) = pattern else { return None };
        let us = self.side_to_move();
        let pieces = kind.map_or(self.of_color(us), |kind| self.pieces(us, kind)) & origins;
        // The same squares may also mean castling, or a capture en passant.
        let may_be_special = (pieces.has(self.king(us)) && to.rank() == us.relative_rank(0))
            || Some(to) == self.en_passant;
        let moves = pieces.into_iter().map(|from| Move::new(from, to));
        let mut matches = moves.filter(|&mv| self.is_legal(mv) && self.fits(pattern, mv));
        matches.next().filter(|_| !may_be_special && matches.next().is_none())
    }

    fn fits(&self, pattern: MovePattern, mv: Move) -> bool {
        match pattern {
            MovePattern::Castle(side) => mv.is_castling() && CastlingSide::of(mv) == side,
            MovePattern::Piece(piece_move) => {
                piece_move.origins.has(mv.from())
                    && piece_move.kind.is_none_or(|kind| self.moved_piece(mv).kind() == kind)
                    && piece_move.promotion.is_none_or(|kind| mv.promotion() == Some(kind))
                    && if mv.is_castling() {
                        piece_move.castles(mv)
                    } else {
                        mv.to() == piece_move.to
                    }
            }
        }
    }
}

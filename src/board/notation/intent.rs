//! What the text of a move asks for: `e2e4`, `Nf3`, `nf3`, `Ng1-f3`, `♘f3`, `0-0`, `e8=Q`.

use super::letters::{self, PieceLetters};
use crate::board::square::{parse_file, parse_rank};
use crate::board::{Bitboard, CastlingSide, Move, PieceKind, Position, Square, castling_targets};

#[derive(Clone, Copy)]
pub(super) enum Intent {
    Castle(CastlingSide),
    Go(Travel),
}

#[derive(Clone, Copy)]
pub(super) struct Travel {
    /// `None` for bare coordinates, which move whatever stands there.
    pub kind: Option<PieceKind>,
    /// The squares that the text allows as the origin.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<PieceKind>,
}

/// The text of a move without its decoration and its signs for capture and promotion.
pub(super) struct Spelling(String);

impl Spelling {
    pub fn new(text: &str) -> Self {
        let is_decoration = |sign: char| "+#!?.†‡".contains(sign) || sign.is_whitespace();
        let text = text.trim_end_matches(is_decoration);
        let text = text.strip_suffix("e.p").or(text.strip_suffix("ep")).unwrap_or(text);
        Self(
            text.chars().map(letters::plain).filter(|&sign| !"xX-:=()/ +".contains(sign)).collect(),
        )
    }

    /// What it may mean, likeliest first: `bxc3` is a pawn's move, or failing that a bishop's.
    pub fn intents(&self, letters: &PieceLetters) -> Vec<Intent> {
        let text = self.0.as_str();
        if text.chars().all(|letter| "O0o".contains(letter)) {
            return match text.len() {
                2 => vec![Intent::Castle(CastlingSide::King)],
                3 => vec![Intent::Castle(CastlingSide::Queen)],
                _ => Vec::new(),
            };
        }
        let (body, ending) = self.split();
        // Coordinates name the new piece in small English letters, whatever the language.
        let is_small = ending.starts_with(char::is_lowercase);
        let promotion = [Some(letters), is_small.then_some(&PieceLetters::ENGLISH)]
            .into_iter()
            .filter_map(|letters| letters?.strip(ending).filter(|(_, rest)| rest.is_empty()))
            .map(|(kind, _)| kind)
            .min_by_key(|kind| !PieceKind::PROMOTIONS.contains(kind));
        if promotion.is_none() && !ending.is_empty() {
            return Vec::new();
        }
        let pawn = || body.strip_prefix(['P', 'p']).filter(|_| *letters == PieceLetters::ENGLISH);
        let piece = letters.strip(body).or_else(|| Some((PieceKind::Pawn, pawn()?)));
        let as_piece = piece.and_then(|(kind, squares)| Travel::read(Some(kind), squares));
        let as_squares = Travel::read(None, body).filter(|_| starts_with_file(body));
        let travels = as_squares.into_iter().chain(as_piece);
        travels.map(|travel| Intent::Go(Travel { promotion, ..travel })).collect()
    }

    /// The part up to the last rank, and what follows it.
    fn split(&self) -> (&str, &str) {
        self.0.split_at(self.0.rfind(|sign: char| sign.is_ascii_digit()).map_or(0, |at| at + 1))
    }

    /// The capital, if this would be a move in a language that had it among its `letters`.
    pub fn foreign_letter(&self, letters: &PieceLetters) -> Option<char> {
        let (body, ending) = self.split();
        let is_foreign =
            |text: &str| text.starts_with(char::is_uppercase) && letters.strip(text).is_none();
        let squares = body.trim_start_matches(|letter: char| !letter.is_ascii());
        let squares = if squares == body { body.get(1..)? } else { squares };
        if ending.is_empty() && is_foreign(body) {
            Travel::read(Some(PieceKind::Knight), squares).and(body.chars().next())
        } else if ending.chars().count() == 1 && is_foreign(ending) && body.ends_with(['1', '8']) {
            Travel::read(None, body).and(ending.chars().next())
        } else {
            None
        }
    }

    /// `Pf3` is a pawn's move in English, but a knight's in Dutch.
    pub fn as_dutch_knight(&self) -> Option<Intent> {
        Travel::read(Some(PieceKind::Knight), self.0.strip_prefix('P')?).map(Intent::Go)
    }
}

/// A capital is a piece in some language, unless whole squares are in capitals, as in `E2E4`.
fn starts_with_file(body: &str) -> bool {
    let is_square = |pair: &[u8]| matches!(pair, [b'A'..=b'H', b'1'..=b'8']);
    body.starts_with(char::is_lowercase) || body.as_bytes().chunks(2).all(is_square)
}

/// Whether `text` has the shape of a move, in any language.
pub fn looks_like_move(text: &str) -> bool {
    let (spelling, english) = (Spelling::new(text), &PieceLetters::ENGLISH);
    !spelling.intents(english).is_empty() || spelling.foreign_letter(english).is_some()
}

impl Travel {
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

    /// Coordinates castle by taking the rook, or by moving the king further than it can step.
    fn castles(self, castling: Move) -> bool {
        let leaps = castling.from().distance(self.to) > 1;
        !self.origins.has_several()
            && (self.to == castling.to() || (leaps && self.to == castling_targets(castling).0))
    }
}

impl Position {
    pub(super) fn fitting(&self, intent: Intent, moves: &[Move]) -> Vec<Move> {
        let fits = |mv: &Move| match intent {
            Intent::Castle(wing) => mv.is_castling() && CastlingSide::of(*mv) == wing,
            Intent::Go(travel) => {
                travel.origins.has(mv.from())
                    && travel.kind.is_none_or(|kind| self.moved_piece(*mv).kind() == kind)
                    && travel.promotion.is_none_or(|kind| mv.promotion() == Some(kind))
                    && if mv.is_castling() { travel.castles(*mv) } else { mv.to() == travel.to }
            }
        };
        moves.iter().copied().filter(fits).collect()
    }
}

//! Reading moves as people and programs write them: `e2e4`, `Nf3`, `nf3`, `Ng1-f3`, `0-0`, `e8=Q`.

use super::MoveError;
use crate::board::square::{parse_file, parse_rank};
use crate::board::{Bitboard, Kind, Move, Position, Square, Wing, castling_targets};

/// What the text of a move asks for.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Castle(Wing),
    Step(Step),
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// `None` for bare coordinates, which move whatever stands there.
    pub kind: Option<Kind>,
    /// The squares that the text allows as the origin.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<Kind>,
}

impl Position {
    /// Reads a legal move in coordinates or SAN.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_move_among(text, &self.legal_moves())
    }

    /// Reads one of the `allowed` moves.
    pub fn parse_move_among(&self, text: &str, allowed: &[Move]) -> Result<Move, MoveError> {
        let mut refusal = None;
        for request in readings(text) {
            match self.resolve(request, allowed) {
                Ok(mv) => return Ok(mv),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.unwrap_or(MoveError::Unreadable))
    }

    fn resolve(&self, request: Request, allowed: &[Move]) -> Result<Move, MoveError> {
        let fitting = self.fitting(request, allowed);
        match *fitting {
            [] => Err(self.why_refused(request)),
            [mv] => Ok(mv),
            [first, ..] if fitting.iter().all(|mv| mv.from() == first.from()) => {
                Err(MoveError::PromotionMissing)
            }
            _ => Err(MoveError::Ambiguous(
                fitting.iter().map(|&mv| self.san_among(mv, allowed)).collect(),
            )),
        }
    }

    pub(super) fn fitting(&self, request: Request, moves: &[Move]) -> Vec<Move> {
        let fits = |mv: &Move| match request {
            Request::Castle(wing) => mv.is_castling() && Wing::of(*mv) == wing,
            Request::Step(step) => {
                step.origins.has(mv.from())
                    && step.kind.is_none_or(|kind| self.mover(*mv).kind() == kind)
                    && step.promotion.is_none_or(|kind| mv.promotion() == Some(kind))
                    && if mv.is_castling() { step.castles(*mv) } else { mv.to() == step.to }
            }
        };
        moves.iter().copied().filter(fits).collect()
    }
}

impl Step {
    /// Coordinates castle by taking the rook, or by moving the king further than it can step.
    fn castles(self, castling: Move) -> bool {
        let leaps = castling.from().distance(self.to) > 1;
        !self.origins.several()
            && (self.to == castling.to() || (leaps && self.to == castling_targets(castling).0))
    }
}

/// What `text` may mean, likeliest first: `bxc3` is a pawn's move, or failing that a bishop's.
fn readings(text: &str) -> Vec<Request> {
    let is_decoration = |letter: char| "+#!?".contains(letter) || letter.is_whitespace();
    let text = text.trim_end_matches(is_decoration);
    let text = text.strip_suffix("e.p.").or(text.strip_suffix("ep")).unwrap_or(text);
    let is_filler = |letter: &u8| b"xX-:=()/ +".contains(letter);
    let letters: Vec<u8> = text.bytes().filter(|letter| !is_filler(letter)).collect();
    if letters.iter().all(|letter| b"O0o".contains(letter)) {
        return match letters.len() {
            2 => vec![Request::Castle(Wing::King)],
            3 => vec![Request::Castle(Wing::Queen)],
            _ => Vec::new(),
        };
    }
    let (&first, rest) = letters.split_first().expect("empty text was handled as castling");
    let as_piece = Kind::from_letter(first.into()).and_then(|kind| read_step(Some(kind), rest));
    // A capital B is a bishop, unless all is in capitals, as in `B2B4`.
    let is_bishop = first == b'B' && rest.iter().any(u8::is_ascii_lowercase);
    let as_file = read_step(None, &letters).filter(|_| !is_bishop);
    as_file.into_iter().chain(as_piece).map(Request::Step).collect()
}

/// Reads `[file][rank]square[promotion]`.
fn read_step(kind: Option<Kind>, letters: &[u8]) -> Option<Step> {
    let (letters, promotion) = match letters {
        [rest @ .., last] if !last.is_ascii_digit() => {
            (rest, Some(Kind::from_letter((*last).into())?))
        }
        _ => (letters, None),
    };
    let [origin @ .., file, rank] = letters else { return None };
    let to = Square::new(parse_file(*file)?, parse_rank(*rank)?);
    let origins = match *origin {
        [] if kind.is_none() => Bitboard::file(to.file()),
        [] => Bitboard::FULL,
        [rank] if rank.is_ascii_digit() && kind.is_some() => Bitboard::rank(parse_rank(rank)?),
        [file] => Bitboard::file(parse_file(file)?),
        [file, rank] => Square::new(parse_file(file)?, parse_rank(rank)?).bit(),
        _ => return None,
    };
    Some(Step { kind: kind.or(origins.several().then_some(Kind::Pawn)), origins, to, promotion })
}

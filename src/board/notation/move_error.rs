//! Why a move cannot be played.

use thiserror::Error;

use super::letters::PieceLetters;
use super::pattern::{MovePattern, PieceMove};
use crate::board::{Bitboard, CastlingSide, PieceKind, Position, Square};

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum MoveError {
    #[error("that is not a move")]
    Unreadable,
    #[error("{letter} is not one of the piece letters {known}")]
    ForeignLetter { letter: char, known: PieceLetters },
    #[error("no piece there: {0} is empty")]
    NoPiece(Square),
    #[error("you have no such {0}")]
    NoSuchPiece(PieceKind),
    #[error("not your piece: the one on {0} is your opponent's")]
    NotYourPiece(Square),
    #[error("your own piece stands there, on {0}")]
    OwnPiece(Square),
    #[error("the path is blocked")]
    PathBlocked,
    #[error("that piece does not move so: {}", how_it_moves(*.0))]
    CannotMoveSo(PieceKind),
    #[error("your king would be in check")]
    KingInCheck,
    #[error("ambiguous: it could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
    #[error("the pawn needs a piece to promote to")]
    PromotionMissing,
    #[error("only a pawn on the last rank promotes, to a queen, rook, bishop or knight")]
    BadPromotion,
    #[error("you no longer have the right to castle on that side")]
    NoCastlingRight,
    #[error("your king would be in check: it cannot castle out of, through or into check")]
    CastlingThroughCheck,
}

impl MoveError {
    /// A hint to append to the message, in the commands that have a flag which would help.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::ForeignLetter { .. } => "; name the language with --piece-letters",
            _ => "",
        }
    }
}

fn how_it_moves(kind: PieceKind) -> &'static str {
    match kind {
        PieceKind::Pawn => "a pawn steps forward, and captures diagonally",
        PieceKind::Knight => "a knight leaps two squares one way and one the other",
        PieceKind::Bishop => "a bishop keeps to its diagonals",
        PieceKind::Rook => "a rook keeps to its rank and file",
        PieceKind::Queen => "a queen keeps to its rank, file and diagonals",
        PieceKind::King => "a king takes one step",
    }
}

impl Position {
    /// Explains why no allowed move matches the `pattern`.
    pub(super) fn why_illegal(&self, pattern: MovePattern) -> MoveError {
        let pseudo_legal = self.pseudo_legal_moves();
        match (self.matching_moves(pattern, &pseudo_legal).first(), pattern) {
            (Some(mv), _) if mv.is_castling() => MoveError::CastlingThroughCheck,
            (Some(_), _) => MoveError::KingInCheck,
            (None, MovePattern::Castle(side)) => self.why_no_castling(side),
            (None, MovePattern::Piece(piece_move)) => {
                let unpromoted = MovePattern::Piece(PieceMove { promotion: None, ..piece_move });
                if self.matching_moves(unpromoted, &pseudo_legal).is_empty() {
                    self.why_out_of_reach(piece_move)
                } else {
                    MoveError::BadPromotion
                }
            }
        }
    }

    fn why_no_castling(&self, side: CastlingSide) -> MoveError {
        match self.castling_rook(self.side_to_move, side) {
            Some(_) => MoveError::PathBlocked,
            None => MoveError::NoCastlingRight,
        }
    }

    fn why_out_of_reach(&self, piece_move: PieceMove) -> MoveError {
        let us = self.side_to_move;
        let named = piece_move.origins.lowest().filter(|_| !piece_move.origins.has_several());
        let kind = match named.map(|from| (from, self.piece_at(from))) {
            Some((from, None)) => return MoveError::NoPiece(from),
            Some((from, Some(piece))) if piece.color() != us => {
                return MoveError::NotYourPiece(from);
            }
            Some((_, Some(piece))) => piece_move.kind.unwrap_or(piece.kind()),
            None => piece_move.kind.unwrap_or(PieceKind::Pawn),
        };
        let movers = self.pieces(us, kind) & piece_move.origins;
        let home = Square::new(4, us.relative_rank(0));
        let reaches_unblocked =
            |from| self.targets_of(kind, from, Bitboard::EMPTY).has(piece_move.to);
        if movers.is_empty() {
            MoveError::NoSuchPiece(kind)
        } else if kind == PieceKind::King
            && named == Some(home)
            && [home.with_file(2), home.with_file(6)].contains(&piece_move.to)
        {
            let side = if piece_move.to > home { CastlingSide::King } else { CastlingSide::Queen };
            self.why_no_castling(side)
        } else if self.of_color(us).has(piece_move.to) {
            MoveError::OwnPiece(piece_move.to)
        } else if movers.into_iter().any(reaches_unblocked) {
            MoveError::PathBlocked
        } else if kind == PieceKind::Pawn
            && self.double_step_square() == Some(piece_move.to)
            && (self.pawns_attacking(piece_move.to) & movers).any()
        {
            // En passant is only withheld from such a pawn if it would expose the king.
            MoveError::KingInCheck
        } else {
            MoveError::CannotMoveSo(kind)
        }
    }
}

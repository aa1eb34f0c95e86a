//! Why a move cannot be played.

use thiserror::Error;

use super::intent::{Intent, Travel};
use super::letters::PieceLetters;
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
    /// What to add to the message, for someone who ran a command that has the remedy.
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
    /// Explains an intent that no allowed move fits.
    pub(super) fn why_refused(&self, intent: Intent) -> MoveError {
        let pseudo_legal = self.pseudo_legal_moves();
        match (self.fitting(intent, &pseudo_legal).first(), intent) {
            (Some(mv), _) if mv.is_castling() => MoveError::CastlingThroughCheck,
            (Some(_), _) => MoveError::KingInCheck,
            (None, Intent::Castle(wing)) => self.why_no_castling(wing),
            (None, Intent::Go(travel)) => {
                let unpromoted = Intent::Go(Travel { promotion: None, ..travel });
                if self.fitting(unpromoted, &pseudo_legal).is_empty() {
                    self.why_out_of_reach(travel)
                } else {
                    MoveError::BadPromotion
                }
            }
        }
    }

    fn why_no_castling(&self, wing: CastlingSide) -> MoveError {
        match self.castling_rook(self.side_to_move, wing) {
            Some(_) => MoveError::PathBlocked,
            None => MoveError::NoCastlingRight,
        }
    }

    fn why_out_of_reach(&self, travel: Travel) -> MoveError {
        let us = self.side_to_move;
        let named = travel.origins.lowest().filter(|_| !travel.origins.has_several());
        let kind = match named.map(|from| (from, self.piece_at(from))) {
            Some((from, None)) => return MoveError::NoPiece(from),
            Some((from, Some(piece))) if piece.color() != us => {
                return MoveError::NotYourPiece(from);
            }
            Some((_, Some(piece))) => travel.kind.unwrap_or(piece.kind()),
            None => travel.kind.unwrap_or(PieceKind::Pawn),
        };
        let movers = self.pieces(us, kind) & travel.origins;
        let home = Square::new(4, us.relative_rank(0));
        let reaches_unblocked = |from| self.reach(kind, from, Bitboard::EMPTY).has(travel.to);
        if movers.is_empty() {
            MoveError::NoSuchPiece(kind)
        } else if kind == PieceKind::King
            && named == Some(home)
            && [home.with_file(2), home.with_file(6)].contains(&travel.to)
        {
            self.why_no_castling(if travel.to > home {
                CastlingSide::King
            } else {
                CastlingSide::Queen
            })
        } else if self.of_color(us).has(travel.to) {
            MoveError::OwnPiece(travel.to)
        } else if movers.into_iter().any(reaches_unblocked) {
            MoveError::PathBlocked
        } else if kind == PieceKind::Pawn
            && self.double_step_square() == Some(travel.to)
            && (self.pawns_attacking(travel.to) & movers).any()
        {
            MoveError::KingInCheck
        } else {
            MoveError::CannotMoveSo(kind)
        }
    }
}

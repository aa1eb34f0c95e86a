//! Why a move cannot be played.

use thiserror::Error;

use super::read_move::{Request, Step};
use crate::board::{Bitboard, Kind, Position, Square, Wing};

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum MoveError {
    #[error("that is not a move")]
    Unreadable,
    #[error("no piece there: {0} is empty")]
    NoPiece(Square),
    #[error("you have no such {0}")]
    NoSuchPiece(Kind),
    #[error("not your piece: the one on {0} is your opponent's")]
    NotYourPiece(Square),
    #[error("your own piece stands there, on {0}")]
    OwnPiece(Square),
    #[error("the path is blocked")]
    PathBlocked,
    #[error("that piece does not move so: {}", how_it_moves(*.0))]
    CannotMoveSo(Kind),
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

fn how_it_moves(kind: Kind) -> &'static str {
    match kind {
        Kind::Pawn => "a pawn steps forward, and captures diagonally",
        Kind::Knight => "a knight leaps two squares one way and one the other",
        Kind::Bishop => "a bishop keeps to its diagonals",
        Kind::Rook => "a rook keeps to its rank and file",
        Kind::Queen => "a queen keeps to its rank, file and diagonals",
        Kind::King => "a king takes one step",
    }
}

impl Position {
    /// Explains a request that no allowed move fits.
    pub(super) fn why_refused(&self, request: Request) -> MoveError {
        let pseudo_legal = self.pseudo_legal_moves();
        match (self.fitting(request, &pseudo_legal).first(), request) {
            (Some(mv), _) if mv.is_castling() => MoveError::CastlingThroughCheck,
            (Some(_), _) => MoveError::KingInCheck,
            (None, Request::Castle(wing)) => self.why_no_castling(wing),
            (None, Request::Step(step)) => {
                let unpromoted = Request::Step(Step { promotion: None, ..step });
                if self.fitting(unpromoted, &pseudo_legal).is_empty() {
                    self.why_out_of_reach(step)
                } else {
                    MoveError::BadPromotion
                }
            }
        }
    }

    fn why_no_castling(&self, wing: Wing) -> MoveError {
        match self.castling_rook(self.side_to_move, wing) {
            Some(_) => MoveError::PathBlocked,
            None => MoveError::NoCastlingRight,
        }
    }

    fn why_out_of_reach(&self, step: Step) -> MoveError {
        let us = self.side_to_move;
        let named = step.origins.lowest().filter(|_| !step.origins.several());
        let kind = match named.map(|from| (from, self.piece_at(from))) {
            Some((from, None)) => return MoveError::NoPiece(from),
            Some((from, Some(piece))) if piece.color() != us => {
                return MoveError::NotYourPiece(from);
            }
            Some((_, Some(piece))) => step.kind.unwrap_or(piece.kind()),
            None => step.kind.unwrap_or(Kind::Pawn),
        };
        let movers = self.pieces(us, kind) & step.origins;
        let home = Square::new(4, us.relative_rank(0));
        let reaches_unblocked = |from| self.reach(kind, from, Bitboard::EMPTY).has(step.to);
        if movers.is_empty() {
            MoveError::NoSuchPiece(kind)
        } else if kind == Kind::King
            && named == Some(home)
            && [home.with_file(2), home.with_file(6)].contains(&step.to)
        {
            self.why_no_castling(if step.to > home { Wing::King } else { Wing::Queen })
        } else if self.of_color(us).has(step.to) {
            MoveError::OwnPiece(step.to)
        } else if movers.into_iter().any(reaches_unblocked) {
            MoveError::PathBlocked
        } else {
            MoveError::CannotMoveSo(kind)
        }
    }
}

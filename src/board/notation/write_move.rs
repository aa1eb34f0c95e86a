//! Writing moves as coordinates and in Standard Algebraic Notation.

use crate::board::{CastlingSide, Color, Move, PieceKind, Position, Variant, castling_targets};

impl Move {
    /// Castling is `e1g1` in standard chess, and "king takes rook" in Chess960.
    pub fn coordinates(self, variant: Variant) -> String {
        if self.is_castling() && variant == Variant::Standard {
            let (king_target, _) = castling_targets(self);
            Self::new(self.from(), king_target).to_string()
        } else {
            self.to_string()
        }
    }
}

impl Position {
    /// The legal move `mv` in SAN.
    pub fn san(&self, mv: Move) -> String {
        let next = self.after(mv);
        let mut text = self.san_among(mv, &self.legal_moves());
        if next.in_check() {
            text.push(if next.has_legal_move() { '+' } else { '#' });
        }
        text
    }

    /// SAN without a check sign, precise enough to tell `mv` from the other `allowed` moves.
    pub fn san_among(&self, mv: Move, allowed: &[Move]) -> String {
        if mv.is_castling() {
            return CastlingSide::of(mv).notation().to_owned();
        }
        let mover = self.moved_piece(mv);
        let from = mv.from();
        let captures = self.captured(mv).is_some();
        let mut text = String::new();
        if mover.kind() == PieceKind::Pawn {
            if captures {
                text.push(from.file_letter());
            }
        } else {
            let rivals = || {
                let others = allowed.iter().filter(|rival| rival.to() == mv.to());
                others
                    .map(|rival| rival.from())
                    .filter(|&square| square != from && self.piece_at(square) == Some(mover))
            };
            let shares_file = rivals().any(|square| square.file() == from.file());
            let shares_rank = rivals().any(|square| square.rank() == from.rank());
            let needs_file = if shares_file { shares_rank } else { rivals().next().is_some() };
            text.push(mover.kind().letter());
            if needs_file {
                text.push(from.file_letter());
            }
            if shares_file {
                text.push(from.rank_digit());
            }
        }
        if captures {
            text.push('x');
        }
        text += &mv.to().to_string();
        if let Some(kind) = mv.promotion() {
            text.extend(['=', kind.letter()]);
        }
        text
    }

    /// What stands before a move in a score sheet: `12.` for White and `12...` for Black.
    pub fn move_label(&self) -> String {
        let dots = if self.side_to_move == Color::White { "." } else { "..." };
        format!("{}{dots}", self.move_number)
    }
}

//! The rules for a single move: where a piece reaches, and whether its king stays safe.

use super::{Bitboard, Move, MoveList, PieceKind, Position, Square, attacks};

impl Position {
    /// Whether the generator would produce `mv`, which may be any bit pattern.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.is_pseudo_legal(mv) && self.keeps_king_safe(mv)
    }

    /// The moves that would be legal if a king could stand in check.
    pub fn pseudo_legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        for from in self.of_color(self.side_to_move) {
            for to in Bitboard::FULL {
                let promotions = PieceKind::PROMOTIONS.map(|kind| Move::promoting(from, to, kind));
                let others = [Move::new, Move::castling, Move::en_passant].map(|new| new(from, to));
                let candidates = others.into_iter().chain(promotions);
                moves.extend(candidates.filter(|&mv| self.is_pseudo_legal(mv)));
            }
        }
        moves
    }

    fn is_pseudo_legal(&self, mv: Move) -> bool {
        let us = self.side_to_move;
        let from = mv.from();
        let to = mv.to();
        let Some(kind) = self.piece_at(from).filter(|p| p.color() == us).map(|p| p.kind()) else {
            return false;
        };
        if mv.is_castling() {
            let has_right = (self.castling_rooks & self.of_color(us)).has(to);
            return kind == PieceKind::King && has_right && self.castling_path_is_clear(mv);
        }
        if mv.is_en_passant() {
            let is_available = self.en_passant == Some(to);
            return kind == PieceKind::Pawn && is_available && attacks::pawn(us, from).has(to);
        }
        let promotes = kind == PieceKind::Pawn && Bitboard::BACK_RANKS.has(to);
        let has_right_tag = if promotes { mv.promotion().is_some() } else { mv.is_plain() };
        has_right_tag && (self.targets_of(kind, from, self.occupied()) & !self.of_color(us)).has(to)
    }

    /// Where a piece of the side to move can go, castling and en passant aside.
    pub(super) fn targets_of(&self, kind: PieceKind, from: Square, occupied: Bitboard) -> Bitboard {
        let us = self.side_to_move;
        if kind != PieceKind::Pawn {
            return attacks::of(us, kind, from, occupied);
        }
        let push = from.bit().forward(us) & !occupied;
        let double_step = (push & Bitboard::rank(us.relative_rank(2))).forward(us) & !occupied;
        push | double_step | attacks::pawn(us, from) & self.of_color(!us)
    }

    fn keeps_king_safe(&self, mv: Move) -> bool {
        if mv.is_castling() {
            self.castling_is_safe(mv)
        } else if mv.is_en_passant() {
            self.en_passant_is_safe(mv.from(), mv.to())
        } else if mv.from() == self.king(self.side_to_move) {
            self.king_step_is_safe(mv.to())
        } else {
            !self.checkers.has_several()
                && (self.evasion_targets() & self.pin_ray(mv.from())).has(mv.to())
        }
    }

    /// Where a piece must land to capture or block a single checker; anywhere if there is none.
    #[inline(always)]
    pub(super) fn evasion_targets(&self) -> Bitboard {
        self.checkers.lowest().map_or(Bitboard::FULL, |checker| {
            attacks::between(self.king(self.side_to_move), checker) | checker.bit()
        })
    }

    /// The line that a pinned piece must stay on; anywhere for a free one.
    #[inline(always)]
    pub(super) fn pin_ray(&self, from: Square) -> Bitboard {
        if self.pinned.has(from) {
            attacks::through(self.king(self.side_to_move), from)
        } else {
            Bitboard::FULL
        }
    }

    #[inline(always)]
    pub(super) fn king_step_is_safe(&self, to: Square) -> bool {
        let without_king = self.occupied() ^ self.pieces(self.side_to_move, PieceKind::King);
        !self.is_attacked_through(!self.side_to_move, to, without_king)
    }

    /// Two pawns leave their squares at once, which the pin masks do not cover. So this works out
    /// the occupancy after the capture, and looks for attacks on the king.
    pub(super) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let us = self.side_to_move;
        let victim = from.with_file(to.file()).bit();
        let occupied = self.occupied() ^ from.bit() ^ victim ^ to.bit();
        (self.attackers(!us, self.king(us), occupied) & !victim).is_empty()
    }
}

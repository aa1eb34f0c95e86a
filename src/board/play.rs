//! Making moves. Positions are copied, so nothing is ever unmade.

use super::castling::castling_targets;
use super::zobrist::{self, Key};
use super::{Bitboard, Color, Move, Piece, PieceKind, Position, Square, attacks};

pub type PlacedPiece = (Piece, Square);

/// The pieces that a move changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveChanges {
    /// The mover on its old square.
    pub removed: PlacedPiece,
    /// The mover on its new square, or what it was promoted to.
    pub added: PlacedPiece,
    /// A captured piece, or the castling rook on its old square.
    pub also_removed: Option<PlacedPiece>,
    /// The castling rook on its new square.
    pub also_added: Option<PlacedPiece>,
}

impl Position {
    /// What the legal move `mv` would change.
    #[inline]
    pub fn changes(&self, mv: Move) -> MoveChanges {
        let us = self.side_to_move;
        let from = mv.from();
        let to = mv.to();
        let mover = self.moved_piece(mv);
        let mut changes = MoveChanges {
            removed: (mover, from),
            added: (mover, to),
            also_removed: self.piece_at(to).map(|piece| (piece, to)),
            also_added: None,
        };
        if mv.is_plain() {
            return changes;
        }
        if let Some(kind) = mv.promotion() {
            changes.added = (Piece::new(us, kind), to);
        } else if mv.is_castling() {
            let (king_target, rook_target) = castling_targets(mv);
            changes.added = (mover, king_target);
            changes.also_added = Some((Piece::new(us, PieceKind::Rook), rook_target));
        } else {
            changes.also_removed =
                Some((Piece::new(!us, PieceKind::Pawn), from.with_file(to.file())));
        }
        changes
    }

    /// The position after the legal move `mv`.
    #[inline]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// Makes the legal move `mv`.
    #[inline(always)] // so that perft's copy is compiled for the CPU that it runs on
    pub fn play(&mut self, mv: Move) {
        let changes = self.changes(mv);
        let crossed = self.double_step_target(mv);
        let us = self.side_to_move;
        let (mover, from) = changes.removed;
        self.remove(mover, from);
        if let Some((piece, square)) = changes.also_removed {
            self.remove(piece, square);
        }
        let (arriving, to) = changes.added;
        self.put(arriving, to);
        if let Some((piece, square)) = changes.also_added {
            self.put(piece, square);
        }

        let lost_rights = match mover.kind() {
            PieceKind::King => Bitboard::rank(us.relative_rank(0)) | mv.to().bit(),
            _ => from.bit() | mv.to().bit(),
        };
        self.revoke_castling(lost_rights);
        self.switch_side();

        if mover.kind() == PieceKind::Pawn || (changes.also_removed.is_some() && !mv.is_castling())
        {
            self.halfmove_clock = 0;
        }
        if let Some(target) = crossed {
            self.record_double_step(target);
        }
    }

    /// The position after a null move. The side to move must not be in check.
    #[must_use]
    pub fn after_null_move(&self) -> Self {
        debug_assert!(!self.in_check());
        let mut next = self.clone();
        next.switch_side();
        next
    }

    /// The key after `mv`, which is exact if the move is plain and changes no castling or en
    /// passant right. That is good enough for prefetching.
    pub fn likely_key_after(&self, mv: Move) -> Key {
        let mover = self.moved_piece(mv);
        let captured = self.piece_at(mv.to()).map_or(0, |piece| zobrist::piece(piece, mv.to()));
        let moved = zobrist::piece(mover, mv.from()) ^ zobrist::piece(mover, mv.to());
        self.key ^ zobrist::BLACK_TO_MOVE ^ moved ^ captured
    }

    /// Whether a reversible move, which is neither a capture nor a pawn move, leads to the position
    /// with this `key`. Pins and checks are ignored.
    pub fn can_return_to(&self, key: Key) -> bool {
        let us = self.side_to_move;
        let occupied = self.occupied();
        let wanted = self.key ^ zobrist::BLACK_TO_MOVE ^ key;
        (self.of_color(us) ^ self.pieces(us, PieceKind::Pawn)).into_iter().any(|from| {
            let Some(piece) = self.piece_at(from) else { return false };
            let targets = attacks::of(us, piece.kind(), from, occupied) & !occupied;
            targets
                .into_iter()
                .any(|to| zobrist::piece(piece, from) ^ zobrist::piece(piece, to) == wanted)
        })
    }

    #[inline]
    pub(super) fn revoke_castling(&mut self, rooks: Bitboard) {
        self.key ^= zobrist::castling(self.castling_rooks & rooks);
        self.castling_rooks &= !rooks;
    }

    /// The square that `mv` crosses, if it is a pawn's double step.
    #[inline]
    fn double_step_target(&self, mv: Move) -> Option<Square> {
        let from = mv.from().index();
        let to = mv.to().index();
        (from ^ to == 16 && self.moved_piece(mv).kind() == PieceKind::Pawn)
            .then_some(Square::from_index((from + to) / 2))
    }

    /// The pawns of the side to move that attack `target`.
    pub(super) fn pawns_attacking(&self, target: Square) -> Bitboard {
        attacks::pawn(!self.side_to_move, target) & self.pieces(self.side_to_move, PieceKind::Pawn)
    }

    /// Notes that a pawn has crossed `target`, and allows en passant there if a capture is legal.
    #[inline]
    pub(super) fn record_double_step(&mut self, target: Square) {
        self.double_step.0 = Some(target);
        let mut capturers = self.pawns_attacking(target).into_iter();
        let can_capture = capturers.any(|from| self.en_passant_is_safe(from, target));
        self.set_en_passant(can_capture.then_some(target));
    }

    pub(super) fn set_en_passant(&mut self, target: Option<Square>) {
        self.en_passant = target;
        self.key ^= zobrist::en_passant(target);
    }

    /// Passes the turn to the other side, and updates all that depends on it.
    #[inline(always)]
    fn switch_side(&mut self) {
        self.key ^= zobrist::BLACK_TO_MOVE ^ zobrist::en_passant(self.en_passant.take());
        self.double_step.0 = None;
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        let ends_move = self.side_to_move == Color::Black;
        self.move_number = self.move_number.saturating_add(u32::from(ends_move));
        self.side_to_move = !self.side_to_move;
        self.find_checks_and_pins();
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let them = !us;
        let king = self.king(us);
        self.checkers = attacks::pawn(us, king) & self.pieces(them, PieceKind::Pawn)
            | attacks::knight(king) & self.pieces(them, PieceKind::Knight);
        self.pinned = Bitboard::EMPTY;
        for slider in self.aligned_sliders(them, king) {
            let blockers = attacks::between(king, slider) & self.occupied();
            if blockers.is_empty() {
                self.checkers |= slider.bit();
            } else if !blockers.has_several() {
                self.pinned |= blockers & self.of_color(us);
            }
        }
    }
}

//! Legal move generation.
//!
//! The generator hands whole sets of targets to a [`MoveSink`], so counting moves needs no list.
//! It is inlined into its callers, where the filter and the sink are optimised away.

use super::{Bitboard, Color, Move, MoveList, PieceKind, Position, Square, attacks};

/// Which of the legal moves to generate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveFilter {
    All,
    /// Captures and queen promotions.
    Noisy,
    Quiet,
}

/// Receives generated moves.
pub trait MoveSink {
    fn one(&mut self, mv: Move);

    #[inline(always)]
    fn piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.one(Move::new(from, to));
        }
    }

    /// Each of the `targets` is reached by the pawn whose square number is `step` lower.
    #[inline(always)]
    fn pawn_moves(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            self.one(Move::new(to.offset(-step), to));
        }
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self(mv);
    }
}

impl Position {
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(MoveFilter::All, &mut |mv| moves.push(mv));
        moves
    }

    pub fn has_legal_move(&self) -> bool {
        !self.legal_moves().is_empty()
    }

    #[inline(always)]
    pub fn generate(&self, filter: MoveFilter, sink: &mut impl MoveSink) {
        let us = self.side_to_move;
        let wanted = match filter {
            MoveFilter::All => !self.of_color(us),
            MoveFilter::Noisy => self.of_color(!us),
            MoveFilter::Quiet => !self.occupied(),
        };
        if !self.checkers.has_several() {
            let evasions = self.evasion_targets();
            match us {
                Color::White => self.generate_pawn_moves(Color::White, filter, evasions, sink),
                Color::Black => self.generate_pawn_moves(Color::Black, filter, evasions, sink),
            }
            self.generate_piece_moves(wanted & evasions, sink);
        }
        self.generate_king_moves(wanted, sink);
        if filter != MoveFilter::Noisy {
            for rook in self.castling_rooks & self.of_color(us) {
                let castling = Move::castling(self.king(us), rook);
                if self.castling_path_is_clear(castling) && self.castling_is_safe(castling) {
                    sink.one(castling);
                }
            }
        }
    }

    /// The moves of knights, bishops, rooks and queens that land on `targets`.
    #[inline(always)]
    fn generate_piece_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let us = self.side_to_move;
        let occupied = self.occupied();
        for from in self.pieces(us, PieceKind::Knight) & !self.pinned {
            sink.piece_moves(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders(us) {
            sink.piece_moves(from, attacks::bishop(from, occupied) & targets & self.pin_ray(from));
        }
        for from in self.orthogonal_sliders(us) {
            sink.piece_moves(from, attacks::rook(from, occupied) & targets & self.pin_ray(from));
        }
    }

    #[inline(always)]
    fn generate_king_moves(&self, wanted: Bitboard, sink: &mut impl MoveSink) {
        let king = self.king(self.side_to_move);
        let mut targets = attacks::king(king) & wanted;
        for to in targets {
            if !self.king_step_is_safe(to) {
                targets ^= to.bit();
            }
        }
        sink.piece_moves(king, targets);
    }

    #[inline(always)]
    fn generate_pawn_moves(
        &self,
        us: Color,
        filter: MoveFilter,
        evasions: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        let pawns = self.pieces(us, PieceKind::Pawn);
        self.advance_pawns(us, pawns & !self.pinned, filter, evasions, sink);
        for from in pawns & self.pinned {
            self.advance_pawns(us, from.bit(), filter, evasions & self.pin_ray(from), sink);
        }
        if let Some(target) = self.en_passant.filter(|_| filter != MoveFilter::Quiet) {
            for from in self.pawns_attacking(target) {
                if self.en_passant_is_safe(from, target) {
                    sink.one(Move::en_passant(from, target));
                }
            }
        }
    }

    /// The pushes, captures and promotions of `pawns` that land on `allowed`.
    #[inline(always)]
    fn advance_pawns(
        &self,
        us: Color,
        pawns: Bitboard,
        filter: MoveFilter,
        allowed: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        let up = if us == Color::White { 8 } else { -8 };
        let empty = !self.occupied();
        let enemies = self.of_color(!us);
        let ahead = pawns.forward(us);
        let pushes = ahead & empty & allowed;
        let west = ahead.west() & enemies & allowed;
        let east = ahead.east() & enemies & allowed;
        if filter != MoveFilter::Quiet {
            sink.pawn_moves(up - 1, west & !Bitboard::BACK_RANKS);
            sink.pawn_moves(up + 1, east & !Bitboard::BACK_RANKS);
        }
        if filter != MoveFilter::Noisy {
            let double_steps = (ahead & empty & Bitboard::rank(us.relative_rank(2))).forward(us);
            sink.pawn_moves(up, pushes & !Bitboard::BACK_RANKS);
            sink.pawn_moves(2 * up, double_steps & empty & allowed);
        }
        if (ahead & Bitboard::BACK_RANKS).is_empty() {
            return;
        }
        for (step, targets) in [(up, pushes), (up - 1, west), (up + 1, east)] {
            for to in targets & Bitboard::BACK_RANKS {
                for kind in PieceKind::PROMOTIONS {
                    let is_noisy = step != up || kind == PieceKind::Queen;
                    if filter == MoveFilter::All || is_noisy == (filter == MoveFilter::Noisy) {
                        sink.one(Move::promoting(to.offset(-step), to, kind));
                    }
                }
            }
        }
    }
}

//! A position, and queries about its pieces and attacks.

use super::zobrist::{self, Key, StructureKeys};
use super::{Bitboard, Color, Move, Piece, PieceKind, Square, attacks};

/// Where one side's pieces stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PieceMaps {
    pub by_kind: [Bitboard; 6],
    all: Bitboard,
}

/// The square that a pawn has just crossed with a double step, even if no en passant capture is
/// legal. It makes no difference to the rules, so all values compare as equal.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct DoubleStep(pub Option<Square>);

impl PartialEq for DoubleStep {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An 8x8 mailbox and each side's piece maps. Only `put` and `remove` change them, so they agree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) mailbox: [Option<Piece>; Square::COUNT],
    pub(super) maps: [PieceMaps; 2],
    pub(super) side_to_move: Color,
    /// The rooks that may still castle.
    pub(super) castling_rooks: Bitboard,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    pub(super) en_passant: Option<Square>,
    pub(super) double_step: DoubleStep,
    pub(super) halfmove_clock: u32,
    pub(super) move_number: u32,
    pub(super) key: Key,
    pub(super) structure_keys: StructureKeys,
    pub(super) checkers: Bitboard,
    /// The pieces of the side to move that shield their king from a slider.
    pub(super) pinned: Bitboard,
}

impl Position {
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox[square.index()]
    }

    pub fn mailbox(&self) -> &[Option<Piece>; Square::COUNT] {
        &self.mailbox
    }

    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.maps[color.index()].by_kind[kind.index()]
    }

    pub fn of_kind(&self, kind: PieceKind) -> Bitboard {
        self.pieces(Color::White, kind) | self.pieces(Color::Black, kind)
    }

    pub fn of_color(&self, color: Color) -> Bitboard {
        self.maps[color.index()].all
    }

    pub fn occupied(&self) -> Bitboard {
        self.of_color(Color::White) | self.of_color(Color::Black)
    }

    /// Every piece with its square, from a1 to h8.
    pub fn placements(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied().into_iter().filter_map(|square| Some((self.piece_at(square)?, square)))
    }

    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, PieceKind::King).0.trailing_zeros() as usize)
    }

    pub fn diagonal_sliders(&self, color: Color) -> Bitboard {
        self.pieces(color, PieceKind::Bishop) | self.pieces(color, PieceKind::Queen)
    }

    pub fn orthogonal_sliders(&self, color: Color) -> Bitboard {
        self.pieces(color, PieceKind::Rook) | self.pieces(color, PieceKind::Queen)
    }

    /// Whether `color` has anything besides pawns and its king.
    pub fn has_non_pawn_pieces(&self, color: Color) -> bool {
        (self.of_color(color) ^ self.pieces(color, PieceKind::Pawn)).has_several()
    }

    /// A side that has only its king left.
    pub fn bare_king(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| !self.of_color(color).has_several())
    }

    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The en passant square, whether or not a capture on it is legal.
    pub fn double_step_square(&self) -> Option<Square> {
        self.double_step.0
    }

    /// Half-moves since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The same position, with the half-move clock at 0.
    #[must_use]
    pub fn with_clock_reset(&self) -> Self {
        Self { halfmove_clock: 0, ..self.clone() }
    }

    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn structure_keys(&self) -> StructureKeys {
        self.structure_keys
    }

    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The piece that `mv` moves, which must exist.
    pub fn moved_piece(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a move starts from a piece")
    }

    /// Where the moving piece ends up. Castling is stored as a move to the rook's square.
    pub fn landing_square(&self, mv: Move) -> Square {
        let (_, square) = self.changes(mv).added;
        square
    }

    pub fn captured(&self, mv: Move) -> Option<PieceKind> {
        match self.piece_at(mv.to()) {
            Some(piece) if !mv.is_castling() => Some(piece.kind()),
            _ => mv.is_en_passant().then_some(PieceKind::Pawn),
        }
    }

    /// Captures and queen promotions are noisy; every other move is quiet.
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.captured(mv).is_some() || mv.promotion() == Some(PieceKind::Queen)
    }

    /// The pieces of `color` that attack `square` when `occupied` blocks the sliders.
    #[inline]
    pub fn attackers(&self, color: Color, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(!color, square) & self.pieces(color, PieceKind::Pawn)
            | attacks::knight(square) & self.pieces(color, PieceKind::Knight)
            | attacks::king(square) & self.pieces(color, PieceKind::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders(color)
            | attacks::rook(square, occupied) & self.orthogonal_sliders(color)
    }

    pub fn is_attacked_by(&self, color: Color, square: Square) -> bool {
        self.is_attacked_through(color, square, self.occupied())
    }

    /// Whether `attackers` would find any piece. It is faster, because it looks only at the few
    /// sliders that are aligned with the square.
    #[inline(always)]
    pub(super) fn is_attacked_through(
        &self,
        color: Color,
        square: Square,
        occupied: Bitboard,
    ) -> bool {
        let leapers = attacks::pawn(!color, square) & self.pieces(color, PieceKind::Pawn)
            | attacks::knight(square) & self.pieces(color, PieceKind::Knight)
            | attacks::king(square) & self.pieces(color, PieceKind::King);
        let is_unblocked = |slider| (attacks::between(square, slider) & occupied).is_empty();
        leapers.any() || self.aligned_sliders(color, square).into_iter().any(is_unblocked)
    }

    /// The sliders of `color` that would attack `square` on an empty board.
    #[inline(always)]
    pub fn aligned_sliders(&self, color: Color, square: Square) -> Bitboard {
        attacks::diagonals(square) & self.diagonal_sliders(color)
            | attacks::orthogonals(square) & self.orthogonal_sliders(color)
    }

    /// Every square that the pieces of one kind and colour attack.
    #[inline]
    pub fn attacks_by(&self, color: Color, kind: PieceKind) -> Bitboard {
        let pieces = self.pieces(color, kind);
        if kind == PieceKind::Pawn {
            return attacks::pawns(color, pieces);
        }
        let attacks_from = |from| attacks::of(color, kind, from, self.occupied());
        pieces.into_iter().fold(Bitboard::EMPTY, |all, from| all | attacks_from(from))
    }

    #[inline]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        debug_assert_eq!(self.piece_at(square), None);
        self.mailbox[square.index()] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline]
    pub(super) fn remove(&mut self, piece: Piece, square: Square) {
        debug_assert_eq!(self.piece_at(square), Some(piece));
        self.mailbox[square.index()] = None;
        self.toggle(piece, square);
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let maps = &mut self.maps[piece.color().index()];
        maps.by_kind[piece.kind().index()] ^= square.bit();
        maps.all ^= square.bit();
        let key = zobrist::piece(piece, square);
        self.key ^= key;
        self.structure_keys.toggle(piece, key);
    }
}

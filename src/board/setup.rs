//! Turning an arrangement of pieces into a valid position.

use thiserror::Error;

use super::zobrist::{self, StructureKeys};
use super::{Bitboard, CastlingSide, Color, Piece, PieceKind, Position, Square};

/// Move lists and network sums are sized for this many pieces a side.
const MAX_PIECES: u32 = 16;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum SetupError {
    #[error("{0} has no king")]
    NoKing(Color),
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    #[error("{0} has more than {MAX_PIECES} pieces")]
    TooManyPieces(Color),
    #[error("a pawn stands on {0}")]
    PawnOnBackRank(Square),
    #[error("{0} is in check but not on move")]
    WaitingSideInCheck(Color),
}

/// A position that has not been checked yet.
#[derive(Clone, Debug)]
pub struct Setup {
    pub mailbox: [Option<Piece>; Square::COUNT],
    pub side_to_move: Color,
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u32,
    pub move_number: u32,
}

impl Setup {
    pub fn empty(side_to_move: Color) -> Self {
        Self {
            mailbox: [None; Square::COUNT],
            side_to_move,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            move_number: 1,
        }
    }

    /// The pieces of `position`, without its rights and counters.
    pub fn of_pieces(position: &Position) -> Self {
        Self { mailbox: position.mailbox, ..Self::empty(position.side_to_move) }
    }

    /// The start of a game with these first ranks, White's and then Black's.
    pub fn start(first_ranks: [[PieceKind; 8]; 2]) -> Self {
        let mut setup = Self::empty(Color::White);
        for (color, kinds) in Color::ALL.into_iter().zip(first_ranks) {
            for (file, kind) in (0..).zip(kinds) {
                let index = |rank| Square::new(file, color.relative_rank(rank)).index();
                setup.mailbox[index(0)] = Some(Piece::new(color, kind));
                setup.mailbox[index(1)] = Some(Piece::new(color, PieceKind::Pawn));
            }
        }
        setup.castling_rooks = Bitboard::BACK_RANKS;
        setup
    }

    pub(super) fn squares_of(&self, piece: Piece) -> Bitboard {
        let holds_piece = |square: &Square| self.mailbox[square.index()] == Some(piece);
        Bitboard::FULL.into_iter().filter(holds_piece).collect()
    }

    /// Checks the pieces, and drops castling and en passant rights that cannot exist.
    pub fn finish(&self) -> Result<Position, SetupError> {
        let mut position = Position {
            mailbox: [None; Square::COUNT],
            maps: Default::default(),
            side_to_move: self.side_to_move,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            double_step: Default::default(),
            halfmove_clock: self.halfmove_clock,
            move_number: self.move_number.max(1),
            key: if self.side_to_move == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 },
            structure_keys: StructureKeys::default(),
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
        };
        for square in Bitboard::FULL {
            if let Some(piece) = self.mailbox[square.index()] {
                position.put(piece, square);
            }
        }
        check_pieces(&position)?;
        position.find_checks_and_pins();
        position.castling_rooks = possible_castling_rooks(&position, self.castling_rooks);
        position.key ^= zobrist::castling(position.castling_rooks);
        if let Some(target) =
            self.en_passant.filter(|&target| follows_double_step(&position, target))
        {
            position.record_double_step(target);
        }
        Ok(position)
    }
}

impl Default for Position {
    /// The start of a standard game.
    fn default() -> Self {
        use PieceKind::{Bishop, King, Knight, Queen, Rook};
        let first_rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        Setup::start([first_rank; 2]).finish().expect("the start position is valid")
    }
}

fn check_pieces(position: &Position) -> Result<(), SetupError> {
    for color in Color::ALL {
        match position.pieces(color, PieceKind::King).len() {
            0 => return Err(SetupError::NoKing(color)),
            1 => {}
            _ => return Err(SetupError::SeveralKings(color)),
        }
        if position.of_color(color).len() > MAX_PIECES {
            return Err(SetupError::TooManyPieces(color));
        }
    }
    if let Some(square) = (position.of_kind(PieceKind::Pawn) & Bitboard::BACK_RANKS).lowest() {
        return Err(SetupError::PawnOnBackRank(square));
    }
    let waiting = !position.side_to_move;
    if position.is_attacked_by(!waiting, position.king(waiting)) {
        return Err(SetupError::WaitingSideInCheck(waiting));
    }
    Ok(())
}

/// Of the `claimed` squares, the outermost rook on each side of a king that is on its back rank.
fn possible_castling_rooks(position: &Position, claimed: Bitboard) -> Bitboard {
    let of_color = |color: Color| {
        let at_home = Bitboard::rank(color.relative_rank(0));
        let rooks = claimed & at_home & position.pieces(color, PieceKind::Rook);
        CastlingSide::ALL.map(|side| side.outermost(rooks & side.beside(position.king(color))))
    };
    Color::ALL.into_iter().flat_map(of_color).flatten().collect()
}

/// Whether an enemy pawn can just have crossed `target` with a double step.
fn follows_double_step(position: &Position, target: Square) -> bool {
    let us = position.side_to_move;
    let vacated = target.bit() | target.bit().forward(us);
    target.rank() == us.relative_rank(5)
        && (vacated & position.occupied()).is_empty()
        && (target.bit().forward(!us) & position.pieces(!us, PieceKind::Pawn)).any()
}

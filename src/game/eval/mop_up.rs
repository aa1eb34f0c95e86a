//! Mating a bare king. The network never sees such lopsided positions in training, and would give
//! the search no slope to climb.

use crate::board::{Bitboard, Color, Kind, Placement, Position, Square};

/// Above what the network gives for a won ending, so that the search heads here.
const WON: i32 = 4000;

/// The score for the side to move, if one king is bare and the other side can force mate.
#[inline]
pub fn evaluate(position: &Position) -> Option<i32> {
    let weak = position.bare_king()?;
    let score = drive_to_mate(position, !weak)?;
    Some(match position.side_to_move() == weak {
        true if !position.has_legal_move() => 0,
        true => -score,
        false => score,
    })
}

fn drive_to_mate(position: &Position, strong: Color) -> Option<i32> {
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let bishops = position.of_kind(Kind::Bishop);
    let (light, dark) = (bishops & Bitboard::LIGHT_SQUARES, bishops & !Bitboard::LIGHT_SQUARES);
    let has_major = (position.of_kind(Kind::Rook) | position.of_kind(Kind::Queen)).any();
    let cornering = if has_major || (light.any() && dark.any()) {
        30 * from_centre(prey)
    } else if bishops.any() && position.of_kind(Kind::Knight).any() {
        // Mate can be forced only in a corner of the bishop's colour.
        let file = if dark.any() { prey.file() } else { 7 - prey.file() };
        240 * i32::from((file + prey.rank()).abs_diff(7)) + 20 * from_centre(prey)
    } else {
        // Without pawns, what is left cannot force mate; with them, the network knows best.
        return position.of_kind(Kind::Pawn).is_empty().then_some(0);
    };
    let worth = |(piece, square): Placement| match piece.kind() {
        Kind::Pawn => 100 + 20 * i32::from(square.relative_to(strong).rank()),
        kind => kind.exchange_value(),
    };
    let material: i32 = position.placements().map(worth).sum();
    Some(WON + material + cornering - 30 * i32::from(hunter.distance(prey)))
}

/// Steps along ranks and files from the four central squares: 0 to 6.
pub(super) fn from_centre(square: Square) -> i32 {
    [square.file(), square.rank()].into_iter().map(|line| i32::from(line.max(7 - line)) - 4).sum()
}

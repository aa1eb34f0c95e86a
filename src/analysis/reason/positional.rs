//! What a line changes when no material or mate is at stake.

use super::variation::{Variation, worth};
use super::wording::piece;
use crate::board::{Bitboard, Color, PieceKind, Position, attacks};

/// Each names a lasting harm to one side in a position, if it is worse there than in `others`.
type Harm = fn(&Position, &[&Position], Color) -> Option<String>;

/// The weightiest first.
const HARMS: [Harm; 7] = [
    pawn_ending,
    passed_pawn,
    lost_castling,
    open_king,
    rook_on_seventh,
    doubled_pawns,
    lost_bishop_pair,
];

/// A harm that comes with the `refutation` and lasts to its end, but not with the `better` line.
/// It is given with the number of plies after which it is there.
pub fn harm(refutation: &Variation, better: &Variation) -> Option<(usize, String)> {
    let (victim, others) = (!refutation.side(), [&refutation.base, better.end()]);
    let first_sight = |harm: Harm| {
        harm(refutation.end(), &others, victim)?;
        // What the move does by itself needs no line, unless a capture is pending.
        let is_pending = refutation.positions[0].is_noisy(*refutation.moves.first()?);
        let mut pauses = (!is_pending).then_some(0).into_iter().chain(refutation.pauses());
        pauses.find_map(|plies| Some((plies, harm(&refutation.positions[plies], &others, victim)?)))
    };
    HARMS.into_iter().find_map(first_sight)
}

/// The piece that the first move of the `refutation` chases away with a lesser one.
pub fn lost_tempo(refutation: &Variation) -> Option<String> {
    let &[attack, flight, ..] = &refutation.moves[..] else { return None };
    let (before, after) = (&refutation.positions[0], &refutation.positions[1]);
    let (attacker, chased) = (before.moved_piece(attack), after.moved_piece(flight).kind());
    let reach = attacks::of(attacker.color(), attacker.kind(), attack.to(), after.occupied());
    let is_chase = reach.has(flight.from())
        && (worth(attacker.kind()) + 1..=worth(PieceKind::Queen)).contains(&worth(chased))
        && !before.is_noisy(attack)
        && !after.is_noisy(flight);
    is_chase.then(|| piece((chased, flight.from())))
}

/// The squares of a feature in `position`, if it has more of them than each of the `others`.
fn grown(
    position: &Position,
    others: &[&Position],
    feature: impl Fn(&Position) -> Bitboard,
) -> Option<Bitboard> {
    let found = feature(position);
    others.iter().all(|other| feature(other).len() < found.len()).then_some(found)
}

fn is_new(position: &Position, others: &[&Position], holds: impl Fn(&Position) -> bool) -> bool {
    holds(position) && !others.iter().copied().any(holds)
}

fn has_queen(position: &Position, color: Color) -> bool {
    position.pieces(color, PieceKind::Queen).any()
}

fn pawn_ending(position: &Position, others: &[&Position], _: Color) -> Option<String> {
    let has_only_pawns =
        |it: &Position| !Color::ALL.into_iter().any(|color| it.has_non_pawn_pieces(color));
    let is_reached =
        is_new(position, others, has_only_pawns) && !position.has_insufficient_material();
    is_reached.then(|| "only kings and pawns are left".to_owned())
}

fn passed_pawn(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let passed = |position: &Position| {
        let ahead = position.pieces(victim, PieceKind::Pawn).forward(victim).fill_forward(victim);
        position.pieces(!victim, PieceKind::Pawn) & !(ahead | ahead.west() | ahead.east())
    };
    let old_files = passed(others[0]).fill_forward(!victim);
    let advanced = Bitboard::rank(victim.relative_rank(4)).fill_forward(!victim);
    let new = (grown(position, others, passed)? & advanced & !old_files).lowest()?;
    Some(format!("{} has a passed pawn on {new}", !victim))
}

fn lost_castling(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let is_stuck = |position: &Position| {
        (position.castling_rooks() & position.of_color(victim)).is_empty()
            && (3..=5).contains(&position.king(victim).file())
    };
    (is_new(position, others, is_stuck) && has_queen(position, !victim))
        .then(|| format!("{victim} can no longer castle"))
}

fn open_king(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let king = position.king(victim);
    let front = (attacks::king(king) | king.bit()).forward(victim);
    let cover = |position: &Position| (position.pieces(victim, PieceKind::Pawn) & front).len();
    let is_castled = king.relative_to(victim).rank() <= 1 && !(3..=4).contains(&king.file());
    let is_thinner = others.iter().all(|other| cover(other) > cover(position));
    let has_stayed = others[0].king(victim).distance(king) <= 1;
    (is_castled && has_stayed && is_thinner && has_queen(position, !victim))
        .then(|| format!("{} has lost a pawn of its shelter", piece((PieceKind::King, king))))
}

fn rook_on_seventh(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let seventh = Bitboard::rank(victim.relative_rank(1));
    let rook =
        grown(position, others, |it| it.pieces(!victim, PieceKind::Rook) & seventh)?.lowest()?;
    let has_prey = (position.pieces(victim, PieceKind::Pawn) & seventh).any();
    has_prey.then(|| format!("{} has broken in with {}", !victim, piece((PieceKind::Rook, rook))))
}

fn doubled_pawns(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let doubled = |position: &Position| {
        let pawns = position.pieces(victim, PieceKind::Pawn);
        pawns & pawns.forward(victim).fill_forward(victim)
    };
    let file = (grown(position, others, doubled)? & !doubled(others[0])).lowest()?.file_letter();
    // An extra pawn is no harm, even a doubled one.
    let lead = |position: &Position| position.material(victim) - position.material(!victim);
    (lead(position) < lead(others[0]) + 50)
        .then(|| format!("{victim} has doubled pawns on the {file}-file"))
}

fn lost_bishop_pair(position: &Position, others: &[&Position], victim: Color) -> Option<String> {
    let has_pair =
        |position: &Position, color| position.pieces(color, PieceKind::Bishop).has_several();
    (is_new(position, others, |it| !has_pair(it, victim)) && has_pair(position, !victim))
        .then(|| format!("only {} has the pair of bishops", !victim))
}

//! Finding the tactics by which a line wins material or mates.

use super::variation::{Variation, worth};
use crate::board::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

/// Lichess's themes for puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motif {
    HangingPiece,
    Fork,
    Skewer,
    DiscoveredAttack,
    Pin,
    TrappedPiece,
    BackRankMate,
    Promotion,
}

impl Motif {
    /// Lichess's name for it, and the same in words.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::HangingPiece => ("hangingPiece", "hanging piece"),
            Self::Fork => ("fork", "fork"),
            Self::Skewer => ("skewer", "skewer"),
            Self::DiscoveredAttack => ("discoveredAttack", "discovered attack"),
            Self::Pin => ("pin", "pin"),
            Self::TrappedPiece => ("trappedPiece", "trapped piece"),
            Self::BackRankMate => ("backRankMate", "back-rank mate"),
            Self::Promotion => ("promotion", "promotion"),
        }
    }
}

/// A motif at work.
pub struct Tactic {
    pub motif: Motif,
    /// The move of the line that does it.
    pub ply: usize,
    /// The pieces that suffer, as they stand after that move; a hanging one, as it stood before.
    pub targets: Vec<(PieceKind, Square)>,
}

/// Each finder gives the squares of the targets, if the move at a ply has its motif.
type Finder = fn(&Variation, usize) -> Option<Vec<Square>>;

const FINDERS: [(Motif, Finder); 8] = [
    (Motif::HangingPiece, hanging_piece),
    (Motif::Fork, fork),
    (Motif::Skewer, skewer),
    (Motif::DiscoveredAttack, discovered_attack),
    (Motif::Pin, pin),
    (Motif::TrappedPiece, trapped_piece),
    (Motif::BackRankMate, back_rank_mate),
    (Motif::Promotion, |line, ply| line.moves[ply].promotion().map(|_| Vec::new())),
];

/// In the order of the moves. The `line` ends where its gain is in hand.
pub fn find(line: &Variation) -> Vec<Tactic> {
    let at_ply = |ply: usize| {
        FINDERS.into_iter().filter_map(move |(motif, finder)| {
            let position = &line.positions[ply + usize::from(motif != Motif::HangingPiece)];
            let placed = |square| (kind_on(position, square), square);
            Some(Tactic {
                motif,
                ply,
                targets: finder(line, ply)?.into_iter().map(placed).collect(),
            })
        })
    };
    (0..line.moves.len()).step_by(2).flat_map(at_ply).collect()
}

fn kind_on(position: &Position, square: Square) -> PieceKind {
    position.piece_at(square).expect("only occupied squares are looked at").kind()
}

fn worth_on(position: &Position, square: Square) -> i32 {
    worth(kind_on(position, square))
}

fn reach(position: &Position, from: Square) -> Bitboard {
    let piece = position.piece_at(from);
    piece
        .map_or(Bitboard::EMPTY, |it| attacks::of(it.color(), it.kind(), from, position.occupied()))
}

/// Whether `color` could take back on `square`, after a capture there from `attacker`.
fn is_defended(position: &Position, color: Color, square: Square, attacker: Square) -> bool {
    position.attackers(color, square, position.occupied() ^ attacker.bit()).any()
}

fn sliders(position: &Position, color: Color) -> Bitboard {
    position.diagonal_sliders(color) | position.orthogonal_sliders(color)
}

/// The next piece on the line from `slider` through `front`, if it is of the same side as that.
fn behind(position: &Position, slider: Square, front: Square) -> Option<Square> {
    let ray = attacks::through(slider, front) & (position.occupied() ^ front.bit());
    let next = ray.into_iter().min_by_key(|square| square.distance(slider))?;
    (position.piece_at(next)?.color() == position.piece_at(front)?.color()).then_some(next)
}

fn hanging_piece(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let (position, mv) = (&line.positions[ply], line.moves[ply]);
    let is_hanging = ply == 0
        && position.captured(mv)? != PieceKind::Pawn
        && !is_defended(position, !line.side(), mv.to(), mv.from());
    let is_kept = line.gain(line.moves.len().min(3)) >= line.gain(1) - 1;
    let takes_back = line.base.of_color(line.side()).has(mv.to()) && line.gain(1) <= 0;
    (is_hanging && is_kept && !takes_back).then(|| vec![mv.to()])
}

fn fork(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let (position, from, other) = (&line.positions[ply + 1], line.moves[ply].to(), !line.side());
    let forker = position.piece_at(from)?.kind();
    let is_target = |&square: &Square| {
        worth_on(position, square) > worth(forker) || !is_defended(position, other, square, from)
    };
    let officers = position.of_color(other) & !position.of_kind(PieceKind::Pawn);
    let mut targets =
        Vec::from_iter((reach(position, from) & officers).into_iter().filter(is_target));
    targets.sort_by_key(|&square| -worth_on(position, square));
    let falls = |&square: &Square| line.capture_of(square, ply + 1).is_some_and(|at| at <= ply + 4);
    // A greater target may give itself up for the forker.
    let answer = line.moves.get(ply + 1)?;
    let is_refuted = answer.to() == from
        && !(targets.contains(&answer.from())
            && worth_on(position, answer.from()) > worth(forker)
            && falls(&answer.from()));
    (targets.len() > 1 && !is_refuted && targets.iter().any(falls)).then_some(targets)
}

fn skewer(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let &[attack, flight, capture] = line.moves.get(ply..ply + 3)? else { return None };
    let (position, front) = (&line.positions[ply + 1], flight.from());
    let is_lined_up = capture.from() == attack.to()
        && attacks::between(capture.from(), capture.to()).has(front)
        && behind(position, capture.from(), front) == Some(capture.to());
    let is_prize = || (2..worth_on(position, front)).contains(&worth_on(position, capture.to()));
    (is_lined_up && is_prize() && !line.is_mate()).then(|| vec![front, capture.to()])
}

fn discovered_attack(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let (position, mv) = (&line.positions[ply + 1], line.moves[ply]);
    let uncovered = |slider: Square| {
        let targets = reach(position, slider) & position.of_color(!line.side());
        let target = targets.into_iter().find(|&it| attacks::between(slider, it).has(mv.from()))?;
        let is_taken = line.moves.get(ply + 2) == Some(&Move::new(slider, target))
            && line.capture_of(target, ply + 1) == Some(ply + 2);
        (is_taken || kind_on(position, target) == PieceKind::King).then(|| vec![target])
    };
    let still = sliders(position, line.side()) & !mv.to().bit();
    still.into_iter().filter(|_| !mv.is_castling()).find_map(uncovered)
}

/// The targets are the pinned piece, and the one that it shields.
fn pin(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let (position, side) = (&line.positions[ply + 1], line.side());
    let landing = line.positions[ply].changes(line.moves[ply]).added.1;
    let pays = |slider: Square, pinned: Square| {
        let shielded = behind(position, slider, pinned)?;
        let (front, back) = (worth_on(position, pinned), worth_on(position, shielded));
        let is_absolute = kind_on(position, shielded) == PieceKind::King;
        let is_pinned = back > front && back > worth_on(position, slider);
        // It cannot run from the piece that has just attacked it.
        let is_won = reach(position, landing).has(pinned)
            && (front > worth_on(position, landing) || slider != landing)
            && line.capture_of(pinned, ply + 1).is_some_and(|at| at <= ply + 4)
            && front > 1;
        // It only seems to guard the square.
        let is_no_guard = slider != landing
            && reach(position, pinned).has(landing)
            && !attacks::through(shielded, pinned).has(landing)
            && (worth_on(position, landing) > front
                || !is_defended(position, side, landing, pinned))
            && line.capture_of(landing, ply + 1) != Some(ply + 1)
            && (is_absolute || line.positions[ply].captured(line.moves[ply]).is_some());
        // It would otherwise stop the mate.
        let cannot_block = is_absolute
            && ply + 1 == line.moves.len()
            && (reach(position, pinned) & attacks::between(landing, shielded)).any()
            && front > 1
            && line.is_mate();
        (is_pinned && (is_won || is_no_guard || cannot_block)).then(|| vec![pinned, shielded])
    };
    sliders(position, side).into_iter().find_map(|slider| {
        let attacked = reach(position, slider) & position.of_color(!side);
        attacked.into_iter().find_map(|pinned| pays(slider, pinned))
    })
}

fn trapped_piece(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply + 1];
    if position.in_check() {
        return None;
    }
    let (legal, passed) = (position.legal_moves(), position.after_null_move());
    let threats = passed.legal_moves();
    let is_trapped = |&square: &Square| {
        let is_from = |mv: &&Move| mv.from() == square;
        let is_pinned = position.pseudo_legal_moves().iter().filter(is_from).count()
            > legal.iter().filter(is_from).count();
        let is_threatened =
            threats.iter().any(|&mv| mv.to() == square && passed.see_at_least(mv, 50));
        // A piece that is only shut in may sell itself before anything comes for it.
        let is_desperado = ply == 0
            && line.moves.get(1).is_some_and(|mv| mv.from() == square)
            && !position.is_attacked_by(line.side(), square);
        (ply == 0 || reach(position, line.moves[ply].to()).has(square))
            && line.capture_of(square, ply + 1).is_some_and(|at| at <= ply + 4)
            && !is_pinned
            && (is_threatened || is_desperado)
            && legal.iter().filter(is_from).all(|&mv| !position.see_at_least(mv, -50))
    };
    let pawns_and_kings = position.of_kind(PieceKind::Pawn) | position.of_kind(PieceKind::King);
    (position.of_color(!line.side()) & !pawns_and_kings)
        .into_iter()
        .find(is_trapped)
        .map(|it| vec![it])
}

fn back_rank_mate(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let (end, loser) = (line.end(), !line.side());
    let (king, home) = (end.king(loser), Bitboard::rank(loser.relative_rank(0)));
    let is_shut_in =
        home.has(king) && (attacks::king(king) & !home & !end.of_color(loser)).is_empty();
    let is_along_rank = (end.attackers(!loser, king, end.occupied()) & home).any();
    (ply + 1 == line.moves.len() && line.is_mate() && is_shut_in && is_along_rank)
        .then(|| vec![king])
}

//! Finding the tactics by which a line wins material or mates.

use super::features::{kind_on, piece_behind, pieces, reach, sliders, value_on};
use super::variation::{Variation, value};
use crate::board::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

/// A target has to fall within so many plies of the move that attacks it.
const PLIES_TO_CAPTURE: usize = 4;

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
    pub const ALL: [Self; 8] = [
        Self::HangingPiece,
        Self::Fork,
        Self::Skewer,
        Self::DiscoveredAttack,
        Self::Pin,
        Self::TrappedPiece,
        Self::BackRankMate,
        Self::Promotion,
    ];

    /// Exercises are stored with these names, so a released one never changes.
    pub fn lichess_name(self) -> &'static str {
        match self {
            Self::HangingPiece => "hangingPiece",
            Self::Fork => "fork",
            Self::Skewer => "skewer",
            Self::DiscoveredAttack => "discoveredAttack",
            Self::Pin => "pin",
            Self::TrappedPiece => "trappedPiece",
            Self::BackRankMate => "backRankMate",
            Self::Promotion => "promotion",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::HangingPiece => "hanging piece",
            Self::DiscoveredAttack => "discovered attack",
            Self::TrappedPiece => "trapped piece",
            Self::BackRankMate => "back-rank mate",
            _ => self.lichess_name(),
        }
    }

    pub fn in_plural(self) -> String {
        format!("{}s", self.in_words())
    }

    /// The squares of the targets, if the move of the `line` at this ply has the motif.
    fn targets(self, line: &Variation, ply: usize) -> Option<Vec<Square>> {
        match self {
            Self::HangingPiece => hanging_piece(line, ply),
            Self::Fork => fork(line, ply),
            Self::Skewer => skewer(line, ply),
            Self::DiscoveredAttack => discovered_attack(line, ply),
            Self::Pin => pin(line, ply),
            Self::TrappedPiece => trapped_piece(line, ply),
            Self::BackRankMate => back_rank_mate(line, ply),
            Self::Promotion => line.moves[ply].promotion().map(|_| Vec::new()),
        }
    }
}

/// A motif, as it occurs in a line.
pub struct Tactic {
    pub motif: Motif,
    /// The index of the move that makes it.
    pub ply: usize,
    /// The squares of the pieces that it is aimed at, right after that move.
    pub targets: Vec<Square>,
}

/// The tactics in the order of their moves. The `line` ends where its gain is in hand.
pub fn find(line: &Variation) -> Vec<Tactic> {
    let mut tactics = Vec::new();
    for ply in (0..line.moves.len()).step_by(2) {
        for motif in Motif::ALL {
            tactics.extend(motif.targets(line, ply).map(|targets| Tactic { motif, ply, targets }));
        }
    }
    tactics
}

/// Whether `color` could take back on `square`, after a capture there from `attacker`.
fn is_defended(position: &Position, color: Color, square: Square, attacker: Square) -> bool {
    position.attackers(color, square, position.occupied() ^ attacker.bit()).any()
}

/// Whether the piece that stands on `square` after the move at `ply` is soon taken.
fn falls(line: &Variation, square: Square, ply: usize) -> bool {
    line.capture_of(square, ply + 1).is_some_and(|at| at <= ply + PLIES_TO_CAPTURE)
}

fn hanging_piece(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply];
    let mv = line.moves[ply];
    let is_hanging = ply == 0
        && position.captured(mv)? != PieceKind::Pawn
        && !is_defended(position, !line.side(), mv.to(), mv.from());
    let is_kept = line.gain(line.moves.len().min(3)) >= line.gain(1) - 1;
    let takes_back = line.base.of_color(line.side()).has(mv.to()) && line.gain(1) <= 0;
    (is_hanging && is_kept && !takes_back).then(|| vec![mv.to()])
}

/// The greatest target comes first.
fn fork(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply + 1];
    let from = line.moves[ply].to();
    let defender = !line.side();
    let forker = value(position.piece_at(from)?.kind());
    let is_target = |&square: &Square| {
        value_on(position, square) > forker || !is_defended(position, defender, square, from)
    };
    let non_pawns = position.of_color(defender) & !position.of_kind(PieceKind::Pawn);
    let mut targets: Vec<_> =
        (reach(position, from) & non_pawns).into_iter().filter(is_target).collect();
    targets.sort_by_key(|&square| -value_on(position, square));
    // Taking the forking piece refutes the fork, unless a greater target gives itself up for it.
    let answer = line.moves.get(ply + 1)?;
    let is_sacrifice = targets.contains(&answer.from())
        && value_on(position, answer.from()) > forker
        && falls(line, answer.from(), ply);
    let is_refuted = answer.to() == from && !is_sacrifice;
    let wins_target = targets.iter().any(|&target| falls(line, target, ply));
    (targets.len() > 1 && !is_refuted && wins_target).then_some(targets)
}

/// The targets are the piece that moves away, and the one behind it.
fn skewer(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let &[attack, retreat, capture] = line.moves.get(ply..ply + 3)? else { return None };
    let position = &line.positions[ply + 1];
    let front = retreat.from();
    let is_lined_up = capture.from() == attack.to()
        && attacks::between(capture.from(), capture.to()).has(front)
        && piece_behind(position, capture.from(), front) == Some(capture.to());
    let is_lesser = || (2..value_on(position, front)).contains(&value_on(position, capture.to()));
    (is_lined_up && is_lesser() && !line.is_mate()).then(|| vec![front, capture.to()])
}

fn discovered_attack(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply + 1];
    let mv = line.moves[ply];
    let uncovered = |slider: Square| {
        let targets = reach(position, slider) & position.of_color(!line.side());
        let target = targets.into_iter().find(|&it| attacks::between(slider, it).has(mv.from()))?;
        let is_taken = line.moves.get(ply + 2) == Some(&Move::new(slider, target))
            && line.capture_of(target, ply + 1) == Some(ply + 2);
        (is_taken || kind_on(position, target) == PieceKind::King).then(|| vec![target])
    };
    let unmoved = sliders(position, line.side()) & !mv.to().bit();
    unmoved.into_iter().filter(|_| !mv.is_castling()).find_map(uncovered)
}

/// The targets are the pinned piece, and the one that it shields.
fn pin(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply + 1];
    let side = line.side();
    let landing = line.positions[ply].landing_square(line.moves[ply]);
    let exploited_pin = |slider: Square, pinned: Square| {
        let shielded = piece_behind(position, slider, pinned)?;
        let front = value_on(position, pinned);
        let back = value_on(position, shielded);
        let is_absolute = kind_on(position, shielded) == PieceKind::King;
        let is_loose =
            position.attackers(!side, shielded, position.occupied() ^ pinned.bit()).is_empty();
        let is_pinned = back > front && (back > value_on(position, slider) || is_loose);
        // The pinned piece cannot run from the one that has just attacked it.
        let is_won = reach(position, landing).has(pinned)
            && (front > value_on(position, landing) || slider != landing)
            && falls(line, pinned, ply)
            && front > 1;
        // The pinned piece only seems to guard the square on which the move lands.
        let is_no_guard = slider != landing
            && reach(position, pinned).has(landing)
            && !attacks::through(shielded, pinned).has(landing)
            && (value_on(position, landing) > front
                || !is_defended(position, side, landing, pinned))
            && line.capture_of(landing, ply + 1) != Some(ply + 1)
            && (is_absolute || line.positions[ply].captured(line.moves[ply]).is_some());
        // The pinned piece would otherwise block the mate.
        let cannot_block = is_absolute
            && ply + 1 == line.moves.len()
            && (reach(position, pinned) & attacks::between(landing, shielded)).any()
            && front > 1
            && line.is_mate();
        (is_pinned && (is_won || is_no_guard || cannot_block)).then(|| vec![pinned, shielded])
    };
    sliders(position, side).into_iter().find_map(|slider| {
        let attacked = reach(position, slider) & position.of_color(!side);
        attacked.into_iter().find_map(|pinned| exploited_pin(slider, pinned))
    })
}

fn trapped_piece(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let position = &line.positions[ply + 1];
    if position.in_check() {
        return None;
    }
    let legal = position.legal_moves();
    let passed = position.after_null_move();
    let threats = passed.legal_moves();
    let is_trapped = |&square: &Square| {
        let is_from = |mv: &&Move| mv.from() == square;
        let is_pinned = position.pseudo_legal_moves().iter().filter(is_from).count()
            > legal.iter().filter(is_from).count();
        let is_threatened =
            threats.iter().any(|&mv| mv.to() == square && passed.see_at_least(mv, 50));
        // A piece that is only shut in may give itself up before anything attacks it.
        let is_desperado = ply == 0
            && line.moves.get(1).is_some_and(|mv| mv.from() == square)
            && !position.is_attacked_by(line.side(), square);
        (ply == 0 || reach(position, line.moves[ply].to()).has(square))
            && falls(line, square, ply)
            && !is_pinned
            && (is_threatened || is_desperado)
            && legal.iter().filter(is_from).all(|&mv| !position.see_at_least(mv, -50))
    };
    pieces(position, !line.side()).into_iter().find(is_trapped).map(|square| vec![square])
}

fn back_rank_mate(line: &Variation, ply: usize) -> Option<Vec<Square>> {
    let end = line.end();
    let loser = !line.side();
    let king = end.king(loser);
    let back_rank = Bitboard::rank(loser.relative_rank(0));
    let is_shut_in =
        back_rank.has(king) && (attacks::king(king) & !back_rank & !end.of_color(loser)).is_empty();
    let is_along_rank = (end.attackers(!loser, king, end.occupied()) & back_rank).any();
    (ply + 1 == line.moves.len() && line.is_mate() && is_shut_in && is_along_rank)
        .then(|| vec![king])
}

//! What a move does, short of winning something. It is said of a better move, of the reply to a
//! mistake, and of an only move.

use super::features::*;
use super::gains;
use super::point::Weight;
use super::variation::{Variation, value};
use crate::board::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

pub struct Idea {
    pub weight: Weight,
    /// They follow "it" or "which", such as `attacks the queen on d4`.
    pub words: String,
}

/// The first move of a line, with the positions around it.
struct FirstMove<'a> {
    line: &'a Variation,
    mv: Move,
    side: Color,
    kind: PieceKind,
    before: &'a Position,
    after: &'a Position,
}

type Finder = fn(&FirstMove) -> Option<String>;

/// The most telling comes first.
const FINDERS: [(Weight, Finder); 22] = [
    (Weight::Result, wins_pawn_race),
    (Weight::Result, takes_opposition),
    (Weight::Attack, sacrifices_for_attack),
    (Weight::Attack, drives_king),
    (Weight::Attack, threatens_trap),
    (Weight::Initiative, pushes_passed_pawn),
    (Weight::Initiative, takes_something),
    (Weight::Initiative, attacks_piece),
    (Weight::Initiative, uncovers_attack),
    (Weight::Initiative, pins_piece),
    (Weight::Initiative, joins_attack),
    (Weight::Initiative, breaks_with_pawn),
    (Weight::Initiative, trades_queens),
    (Weight::Initiative, stops_passed_pawn),
    (Weight::Principle, castles),
    (Weight::Principle, storms_king),
    (Weight::Principle, takes_outpost),
    (Weight::Principle, activates_rook),
    (Weight::Principle, activates_king),
    (Weight::Principle, takes_centre),
    (Weight::Principle, develops),
    (Weight::Principle, attacks_pawn),
];

/// All that the first move of the `line` does, the most telling first. `threat` is what it threatens.
pub fn ideas(line: &Variation, threat: Option<&Variation>) -> Vec<Idea> {
    let Some(&mv) = line.moves.first() else { return Vec::new() };
    let before = line.start();
    let first = FirstMove {
        line,
        mv,
        side: line.side(),
        kind: before.moved_piece(mv).kind(),
        before,
        after: &line.positions[1],
    };
    let mut ideas: Vec<_> = threat.and_then(threatens).into_iter().collect();
    for (weight, finder) in FINDERS {
        ideas.extend(finder(&first).map(|words| Idea { weight, words }));
    }
    ideas.sort_by_key(|idea| std::cmp::Reverse(idea.weight));
    ideas
}

/// A threat to take a piece outright is told as an attack on it.
fn threatens(threat: &Variation) -> Option<Idea> {
    let is_combination = threat.is_mate() || gains::has_tactic(threat) || threat.gain(1) <= 0;
    let weight = if threat.value() >= 3 { Weight::Attack } else { Weight::Initiative };
    let is_short = threat.moves.len() <= 5;
    // A quiet move that wins a pawn later is often just one that was needed anyway.
    let is_direct = threat.value() >= 2 || threat.gain(1) > 0;
    (is_combination && is_short && is_direct)
        .then(|| Idea { weight, words: format!("threatens {}", gains::describe(threat)) })
}

impl FirstMove<'_> {
    /// Whether the opponent's answer does not take the moved piece.
    fn stays(&self) -> bool {
        !self.mv.is_castling()
            && self.line.moves.get(1).is_none_or(|answer| answer.to() != self.mv.to())
    }

    /// The enemy pieces and pawns that could be taken with profit only now.
    fn newly_hanging(&self) -> Bitboard {
        hanging(self.after, self.side) & !hanging(self.before, self.side)
    }

    fn enemy_king(&self) -> Square {
        self.before.king(!self.side)
    }

    fn rank_reached(&self) -> u8 {
        self.mv.to().relative_to(self.side).rank()
    }
}

fn wins_pawn_race(it: &FirstMove) -> Option<String> {
    let moves = &it.line.moves;
    let ply = moves.iter().position(|mv| mv.promotion().is_some()).filter(|ply| ply % 2 == 0)?;
    let is_answered = moves
        .iter()
        .skip(ply + 1)
        .step_by(2)
        .take(1)
        .any(|mv| mv.promotion().is_some() || mv.to() == moves[ply].to());
    let is_race = passed_pawns(&it.line.positions[ply], !it.side).any();
    let square = moves[ply].to();
    (is_pawn_ending(it.after) && !is_answered).then(|| match is_race {
        true => format!("wins the pawn race, and promotes first on {square}"),
        false => format!("gets a pawn through to {square}"),
    })
}

fn takes_opposition(it: &FirstMove) -> Option<String> {
    let king = it.after.king(it.side);
    let other = it.enemy_king();
    let is_opposite =
        king.distance(other) == 2 && (king.file() == other.file() || king.rank() == other.rank());
    (is_pawn_ending(it.after) && it.kind == PieceKind::King && is_opposite)
        .then(|| "takes the opposition".to_owned())
}

fn sacrifices_for_attack(it: &FirstMove) -> Option<String> {
    // A line may be counted from before a capture by the opponent, which is no cost of this move.
    let cost = it.line.gain(0) - it.line.gain(it.line.moves.len().min(2));
    let is_sacrifice = it.kind != PieceKind::Pawn && !it.stays() && cost >= 2;
    let is_near_king = it.mv.to().distance(it.enemy_king()) <= 2 && it.before.is_noisy(it.mv);
    let checks_soon = it.line.checks(0) || it.line.checks(2) || it.line.checks(4);
    (is_sacrifice && is_near_king && checks_soon && has_queen(it.after, it.side)).then(|| {
        format!("gives up the {} to expose {}", it.kind, name_on(it.before, it.enemy_king()))
    })
}

fn drives_king(it: &FirstMove) -> Option<String> {
    let checked_plies = (0..it.line.moves.len() - 1).step_by(2).take(3);
    let last_check = checked_plies.take_while(|&ply| it.line.checks(ply)).last()?;
    let end = &it.line.positions[last_check + 2];
    let king = end.king(!it.side);
    let has_moved = king != it.enemy_king();
    let is_driven_out =
        king.relative_to(!it.side).rank() >= 2 && it.enemy_king().relative_to(!it.side).rank() < 2;
    if !has_moved || !has_queen(end, it.side) || !pieces(end, it.side).has_several() {
        None
    } else if is_driven_out {
        Some(format!("drives the king out to {king}"))
    } else {
        can_castle(it.before, !it.side)
            .then(|| format!("drives the king to {king}, so that it cannot castle"))
    }
}

/// A move that would attack a rook or the queen with a lesser piece, and leave it no safe square.
pub struct Trap {
    pub target: Square,
    san: String,
}

/// The trap that the first move of the `line` prepares.
pub fn prepared_trap(line: &Variation) -> Option<Trap> {
    let side = line.side();
    let trap_in = |position: &Position| {
        let position = with_move(position, side)?;
        position.legal_moves().into_iter().find_map(|mv| {
            let next = position.after(mv);
            let attacker = value(position.moved_piece(mv).kind());
            let is_trapped = |&square: &Square| {
                value_on(&next, square) > attacker.max(3)
                    && safe_squares(&next, square) == Some(Bitboard::EMPTY)
            };
            let is_safe = !mv.is_castling() && position.see_at_least(mv, 0);
            let mut targets = (reach(&next, mv.to()) & pieces(&next, !side)).into_iter();
            let target = targets
                .find(is_trapped)
                .filter(|&square| is_safe && square.relative_to(!side).rank() > 0)?;
            Some(Trap { target, san: position.san(mv) })
        })
    };
    let is_quiet = !line.start().is_noisy(*line.moves.first()?);
    trap_in(&line.positions[1]).filter(|_| is_quiet && trap_in(line.start()).is_none())
}

fn threatens_trap(it: &FirstMove) -> Option<String> {
    let Trap { target, san } = prepared_trap(it.line)?;
    Some(format!("threatens to trap {} with {san}", name_on(it.after, target)))
}

fn pushes_passed_pawn(it: &FirstMove) -> Option<String> {
    let is_passed = passed_pawns(it.after, it.side).has(it.mv.to());
    let was_passed = passed_pawns(it.before, it.side).has(it.mv.from());
    let verb = if was_passed { "advances the passed pawn to" } else { "makes a passed pawn on" };
    let takes_piece = pieces(it.before, !it.side).has(it.mv.to());
    (is_passed && it.stays() && it.rank_reached() >= 3 && !takes_piece)
        .then(|| format!("{verb} {}", it.mv.to()))
}

/// Only a capture that is not simply answered by another.
fn takes_something(it: &FirstMove) -> Option<String> {
    it.before.piece_at(it.mv.to()).filter(|_| it.stays())?;
    let exchange = it.line.until_quiet(2);
    (exchange.final_gain() > 0).then(|| format!("takes {}", name_on(it.before, it.mv.to())))
}

fn attacks_piece(it: &FirstMove) -> Option<String> {
    let new_targets = it.newly_hanging() & reach(it.after, it.mv.to());
    let target =
        greatest(it.after, new_targets & pieces(it.after, !it.side)).filter(|_| it.stays())?;
    let retreats =
        it.line.moves.get(1).is_some_and(|&mv| mv.from() == target && !it.after.is_noisy(mv));
    let name = name_on(it.after, target);
    let shielded_by = |slider: Square| {
        let shielded = piece_behind(it.after, slider, target)
            .filter(|_| reach(it.after, slider).has(target))?;
        Some(shielded).filter(|&square| value_on(it.after, square) > value_on(it.after, target))
    };
    Some(match sliders(it.after, it.side).into_iter().find_map(shielded_by) {
        _ if retreats => format!("gains time by attacking {name}"),
        Some(shielded) => format!("attacks {name}, pinned to {}", name_on(it.after, shielded)),
        None => format!("attacks {name}"),
    })
}

fn uncovers_attack(it: &FirstMove) -> Option<String> {
    let is_uncovered = |&target: &Square| {
        let mut attackers = it.after.attackers(it.side, target, it.after.occupied()).into_iter();
        attackers.any(|slider| attacks::between(slider, target).has(it.mv.from()))
    };
    let targets = it.newly_hanging() & pieces(it.after, !it.side);
    let target = targets.into_iter().find(is_uncovered).filter(|_| it.stays())?;
    Some(format!("uncovers an attack on {}", name_on(it.after, target)))
}

fn attacks_pawn(it: &FirstMove) -> Option<String> {
    let pawns = it.newly_hanging() & it.after.of_kind(PieceKind::Pawn);
    let target = (pawns & reach(it.after, it.mv.to())).lowest().filter(|_| it.stays())?;
    Some(format!("attacks {}", name_on(it.after, target)))
}

/// With the kings on opposite wings, pawns can attack without baring their own king.
fn storms_king(it: &FirstMove) -> Option<String> {
    let king = it.enemy_king();
    let is_storm = it.kind == PieceKind::Pawn
        && has_queen(it.after, it.side)
        && pawn_shelter(it.after, !it.side).is_some()
        && it.after.king(it.side).file().abs_diff(king.file()) >= 4
        && it.mv.to().file().abs_diff(king.file()) <= 2
        && it.rank_reached() >= 3;
    (is_storm && it.stays()).then(|| format!("sends a pawn against {}", name_on(it.after, king)))
}

fn pins_piece(it: &FirstMove) -> Option<String> {
    let slider = it.mv.to();
    let pinned_pair = |pinned: Square| {
        let shielded = piece_behind(it.after, slider, pinned)?;
        let is_greater =
            value_on(it.after, shielded) > value_on(it.after, pinned).max(value(it.kind));
        let can_take_back = reach(it.after, pinned).has(slider);
        (is_greater && !can_take_back).then(|| {
            format!("pins {} to {}", name_on(it.after, pinned), name_on(it.after, shielded))
        })
    };
    let is_slider = sliders(it.after, it.side).has(slider) && it.stays();
    let attacked =
        reach(it.after, slider) & pieces(it.after, !it.side) & !reach(it.before, it.mv.from());
    attacked.into_iter().filter(|_| is_slider).find_map(pinned_pair)
}

fn joins_attack(it: &FirstMove) -> Option<String> {
    let attackers = king_attackers(it.after, it.side);
    let has_joined =
        attackers.has(it.mv.to()) && attackers.len() > king_attackers(it.before, it.side).len();
    let has_queen_in_it = (attackers & it.after.of_kind(PieceKind::Queen)).any();
    (has_joined && attackers.has_several() && has_queen_in_it && it.stays()).then(|| {
        format!("brings the {} into the attack on {}", it.kind, name_on(it.after, it.enemy_king()))
    })
}

fn breaks_with_pawn(it: &FirstMove) -> Option<String> {
    if it.kind != PieceKind::Pawn || it.before.is_noisy(it.mv) {
        return None;
    }
    let targets = attacks::pawn(it.side, it.mv.to()) & it.after.pieces(!it.side, PieceKind::Pawn);
    let shelter = pawn_shelter(it.after, !it.side).filter(|_| has_queen(it.after, it.side));
    if let Some(pawn) = (targets & shelter.unwrap_or(Bitboard::EMPTY)).lowest() {
        return Some(format!("strikes at {}, which shelters the king", name_on(it.after, pawn)));
    }
    let pawn = (targets & CENTRE).lowest().filter(|_| !is_pawn_ending(it.after))?;
    Some(format!("strikes at {} in the centre", name_on(it.after, pawn)))
}

fn trades_queens(it: &FirstMove) -> Option<String> {
    let end = it.line.until_quiet(3);
    let is_traded = Color::ALL
        .into_iter()
        .all(|color| has_queen(it.before, color) && !has_queen(end.end(), color));
    if !is_traded || it.kind != PieceKind::Queen || end.moves.len() > 4 {
        None
    } else if king_attackers(it.before, !it.side).has_several() {
        Some("trades queens, and so ends the attack".to_owned())
    } else {
        (material_lead(end.end(), it.side) > 0)
            .then(|| "trades queens while ahead in material".to_owned())
    }
}

fn stops_passed_pawn(it: &FirstMove) -> Option<String> {
    let is_stopped = |&pawn: &Square| {
        let next = pawn.bit().forward(!it.side);
        let covered =
            |position: &Position, from: Square| ((reach(position, from) | from.bit()) & next).any();
        pawn.relative_to(!it.side).rank() >= 4
            && (next & it.before.occupied()).is_empty()
            && covered(it.after, it.mv.to())
            && !covered(it.before, it.mv.from())
    };
    let pawn =
        passed_pawns(it.after, !it.side).into_iter().find(is_stopped).filter(|_| it.stays())?;
    Some(format!("holds back the passed pawn on {pawn}"))
}

fn castles(it: &FirstMove) -> Option<String> {
    it.mv.is_castling().then(|| "takes the king out of the centre".to_owned())
}

fn takes_outpost(it: &FirstMove) -> Option<String> {
    (it.kind == PieceKind::Knight && outposts(it.after, it.side).has(it.mv.to()) && it.stays())
        .then(|| format!("takes the outpost on {}", it.mv.to()))
}

fn activates_rook(it: &FirstMove) -> Option<String> {
    let to = it.mv.to();
    let is_open = (Bitboard::file(to.file()) & it.after.of_kind(PieceKind::Pawn)).is_empty();
    let targets = Bitboard::rank(to.rank()) & (it.after.pieces(!it.side, PieceKind::Pawn));
    if it.kind != PieceKind::Rook || !it.stays() {
        None
    } else if it.rank_reached() == 6 && to.rank() != it.mv.from().rank() && targets.any() {
        Some("brings the rook to the seventh rank".to_owned())
    } else {
        (is_open && to.file() != it.mv.from().file())
            .then(|| format!("takes the open {}-file", to.file_letter()))
    }
}

fn activates_king(it: &FirstMove) -> Option<String> {
    let is_ending = !has_queen(it.before, !it.side) && pieces(it.before, !it.side).len() <= 2;
    let is_nearer = it.mv.to().steps_from_centre() < it.mv.from().steps_from_centre();
    (it.kind == PieceKind::King && is_ending && is_nearer && it.stays())
        .then(|| "brings the king towards the centre".to_owned())
}

fn takes_centre(it: &FirstMove) -> Option<String> {
    (it.kind == PieceKind::Pawn && CENTRE.has(it.mv.to()) && is_opening(it.before) && it.stays())
        .then(|| "takes space in the centre".to_owned())
}

fn develops(it: &FirstMove) -> Option<String> {
    let is_out = undeveloped(it.after, it.side).len() < undeveloped(it.before, it.side).len();
    (is_out && is_opening(it.before) && it.stays()).then(|| format!("develops the {}", it.kind))
}

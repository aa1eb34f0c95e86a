//! Words that lead a player to a move, and words for a threat.

use super::gains;
use super::ideas::ideas;
use super::tactics::Motif;
use super::variation::Variation;
use crate::board::{GameRecord, Position};

/// The idea of the best `line` after the `record`, without its move. `threat` is the opponent's.
pub fn hint(record: &GameRecord, line: &Variation, threat: Option<&Variation>) -> String {
    let position = record.position();
    let mv = line.moves[0];
    let piece = position.moved_piece(mv).kind();
    if record.is_recapture(mv) {
        return "Take back.".to_owned();
    }
    if let Some(gain) = line.winning_part() {
        return match gains::told_motifs(&gain).first() {
            _ if gain.is_mate() => format!("There is a mate in {}.", gain.moves.len().div_ceil(2)),
            Some(Motif::HangingPiece) => "A piece is undefended.".to_owned(),
            Some(motif) => format!("Look for a {}.", motif.in_words()),
            None => format!("You can win material, starting with a {piece} move."),
        };
    }
    if threat.is_some() {
        return format!("Meet the threat. {}", threat_in_words(position, threat));
    }
    // An idea that names a move would give too much away.
    match ideas(line, None).iter().find(|idea| !idea.words.starts_with("threatens")) {
        Some(idea) => format!("Look for a move that {}.", idea.words),
        None if position.in_check() => format!("Meet the check with a {piece} move."),
        None => format!("Look for a quiet {piece} move."),
    }
}

/// A sentence on the `threat` of the side that has just moved in `position`.
pub fn threat_in_words(position: &Position, threat: Option<&Variation>) -> String {
    let mover = position.side_to_move();
    match threat {
        Some(threat) => format!("{} threatens {}.", !mover, gains::describe(threat)),
        None if position.in_check() => format!("{mover} is in check."),
        None => format!("{} has no direct threat.", !mover),
    }
}

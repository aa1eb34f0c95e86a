//! The rules of the opening that a move breaks.

use super::features::{CENTRE, hanging, is_opening, kind_on, reach, undeveloped};
use super::mistake::Mistake;
use super::point::{Point, Weight};
use crate::board::{PieceKind, Position, Square};

/// The queen has to be attacked within so many plies for it to be the move's fault.
const CHASE_PLIES: usize = 5;

pub fn broken_rule(mistake: &Mistake) -> Option<Point> {
    let before = mistake.before();
    if is_opening(before) && before.is_noisy(mistake.mv) {
        return surrender_of_centre(mistake);
    }
    let is_free_choice = !before.is_noisy(mistake.mv)
        && !before.in_check()
        && !hanging(before, !mistake.mover()).has(mistake.mv.from());
    if !is_opening(before) || !is_free_choice || undeveloped(before, mistake.mover()).len() < 2 {
        return None;
    }
    early_queen(mistake).or_else(|| second_move_of_piece(mistake))
}

/// The side's last pawn in the centre takes a pawn, and is taken, while the opponent keeps one.
fn surrender_of_centre(mistake: &Mistake) -> Option<Point> {
    let mv = mistake.mv;
    let reply = &mistake.reply;
    let central_pawns =
        |position: &Position, color| position.pieces(color, PieceKind::Pawn) & CENTRE;
    let is_surrender = central_pawns(mistake.before(), mistake.mover()).has(mv.from())
        && mistake.before().captured(mv) == Some(PieceKind::Pawn)
        && mistake.better.moves[0].from() != mv.from()
        && reply.moves.first()?.to() == mv.to()
        && central_pawns(&reply.positions[1], mistake.mover()).is_empty()
        && central_pawns(&reply.positions[1], reply.side()).any();
    is_surrender.then(|| Point {
        weight: Weight::Weakness,
        sentence: format!(
            "It gives up the centre: after {}, only {} has a pawn there.",
            reply.san(0..1),
            reply.side()
        ),
        plies: 1,
    })
}

fn early_queen(mistake: &Mistake) -> Option<Point> {
    let mv = mistake.mv;
    let rank = |square: Square| square.relative_to(mistake.mover()).rank();
    let is_sortie = kind_on(mistake.before(), mv.from()) == PieceKind::Queen
        && rank(mv.from()) == 0
        && rank(mv.to()) >= 2;
    let best = mistake.better.moves[0];
    if !is_sortie || best.from() == mv.from() {
        return None;
    }
    let reply = &mistake.reply;
    let is_chase = |&ply: &usize| {
        let position = &reply.positions[ply + 1];
        reach(position, reply.moves[ply].to()).has(mv.to())
            && position.piece_at(mv.to()) == mistake.after().piece_at(mv.to())
            && hanging(position, reply.side()).has(mv.to())
    };
    let fact = "The queen comes out too early, before the knights and bishops";
    Some(match (0..reply.moves.len().min(CHASE_PLIES)).step_by(2).find(is_chase) {
        Some(ply) => Point {
            weight: Weight::Weakness,
            sentence: format!("{fact}, and is chased by {}.", reply.san(ply..ply + 1)),
            plies: ply + 1,
        },
        None => Point { weight: Weight::Initiative, sentence: format!("{fact}."), plies: 0 },
    })
}

fn second_move_of_piece(mistake: &Mistake) -> Option<Point> {
    let before = mistake.before();
    let kind = kind_on(before, mistake.mv.from());
    let at_home = undeveloped(before, mistake.mover());
    let has_moved =
        matches!(kind, PieceKind::Knight | PieceKind::Bishop) && !at_home.has(mistake.mv.from());
    let best = mistake.better.moves[0];
    (has_moved && (at_home.has(best.from()) || best.is_castling())).then(|| Point {
        weight: Weight::Principle,
        sentence: format!("It moves the {kind} again, while other pieces are still at home."),
        plies: 0,
    })
}
